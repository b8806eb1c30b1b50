/* typed_test.h: a new test as --init or --add is told of it, whichever format it will have. */
#ifndef FORMAT_TYPED_TEST_H
#define FORMAT_TYPED_TEST_H

#include "base/error.h"
#include "base/string_list.h"

struct typed_test {
	const char *name;
	struct strings command;
	struct strings inputs; /* paths, from the working directory */
	struct strings env; /* "NAME=value" each */
};

/* The executable file that `name` stands for in a command; or NULL, with `err` set. */
const char *typed_program(struct arena *arena, const char *name, struct error *err);

/* A script that such a program runs is best left where it is, beside what it imports. */
bool is_interpreter(const char *word);
bool is_script(const char *path);

#endif

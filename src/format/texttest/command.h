/* command.h: the program that a test runs, with its interpreters, options and streams. */
#ifndef FORMAT_TEXTTEST_COMMAND_H
#define FORMAT_TEXTTEST_COMMAND_H

#include "format/texttest/scope.h"
#include "model/trial.h"

/* Fail if the application's program or an interpreter is plainly not there. */
int command_verify(const struct application *application, struct error *err);

/* The stems of the files that define a run of the program, less any postfix. */
struct strings command_stems(const struct scope *scope);

/* Add a step for each run of the program, and the check of its exit code. */
int command_plan(struct trial *trial, struct scope *scope, const struct strings *env,
		 struct error *err);

#endif

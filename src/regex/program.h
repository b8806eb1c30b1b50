/* program.h: a pattern in PCRE2's syntax, made into machine code when it is first run. */
#ifndef REGEX_PROGRAM_H
#define REGEX_PROGRAM_H

#include <pcre2.h>

#include "base/arena.h"

struct program_code;

/* It lives in `arena` and borrows `pattern`. */
struct program_code *program_new(const char *pattern, uint32_t options, struct arena *arena);

/* Have PCRE2 check it now, before any thread runs it.  Returns how many groups it has, the whole
 * match included, or 0 with PCRE2's error code. */
size_t program_check(struct program_code *program, int *error_code);

/* What a thread needs to run programs; it is freed when the thread ends. */
struct workspace {
	pcre2_match_data *match;
	const PCRE2_SIZE *offsets; /* of the last match */
	struct slice *groups; /* room for the caller */
	size_t group_capacity;
	pcre2_match_context *context;
	uint32_t match_limit;
	size_t callout_bound; /* a callout fails beyond this offset */
	pcre2_jit_stack *stack;
	size_t stack_size;
};

/* This thread's, with room for `group_count` groups. */
struct workspace *workspace_get(size_t group_count);

/* As pcre2_match(), on text that is known to be valid. */
int program_run(struct program_code *program, struct slice text, size_t start, uint32_t options,
		struct workspace *workspace);

#endif

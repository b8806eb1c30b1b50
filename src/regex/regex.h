/* regex.h: the one way to PCRE2.
 *
 * A regex lives in the arena that it was compiled in, and threads may share it.  It reads UTF-8,
 * and sees a byte that is not valid there as the Latin-1 character of that value.  A search that
 * reaches a limit is an error, never "no match". */
#ifndef REGEX_REGEX_H
#define REGEX_REGEX_H

#include "base/arena.h"
#include "base/error.h"

struct regex;

/* A pattern of Python's `re`; a bad one is an error that gives the cause.  `at` is kept for the
 * errors of later searches, so its file name must last as long as the regex.
 * `pattern` need not. */
int regex_compile(const struct regex **out, const char *pattern, struct location at,
		  struct arena *arena, struct error *err);

/* The same, to match only at the start of a text (re.match), or only the whole (re.fullmatch). */
enum regex_anchor { REGEX_ANYWHERE, REGEX_AT_START, REGEX_WHOLE };
int regex_compile_anchored(const struct regex **out, const char *pattern, enum regex_anchor anchor,
			   struct location at, struct arena *arena, struct error *err);

/* As regex_compile(), but where no match starts, none is sought within what `skipped` matches
 * there. That is in PCRE2's syntax, has no groups, and is borrowed. */
int regex_compile_skipping(const struct regex **out, const char *pattern, const char *skipped,
			   struct location at, struct arena *arena, struct error *err);

/* A pattern as in filter rules: a regex if it holds one of ^$[]{}\*?|+ and Python accepts it, else
 * plain text. */
int regex_compile_rule(const struct regex **out, const char *pattern, struct location at,
		       struct arena *arena, struct error *err);

/* Plain text, matched as bytes. */
const struct regex *regex_literal(const char *text, struct arena *arena);

/* PCRE2's own syntax, matched as bytes, with LF as the newline.  Messages quote `shown`. */
int regex_compile_bytes(const struct regex **out, const char *pcre2_pattern, const char *shown,
			struct location at, struct arena *arena, struct error *err);

bool regex_is_literal(const struct regex *regex);

/* True only if one LF at the end of a text never decides whether it holds a match. */
bool regex_ignores_final_newline(const struct regex *regex);

/* How many groups there are, not counting the whole match. */
size_t regex_group_count(const struct regex *regex);

/* The number of the group of that name, or 0. */
size_t regex_group_number(const struct regex *regex, struct slice name);

/* Whether `text` holds a match: 1, 0, or -1 with `err` set. */
int regex_test(const struct regex *regex, struct slice text, struct error *err);

/* The same, and on a match fill in `count` groups, the whole match first.  They point into `text`;
 * one that took no part has a NULL `ptr`. */
int regex_search(const struct regex *regex, struct slice text, struct slice *groups, size_t count,
		 struct error *err);

/* Call `found` with all the groups of each match, left to right as re.finditer() has them, until it
 * returns false.  It must not itself search.  Returns 1 if there was a match, 0, or -1. */
int regex_each(const struct regex *regex, struct slice text,
	       bool (*found)(void *context, const struct slice *groups), void *context,
	       struct error *err);

#endif

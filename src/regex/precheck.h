/* precheck.h: rule a text out in less time than it takes to start PCRE2 on it.
 *
 * This serves patterns with no literal, for which the prefilter passes every line. */
#ifndef REGEX_PRECHECK_H
#define REGEX_PRECHECK_H

#include "regex/needle.h"

/* What every text with a match has.  A zeroed one rules nothing out. */
struct precheck {
	size_t min_len;
	bool knows_first;
	struct byte_set first; /* for its first byte, unless it is empty */
	size_t run_len; /* so many bytes in a row are `in_run`; or 0 */
	const bool *in_run; /* for each byte */
};

struct precheck precheck_of(const struct regex_tree *tree, struct arena *arena);

bool precheck_finds_run(const struct precheck *check, struct slice text);

static inline bool precheck_passes(const struct precheck *check, struct slice text)
{
	if (text.len < check->min_len)
		return false;
	if (check->knows_first && text.len > 0 &&
	    !byte_set_has(&check->first, (unsigned char)*text.ptr))
		return false;
	return check->run_len == 0 || precheck_finds_run(check, text);
}

#endif

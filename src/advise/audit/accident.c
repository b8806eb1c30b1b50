#include "advise/audit/accident.h"

#include "number/decimal.h"
#include "regex/regex.h"

static bool misses_itself(const char *pattern, struct arena *arena)
{
	const struct regex *regex;
	struct error reported_later;
	struct slice match;

	if (strpbrk(pattern, "\\^$") || strstr(pattern, ".*") || strstr(pattern, ".+") ||
	    regex_compile_rule(&regex, pattern, NOWHERE, arena, &reported_later) < 0 ||
	    regex_is_literal(regex))
		return false;
	return regex_search(regex, slice_of(pattern), &match, 1, &reported_later) <= 0 ||
	       !slice_is(match, pattern);
}

struct suspect rule_suspect(const char *rule, struct arena *arena)
{
	struct slice rest = slice_of(rule), piece, braced;

	while (rest.len > 0) {
		slice_cut(rest, '{', &piece, &rest);
		slice_cut(rest, '}', &braced, &rest);
		/* A count of repeats shows that a regex is meant. */
		if (braced.len > 0 && is_digit(braced.ptr[0]))
			break;
		const char *pattern = arena_string(arena, piece);
		const char *pluses = strstr(pattern, "++");

		if (misses_itself(pattern, arena))
			return (struct suspect){ pattern, pluses && pluses > pattern &&
								  is_name_character(pluses[-1]) };
	}
	return (struct suspect){ 0 };
}

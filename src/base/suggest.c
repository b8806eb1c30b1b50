#include "base/suggest.h"

#include <ctype.h>

enum { MAX_EDITS = 2 };

/* Whether at most `edits` insertions, deletions, replacements or swaps turn `a` into `b`. */
static bool within(const char *a, const char *b, size_t edits)
{
	while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b)) {
		a++;
		b++;
	}
	if (!*a || !*b)
		return strlen(a) + strlen(b) <= edits;
	if (edits-- == 0)
		return false;
	return within(a + 1, b, edits) || within(a, b + 1, edits) || within(a + 1, b + 1, edits) ||
	       (a[0] == b[1] && a[1] == b[0] && within(a + 2, b + 2, edits));
}

void suggestion_offer(struct suggestion *suggestion, const char *known)
{
	const size_t limit = suggestion->best ? suggestion->edits : MAX_EDITS + 1;

	for (size_t edits = 0; edits < limit && edits < strlen(known); edits++) {
		if (within(suggestion->typed, known, edits)) {
			suggestion->best = known;
			suggestion->edits = edits;
			return;
		}
	}
}

const char *suggestion_text(struct arena *arena, const struct suggestion *suggestion)
{
	return suggestion->best ? arena_printf(arena, "; did you mean '%s'?", suggestion->best) :
				  "";
}

const char *did_you_mean(struct arena *arena, const char *typed, const char *const *known)
{
	struct suggestion suggestion = { .typed = typed };

	for (; *known; known++)
		suggestion_offer(&suggestion, *known);
	return suggestion_text(arena, &suggestion);
}

static int folded(char byte)
{
	return byte == '_' ? '-' : tolower((unsigned char)byte);
}

bool names_agree(struct slice typed, const char *known)
{
	for (size_t i = 0; i < typed.len; i++)
		if (!known[i] || folded(typed.ptr[i]) != folded(known[i]))
			return false;
	return !known[typed.len];
}

const char *choice_named(const char *const *known, const char *typed)
{
	while (*known && !names_agree(slice_of(typed), *known))
		known++;
	return *known;
}

const char *choices_text(struct arena *arena, const char *const *known)
{
	const char *text = *known;

	while (*++known)
		text = arena_printf(arena, "%s%s%s", text, known[1] ? ", " : " or ", *known);
	return text;
}

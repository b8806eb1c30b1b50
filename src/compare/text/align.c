#include "compare/text/align.h"

#include "compare/text/lcs.h"

enum {
	/* Among this many lines or more, a change is small if a run of matches soon follows it. */
	WORTH_WALKING = 10000,
	SMALL_CHANGE = 32,
	TELLING_RUN = 8,
};

/* Pair the lines that match at both ends, and return what lies between. */
static struct edit pair_ends(line_index *partners, const struct texts *texts, struct edit part)
{
	struct item_range *s = &part.standard, *a = &part.actual;

	for (; s->count > 0 && a->count > 0 && texts_match_at(texts, s->first, a->first);
	     s->count--, a->count--)
		partners[s->first++] = (line_index)a->first++;
	for (; s->count > 0 && a->count > 0 &&
	       texts_match_at(texts, range_end(*s) - 1, range_end(*a) - 1);
	     s->count--, a->count--)
		partners[range_end(*s) - 1] = (line_index)(range_end(*a) - 1);
	return part;
}

/* The fewest lines at the start of `part` after which the sides are in step again. */
static bool find_small_change(struct edit *change, const struct texts *texts, struct edit part)
{
	if (MIN(part.standard.count, part.actual.count) < SMALL_CHANGE + TELLING_RUN)
		return false;
	for (size_t lines = 1; lines <= SMALL_CHANGE; lines++)
		for (size_t removed = 0; removed <= lines; removed++) {
			*change = (struct edit){ { part.standard.first, removed },
						 { part.actual.first, lines - removed } };
			if (match_by_position(
				    texts,
				    (struct edit){ { range_end(change->standard), TELLING_RUN },
						   { range_end(change->actual), TELLING_RUN } }))
				return true;
		}
	return false;
}

/* Returns what is left from the first change that is not small. */
static struct edit walk_over_small_changes(line_index *partners, const struct texts *texts,
					   struct edit part)
{
	for (struct edit change; find_small_change(&change, texts, part);) {
		if (MAX(change.standard.count, change.actual.count) > 1)
			align_lines(partners, texts, change);
		part.standard = (struct item_range){ range_end(change.standard),
						     part.standard.count - change.standard.count };
		part.actual = (struct item_range){ range_end(change.actual),
						   part.actual.count - change.actual.count };
		part = pair_ends(partners, texts, part);
	}
	return part;
}

/* If each line of the shorter side finds a partner in turn, no alignment could pair more.  That is
 * so for a curve with a finer step, where Myers would follow every one of many equal ways. */
static bool pair_whole_side(line_index *partners, const struct texts *texts, struct edit part)
{
	const bool is_standard_shorter = part.standard.count < part.actual.count;
	size_t s = part.standard.first, a = part.actual.first;
	size_t spare = MAX(part.standard.count, part.actual.count) -
		       MIN(part.standard.count, part.actual.count);

	while (s < range_end(part.standard) && a < range_end(part.actual)) {
		if (texts_match_at(texts, s, a)) {
			partners[s++] = (line_index)a++;
		} else if (spare > 0) {
			spare--;
			*(is_standard_shorter ? &a : &s) += 1;
		} else {
			while (s > part.standard.first)
				partners[--s] = NO_LINE;
			return false;
		}
	}
	return true;
}

static bool has_both_sides(struct edit part)
{
	return part.standard.count > 0 && part.actual.count > 0;
}

void align_lines(line_index *partners, const struct texts *texts, struct edit part)
{
	part = pair_ends(partners, texts, part);
	if (!has_both_sides(part) || lcs_if_cheap(partners, texts, part))
		return;
	if (part.standard.count >= WORTH_WALKING)
		part = walk_over_small_changes(partners, texts, part);
	if (!pair_whole_side(partners, texts, part))
		lcs_by_index(partners, texts, part);
}

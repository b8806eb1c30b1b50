#include "approve/family.h"

#include "base/hash.h"
#include "compare/text/line_match.h"

/* The padding that touches a number goes with it. */
static uint64_t hash_words(uint64_t hash, struct slice text)
{
	struct number_scanner scanner = number_scanner_for(text);
	const char *done = text.ptr;

	for (struct decimal number; scan_number(&scanner, &number); done = slice_end(number.text))
		hash = hash_more(hash, without_padding(slice_between(done, number.text.ptr)));
	return hash_more(hash, without_padding(slice_between(done, slice_end(text))));
}

static struct change_summary summary_of_hunk(struct change_reader *reader, size_t index,
					     enum summary_extent extent, struct arena *arena)
{
	const struct text_difference *const text = reader->review->difference.text;
	const struct hunk *const hunk = &text->hunks.items[index];

	if (!reader->survey)
		reader->survey = text_survey_new(text, reader->arena);
	struct change_summary found = {
		reader->review->changes.items[index].id,
		summary_of_hunks(reader->survey, (struct item_range){ index, 1 }, extent, arena),
	};

	if (found.summary.pattern) {
		const uint64_t old = hash_words(found.summary.pattern,
						line_range_text(text->standard, hunk->standard));

		found.family = hash_words(hash_more(old, slice_of("becomes")),
					  line_range_text(text->actual, hunk->actual));
	}
	return found;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
	return hash_more(hash, text ? (struct slice){ text, strlen(text) + 1 } : slice_of(""));
}

static bool is_all_summed(const struct difference *difference)
{
	size_t count = 0;

	for (size_t i = 0; i < difference->movements.len; i++)
		count += movement_count(difference->movements.items[i]);
	return count == difference->values.total;
}

/* Of a table or a tree, or 0 for none.  A file of which only a part is compared has no family,
 * since the rest is stored too. */
static uint64_t family_of_content(const struct review *review, const struct summary *summary)
{
	const struct difference *const difference = &review->difference;
	const struct discrepancies *const values = &difference->values;
	const struct compare_spec *const spec = review->request.spec;
	uint64_t hash = hash_bytes(slice_of(review->name));

	if (difference->text || values->total == 0 || spec->columns.len + spec->row_tests.len > 0)
		return 0;
	if (summary->is_noise && is_all_summed(difference))
		return hash_text(hash, "noise");
	if (values->len < values->total || values->is_abridged)
		return 0;
	for (size_t i = 0; i < values->len; i++) {
		hash = hash_text(hash, values->items[i].where);
		hash = hash_text(hash_text(hash, values->items[i].standard),
				 values->items[i].actual);
	}
	return hash;
}

static struct change_summary summary_of_whole(const struct review *review,
					      enum summary_extent extent, struct arena *arena)
{
	const struct summary summary = summary_of_difference(&review->difference, extent, arena);
	const uint64_t family = family_of_content(review, &summary);

	return (struct change_summary){ family ? family : review->changes.items[0].id, summary };
}

struct change_summary change_summary_of(struct change_reader *reader, size_t index,
					enum summary_extent extent, struct arena *arena)
{
	static const char *const plain_gists[] = { [CHANGE_HUNK] = "differs",
						   [CHANGE_WHOLE] = "differs",
						   [CHANGE_NEW] = "is new",
						   [CHANGE_MISSING] = "is gone" };
	const struct change *const change = &reader->review->changes.items[index];
	struct change_summary found = { change->id };

	if (change->kind == CHANGE_HUNK)
		found = summary_of_hunk(reader, index, extent, arena);
	else if (change->kind == CHANGE_WHOLE)
		found = summary_of_whole(reader->review, extent, arena);
	if (!found.summary.gist)
		found.summary.gist = plain_gists[change->kind];
	return found;
}

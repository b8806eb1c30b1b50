#include "approve/review.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/hash.h"
#include "base/unpack.h"
#include "compare/comparer.h"
#include "compare/text/difference.h"

struct id_text id_text(uint64_t id)
{
	struct id_text text;

	snprintf(text.digits, sizeof(text.digits), "%0*" PRIx64, ID_DIGITS,
		 id >> (64 - 4 * ID_DIGITS));
	return text;
}

static uint64_t hash_pair(const char *kind, struct slice standard, struct slice actual)
{
	return hash_more(hash_more(hash_bytes(slice_of(kind)), standard), actual);
}

static void add_hunks(struct review *review, struct arena *arena)
{
	const struct text_difference *text = review->difference.text;

	VEC_RESERVE(arena, &review->changes, text->hunks.len);
	for (size_t i = 0; i < text->hunks.len; i++) {
		const struct hunk *hunk = &text->hunks.items[i];
		const struct slice standard = line_range_text(text->standard, hunk->standard);
		const struct slice actual = line_range_text(text->actual, hunk->actual);
		const struct change change = {
			.kind = CHANGE_HUNK,
			.id = hash_pair("hunk", standard, actual),
		};

		VEC_PUSH(arena, &review->changes, change);
	}
}

static void add_only_change(struct review *review, enum change_kind kind, uint64_t id,
			    struct arena *arena)
{
	VEC_PUSH(arena, &review->changes, (struct change){ kind, id });
}

/* New files are one change if only what is filtered away tells them apart. */
static int add_new_file(struct review *review, struct comparer *comparer, struct arena *arena,
			struct error *err)
{
	const struct comparison *request = &review->request;
	struct filtered filtered = { .text = request->actual.text };
	const struct filter *filter;

	if (request->filtered == FILTER_BOTH && !request->spec->format && !request->spec->through &&
	    (comparer_filter(&filter, comparer, &request->spec->filter, err) < 0 ||
	     filter_text(&filtered, filter, request->actual.text, arena, err) < 0))
		return -1;
	add_only_change(review, CHANGE_NEW, hash_pair("new", slice_of(review->name), filtered.text),
			arena);
	return 0;
}

bool review_has_hunks(const struct review *review, const struct difference *difference)
{
	return difference->text && difference->text->hunks.len && !review->store_whole &&
	       !review->request.spec->through;
}

void review_adopt(struct review *review, const struct difference *difference, struct arena *arena)
{
	const struct slice standard = review->request.standard.text;
	const struct slice actual = review->request.actual.text;

	review->difference = *difference;
	if (review->store_whole ? slice_equal(standard, actual) : difference->same)
		return;
	if (review_has_hunks(review, difference))
		add_hunks(review, arena);
	else
		add_only_change(review, CHANGE_WHOLE, hash_pair("whole", standard, actual), arena);
}

int review_unpack(struct review *review, struct arena *arena, struct error *err)
{
	struct side *const standard = &review->request.standard;
	struct side *const actual = &review->request.actual;

	review->stored_standard = standard->text;
	review->stored_actual = actual->text;
	/* The rules apply to what the command prints, and the file is what is stored. */
	review->store_filtered &= !review->request.spec->through;
	/* The comparison reports a damaged standard.  Without one, it can still be replaced. */
	unpack_whole(&standard->text, standard->path, arena, &(struct error){ 0 });
	if (!actual->text.ptr)
		return 0;
	if (refuse_if_only_magic(actual->text, actual->path, err) < 0 ||
	    unpack_whole(&actual->text, actual->path, arena, err) < 0)
		return -1;
	return 0;
}

int review_compare(struct review *review, struct comparer *comparer, struct arena *arena,
		   struct error *err)
{
	struct difference difference;

	if (review_unpack(review, arena, err) < 0)
		return -1;
	if (!review->request.actual.text.ptr) {
		add_only_change(review, CHANGE_MISSING,
				hash_pair("missing", slice_of(review->name), slice_of("")), arena);
		return 0;
	}
	if (!review->request.standard.text.ptr)
		return add_new_file(review, comparer, arena, err);
	if (compare(&difference, comparer, &review->request, arena, err) < 0)
		return -1;
	review_adopt(review, &difference, arena);
	return 0;
}

#include "approve/edit.h"

#include "approve/splice.h"
#include "base/path.h"
#include "base/unpack.h"
#include "compare/comparer.h"
#include "diff/scan.h"

struct editing {
	const struct review *review;
	const struct comparison *request;
	const bool *approved;
	bool is_partial;
	struct comparer *comparer;
	struct arena *arena;
	struct error *err;
};

/* The filtered standard with the approved hunks applied. */
static struct slice expected_text(const struct editing *editing)
{
	const struct text_difference *text = editing->review->difference.text;
	struct buffer expected = { 0 };
	const char *done = text->standard.ptr;

	for (size_t i = 0; i < text->hunks.len; i++) {
		const struct hunk *hunk = &text->hunks.items[i];

		if (!editing->approved[i])
			continue;
		buffer_add(&expected,
			   slice_between(done, text->standard.ptr + hunk->standard.start));
		buffer_add(&expected, line_range_text(text->actual, hunk->actual));
		done = text->standard.ptr + hunk->standard.end;
	}
	buffer_add(&expected, slice_between(done, slice_end(text->standard)));
	return buffer_finish(&expected, editing->arena);
}

/* The comparison that the new standard must pass. */
static struct comparison goal_of(const struct editing *editing)
{
	struct comparison goal = *editing->request;

	goal.verdict_only = true;
	if (editing->is_partial) {
		goal.actual.text = expected_text(editing);
		if (goal.filtered == FILTER_BOTH)
			goal.filtered = FILTER_STANDARD;
	}
	return goal;
}

/* Returns 1 or 0, or -1 if there is no verdict. */
static int meets_goal(const struct editing *editing, struct comparison goal, struct slice standard)
{
	struct arena *arena = arena_new();
	struct difference difference;

	goal.standard.text = standard;
	const int status = compare(&difference, editing->comparer, &goal, arena, editing->err);

	arena_free(arena);
	return status < 0 ? -1 : difference.same;
}

/* The filter that turns the standard into the lines of the difference. */
static int filter_of_standard(const struct filter **out, const struct editing *editing)
{
	const struct compare_spec *spec = editing->request->spec;
	struct tolerance tolerance;

	if (comparer_filter(out, editing->comparer, &spec->filter, editing->err) < 0 ||
	    spec_tolerance(&tolerance, spec, editing->err) < 0)
		return -1;
	if (editing->request->filtered != FILTER_NONE && !filter_is_empty(*out))
		return 0;
	const struct filter_spec no_rules = {
		.normalize_eol = tolerance_is_on(&tolerance) || spec->tolerance_rules.len > 0 ||
				 spec->ignored.len > 0 || spec->ignore_space_change,
	};

	return comparer_filter(out, editing->comparer, &no_rules, editing->err);
}

/* `*out` is left NULL if the lines of the difference cannot be traced. */
static int prepare_splice(struct splice **out, const struct editing *editing)
{
	const struct comparison *request = editing->request;
	const struct text_difference *text = editing->review->difference.text;
	struct arena *arena = editing->arena;
	const struct filter *filter;
	struct source standard, actual;

	if (filter_of_standard(&filter, editing) < 0 ||
	    source_trace(&standard, filter, request->standard.text, NULL, arena, editing->err) < 0)
		return -1;
	if (request->filtered != FILTER_BOTH || editing->review->store_filtered)
		actual = source_of_filtered(filter, text->actual, arena);
	else if (source_trace(&actual, filter, request->actual.text, text, arena, editing->err) < 0)
		return -1;
	if (standard.origin_count == count_lines(text->standard) &&
	    actual.origin_count == count_lines(text->actual))
		*out = splice_new(text, standard, actual, editing->approved,
				  !filter_is_empty(filter), arena);
	return 0;
}

/* Returns 1 with the smallest splice that meets the goal, 0 if none does, or -1. */
static int try_splices(struct slice *out, const struct editing *editing)
{
	const struct comparison goal = goal_of(editing);
	struct splice *splice = NULL;
	struct buffer edited = { 0 };

	if (prepare_splice(&splice, editing) < 0)
		return -1;
	for (enum splice_way way = 0; splice && way < SPLICE_WAY_COUNT; way++) {
		splice_write(&edited, splice, way);
		if (meets_goal(editing, goal, buffer_slice(&edited)) > 0) {
			*out = buffer_finish(&edited, editing->arena);
			return 1;
		}
	}
	buffer_release(&edited);
	return 0;
}

static int store_whole(struct slice *out, const struct editing *editing)
{
	const struct comparison *request = editing->request;
	const struct filter *filter;

	*out = request->actual.text;
	if (editing->review->store_filtered &&
	    (comparer_filter(&filter, editing->comparer, &request->spec->filter, editing->err) <
		     0 ||
	     filter_run_dependent(out, filter, request->actual.text, editing->arena, editing->err) <
		     0))
		return -1;
	if (editing->review->store_whole)
		return 0;
	const int passes = meets_goal(editing, goal_of(editing), *out);

	if (passes == 0)
		return error_set(
			editing->err, IN_FILE(request->standard.path),
			"not approved: the filtered output would not pass as the standard, "
			"since the rules would change it again");
	if (passes < 0)
		return error_set(editing->err, IN_FILE(request->standard.path),
				 "not approved: the new output does not suit the rules; if it were "
				 "the standard: %s",
				 editing->err->message);
	return 0;
}

static const bool *all_approved(size_t count, struct arena *arena)
{
	bool *approved = ARENA_ARRAY(arena, bool, count);

	for (size_t i = 0; i < count; i++)
		approved[i] = true;
	return approved;
}

static int edit_content(struct slice *out, const struct review *review, const bool *approved,
			bool whole, struct comparer *comparer, struct arena *arena,
			struct error *err)
{
	const size_t count = review->changes.len;
	const struct location at = IN_FILE(review->request.standard.path);
	struct editing editing = { .review = review,
				   .request = &review->request,
				   .approved = approved ? approved : all_approved(count, arena),
				   .comparer = comparer,
				   .arena = arena,
				   .err = err };
	int effect = review->request.standard.text.ptr ? APPROVAL_STORED_WHOLE : APPROVAL_CREATED;

	for (size_t i = 0; i < count; i++)
		editing.is_partial |= !editing.approved[i];
	if (whole && editing.is_partial)
		return error_set(err, at,
				 "not approved: storing the whole output would approve its other "
				 "changes too");
	if (!whole && count == 0)
		return APPROVAL_UNCHANGED;
	if (!whole && review->changes.items[0].kind == CHANGE_HUNK) {
		const int found = try_splices(out, &editing);

		if (found != 0)
			return found < 0 ? -1 : APPROVAL_EDITED;
		if (editing.is_partial)
			return error_set(
				err, at,
				"not approved: under its rules no edit makes just the chosen "
				"changes; approve all of this file's changes together");
		effect = APPROVAL_FELL_BACK;
	}
	return store_whole(out, &editing) < 0 ? -1 : effect;
}

/* A standard keeps its compression.  A new one has that of its suffix, which may be one that only
 * the output explains, as .tgz is. */
static const struct compression *compression_to_write(const struct review *review, const char *path,
						      bool replaces_standard)
{
	const char *const suffix = path_suffix(path), *const actual = review->request.actual.path;

	if (replaces_standard && compression_of(review->stored_standard))
		return compression_of(review->stored_standard);
	if (compression_of_suffix(path))
		return compression_of_suffix(path);
	if (!replaces_standard && actual && *suffix && strcmp(suffix, path_suffix(actual)) == 0)
		return compression_of(review->stored_actual);
	return NULL;
}

int edit_standard(struct slice *out, const struct review *review, const bool *approved, bool whole,
		  struct comparer *comparer, struct arena *arena, struct error *err)
{
	const struct side *const standard = &review->request.standard;
	const char *const path = review->destination ? review->destination : standard->path;
	const bool replaces_standard = standard->text.ptr && strcmp(path, standard->path) == 0;
	const int effect = edit_content(out, review, approved, whole, comparer, arena, err);

	if (effect < 0 || effect == APPROVAL_UNCHANGED)
		return effect;
	/* Another program's compression would give other bytes for the same content. */
	if (replaces_standard && slice_equal(*out, standard->text)) {
		*out = review->stored_standard;
		return effect;
	}
	const struct compression *const compression =
		compression_to_write(review, path, replaces_standard);

	return pack_whole(out, compression, path, arena, err) < 0 ? -1 : effect;
}

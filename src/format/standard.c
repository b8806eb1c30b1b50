#include "format/standard.h"

#include <inttypes.h>

#include "base/compression.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/unpack.h"
#include "base/utf8.h"
#include "base/write.h"
#include "compare/comparer.h"
#include "compare/mask.h"
#include "compare/sides.h"

const char *standard_find(struct arena *arena, const char *path)
{
	const char *found = path_or_compressed(path, arena);

	return found != path || file_exists(path) ? found : NULL;
}

/* An editor's backup of one, or a reject file, is none. */
bool is_alternative_ending(const char *ending)
{
	return slice_starts_with(slice_of(ending), ALTERNATIVE_MARK) && !strpbrk(ending + 1, ".~");
}

/* The copy lets a moved record be shown and approved.  Equal standards share one. */
static int keep_copy(const struct trial *trial, struct output *output, struct slice text,
		     struct error *err)
{
	const char *folder = path_join(trial->arena, trial->run->directory, "ttkit-standards");
	struct masked masked;

	output->standard_hash = hash_bytes(text);
	if (trial->run->writes_nothing)
		return 0;
	if (mask_text(&masked, trial->comparer, &output->spec, known_secrets(),
		      (struct side){ output->standard, text }, text, trial->arena, err) < 0)
		return -1;
	output->standard_copy = arena_printf(trial->arena, "%s/%016" PRIx64, folder,
					     masked.text.ptr == text.ptr ? output->standard_hash :
									   hash_bytes(masked.text));
	if (file_exists(output->standard_copy))
		return 0;
	return folder_make(folder, err) < 0 ?
		       -1 :
		       file_replace_unsynced(output->standard_copy, masked.text, err);
}

static void add_failure(struct trial *trial, const struct output *output,
			const struct difference *difference)
{
	static const char *const wordings[] = {
		[OUTPUT_DIFFERS] = "differs",
		[OUTPUT_NEW] = "is new: it has no standard",
		[OUTPUT_MISSING] = "is missing",
	};
	struct finding *finding =
		trial_find(trial, VERDICT_FAIL, "%s %s", output->name, wordings[output->state]);

	finding->name = output->name;
	finding->output = output;
	finding->difference = difference;
}

/* `standard` is the text that was compared, if the caller has it. */
static int note(struct trial *trial, struct output *output, struct slice standard,
		const struct difference *difference, struct error *err)
{
	VEC_PUSH(trial->arena, &trial->compared, output);
	if (output->state == OUTPUT_SAME && !trial->run->keeps_all) {
		if (standard.ptr && standard.len <= MAX_HASHED_STANDARD)
			output->standard_hash = hash_bytes(standard);
		return 0;
	}
	if (output->standard) {
		if (!standard.ptr && file_view(&standard, output->standard, trial->arena, err) < 0)
			return -1;
		if (output->state == OUTPUT_SAME)
			output->standard_hash = hash_bytes(standard);
		else if (keep_copy(trial, output, standard, err) < 0)
			return -1;
	}
	VEC_PUSH(trial->arena, &trial->result.outputs, output);
	if (output->state != OUTPUT_SAME && !trial->run->has_no_standards)
		add_failure(trial, output, difference);
	return 0;
}

static bool drops_text(const struct compare_spec *spec)
{
	return spec->filter.run_dependent.len + spec->filter.keep.len > 0;
}

/* Whether the rules leave more than blanks of `text`: 1, 0 or -1.  Most often the first piece that
 * they give settles it. */
static int has_text_left(const struct trial *trial, const struct output *output, struct slice text,
			 struct error *err)
{
	const struct filter *filter;
	struct slice piece;
	int status;

	if (!drops_text(&output->spec))
		return 1;
	if (comparer_filter(&filter, trial->comparer, &output->spec.filter, err) < 0)
		return -1;
	struct filter_reader *reader = filter_open(filter, text, trial->arena);

	while ((status = filter_read(reader, &piece, err)) > 0 && trim(piece).len == 0)
		continue;
	return status;
}

/* Raise `*extent` by what the comparison of `output` looked at.  `text` may have a NULL `ptr`. */
static int raise_extent(enum compared_extent *extent, const struct trial *trial,
			const struct output *output, struct slice text,
			const struct difference *difference, struct error *err)
{
	enum { BLANK_SAMPLE_BYTES = 4096 };
	struct side side = { output->standard, text };
	const bool needs_conversion = output->spec.through && drops_text(&output->spec);
	struct slice start;

	if (*extent == COMPARED_SOMETHING || !output->standard)
		return 0;
	if (output->state != OUTPUT_SAME || output->spec.format ||
	    (difference && difference->shape != SHAPE_TEXT)) {
		*extent = difference && difference->compared_nothing ? COMPARED_NOTHING_LEFT :
								       COMPARED_SOMETHING;
		return 0;
	}
	if (side_view(&side, trial->arena, err) < 0 ||
	    (needs_conversion && side_convert(&side, &output->spec, trial->arena, err) < 0) ||
	    unpack_start(&start, side.text, BLANK_SAMPLE_BYTES, output->standard, trial->arena,
			 err) < 0)
		return -1;
	if (trim(start).len == 0 && start.len != BLANK_SAMPLE_BYTES)
		return 0;
	const int is_left = has_text_left(trial, output, side.text, err);

	*extent = is_left ? COMPARED_SOMETHING : COMPARED_NOTHING_LEFT;
	return MIN(is_left, 0);
}

static int refuse_nothing_left(enum compared_extent extent, const struct trial *trial,
			       const struct output *output, struct error *err)
{
	if (extent != COMPARED_NOTHING_LEFT || trial->run->has_no_standards)
		return 0;
	return error_set(err, IN_FILE(output->standard),
			 "the rules leave nothing of this standard, so %s is not checked",
			 output->name);
}

int standard_note(struct trial *trial, struct output *output, const struct difference *difference,
		  struct error *err)
{
	const struct slice unread = { 0 };
	enum compared_extent extent = COMPARED_ONLY_EMPTY;

	if (raise_extent(&extent, trial, output, unread, difference, err) < 0 ||
	    refuse_nothing_left(extent, trial, output, err) < 0)
		return -1;
	return note(trial, output, unread, difference, err);
}

static int compare_with(struct difference *out, struct trial *trial, const struct output *output,
			struct side standard, struct error *err)
{
	const struct comparison request = {
		.spec = &output->spec,
		.standard = standard,
		.actual.path = output->actual,
		.measure_tolerance = trial->run->measures_tolerance,
	};

	if (compare(out, trial->comparer, &request, trial->arena, err) < 0)
		return -1;
	if (out->same)
		trial->result.tolerance_used =
			MAX(trial->result.tolerance_used, out->tolerance_used);
	return 0;
}

/* Returns 1 if one of them agrees, else 0 or -1. */
static int try_alternatives(struct trial *trial, struct output *output,
			    const struct strings *alternatives, struct error *err)
{
	for (size_t i = 0; alternatives && i < alternatives->len; i++) {
		struct difference difference;

		if (compare_with(&difference, trial, output,
				 (struct side){ alternatives->items[i] }, err) < 0)
			return -1;
		if (difference.same) {
			/* Rewriting the main standard from this output would lose it. */
			output->standard = alternatives->items[i];
			output->destination = NULL;
			return 1;
		}
	}
	return 0;
}

int standard_check_among(enum compared_extent *extent, struct trial *trial, struct output *output,
			 const struct strings *alternatives, struct error *err)
{
	struct side standard = { output->standard };
	struct difference *difference = NULL;

	output->state = output->actual ? OUTPUT_NEW : OUTPUT_MISSING;
	if (output->actual && output->standard) {
		difference = ARENA_NEW(trial->arena, struct difference);
		/* Read once, so that the hash is of the very text that was compared. */
		if (!output->spec.format &&
		    file_view(&standard.text, standard.path, trial->arena, err) < 0)
			return -1;
		if (compare_with(difference, trial, output, standard, err) < 0)
			return -1;
		output->state = difference->same ? OUTPUT_SAME : OUTPUT_DIFFERS;
	}
	if (output->actual && output->state != OUTPUT_SAME) {
		const int agrees = try_alternatives(trial, output, alternatives, err);

		if (agrees < 0)
			return -1;
		if (agrees) {
			output->state = OUTPUT_SAME;
			standard.text = (struct slice){ 0 };
		}
	}
	if (raise_extent(extent, trial, output, standard.text, difference, err) < 0)
		return -1;
	return note(trial, output, standard.text, difference, err) < 0 ? -1 : (int)output->state;
}

int standard_check(struct trial *trial, struct output *output, const struct strings *alternatives,
		   struct error *err)
{
	enum compared_extent extent = COMPARED_ONLY_EMPTY;
	const int state = standard_check_among(&extent, trial, output, alternatives, err);

	return state < 0 || refuse_nothing_left(extent, trial, output, err) < 0 ? -1 : state;
}

#include "approve/pending.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/write.h"
#include "compare/mask.h"

const char *why_not_approvable(const struct result *result)
{
	if (result->was_cut_short)
		return "it was ended before it finished";
	if (result->has_crashed && result->verdict == VERDICT_FAIL)
		return "its program crashed; name the test to approve that";
	if (result->verdict == VERDICT_KNOWN)
		return "it failed as a known bug";
	if (result->verdict == VERDICT_BROKEN)
		return "it is broken";
	return result->verdict == VERDICT_SKIP ? "it was skipped" : NULL;
}

/* The empty file that vouches for `content`.  Tests with equal standards share the run's copy. */
static const char *note_path(struct test_output subject, struct slice content, struct arena *arena)
{
	const uint64_t output_hash =
		hash_more(hash_bytes(slice_of(subject.result->id)), slice_of(subject.output->name));

	return arena_printf(arena, "%s.approved-%016" PRIx64, subject.output->standard_copy,
			    hash_more(output_hash, content));
}

void pending_note_partial(struct test_output subject, struct slice content, struct arena *arena)
{
	struct error ignored;

	if (subject.output->standard_copy)
		file_write(note_path(subject, content, arena), slice_of(""), &ignored);
}

static bool is_noted(struct test_output subject, struct slice content, struct arena *arena)
{
	return subject.output->standard_copy && file_exists(note_path(subject, content, arena));
}

static int read_side(struct side *side, const char *path, struct arena *arena, struct error *err)
{
	side->path = path;
	return file_view(&side->text, path, arena, err);
}

static bool is_as_run(const struct output *output, struct slice text)
{
	return output->standard && hash_bytes(text) == output->standard_hash;
}

static int refuse_changed(struct test_output subject, const char *path, struct error *err)
{
	return error_set(err, IN_FILE(path), "has changed since the run; run %s again",
			 subject.result->id);
}

/* Read the standard that was compared, if there was one. */
static int read_compared(struct side *side, struct test_output subject, struct arena *arena,
			 struct error *err)
{
	const struct output *output = subject.output;

	*side = (struct side){ .path = output->destination };
	if (!output->standard)
		return 0;
	if (!file_exists(output->standard))
		return error_set(err, IN_FILE(output->standard),
				 "is gone since the run; run %s again", subject.result->id);
	if (read_side(side, output->standard, arena, err) < 0)
		return -1;
	if (!is_as_run(output, side->text))
		return refuse_changed(subject, output->standard, err);
	return 0;
}

static bool is_absence_marker(const struct output *output, struct slice text)
{
	struct slice first_line;

	return output->absence_text && slice_next_line(&text, &first_line) &&
	       slice_equal(slice_chomp(first_line), slice_chomp(slice_of(output->absence_text)));
}

/* Find the file that stands for the standard now.  Returns whether it can be trusted, or -1. */
static int read_standard(struct side *side, struct test_output subject, enum review_basis basis,
			 struct arena *arena, struct error *err)
{
	const struct output *output = subject.output;

	if (basis != BASIS_SUITE_OVERWRITING && file_exists(output->destination)) {
		if (read_side(side, output->destination, arena, err) < 0)
			return -1;
		if (!is_absence_marker(output, side->text))
			return is_as_run(output, side->text) ||
			       is_noted(subject, side->text, arena);
	}
	return read_compared(side, subject, arena, err) < 0 ? -1 : 1;
}

static bool is_absent(const struct output *output, struct arena *arena)
{
	struct slice text;
	struct error unread;

	if (!output->absence_text)
		return !file_exists(output->destination);
	return file_view(&text, output->destination, arena, &unread) == 0 &&
	       is_absence_marker(output, text);
}

/* A run masks what it keeps, but a rule may be newer than the run. */
static int mask_actual(struct comparison *request, struct test_output subject,
		       struct comparer *comparer, struct arena *arena, struct error *err)
{
	struct masked masked;

	if (mask_text(&masked, comparer, request->spec, &subject.result->secrets, request->actual,
		      request->standard.text, arena, err) < 0)
		return -1;
	if (masked.unmasked_name)
		return error_set(err, NOWHERE, "%s: %s %s", subject.result->id,
				 subject.output->name,
				 unmasked_refusal(masked.unmasked_name, arena));
	request->actual.text = masked.text;
	return 0;
}

int pending_review(struct review *out, struct test_output subject, enum review_basis basis,
		   struct comparer *comparer, struct arena *arena, struct error *err)
{
	const struct output *output = subject.output;
	struct comparison *request = &out->request;
	int is_trusted = 1;

	*out = (struct review){ .request.spec = &output->spec,
				.name = output->name,
				.destination = output->destination,
				.store_filtered = output->store_filtered,
				.store_whole = output->store_whole };
	if (output->spec.through && subject.result->has_recorded_commands)
		return error_set(
			err, NOWHERE,
			"%s: %s was compared through '%s', and a command that comes from a "
			"run record is never run",
			subject.result->id, output->name, output->spec.through);
	if (basis == BASIS_RUN) {
		if (output->standard_copy &&
		    read_side(&request->standard, output->standard_copy, arena, err) < 0)
			return -1;
	} else if (!output->destination) {
		return error_set(err, NOWHERE, "%s: %s %s", subject.result->id, output->name,
				 output->refusal ? output->refusal :
						   "has no standard that could be written");
	} else if (!output->actual && is_absent(output, arena)) {
		return 0;
	} else if ((is_trusted = read_standard(&request->standard, subject, basis, arena, err)) <
		   0) {
		return -1;
	}
	if (output->actual && (read_side(&request->actual, output->actual, arena, err) < 0 ||
			       mask_actual(request, subject, comparer, arena, err) < 0))
		return -1;
	if (review_compare(out, comparer, arena, err) < 0)
		return -1;
	if (!is_trusted && out->changes.len > 0)
		return refuse_changed(subject, output->destination, err);
	return 0;
}

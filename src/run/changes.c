#include "run/changes.h"

#include <sys/stat.h>

#include "approve/family.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/unpack.h"
#include "base/write.h"
#include "report/change.h"

enum {
	MAX_LINES = 40,
	MAX_FILE_LINES = 10, /* of a file that is new or gone */
	MAX_WIDTH = 200,
	MAX_FAMILIES = 8, /* a file with more, or with more hunks, counts as one change */
	MAX_HUNKS = 2000,
	MAX_HASHED_FILE = 64 << 20,
};

static const struct difference_style brief = {
	.context = DEFAULT_CONTEXT, .harmless = true, .max_width = MAX_WIDTH, .max_lines = MAX_LINES
};

/* A `max_size` of 0 sets no limit. */
static void read_side(struct side *side, const char *path, off_t max_size, struct arena *arena)
{
	struct stat status;

	if (!path || stat(path, &status) < 0 || !S_ISREG(status.st_mode) ||
	    (max_size > 0 && status.st_size > max_size) ||
	    file_view_unpacked(&side->text, path, arena, &(struct error){ 0 }) < 0)
		side->text = (struct slice){ 0 };
}

static void write_detail(struct finding *finding, const struct summary *summary,
			 struct arena *arena)
{
	const struct output *const output = finding->output;
	struct difference_style style = brief;
	struct memory_stream text;
	FILE *const out = memory_stream_open(&text);
	struct side file = { 0 };

	if (finding->detail) {
		fputs(finding->detail, out);
		if (summary->lines.len > 0 && finding->difference->values.total > 1) {
			fputs(slice_ends_with(slice_of(finding->detail), "\n") ? "" : "\n", out);
			summary_write(out, summary);
		}
	} else if (finding->difference) {
		difference_write_summed(out, finding->difference, summary, &style);
	} else if (output->state == OUTPUT_NEW || output->state == OUTPUT_MISSING) {
		read_side(&file, output->state == OUTPUT_NEW ? output->actual : output->standard, 0,
			  arena);
		style.max_lines = MAX_FILE_LINES;
		if (file.text.len > 0)
			difference_write_file(out, file.text,
					      output->state == OUTPUT_NEW ? '+' : '-', &style);
	}
	finding->detail = memory_stream_finish(&text, arena).ptr;
}

static struct finding_change *change_of_family(struct finding_changes *changes, uint64_t family)
{
	for (size_t i = 0; i < changes->len; i++)
		if (changes->items[i].family == family)
			return &changes->items[i];
	return NULL;
}

/* One for each family, with the text of its worst change.  False if there are too many. */
static bool list_families(struct finding *finding, const struct review *review, struct arena *arena)
{
	struct change_reader reader = { review, arena };
	struct finding_changes changes = { 0 };
	struct summary summaries[MAX_FAMILIES];
	size_t worst[MAX_FAMILIES] = { 0 };

	for (size_t i = 0; i < review->changes.len; i++) {
		const struct change_summary found =
			change_summary_of(&reader, i, SUMMARY_OF_ALL, arena);
		const uint64_t id = review->changes.items[i].id;
		struct finding_change *change = change_of_family(&changes, found.family);

		if (!change && changes.len == MAX_FAMILIES)
			return false;
		if (!change) {
			VEC_PUSH(arena, &changes, (struct finding_change){ found.family, id });
			change = &changes.items[changes.len - 1];
		}
		change->has_forms |= id != change->id;
		if (change->places++ > 0 && found.summary.gravity <= change->gravity)
			continue;
		change->gist = found.summary.gist;
		change->gravity = found.summary.gravity;
		change->is_noise = found.summary.is_noise;
		summaries[change - changes.items] = found.summary;
		worst[change - changes.items] = i;
	}
	for (size_t i = 0; changes.len > 1 && i < changes.len; i++) {
		struct memory_stream text;

		change_write(memory_stream_open(&text), review, worst[i], &summaries[i], &brief);
		changes.items[i].text = memory_stream_finish(&text, arena).ptr;
	}
	finding->changes = changes;
	return true;
}

/* The id of a whole file's change takes its bytes, which are not read again if they are many. */
static bool read_sides(struct comparison *request, const struct output *output, struct arena *arena)
{
	read_side(&request->standard, output->standard, MAX_HASHED_FILE, arena);
	read_side(&request->actual, output->actual, MAX_HASHED_FILE, arena);
	return request->standard.text.ptr && request->actual.text.ptr;
}

/* List the changes under the ids that ttapprove has for them, if that is cheap. */
static bool lists_families(struct finding *finding, struct arena *arena)
{
	const struct output *const output = finding->output;

	/* One of several checks of a file does not show all that its id would approve. */
	if (!finding->difference || !output || !finding->name ||
	    strcmp(finding->name, output->name) != 0)
		return false;
	const struct text_difference *const text = finding->difference->text;
	struct review review = { .request.spec = &output->spec,
				 .name = output->name,
				 .store_whole = output->store_whole };

	if (text && (text->hunks.len > MAX_HUNKS || is_large_difference(text)))
		return false;
	if (!review_has_hunks(&review, finding->difference) &&
	    !read_sides(&review.request, output, arena))
		return false;
	review_adopt(&review, finding->difference, arena);
	return review.changes.len > 0 && list_families(finding, &review, arena);
}

/* Where no id is known, the failures that read alike are one group. */
static void list_as_whole(struct finding *finding, const struct summary *summary,
			  struct arena *arena)
{
	const struct output *const output = finding->output;
	const char *const gist = summary->gist			       ? summary->gist :
				 output && output->state == OUTPUT_NEW ? "is new" :
									 "is gone";

	VEC_PUSH(arena, &finding->changes,
		 (struct finding_change){ hash_more(hash_bytes(slice_of(finding->message)),
						    slice_of(finding->detail)),
					  .gist = gist, .gravity = summary->gravity,
					  .is_noise = summary->is_noise, .places = 1 });
}

void finding_describe(struct finding *finding, struct arena *arena)
{
	const struct output *const output = finding->output;
	struct summary summary = { 0 };

	/* A recheck carries over what the run has described. */
	if (finding->changes.len > 0 || (finding->detail && !finding->difference))
		return;
	if (finding->difference)
		summary = summary_of_difference(finding->difference, SUMMARY_OF_ALL, arena);
	write_detail(finding, &summary, arena);
	if (!lists_families(finding, arena) &&
	    (summary.gist ||
	     (output && (output->state == OUTPUT_NEW || output->state == OUTPUT_MISSING))))
		list_as_whole(finding, &summary, arena);
}

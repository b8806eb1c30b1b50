#include "run/merge.h"

#include "base/folder.h"
#include "run/collector.h"

static int check_part(const struct merge *merge, size_t index, struct error *err)
{
	const struct record *first = &merge->parts.items[0];
	const struct record *part = &merge->parts.items[index];
	const struct location at = IN_FILE(part->directory);

	if (part->planned == 0 && part->problems.len > 0)
		return error_set(err, at, "the run could not load its tests: %s",
				 part->problems.items[part->problems.len - 1]);
	if (part->shard_count != first->shard_count || part->selection != first->selection)
		return error_set(err, at, "is not a shard of the same tests as %s",
				 first->directory);
	for (size_t i = 0; part->shard && i < index; i++)
		if (merge->parts.items[i].shard == part->shard)
			return error_set(err, at, "shard %u/%u is given twice", part->shard,
					 part->shard_count);
	if (part->results.len != part->planned)
		return error_set(err, at, "the run is unfinished: it has %zu of %zu results",
				 part->results.len, part->planned);
	return 0;
}

static bool has_shard(const struct merge *merge, unsigned shard)
{
	for (size_t i = 0; i < merge->parts.len; i++)
		if (merge->parts.items[i].shard == shard)
			return true;
	return false;
}

static int add_cases(struct merge *merge, const struct record *part, struct map *ids,
		     struct arena *arena, struct error *err)
{
	for (size_t i = 0; i < part->results.len; i++) {
		const struct result *result = part->results.items[i];
		struct test_case *test = ARENA_NEW(arena, struct test_case);

		if (!map_add(arena, ids, slice_of(result->id)))
			return error_set(err, IN_FILE(part->directory),
					 "an earlier run has the test '%s' too", result->id);
		*test = (struct test_case){ .id = result->id, .format = result->format };
		VEC_PUSH(arena, &merge->cases, test);
	}
	return 0;
}

/* Each shard loads the whole suite, and so finds the same ones. */
static void add_notices(struct merge *merge, const struct record *part, struct map *seen,
			struct arena *arena)
{
	for (size_t i = 0; i < part->notices.len; i++) {
		const struct notice notice = part->notices.items[i];

		if (notice.subject &&
		    map_add(arena, seen,
			    slice_of(arena_printf(arena, "%u %s", (unsigned)notice.kind,
						  notice.subject))))
			VEC_PUSH(arena, &merge->notices, notice);
	}
}

int merge_read(struct merge *out, const struct strings *folders, struct arena *arena,
	       struct error *err)
{
	struct map ids = { 0 }, notices = { 0 };

	*out = (struct merge){ 0 };
	for (size_t i = 0; i < folders->len; i++) {
		struct record part;

		if (record_read(&part, folders->items[i], NULL, arena, err) < 0)
			return -1;
		VEC_PUSH(arena, &out->parts, part);
		for (size_t j = 0; j < part.problems.len; j++)
			if (!strings_contain(&out->problems, part.problems.items[j]))
				strings_add(arena, &out->problems, part.problems.items[j]);
		add_notices(out, &part, &notices, arena);
		if (check_part(out, i, err) < 0 || add_cases(out, &part, &ids, arena, err) < 0)
			return -1;
	}
	const unsigned count = out->parts.len ? out->parts.items[0].shard_count : 0;

	for (unsigned shard = 1; shard <= count; shard++)
		if (!has_shard(out, shard))
			return error_set(err, NOWHERE, "shard %u/%u is missing", shard, count);
	return out->cases.len ? 0 : error_set(err, NOWHERE, "the runs hold no test");
}

/* Read from the copy, its results have their paths in the new run directory. */
static int add_part(struct collector *collector, const struct record *part, const char *copy,
		    struct error *err)
{
	struct arena *arena = arena_new();
	struct buffer line = { 0 };
	struct record moved = { 0 };
	int status = tree_copy(part->directory, copy, err) < 0 ?
			     -1 :
			     record_read(&moved, copy, collector->record.root, arena, err);

	for (size_t i = 0, index; status == 0 && i < moved.results.len; i++) {
		struct result *result = moved.results.items[i];

		/* Else an old pass would hide a failure that came after it. */
		if (result->run_started == 0)
			result->run_started = part->started;
		line.len = 0;
		record_encode(&line, &collector->record, result);
		if (collector_find(collector, result->id, &index))
			status = collector_add(collector, index, buffer_slice(&line), err);
	}
	buffer_release(&line);
	arena_free(arena);
	return status;
}

int merge_run(struct run_totals *out, const struct merge *merge, const struct run_options *options,
	      struct error *err)
{
	struct run_options merged = *options;
	struct collector collector;
	int status = 0;

	merged.request = merge->parts.items[0].request;
	if (collector_open(&collector, &merge->cases, &merged, err) < 0)
		return -1;
	for (size_t i = 0; status == 0 && i < merge->parts.len; i++)
		status = add_part(&collector, &merge->parts.items[i],
				  arena_printf(collector.arena, "%s/part-%zu",
					       options->context.directory, i + 1),
				  err);
	*out = collector_close(&collector);
	return status;
}

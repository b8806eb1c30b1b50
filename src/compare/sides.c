#include "compare/sides.h"

#include "base/file.h"
#include "base/machine.h"
#include "base/unpack.h"
#include "base/utf8.h"
#include "compare/through.h"

enum { MIN_BYTES_FOR_THREADS = 64 * 1024, MAX_SMALL_CONTENT = 512 * 1024 };

int side_view(struct side *side, struct arena *arena, struct error *err)
{
	if (side->text.ptr)
		return 0;
	if (file_view(&side->text, side->path, arena, err) < 0)
		return -1;
	return refuse_if_only_magic(side->text, side->path, err);
}

int side_unpack_if_small(struct side *side, struct slice *start, struct arena *arena,
			 struct error *err)
{
	if (unpack_start(start, side->text, MAX_SMALL_CONTENT, side->path, arena, err) < 0)
		return -1;
	if (start->len < MAX_SMALL_CONTENT)
		side->text = *start;
	return 0;
}

int side_convert(struct side *side, const struct compare_spec *spec, struct arena *arena,
		 struct error *err)
{
	if (side_view(side, arena, err) < 0 ||
	    unpack_whole(&side->text, side->path, arena, err) < 0)
		return -1;
	return spec->through ? run_through(side, spec, arena, err) : 0;
}

const struct compare_spec *spec_after_conversion(const struct compare_spec *spec,
						 struct arena *arena)
{
	if (!spec->through)
		return spec;
	struct compare_spec *const rest = ARENA_NEW(arena, struct compare_spec);

	*rest = *spec;
	rest->through = rest->through_folder = NULL;
	return rest;
}

struct unpacking {
	struct side *side;
	struct arena *arena;
	struct error err;
	int result;
};

static void unpack_side(void *context, size_t index)
{
	struct unpacking *const job = (struct unpacking *)context + index;

	job->result = unpack_whole(&job->side->text, job->side->path, job->arena, &job->err);
}

static bool is_slow_to_unpack(const struct side *side)
{
	return side->text.len >= MIN_BYTES_FOR_THREADS && compression_of(side->text);
}

static int unpack_side_by_side(struct comparison *request, struct arena *arena, struct error *err)
{
	struct unpacking jobs[] = { { &request->standard, arena },
				    { &request->actual, arena_new() } };

	arena_adopt(arena, jobs[1].arena);
	run_in_parallel(unpack_side, jobs, ARRAY_LEN(jobs));
	for (size_t i = 0; i < ARRAY_LEN(jobs); i++)
		if (jobs[i].result < 0)
			return error_set(err, NOWHERE, "%s", jobs[i].err.message);
	return 0;
}

int comparison_convert(struct comparison *request, struct arena *arena, struct error *err)
{
	const struct compare_spec *const spec = request->spec;
	struct side *const standard = &request->standard, *const actual = &request->actual;

	if (side_view(standard, arena, err) < 0 || side_view(actual, arena, err) < 0 ||
	    (is_slow_to_unpack(standard) && is_slow_to_unpack(actual) &&
	     unpack_side_by_side(request, arena, err) < 0))
		return -1;
	const bool was_empty = standard->text.len == 0;

	if (side_convert(standard, spec, arena, err) < 0)
		return -1;
	/* A command that writes somewhere else would pass every output. */
	if (spec->through && !was_empty && trim(standard->text).len == 0)
		return error_set(err, IN_FILE(standard->path),
				 "'%s' printed nothing for this file, so nothing would be compared",
				 spec->through);
	request->spec = spec_after_conversion(spec, arena);
	return side_convert(actual, spec, arena, err);
}

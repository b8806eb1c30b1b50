#include "format/plain/inputs.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/path.h"
#include "config/glob.h"

struct placing {
	struct trial *trial;
	const struct plain_test *test;
	struct map sources; /* by target */
	struct error *err;
};

static bool is_left_out(const struct placing *self, const char *source, const char *target)
{
	const struct strings *results = &self->test->results;

	for (size_t i = 0; i < results->len; i++)
		if (!is_stream_name(results->items[i]) &&
		    strcmp(path_clean(self->trial->arena, results->items[i]), target) == 0)
			return true;
	return owner_of_standard(&self->test->suite->standards, source, self->trial->arena);
}

static bool may_hold_left_out(const struct placing *self, const char *source, const char *target)
{
	const struct strings *results = &self->test->results;

	for (size_t i = 0; i < results->len; i++) {
		const char *rest = path_below(target, results->items[i]);

		if (rest && *rest)
			return true;
	}
	return map_get(&self->test->suite->above_standards, slice_of(source)) != NULL;
}

static int place(struct placing *self, const char *source, const char *target);

/* Place the entries of `folder` whose names start with `prefix`, in the folder `target`. */
static int place_entries(struct placing *self, const char *folder, const char *prefix,
			 const char *target)
{
	struct arena *arena = self->trial->arena;
	struct entries entries;

	if (listing_find(&entries, &self->test->suite->listings, folder, prefix, self->err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++) {
		const char *from = path_join(arena, folder, entries.items[i].name);
		const char *to = path_join(arena, target, entries.items[i].name);

		if (entries.items[i].kind != ENTRY_OTHER && !is_left_out(self, from, to) &&
		    place(self, from, to) < 0)
			return -1;
	}
	return 0;
}

static int place(struct placing *self, const char *source, const char *target)
{
	struct trial *trial = self->trial;
	const char *earlier = map_get(&self->sources, slice_of(target));

	if (earlier && strcmp(earlier, source) == 0)
		return 0;
	if (earlier)
		return error_set(self->err, self->test->settings->inputs_at,
				 "%s and %s would both be '%s' in the sandbox",
				 path_relative(trial->arena, self->test->suite->root, earlier),
				 path_relative(trial->arena, self->test->suite->root, source),
				 target);
	if (path_below(source, trial->sandbox))
		return error_set(self->err, IN_FILE(source),
				 "holds the run directory, so it cannot be copied");
	map_put(trial->arena, &self->sources, slice_of(target), arena_strdup(trial->arena, source));
	if (may_hold_left_out(self, source, target) && is_folder(source)) {
		VEC_PUSH(trial->arena, &trial->plan.placements,
			 (struct placement){ PLACE_FOLDER, target });
		return place_entries(self, source, "", target);
	}
	VEC_PUSH(trial->arena, &trial->plan.placements,
		 (struct placement){ PLACE_COPY, target, source });
	return 0;
}

static int place_named(struct placing *self, const char *written)
{
	const struct plain_test *test = self->test;
	struct arena *arena = self->trial->arena;
	const char *root = test->suite->root;
	struct strings found = { 0 };

	if (path_glob_expand(&found, &test->suite->listings, root,
			     plain_fill(test, written, root, glob_literal, arena), arena,
			     self->err) < 0)
		return -1;
	if (found.len == 0)
		return error_set(self->err, test->settings->inputs_at,
				 "inputs: '%s' matches nothing",
				 plain_fill(test, written, root, NULL, arena));
	for (size_t i = 0; i < found.len; i++) {
		const char *source = found.items[i], *target = path_base(source);

		if (!(is_glob(written) && is_left_out(self, source, target)) &&
		    place(self, source, target) < 0)
			return -1;
	}
	return 0;
}

static int place_own(struct placing *self)
{
	const struct plain_test *test = self->test;
	struct arena *arena = self->trial->arena;
	const char *input = test->test.at.file;

	if ((test->is_folder ? place_entries(self, input, "", "") :
			       place(self, input, test->file)) < 0)
		return -1;
	return place_entries(self, path_folder(arena, input),
			     arena_printf(arena, "%s.", test->name), "");
}

int plain_place_inputs(struct trial *trial, struct error *err)
{
	struct placing placing = { trial, trial->test->source, .err = err };
	const struct strings *named = &placing.test->settings->inputs;

	if (place_own(&placing) < 0)
		return -1;
	for (size_t i = 0; i < named->len; i++)
		if (place_named(&placing, named->items[i]) < 0)
			return -1;
	return 0;
}

/* A copy keeps the time of its source, or less where the file system is coarser. */
static bool is_no_newer(const char *copy, const char *source)
{
	struct stat a, b;

	if (stat(copy, &a) < 0 || stat(source, &b) < 0)
		return false;
	return a.st_mtim.tv_sec != b.st_mtim.tv_sec ? a.st_mtim.tv_sec < b.st_mtim.tv_sec :
						      a.st_mtim.tv_nsec <= b.st_mtim.tv_nsec;
}

bool plain_is_copied_input(const struct trial *trial, const char *name)
{
	struct arena *arena = trial->arena;
	const char *copy = path_join(arena, trial->sandbox, name);

	for (const struct plain_test *test = trial->test->source; test; test = test->predecessor) {
		struct trial start = { .arena = arena,
				       .test = &test->test,
				       .sandbox = trial->sandbox };
		struct error unknown;

		if (plain_place_inputs(&start, &unknown) < 0)
			return true;
		for (size_t i = 0; i < start.plan.placements.len; i++) {
			const struct placement *placed = &start.plan.placements.items[i];
			const char *below = path_below(placed->target, name);

			if (below && placed->source &&
			    is_no_newer(copy, *below ? path_join(arena, placed->source, below) :
						       placed->source))
				return true;
		}
	}
	return false;
}

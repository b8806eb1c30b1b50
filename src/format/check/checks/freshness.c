#include "format/check/checks/freshness.h"

#include "base/compression.h"
#include "base/file.h"
#include "base/path.h"
#include "base/stamp.h"

bool is_named_as_reference(const char *file)
{
	const char *const end =
		compression_of_suffix(file) ? path_suffix(file) : strchr(file, '\0');
	const size_t len = strlen(".ref");

	return (size_t)(end - file) >= len && strncasecmp(end - len, ".ref", len) == 0;
}

/* A file before the commands ran. */
struct earlier_file {
	struct file_stamp stamp;
	uint64_t content; /* its hash, if it may be a reference by its place in a @Test; else 0 */
};

/* The runner guards a file that is named as a reference. */
static bool may_be_reference(const struct column_comparisons *comparisons,
			     const char *const files[SIDE_COUNT])
{
	const char *suffix = path_suffix(files[REFERENCE]);

	return !is_named_as_reference(files[RESULTS]) && !is_named_as_reference(files[REFERENCE]) &&
	       strcasecmp(suffix, ".res") != 0 && strcasecmp(suffix, ".out") != 0 &&
	       !strings_contain(comparisons->cleaned, files[REFERENCE]);
}

void find_compressed_reference(struct column_comparison *comparison,
			       const struct column_comparisons *comparisons, struct arena *arena)
{
	const char **const files = comparison->files;
	const int side = is_named_as_reference(files[RESULTS]) ? RESULTS : REFERENCE;

	if (is_named_as_reference(files[side]) ?
		    strings_contain(comparisons->cleaned, files[side]) :
		    !may_be_reference(comparisons, files))
		return;
	const char *const path = path_join(arena, comparisons->folder, files[side]);
	const char *const found = path_or_compressed(path, arena);

	if (found != path &&
	    !paths_meet(found, path_join(arena, comparisons->folder, files[other_side(side)])))
		files[side] = arena_printf(arena, "%s%s", files[side], path_suffix(found));
}

/* Files are stamped by a clock that ticks only every few milliseconds, or on some file systems
 * every two seconds.  One that was written in this tick could be written again without a trace. */
static void wait_for_tick_after(struct timespec stamp)
{
	enum { MAX_WAITS = 2000, MILLISECOND = 1000000, COARSEST_SECONDS = 2 };
	struct timespec now;

	for (int i = 0; i < MAX_WAITS && clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0; i++) {
		const time_t age = now.tv_sec - stamp.tv_sec;

		if (stamp.tv_nsec ? age != 0 || now.tv_nsec > stamp.tv_nsec :
				    age < 0 || age >= COARSEST_SECONDS)
			return;
		nanosleep(&(struct timespec){ .tv_nsec = MILLISECOND }, NULL);
	}
}

void freshness_prepare(struct column_comparisons *comparisons, struct arena *arena)
{
	for (size_t i = 0; i < comparisons->len * SIDE_COUNT; i++) {
		const char *const *files = comparisons->items[i / SIDE_COUNT].files;
		const char *name = files[i % SIDE_COUNT],
			   *path = path_join(arena, comparisons->folder, name);
		struct earlier_file *file = map_get(&comparisons->before, slice_of(name));

		if (!file) {
			file = ARENA_NEW(arena, struct earlier_file);
			file->stamp = file_stamp(path);
			wait_for_tick_after(file->stamp.modified);
			map_put(arena, &comparisons->before, slice_of(name), file);
		}
		if (i % SIDE_COUNT == REFERENCE && !file->content &&
		    may_be_reference(comparisons, files))
			file->content = content_hash(path);
	}
}

static const char *kept_copy(const struct column_comparisons *comparisons, const char *name,
			     struct arena *arena)
{
	const struct result *earlier = comparisons->earlier;

	for (size_t i = 0; earlier && i < earlier->baseline.kept.len; i++)
		if (strcmp(earlier->baseline.kept.items[i].name, path_clean(arena, name)) == 0)
			return earlier->baseline.kept.items[i].path;
	return NULL;
}

const char *data_file_path(const struct column_comparisons *comparisons, const char *name,
			   struct arena *arena)
{
	const char *copy = kept_copy(comparisons, name, arena);

	return copy ? copy : path_join(arena, comparisons->folder, name);
}

/* Unlike file_has_changed(), this does not count a change of the mode or the owner. */
static bool was_written(const struct column_comparisons *comparisons, const char *name,
			struct arena *arena)
{
	if (comparisons->earlier)
		return kept_copy(comparisons, name, arena) != NULL;
	const struct earlier_file *file = map_get(&comparisons->before, slice_of(name));
	const struct file_stamp *before = &file->stamp;
	const struct file_stamp now = file_stamp(path_join(arena, comparisons->folder, name));

	return now.inode != 0 && (now.inode != before->inode || now.size != before->size ||
				  now.modified.tv_sec != before->modified.tv_sec ||
				  now.modified.tv_nsec != before->modified.tv_nsec);
}

static struct roles roles_by_writing(const struct column_comparisons *comparisons,
				     const char *const files[SIDE_COUNT], struct arena *arena)
{
	const bool names_first =
		is_named_as_reference(files[RESULTS]) && !is_named_as_reference(files[REFERENCE]);
	const int named = names_first ? RESULTS : REFERENCE;
	const struct earlier_file *second =
		map_get(&comparisons->before, slice_of(files[REFERENCE]));

	if (!second && !comparisons->earlier)
		return (struct roles){ named };
	const bool wrote_named = was_written(comparisons, files[named], arena);

	if (!was_written(comparisons, files[other_side(named)], arena))
		return wrote_named && !is_named_as_reference(files[named]) ?
			       (struct roles){ other_side(named) } :
			       (struct roles){ named, .is_stale = true };
	if (!wrote_named)
		return (struct roles){ named };
	return (struct roles){ -1, .has_overwritten_reference =
					   second && second->content &&
					   second->content != content_hash(path_join(
								      arena, comparisons->folder,
								      files[REFERENCE])) };
}

/* A file that is named twice is compared with itself on purpose. */
static bool are_linked(const char *folder, const char *const files[SIDE_COUNT], struct arena *arena)
{
	const char *results = path_join(arena, folder, files[RESULTS]);
	const char *reference = path_join(arena, folder, files[REFERENCE]);

	return paths_meet(results, reference) &&
	       strcmp(path_clean(arena, results), path_clean(arena, reference)) != 0;
}

struct roles roles_of(const struct column_comparisons *comparisons, size_t index,
		      struct arena *arena)
{
	const char *const *files = comparisons->items[index].files;
	const struct roles roles = roles_by_writing(comparisons, files, arena);

	if (comparisons->before.len > 0 && are_linked(comparisons->folder, files, arena))
		return (struct roles){ roles.stored < 0 ? REFERENCE : roles.stored,
				       .is_stale = true, .is_link = true };
	/* A file that the test cleans up is no stored reference, so it too had to be written. */
	if (roles.stored >= 0 && !roles.is_stale && comparisons->before.len > 0 &&
	    strings_contain(comparisons->cleaned, files[roles.stored]))
		return (struct roles){ other_side(roles.stored), .is_stale = true };
	return roles;
}

#include "format/check/checks/forgiveness.h"

#include <sys/stat.h>
#include <time.h>

#include "base/path.h"
#include "format/check/checks/findings.h"

/* All zero for a file that is not there. */
struct file_state {
	ino_t inode;
	off_t size;
	struct timespec modified;
};

static struct file_state state_of(const struct column_comparisons *comparisons, size_t index,
				  struct arena *arena)
{
	const char *name = comparisons->items[index / SIDE_COUNT].files[index % SIDE_COUNT];
	struct stat status;

	if (stat(path_join(arena, comparisons->folder, name), &status) < 0)
		return (struct file_state){ 0 };
	return (struct file_state){ status.st_ino, status.st_size, status.st_mtim };
}

static bool is_same_time(struct timespec a, struct timespec b)
{
	return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* Files are stamped by a clock that ticks only every few milliseconds.  One that was written in
 * this tick could be written again without a trace. */
static void wait_for_tick_after(struct timespec stamp)
{
	enum { MAX_WAITS = 20, MILLISECOND = 1000000 };
	struct timespec now;

	for (int i = 0; i < MAX_WAITS && clock_gettime(CLOCK_REALTIME_COARSE, &now) == 0 &&
			is_same_time(now, stamp);
	     i++)
		nanosleep(&(struct timespec){ .tv_nsec = MILLISECOND }, NULL);
}

static int prepare(const struct check *check, struct trial *trial, struct error *err)
{
	struct forgiveness *data = check->data;
	const size_t count = data->comparisons->len * SIDE_COUNT;

	(void)err;
	data->before = ARENA_ARRAY(trial->arena, struct file_state, count);
	for (size_t i = 0; i < count; i++) {
		data->before[i] = state_of(data->comparisons, i, trial->arena);
		wait_for_tick_after(data->before[i].modified);
	}
	return 0;
}

static bool was_written(const struct forgiveness *data, size_t index, struct arena *arena)
{
	const struct file_state *before = &data->before[index];
	const struct file_state now = state_of(data->comparisons, index, arena);

	return now.inode != 0 && (now.inode != before->inode || now.size != before->size ||
				  !is_same_time(now.modified, before->modified));
}

static const struct column_comparison *find_stale(const struct forgiveness *data,
						  struct arena *arena)
{
	for (size_t i = 0; i < data->comparisons->len; i++)
		if (!was_written(data, i * SIDE_COUNT + RESULTS, arena) &&
		    !was_written(data, i * SIDE_COUNT + REFERENCE, arena))
			return &data->comparisons->items[i];
	return NULL;
}

static int run(const struct check *check, struct trial *trial, struct error *err)
{
	const struct forgiveness *data = check->data;
	const struct column_comparison *stale =
		data->when == FORGIVE_IF_FRESH ? find_stale(data, trial->arena) : NULL;
	size_t failures = 0, forgivable = 0;

	(void)err;
	for (size_t i = 0; i < trial->result.findings.len; i++)
		failures += trial->result.findings.items[i]->verdict != VERDICT_PASS;
	for (size_t i = 0; i < data->command_count; i++)
		forgivable += data->commands[i].forgivable != NULL;
	/* In a file that fails anyway, a failed command is the likely cause, and stays in view. */
	if (failures > forgivable)
		return 0;
	for (size_t i = 0; i < data->command_count; i++) {
		struct finding *finding = data->commands[i].forgivable;

		if (finding && stale) {
			finding->detail = arena_printf(
				trial->arena,
				"%s\nthe comparisons do not make up for it, since this run wrote neither '%s' nor '%s'",
				finding->detail, stale->files[RESULTS], stale->files[REFERENCE]);
		} else if (finding) {
			finding_forgive(finding);
			trial_warn(trial, finding->at,
				   "%s failed, but is forgiven since the comparisons pass",
				   finding->name);
		}
	}
	return 0;
}

const struct check_type forgiveness_check = { .run = run, .prepare = prepare };

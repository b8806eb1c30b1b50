#include "filter/filter.h"

#include <sys/stat.h>

#include "base/file.h"
#include "base/utf8.h"
#include "base/write.h"
#include "filter/accident.h"
#include "filter/pipeline.h"

static const struct filter_tuning usual_tuning = { .block_size = 256 * 1024,
						   .takes_shortcuts = true };

static void filter_release(void *object)
{
	const struct filter *filter = object;

	arena_free(filter->path_arena);
}

int filter_compile_tuned(struct filter **out, const struct filter_spec *spec,
			 struct filter_tuning tuning, struct arena *arena, struct error *err)
{
	struct filter *filter = ARENA_NEW(arena, struct filter);

	*filter = (struct filter){ .normalize_eol = spec->normalize_eol,
				   .tuning = tuning,
				   .test_path = "" };
	*out = filter;
	arena_defer(arena, filter_release, filter);
	for (size_t i = 0; i < STAGE_COUNT; i++) {
		struct stage *stage = &filter->stages[i];

		if (stage_compile(stage, spec, i == UNORDERED, tuning.takes_shortcuts, arena, err) <
		    0)
			return -1;
		for (size_t j = 0; j < stage->len && !filter->path_arena; j++)
			if (rule_has_writedir(&stage->items[j]))
				filter->path_arena = arena_new();
	}
	return filter_set_test_path(filter, spec->test_path, err);
}

int filter_compile(struct filter **out, const struct filter_spec *spec, struct arena *arena,
		   struct error *err)
{
	return filter_compile_tuned(out, spec, usual_tuning, arena, err);
}

static void warn_of_empty(const struct rule_texts *rules)
{
	for (size_t i = 0; i < rules->len; i++)
		if (!*rules->items[i].text)
			warning(rules->items[i].at, EMPTY_RULE_WARNING);
}

void filter_warn_of_empty_rules(const struct filter_spec *spec)
{
	warn_of_empty(&spec->run_dependent);
	warn_of_empty(&spec->unordered);
	warn_of_empty(&spec->keep);
}

int filter_set_test_path(struct filter *filter, const char *test_path, struct error *err)
{
	if (!test_path)
		test_path = "";
	if (!filter->path_arena || (filter->test_path && strcmp(filter->test_path, test_path) == 0))
		return 0;
	arena_reset(filter->path_arena);
	filter->test_path = NULL;
	for (struct stage *stage = filter->stages; stage < filter->stages + STAGE_COUNT; stage++)
		for (size_t i = 0; i < stage->len; i++)
			if (rule_has_writedir(&stage->items[i]) &&
			    rule_set_test_path(&stage->items[i], test_path, filter->path_arena,
					       err) < 0)
				return -1;
	filter->test_path = arena_strdup(filter->path_arena, test_path);
	return 0;
}

bool filter_has_unordered(const struct filter *filter)
{
	return filter->stages[UNORDERED].len > 0;
}

static bool has_rules(const struct filter *filter)
{
	return filter->stages[RUN_DEPENDENT].len > 0 || filter_has_unordered(filter);
}

bool filter_is_empty(const struct filter *filter)
{
	return !filter->normalize_eol && !has_rules(filter);
}

struct slice filter_input(const struct filter *filter, struct slice text)
{
	return has_rules(filter) ? skip_bom(text) : text;
}

int filter_check_standard(const struct filter *filter, const struct filter_spec *spec,
			  struct slice standard, const char *name, struct arena *arena,
			  struct error *err)
{
	const struct stage *stage = &filter->stages[RUN_DEPENDENT];
	const struct rule *idle = NULL;

	if (refuse_accidents(&spec->keep, standard, name, arena, err) < 0 ||
	    refuse_accidents(&spec->run_dependent, standard, name, arena, err) < 0 ||
	    refuse_accidents(&spec->unordered, standard, name, arena, err) < 0)
		return -1;
	if (stage->keep_count > 0 &&
	    stage_find_idle_keep(&idle, stage, filter_input(filter, standard),
				 filter->tuning.block_size, arena, err) < 0)
		return -1;
	return idle ? error_set(err, idle->source.at, "the keep rule '%s' finds nothing in %s",
				idle->source.text, name) :
		      0;
}

int filter_text(struct filtered *out, const struct filter *filter, struct slice input,
		struct arena *arena, struct error *err)
{
	return pipeline_gather(out, (struct filter_job){ filter, filter_input(filter, input) },
			       arena, err);
}

int filter_run_dependent(struct slice *out, const struct filter *filter, struct slice input,
			 struct arena *arena, struct error *err)
{
	const struct filter_job job = { filter, filter_input(filter, input),
					.skips[UNORDERED] = true };
	struct filtered filtered;

	if (pipeline_gather(&filtered, job, arena, err) < 0)
		return -1;
	*out = filtered.text;
	return 0;
}

struct filtered filter_recognize(const struct filter *filter, struct slice text,
				 struct arena *arena)
{
	return groups_recognize(filter ? &filter->stages[UNORDERED] : NULL, text, arena);
}

struct destination {
	int fd;
	const char *name;
};

static int write_piece(void *context, struct slice piece, struct error *err)
{
	const struct destination *to = context;

	return write_all(to->fd, piece) < 0 ? error_errno(err, IN_FILE(to->name), "cannot write") :
					      0;
}

static bool can_stream(const struct filter *filter, int fd)
{
	struct stat about;

	return !filter->stages[RUN_DEPENDENT].looks_ahead &&
	       !filter->stages[UNORDERED].looks_ahead && fstat(fd, &about) == 0 &&
	       !S_ISREG(about.st_mode);
}

static bool is_same_file(int a, int b)
{
	struct stat first, second;

	return fstat(a, &first) == 0 && fstat(b, &second) == 0 && S_ISREG(first.st_mode) &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

int filter_file(const struct filter *filter, int in, const char *in_name, int out,
		const char *out_name, struct error *err)
{
	struct arena *arena = arena_new();
	struct slice stored;
	struct destination destination = { out, out_name };
	struct filter_job job = { filter };
	int status = 0;

	if (is_same_file(in, out))
		status = error_set(err, IN_FILE(in_name), "is also the output");
	else if (can_stream(filter, in))
		job.stream = block_stream_of_pipe(in, in_name, arena);
	else if (file_view_fd(&stored, in, in_name, arena, err) < 0 ||
		 refuse_if_only_magic(stored, in_name, err) < 0)
		status = -1;
	else
		job = job_for_file(filter, stored, in_name, arena);
	if (status == 0)
		status = pipeline_run(job, (struct sink){ write_piece, &destination }, arena, err);
	arena_free(arena);
	return status;
}

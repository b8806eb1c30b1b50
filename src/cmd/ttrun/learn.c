#include "cmd/ttrun/learn.h"

#include <stdlib.h>
#include <time.h>

#include "advise/learn/write.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/machine.h"
#include "base/path.h"
#include "format/texttest/application.h"

enum { RUNS = 3 };

/* What is learned for one stem of one application, or for one file of another test. */
struct topic {
	const char *place; /* where its lines go */
	const char *stem; /* NULL for a workflow's reference, which takes keys and no config */
	struct lesson lesson;
};

struct course {
	struct session *session;
	struct arena *arena, *scratch;
	struct comparer *comparer;
	struct map results[RUNS]; /* by id */
	struct strings directories;
	struct map topics_by_name;
	struct {
		VEC_OF(struct topic *);
	} topics;
	size_t compared, unexplained, broken;
};

/* A clock that is printed in whole seconds has to move on between runs. */
static void wait_until(double moment)
{
	for (double left; (left = moment - clock_seconds()) > 0;)
		nanosleep(&(struct timespec){ .tv_nsec = (long)(MIN(left, 0.5) * 1e9) }, NULL);
}

/* Below a held run directory, these results are no part of the suite's history. */
static int run_once(struct course *course, size_t index, struct error *err)
{
	struct session run = *course->session;
	const char **directory = &run.settings.run.context.directory;
	struct record record;

	/* Named like any run directory, for the sake of rules that hide such names. */
	*directory = arena_printf(course->arena, "%s/%s%zu", *directory, path_base(*directory),
				  index + 1);
	strings_add(course->arena, &course->directories, *directory);
	message(NOWHERE, "run %zu of %d", index + 1, RUNS);
	if (folder_make(*directory, err) < 0 ||
	    run_cases(&run.totals, &run.suite.cases, &run.settings.run, err) < 0 ||
	    session_record(&record, &run, err) < 0)
		return -1;
	for (size_t i = 0; i < record.results.len; i++)
		map_put(course->arena, &course->results[index],
			slice_of(record.results.items[i]->id), record.results.items[i]);
	return run.totals.was_interrupted ? error_set(err, NOWHERE, "interrupted") : 0;
}

static int run_all(struct course *course, struct error *err)
{
	struct run_options *options = &course->session->settings.run;

	options->context.keeps_all = options->context.has_no_standards = true;
	options->context.lists_references = true;
	options->after_failure = CARRY_ON;
	options->retries = 0;
	if (session_prepare(course->session, err) < 0 || session_hold(course->session, err) < 0)
		return -1;
	for (size_t i = 0; i < RUNS; i++) {
		const double started = clock_seconds();

		if (run_once(course, i, err) < 0)
			return -1;
		if (i == 0)
			wait_until(started + 1);
	}
	return 0;
}

static bool takes_config(const struct test_case *test)
{
	return strcmp(test->format, texttest_format.name) == 0;
}

static const char *place_of(const struct course *course, const struct test_case *test,
			    const char *name)
{
	const char *root = course->session->settings.request.root;
	struct arena *arena = course->scratch;

	if (!takes_config(test))
		return arena_printf(arena, "Add to the reference for %s in %s", name, test->id);
	const struct application *application = ((const struct node *)test->source)->application;

	return arena_printf(arena, "Add to %s",
			    path_relative(arena, root,
					  arena_printf(arena, "%s/config.%s", application->folder,
						       application->name)));
}

static struct topic *topic_for(struct course *course, const struct test_case *test,
			       const char *stem)
{
	const char *place = place_of(course, test, stem);
	const struct slice name = slice_of(arena_printf(course->scratch, "%s\n%s", place, stem));
	struct topic *topic = map_get(&course->topics_by_name, name);

	if (!topic) {
		topic = ARENA_NEW(course->arena, struct topic);
		*topic = (struct topic){ arena_strdup(course->arena, place),
					 takes_config(test) ? stem : NULL };
		map_put(course->arena, &course->topics_by_name, arena_slice(course->arena, name),
			topic);
		VEC_PUSH(course->arena, &course->topics, topic);
	}
	return topic;
}

static void say_of(const struct test_case *test, const char *stem, const char *words)
{
	fputs("# ", stdout);
	escape_terminal(stdout, slice_of(test->id));
	fputs(", ", stdout);
	escape_terminal(stdout, slice_of(stem));
	printf("%s\n", words);
}

/* Returns 1, 0 if a run lacks the output, or -1. */
static int read_texts(struct slice texts[RUNS], const struct course *course, const char *id,
		      const char *name, struct error *err)
{
	for (size_t i = 0; i < RUNS; i++) {
		const struct output *output =
			result_written(map_get(&course->results[i], slice_of(id)), name);

		if (!output)
			return 0;
		if (file_view(&texts[i], output->actual, course->scratch, err) < 0)
			return -1;
	}
	return 1;
}

/* Each test starts from what earlier ones have taught, so that nothing is proposed twice.  A later
 * one's rules could upset an earlier one, so it is a second pass that reports. */
static int study_output(struct course *course, const struct test_case *test,
			const struct output *output, bool reports, struct error *err)
{
	struct topic *topic = topic_for(course, test, output->name);
	struct compare_spec spec = lesson_apply(&topic->lesson, &output->spec, course->scratch);
	struct slice texts[RUNS];
	struct lesson lesson = { 0 };
	const int has_all = read_texts(texts, course, test->id, output->name, err);

	if (has_all < 0 || (has_all && learn(&lesson, course->comparer,
					     &(struct learn_request){ &spec, texts, RUNS,
								      .keeps_order = !topic->stem },
					     course->arena, err) < 0))
		return -1;
	lesson_merge(&topic->lesson, &lesson, course->arena);
	if (!reports)
		return 0;
	course->compared++;
	course->unexplained += !lesson.is_complete;
	if (lesson.is_complete)
		return 0;
	say_of(test, output->name, has_all ? ":" : ": only some runs write it");
	if (has_all)
		lesson_write_leftovers(stdout, &lesson, topic->stem);
	return 0;
}

static int study_test(struct course *course, const struct test_case *test, bool reports,
		      struct error *err)
{
	struct map seen = { 0 };

	for (size_t i = 0; i < RUNS; i++) {
		const struct result *result = map_get(&course->results[i], slice_of(test->id));

		if (!result || result->verdict == VERDICT_BROKEN || result->was_cut_short) {
			if (reports)
				message(NOWHERE, "%s: %s", test->id,
					result && result->summary ? result->summary :
								    "did not end");
			course->broken += reports;
			return 0;
		}
	}
	for (size_t i = 0; i < RUNS; i++) {
		const struct result *result = map_get(&course->results[i], slice_of(test->id));

		for (size_t j = 0; j < result->outputs.len; j++) {
			const struct output *output = result->outputs.items[j];

			if (output->actual && !output->spec.format &&
			    map_add(course->scratch, &seen, slice_of(output->name)) &&
			    study_output(course, test, output, reports, err) < 0)
				return -1;
		}
	}
	return 0;
}

static int study_all(struct course *course, bool reports, struct error *err)
{
	const struct cases *cases = &course->session->suite.cases;

	for (size_t i = 0; i < cases->len; i++) {
		if (study_test(course, cases->items[i], reports, err) < 0)
			return -1;
		arena_reset(course->scratch);
	}
	return 0;
}

static int conclude(const struct course *course, struct error *err)
{
	const char *place = "";

	for (size_t i = 0; i < course->topics.len; i++) {
		const struct topic *topic = course->topics.items[i];

		if (!lesson_has_proposal(&topic->lesson))
			continue;
		if (strcmp(place, topic->place) != 0) {
			fputs("# ", stdout);
			escape_terminal(stdout, slice_of(place = topic->place));
			puts(":");
		}
		if (topic->stem)
			lesson_write(stdout, &topic->lesson, topic->stem);
		else
			lesson_write_keys(stdout, &topic->lesson);
	}
	printf("# %zu of %zu outputs agree in %d runs%s\n", course->compared - course->unexplained,
	       course->compared, RUNS, *place ? ", with these lines" : ", as things are");
	if (course->broken || course->session->suite.problems.len)
		return error_set(err, NOWHERE, "not all tests could be run");
	if (course->compared == 0)
		return error_set(err, NOWHERE, "no test has a text output to learn from");
	return course->unexplained ? STATUS_DIFFERENT : STATUS_SAME;
}

int run_learn(struct session *session, struct error *err)
{
	struct course course = { session, session->settings.arena, arena_new(), comparer_new() };
	struct error ignored;
	const bool has_failed = session_load(session, err) < 0 || run_all(&course, err) < 0 ||
				study_all(&course, false, err) < 0 ||
				study_all(&course, true, err) < 0;

	arena_free(course.scratch);
	comparer_free(course.comparer);
	for (size_t i = 0; i < course.directories.len; i++)
		tree_remove(course.directories.items[i], &ignored);
	return has_failed ? -1 : conclude(&course, err);
}

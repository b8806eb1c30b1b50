#include "cmd/ttrun/learn.h"

#include <stdlib.h>
#include <time.h>

#include "advise/learn/write.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/machine.h"
#include "base/path.h"

enum { RUNS = 3 };

/* What is learned for all the outputs whose settings go to one place. */
struct proposal {
	struct setting_place place;
	struct lesson lesson;
};

struct learning {
	struct session *session;
	struct arena *arena, *scratch;
	struct comparer *comparer;
	struct map results[RUNS]; /* by id */
	struct strings directories;
	struct map proposals_by_name;
	struct {
		VEC_OF(struct proposal *);
	} proposals;
	size_t compared, unexplained, broken;
};

/* A clock that is printed in whole seconds has to move on between runs. */
static void wait_until(double moment)
{
	for (double left; (left = moment - clock_seconds()) > 0;)
		nanosleep(&(struct timespec){ .tv_nsec = (long)(MIN(left, 0.5) * 1e9) }, NULL);
}

/* Below a held run directory, these results are no part of the suite's history. */
static int run_once(struct learning *learning, size_t index, struct error *err)
{
	struct session run = *learning->session;
	const char **directory = &run.settings.run.context.directory;
	struct record record;

	/* Named like any run directory, for the sake of rules that hide such names. */
	*directory = arena_printf(learning->arena, "%s/%s%zu", *directory, path_base(*directory),
				  index + 1);
	strings_add(learning->arena, &learning->directories, *directory);
	message(NOWHERE, "run %zu of %d", index + 1, RUNS);
	if (folder_make(*directory, err) < 0 ||
	    run_cases(&run.totals, &run.suite.cases, &run.settings.run, err) < 0 ||
	    session_record(&record, &run, err) < 0)
		return -1;
	for (size_t i = 0; i < record.results.len; i++)
		map_put(learning->arena, &learning->results[index],
			slice_of(record.results.items[i]->id), record.results.items[i]);
	return run.totals.was_interrupted ? error_set(err, NOWHERE, "interrupted") : 0;
}

static int run_all(struct learning *learning, struct error *err)
{
	struct run_options *options = &learning->session->settings.run;

	options->context.keeps_all = options->context.has_no_standards = true;
	options->context.lists_references = true;
	options->after_failure = CARRY_ON;
	options->retries = 0;
	if (session_prepare(learning->session, err) < 0 || session_hold(learning->session, err) < 0)
		return -1;
	for (size_t i = 0; i < RUNS; i++) {
		const double started = clock_seconds();

		if (run_once(learning, i, err) < 0)
			return -1;
		if (i == 0)
			wait_until(started + 1);
	}
	return 0;
}

static struct proposal *proposal_for(struct learning *learning, struct setting_place place)
{
	const struct slice name =
		slice_of(arena_printf(learning->scratch, "%s\n%s", place.where, place.key));
	struct proposal *proposal = map_get(&learning->proposals_by_name, name);

	if (!proposal) {
		proposal = ARENA_NEW(learning->arena, struct proposal);
		proposal->place = (struct setting_place){
			place.syntax, arena_strdup(learning->arena, place.key),
			arena_strdup(learning->arena, place.where),
			place.prelude ? arena_strdup(learning->arena, place.prelude) : NULL
		};
		map_put(learning->arena, &learning->proposals_by_name,
			arena_slice(learning->arena, name), proposal);
		VEC_PUSH(learning->arena, &learning->proposals, proposal);
	}
	return proposal;
}

static void print_comment(const struct setting_place *place, const char *text)
{
	printf("%s ", place->syntax->comment);
	escape_terminal(stdout, slice_of(text));
	putchar('\n');
}

/* Returns 1, 0 if a run lacks the output, or -1. */
static int read_texts(struct slice texts[RUNS], const struct learning *learning, const char *id,
		      const char *name, struct error *err)
{
	for (size_t i = 0; i < RUNS; i++) {
		const struct output *output =
			result_written(map_get(&learning->results[i], slice_of(id)), name);

		if (!output)
			return 0;
		if (file_view(&texts[i], output->actual, learning->scratch, err) < 0)
			return -1;
	}
	return 1;
}

/* Each test starts from what earlier ones have shown, so that nothing is proposed twice.  A later
 * one's rules could upset an earlier one, so it is a second pass that reports. */
static int learn_from_output(struct learning *learning, const struct test_case *test,
			     const struct output *output, bool reports, struct error *err)
{
	const struct setting_place place = suite_place_of(
		test, output, learning->session->settings.request.root, learning->scratch);

	if (!place.syntax)
		return 0;
	struct proposal *proposal = proposal_for(learning, place);
	const bool keeps_order =
		!syntax_can_say(place.syntax, PROPOSE_UNORDERED, learning->scratch);
	struct compare_spec spec =
		lesson_apply(&proposal->lesson, &output->spec, learning->scratch);
	struct slice texts[RUNS];
	struct lesson lesson = { 0 };
	const int has_all = read_texts(texts, learning, test->id, output->name, err);

	if (has_all < 0 || (has_all && learn(&lesson, learning->comparer,
					     &(struct learn_request){ &spec, texts, RUNS,
								      .keeps_order = keeps_order },
					     learning->arena, err) < 0))
		return -1;
	lesson_merge(&proposal->lesson, &lesson, learning->arena);
	if (!reports)
		return 0;
	learning->compared++;
	learning->unexplained += !lesson.is_complete;
	if (lesson.is_complete)
		return 0;
	print_comment(&place, arena_printf(learning->scratch, "%s, %s:%s", test->id, output->name,
					   has_all ? "" : " only some runs write it"));
	if (has_all)
		lesson_write_leftovers(stdout, &lesson, &place, learning->scratch);
	return 0;
}

static int learn_from_test(struct learning *learning, const struct test_case *test, bool reports,
			   struct error *err)
{
	struct map seen = { 0 };

	for (size_t i = 0; i < RUNS; i++) {
		const struct result *result = map_get(&learning->results[i], slice_of(test->id));

		if (!result || result->verdict == VERDICT_BROKEN || result->was_cut_short) {
			if (reports)
				message(NOWHERE, "%s: %s", test->id,
					result && result->summary ? result->summary :
								    "did not end");
			learning->broken += reports;
			return 0;
		}
	}
	for (size_t i = 0; i < RUNS; i++) {
		const struct result *result = map_get(&learning->results[i], slice_of(test->id));

		for (size_t j = 0; j < result->outputs.len; j++) {
			const struct output *output = result->outputs.items[j];

			if (output->actual && !output->spec.format &&
			    map_add(learning->scratch, &seen, slice_of(output->name)) &&
			    learn_from_output(learning, test, output, reports, err) < 0)
				return -1;
		}
	}
	return 0;
}

static int learn_from_all(struct learning *learning, bool reports, struct error *err)
{
	const struct cases *cases = &learning->session->suite.cases;

	for (size_t i = 0; i < cases->len; i++) {
		if (learn_from_test(learning, cases->items[i], reports, err) < 0)
			return -1;
		arena_reset(learning->scratch);
	}
	return 0;
}

static int print_proposals(const struct learning *learning, struct error *err)
{
	const char *place = "";

	for (size_t i = 0; i < learning->proposals.len; i++) {
		const struct proposal *proposal = learning->proposals.items[i];

		if (!lesson_has_proposal(&proposal->lesson))
			continue;
		if (strcmp(place, proposal->place.where) != 0)
			print_comment(&proposal->place, arena_printf(learning->arena, "Add to %s:",
								     proposal->place.where));
		place = proposal->place.where;
		lesson_write(stdout, &proposal->lesson, &proposal->place, learning->arena);
	}
	printf("# %zu of %zu outputs agree in %d runs%s\n",
	       learning->compared - learning->unexplained, learning->compared, RUNS,
	       *place ? ", with these lines" : ", as things are");
	if (learning->broken || learning->session->suite.problems.len)
		return error_set(err, NOWHERE, "not all tests could be run");
	if (learning->compared == 0)
		return error_set(err, NOWHERE, "no test has a text output to learn from");
	return learning->unexplained ? STATUS_DIFFERENT : STATUS_SAME;
}

int run_learn(struct session *session, struct error *err)
{
	struct learning learning = { session, session->settings.arena, arena_new(),
				     comparer_new() };
	struct error ignored;
	const bool has_failed = session_load(session, err) < 0 || run_all(&learning, err) < 0 ||
				learn_from_all(&learning, false, err) < 0 ||
				learn_from_all(&learning, true, err) < 0;

	arena_free(learning.scratch);
	comparer_free(learning.comparer);
	for (size_t i = 0; i < learning.directories.len; i++)
		tree_remove(learning.directories.items[i], &ignored);
	return has_failed ? -1 : print_proposals(&learning, err);
}

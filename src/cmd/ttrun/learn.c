#include "cmd/ttrun/learn.h"

#include <time.h>

#include "advise/learn/learn.h"
#include "approve/settings_edit.h"
#include "base/machine.h"
#include "base/path.h"
#include "cmd/ttrun/apply.h"

enum { MAX_RUNS = 3 };

/* The outputs whose settings go to one place. */
struct placed_outputs {
	struct setting_place place;
	struct output_pairs pairs;
	struct family *family;
	struct learned learned;
};

/* The outputs of one test format that have one name or suffix.  They are evidence for one another,
 * wherever their settings go. */
struct family {
	struct output_pairs pairs;
	size_t place_count;
	bool is_learned;
	struct learned learned;
};

struct learning {
	struct session *session;
	struct arena *arena;
	struct comparer *comparer;
	bool from_standards;
	size_t run_count;
	struct repeat runs[MAX_RUNS];
	struct expected_passes passes; /* every pair, until the outliers are known */
	struct map outliers; /* their names */
	struct map places_by_name, families;
	struct {
		VEC_OF(struct placed_outputs *);
	} places;
	size_t compared, unexplained, broken;
};

/* A clock that is printed in whole seconds has to move on between runs. */
static void wait_until(double moment)
{
	for (double left; (left = moment - clock_seconds()) > 0;)
		nanosleep(&(struct timespec){ .tv_nsec = (long)(MIN(left, 0.5) * 1e9) }, NULL);
}

static int run_all(struct learning *learning, struct error *err)
{
	struct session *session = learning->session;

	if (repeats_prepare(session, err) < 0)
		return -1;
	session->settings.run.context.has_no_standards = !learning->from_standards;
	for (size_t i = 0; i < learning->run_count; i++) {
		const double started = clock_seconds();

		message(NOWHERE, "run %zu of %zu", i + 1, learning->run_count);
		if (repeat_run(&learning->runs[i], session, i + 1, err) < 0)
			return -1;
		if (i == 0)
			wait_until(started + 1);
	}
	return 0;
}

static const char *name_of(const char *id, const char *output, struct arena *arena)
{
	return arena_printf(arena, "%s, %s", id, output);
}

static struct family *family_for(struct learning *learning, const struct test_case *test,
				 const struct output *output)
{
	const char *suffix = path_suffix(output->name);
	const struct slice name = slice_of(arena_printf(learning->arena, "%s\n%s", test->format,
							suffix && *suffix ? suffix : output->name));
	struct family *family = map_get(&learning->families, name);

	if (!family) {
		family = ARENA_NEW(learning->arena, struct family);
		map_put(learning->arena, &learning->families, name, family);
	}
	return family;
}

static struct placed_outputs *outputs_at(struct learning *learning, struct setting_place place,
					 struct family *family)
{
	const struct slice name =
		slice_of(arena_printf(learning->arena, "%s\n%s", place.where, place.key));
	struct placed_outputs *placed = map_get(&learning->places_by_name, name);

	if (!placed) {
		placed = ARENA_NEW(learning->arena, struct placed_outputs);
		*placed = (struct placed_outputs){ place, .family = family };
		family->place_count++;
		map_put(learning->arena, &learning->places_by_name, name, placed);
		VEC_PUSH(learning->arena, &learning->places, placed);
	}
	return placed;
}

/* The standard if it is wanted, and then the output of each run.  Returns how many sides there are,
 * or 0 if one is lacking. */
static int list_sides(struct side sides[MAX_RUNS + 1], const struct learning *learning,
		      const char *id, const struct output *output)
{
	int count = 0;

	if (learning->from_standards)
		sides[count++].path = output->standard;
	for (size_t i = 0; i < learning->run_count; i++) {
		const struct output *written =
			result_written(repeat_result(&learning->runs[i], id), output->name);

		sides[count++].path = written ? written->actual : NULL;
	}
	for (int i = 0; i < count; i++)
		if (!sides[i].path)
			return 0;
	return count;
}

static bool has_tolerance(const struct compare_spec *spec)
{
	struct tolerance tolerance;
	struct error ignored;

	return spec_tolerance(&tolerance, spec, &ignored) == 0 && tolerance_is_on(&tolerance);
}

static void add_output(struct learning *learning, const struct test_case *test,
		       const struct output *output)
{
	struct arena *arena = learning->arena;
	const struct setting_place place =
		suite_place_of(test, output, learning->session->settings.request.root, arena);
	const char *name = name_of(test->id, output->name, arena);
	struct side sides[MAX_RUNS + 1] = { 0 };

	if (!place.syntax)
		return;
	const int count = list_sides(sides, learning, test->id, output);

	learning->compared++;
	/* A prelude restates the tolerance in force, so without one it would change the test. */
	if (count > 0 && learning->from_standards && place.prelude &&
	    !has_tolerance(&output->spec)) {
		learning->unexplained += output->state != OUTPUT_SAME;
		if (output->state != OUTPUT_SAME)
			write_comment(
				stdout, place.syntax,
				arena_printf(arena,
					     "%s: no setting can be learned for this comparison",
					     name));
		return;
	}
	if (count == 0) {
		learning->unexplained++;
		write_comment(stdout, place.syntax,
			      arena_printf(arena, "%s: %s", name,
					   learning->from_standards && !output->standard ?
						   "it has no standard" :
						   "not every run writes it"));
	}
	for (int i = 1; i < count; i++) {
		const bool is_one_build = !learning->from_standards || i > 1;
		const struct output_pair pair = { name, &output->spec,
						  sides[is_one_build && learning->from_standards],
						  sides[i], is_one_build };
		struct placed_outputs *placed =
			outputs_at(learning, place, family_for(learning, test, output));

		if (place_is_editable(&place))
			VEC_PUSH(arena, &learning->passes,
				 (struct expected_pass){ test->id, output->name, pair.first,
							 pair.other });
		VEC_PUSH(arena, &placed->pairs, pair);
		VEC_PUSH(arena, &placed->family->pairs, pair);
	}
}

static void add_test(struct learning *learning, const struct test_case *test)
{
	struct map seen = { 0 };

	for (size_t i = 0; i < learning->run_count; i++) {
		const char *trouble = why_incomplete(repeat_result(&learning->runs[i], test->id));

		if (trouble) {
			message(NOWHERE, "%s: %s", test->id, trouble);
			learning->broken++;
			return;
		}
	}
	for (size_t i = 0; i < learning->run_count; i++) {
		const struct result *result = repeat_result(&learning->runs[i], test->id);

		for (size_t j = 0; j < result->outputs.len; j++) {
			const struct output *output = result->outputs.items[j];

			if ((output->actual || learning->from_standards) &&
			    map_add(learning->arena, &seen, slice_of(output->name)))
				add_output(learning, test, output);
		}
	}
}

static int learn_at_place(struct learning *learning, struct placed_outputs *placed,
			  struct error *err)
{
	struct family *family = placed->family;

	if (family->place_count > 1 && !family->is_learned &&
	    learn(&family->learned, &(struct learn_request){ family->pairs, placed->place },
		  learning->comparer, learning->arena, err) < 0)
		return -1;
	family->is_learned = true;
	const struct learn_request request = { placed->pairs, placed->place,
					       family->learned.settings };

	if (learn(&placed->learned, &request, learning->comparer, learning->arena, err) < 0)
		return -1;
	learning->unexplained += placed->learned.outliers.len;
	for (size_t i = 0; i < placed->learned.outliers.len; i++)
		map_add(learning->arena, &learning->outliers,
			slice_of(placed->learned.outliers.items[i].name));
	outliers_write(stdout, &placed->learned, placed->place.syntax, learning->arena);
	return 0;
}

static int learn_from_all(struct learning *learning, struct error *err)
{
	const struct cases *cases = &learning->session->suite.cases;

	for (size_t i = 0; i < cases->len; i++)
		add_test(learning, cases->items[i]);
	for (size_t i = 0; i < learning->places.len; i++)
		if (learn_at_place(learning, learning->places.items[i], err) < 0)
			return -1;
	return 0;
}

static int offer_settings(const struct learning *learning, struct error *err)
{
	struct arena *arena = learning->arena;
	struct proposed_settings settings = { 0 };
	struct expected_passes passes = { 0 };

	for (size_t i = 0; i < learning->places.len; i++) {
		const struct placed_outputs *placed = learning->places.items[i];

		if (placed->learned.settings.len > 0)
			VEC_PUSH(arena, &settings,
				 (struct placed_proposals){ placed->place,
							    placed->learned.settings });
	}
	for (size_t i = 0; i < learning->passes.len; i++) {
		const struct expected_pass *pass = &learning->passes.items[i];

		if (!map_get(&learning->outliers, slice_of(name_of(pass->test, pass->name, arena))))
			VEC_PUSH(arena, &passes, *pass);
	}
	if (settings_offer(learning->session, &settings, &learning->runs[0], &passes, err) < 0)
		return -1;
	printf("# %zu of %zu outputs agree %sin %zu runs%s\n",
	       learning->compared - learning->unexplained, learning->compared,
	       learning->from_standards ? "with their standards " : "", learning->run_count,
	       settings.len > 0 ? ", with these lines" : ", as things are");
	if (learning->broken || learning->session->suite.problems.len)
		return error_set(err, NOWHERE, "not all tests could be run");
	if (learning->compared == 0)
		return error_set(err, NOWHERE, "no test has an output to learn from");
	return learning->unexplained ? STATUS_DIFFERENT : STATUS_SAME;
}

int run_learn(struct session *session, struct error *err)
{
	const bool from_standards = session->settings.learns_from_standards;
	struct learning learning = { session, session->settings.arena, comparer_new(),
				     from_standards, from_standards ? MAX_RUNS - 1 : MAX_RUNS };
	const bool has_failed = session_load(session, err) < 0 || run_all(&learning, err) < 0 ||
				learn_from_all(&learning, err) < 0;

	comparer_free(learning.comparer);
	return has_failed ? -1 : offer_settings(&learning, err);
}

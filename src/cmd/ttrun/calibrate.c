#include "cmd/ttrun/calibrate.h"

#include "advise/calibrate/loose.h"
#include "advise/calibrate/propose.h"
#include "approve/settings_edit.h"
#include "base/buffer.h"
#include "base/path.h"
#include "base/plural.h"
#include "cmd/ttrun/apply.h"
#include "cmd/ttrun/disturbances.h"
#include "format/rules_file.h"
#include "model/measure.h"
#include "run/rounding.h"

/* The name under which a test's named values are measured, as if they were an output. */
#define VALUES "its values"

enum remark_kind { LEFT_OUT, UNDISTURBED, SENSITIVE, VARYING, UNSETTLED, REMARK_KINDS };

static const char *const remark_headings[REMARK_KINDS] = {
	[LEFT_OUT] = "These runs are left out:",
	[UNDISTURBED] = "Not disturbed in full, so there may be noise that was not seen:",
	[SENSITIVE] = "Sensitive to rounding; these results get no tolerance from those runs:",
	[VARYING] =
		"These vary even between two usual runs; ttrun --learn proposes rules for that:",
	[UNSETTLED] = "No setting was found for the noise of these:",
};

/* An output that changed by more than noise. */
struct suspect {
	const struct test_case *test;
	const struct measured_output *output;
	const char *remark;
};

struct calibration {
	struct session *session;
	struct arena *arena, *scratch;
	struct comparer *comparer;
	struct repeat usual;
	struct disturbances disturbances;
	struct measured_outputs outputs;
	struct {
		VEC_OF(struct suspect);
	} suspects;
	struct strings remarks[REMARK_KINDS];
	size_t test_count, broken_count, moved_count, still_count; /* the last two count outputs */
};

static void add_remark(struct calibration *self, enum remark_kind kind, const char *subject,
		       const char *text)
{
	strings_add(self->arena, &self->remarks[kind],
		    arena_printf(self->arena, "  %s: %s", subject, text));
}

static struct side values_side(const struct result *result, struct arena *arena)
{
	struct buffer text = { 0 };

	for (size_t i = 0; i < result->values.len; i++) {
		const struct value *value = &result->values.items[i];

		if (strcmp(value->name, VALUE_PEAK_KILOBYTES) == 0)
			continue;
		if (value->text)
			buffer_printf(&text, "%s = %s\n", value->name, value->text);
		else
			buffer_printf(&text, "%s = %.17g\n", value->name, value->number);
	}
	return (struct side){ VALUES, buffer_finish(&text, arena) };
}

static struct side side_of(const struct result *result, const char *name, struct arena *arena)
{
	const struct output *output = result_written(result, name);

	return output ? (struct side){ output->actual } : values_side(result, arena);
}

/* The name of an output that only `result` has, or NULL. */
static const char *extra_output(const struct result *result, const struct result *other)
{
	for (size_t i = 0; i < result->outputs.len; i++)
		if (result->outputs.items[i]->actual &&
		    !result_written(other, result->outputs.items[i]->name))
			return result->outputs.items[i]->name;
	return NULL;
}

static const char *why_left_out(const struct result *result, const struct result *usual,
				struct arena *arena)
{
	if (why_incomplete(result))
		return why_incomplete(result);
	if (result->verdict == VERDICT_SKIP)
		return "it was skipped";
	if (extra_output(usual, result))
		return arena_printf(arena, "it lacks %s", extra_output(usual, result));
	return extra_output(result, usual) ?
		       arena_printf(arena, "only this run has %s", extra_output(result, usual)) :
		       NULL;
}

/* The disturbances under which the test ran well.  Returns whether any is missing or in doubt. */
static bool choose_runs(struct disturbances *out, struct calibration *self,
			const struct result *usual)
{
	const char *doubt = NULL;

	for (size_t i = 0; i < self->disturbances.len; i++) {
		const struct disturbance *each = &self->disturbances.items[i];
		const char *why =
			why_left_out(repeat_result(&each->run, usual->id), usual, self->arena);

		if (why) {
			add_remark(self, LEFT_OUT,
				   arena_printf(self->arena, "%s, %s", usual->id, each->name), why);
			continue;
		}
		VEC_PUSH(self->arena, out, *each);
		if (each->rounding_mode && !doubt)
			doubt = rounding_doubt(each->run.context.directory, usual->id, self->arena);
	}
	if (doubt)
		add_remark(self, UNDISTURBED, usual->id, doubt);
	return doubt || out->len < self->disturbances.len;
}

/* Settings that other tests read too are only as good as the measurement of all of them. */
static bool is_whole_suite(const struct settings *settings)
{
	const struct strings *paths = &settings->request.paths;

	return !settings->choice.expression &&
	       settings->choice.ids.len + settings->typed_ids.len == 0 && !settings->only_failed &&
	       !settings->run.shard_count && !settings->texttest.selects_tests &&
	       (paths->len == 0 || strings_contain(paths, settings->request.root));
}

static void find_places(struct measured_output *out, const struct calibration *self,
			const struct test_case *test, const struct output *output)
{
	out->own = out->shared = suite_editable_place_of(
		test, output, self->session->settings.request.root, self->arena);
	if (!out->own.syntax)
		out->own = out->shared = (struct setting_place){
			NULL, "", arena_printf(self->arena, "%s of %s", output->name, test->id)
		};
	else if (out->own.own_where)
		out->own.where = out->own.own_where;
	else if (place_is_editable(&out->own))
		out->own = rules_file_place(output, self->arena);
}

/* ttkit.rules would give every result of one name the tolerance of the noisiest.  If only some
 * tests are chosen, those that are not may have that name too. */
static void give_keys_of_their_own(const struct calibration *self)
{
	struct map first_by_key = { 0 }, is_repeated = { 0 };

	for (size_t i = 0; i < self->outputs.len; i++) {
		const struct slice key = slice_of(self->outputs.items[i]->own.key);

		if (!map_add(self->arena, &first_by_key, key))
			map_add(self->arena, &is_repeated, key);
	}
	for (size_t i = 0; i < self->outputs.len; i++) {
		struct measured_output *output = self->outputs.items[i];
		const bool is_whole = is_whole_suite(&self->session->settings);

		if (strcmp(output->own.where, RULES_FILE_NAME) == 0 &&
		    (map_get(&is_repeated, slice_of(output->own.key)) ||
		     (!is_whole && strcmp(output->own.key, output->shared.key) == 0)))
			output->own.key =
				rules_file_key_in_test(output->own.key, output->test, self->arena);
		if (!is_whole)
			output->shared = output->own;
	}
}

/* Count it, and note the first run in which it is sensitive. */
static int judge_output(struct calibration *self, const struct test_case *test,
			const struct measured_output *output, struct error *err)
{
	const struct compare_spec spec = spec_for_sensitivity(output);
	bool has_moved = false;

	for (size_t i = 0; i < output->runs.len; i++) {
		const struct disturbed_output *run = &output->runs.items[i];
		struct spread spread;

		arena_reset(self->scratch);
		if (spread_measure(&spread, output, run->side, &spec, self->comparer, self->scratch,
				   err) < 0)
			return -1;
		const char *change = spread_sensitivity(&spread, self->scratch);

		if (change) {
			VEC_PUSH(self->arena, &self->suspects,
				 (struct suspect){ test, output,
						   arena_printf(self->arena, "under %s, %s",
								run->disturbance, change) });
			return 0;
		}
		has_moved |= spread.has_moved;
	}
	self->moved_count += has_moved;
	self->still_count += !has_moved && !output->is_in_doubt;
	return 0;
}

static int add_output(struct calibration *self, const struct test_case *test,
		      struct measured_output measured, const struct disturbances *runs,
		      struct error *err)
{
	struct measured_output *output = ARENA_NEW(self->arena, struct measured_output);

	*output = measured;
	output->test = test->id;
	output->usual = side_of(repeat_result(&self->usual, test->id), output->name, self->arena);
	for (size_t i = 0; i < runs->len; i++)
		VEC_PUSH(self->arena, &output->runs,
			 (struct disturbed_output){
				 runs->items[i].name,
				 side_of(repeat_result(&runs->items[i].run, test->id), output->name,
					 self->arena) });
	VEC_PUSH(self->arena, &self->outputs, output);
	return judge_output(self, test, output, err);
}

static int add_test(struct calibration *self, const struct test_case *test,
		    const struct result *usual, struct error *err)
{
	static const struct compare_spec exact = { .as_text = true };
	struct disturbances runs = { 0 };
	const bool is_in_doubt = choose_runs(&runs, self, usual);

	self->test_count++;
	for (size_t i = 0; i < usual->outputs.len; i++) {
		const struct output *output = usual->outputs.items[i];
		struct measured_output measured = { .name = output->name,
						    .spec = &output->spec,
						    .is_in_doubt = is_in_doubt };

		if (result_written(usual, output->name) != output)
			continue;
		find_places(&measured, self, test, output);
		if (add_output(self, test, measured, &runs, err) < 0)
			return -1;
	}
	if (values_side(usual, self->scratch).text.len == 0)
		return 0;
	const struct setting_place place = { NULL, "",
					     arena_printf(self->arena, "a value of %s", test->id) };

	return add_output(self, test,
			  (struct measured_output){ .name = VALUES,
						    .spec = &exact,
						    .is_in_doubt = is_in_doubt,
						    .own = place,
						    .shared = place },
			  &runs, err);
}

static int add_tests(struct calibration *self, struct error *err)
{
	const struct cases *cases = &self->session->suite.cases;

	for (size_t i = 0; i < cases->len; i++) {
		const struct test_case *test = cases->items[i];
		const struct result *usual = repeat_result(&self->usual, test->id);

		if (why_incomplete(usual)) {
			message(NOWHERE, "%s: %s", test->id, why_incomplete(usual));
			self->broken_count++;
		} else if (usual->verdict != VERDICT_SKIP &&
			   usual->outputs.len + usual->values.len > 0 &&
			   add_test(self, test, usual, err) < 0) {
			return error_set(err, NOWHERE, "%s: %s", test->id, err->message);
		}
	}
	return self->outputs.len ? 0 : error_set(err, NOWHERE, "no test gave a result to measure");
}

/* A test that needs others is run again with all of them. */
static struct cases suspect_cases(const struct calibration *self)
{
	struct cases cases = { 0 };

	for (size_t i = 0; i < self->suspects.len; i++) {
		const struct test_case *test = self->suspects.items[i].test;

		if (test->needs && test->needs->after.len + test->needs->members.len > 0)
			return self->session->suite.cases;
		if (cases.len == 0 || cases.items[cases.len - 1] != test)
			VEC_PUSH(self->arena, &cases, (struct test_case *)test);
	}
	return cases;
}

/* A run time changes under any disturbance, so one more usual run tells it from a result. */
static int judge_suspects(struct calibration *self, struct error *err)
{
	struct session again = *self->session;
	struct repeat run;

	again.suite.cases = suspect_cases(self);
	message(NOWHERE, "one more run of %s, as usual",
		counted(self->arena, again.suite.cases.len, "test"));
	if (repeat_run(&run, &again, self->disturbances.len + 2, err) < 0)
		return -1;
	for (size_t i = 0; i < self->suspects.len; i++) {
		const struct suspect *suspect = &self->suspects.items[i];
		const struct measured_output *output = suspect->output;
		const struct compare_spec spec = spec_for_sensitivity(output);
		const struct result *result = repeat_result(&run, output->test);
		struct spread spread = { 0 };

		arena_reset(self->scratch);
		if (!why_left_out(result, repeat_result(&self->usual, output->test),
				  self->scratch) &&
		    spread_measure(&spread, output, side_of(result, output->name, self->scratch),
				   &spec, self->comparer, self->scratch, err) < 0)
			return -1;
		const char *change = spread_sensitivity(&spread, self->scratch);

		add_remark(self, change ? VARYING : SENSITIVE,
			   arena_printf(self->arena, "%s, %s", output->test, output->name),
			   change ? change : suspect->remark);
	}
	return 0;
}

static int list_passes(struct expected_passes *out, const struct calibration *self,
		       struct error *err)
{
	for (size_t i = 0; self->session->settings.applies && i < self->outputs.len; i++) {
		const struct measured_output *output = self->outputs.items[i];

		for (size_t j = 0; place_is_editable(&output->own) && j < output->runs.len; j++) {
			const struct comparison comparison = { &output->proposed, output->usual,
							       output->runs.items[j].side,
							       .verdict_only = true };
			struct difference difference;

			arena_reset(self->scratch);
			if (compare(&difference, self->comparer, &comparison, self->scratch, err) <
			    0)
				return -1;
			if (difference.same)
				VEC_PUSH(self->arena, out,
					 (struct expected_pass){ output->test, output->name,
								 output->usual,
								 comparison.actual });
		}
	}
	return 0;
}

static void print_comment(const char *text)
{
	write_comment(stdout, &config_syntax, text);
}

static void print_loose(const struct calibration *self, const struct loose_tolerances *all)
{
	if (all->len > 0)
		print_comment("Far looser than the noise:");
	for (size_t i = 0; i < all->len; i++) {
		struct loose_tolerance loose = *all->items[i];

		if (loose.at.file &&
		    path_below(self->session->settings.request.root, loose.at.file))
			loose.at.file =
				path_below(self->session->settings.request.root, loose.at.file);
		print_comment(arena_printf(
			self->arena, "  %s: %s %s",
			loose.at.file ? location_text(self->arena, loose.at) : "by default",
			loose.what,
			loose.decades == NOT_NEEDED ?
				"is not needed for any noise that was seen" :
				arena_printf(self->arena, "could be 1e%d times tighter",
					     loose.decades)));
	}
}

/* Returns whether there was any. */
static bool print_remarks(const struct calibration *self)
{
	bool has_any = false;

	for (size_t kind = 0; kind < REMARK_KINDS; kind++) {
		if (self->remarks[kind].len > 0)
			print_comment(remark_headings[kind]);
		for (size_t i = 0; i < self->remarks[kind].len; i++)
			print_comment(self->remarks[kind].items[i]);
		has_any |= self->remarks[kind].len > 0;
	}
	return has_any;
}

static void print_summary(const struct calibration *self)
{
	const size_t unknown =
		self->outputs.len - self->moved_count - self->still_count - self->suspects.len;
	const struct {
		size_t count;
		const char *what;
	} parts[] = {
		{ self->moved_count, "moved by noise" },
		{ self->still_count, "did not move" },
		{ self->suspects.len, "changed by more than noise" },
		{ unknown, "could not be measured" },
	};
	const char *separator = ":";

	printf("# %s of %s", counted(self->arena, self->outputs.len, "output"),
	       counted(self->arena, self->test_count, "test"));
	for (size_t i = 0; i < ARRAY_LEN(parts); i++) {
		if (parts[i].count > 0)
			printf("%s %zu %s", separator, parts[i].count, parts[i].what);
		separator = parts[i].count > 0 ? "," : separator;
	}
	putchar('\n');
}

static int conclude(struct calibration *self, struct error *err)
{
	struct proposed_settings proposed = { 0 };
	struct measured_outputs unsettled = { 0 };
	struct loose_tolerances loose = { 0 };
	struct expected_passes passes = { 0 };

	if (calibration_propose(&proposed, &unsettled, &self->outputs, self->comparer, self->arena,
				err) < 0 ||
	    find_loose_tolerances(&loose, &self->outputs, self->comparer, self->arena, err) < 0 ||
	    list_passes(&passes, self, err) < 0)
		return -1;
	for (size_t i = 0; i < unsettled.len; i++)
		add_remark(self, UNSETTLED, unsettled.items[i]->test, unsettled.items[i]->name);
	const int left = settings_offer(self->session, &proposed, &self->usual, &passes, err);
	const bool has_remarks = print_remarks(self);

	print_loose(self, &loose);
	print_summary(self);
	if (left < 0)
		return -1;
	if (self->broken_count || self->session->suite.problems.len)
		return error_set(err, NOWHERE, "not all tests could be run");
	return has_remarks || (left && self->session->settings.applies) ? STATUS_DIFFERENT :
									  STATUS_SAME;
}

int run_calibrate(struct session *session, struct error *err)
{
	struct arena *arena = session->settings.arena;
	struct calibration self = { session, arena, arena_new(), comparer_new_in(arena) };

	arena_adopt(arena, self.scratch);
	if (disturbances_read(&self.disturbances, &session->settings, err) < 0 ||
	    session_load(session, err) < 0 ||
	    disturbances_run(&self.usual, &self.disturbances, session, err) < 0 ||
	    add_tests(&self, err) < 0 || (self.suspects.len > 0 && judge_suspects(&self, err) < 0))
		return -1;
	give_keys_of_their_own(&self);
	return conclude(&self, err);
}

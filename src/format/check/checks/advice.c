#include "format/check/checks/advice.h"

#include "advise/advice/advice.h"
#include "format/check/checks/references.h"
#include "table/datatype.h"

#define EITHER_PRECISION "@TestType RelativeAndAbsolute; "

/* Beyond this many, pairs are judged against the scale so far. */
enum { MAX_WAITING = 4096 };

struct failing_pair {
	double result, reference;
	unsigned long line;
};

/* The shortest texts stand for those of the files, whose last digits are no longer known. */
static void judge_pair(struct failure_noise *noise, const struct failing_pair *pair, double scale)
{
	char texts[SIDE_COUNT][NUMBER_TEXT_SIZE];
	const char *result = shortest_text(texts[RESULTS], DATATYPE_FLOAT64, pair->result);
	const char *reference = shortest_text(texts[REFERENCE], DATATYPE_FLOAT64, pair->reference);
	struct noise_sample sample = sample_of_doubles(pair->reference, pair->result);
	struct decimal standard, actual;

	if (decimal_parse(&standard, slice_of(reference)) &&
	    decimal_parse(&actual, slice_of(result)))
		sample = sample_of_decimals(&standard, &actual, sample.error);
	sample.scale = sample.file_scale = scale;
	sample.is_scale_shared = true;
	struct discrepancy *outlier = noise_add(noise->judged, &(struct noise_site){ "" }, &sample);

	if (outlier)
		*outlier = (struct discrepancy){ arena_printf(noise->arena, "line %lu", pair->line),
						 arena_strdup(noise->arena, reference),
						 arena_strdup(noise->arena, result) };
}

static bool is_hopeless(const struct failure_noise *noise)
{
	return noise->judged && noise_sure_changes(noise->judged) > MAX_CHANGES_AMONG_NOISE;
}

static void judge_waiting(struct failure_noise *noise, double scale)
{
	if (!noise->judged)
		noise->judged = noise_new(false, noise->arena);
	for (size_t i = 0; i < noise->waiting.len && !is_hopeless(noise); i++)
		judge_pair(noise, &noise->waiting.items[i], scale);
}

void failure_noise_add(struct failure_noise *noise, double result, double reference,
		       unsigned long line, double scale)
{
	if (is_hopeless(noise))
		return;
	if (noise->waiting.len == MAX_WAITING) {
		judge_waiting(noise, scale);
		noise->waiting.len = 0;
	}
	VEC_PUSH(noise->arena, &noise->waiting, (struct failing_pair){ result, reference, line });
}

/* `tolerance` comes as that of `criterion`, and is raised to what the statements say. */
static const char *statements_for(struct tolerance *tolerance, const struct proposals *proposals,
				  struct criterion criterion, struct arena *arena)
{
	const struct compare_spec raised =
		spec_with_proposals(&(struct compare_spec){ 0 }, proposals, arena);
	const char *relative = raised.relative.text, *absolute = raised.absolute.text;

	if (!relative)
		relative = precision_text(tolerance->relative.value, arena);
	if (!absolute)
		absolute = precision_text(tolerance->absolute.value, arena);
	parse_double(&tolerance->relative.value, slice_of(relative));
	parse_double(&tolerance->absolute.value, slice_of(absolute));
	if (criterion.type == TEST_ABSOLUTE && !raised.relative.text)
		return arena_printf(arena, "@Precision %s;", absolute);
	if (criterion.type == TEST_RELATIVE && !raised.absolute.text)
		return arena_printf(arena, "@Precision %s;", relative);
	if (criterion.type == TEST_MIXED_SUM || criterion.type == TEST_RELATIVE_AND_ABSOLUTE)
		return arena_printf(arena, "@Precision %s %s;", relative, absolute);
	tolerance->formula = TOLERANCE_RATIO_OR_ABSOLUTE;
	return arena_printf(arena, EITHER_PRECISION "@Precision %s %s;", relative, absolute);
}

static size_t count_failing(const struct failure_noise *noise, const struct tolerance *tolerance)
{
	size_t count = 0;

	for (size_t i = 0; i < noise->waiting.len; i++)
		count += !tolerance_admits(tolerance, noise->waiting.items[i].result,
					   noise->waiting.items[i].reference, NULL);
	return count;
}

static bool lets_change(const struct tolerance *tolerance, double whole)
{
	return whole > 0 && tolerance_admits(tolerance, whole + 1, whole, NULL);
}

/* Statements hold for all later tests too, whose columns may be counts. */
static const char *restoring_comment(struct criterion criterion, struct arena *arena)
{
	const bool has_two = criterion.type != TEST_ABSOLUTE && criterion.type != TEST_RELATIVE;

	return arena_printf(
		arena, "// and below it, for any later @Test: @TestType %s; @Precision %s%s%s;",
		test_type_names[criterion.type == TEST_MIXED_SUM ? TEST_MIXED : criterion.type],
		precision_text(criterion.precision, arena), has_two ? " " : "",
		has_two ? precision_text(criterion.second_precision, arena) : "");
}

const char *failure_advice(struct failure_noise *noise, double scale,
			   const struct column_comparison *comparison, struct arena *arena)
{
	struct tolerance tolerance = criterion_tolerance(comparison->criterion);
	struct remedy remedy = { .comment = "//" };
	struct advice advice = { 0 };

	judge_waiting(noise, scale);
	const struct judgement judgement = noise_judge(noise->judged);

	if (judgement.need.count > 0 && judgement.change_count <= MAX_CHANGES_AMONG_NOISE) {
		const bool was_loose = lets_change(&tolerance, noise->largest_whole);

		judgement.sites.items->site.in_force = tolerance;
		propose_tolerances(
			&remedy.proposals, &judgement,
			(struct tolerance_request){ NOISE_MARGIN, .lacks_scaled = true,
						    .largest_integer =
							    was_loose ? 0 : noise->largest_whole },
			arena);
		need_name_kinds(&judgement.need, &remedy.kinds, arena);
		strings_add(arena, &remedy.config,
			    statements_for(&tolerance, &remedy.proposals, comparison->criterion,
					   arena));
		strings_add(arena, &remedy.config, restoring_comment(comparison->criterion, arena));
		remedy.where = arena_printf(
			arena, "above the @Test at %s",
			location_text(arena, AT_LINE(comparison->at.file, comparison->at.line)));
		if (count_failing(noise, &tolerance) == judgement.change_count)
			advice = advice_of(&judgement, remedy, arena);
	}
	const struct strings lines = advice_lines(&advice, ADVICE_CONFIG, arena);

	return strings_join(arena, &lines, "\n");
}

/* `relative` is the precision in force.  The second one stays as it is unless it is given. */
static const char *word_precision(enum proposal_kind kind, const char *relative, const char *value,
				  struct arena *arena)
{
	if (kind == PROPOSE_ABSOLUTE)
		return arena_printf(arena, "@Precision %s %s;", relative, value);
	return kind == PROPOSE_RELATIVE ? arena_printf(arena, "@Precision %s;", value) : NULL;
}

struct setting_place check_place_of(const struct test_case *test, const struct output *output,
				    const char *root, struct arena *arena)
{
	static const struct syntax statements = {
		"//", "// These hold for any later @Test too, so give that its precision again.",
		.setting = word_precision
	};
	const char *relative = output->spec.relative.text ? output->spec.relative.text : "0";
	const char *absolute = output->spec.absolute.text ? output->spec.absolute.text : "0";

	(void)root;
	return (struct setting_place){
		&statements,
		relative,
		arena_printf(arena, "%s, above the @Test of %s", test->id, output->name),
		arena_printf(arena, EITHER_PRECISION "@Precision %s %s;", relative, absolute),
	};
}

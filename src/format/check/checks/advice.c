#include "format/check/checks/advice.h"

#include <float.h>
#include <math.h>

#include "advise/advice/advice.h"
#include "format/check/checks/references.h"
#include "table/datatype.h"

#define EITHER_PRECISION "@TestType RelativeAndAbsolute; "

static bool is_noisy(struct need *out, double result, double reference, double scale)
{
	struct number_pair pair = { .deviation.error = fabs(result - reference) };
	char texts[SIDE_COUNT][NUMBER_TEXT_SIZE];

	return decimal_parse(&pair.actual,
			     slice_of(shortest_text(texts[RESULTS], DATATYPE_FLOAT64, result))) &&
	       decimal_parse(
		       &pair.standard,
		       slice_of(shortest_text(texts[REFERENCE], DATATYPE_FLOAT64, reference))) &&
	       need_of(out, &pair, scale);
}

void failure_noise_add(struct failure_noise *noise, double result, double reference)
{
	/* So that a precision that is rounded up from this is surely enough. */
	const double error = fabs(result - reference) * (1 + 1e-9);
	const double smaller = MIN(fabs(result), fabs(reference));
	struct need need;

	noise->is_real = noise->is_real || !is_noisy(&need, result, reference, DBL_MAX);
	if (noise->is_real)
		return;
	old_need_merge(&noise->need, &need);
	if (!need.has_zero && smaller > 0) {
		noise->relative = MAX(noise->relative, error / smaller);
	} else if (error > noise->absolute) {
		noise->absolute = error;
		noise->near_zero[RESULTS] = result;
		noise->near_zero[REFERENCE] = reference;
	}
}

/* They pass all that `criterion` does, and the noise too. */
static const char *statements_for(const struct failure_noise *noise, struct criterion criterion,
				  struct arena *arena)
{
	const struct tolerance in_force = criterion_tolerance(criterion);
	const struct amounts raised =
		need_amounts(&(struct need){ noise->absolute, noise->relative }, &in_force, arena);
	const char *relative =
		raised.relative ? raised.relative : precision_text(in_force.relative.value, arena);
	const char *absolute =
		raised.absolute ? raised.absolute : precision_text(in_force.absolute.value, arena);

	if (criterion.type == TEST_ABSOLUTE && !raised.relative)
		return arena_printf(arena, "@Precision %s;", absolute);
	if (criterion.type == TEST_RELATIVE && !raised.absolute)
		return arena_printf(arena, "@Precision %s;", relative);
	return arena_printf(arena, "%s@Precision %s %s;",
			    criterion.type == TEST_MIXED_SUM ||
					    criterion.type == TEST_RELATIVE_AND_ABSOLUTE ?
				    "" :
				    EITHER_PRECISION,
			    relative, absolute);
}

const char *failure_advice(const struct failure_noise *noise, double scale,
			   const struct column_comparison *comparison, struct arena *arena)
{
	struct advice advice = { 0 };
	struct need unused;

	if (!noise->is_real &&
	    (noise->absolute == 0 ||
	     is_noisy(&unused, noise->near_zero[RESULTS], noise->near_zero[REFERENCE], scale))) {
		old_need_name_kinds(&noise->need, &advice.kinds, arena);
		strings_add(arena, &advice.config,
			    statements_for(noise, comparison->criterion, arena));
		advice.where = arena_printf(
			arena, "above the @Test at %s (they hold for later ones too)",
			location_text(arena, AT_LINE(comparison->at.file, comparison->at.line)));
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
	static const struct syntax statements = { "//", .setting = word_precision };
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

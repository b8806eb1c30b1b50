#include "advise/calibrate/spread.h"

#include "base/plural.h"
#include "compare/strictness.h"

int spread_measure(struct spread *out, const struct measured_output *output, struct side run,
		   const struct compare_spec *spec, struct comparer *comparer, struct arena *arena,
		   struct error *err)
{
	const struct comparison comparison = { spec, output->usual, run,
					       .measure_tolerance = true };
	struct difference difference;

	*out = (struct spread){ 0 };
	if (compare(&difference, comparer, &comparison, arena, err) < 0)
		return -1;
	out->has_moved = !difference.same || difference.tolerance_used > 0;
	if (difference.same)
		return 0;
	struct noise *noise = noise_new(true, arena);

	if (noise_gather(noise, &out->others, &difference, &comparison, comparer, arena, err) < 0)
		return -1;
	out->judgement = noise_judge(noise);
	return 0;
}

const char *spread_sensitivity(const struct spread *spread, struct arena *arena)
{
	const struct judgement *judgement = &spread->judgement;
	const struct discrepancy *worst = &judgement->outliers[0];
	const size_t count = judgement->change_count + spread->others.count;
	const char *more = count > 1 ? arena_printf(arena, ", and %s",
						    counted(arena, count - 1, "more change")) :
				       "";

	if (count == 0)
		return NULL;
	if (judgement->outlier_count > 0)
		return arena_printf(arena, "%s goes from %s to %s%s", worst->where, worst->standard,
				    worst->actual, more);
	return arena_printf(arena, "%s changes in more than its numbers%s",
			    spread->others.first ? spread->others.first : "it", more);
}

struct compare_spec spec_for_sensitivity(const struct measured_output *output)
{
	struct compare_spec spec = spec_without_tolerance(output->spec);

	spec.tolerance_rules = output->spec->tolerance_rules;
	return spec;
}

int spread_gather(struct judgement *out, const struct measured_output *output,
		  const struct compare_spec *spec, struct comparer *comparer, struct arena *arena,
		  struct error *err)
{
	struct arena *scratch = arena_new();
	int status = 0;

	for (size_t i = 0; status == 0 && i < output->runs.len; i++) {
		struct spread spread;

		status = spread_measure(&spread, output, output->runs.items[i].side, spec, comparer,
					scratch, err);
		judgement_merge(out, &spread.judgement, arena);
		arena_reset(scratch);
	}
	arena_free(scratch);
	return status;
}

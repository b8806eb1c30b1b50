/* spread.h: how far one output of a test moves when its program is disturbed. */
#ifndef ADVISE_CALIBRATE_SPREAD_H
#define ADVISE_CALIBRATE_SPREAD_H

#include "advise/proposed.h"
#include "advise/samples.h"

struct disturbed_output {
	const char *disturbance; /* "rounding upward" */
	struct side side;
};

struct measured_output {
	const char *test, *name;
	const struct compare_spec *spec; /* in force */
	struct side usual;
	struct {
		VEC_OF(struct disturbed_output);
	} runs;
	bool is_in_doubt; /* a disturbance was left out or did not take, so there may be more noise
			   */

	/* Where settings go for it alone, and for it with others that are alike.  Outputs share a
	 * place if they have the same `where` and `key`.  The syntax is NULL if there is none. */
	struct setting_place own, shared;

	struct compare_spec proposed; /* `spec` with all that calibration_propose() gave for it */
};

struct measured_outputs {
	VEC_OF(struct measured_output *);
};

/* What one disturbance did. */
struct spread {
	struct judgement judgement; /* of the numbers that fail */
	struct other_changes others;
	bool has_moved; /* even if within its tolerance */
};

/* Compare `run` with the usual output under `spec`.  The result lives in `arena`. */
int spread_measure(struct spread *out, const struct measured_output *output, struct side run,
		   const struct compare_spec *spec, struct comparer *comparer, struct arena *arena,
		   struct error *err);

/* NULL if that is all round-off.  Otherwise the worst change, in words. */
const char *spread_sensitivity(const struct spread *spread, struct arena *arena);

/* The spec of `output` without the file's tolerance, which could hide a sensitive result.  The
 * rules stay, since each was written for some numbers on purpose. */
struct compare_spec spec_for_sensitivity(const struct measured_output *output);

/* Merge into `out` the noise that fails under `spec` in any run. */
int spread_gather(struct judgement *out, const struct measured_output *output,
		  const struct compare_spec *spec, struct comparer *comparer, struct arena *arena,
		  struct error *err);

#endif

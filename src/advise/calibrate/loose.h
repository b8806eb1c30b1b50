/* loose.h: which tolerances in force are far looser than the measured noise.
 *
 * Each amount and each rule is tried a power of ten tighter at a time, on every output that has it,
 * until something fails that passed before. */
#ifndef ADVISE_CALIBRATE_LOOSE_H
#define ADVISE_CALIBRATE_LOOSE_H

#include "advise/calibrate/spread.h"

/* In powers of ten.  Beyond the second, a tolerance does nothing for a double. */
enum { FAR_LOOSER = 3, NOT_NEEDED = 20 };

struct loose_tolerance {
	struct location at;
	const char *what; /* "the relative tolerance 1e-3", "the rule '^energy{ABS 1}'" */
	int decades; /* it could be so much tighter */
};

struct loose_tolerances {
	VEC_OF(struct loose_tolerance *);
};

/* One that holds for an output in doubt is never among them. */
int find_loose_tolerances(struct loose_tolerances *out, const struct measured_outputs *outputs,
			  struct comparer *comparer, struct arena *arena, struct error *err);

#endif

/* propose.h: settings for the measured noise of a suite, shared between outputs that are alike.
 *
 * Outputs that have a shared place get one setting there, for the noise of those near the median.
 * The far noisier and the far quieter get settings in their own places.  No tolerance is lowered.
 */
#ifndef ADVISE_CALIBRATE_PROPOSE_H
#define ADVISE_CALIBRATE_PROPOSE_H

#include "advise/calibrate/spread.h"

enum { CALIBRATION_MARGIN = 10 };

/* Every proposal has been tried with compare().  `unsettled` gets the outputs for whose noise
 * no setting was found. */
int calibration_propose(struct proposed_settings *out, struct measured_outputs *unsettled,
			const struct measured_outputs *outputs, struct comparer *comparer,
			struct arena *arena, struct error *err);

#endif

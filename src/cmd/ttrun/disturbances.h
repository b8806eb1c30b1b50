/* disturbances.h: the ways in which --calibrate changes a test's round-off, and their runs. */
#ifndef CMD_TTRUN_DISTURBANCES_H
#define CMD_TTRUN_DISTURBANCES_H

#include "cmd/ttrun/repeats.h"

struct disturbance {
	const char *name; /* "rounding upward", or that of its section in ttkit.ini */
	const char *rounding_mode; /* or NULL */
	struct strings variables;
	struct repeat run;
};

struct disturbances {
	VEC_OF(struct disturbance);
};

/* The other rounding modes, and then those of ttkit.ini. */
int disturbances_read(struct disturbances *out, const struct settings *settings, struct error *err);

/* Run the tests as usual, and then under each disturbance.  The runs are numbered from 1. */
int disturbances_run(struct repeat *usual, struct disturbances *disturbances,
		     struct session *session, struct error *err);

int disturbances_check_keys(const struct ini *ini, struct arena *arena, struct error *err);

#endif

/* load.h: the results that ttapprove works on, and the root that their standards are under. */
#ifndef CMD_TTAPPROVE_LOAD_H
#define CMD_TTAPPROVE_LOAD_H

#include "model/result.h"

/* As typed; each may be NULL. */
struct results_source {
	const char *root, *run_dir;
	const char *first_test; /* shows the way to the root if it is a path */
};

/* The roots that ttrun may have taken: given the same path, and given none. */
struct strings likely_roots(const struct results_source *source, struct arena *arena);

/* In order of their ids.  A suite that has never run is an error. */
int load_results(struct results *out, const char **root, const struct results_source *source,
		 struct arena *arena, struct error *err);

#endif

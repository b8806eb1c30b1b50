/* across.h: how a value must behave along one axis of a matrix, judged from the
 * members' results. */
#ifndef FORMAT_WORKFLOW_CHECKS_ACROSS_H
#define FORMAT_WORKFLOW_CHECKS_ACROSS_H

#include "format/workflow/checks/equal.h"
#include "format/yaml_fields.h"

enum behaviour { ACROSS_SHRINKS, ACROSS_SETTLES, ACROSS_AGREES, ACROSS_DIFFERS };

/* The members for one setting of the other axes. */
struct sweep {
	const char *setting; /* "contrast=1", or "" */
	size_t first_member; /* the rest follow it in `trial->members` */
	struct trees points; /* the axis's value for each */
};

struct across {
	const char *value, *over, *reason;
	const char *behaviour_name;
	const struct tree *when; /* or NULL */
	enum behaviour behaviour;
	double ratio, order, floor; /* an order of 0 is not asked for */
	bool is_strict;
	struct value_tolerance tolerance;
	struct {
		VEC_OF(struct sweep);
	} sweeps; /* the caller fills these in */
};

int across_read(struct across *out, const struct reading *reading, const struct tree *node);

/* Refuses a sweep that is too short to judge, or that has no sizes to find an order from. */
int across_check_sweep(const struct across *across, const struct sweep *sweep,
		       const struct reading *reading, const struct tree *node);

/* Its data is a struct across. */
extern const struct check_type across_check;

#endif

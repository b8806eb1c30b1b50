/* balance.h: share cases out among tasks, so that the tasks take about equally long. */
#ifndef RUN_SLURM_BALANCE_H
#define RUN_SLURM_BALANCE_H

#include "model/case.h"
#include "model/result.h"

struct shares {
	VEC_OF(struct cases);
};

/* At most `count` shares, none of them empty.  Cases that depend on each other stay together.  A
 * case is taken to last as long as it did in `earlier`, or else as long as the average one did. */
struct shares cases_balance(const struct cases *cases, size_t count, const struct results *earlier,
			    struct arena *arena);

#endif

/* builder.h: what plan.c and script.c share while they make the plan of one case. */
#ifndef FORMAT_CASES_BUILDER_H
#define FORMAT_CASES_BUILDER_H

#include "base/buffer.h"
#include "format/cases/plan.h"
#include "process/placeholders.h"

enum { MAX_PLACES = 12 };

struct case_builder {
	struct trial *trial;
	struct arena *arena;
	const struct listed *listed;
	const struct target *target;
	struct strings files; /* as the program is to name them */
	struct placeholder places[MAX_PLACES]; /* those that hold everywhere */
	size_t place_count;
	struct buffer script;
	struct answers *answers;
};

/* Fill in `script` from the target's templates, and `answers` with the questions that it asks. */
void builder_write_script(struct case_builder *builder, const char *solver_options);

#endif

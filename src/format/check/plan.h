/* plan.h: the plan of a .check file's case.  Only for this folder. */
#ifndef FORMAT_CHECK_PLAN_H
#define FORMAT_CHECK_PLAN_H

#include "format/check/check.h"
#include "format/check/script.h"

/* A case's `source`. */
struct check_file {
	const char *path; /* absolute */
	struct script script;
	const struct definitions *configured_variables;
	const struct check_options *options;
};

int check_make_plan(struct trial *trial, struct error *err);
int check_list_standards(struct outputs *out, struct trial *trial, struct error *err);

#endif

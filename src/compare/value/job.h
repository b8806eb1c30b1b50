/* job.h: a request to compare by content, checked against its format and compiled. */
#ifndef COMPARE_VALUE_JOB_H
#define COMPARE_VALUE_JOB_H

#include "compare/value/coverage.h"
#include "table/read.h"
#include "table/select.h"

struct filter;

/* Threads share it. */
struct content_job {
	const struct comparison *request;
	const struct tolerance *tolerance; /* the file's; NULL if it admits only equal values */
	struct value_rules *rules;
	bool measures; /* the deviation of close numbers is wanted too */
	const struct filter *standard_filter, *actual_filter; /* of strings; or NULL */
	struct row_filters row_filters;
	struct strings passed_over; /* for each setting that cannot apply and is no error, why */
};

int content_job_compile(struct content_job *out, const struct comparison *request,
			enum format format, struct comparer *comparer, struct arena *arena,
			struct error *err);

#endif

/* batch_junit.h: a batch session's results as TextTest lays them out, one JUnit file for each. */
#ifndef REPORT_BATCH_JUNIT_H
#define REPORT_BATCH_JUNIT_H

#include "model/result.h"

/* One application under one set of versions. */
struct batch_junit {
	const char *folder; /* is made, with its parents */
	const char *full_name;
	struct results results; /* with ids "LABEL:test/path"; they are sorted in place */
	const char *root;
};

/* Write `dotted.path.xml` for each, with "~2" and so on added to a name that is taken. */
int batch_junit_write(const struct batch_junit *report, struct arena *arena, struct error *err);

#endif

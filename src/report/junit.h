/* junit.h: results as JUnit XML, valid whatever the tests printed. */
#ifndef REPORT_JUNIT_H
#define REPORT_JUNIT_H

#include <stdio.h>

#include "model/record.h"

/* The --junit report: one <testsuite> with a <testcase> for each result. */
void junit_write(FILE *out, const struct record *record);

/* A batch session's results for one application under one set of versions. */
struct batch_junit {
	const char *folder; /* is made, with its parents */
	const char *full_name;
	struct results results; /* with ids "LABEL:test/path"; they are sorted in place */
	const char *root;
};

/* As TextTest does, write `dotted.path.xml` for each.  A name that is taken gets "~2" and so on. */
int batch_junit_write(const struct batch_junit *report, struct arena *arena, struct error *err);

/* Empty the files that an earlier session left in such a folder. */
void batch_junit_discard(const char *folder, struct arena *arena);

/* For other layouts: a whole document. */
struct junit_case {
	const char *class_name, *name;
	enum verdict verdict;
	double seconds;
	const char *message; /* one line, or NULL */
	const char *text; /* NULL only for a pass */
};
void junit_write_suite(FILE *out, const char *name, const struct junit_case *tests, size_t count);

#endif

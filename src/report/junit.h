/* junit.h: results as JUnit XML, valid whatever the tests printed. */
#ifndef REPORT_JUNIT_H
#define REPORT_JUNIT_H

#include <stdio.h>

#include "model/record.h"

/* The --junit report: one <testsuite> with a <testcase> for each result. */
void junit_write(FILE *out, const struct record *record);

/* Pieces for other layouts.  The XML declaration and a <testsuite> tag that counts `results`: */
void junit_open_suite(FILE *out, const char *name, const struct results *results);

/* A whole <testcase>.  `failure_type` is for its <failure>; files are named from `root`. */
void junit_write_case(FILE *out, const char *class_name, const char *name,
		      const struct result *result, const char *failure_type, const char *root);

#endif

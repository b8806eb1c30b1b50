/* standards.h: which of a test's files are its standards, and where approval puts a result. */
#ifndef SUITE_TEXTTEST_STANDARDS_H
#define SUITE_TEXTTEST_STANDARDS_H

#include "suite/texttest/scope.h"
#include "validate/texttest/results.h"

/* The set lives in the scope's arena, and keeps `scope`. */
struct result_set *standards_of(struct scope *scope) NEVER_NULL;

#endif

/* standards.h: which of a test's files are its standards, and where approval puts a result. */
#ifndef FORMAT_TEXTTEST_STANDARDS_H
#define FORMAT_TEXTTEST_STANDARDS_H

#include "format/texttest/checks/results.h"
#include "format/texttest/scope.h"

/* The set lives in the scope's arena, and keeps `scope`. */
struct result_set *standards_of(struct scope *scope) NEVER_NULL;

#endif

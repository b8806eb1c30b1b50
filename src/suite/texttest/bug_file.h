/* bug_file.h: read a test's `knownbugs` files, which are INI files as Python has them. */
#ifndef SUITE_TEXTTEST_BUG_FILE_H
#define SUITE_TEXTTEST_BUG_FILE_H

#include "suite/texttest/scope.h"
#include "validate/texttest/known_bugs.h"

/* Those of the winning file first, and in each file by descending section name.  A file that is not
 * valid INI is left out, with a warning. */
int bug_files_read(struct known_bugs *out, struct scope *scope, struct error *err);

#endif

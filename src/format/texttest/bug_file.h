/* bug_file.h: read a test's `knownbugs` files, which are INI files as Python has them. */
#ifndef FORMAT_TEXTTEST_BUG_FILE_H
#define FORMAT_TEXTTEST_BUG_FILE_H

#include "format/texttest/checks/known_bugs.h"
#include "format/texttest/scope.h"

/* Those of the winning file first, and in each file by descending section name.  A file that is not
 * valid INI is left out, with a warning. */
int bug_files_read(struct known_bugs *out, struct scope *scope, struct error *err);

#endif

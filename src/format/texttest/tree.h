/* tree.h: follow an application's testsuite files down to its tests. */
#ifndef FORMAT_TEXTTEST_TREE_H
#define FORMAT_TEXTTEST_TREE_H

#include "format/texttest/selection.h"

/* Add a case for each chosen test, and claim the folders of all that were seen.  What is wrong with
 * a test or a nested suite becomes a broken case. */
int tree_add_cases(struct suite *suite, const struct application *application,
		   const struct selection *selection, struct error *err);

#endif

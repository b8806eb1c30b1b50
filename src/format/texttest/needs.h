/* needs.h: the keys test_cores, run_alone and run_after, as the scheduler wants them. */
#ifndef FORMAT_TEXTTEST_NEEDS_H
#define FORMAT_TEXTTEST_NEEDS_H

#include "format/texttest/application.h"

/* What the config of `node` asks for; NULL if nothing.  It lives in the site's arena. */
int needs_read(const struct needs **out, const struct node *node, struct error *err);

/* A test that is itself among those to be waited for waits only for those named before it. */
const struct needs *needs_of_test(const struct needs *inherited, const char *id,
				  struct arena *arena);

#endif

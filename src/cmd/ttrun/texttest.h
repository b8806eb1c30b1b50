/* texttest.h: what TextTest's flags ask for once a run has ended. */
#ifndef CMD_TTRUN_TEXTTEST_H
#define CMD_TTRUN_TEXTTEST_H

#include "format/suite.h"
#include "format/texttest/flags.h"
#include "model/record.h"

/* Approve for -o and -n, or write a batch session's JUnit files. */
int texttest_after_run(const struct texttest_flags *flags, const struct suite *suite,
		       const struct record *record, struct arena *arena, struct error *err);

#endif

/* texttest.h: what TextTest's flags ask for once a run has ended. */
#ifndef CMD_TTRUN_TEXTTEST_H
#define CMD_TTRUN_TEXTTEST_H

#include "model/record.h"
#include "suite/suite.h"
#include "suite/texttest/flags.h"

/* Approve for -o and -n, or write a batch session's JUnit files. */
int texttest_after_run(const struct texttest_flags *flags, const struct suite *suite,
		       const struct record *record, struct arena *arena, struct error *err);

#endif

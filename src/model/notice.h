/* notice.h: things that are ordinary in real suites and change no verdict, but that could hide a
 * fault.  The summary of a run counts them. */
#ifndef MODEL_NOTICE_H
#define MODEL_NOTICE_H

#include "base/vec.h"

/* Run records store these numbers, so a new kind goes last. */
enum notice_kind {
	NOTICE_NOTHING_COMPARED, /* the rules leave nothing of a test's standards */
	NOTICE_UNLISTED_FOLDER, /* a test folder that no testsuite file lists */
	NOTICE_SEVERAL_MATCHES, /* a glob that is to name one file matches more */
	NOTICE_KILLED_PROCESS, /* a test left a process running */
	NOTICE_KIND_COUNT,
};

/* One that is found while a suite is loaded.  For those of a running test, see trial_notice(). */
struct notice {
	enum notice_kind kind;
	const char *subject; /* what the user should look at, such as a path from the root */
};

struct notices {
	VEC_OF(struct notice);
};

#endif

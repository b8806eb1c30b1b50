/* interactive.h: prepare one case, and hand it to the person at the terminal.  Nothing is compared,
 * nothing times out, and the sandbox stays. */
#ifndef RUN_INTERACTIVE_H
#define RUN_INTERACTIVE_H

#include "run/run.h"

#define USUAL_DEBUGGER "gdb --args"

/* Run each of the case's commands in turn after the words of `debugger`; or, if there are none,
 * start the user's shell with the folder and the variables of the first. */
int interactive_run(const struct test_case *test, const struct run_options *options,
		    const struct strings *debugger, struct arena *arena, struct error *err);

#endif

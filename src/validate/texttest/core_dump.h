/* core_dump.h: a core dump in the sandbox fails the test, whichever process left it. */
#ifndef VALIDATE_TEXTTEST_CORE_DUMP_H
#define VALIDATE_TEXTTEST_CORE_DUMP_H

#include "validate/texttest/sandbox.h"

/* `discard_file:stacktrace` turns it off, as it does in TextTest. */
void core_dump_plan(struct trial *trial, const struct result_rules *rules);

#endif

/* core_dump.h: a core dump in the sandbox fails the test, whichever process left it. */
#ifndef FORMAT_TEXTTEST_CHECKS_CORE_DUMP_H
#define FORMAT_TEXTTEST_CHECKS_CORE_DUMP_H

#include "format/texttest/checks/sandbox.h"

/* `discard_file:stacktrace` turns it off, as it does in TextTest. */
void core_dump_plan(struct trial *trial, const struct result_rules *rules);

#endif

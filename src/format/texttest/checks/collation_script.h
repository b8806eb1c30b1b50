/* collation_script.h: make a result from its sources by the commands in [collate_script]. */
#ifndef FORMAT_TEXTTEST_CHECKS_COLLATION_SCRIPT_H
#define FORMAT_TEXTTEST_CHECKS_COLLATION_SCRIPT_H

#include "format/texttest/checks/sandbox.h"

/* Give the first script the `sources`, and each later one the output of the one before.  There is
 * no result if the last says nothing about sources that hold something. */
int collation_script_run(struct trial *trial, const struct result_rules *rules, const char *stem,
			 const struct config_values *scripts, const struct strings *sources,
			 struct error *err);

#endif

/* learn.h: ttfilter --learn. */
#ifndef CMD_TTFILTER_LEARN_H
#define CMD_TTFILTER_LEARN_H

#include "cmd/rule_options.h"

/* Print the config lines that make the files equal.  Returns the exit status, or -1. */
int learn_from_files(const struct strings *paths, const struct rule_options *options,
		     struct arena *arena, struct error *err);

#endif

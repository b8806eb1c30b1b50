/* rerun.h: the command that runs one failed test again, on this machine and with no report. */
#ifndef CMD_TTRUN_RERUN_H
#define CMD_TTRUN_RERUN_H

#include "cmd/ttrun/settings.h"

/* The command without its --id, or NULL if there is none that is safe to type. */
const char *rerun_command(const struct settings *settings);

#endif

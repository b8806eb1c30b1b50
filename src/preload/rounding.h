/* rounding.h: what ttrun and the preloaded library ttkit-rounding.so agree on.
 *
 * The library sets the rounding mode of each process that loads it.  It appends a line to a log for
 * each event: a letter, and the name of a program. */
#ifndef PRELOAD_ROUNDING_H
#define PRELOAD_ROUNDING_H

#define ROUNDING_LIBRARY "ttkit-rounding.so"
#define ROUNDING_MODE_VARIABLE "TTKIT_ROUNDING" /* "upward", "downward" or "toward zero" */
#define ROUNDING_LOG_VARIABLE "TTKIT_ROUNDING_LOG"

enum rounding_event {
	EVENT_STARTING = 's', /* a process is about to start this program */
	EVENT_NOT_STARTED = 'n', /* and that failed */
	EVENT_LOADED = 'l', /* the program has the library, and the mode is set */
	EVENT_ROUNDED = 'r', /* it has rounded some result under the mode */
	EVENT_RESET = 'x', /* it was seen with another mode */
};

#endif

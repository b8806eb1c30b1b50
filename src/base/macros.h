/* macros.h: the few macros that every folder uses. */
#ifndef BASE_MACROS_H
#define BASE_MACROS_H

#include <sys/param.h> /* MIN and MAX */

#define ARRAY_LEN(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define NEVER_NULL __attribute__((returns_nonnull))

/* The exit status of every program. */
enum status { STATUS_SAME, STATUS_DIFFERENT, STATUS_TROUBLE };

#endif

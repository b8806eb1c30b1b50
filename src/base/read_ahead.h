/* read_ahead.h: let a thread of its own make the bytes that are read next. */
#ifndef BASE_READ_AHEAD_H
#define BASE_READ_AHEAD_H

#include "base/unpack.h"

/* The same bytes as `source`, and then its error if it has one.  The thread keeps about a megabyte
 * ahead, and ends with `arena`.  `source` must last as long, and is not to be read directly. */
struct byte_source read_ahead(struct byte_source source, struct arena *arena);

#endif

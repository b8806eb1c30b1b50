/* opaque.h: know content in which a search for text would find nothing, whatever it says. */
#ifndef FORMAT_WORKFLOW_CHECKS_OPAQUE_H
#define FORMAT_WORKFLOW_CHECKS_OPAQUE_H

#include "base/error.h"
#include "base/slice.h"

/* These look at the start of the file `name`, and fail with what it is. */

/* UTF-16 and UTF-32. */
int refuse_wide_text(struct slice start, const char *name, struct error *err);

/* Those, and what is compressed or otherwise binary. */
int refuse_opaque(struct slice start, const char *name, struct error *err);

/* This looks at any part of a text, for compressed data that was appended to it. */
int refuse_appended_stream(struct slice text, const char *name, struct error *err);

#endif

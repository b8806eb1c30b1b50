/* log_stream.h: the text of a plain log, a compressed one, or the logs in a tar file, piece by
 * piece and in constant memory. */
#ifndef FORMAT_WORKFLOW_CHECKS_LOG_STREAM_H
#define FORMAT_WORKFLOW_CHECKS_LOG_STREAM_H

#include "base/error.h"
#include "base/string_list.h"

struct log_sink {
	void (*start)(void *context, const char *log); /* the name, and any member's after it */
	void (*take)(void *context, struct slice piece);
	void *context;
	struct strings *left_out; /* gets the members of an archive that are not named as logs */
};

/* `name` is for messages.  Gives 1; or 0 for a damaged file or an archive with no log in it; or
 * -1 for what we cannot read.  `err` has the cause of both. */
int log_stream(const char *path, const char *name, const struct log_sink *sink, struct arena *arena,
	       struct error *err);

#endif

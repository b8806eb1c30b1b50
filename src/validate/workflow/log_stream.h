/* log_stream.h: the text of a plain log, a gzipped one, or the *.log.gz members of a tar file,
 * piece by piece and in constant memory. */
#ifndef VALIDATE_WORKFLOW_LOG_STREAM_H
#define VALIDATE_WORKFLOW_LOG_STREAM_H

#include "base/arena.h"
#include "base/error.h"

struct log_sink {
	void (*start)(void *context, const char *member); /* NULL if the file itself is the log */
	void (*take)(void *context, struct slice piece);
	void *context;
};

/* `name` is for messages.  Fails on a damaged file, and on an archive with no log in it. */
int log_stream(const char *path, const char *name, const struct log_sink *sink, struct arena *arena,
	       struct error *err);

#endif

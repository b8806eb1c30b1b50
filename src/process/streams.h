/* streams.h: open the standard streams of a program that is about to start.  Only for this folder.
 */
#ifndef PROCESS_STREAMS_H
#define PROCESS_STREAMS_H

#include "process/pipes.h"
#include "process/process.h"

enum { STREAM_COUNT = 3 };

struct open_streams {
	int sources[STREAM_COUNT]; /* what the child makes each of them, in order; -1 to inherit it
				    */
	bool is_ours[STREAM_COUNT];
};

/* Call streams_close() afterwards, even if this fails. */
int streams_open(struct open_streams *out, const struct command *command, pipe_owner owner,
		 struct error *err);

/* Close our copies, and leave errno as it is. */
void streams_close(const struct open_streams *streams);

#endif

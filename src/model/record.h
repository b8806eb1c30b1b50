/* record.h: the run record, which reports, --failed, --merge and ttapprove all read.
 *
 * It is the file RECORD_NAME in the run directory: a line of JSON about the run, then one for each
 * result as it comes.  Its paths are relative, so the directory can be moved. */
#ifndef MODEL_RECORD_H
#define MODEL_RECORD_H

#include "model/result.h"

#define RECORD_NAME "ttkit-record.jsonl"

struct record {
	const char *directory; /* absolute; not stored */
	const char *root; /* absolute */
	double started; /* seconds since 1970 */
	unsigned shard, shard_count; /* from 1; 0 if it is no shard */
	size_t planned; /* how many cases were chosen */
	struct results results; /* in the order in which they ended */
};

/* Read the record in `directory`.  The standards that it names are taken to be under `root`, or
 * under the root that it stores if that is NULL. */
int record_read(struct record *out, const char *directory, const char *root, struct arena *arena,
		struct error *err);

#endif

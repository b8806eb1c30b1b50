/* record.h: the run record, which reports, --failed, --merge and ttapprove all read.
 *
 * It is the file RECORD_NAME in the run directory: a line of JSON about the run, then one for each
 * result as it comes.  Its paths are relative, so the directory can be moved. */
#ifndef MODEL_RECORD_H
#define MODEL_RECORD_H

#include "base/buffer.h"
#include "model/notice.h"
#include "model/result.h"

#define RECORD_NAME "ttkit-record.jsonl"

enum { RECORD_VERSION = 1 };

struct record {
	unsigned version;
	const char *directory; /* absolute; not stored */
	bool is_this_run; /* this process is writing it, or has; not stored */
	const char *name; /* that the directory was made with */
	const char *root; /* absolute */
	double started; /* seconds since 1970 */
	unsigned shard, shard_count; /* from 1; 0 if it is no shard */
	uint64_t selection; /* a hash of the ids that the shards share out */
	size_t planned; /* how many cases were chosen */
	struct strings problems; /* why other tests could not even be loaded */
	struct notices notices; /* those that were found while loading */
	struct strings request; /* the options that say how the tests were read, as NAME=VALUE */
	struct results results; /* in the order in which they ended */
};

/* Read the record in `directory`.  The standards that it names are taken to be under `root`, or
 * under the root that it stores if that is NULL. */
int record_read(struct record *out, const char *directory, const char *root, struct arena *arena,
		struct error *err);

/* The same for the run that this process has made, whose commands come from today's settings. */
int record_read_this_run(struct record *out, const char *directory, struct arena *arena,
			 struct error *err);

/* As record_read(), but with the results left in `lines`, unread.  A last line that a crash cut off
 * is not among them. */
int record_open(struct record *out, struct slice *lines, const char *directory, const char *root,
		struct arena *arena, struct error *err);

/* Start the file, with the version and the time.  It is locked as live for as long as the
 * descriptor that is returned stays open. */
int record_create(struct record *record, struct error *err);

bool record_is_live(const char *directory);

/* A result as a line of `record`, and back. */
void record_encode(struct buffer *line, const struct record *record, const struct result *result);
int record_decode(struct result **out, const struct record *record, struct slice line,
		  struct arena *arena, struct error *err);

/* What can be told of a line at a small part of the cost of decoding it. */
struct result_header {
	struct slice key; /* the id, as it is stored */
	enum verdict verdict;
	bool was_attempted;
	double run_started; /* as in the result */
};

bool record_peek(struct result_header *out, struct slice line);

#endif

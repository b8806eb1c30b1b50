/* pipeline.h: a compiled filter, and both of its stages run over one text. */
#ifndef FILTER_PIPELINE_H
#define FILTER_PIPELINE_H

#include "filter/ordered_work.h"
#include "filter/stage.h"

enum { RUN_DEPENDENT, UNORDERED, STAGE_COUNT };

/* How the work is done, which never changes the result.  Tests vary it. */
struct filter_tuning {
	size_t block_size;
	unsigned threads; /* 0 for as many as are of use */
	bool takes_shortcuts;
};

struct filter {
	struct stage stages[STAGE_COUNT];
	bool normalize_eol;
	struct filter_tuning tuning;
	struct arena *path_arena; /* for what depends on the test path; NULL if nothing does */
	const char *test_path;
};

int filter_compile_tuned(struct filter **out, const struct filter_spec *spec,
			 struct filter_tuning tuning, struct arena *arena, struct error *err);

/* `text` as the stages take it: where there are rules, without a byte-order mark. */
struct slice filter_input(const struct filter *filter, struct slice text);

struct filter_job {
	const struct filter *filter;
	struct slice input; /* from filter_input() */

	/* If set, it is read instead.  A stage may then look ahead only if `input` is the
	 * compressed file that it comes from. */
	struct block_stream *stream;
	bool skips[STAGE_COUNT];
	struct filter_acts *logs; /* one for each stage, or NULL */
};

/* The job for a file's bytes, which may be compressed.  `name` may be NULL. */
struct filter_job job_for_file(const struct filter *filter, struct slice stored, const char *name,
			       struct arena *arena);

/* Give all the filtered text to `sink`, with threads where they help. */
int pipeline_run(struct filter_job job, struct sink sink, struct arena *arena, struct error *err);

/* The same into memory. */
int pipeline_gather(struct filtered *out, struct filter_job job, struct arena *arena,
		    struct error *err);

#endif

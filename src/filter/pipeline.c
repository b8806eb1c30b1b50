#include "filter/pipeline.h"

#include "base/line_ends.h"
#include "base/machine.h"

/* More threads would only wait for their turn to write. */
enum { MAX_THREADS = 4, BLOCKS_WORTH_THREADS = 8 };

/* The stages as one thread runs them. */
struct worker {
	struct stage_run *runs[STAGE_COUNT]; /* NULL for one that has nothing to do */
	struct collection *collection;
	bool normalizes;
	struct buffer scratch;
	struct block block; /* in hand */
};

struct filter_reader {
	struct filter_job job;
	struct arena *arena;
	struct slice rest;
	const struct rule_lookahead *lookaheads[STAGE_COUNT];
	struct worker *workers[MAX_THREADS];
	unsigned threads;
	enum { NOT_STARTED, IN_BODY, AFTER_BODY, IN_GROUPS } phase;
};

static const struct stage *active_stage(const struct filter_job *job, size_t which)
{
	const struct stage *stage = &job->filter->stages[which];

	return stage->len > 0 && !job->skips[which] ? stage : NULL;
}

struct filter_job job_for_file(const struct filter *filter, struct slice stored, const char *name,
			       struct arena *arena)
{
	if (compression_of(stored))
		return (struct filter_job){ filter, stored,
					    block_stream_of_compressed(stored, name, arena) };
	return (struct filter_job){ filter, filter_input(filter, stored) };
}

static void worker_release(void *object)
{
	struct worker *worker = object;

	buffer_release(&worker->scratch);
}

static struct worker *worker_new(const struct filter_reader *reader, struct arena *arena)
{
	const struct filter_job *job = &reader->job;
	struct worker *worker = ARENA_NEW(arena, struct worker);

	worker->collection = collection_new(&job->filter->stages[UNORDERED], job->input, arena);
	for (size_t i = 0; i < STAGE_COUNT; i++) {
		const struct stage_setup setup = { active_stage(job, i), reader->lookaheads[i],
						   worker->collection,
						   job->logs ? &job->logs[i] : NULL };

		if (setup.stage)
			worker->runs[i] = stage_start(setup, arena);
	}
	worker->normalizes = job->filter->normalize_eol && !worker->runs[RUN_DEPENDENT] &&
			     !worker->runs[UNORDERED];
	arena_defer(arena, worker_release, worker);
	return worker;
}

static int worker_filter(struct worker *worker, struct slice *piece, struct error *err)
{
	*piece = worker->block.text;
	if (worker->normalizes)
		*piece = with_plain_line_ends(*piece, &worker->scratch);
	for (size_t i = 0; i < STAGE_COUNT; i++) {
		const struct block block = { *piece, worker->block.is_last };

		if (worker->runs[i] && stage_feed(worker->runs[i], block, piece, err) < 0)
			return -1;
	}
	return 0;
}

/* A stage looks ahead through the whole of its own input, so stage 1 may have to run first. */
static int look_ahead(struct filter_reader *reader, struct error *err)
{
	struct filter_job *job = &reader->job;
	const struct stage *second = active_stage(job, UNORDERED);

	if (second && second->looks_ahead && active_stage(job, RUN_DEPENDENT)) {
		struct filter_job first = *job;
		struct filtered between = { 0 };

		first.skips[UNORDERED] = job->skips[RUN_DEPENDENT] = true;
		if (pipeline_gather(&between, first, reader->arena, err) < 0)
			return -1;
		job->input = between.text;
		job->stream = NULL;
	}
	for (size_t i = 0; i < STAGE_COUNT; i++) {
		const struct stage *stage = active_stage(job, i);

		if (!stage || !stage->looks_ahead)
			continue;
		if (stage_look_ahead(&reader->lookaheads[i], stage, job->input,
				     job->filter->tuning.block_size, reader->arena, err) < 0)
			return -1;
	}
	return 0;
}

static int start(struct filter_reader *reader, struct error *err)
{
	if (!reader->job.input.ptr)
		reader->job.input = slice_of("");
	if (look_ahead(reader, err) < 0)
		return -1;
	reader->rest = reader->job.input;
	reader->workers[0] = worker_new(reader, reader->arena);
	reader->phase = IN_BODY;
	return 0;
}

/* With no rule to say otherwise, a CR is an ordinary byte and must not end a piece. */
static struct block take_block(struct filter_reader *reader)
{
	const struct filter *filter = reader->job.filter;

	return block_take(&reader->rest,
			  filter_is_empty(filter) ? SIZE_MAX : filter->tuning.block_size);
}

static int read_body(struct filter_reader *reader, struct slice *piece, struct error *err)
{
	struct worker *worker = reader->workers[0];
	const bool is_first = !worker->block.text.ptr;

	if (!reader->job.stream)
		worker->block = take_block(reader);
	else if (block_read(&worker->block, reader->job.stream,
			    reader->job.filter->tuning.block_size, err) < 0)
		return -1;
	if (reader->job.stream && is_first)
		worker->block.text = filter_input(reader->job.filter, worker->block.text);
	if (worker_filter(worker, piece, err) < 0)
		return -1;
	if (!worker->block.is_last)
		return 0;
	reader->phase = AFTER_BODY;
	if (piece->len > 0 && !slice_ends_with(*piece, "\n") &&
	    !collection_is_empty(worker->collection)) {
		buffer_add(&worker->scratch, *piece);
		buffer_add_char(&worker->scratch, '\n');
		*piece = buffer_slice(&worker->scratch);
	}
	return 0;
}

struct filter_reader *filter_open(const struct filter *filter, struct slice input,
				  struct arena *arena)
{
	struct filter_reader *reader = ARENA_NEW(arena, struct filter_reader);

	*reader = (struct filter_reader){ job_for_file(filter, input, NULL, arena), arena,
					  .threads = 1 };
	return reader;
}

int filter_read(struct filter_reader *reader, struct slice *piece, struct error *err)
{
	if (reader->phase == NOT_STARTED && start(reader, err) < 0)
		return -1;
	while (reader->phase == IN_BODY) {
		if (read_body(reader, piece, err) < 0)
			return -1;
		if (piece->len > 0)
			return 1;
	}
	struct collection *collection = reader->workers[0]->collection;

	if (reader->phase == AFTER_BODY)
		collection_sort(collection, reader->threads);
	reader->phase = IN_GROUPS;
	return collection_read(collection, reader->job.filter->tuning.block_size, piece);
}

static bool worker_take(void *context, size_t index)
{
	struct filter_reader *reader = context;

	if (reader->rest.len == 0)
		return false;
	reader->workers[index]->block = take_block(reader);
	return true;
}

static int worker_work(void *context, size_t index, struct slice *piece, struct error *err)
{
	const struct filter_reader *reader = context;

	return worker_filter(reader->workers[index], piece, err);
}

/* Filter all the blocks but the last, which must see all that has been collected. */
static int share_body(struct filter_reader *reader, struct sink sink, struct error *err)
{
	const struct slice all = reader->rest;
	const char *last_end = memrchr(all.ptr, '\n', all.len);

	if (!last_end)
		return 0;
	reader->rest = slice_between(all.ptr, last_end + 1);
	for (size_t i = 1; i < reader->threads; i++) {
		struct arena *own = arena_new();

		arena_adopt(reader->arena, own);
		reader->workers[i] = worker_new(reader, own);
	}
	if (ordered_work_run((struct ordered_work){ worker_take, worker_work, reader },
			     reader->threads, sink, err) < 0)
		return -1;
	for (size_t i = 1; i < reader->threads; i++)
		collection_merge(reader->workers[0]->collection, reader->workers[i]->collection);
	reader->rest = slice_between(last_end + 1, slice_end(all));
	return 0;
}

static unsigned useful_threads(const struct filter_job *job)
{
	const struct filter_tuning *tuning = &job->filter->tuning;

	if (tuning->threads > 0)
		return MIN(tuning->threads, MAX_THREADS);
	if (job->stream ? !active_stage(job, UNORDERED) :
			  job->input.len / BLOCKS_WORTH_THREADS < tuning->block_size)
		return 1;
	const unsigned cores = usable_cores();

	return MIN(cores, MAX_THREADS);
}

static bool has_independent_blocks(const struct filter_job *job)
{
	for (size_t i = 0; i < STAGE_COUNT; i++)
		if (active_stage(job, i) && active_stage(job, i)->has_memory)
			return false;
	return !job->logs && !job->stream && !filter_is_empty(job->filter);
}

static int drain(struct filter_reader *reader, struct sink sink, struct error *err)
{
	struct slice piece;
	int status;

	if (start(reader, err) < 0)
		return -1;
	reader->threads = useful_threads(&reader->job);
	if (reader->threads > 1 && has_independent_blocks(&reader->job) &&
	    share_body(reader, sink, err) < 0)
		return -1;
	while ((status = filter_read(reader, &piece, err)) > 0)
		if (sink.put(sink.context, piece, err) < 0)
			return -1;
	return status;
}

int pipeline_run(struct filter_job job, struct sink sink, struct arena *arena, struct error *err)
{
	return drain(&(struct filter_reader){ job, arena }, sink, err);
}

/* Text that is so far the same as the start of the input, or else a copy. */
struct gathered {
	struct slice input;
	size_t same_len;
	struct buffer copy;
};

static int gather(void *context, struct slice piece, struct error *err)
{
	struct gathered *gathered = context;

	(void)err;
	if (!gathered->copy.data && piece.ptr == gathered->input.ptr + gathered->same_len) {
		gathered->same_len += piece.len;
		return 0;
	}
	if (!gathered->copy.data) {
		buffer_reserve(&gathered->copy, gathered->input.len);
		buffer_add(&gathered->copy,
			   (struct slice){ gathered->input.ptr, gathered->same_len });
	}
	buffer_add(&gathered->copy, piece);
	return 0;
}

int pipeline_gather(struct filtered *out, struct filter_job job, struct arena *arena,
		    struct error *err)
{
	/* What the stages need dies here, unless their logs point into it. */
	struct filter_reader reader = { job, job.logs ? arena : arena_new() };
	struct gathered gathered = { job.input.ptr ? job.input : slice_of("") };
	const int status = drain(&reader, (struct sink){ gather, &gathered }, err);

	if (status == 0) {
		const struct slice same = { gathered.input.ptr, gathered.same_len };

		*out = collection_layout(
			reader.workers[0]->collection,
			gathered.copy.data ? buffer_finish(&gathered.copy, arena) : same, arena);
	}
	buffer_release(&gathered.copy);
	if (reader.arena != arena)
		arena_free(reader.arena);
	return status;
}

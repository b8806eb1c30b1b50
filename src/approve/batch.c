#include "approve/batch.h"

#include <limits.h>
#include <stdlib.h>

#include "approve/edit.h"
#include "base/alloc.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/machine.h"
#include "base/path.h"
#include "base/write.h"

/* Each file is synced, and syncs that wait at the same time share one write to the disk. */
enum { MAX_WRITERS = 32 };

void change_ids_add(struct change_ids *ids, uint64_t id, struct arena *arena)
{
	map_add(arena, &ids->map, arena_slice(arena, BYTES_OF(id)));
}

static bool change_ids_contain(const struct change_ids *ids, uint64_t id)
{
	return map_get(&ids->map, BYTES_OF(id)) != NULL;
}

static const char *real_path_of(const char *path, struct arena *arena)
{
	char real[PATH_MAX];

	return realpath(path, real) ? arena_strdup(arena, real) : real_place(path, arena);
}

const char *real_place(const char *path, struct arena *arena)
{
	const char *folder = path_folder(arena, path);

	return strcmp(folder, path) == 0 ?
		       path :
		       path_join(arena, real_path_of(folder, arena), path_base(path));
}

bool batch_passes(const struct batch *batch, const struct compare_spec *spec, struct side standard,
		  struct side actual)
{
	const struct comparison request = { spec, standard, actual, .verdict_only = true };
	struct difference difference;
	struct error no_verdict;

	return compare(&difference, batch->comparer, &request, batch->scratch, &no_verdict) == 0 &&
	       difference.same;
}

static bool holds(const char *path, struct slice content, struct arena *arena)
{
	struct slice text;
	struct error unread;

	return file_view(&text, path, arena, &unread) == 0 && slice_equal(text, content);
}

/* Tests that share a file agree if they approve the same changes, though their noise may differ. */
static bool agree(const struct planned_file *a, const struct planned_file *b)
{
	if (!a->content.ptr || !b->content.ptr)
		return a->content.ptr == b->content.ptr;
	return a->changes_hash == b->changes_hash || slice_equal(a->content, b->content);
}

/* Make the changes of `review` on top of those that are planned, as two checks of different parts
 * of one output need.  Every output that asked must then pass. */
static bool combine(struct batch *batch, struct planned_file *file, const struct review *review)
{
	struct review next = { .request = review->request,
			       .name = review->name,
			       .store_filtered = review->store_filtered,
			       .store_whole = review->store_whole };
	struct slice content = file->content;
	struct error unfit;

	next.request.standard = (struct side){ file->path, file->content };
	if (!content.ptr || !next.request.actual.text.ptr ||
	    review_compare(&next, batch->comparer, batch->scratch, &unfit) < 0 ||
	    edit_standard(&content, &next, NULL, batch->whole, batch->comparer, batch->scratch,
			  &unfit) < 0)
		return false;
	for (size_t i = 0; i < file->satisfied.len; i++) {
		const struct output *output = file->satisfied.items[i].output;

		if (!output->actual ||
		    !batch_passes(batch, &output->spec, (struct side){ file->path, content },
				  (struct side){ output->actual }))
			return false;
	}
	file->content = arena_slice(batch->arena, content);
	return true;
}

static void add_asker(struct planned_file *file, struct test_output subject, struct arena *arena)
{
	struct strings *names = map_get(&file->askers, slice_of(subject.result->id));

	if (!names)
		map_put(arena, &file->askers, slice_of(subject.result->id),
			names = ARENA_NEW(arena, struct strings));
	strings_add(arena, names, subject.output->name);
}

/* `complete` is the review if all of its changes are approved, else NULL. */
static const struct planned_file *plan_file(struct batch *batch, struct planned_file wanted,
					    struct test_output subject,
					    const struct review *complete)
{
	struct arena *arena = batch->arena;

	/* A link that is deleted is not followed. */
	wanted.real_path = (wanted.content.ptr ? real_path_of : real_place)(wanted.path, arena);
	struct planned_file *file = map_get(&batch->by_real_path, slice_of(wanted.real_path));

	if (!file) {
		file = ARENA_NEW(arena, struct planned_file);
		*file = wanted;
		if (wanted.content.ptr)
			file->content = arena_slice(arena, wanted.content);
		map_put(arena, &batch->by_real_path, slice_of(file->real_path), file);
		VEC_PUSH(arena, &batch->files, file);
	} else if (!file->refusal && !agree(file, &wanted) &&
		   !(complete && file->satisfied.len > 0 &&
		     file->satisfied.items[0].result == subject.result &&
		     combine(batch, file, complete))) {
		file->refusal = arena_printf(
			arena, "%s: not approved: %s and %s would change it in different ways",
			file->real_path, file->test_id, wanted.test_id);
	}
	add_asker(file, subject, arena);
	if (complete)
		VEC_PUSH(arena, &file->satisfied, subject);
	return file;
}

static int find_version(struct file_version *out, const char *path, const struct review *review,
			struct arena *arena, struct error *err)
{
	const struct side *standard = &review->request.standard;
	struct slice text = standard->path && strcmp(standard->path, path) == 0 ?
				    review->stored_standard :
				    (struct slice){ 0 };

	if (!text.ptr && is_regular_file(path) && file_view(&text, path, arena, err) < 0)
		return -1;
	*out = file_version_of(text);
	return 0;
}

static int plan_output(struct batch *batch, struct test_output subject,
		       const struct change_ids *chosen, struct error *err)
{
	const struct output *output = subject.output;
	struct planned_file file = { .path = output->destination,
				     .test_id = subject.result->id,
				     .secrets = &subject.result->secrets };
	struct review review;
	size_t count = 0;

	if (pending_review(&review, subject, batch->basis, batch->comparer, batch->scratch, err) <
	    0)
		return -1;
	bool *approved = ARENA_ARRAY(batch->scratch, bool, review.changes.len);

	for (size_t i = 0; i < review.changes.len; i++) {
		const uint64_t id = review.changes.items[i].id;

		approved[i] = !chosen || change_ids_contain(chosen, id);
		count += approved[i];
		if (approved[i])
			file.changes_hash = hash_more(file.changes_hash, BYTES_OF(id));
	}
	if (count == 0 && output->state != OUTPUT_SAME)
		return 0;
	if (find_version(&file.before, file.path, &review, batch->scratch, err) < 0)
		return -1;
	if (output->actual) {
		const int effect = edit_standard(&file.content, &review, approved, batch->whole,
						 batch->comparer, batch->scratch, err);

		if (effect < 0)
			return -1;
		if (count == 0 && holds(file.path, file.content, batch->scratch))
			return 0;
		file.effect =
			file_exists(file.path) ? (enum approval_effect)effect : APPROVAL_CREATED;
	} else if (output->absence_text) {
		file.effect = APPROVAL_HIDDEN;
		file.content = slice_of(output->absence_text);
	} else {
		file.effect = APPROVAL_DELETED;
	}
	const struct partial_approval partial = {
		subject,
		plan_file(batch, file, subject, count == review.changes.len ? &review : NULL)
	};

	if (count < review.changes.len)
		VEC_PUSH(batch->arena, &batch->partials, partial);
	return 0;
}

void batch_add(struct batch *batch, struct test_output subject, const struct change_ids *chosen)
{
	struct error err;

	if (!batch->comparer) {
		batch->comparer = comparer_new_in(batch->arena);
		arena_adopt(batch->arena, batch->scratch = arena_new());
	}
	if (plan_output(batch, subject, chosen, &err) < 0)
		strings_add(batch->arena, &batch->refusals,
			    arena_strdup(batch->arena, err.message));
	arena_reset(batch->scratch);
}

void batch_add_result(struct batch *batch, const struct result *result, bool rewrites_same)
{
	for (size_t i = 0; i < result->outputs.len; i++) {
		const struct output *output = result->outputs.items[i];

		if (output->state != OUTPUT_SAME || (rewrites_same && output->destination))
			batch_add(batch, (struct test_output){ result, output }, NULL);
	}
}

void batch_add_results(struct batch *batch, const struct results *results)
{
	for (size_t i = 0; i < results->len; i++) {
		const struct result *result = results->items[i];
		const char *reason = why_not_approvable(result);

		if (!reason)
			batch_add_result(batch, result, batch->whole);
		else if (result->outputs.len)
			strings_add(batch->arena, &batch->passed_over,
				    arena_printf(batch->arena, "%s: not approved: %s", result->id,
						 reason));
	}
}

void batch_note_partials(struct batch *batch)
{
	for (size_t i = 0; i < batch->partials.len; i++) {
		const struct partial_approval *partial = &batch->partials.items[i];

		if (!partial->file->refusal)
			pending_note_partial(partial->subject, partial->file->content,
					     batch->scratch);
		arena_reset(batch->scratch);
	}
}

struct shares {
	const struct batch *batch;
	size_t count; /* of threads */
	char **failures; /* of each file: a message on the heap, or NULL */
};

static int change_file(const struct planned_file *file, struct arena *arena, struct error *err)
{
	if (file->effect == APPROVAL_CREATED &&
	    folder_make(path_folder(arena, file->path), err) < 0)
		return -1;
	return file_update(file->path, file->before, file->content, err);
}

static void write_share(void *context, size_t share)
{
	const struct shares *shares = context;
	struct arena *arena = arena_new();
	struct error err;

	for (size_t i = share; i < shares->batch->files.len; i += shares->count) {
		const struct planned_file *file = shares->batch->files.items[i];

		if (file->refusal)
			continue;
		if (is_stop_signal_pending())
			shares->failures[i] = xstrdup(
				arena_printf(arena, "%s: not approved: interrupted", file->path));
		else if (change_file(file, arena, &err) < 0)
			shares->failures[i] = xstrdup(err.message);
	}
	arena_free(arena);
}

void batch_write(struct batch *batch)
{
	char **failures = ARENA_ARRAY(batch->arena, char *, batch->files.len);
	struct shares shares = { batch, MIN(batch->files.len, MAX_WRITERS), failures };

	/* Ctrl-C waits until every thread has renamed or removed its draft. */
	const sigset_t before = hold_stop_signals();

	if (shares.count > 0)
		run_in_parallel(write_share, &shares, shares.count);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	for (size_t i = 0; i < batch->files.len; i++) {
		if (failures[i])
			batch->files.items[i]->refusal = arena_strdup(batch->arena, failures[i]);
		free(failures[i]);
	}
}

struct approval_outcome batch_outcome(const struct batch *batch)
{
	struct approval_outcome outcome = { .passed_over = batch->passed_over };

	strings_extend(batch->arena, &outcome.refusals, &batch->refusals);
	for (size_t i = 0; i < batch->files.len; i++) {
		const struct planned_file *file = batch->files.items[i];

		if (file->refusal)
			strings_add(batch->arena, &outcome.refusals, file->refusal);
		else
			VEC_PUSH(batch->arena, &outcome.files,
				 (struct approved_file){ file->path, file->effect });
	}
	return outcome;
}

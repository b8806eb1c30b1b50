#include "approve/batch.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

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
	map_add(arena, &ids->map, arena_slice(arena, change_id_bytes(&id)));
}

static bool change_ids_contain(const struct change_ids *ids, uint64_t id)
{
	return map_get(&ids->map, change_id_bytes(&id)) != NULL;
}

/* A file that is deleted, or is yet to be made, is itself no link to follow. */
static const char *real_path_of(const char *path, bool follow, struct arena *arena)
{
	char real[PATH_MAX];

	if (follow && realpath(path, real))
		return arena_strdup(arena, real);
	const char *folder = path_folder(arena, path);

	if (strcmp(folder, path) == 0)
		return path;
	return path_join(arena, real_path_of(folder, true, arena), path_base(path));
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

static const struct planned_file *plan_file(struct batch *batch, struct planned_file wanted)
{
	struct arena *arena = batch->arena;

	wanted.real_path = real_path_of(wanted.path, wanted.content.ptr != NULL, arena);
	struct planned_file *file = map_get(&batch->by_real_path, slice_of(wanted.real_path));

	if (!file) {
		file = ARENA_NEW(arena, struct planned_file);
		*file = wanted;
		if (wanted.content.ptr)
			file->content = arena_slice(arena, wanted.content);
		map_put(arena, &batch->by_real_path, slice_of(file->real_path), file);
		VEC_PUSH(arena, &batch->files, file);
	} else if (!file->refusal && !agree(file, &wanted)) {
		file->refusal = arena_printf(
			arena, "%s: not approved: %s and %s would change it in different ways",
			file->real_path, file->test_id, wanted.test_id);
	}
	return file;
}

static int plan_output(struct batch *batch, struct test_output subject,
		       const struct change_ids *chosen, struct error *err)
{
	const struct output *output = subject.output;
	struct planned_file file = { .path = output->destination, .test_id = subject.result->id };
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
			file.changes_hash = hash_more(file.changes_hash, change_id_bytes(&id));
	}
	if (count == 0 && output->state != OUTPUT_SAME)
		return 0;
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
	const struct partial_approval partial = { subject, plan_file(batch, file) };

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
	if (!file->content.ptr)
		return unlink(file->path) == 0 ?
			       0 :
			       error_errno(err, IN_FILE(file->path), "cannot delete");
	if (file->effect == APPROVAL_CREATED &&
	    folder_make(path_folder(arena, file->path), err) < 0)
		return -1;
	return file_replace(file->path, file->content, err);
}

static void write_share(void *context, size_t share)
{
	const struct shares *shares = context;
	struct arena *arena = arena_new();
	struct error err;

	for (size_t i = share; i < shares->batch->files.len; i += shares->count) {
		const struct planned_file *file = shares->batch->files.items[i];

		if (!file->refusal && change_file(file, arena, &err) < 0)
			shares->failures[i] = xstrdup(err.message);
	}
	arena_free(arena);
}

void batch_write(struct batch *batch)
{
	char **failures = ARENA_ARRAY(batch->arena, char *, batch->files.len);
	struct shares shares = { batch, MIN(batch->files.len, MAX_WRITERS), failures };

	if (shares.count > 0)
		run_in_parallel(write_share, &shares, shares.count);
	for (size_t i = 0; i < batch->files.len; i++) {
		if (failures[i])
			batch->files.items[i]->refusal = arena_strdup(batch->arena, failures[i]);
		free(failures[i]);
	}
}

struct approval_outcome batch_outcome(const struct batch *batch)
{
	struct approval_outcome outcome = { 0 };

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

#include "approve/undo.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "model/codec.h"
#include "model/history.h"

#define JOURNAL_PREFIX ".ttkit-undo-"

struct journal_entry {
	const char *path; /* with no link to follow */
	bool existed, exists; /* before the approval, and after it */
	uint64_t hash; /* of the approved content */
	size_t size; /* of the old content, which is the target if it was a link */
	unsigned mode;
	const char *new_folder; /* the outermost that approval makes for it, or NULL */
};

struct journal {
	const char *root;
	struct {
		VEC_OF(struct journal_entry);
	} files;
};

#define FIELD(type, member, kind) #member, FIELD_##kind, offsetof(struct type, member)

static const struct stored_field entry_fields[] = {
	{ FIELD(journal_entry, path, NAME) },	    { FIELD(journal_entry, existed, BOOL) },
	{ FIELD(journal_entry, exists, BOOL) },	    { FIELD(journal_entry, hash, HASH) },
	{ FIELD(journal_entry, size, SIZE) },	    { FIELD(journal_entry, mode, UNSIGNED) },
	{ FIELD(journal_entry, new_folder, NAME) }, { 0 },
};

static const struct stored_field entry_item = { .kind = FIELD_STRUCT, .inner = entry_fields };

static const struct stored_field journal_fields[] = {
	{ FIELD(journal, root, NAME) },
	{ FIELD(journal, files, LIST), &entry_item, sizeof(struct journal_entry) },
	{ 0 },
};

static const struct path_bases no_bases = { "", "" };

static const char *outermost_missing_folder(const char *path, struct arena *arena)
{
	const char *missing = NULL;

	for (path = path_folder(arena, path); !file_exists(path); path = path_folder(arena, path))
		missing = path;
	return missing;
}

static int add_entry(struct journal *journal, FILE *out, const struct planned_file *file,
		     struct arena *arena, struct arena *scratch, struct error *err)
{
	struct journal_entry entry = { .path = file->real_path,
				       .exists = file->content.ptr != NULL,
				       .hash = file_version_of(file->content).hash };
	struct slice old = slice_of("");
	struct stat about;

	entry.existed = lstat(entry.path, &about) == 0;
	if (!entry.existed)
		entry.new_folder = outermost_missing_folder(entry.path, arena);
	else if (S_ISLNK(about.st_mode) && link_text(scratch, entry.path))
		old = slice_of(link_text(scratch, entry.path));
	else if (file_view(&old, entry.path, scratch, err) < 0)
		return -1;
	entry.mode = entry.existed ? about.st_mode : 0;
	entry.size = fwrite(old.ptr, 1, old.len, out);
	VEC_PUSH(arena, &journal->files, entry);
	return 0;
}

static int write_journal(FILE *out, const struct batch *batch, const char *root, struct error *err)
{
	struct journal journal = { .root = root };
	struct buffer list = { 0 };

	for (size_t i = 0; i < batch->files.len; i++) {
		arena_reset(batch->scratch);
		if (!batch->files.items[i]->refusal &&
		    add_entry(&journal, out, batch->files.items[i], batch->arena, batch->scratch,
			      err) < 0)
			return -1;
	}
	codec_write(&list, journal_fields, &journal, no_bases);
	fputc('\n', out);
	fwrite(list.data, 1, list.len, out);
	buffer_release(&list);
	return 0;
}

static int store_journal(const struct batch *batch, const char *path, const char *root,
			 struct error *err)
{
	char *draft = arena_printf(batch->arena, "%s.XXXXXX", path);
	const int fd = mkostemp(draft, O_CLOEXEC);
	FILE *out = fd < 0 ? NULL : fdopen(fd, "w");

	if (!out)
		return error_errno(err, IN_FILE(path), "cannot write");
	const int status = write_journal(out, batch, root, err);

	if (stream_close(out, path, err) == 0 && status == 0 &&
	    (rename(draft, path) == 0 || error_errno(err, IN_FILE(path), "cannot write") == 0))
		return 0;
	unlink(draft);
	return -1;
}

void undo_prepare(const struct batch *batch, const char *root)
{
	struct arena *arena = batch->arena;
	const char *folder = history_folder(arena, NULL), *real_root = path_real(arena, root);
	const char *path = arena_printf(arena, "%s/" JOURNAL_PREFIX "%016" PRIx64, folder,
					hash_bytes(slice_of(real_root)));
	bool changes_any = false;
	struct error err;

	for (size_t i = 0; i < batch->files.len; i++)
		changes_any |= !batch->files.items[i]->refusal;
	if (!changes_any ||
	    (folder_make(folder, &err) == 0 && store_journal(batch, path, real_root, &err) == 0))
		return;
	/* Else --undo would take back an earlier approval instead. */
	unlink(path);
	warning(NOWHERE, "this approval cannot be undone: %s", err.message);
}

/* A journal that has been found, with the old contents of its files. */
struct found_journal {
	const char *path;
	struct timespec written;
	struct journal journal;
	struct slice contents;
};

static bool read_journal(struct found_journal *out, struct arena *arena)
{
	struct error unread;
	struct stat about;
	struct slice text;
	size_t size = 0;

	if (stat(out->path, &about) < 0 || about.st_uid != geteuid() ||
	    file_view_regular(&text, out->path, arena, &unread) < 0 || text.len == 0)
		return false;
	const struct slice list = slice_line_at(text, text.len - 1);

	out->written = about.st_mtim;
	out->contents = slice_between(text.ptr, list.ptr);
	if (!codec_read(&out->journal, journal_fields, list, no_bases, arena) || !out->journal.root)
		return false;
	for (size_t i = 0; i < out->journal.files.len; i++) {
		const struct journal_entry *entry = &out->journal.files.items[i];

		if (!entry->path || entry->size > out->contents.len - size)
			return false;
		size += entry->size;
	}
	return true;
}

static bool is_later(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

static struct found_journal find_journal(const char *root, struct arena *arena)
{
	const char *folder = history_folder(arena, NULL), *real_root = path_real(arena, root);
	struct found_journal latest = { 0 };
	struct entries entries = { 0 };
	struct error no_history;

	folder_list(&entries, folder, arena, &no_history);
	for (size_t i = 0; i < entries.len; i++) {
		const char *name = entries.items[i].name;
		struct found_journal found = { path_join(arena, folder, name) };

		if (slice_starts_with(slice_of(name), JOURNAL_PREFIX) && !strchr(name + 1, '.') &&
		    read_journal(&found, arena) &&
		    history_is_same_project(real_root, found.journal.root, arena) &&
		    (!latest.path || is_later(found.written, latest.written)))
			latest = found;
	}
	return latest;
}

static int restore(const struct journal_entry *entry, struct slice old, struct arena *arena,
		   struct error *err)
{
	const char *path = entry->path;

	if (entry->existed && folder_make(path_folder(arena, path), err) < 0)
		return -1;
	if (S_ISLNK(entry->mode) && !entry->exists)
		return symlink(arena_string(arena, old), path) < 0 ?
			       error_errno(err, IN_FILE(path), "cannot link") :
			       0;
	if (file_update(path, (struct file_version){ entry->exists, entry->hash },
			entry->existed ? old : (struct slice){ 0 }, err) < 0)
		return -1;
	if (entry->existed && !entry->exists)
		chmod(path, entry->mode & 07777);
	while (entry->new_folder &&
	       (path = path_folder(arena, path), path_below(entry->new_folder, path)))
		if (rmdir(path) < 0)
			break;
	return 0;
}

/* Returns 1 if the file is as the approval left it, 0 if it is as before that, or else -1. */
static int is_as_approved(const struct journal_entry *entry, struct slice old, struct arena *arena,
			  struct error *err)
{
	const char *link = S_ISLNK(entry->mode) ? link_text(arena, entry->path) : NULL;
	struct slice text = link ? slice_of(link) : (struct slice){ 0 };

	if (!link && file_exists(entry->path) && file_view(&text, entry->path, arena, err) < 0)
		return -1;
	const struct file_version now = file_version_of(text);

	if (now.exists == entry->existed && slice_equal(text, old))
		return 0;
	if (now.exists == entry->exists && now.hash == entry->hash)
		return 1;
	return error_set(err, IN_FILE(entry->path),
			 "not restored: it has changed since it was approved");
}

int undo_last(struct undo_outcome *out, const char *root, bool is_dry_run, struct arena *arena,
	      struct error *err)
{
	struct found_journal found = find_journal(root, arena);

	*out = (struct undo_outcome){ 0 };
	if (!found.path)
		return error_set(err, IN_FILE(root), "there is no approval to undo");
	struct arena *scratch = arena_new();

	for (size_t i = 0; i < found.journal.files.len; i++) {
		const struct journal_entry *entry = &found.journal.files.items[i];
		const struct slice old = { found.contents.ptr, entry->size };
		const int is_due = is_as_approved(entry, old, scratch, err);

		if (is_due < 0 || (is_due && !is_dry_run && restore(entry, old, scratch, err) < 0))
			strings_add(arena, &out->refusals, arena_strdup(arena, err->message));
		else if (is_due)
			strings_add(arena, entry->existed ? &out->restored : &out->removed,
				    entry->path);
		found.contents = slice_skip(found.contents, entry->size);
		arena_reset(scratch);
	}
	arena_free(scratch);
	if (out->refusals.len == 0 && !is_dry_run)
		unlink(found.path);
	return 0;
}

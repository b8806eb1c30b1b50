#include "base/folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/write.h"

enum { OPEN_FOLDER = O_RDONLY | O_DIRECTORY | O_CLOEXEC };

static enum entry_kind kind_of(int folder, const struct dirent64 *entry)
{
	unsigned type = entry->d_type;
	struct stat about;

	if (type == DT_UNKNOWN && fstatat(folder, entry->d_name, &about, AT_SYMLINK_NOFOLLOW) == 0)
		type = IFTODT(about.st_mode);
	if (type == DT_REG)
		return ENTRY_FILE;
	if (type == DT_DIR)
		return ENTRY_FOLDER;
	return type == DT_LNK ? ENTRY_LINK : ENTRY_OTHER;
}

/* getdents64() spares the stat and the 32 kB that opendir() spends on each of a suite's folders. */
static int read_entries(struct entries *out, int folder, struct arena *arena)
{
	alignas(struct dirent64) char block[8192];
	ssize_t len;

	*out = (struct entries){ 0 };
	while ((len = syscall(SYS_getdents64, folder, block, sizeof(block))) > 0) {
		for (ssize_t at = 0; at < len;) {
			const struct dirent64 *entry = (const void *)(block + at);

			if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
				VEC_PUSH(arena, out,
					 (struct entry){ arena_strdup(arena, entry->d_name),
							 kind_of(folder, entry) });
			at += entry->d_reclen;
		}
	}
	return (int)len;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

int folder_list(struct entries *out, const char *path, struct arena *arena, struct error *err)
{
	const int folder = open(path, OPEN_FOLDER);
	int status = 0;

	if (folder < 0 || read_entries(out, folder, arena) < 0)
		status = error_errno(err, IN_FILE(path), "cannot read the folder");
	else if (out->len > 1)
		qsort(out->items, out->len, sizeof(*out->items), by_name);
	if (folder >= 0)
		close(folder);
	return status;
}

static bool made_or_found(const char *path)
{
	return mkdir(path, 0777) == 0 || (errno == EEXIST && is_folder(path));
}

int folder_make(const char *path, struct error *err)
{
	if (made_or_found(path))
		return 0;
	if (errno == ENOENT && strchr(path, '/')) {
		struct arena *arena = arena_new();
		const int status = folder_make(path_folder(arena, path), err);

		arena_free(arena);
		if (status < 0 || made_or_found(path))
			return status;
	}
	return error_errno(err, IN_FILE(path), "cannot create the folder");
}

static int remove_folder(int parent, const char *name, struct arena *arena);

static int remove_entry(int parent, const char *name, bool is_folder, struct arena *arena)
{
	if (!is_folder && (unlinkat(parent, name, 0) == 0 || errno == ENOENT))
		return 0;
	return is_folder || errno == EISDIR ? remove_folder(parent, name, arena) : -1;
}

static int remove_folder(int parent, const char *name, struct arena *arena)
{
	struct entries entries = { 0 };

	if (unlinkat(parent, name, AT_REMOVEDIR) == 0)
		return 0;
	if (errno != ENOTEMPTY && errno != EEXIST)
		return -1;
	if (faccessat(parent, name, R_OK | W_OK | X_OK, 0) < 0)
		fchmodat(parent, name, S_IRWXU, 0);
	const int folder = openat(parent, name, OPEN_FOLDER | O_NOFOLLOW);

	if (folder < 0)
		return -1;
	int status = read_entries(&entries, folder, arena);

	for (size_t i = 0; status == 0 && i < entries.len; i++)
		status = remove_entry(folder, entries.items[i].name,
				      entries.items[i].kind == ENTRY_FOLDER, arena);
	close(folder);
	return status < 0 ? -1 : unlinkat(parent, name, AT_REMOVEDIR);
}

int tree_remove(const char *path, struct error *err)
{
	struct arena *arena = arena_new();
	struct slice name = slice_of(path);
	int status = 0;

	/* A final slash would make the kernel follow a link. */
	while (name.len > 1 && slice_ends_with(name, "/"))
		name.len--;
	if (remove_entry(AT_FDCWD, arena_string(arena, name), false, arena) < 0)
		status = error_errno(err, IN_FILE(path), "cannot remove");
	arena_free(arena);
	return status;
}

static int copy_content(int from, const char *target, const struct stat *about)
{
	const struct timespec times[] = { about->st_atim, about->st_mtim };
	const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
	int to = open(target, flags, S_IWUSR);

	/* Writing to what is there might go through a link, out of the copy. */
	if (to < 0 && errno == EEXIST && unlink(target) == 0)
		to = open(target, flags, S_IWUSR);
	if (to < 0)
		return -1;
	const bool is_whole = copy_all(from, to) == 0 &&
			      fchmod(to, (about->st_mode & 0777) | S_IWUSR) == 0 &&
			      futimens(to, times) == 0;

	return close(to) == 0 && is_whole ? 0 : -1;
}

static int copy_file(const char *source, const char *target, const struct stat *about)
{
	const int from = open(source, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (from < 0)
		return -1;
	const int status = copy_content(from, target, about);

	close(from);
	return status;
}

int link_copy(const char *source, const char *target, struct error *err)
{
	char text[PATH_MAX + 1] = { 0 };

	if (tree_remove(target, err) < 0)
		return -1;
	if (readlink(source, text, PATH_MAX) < 0 || symlink(text, target) < 0)
		return error_errno(err, IN_FILE(source), "cannot copy to %s", target);
	return 0;
}

static int copy_folder(const char *source, const char *target, link_copier *copy_link,
		       const void *context, struct error *err)
{
	struct arena *arena = arena_new();
	struct entries entries = { 0 };
	struct stat there;

	if (lstat(target, &there) == 0 && !S_ISDIR(there.st_mode))
		unlink(target);
	int status = folder_list(&entries, source, arena, err) < 0 ? -1 : folder_make(target, err);

	for (size_t i = 0; status == 0 && i < entries.len; i++) {
		const char *from = path_join(arena, source, entries.items[i].name);
		const char *to = path_join(arena, target, entries.items[i].name);

		if (entries.items[i].kind == ENTRY_LINK)
			status = copy_link ? copy_link(from, to, context, err) :
					     link_copy(from, to, err);
		else if (entries.items[i].kind != ENTRY_OTHER)
			status = tree_copy_with(from, to, copy_link, context, err);
	}
	arena_free(arena);
	return status;
}

int tree_copy(const char *source, const char *target, struct error *err)
{
	return tree_copy_with(source, target, NULL, NULL, err);
}

int tree_copy_with(const char *source, const char *target, link_copier *copy_link,
		   const void *context, struct error *err)
{
	struct stat about;

	if (stat(source, &about) < 0)
		return error_errno(err, IN_FILE(source), "cannot read");
	if (!S_ISDIR(about.st_mode)) {
		if (copy_file(source, target, &about) < 0)
			return error_errno(err, IN_FILE(source), "cannot copy to %s", target);
		return 0;
	}
	const struct timespec times[] = { about.st_atim, about.st_mtim };

	if (copy_folder(source, target, copy_link, context, err) < 0)
		return -1;
	if (chmod(target, (about.st_mode & 0777) | S_IRWXU) < 0 ||
	    utimensat(AT_FDCWD, target, times, 0) < 0)
		return error_errno(err, IN_FILE(target), "cannot set the mode and time");
	return 0;
}

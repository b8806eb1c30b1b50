#include "model/record.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "base/ascii.h"
#include "base/file.h"
#include "base/path.h"
#include "base/write.h"
#include "model/history.h"
#include "model/record_fields.h"

static struct path_bases bases_of(const struct record *record)
{
	return (struct path_bases){ record->directory, record->root };
}

void record_encode(struct buffer *line, const struct record *record, const struct result *result)
{
	codec_write(line, result_fields, result, bases_of(record));
}

static bool is_whole(const struct result *result)
{
	for (size_t i = 0; i < result->findings.len; i++)
		if (!result->findings.items[i]->message)
			return false;
	for (size_t i = 0; i < result->outputs.len; i++)
		if (!result->outputs.items[i]->name)
			return false;
	for (size_t i = 0; i < result->values.len; i++)
		if (!result->values.items[i].name)
			return false;
	for (size_t i = 0; i < result->baseline.kept.len; i++)
		if (!result->baseline.kept.items[i].name)
			return false;
	return result->id && result->format;
}

static bool names_commands(const struct result *result)
{
	for (size_t i = 0; i < result->outputs.len; i++)
		if (result->outputs.items[i]->spec.through)
			return true;
	return false;
}

int record_decode(struct result **out, const struct record *record, struct slice line,
		  struct arena *arena, struct error *err)
{
	*out = ARENA_NEW(arena, struct result);
	if (codec_read(*out, result_fields, line, bases_of(record), arena) && is_whole(*out)) {
		(*out)->run = record;
		(*out)->has_recorded_commands |= !record->is_this_run && names_commands(*out);
		return 0;
	}
	return error_set(err, IN_FILE(path_join(arena, record->directory, RECORD_NAME)),
			 "damaged result: %.*s", (int)MIN(slice_chomp(line).len, 60), line.ptr);
}

/* `rest` starts at the member after the verdict. */
static double peek_run_started(struct slice rest)
{
	static const char key[] = "\"run_started\":";
	struct slice attempts;

	slice_cut(slice_skip(rest, rest.len > 0), ',', &attempts, &rest);
	/* The line's last byte ends the number. */
	return slice_starts_with(rest, key) && slice_ends_with(rest, "\n") &&
			       rest.len > sizeof(key) && is_digit(rest.ptr[strlen(key)]) ?
		       strtod(rest.ptr + strlen(key), NULL) :
		       0;
}

bool record_peek(struct result_header *out, struct slice line)
{
	static const char before[] = "{\"id\":\"", between[] = "\",\"verdict\":\"";
	const char *id_end = slice_find(line, slice_of(between));
	struct slice name;
	struct slice rest;

	if (!slice_starts_with(line, before) || !id_end || id_end < line.ptr + strlen(before))
		return false;
	out->key = slice_between(line.ptr + strlen(before), id_end);
	slice_cut(slice_between(id_end + strlen(between), slice_end(line)), '"', &name, &rest);
	out->was_attempted = slice_starts_with(rest, ",\"attempts\":");
	out->run_started = peek_run_started(rest);
	for (out->verdict = 0; verdict_names[out->verdict]; out->verdict++)
		if (slice_is(name, verdict_names[out->verdict]))
			return true;
	return false;
}

int record_open(struct record *out, struct slice *lines, const char *directory, const char *root,
		struct arena *arena, struct error *err)
{
	const char *path = path_join(arena, directory, RECORD_NAME);
	struct slice header;

	*out = (struct record){ .directory = path_absolute(arena, directory) };
	if (file_view(lines, path, arena, err) < 0)
		return -1;
	while (lines->len > 0 && !slice_ends_with(*lines, "\n"))
		lines->len--;
	if (!slice_next_line(lines, &header) ||
	    !codec_read(out, record_fields, header, (struct path_bases){ "", "" }, arena) ||
	    !out->root || out->version == 0)
		return error_set(err, AT_LINE(path, 1), "not a run record");
	if (out->version > RECORD_VERSION)
		return error_set(err, AT_LINE(path, 1),
				 "the record has format %u, which needs a later ttkit",
				 out->version);
	if (root)
		out->root = root;
	return 0;
}

static int read_whole(struct record *out, const char *directory, const char *root, bool is_this_run,
		      struct arena *arena, struct error *err)
{
	struct slice lines;

	if (history_find_run(&directory, directory, arena, err) < 0 ||
	    record_open(out, &lines, directory, root, arena, err) < 0)
		return -1;
	out->is_this_run = is_this_run;
	for (struct slice line; slice_next_line(&lines, &line);) {
		struct result *result;

		if (record_decode(&result, out, line, arena, err) < 0)
			return -1;
		VEC_PUSH(arena, &out->results, result);
	}
	return 0;
}

int record_read(struct record *out, const char *directory, const char *root, struct arena *arena,
		struct error *err)
{
	return read_whole(out, directory, root, false, arena, err);
}

int record_read_this_run(struct record *out, const char *directory, struct arena *arena,
			 struct error *err)
{
	return read_whole(out, directory, NULL, true, arena, err);
}

static int open_in(const char *directory, int flags)
{
	struct arena *arena = arena_new();
	const int fd = open(path_join(arena, directory, RECORD_NAME), flags | O_CLOEXEC, 0666);

	arena_free(arena);
	return fd;
}

int record_create(struct record *record, struct error *err)
{
	int fd = open_in(record->directory, O_WRONLY | O_CREAT | O_EXCL | O_APPEND);
	struct buffer header = { 0 };
	struct timespec now;

	if (fd < 0)
		return error_errno(err, IN_FILE(record->directory), "cannot start the run record");
	/* A file system without locks can still hold a run. */
	flock(fd, LOCK_EX);
	clock_gettime(CLOCK_REALTIME, &now);
	record->started = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
	record->version = RECORD_VERSION;
	record->name = path_base(record->directory);
	codec_write(&header, record_fields, record, bases_of(record));
	if (write_all(fd, buffer_slice(&header)) < 0) {
		error_errno(err, IN_FILE(record->directory), "cannot write the run record");
		close(fd);
		fd = -1;
	}
	buffer_release(&header);
	return fd;
}

bool record_is_live(const char *directory)
{
	const int fd = open_in(directory, O_RDONLY);

	if (fd < 0)
		return false;
	const bool is_live = flock(fd, LOCK_SH | LOCK_NB) < 0 && errno == EWOULDBLOCK;

	close(fd);
	return is_live;
}

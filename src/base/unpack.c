#include "base/unpack.h"

#include <stdint.h>
#include <unistd.h>

#include "base/file.h"
#include "base/write.h"

enum { PIECE_SIZE = 64 * 1024, MEGABYTE = 1 << 20, SHARE_OF_MEMORY = 4 };
enum { MAX_HELD_IN_MEMORY = 16 * MEGABYTE };
enum { MAX_MAGIC_LEN = sizeof("BZh91AY&SY") - 1 };

struct unpacker {
	const struct compression *compression;
	const struct decoder *decoder;
	void *state;
	bool is_in_stream;
	struct slice stored; /* what is in hand and not yet used */
	struct byte_source rest; /* no `read` once there is no more */
	char *piece; /* of `rest` */
	uint64_t used, given;
	struct location at;
};

static int refuse_damaged(struct location at, struct error *err)
{
	return error_set(err, at, CUT_OR_DAMAGED);
}

static int refuse_unbuilt(const struct compression *compression, struct location at,
			  struct error *err)
{
	return error_set(err, at, "needs %s compression, which this ttkit was built without",
			 compression->name);
}

static void release_state(void *object)
{
	struct unpacker *const self = object;

	if (self->state)
		self->decoder->release(self->state);
	self->state = NULL;
}

/* Afterwards nothing is in hand only at the end. */
static int refill(struct unpacker *self, struct error *err)
{
	if (self->stored.len > 0 || !self->rest.read)
		return 0;
	const ssize_t got = self->rest.read(self->rest.context, self->piece, PIECE_SIZE, err);

	if (got < 0)
		return -1;
	self->stored = (struct slice){ self->piece, (size_t)got };
	if (got == 0)
		self->rest.read = NULL;
	return 0;
}

/* Returns 1 at the start of a stream, 0 at the end of the file, or -1. */
static int start_stream(struct unpacker *self, struct error *err)
{
	for (;; self->stored = slice_skip(self->stored, 1)) {
		if (refill(self, err) < 0)
			return -1;
		if (self->stored.len == 0) {
			release_state(self);
			return 0;
		}
		if (*self->stored.ptr != '\0')
			break;
	}
	if (!may_start_stream(self->compression, *self->stored.ptr))
		return error_set(err, self->at,
				 "has more data after the end of a compressed stream");
	self->state = self->decoder->start(self->state);
	self->is_in_stream = true;
	return 1;
}

static int decode(struct unpacker *self, struct decoding *data, struct error *err)
{
	const size_t room = data->room;

	if (refill(self, err) < 0)
		return -1;
	data->in = self->stored;
	const enum decoded result = self->decoder->step(self->state, data);
	const bool has_moved = data->in.len < self->stored.len || data->room < room;

	if (result == DECODED_TOO_WIDE)
		return error_set(err, self->at,
				 "needs a window of more than %d MB to unpack; compress it again",
				 (1 << MAX_WINDOW_BITS) / MEGABYTE);
	if (result == DECODED_DAMAGE || (result == DECODED_SOME && !has_moved))
		return refuse_damaged(self->at, err);
	self->is_in_stream = result == DECODED_SOME;
	self->used += self->stored.len - data->in.len;
	self->given += room - data->room;
	self->stored = data->in;
	if (self->given > (uint64_t)MAX_MEGABYTES_AT_ANY_RATIO * MEGABYTE &&
	    self->given / MAX_UNPACKING_RATIO > self->used)
		return error_set(err, self->at,
				 "unpacks to more than %d MB and %d times its size, which is the "
				 "limit; unpack it yourself if it is meant to",
				 MAX_MEGABYTES_AT_ANY_RATIO, MAX_UNPACKING_RATIO);
	return 0;
}

static ssize_t read_unpacked(void *context, char *into, size_t size, struct error *err)
{
	struct unpacker *const self = context;
	struct decoding data = { .out = into, .room = size };
	const bool is_first = self->given == 0;

	if (!self->decoder)
		return refuse_unbuilt(self->compression, self->at, err);
	while (data.room > 0) {
		const int status = self->is_in_stream ? 1 : start_stream(self, err);

		if (status == 0)
			break;
		if (status < 0 || decode(self, &data, err) < 0)
			return -1;
	}
	/* So unpacking a text that has been unpacked does nothing, and callers need not track it.
	 */
	if (is_first && compression_of(slice_between(into, data.out)))
		return error_set(err, self->at, "is compressed twice; unpack it once");
	return data.out - into;
}

static struct byte_source unpacker_new_with_rest(struct slice start, struct byte_source rest,
						 const char *name, struct arena *arena)
{
	struct unpacker *const self = ARENA_NEW(arena, struct unpacker);
	const struct compression *const compression = compression_of(start);

	*self = (struct unpacker){
		.compression = compression,
		.decoder =
			rest.read ? compression->decoder : fastest_decoder(compression, start.len),
		.stored = start,
		.rest = rest,
		.piece = rest.read ? arena_text(arena, PIECE_SIZE) : NULL,
		.at = IN_FILE(name),
	};
	arena_defer(arena, release_state, self);
	return (struct byte_source){ read_unpacked, self };
}

struct byte_source unpacker_new(struct slice stored, const char *name, struct arena *arena)
{
	return unpacker_new_with_rest(stored, (struct byte_source){ 0 }, name, arena);
}

static bool ends_in_magic(struct slice start, const struct compression *compression)
{
	return start.len < MAX_MAGIC_LEN && memcmp(start.ptr, compression->magic,
						   MIN(start.len, strlen(compression->magic))) == 0;
}

/* A source that is replaced by an unpacker if its first bytes ask for one. */
struct sniffer {
	struct byte_source source;
	bool has_looked;
	const char *name;
	struct arena *arena;
};

/* Whether more bytes could yet show that a file which starts so is compressed. */
static bool is_undecided(struct slice start)
{
	for (const struct compression *each = compressions; each->name; each++)
		if (ends_in_magic(start, each))
			return true;
	return false;
}

static ssize_t read_sniffed(void *context, char *into, size_t size, struct error *err)
{
	struct sniffer *const self = context;
	struct byte_source *const source = &self->source;
	struct slice start = { into, 0 };

	if (self->has_looked)
		return source->read(source->context, into, size, err);
	self->has_looked = true;
	for (ssize_t got = 1; got > 0 && start.len < size && is_undecided(start);
	     start.len += (size_t)got)
		if ((got = source->read(source->context, into + start.len, size - start.len, err)) <
		    0)
			return -1;
	if (!compression_of(start))
		return refuse_if_only_magic(start, self->name, err) < 0 ? -1 : (ssize_t)start.len;
	*source = unpacker_new_with_rest(arena_slice(self->arena, start), *source, self->name,
					 self->arena);
	return source->read(source->context, into, size, err);
}

struct byte_source unpack_if_compressed(struct byte_source raw, const char *name,
					struct arena *arena)
{
	struct sniffer *const self = ARENA_NEW(arena, struct sniffer);

	*self = (struct sniffer){ raw, .name = name, .arena = arena };
	return (struct byte_source){ read_sniffed, self };
}

struct open_file {
	int fd;
	const char *name;
};

static ssize_t read_file(void *context, char *into, size_t size, struct error *err)
{
	const struct open_file *const file = context;
	const ssize_t got = read_some(file->fd, into, size);

	return got < 0 ? error_errno(err, IN_FILE(file->name), "cannot read") : got;
}

struct byte_source file_source(int fd, const char *name, struct arena *arena)
{
	struct open_file *const file = ARENA_NEW(arena, struct open_file);

	*file = (struct open_file){ fd, name };
	return unpack_if_compressed((struct byte_source){ read_file, file }, name, arena);
}

int refuse_if_only_magic(struct slice stored, const char *name, struct error *err)
{
	const struct compression *const named =
		name && stored.len < MAX_MAGIC_LEN ? compression_of_suffix(name) : NULL;

	return named && ends_in_magic(stored, named) ? refuse_damaged(IN_FILE(name), err) : 0;
}

/* Add to `content` until it has `len` bytes or the source ends. */
static int read_up_to(struct buffer *content, size_t len, struct byte_source source,
		      struct error *err)
{
	ssize_t got = 1;

	while (got > 0 && content->len < len) {
		const size_t size =
			MIN(len - content->len, MAX(content->len / 2, (size_t)PIECE_SIZE));

		got = source.read(source.context, buffer_reserve(content, size), size, err);
		content->len += (size_t)MAX(got, 0);
	}
	return got < 0 ? -1 : 0;
}

int unpack_start(struct slice *out, struct slice stored, size_t len, const char *name,
		 struct arena *arena, struct error *err)
{
	*out = stored;
	if (!compression_of(stored))
		return 0;
	struct arena *const scratch = arena_new();
	struct buffer content = { 0 };
	const int status = read_up_to(&content, len, unpacker_new(stored, name, scratch), err);

	if (status == 0)
		*out = buffer_finish(&content, arena);
	buffer_release(&content);
	arena_free(scratch);
	return status;
}

/* $TMPDIR may be in memory too. */
static size_t max_whole_len(void)
{
	return (size_t)sysconf(_SC_PHYS_PAGES) / SHARE_OF_MEMORY * (size_t)sysconf(_SC_PAGESIZE);
}

/* Write `piece` and then the rest of the source. */
static int write_rest(int fd, struct buffer *piece, struct byte_source source, const char *name,
		      struct error *err)
{
	const size_t limit = max_whole_len();

	for (size_t total = 0; piece->len > 0;) {
		total += piece->len;
		if (total >= limit)
			return error_set(err, IN_FILE(name),
					 "holds more than %zu MB, a quarter of this machine's "
					 "memory, and is needed whole; unpack it to a file first",
					 limit / MEGABYTE);
		if (write_all(fd, buffer_slice(piece)) < 0)
			return error_errno(err, IN_FILE(name), "cannot unpack into $TMPDIR");
		piece->len = 0;
		if (read_up_to(piece, MEGABYTE, source, err) < 0)
			return -1;
	}
	return 0;
}

static int view_in_scratch_file(struct slice *out, struct buffer *start, struct byte_source source,
				const char *name, struct arena *arena, struct error *err)
{
	const int fd = file_scratch(err);

	if (fd < 0)
		return -1;
	int status = write_rest(fd, start, source, name, err);

	lseek(fd, 0, SEEK_SET);
	if (status == 0)
		status = file_view_fd(out, fd, name, arena, err);
	close(fd);
	return status;
}

int unpack_whole(struct slice *text, const char *name, struct arena *arena, struct error *err)
{
	if (!compression_of(*text))
		return 0;
	struct arena *const scratch = arena_new();
	const struct byte_source source = unpacker_new(*text, name, scratch);
	struct buffer content = { 0 };
	int status = read_up_to(&content, MAX_HELD_IN_MEMORY, source, err);

	if (status == 0 && content.len < MAX_HELD_IN_MEMORY)
		*text = buffer_finish(&content, arena);
	else if (status == 0)
		status = view_in_scratch_file(text, &content, source, name, arena, err);
	buffer_release(&content);
	arena_free(scratch);
	return status;
}

int file_view_unpacked(struct slice *out, const char *path, struct arena *arena, struct error *err)
{
	if (file_view(out, path, arena, err) < 0 || refuse_if_only_magic(*out, path, err) < 0)
		return -1;
	return unpack_whole(out, path, arena, err);
}

int file_view_start(struct slice *out, const char *path, struct arena *arena, struct error *err)
{
	if (file_view_regular(out, path, arena, err) < 0)
		return -1;
	return unpack_start(out, *out, PIECE_SIZE, path, arena, err);
}

int unpack_verify(struct slice stored, const char *name, struct error *err)
{
	if (!compression_of(stored))
		return 0;
	struct arena *const arena = arena_new();
	const struct byte_source source = unpacker_new(stored, name, arena);
	char *const piece = arena_text(arena, PIECE_SIZE);
	ssize_t got;

	while ((got = source.read(source.context, piece, PIECE_SIZE, err)) > 0)
		continue;
	arena_free(arena);
	return (int)got;
}

int pack_whole(struct slice *text, const struct compression *compression, const char *name,
	       struct arena *arena, struct error *err)
{
	struct buffer packed = { 0 };

	if (!compression)
		return 0;
	if (!compression->pack)
		return refuse_unbuilt(compression, IN_FILE(name), err);
	compression->pack(&packed, *text);
	*text = buffer_finish(&packed, arena);
	return 0;
}

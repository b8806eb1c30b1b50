#include "table/binary/zip.h"

#include <libdeflate.h>
#include <limits.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/alloc.h"

/* The sizes of the records and the places of their fields, as in PKWARE's APPNOTE.TXT. */
enum {
	END_SIZE = 22,
	END_COUNT = 10,
	END_DIRECTORY = 16,
	MAX_COMMENT = 0xFFFF,
	LOCATOR_SIZE = 20,
	LOCATOR_END = 8,
	END64_SIZE = 56,
	END64_COUNT = 32,
	END64_DIRECTORY = 48,
	ENTRY_SIZE = 46,
	ENTRY_FLAGS = 8,
	ENTRY_METHOD = 10,
	ENTRY_CRC = 16,
	ENTRY_STORED_SIZE = 20,
	ENTRY_FULL_SIZE = 24,
	ENTRY_NAME = 28,
	ENTRY_EXTRA = 30,
	ENTRY_COMMENT = 32,
	ENTRY_LOCAL = 42,
	LOCAL_SIZE = 30,
	LOCAL_NAME = 26,
	LOCAL_EXTRA = 28,
};
enum { FLAG_ENCRYPTED = 1, METHOD_STORED = 0, METHOD_DEFLATED = 8, EXTRA_ZIP64 = 1 };
enum { MAX_DEFLATE_RATIO = 1032 };

static uint64_t field(const char *record, size_t place, size_t size)
{
	uint64_t number = 0;

	while (size-- > 0)
		number = number << CHAR_BIT | (unsigned char)record[place + size];
	return number;
}

static bool has_room(struct slice file, uint64_t offset, uint64_t size)
{
	return offset <= file.len && size <= file.len - offset;
}

/* NULL unless a record with that signature lies there. */
static const char *record_at(struct slice file, uint64_t offset, size_t size, const char *signature)
{
	return has_room(file, offset, size) &&
			       slice_starts_with(slice_skip(file, offset), signature) ?
		       file.ptr + offset :
		       NULL;
}

struct directory {
	uint64_t offset, count;
};

static bool find_directory(struct directory *out, struct slice file)
{
	const char *end = NULL;
	uint64_t at = 0;

	for (size_t comment = 0; !end && comment <= MAX_COMMENT; comment++) {
		at = file.len - END_SIZE - comment;
		end = record_at(file, at, END_SIZE, "PK\5\6");
	}
	if (!end)
		return false;
	const char *const locator = record_at(file, at - LOCATOR_SIZE, LOCATOR_SIZE, "PK\6\7");
	const char *const end64 =
		locator ? record_at(file, field(locator, LOCATOR_END, 8), END64_SIZE, "PK\6\6") :
			  NULL;

	*out = end64 ? (struct directory){ field(end64, END64_DIRECTORY, 8),
					   field(end64, END64_COUNT, 8) } :
		       (struct directory){ field(end, END_DIRECTORY, 4), field(end, END_COUNT, 2) };
	return true;
}

static struct slice zip64_fields(struct slice extra)
{
	while (extra.len >= 4 && field(extra.ptr, 2, 2) <= extra.len - 4) {
		const struct slice data = { extra.ptr + 4, field(extra.ptr, 2, 2) };

		if (field(extra.ptr, 0, 2) == EXTRA_ZIP64)
			return data;
		extra = slice_skip(extra, 4 + data.len);
	}
	return slice_of("");
}

/* A field that is all ones has its value among the wide ones, which keep this order. */
static uint64_t widened(const char *entry, size_t place, struct slice *wide)
{
	uint64_t number = field(entry, place, 4);

	if (number == UINT32_MAX && wide->len >= 8) {
		number = field(wide->ptr, 0, 8);
		*wide = slice_skip(*wide, 8);
	}
	return number;
}

/* Gives what is wrong, or NULL.  `*offset` moves on to the next entry. */
static const char *take_entry(struct zip_member *out, struct slice file, uint64_t *offset)
{
	const char *const entry = record_at(file, *offset, ENTRY_SIZE, "PK\1\2");

	if (!entry)
		return "the ZIP directory is damaged";
	const struct slice name = { entry + ENTRY_SIZE, field(entry, ENTRY_NAME, 2) };
	const size_t extra = field(entry, ENTRY_EXTRA, 2), method = field(entry, ENTRY_METHOD, 2);

	*offset += ENTRY_SIZE + name.len + extra + field(entry, ENTRY_COMMENT, 2);
	if (*offset > file.len)
		return "the ZIP directory is damaged";
	if (field(entry, ENTRY_FLAGS, 2) & FLAG_ENCRYPTED ||
	    (method != METHOD_STORED && method != METHOD_DEFLATED))
		return "a member is encrypted, or compressed other than by deflate";
	struct slice wide = zip64_fields((struct slice){ slice_end(name), extra });
	const uint64_t size = widened(entry, ENTRY_FULL_SIZE, &wide);
	const uint64_t stored_size = widened(entry, ENTRY_STORED_SIZE, &wide);
	uint64_t start = widened(entry, ENTRY_LOCAL, &wide);
	const char *const local = record_at(file, start, LOCAL_SIZE, "PK\3\4");

	if (local)
		start += LOCAL_SIZE + field(local, LOCAL_NAME, 2) + field(local, LOCAL_EXTRA, 2);
	if (!local || !has_room(file, start, stored_size) ||
	    (method == METHOD_STORED ? size != stored_size :
				       size / MAX_DEFLATE_RATIO > stored_size))
		return "a member is not where, or not as large as, the ZIP directory says";
	*out = (struct zip_member){ name,
				    { file.ptr + start, stored_size },
				    size,
				    (uint32_t)field(entry, ENTRY_CRC, 4),
				    method == METHOD_DEFLATED };
	return NULL;
}

int zip_list(struct zip_members *out, struct slice file, struct arena *arena, struct error *err)
{
	struct directory directory;
	size_t room = file.len;

	*out = (struct zip_members){ 0 };
	if (!find_directory(&directory, file))
		return error_set(err, NOWHERE, "it is no ZIP file, or is cut short");
	while (out->len < directory.count) {
		struct zip_member member;
		const char *const fault = take_entry(&member, file, &directory.offset);

		if (fault)
			return error_set(err, NOWHERE, "%s", fault);
		if (member.stored.len > room)
			return error_set(err, NOWHERE, "its members overlap");
		room -= member.stored.len;
		VEC_PUSH(arena, out, member);
	}
	if (record_at(file, directory.offset, ENTRY_SIZE, "PK\1\2"))
		return error_set(err, NOWHERE, "the ZIP directory has more members than it says");
	return 0;
}

static int damaged(struct error *err)
{
	return error_set(err, NOWHERE, "the member is damaged");
}

int zip_verify(const struct zip_member *member, struct error *err)
{
	return libdeflate_crc32(0, member->stored.ptr, member->stored.len) == member->crc ?
		       0 :
		       damaged(err);
}

struct zip_inflater {
	struct zip_member member;
	z_stream stream;
	uint64_t offset;
	uint32_t crc;
};

static void end_stream(void *stream)
{
	inflateEnd(stream);
}

struct zip_inflater *zip_inflater_new(const struct zip_member *member, struct arena *arena)
{
	struct zip_inflater *const inflater = ARENA_NEW(arena, struct zip_inflater);

	inflater->member = *member;
	inflater->stream.next_in = (const Bytef *)member->stored.ptr;
	if (inflateInit2(&inflater->stream, -MAX_WBITS) != Z_OK)
		out_of_memory();
	arena_defer(arena, end_stream, &inflater->stream);
	return inflater;
}

static bool inflate_next(struct zip_inflater *inflater, char *into, size_t size)
{
	const Bytef *const end = (const Bytef *)slice_end(inflater->member.stored);
	z_stream *const stream = &inflater->stream;
	int status = Z_OK;
	size_t left = size;

	stream->next_out = (Bytef *)into;
	while (left > 0 && status == Z_OK) {
		stream->avail_in = (uInt)MIN((size_t)(end - stream->next_in), UINT_MAX);
		stream->avail_out = (uInt)MIN(left, UINT_MAX);
		status = inflate(stream, Z_NO_FLUSH);
		left = size - (size_t)((char *)stream->next_out - into);
	}
	inflater->offset += size;
	inflater->crc = libdeflate_crc32(inflater->crc, into, size - left);
	return left == 0;
}

int zip_inflate(struct zip_inflater *inflater, uint64_t offset, char *into, size_t size,
		struct error *err)
{
	char skipped[4096];

	if (offset < inflater->offset) {
		inflateReset(&inflater->stream);
		inflater->stream.next_in = (const Bytef *)inflater->member.stored.ptr;
		inflater->offset = inflater->crc = 0;
	}
	while (inflater->offset < offset)
		if (!inflate_next(inflater, skipped,
				  MIN(offset - inflater->offset, sizeof(skipped))))
			return damaged(err);
	if (!inflate_next(inflater, into, size) ||
	    (inflater->offset == inflater->member.size && inflater->crc != inflater->member.crc))
		return damaged(err);
	return 0;
}

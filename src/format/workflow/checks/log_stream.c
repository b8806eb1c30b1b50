#include "format/workflow/checks/log_stream.h"

#include <stdlib.h>
#include <zlib.h>

#include "base/alloc.h"
#include "format/workflow/checks/opaque.h"

enum { PIECE = 1 << 16, TAR_BLOCK = 512, GZIP_WINDOW = MAX_WBITS + 16 };

/* Places in a tar header. */
enum { NAME_LEN = 100, SIZE_AT = 124, SIZE_LEN = 12, SUM_AT = 148, SUM_LEN = 8, TYPE_AT = 156 };

struct stream {
	gzFile file; /* which reads a plain file as it is */
	const char *name;
	char *piece, *inflated;
	const struct log_sink *sink;
	const char *fresh_log; /* the name of one that has given no text yet, or NULL */
	bool is_opaque;
	struct arena *arena;
	struct error *err;
};

static void start_log(struct stream *stream, const char *name)
{
	stream->fresh_log = name;
	stream->sink->start(stream->sink->context, name);
}

/* Hand a piece to the sink, unless its log turns out not to be text. */
static int deliver(struct stream *stream, struct slice piece)
{
	if (stream->fresh_log && piece.len > 0) {
		stream->is_opaque = refuse_opaque(piece, stream->fresh_log, stream->err) < 0;
		stream->fresh_log = NULL;
	}
	if (stream->is_opaque)
		return -1;
	stream->sink->take(stream->sink->context, piece);
	return 0;
}

static int damaged(const struct stream *stream)
{
	return error_set(stream->err, IN_FILE(stream->name), "is cut short or damaged");
}

/* Gives the length, which is less than `len` only at the end; or -1. */
static int read_piece(struct stream *stream, size_t len)
{
	const int got = gzread(stream->file, stream->piece, (unsigned)len);
	int problem;

	gzerror(stream->file, &problem);
	return got < 0 || problem != Z_OK ? damaged(stream) : got;
}

static int read_exactly(struct stream *stream, size_t len)
{
	return read_piece(stream, len) == (int)len ? 0 : damaged(stream);
}

static int skip(struct stream *stream, size_t len)
{
	for (size_t step; len > 0; len -= step)
		if (read_exactly(stream, step = MIN(len, PIECE)) < 0)
			return -1;
	return 0;
}

/* Gives zlib's last status. */
static int inflate_piece(struct stream *stream, z_stream *inflater, size_t len)
{
	int status;

	inflater->next_in = (Bytef *)stream->piece;
	inflater->avail_in = (uInt)len;
	do {
		inflater->next_out = (Bytef *)stream->inflated;
		inflater->avail_out = PIECE;
		status = inflate(inflater, Z_NO_FLUSH);
		if (deliver(stream,
			    (struct slice){ stream->inflated, PIECE - inflater->avail_out }) < 0)
			return Z_ERRNO;
		/* A log that was appended to is several gzip streams. */
		if (status == Z_STREAM_END)
			inflateReset(inflater);
	} while ((status == Z_OK && inflater->avail_out == 0) ||
		 (status >= Z_OK && status != Z_NEED_DICT && inflater->avail_in > 0));
	return status == Z_BUF_ERROR ? Z_OK : status;
}

static int read_member(struct stream *stream, const char *member, size_t size)
{
	z_stream inflater = { 0 };
	int status = Z_STREAM_END;

	if (inflateInit2(&inflater, GZIP_WINDOW) != Z_OK)
		out_of_memory();
	start_log(stream, arena_printf(stream->arena, "%s/%s", stream->name, member));
	for (size_t step; size > 0 && (status == Z_OK || status == Z_STREAM_END); size -= step) {
		step = MIN(size, PIECE);
		status = read_exactly(stream, step) < 0 ? Z_ERRNO :
							  inflate_piece(stream, &inflater, step);
	}
	inflateEnd(&inflater);
	if (stream->is_opaque)
		return -1;
	return status == Z_STREAM_END ? 0 : damaged(stream);
}

/* A name that is too long for its header comes before it, in GNU's way ('L') or in POSIX's. */
static int read_long_name(const char **name, struct stream *stream, char type, size_t size)
{
	if (size > PIECE || read_exactly(stream, size) < 0)
		return damaged(stream);
	const char *text = arena_string(stream->arena, (struct slice){ stream->piece, size });
	const char *path = strstr(text, " path=");

	if (type == 'L')
		*name = text;
	else if (path) {
		path += strlen(" path=");
		*name = arena_string(stream->arena, (struct slice){ path, strcspn(path, "\n") });
	}
	return 0;
}

/* The first header has been read. */
static int read_archive(struct stream *stream)
{
	const char *header = stream->piece, *long_name = NULL;
	size_t logs = 0;

	while (header[0] != '\0') {
		const char type = header[TYPE_AT];
		const char *digits =
			arena_string(stream->arena, (struct slice){ header + SIZE_AT, SIZE_LEN });
		const size_t size = strtoull(digits, NULL, 8);
		const char *name =
			long_name ? long_name :
				    arena_string(stream->arena, (struct slice){ header, NAME_LEN });
		const bool is_log =
			(type == '0' || type == '\0') && slice_ends_with(slice_of(name), ".log.gz");

		long_name = NULL;
		logs += is_log;
		const int status = type == 'L' || type == 'x' ?
					   read_long_name(&long_name, stream, type, size) :
				   is_log ? read_member(stream, name, size) :
					    skip(stream, size);

		if (status < 0 || skip(stream, -size % TAR_BLOCK) < 0 ||
		    read_exactly(stream, TAR_BLOCK) < 0)
			return -1;
	}
	return logs ? 0 : error_set(stream->err, IN_FILE(stream->name), "holds no *.log.gz");
}

/* By its checksum, since the oldest format has no magic word. */
static bool is_tar_header(const char *block)
{
	char digits[SUM_LEN + 1] = "";
	unsigned long sum = 0;

	memcpy(digits, block + SUM_AT, SUM_LEN);
	for (size_t i = 0; i < TAR_BLOCK; i++)
		sum += i >= SUM_AT && i < SUM_AT + SUM_LEN ? ' ' : (unsigned char)block[i];
	return memchr(block, '\0', TAR_BLOCK) && strtoul(digits, NULL, 8) == sum;
}

/* Only its name tells an empty or damaged archive from a log. */
static bool is_named_as_tar(const char *name)
{
	return slice_ends_with(slice_of(name), ".tar") ||
	       slice_ends_with(slice_of(name), ".tar.gz") ||
	       slice_ends_with(slice_of(name), ".tgz");
}

static int read_file(struct stream *stream)
{
	int len = read_piece(stream, TAR_BLOCK);

	if (len == TAR_BLOCK &&
	    (is_tar_header(stream->piece) ||
	     (is_named_as_tar(stream->name) && memchr(stream->piece, '\0', TAR_BLOCK))))
		return read_archive(stream);
	start_log(stream, stream->name);
	for (; len > 0; len = read_piece(stream, PIECE))
		if (deliver(stream, (struct slice){ stream->piece, (size_t)len }) < 0)
			return -1;
	return len;
}

int log_stream(const char *path, const char *name, const struct log_sink *sink, struct arena *arena,
	       struct error *err)
{
	struct stream stream = {
		.file = gzopen(path, "rbe"),
		.name = name,
		.piece = arena_text(arena, PIECE),
		.inflated = arena_text(arena, PIECE),
		.sink = sink,
		.arena = arena,
		.err = err,
	};

	if (!stream.file)
		return error_errno(err, IN_FILE(name), "cannot open");
	const int status = read_file(&stream);

	gzclose(stream.file);
	return stream.is_opaque ? -1 : status == 0;
}

/* ttkit-unpack: write all that a compressed file or a tar file holds, as the stream of unpacked.h.
 * It is a program of its own so that the others start without libarchive. */
#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>
#include <zlib.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/write.h"
#include "format/workflow/checks/unpacked.h"

#define GZIP_MAGIC "\x1f\x8b"

enum { MAX_NESTING = 4 };

/* The bytes of a file, or of the current member of an archive.  zlib inflates gzip on their way to
 * libarchive, which would not verify its checksums. */
struct input {
	int fd;
	struct archive *archive; /* NULL for the file */
	z_stream gzip; /* `next_in` and `avail_in` are what is left of `stored`, gzip or not */
	bool is_gzip, is_in_stream, has_trailing_data;
	int64_t given_len;
	int64_t content_len; /* up to the last byte so far that is not the zero of padding */
	unsigned char stored[UNPACKED_MAX_LEN], inflated[UNPACKED_MAX_LEN];
};

static void emit(enum unpacked_kind kind, struct slice bytes)
{
	const struct unpacked_header header = { kind, (uint32_t)MIN(bytes.len, UNPACKED_MAX_LEN) };

	fwrite(&header, sizeof(header), 1, stdout);
	fwrite(bytes.ptr, 1, header.len, stdout);
}

static int damaged(const char *how)
{
	emit(UNPACKED_DAMAGE, slice_of(how ? how : "is cut short or damaged"));
	return -1;
}

/* Returns how many stored bytes are waiting, which is 0 only at the end; or -1. */
static la_ssize_t refill(struct input *input)
{
	if (input->gzip.avail_in > 0)
		return input->gzip.avail_in;
	const la_ssize_t len =
		input->archive ?
			archive_read_data(input->archive, input->stored, sizeof(input->stored)) :
			read_some(input->fd, input->stored, sizeof(input->stored));

	input->gzip.next_in = input->stored;
	input->gzip.avail_in = (uInt)MAX(len, 0);
	return len;
}

/* Streams may follow one another, as in a log that was appended to, and zeros may pad them. */
static la_ssize_t inflate_block(struct input *input)
{
	z_stream *gzip = &input->gzip;

	gzip->next_out = input->inflated;
	gzip->avail_out = sizeof(input->inflated);
	while (gzip->next_out == input->inflated && !input->has_trailing_data) {
		const la_ssize_t waiting = refill(input);

		if (waiting < 0 || (waiting == 0 && !input->is_in_stream))
			return waiting;
		if (!input->is_in_stream && *gzip->next_in != GZIP_MAGIC[0]) {
			input->has_trailing_data = *gzip->next_in++ != 0;
			gzip->avail_in--;
			continue;
		}
		const int status = inflate(gzip, Z_NO_FLUSH);

		input->is_in_stream = status != Z_STREAM_END;
		if (status == Z_STREAM_END ? inflateReset(gzip) != Z_OK : status != Z_OK)
			return -1;
	}
	return gzip->next_out - input->inflated;
}

static la_ssize_t read_block(struct archive *reader, void *context, const void **block)
{
	struct input *input = context;
	const la_ssize_t len = input->is_gzip ? inflate_block(input) : refill(input);
	const unsigned char *bytes = input->is_gzip ? input->inflated : input->stored;
	la_ssize_t content = len;

	(void)reader;
	*block = bytes;
	if (!input->is_gzip)
		input->gzip.avail_in = 0;
	while (content > 0 && bytes[content - 1] == 0)
		content--;
	if (content > 0)
		input->content_len = input->given_len + content;
	input->given_len += MAX(len, 0);
	return len < 0 ? ARCHIVE_FATAL : len;
}

static struct input *input_new(int fd, struct archive *outer, struct arena *arena)
{
	enum { GZIP_WINDOW = MAX_WBITS + 16 };
	struct input *input = ARENA_NEW(arena, struct input);

	input->fd = fd;
	input->archive = outer;
	if (inflateInit2(&input->gzip, GZIP_WINDOW) != Z_OK)
		out_of_memory();
	input->is_gzip =
		refill(input) > 1 && memcmp(input->stored, GZIP_MAGIC, strlen(GZIP_MAGIC)) == 0;
	return input;
}

/* The filters are named, since for some others libarchive would start a program. */
static struct archive *reader_new(void)
{
	struct archive *reader = archive_read_new();

	if (!reader)
		out_of_memory();
	archive_read_support_filter_gzip(reader);
	archive_read_support_filter_bzip2(reader);
	archive_read_support_filter_xz(reader);
	archive_read_support_filter_zstd(reader);
	archive_read_support_format_tar(reader);
	archive_read_support_format_raw(reader);
	archive_read_support_format_empty(reader);
	archive_read_set_format_option(reader, "tar", "read_concatenated_archives", "1");
	return reader;
}

static int copy_file(struct archive *reader, const char *name, struct arena *arena)
{
	char *block = arena_text(arena, UNPACKED_MAX_LEN);
	la_ssize_t len;

	emit(UNPACKED_FILE, slice_of(name));
	while ((len = archive_read_data(reader, block, UNPACKED_MAX_LEN)) > 0)
		emit(UNPACKED_DATA, (struct slice){ block, (size_t)len });
	return len < 0 ? damaged(NULL) : 0;
}

/* libarchive stops without a word at what follows a compressed stream. */
static int check_end(struct archive *reader, struct input *input)
{
	const int64_t used = archive_filter_bytes(reader, -1);
	const void *block;
	la_ssize_t len;

	while ((len = read_block(reader, input, &block)) > 0)
		continue;
	if (len < 0)
		return damaged(NULL);
	return input->has_trailing_data || input->content_len > used ?
		       damaged("has more data after the end of a compressed stream") :
		       0;
}

static int unpack(int fd, struct archive *outer, const char *name, int depth);

static int unpack_entries(struct archive *reader, const char *name, int depth, struct arena *arena)
{
	struct archive_entry *entry;
	int status;

	/* A warning is about a name that the locale cannot spell, or the like. */
	while ((status = archive_read_next_header(reader, &entry)) == ARCHIVE_OK ||
	       status == ARCHIVE_WARN) {
		const char *member =
			archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";

		if (archive_format(reader) == ARCHIVE_FORMAT_RAW)
			return copy_file(reader, name, arena);
		if (archive_entry_filetype(entry) == AE_IFREG &&
		    unpack(-1, reader,
			   *name ? arena_printf(arena, "%s/%s", name, member) :
				   arena_strdup(arena, member),
			   depth + 1) < 0)
			return -1;
	}
	if (status != ARCHIVE_EOF)
		return damaged(NULL);
	if (archive_format(reader) == ARCHIVE_FORMAT_EMPTY)
		emit(UNPACKED_FILE, slice_of(name));
	return 0;
}

/* Unpack the current member of `outer` or, if that is NULL, the file `fd`. */
static int unpack(int fd, struct archive *outer, const char *name, int depth)
{
	if (depth > MAX_NESTING)
		return damaged("has archives within archives too deep");
	struct arena *arena = arena_new();
	struct input *input = input_new(fd, outer, arena);
	struct archive *reader = reader_new();
	int status = archive_read_open(reader, input, NULL, read_block, NULL) == ARCHIVE_OK ?
			     unpack_entries(reader, name, depth, arena) :
			     damaged(NULL);

	if (status == 0)
		status = check_end(reader, input);
	archive_read_free(reader);
	inflateEnd(&input->gzip);
	arena_free(arena);
	return status;
}

int main(int argc, char **argv)
{
	struct error err;

	(void)argv;
	if (argc != 1 || isatty(STDIN_FILENO)) {
		message(NOWHERE, "the other ttkit programs run this as: ttkit-unpack <FILE");
		return STATUS_TROUBLE;
	}
	if (unpack(STDIN_FILENO, NULL, "", 0) == 0)
		emit(UNPACKED_END, slice_of(""));
	return stream_close(stdout, "-", &err) < 0 ? error_report(&err) : STATUS_SAME;
}

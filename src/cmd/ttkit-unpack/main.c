/* ttkit-unpack: write all that a compressed file or a tar file holds, as the stream of unpacked.h.
 * It is a program of its own so that the others start without libarchive. */
#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/write.h"
#include "format/workflow/checks/unpacked.h"

enum { MAX_NESTING = 4 };

/* The bytes of a file, or of the current member of an archive. */
struct input {
	int fd;
	struct archive *archive; /* NULL for the file */
	int64_t read_len;
	int64_t content_len; /* up to the last byte so far that is not the zero of padding */
	char block[UNPACKED_MAX_LEN];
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

static la_ssize_t read_block(struct archive *reader, void *context, const void **block)
{
	struct input *input = context;
	const la_ssize_t len =
		input->archive ?
			archive_read_data(input->archive, input->block, sizeof(input->block)) :
			read_some(input->fd, input->block, sizeof(input->block));
	la_ssize_t content = len;

	(void)reader;
	*block = input->block;
	while (content > 0 && input->block[content - 1] == '\0')
		content--;
	if (content > 0)
		input->content_len = input->read_len + content;
	input->read_len += MAX(len, 0);
	return len < 0 ? ARCHIVE_FATAL : len;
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
	return input->content_len > used ?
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
	struct input *input = ARENA_NEW(arena, struct input);
	struct archive *reader = reader_new();

	input->fd = fd;
	input->archive = outer;
	int status = archive_read_open(reader, input, NULL, read_block, NULL) == ARCHIVE_OK ?
			     unpack_entries(reader, name, depth, arena) :
			     damaged(NULL);

	if (status == 0)
		status = check_end(reader, input);
	archive_read_free(reader);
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

/* ttkit-unpack: write all that a tar file holds, as the stream of unpacked.h.
 * It is a program of its own so that the others start without libarchive. */
#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/unpack.h"
#include "base/write.h"
#include "format/workflow/checks/unpacked.h"

enum { MAX_NESTING = 4 };

/* What a file, or the current member of an archive, holds.  It is unpacked before libarchive sees
 * it, which would not verify gzip's checksums. */
struct input {
	struct byte_source source;
	struct error err; /* empty unless the source has failed */
	int64_t given_len;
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
	emit(UNPACKED_DAMAGE, slice_of(how));
	return -1;
}

static int failed(const struct input *input)
{
	return damaged(*input->err.message ? input->err.message : CUT_OR_DAMAGED);
}

static ssize_t read_member(void *archive, char *into, size_t size, struct error *err)
{
	const la_ssize_t len = archive_read_data(archive, into, size);

	return len < 0 ? error_set(err, NOWHERE, CUT_OR_DAMAGED) : len;
}

static la_ssize_t read_block(struct archive *reader, void *context, const void **block)
{
	struct input *input = context;
	const ssize_t len = *input->err.message ?
				    -1 :
				    input->source.read(input->source.context, input->block,
						       sizeof(input->block), &input->err);
	ssize_t content = len;

	(void)reader;
	*block = input->block;
	while (content > 0 && input->block[content - 1] == 0)
		content--;
	if (content > 0)
		input->content_len = input->given_len + content;
	input->given_len += MAX(len, 0);
	return len < 0 ? ARCHIVE_FATAL : len;
}

static struct archive *reader_new(void)
{
	struct archive *reader = archive_read_new();

	if (!reader)
		out_of_memory();
	archive_read_support_format_tar(reader);
	archive_read_support_format_raw(reader);
	archive_read_support_format_empty(reader);
	archive_read_set_format_option(reader, "tar", "read_concatenated_archives", "1");
	return reader;
}

static int copy_file(struct archive *reader, const struct input *input, const char *name,
		     struct arena *arena)
{
	char *block = arena_text(arena, UNPACKED_MAX_LEN);
	la_ssize_t len;

	emit(UNPACKED_FILE, slice_of(name));
	while ((len = archive_read_data(reader, block, UNPACKED_MAX_LEN)) > 0)
		emit(UNPACKED_DATA, (struct slice){ block, (size_t)len });
	return len < 0 ? failed(input) : 0;
}

/* A checksum comes after the archive, and libarchive stops without a word at what follows that. */
static int check_end(struct archive *reader, struct input *input)
{
	const int64_t used = archive_filter_bytes(reader, -1);
	const void *block;
	la_ssize_t len;

	while ((len = read_block(reader, input, &block)) > 0)
		continue;
	if (len < 0)
		return failed(input);
	return input->content_len > used ? damaged("has more data after the end of an archive") : 0;
}

static int unpack(struct archive *outer, const char *name, int depth);

static int unpack_entries(struct archive *reader, const struct input *input, const char *name,
			  int depth, struct arena *arena)
{
	struct archive_entry *entry;
	int status;

	/* A warning is about a name that the locale cannot spell, or the like. */
	while ((status = archive_read_next_header(reader, &entry)) == ARCHIVE_OK ||
	       status == ARCHIVE_WARN) {
		const char *member =
			archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "?";

		if (archive_format(reader) == ARCHIVE_FORMAT_RAW)
			return copy_file(reader, input, name, arena);
		if (archive_entry_filetype(entry) == AE_IFREG &&
		    unpack(reader,
			   *name ? arena_printf(arena, "%s/%s", name, member) :
				   arena_strdup(arena, member),
			   depth + 1) < 0)
			return -1;
	}
	if (status != ARCHIVE_EOF)
		return failed(input);
	if (archive_format(reader) == ARCHIVE_FORMAT_EMPTY)
		emit(UNPACKED_FILE, slice_of(name));
	return 0;
}

/* Unpack the current member of `outer` or, if that is NULL, standard input. */
static int unpack(struct archive *outer, const char *name, int depth)
{
	if (depth > MAX_NESTING)
		return damaged("has archives within archives too deep");
	struct arena *arena = arena_new();
	struct input *input = ARENA_NEW(arena, struct input);
	struct archive *reader = reader_new();

	input->source = outer ? unpack_if_compressed((struct byte_source){ read_member, outer },
						     NULL, arena) :
				file_source(STDIN_FILENO, NULL, arena);
	int status = archive_read_open(reader, input, NULL, read_block, NULL) == ARCHIVE_OK ?
			     unpack_entries(reader, input, name, depth, arena) :
			     failed(input);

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
	if (unpack(NULL, "", 0) == 0)
		emit(UNPACKED_END, slice_of(""));
	return stream_close(stdout, "-", &err) < 0 ? error_report(&err) : STATUS_SAME;
}

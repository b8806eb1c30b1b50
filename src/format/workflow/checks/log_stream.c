#include "format/workflow/checks/log_stream.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/ascii.h"
#include "base/path.h"
#include "base/unpack.h"
#include "format/workflow/checks/opaque.h"
#include "format/workflow/checks/unpacked.h"
#include "process/helper_path.h"
#include "process/process.h"

#define HELPER "ttkit-unpack"

struct reader {
	const char *name;
	const char *log; /* the one that is being read; NULL in a member that is no log */
	size_t log_count;
	bool is_at_start; /* of the log */
	char *piece;
	int failure; /* what log_stream() gives if reading fails */
	const struct log_sink *sink;
	struct arena *arena;
	struct error *err;
};

/* As in run.log, run.log.1.gz, slurm.out and job.err. */
static bool is_named_as_log(const char *member, struct arena *arena)
{
	static const char *const marks[] = { "log", "out", "err", "stdout", "stderr", NULL };
	const struct strings parts =
		strings_split(arena, lower_case(arena, path_base(member)), ".");

	for (size_t i = parts.len > 1 ? 1 : 0; i < parts.len; i++)
		if (slice_is_among(slice_of(parts.items[i]), marks))
			return true;
	return false;
}

/* `member` is empty for a file that is in no archive. */
static void start_file(struct reader *reader, const char *member)
{
	reader->log = NULL;
	if (*member && !is_named_as_log(member, reader->arena)) {
		strings_add(reader->arena, reader->sink->left_out, member);
		return;
	}
	reader->log =
		*member ? arena_printf(reader->arena, "%s/%s", reader->name, member) : reader->name;
	reader->log_count++;
	reader->is_at_start = true;
	reader->sink->start(reader->sink->context, reader->log);
}

/* Hand a piece to the sink, unless its log turns out not to be text. */
static int deliver(struct reader *reader, struct slice piece)
{
	if (!reader->log)
		return 0;
	if ((reader->is_at_start && refuse_opaque(piece, reader->log, reader->err) < 0) ||
	    refuse_appended_stream(piece, reader->log, reader->err) < 0)
		return -1;
	reader->is_at_start = false;
	reader->sink->take(reader->sink->context, piece);
	return 0;
}

/* These give what log_stream() does. */

/* `got` bytes of it are in the reader's piece. */
static int read_single(struct reader *reader, struct byte_source source, ssize_t got)
{
	start_file(reader, "");
	for (; got > 0;
	     got = source.read(source.context, reader->piece, UNPACKED_MAX_LEN, reader->err))
		if (deliver(reader, (struct slice){ reader->piece, (size_t)got }) < 0)
			return -1;
	return got < 0 ? reader->failure : 1;
}

#ifdef HAVE_ARCHIVE
static int read_unpacked(struct reader *reader, FILE *stream)
{
	const struct location at = IN_FILE(reader->name);
	struct unpacked_header header;

	while (fread(&header, sizeof(header), 1, stream) == 1 && header.len <= UNPACKED_MAX_LEN &&
	       fread(reader->piece, 1, header.len, stream) == header.len) {
		const struct slice bytes = { reader->piece, header.len };

		if (header.kind == UNPACKED_DAMAGE) {
			error_format(reader->err, at, 0, "%.*s", SLICE_ARG(bytes));
			return 0;
		}
		if (header.kind == UNPACKED_END) {
			error_format(reader->err, at, 0, "holds no log, such as *.log or *.log.gz");
			return reader->log_count > 0;
		}
		if (header.kind == UNPACKED_FILE)
			start_file(reader, arena_string(reader->arena, bytes));
		else if (deliver(reader, bytes) < 0)
			return -1;
	}
	return error_set(reader->err, at, "cannot be read: " HELPER " stopped before the end");
}

static int read_archive(struct reader *reader, int fd)
{
	struct process process;
	int ends[2];

	lseek(fd, 0, SEEK_SET);
	if (pipe2(ends, O_CLOEXEC) < 0)
		return error_errno(reader->err, NOWHERE, "cannot make a pipe");
	struct command command = { .input = STREAM_DESCRIPTOR(fd),
				   .output = STREAM_DESCRIPTOR(ends[1]) };
	FILE *stream = fdopen(ends[0], "r");

	if (!stream)
		out_of_memory();
	strings_add(reader->arena, &command.argv, helper_path(HELPER, reader->arena));
	const bool has_started = process_start(&process, &command, reader->err) == 0;

	close(ends[1]);
	const int status = has_started ? read_unpacked(reader, stream) : -1;

	/* If it has more to write, this ends it. */
	fclose(stream);
	if (has_started)
		process_wait(&process);
	return status;
}
#else
static int read_archive(struct reader *reader, int fd)
{
	(void)fd;
	return error_set(reader->err, IN_FILE(reader->name),
			 "is a tar file, and this ttkit was built without libarchive");
}
#endif

/* A header starts with a name and NULs, and has its checksum in octal.  An empty archive is NULs.
 */
static bool may_be_tar(struct slice start)
{
	enum { HEADER_LEN = 512, CHECKSUM_DIGIT = 152 };

	return start.len >= HEADER_LEN && memchr(start.ptr, '\0', HEADER_LEN) &&
	       (is_digit(start.ptr[CHECKSUM_DIGIT]) || !start.ptr[CHECKSUM_DIGIT]);
}

/* A compressed file that our decoder refuses is damaged, which is the program's failure. */
static int failure_for(int fd)
{
	char start[16];
	const ssize_t len = pread(fd, start, sizeof(start), 0);
	const struct compression *const compression =
		compression_of((struct slice){ start, (size_t)MAX(len, 0) });

	return len < 0 || (compression && !compression->decoder) ? -1 : 0;
}

int log_stream(const char *path, const char *name, const struct log_sink *sink, struct arena *arena,
	       struct error *err)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return error_errno(err, IN_FILE(name), "cannot open");
	struct reader reader = {
		name, .piece = arena_text(arena, UNPACKED_MAX_LEN), failure_for(fd), sink, arena,
		err
	};
	const struct byte_source source = file_source(fd, name, arena);
	const ssize_t got = source.read(source.context, reader.piece, UNPACKED_MAX_LEN, err);
	const int status = may_be_tar((struct slice){ reader.piece, (size_t)MAX(got, 0) }) ?
				   read_archive(&reader, fd) :
				   read_single(&reader, source, got);

	close(fd);
	return status;
}

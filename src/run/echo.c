#include "run/echo.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/escape.h"

enum { BLOCK_SIZE = 64 * 1024 };

static void print_lines(const char *id, struct slice text)
{
	for (struct slice line; slice_next_line(&text, &line);) {
		escape_terminal(stdout, slice_of(id));
		fputs("| ", stdout);
		escape_terminal(stdout, slice_chomp(line));
		putchar('\n');
		/* Other workers write here too, so each write is a whole line. */
		fflush(stdout);
	}
}

/* Copy a block at most, and return its length. */
static size_t copy_block(const char *id, const struct stream *stream, off_t from, bool is_final)
{
	const int flags =
		O_RDONLY | O_CLOEXEC | O_NONBLOCK; /* the test may have put a FIFO there */
	const int fd = stream->kind == STREAM_FILE ? open(stream->path, flags) : -1;
	char block[BLOCK_SIZE];

	if (fd < 0)
		return 0;
	const ssize_t got = pread(fd, block, sizeof(block), from);
	struct slice text = { block, got > 0 ? (size_t)got : 0 };
	const char *newline = memrchr(text.ptr, '\n', text.len);

	close(fd);
	if (newline)
		text = slice_between(block, newline + 1);
	else if (!is_final && text.len < sizeof(block))
		text.len = 0;
	print_lines(id, text);
	return text.len;
}

static bool copy_both(struct echo *echo, bool is_final)
{
	const size_t output =
		copy_block(echo->id, &echo->command->output, echo->copied[0], is_final);
	const size_t errors =
		copy_block(echo->id, &echo->command->errors, echo->copied[1], is_final);

	echo->copied[0] += (off_t)output;
	echo->copied[1] += (off_t)errors;
	return output + errors > 0;
}

void echo_lines(void *echo)
{
	if (((struct echo *)echo)->command)
		copy_both(echo, false);
}

void echo_finish(struct echo *echo)
{
	while (echo->command && copy_both(echo, true))
		continue;
	*echo = (struct echo){ 0 };
}

#include "compare/text/row_shape.h"

#include <stdint.h>

#include "base/ascii.h"
#include "base/macros.h"

/* Every line under a column rule comes here, so its bytes are looked at side by side.  A comparison
 * gives -1 in each lane where it holds, and bytes beyond ASCII are negative. */
typedef signed char lanes __attribute__((vector_size(16)));

/* Few enough that a count of them fits a byte. */
enum { PIECE_BYTES = 15 * sizeof(lanes) };

struct tally {
	size_t marks, starts, words, numbers;
	size_t digits, unusual; /* only whether there are any */
};

static lanes lanes_at(const char *at)
{
	lanes bytes;

	memcpy(&bytes, at, sizeof(bytes));
	return bytes;
}

static size_t sum_of_lanes(lanes counts)
{
	uint64_t halves[2];

	memcpy(halves, &counts, sizeof(halves));
	return (size_t)((halves[0] + halves[1]) * UINT64_C(0x0101010101010101) >> 56);
}

static lanes gaps_in(lanes bytes, signed char mark)
{
	return (bytes == ' ') | (bytes == '\t') | (bytes == '"') | (bytes == mark);
}

/* `before` is the byte before the piece. */
static void tally_piece(struct tally *tally, struct slice piece, char before, signed char mark)
{
	char padded[1 + PIECE_BYTES + sizeof(lanes)];
	lanes marks = { 0 }, starts = { 0 }, words = { 0 }, numbers = { 0 };
	lanes digits = { 0 }, unusual = { 0 };

	padded[0] = before;
	memcpy(padded + 1, piece.ptr, piece.len);
	memset(padded + 1 + piece.len, ' ', sizeof(lanes));
	for (size_t at = 0; at < piece.len; at += sizeof(lanes)) {
		const lanes bytes = lanes_at(padded + 1 + at);
		const lanes first = gaps_in(lanes_at(padded + at), mark) & ~gaps_in(bytes, mark);
		const lanes up_to_nine = bytes < ':';

		marks -= bytes == mark;
		starts -= first;
		words -= first & ((bytes > '@') | (bytes < 0));
		numbers -= first & (bytes > '*') & up_to_nine;
		digits |= (bytes > '/') & up_to_nine;
		unusual |= (bytes == '"') | ((bytes < ' ') & (bytes != '\t'));
	}
	tally->marks += sum_of_lanes(marks);
	tally->starts += sum_of_lanes(starts);
	tally->words += sum_of_lanes(words);
	tally->numbers += sum_of_lanes(numbers);
	tally->digits += sum_of_lanes(-digits);
	tally->unusual += sum_of_lanes(-unusual);
}

static bool starts_with_word(struct slice line, char separator)
{
	for (const char *at = line.ptr; at < slice_end(line); at++)
		if (!is_blank(*at) && *at != separator && *at != '"')
			return !is_digit(*at) && !is_sign(*at) && *at != '.' && *at != '(' &&
			       *at != '[';
	return false;
}

static bool ends_in(struct slice line, struct slice separator)
{
	while (line.len > 0 && line.ptr[line.len - 1] == ' ')
		line.len--;
	return separator.len > 0 && slice_ends_with(line, separator.ptr);
}

struct row_shape row_shape_of(struct slice line, const char *separator)
{
	const struct fields cells = cells_of(line, separator);
	const char *const mark = cells.separator.len > 0 ? separator : " ";
	struct tally tally = { 0 };

	line = slice_chomp(line);
	for (size_t at = 0; at < line.len; at += PIECE_BYTES)
		tally_piece(&tally,
			    (struct slice){ line.ptr + at, MIN(line.len - at, PIECE_BYTES) },
			    *(at > 0 ? line.ptr + at - 1 : " "), (signed char)*mark);
	/* The padding would count as separators that are spaces. */
	const bool is_plain = !tally.unusual && !mark[1] && !slice_is(cells.separator, " ");
	const size_t plain_count = cells.separator.len > 0 ? tally.marks + 1 : tally.starts;

	return (struct row_shape){
		.cells = is_plain ? plain_count : fields_count(cells),
		.words = tally.words,
		.numbers = tally.digits ? tally.numbers : 0,
		.starts_with_word = starts_with_word(line, *mark),
		.ends_in_separator = ends_in(line, cells.separator),
	};
}

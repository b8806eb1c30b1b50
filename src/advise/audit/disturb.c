#include "advise/audit/disturb.h"

#include <math.h>

#include "base/ascii.h"
#include "base/hash.h"
#include "number/scan.h"

/* Each change costs a comparison, so a large file gets fewer. */
enum { LEAST_CHANGES = 8, MOST_CHANGES = 30, BYTES_PER_FILE = 256 * 1024, MOST_DECIMALS = 30 };

enum change_kind { CHANGE_NUMBER, CHANGE_LETTER, REMOVE_LINE, CHANGE_KINDS };

static const double share_changed = 0.01;

static size_t draw(uint64_t *seed, size_t bound)
{
	*seed = hash_more(*seed, slice_of("next"));
	return (size_t)(*seed % bound);
}

/* These two append a wrong text for a part of `line`, and give that part: none if there is none. */

static struct slice change_number(struct buffer *out, struct slice line, uint64_t *seed)
{
	struct number_scanner scanner = number_scanner_for(line);
	struct decimal number, chosen = { 0 };

	for (size_t count = 0; scan_number(&scanner, &number);)
		if (number.kind == DECIMAL_FINITE && number.decimals <= MOST_DECIMALS &&
		    draw(seed, ++count) == 0)
			chosen = number;
	if (!chosen.text.ptr)
		return chosen.text;
	const double size = fabs(decimal_to_double(&chosen));

	buffer_add(out, slice_between(chosen.text.ptr, chosen.body.ptr));
	buffer_printf(out, chosen.has_exponent ? "%.*e" : "%.*f", (int)chosen.decimals,
		      size + fmax(size * share_changed, pow(10, (double)chosen.last_place)));
	return chosen.text;
}

static struct slice change_letter(struct buffer *out, struct slice line, uint64_t *seed)
{
	const char *letter = NULL;

	for (size_t i = 0, count = 0; i < line.len; i++)
		if (is_letter(line.ptr[i]) && draw(seed, ++count) == 0)
			letter = &line.ptr[i];
	if (letter)
		buffer_add_char(out, *letter == 'q' ? 'j' : 'q');
	return (struct slice){ letter, letter ? 1 : 0 };
}

/* Returns whether a number was to be changed, and the line had one. */
static bool add_disturbed(struct buffer *out, struct slice text, struct slice line,
			  enum change_kind kind, uint64_t *seed)
{
	struct buffer wrong = { 0 };
	struct slice part = { 0 };

	if (kind == CHANGE_NUMBER)
		part = change_number(&wrong, line, seed);
	const bool is_number = part.ptr != NULL;

	if (!part.ptr && kind != REMOVE_LINE)
		part = change_letter(&wrong, line, seed);
	if (!part.ptr && kind == CHANGE_LETTER)
		part = change_number(&wrong, line, seed);
	if (!part.ptr)
		part = line;
	buffer_add(out, slice_between(text.ptr, part.ptr));
	buffer_add(out, buffer_slice(&wrong));
	buffer_add(out, slice_between(slice_end(part), slice_end(text)));
	buffer_release(&wrong);
	return is_number;
}

struct blindness disturb(struct comparer *comparer, const struct compare_spec *spec,
			 struct slice standard, const struct filter_trace *trace)
{
	const size_t lines = trace->line_count;
	const size_t affordable = MAX(LEAST_CHANGES, BYTES_PER_FILE / (standard.len + 1));
	struct blindness found = { MIN(MIN(MOST_CHANGES, affordable), CHANGE_KINDS * lines) };
	struct arena *arena = arena_new();
	uint64_t seed = hash_bytes(standard);
	struct buffer wrong = { 0 };

	for (size_t i = 0; i < found.tried; i++) {
		/* One line from each stretch of the file. */
		const size_t line = (i * lines + draw(&seed, lines)) / found.tried;
		struct difference difference;
		struct error would_not_pass;

		wrong.len = 0;
		const bool is_number = add_disturbed(&wrong, standard, trace->lines[line].text,
						     (enum change_kind)(i % CHANGE_KINDS), &seed);
		const struct comparison request = { spec,
						    { "standard", standard },
						    { "changed", buffer_slice(&wrong) },
						    .verdict_only = true };

		const bool is_unnoticed =
			compare(&difference, comparer, &request, arena, &would_not_pass) == 0 &&
			difference.same;

		found.unnoticed += is_unnoticed;
		found.numbers_tried += is_number;
		found.numbers_unnoticed += is_number && is_unnoticed;
		arena_reset(arena);
	}
	buffer_release(&wrong);
	arena_free(arena);
	return found;
}

/* A file that only one side has. */
#include "base/plural.h"
#include "compare/binary.h"
#include "diff/scan.h"
#include "number/scan.h"
#include "report/difference/layouts.h"

static bool has_non_finite(struct slice line)
{
	struct number_scanner scanner = number_scanner_for(line);

	for (struct decimal number; scan_number(&scanner, &number);)
		if (number.kind != DECIMAL_FINITE)
			return true;
	return false;
}

/* The first line with a NaN or an infinity, or nothing. */
static struct slice find_non_finite(struct slice text)
{
	static const char *const spellings[] = { "nan", "NaN", "NAN", "inf", "Inf", "INF" };

	for (size_t i = 0; i < ARRAY_LEN(spellings); i++) {
		const char *found;

		for (struct slice rest = text;
		     (found = slice_find(rest, slice_of(spellings[i])));) {
			const struct slice line = slice_line_at(text, (size_t)(found - text.ptr));

			if (has_non_finite(line))
				return line;
			rest = slice_between(slice_end(line), slice_end(text));
		}
	}
	return (struct slice){ 0 };
}

static void print_gap(const struct printer *printer, struct slice lines)
{
	const size_t count = count_lines(lines);

	if (count > 0)
		fprintf(printer->out, "[%zu more line%s not shown]\n", count, plural(count));
}

void difference_write_file(FILE *out, struct slice text, char sign,
			   const struct difference_style *style)
{
	struct printer printer = printer_for(out, style);
	struct slice line;

	if (is_binary(text) || text.len == 0) {
		fprintf(out, "(%s%zu byte%s)\n", text.len ? "a binary file of " : "", text.len,
			plural(text.len));
		return;
	}
	for (size_t left = style->max_lines ? style->max_lines : SIZE_MAX;
	     left > 0 && slice_next_line(&text, &line); left--)
		print_lone_line(&printer, sign, line);
	const struct slice last = last_lines(text, 1);
	const struct slice odd = sign == '+' ? find_non_finite(slice_between(text.ptr, last.ptr)) :
					       (struct slice){ 0 };

	if (odd.len > 0) {
		print_gap(&printer, slice_between(text.ptr, odd.ptr));
		print_lone_line(&printer, sign, odd);
	}
	print_gap(&printer, slice_between(odd.len > 0 ? slice_end(odd) : text.ptr, last.ptr));
	if (last.len > 0)
		print_lone_line(&printer, sign, last);
}

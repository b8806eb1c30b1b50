#include "report/difference/printer.h"

#include <stdint.h>

#include "base/escape.h"
#include "report/difference/line.h"

struct printer printer_for(FILE *out, const struct difference_style *style)
{
	struct printer printer = { .out = out, .style = *style, .lines_left = SIZE_MAX };

	if (!style->palette)
		printer.style.palette = palette_for(out, COLOR_NEVER);
	return printer;
}

size_t printable_len(struct slice text)
{
	const uint64_t ones = UINT64_MAX / UINT8_MAX, tops = ones << 7;
	size_t len = 0;

	for (uint64_t word; len + sizeof(word) <= text.len; len += sizeof(word)) {
		memcpy(&word, text.ptr + len, sizeof(word));
		if ((word | (word - ' ' * ones) | (word + ones)) & tops)
			break;
	}
	while (len < text.len && text.ptr[len] >= ' ' && text.ptr[len] <= '~')
		len++;
	return len;
}

void print_text(const struct printer *printer, struct slice text)
{
	const size_t safe = printer->style.harmless ? printable_len(text) : text.len;

	fwrite_unlocked(text.ptr, 1, safe, printer->out);
	if (safe < text.len)
		escape_terminal(printer->out, slice_skip(text, safe));
}

void print_inline(const struct printer *printer, const char *text)
{
	const struct slice whole = slice_of(text);
	struct slice rest = printer->style.max_width ?
				    characters_between(whole, 0, printer->style.max_width) :
				    whole;
	const bool is_cut = rest.len < whole.len;

	for (bool more = true; more;) {
		struct slice line;

		more = slice_cut(rest, '\n', &line, &rest);
		escape_terminal(printer->out, line);
		print_string(printer, more ? "\\n" : "");
	}
	print_string(printer, is_cut ? "..." : "");
}

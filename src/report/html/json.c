#include "report/html/json.h"

#include <math.h>

#include "base/buffer.h"
#include "base/escape.h"
#include "report/difference/line.h"
#include "table/datatype.h"

enum { LONGEST_TEXT = 20000 };

void put_text(FILE *out, const char *lead_in, const char *text)
{
	if (!text)
		return;
	const struct slice whole = slice_of(text);
	const struct slice kept = characters_between(whole, 0, LONGEST_TEXT);

	fputs(lead_in, out);
	if (kept.len == whole.len) {
		escape_json(out, whole);
		return;
	}
	struct buffer cut = { 0 };

	buffer_add(&cut, kept);
	buffer_printf(&cut, "... (%zu more bytes are left out)", whole.len - kept.len);
	escape_json(out, buffer_slice(&cut));
	buffer_release(&cut);
}

void put_texts(FILE *out, const char *lead_in, const struct strings *texts)
{
	fprintf(out, "%s[", lead_in);
	for (size_t i = 0; i < texts->len; i++)
		put_text(out, i ? "," : "", texts->items[i]);
	fputc(']', out);
}

void put_number(FILE *out, const char *lead_in, double number)
{
	char text[NUMBER_TEXT_SIZE];

	fputs(lead_in, out);
	if (isfinite(number))
		fputs(shortest_text(text, DATATYPE_FLOAT64, number), out);
	else
		fputs(isnan(number) ? "\"NaN\"" :
		      number > 0    ? "\"Infinity\"" :
				      "\"-Infinity\"",
		      out);
}

void put_rounded(FILE *out, const char *lead_in, double number)
{
	if (isfinite(number))
		fprintf(out, "%s%g", lead_in, number);
	else
		put_number(out, lead_in, number);
}

void put_discrepancy(FILE *out, const char *lead_in, const struct discrepancy *value)
{
	fputs(lead_in, out);
	put_text(out, "{\"where\":", value->where);
	put_text(out, ",\"standard\":", value->standard);
	put_text(out, ",\"actual\":", value->actual);
	if (value->is_numeric) {
		put_number(out, ",\"error\":", value->error);
		put_number(out, ",\"limit\":", value->limit);
	}
	fputc('}', out);
}

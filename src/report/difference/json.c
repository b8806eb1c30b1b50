#include <math.h>

#include "advise/advice/advice.h"
#include "base/escape.h"
#include "compare/text/difference.h"
#include "report/difference/write.h"

static const char *const shape_names[] = {
	[SHAPE_TEXT] = "text", [SHAPE_BYTES] = "bytes",	  [SHAPE_TABLE] = "table",
	[SHAPE_TREE] = "tree", [SHAPE_FOLDER] = "folder",
};

static void write_string(FILE *out, const char *lead_in, const char *text)
{
	fputs(lead_in, out);
	if (text)
		escape_json(out, slice_of(text));
	else
		fputs("null", out);
}

static void write_strings(FILE *out, const char *lead_in, const struct strings *list)
{
	fprintf(out, "%s[", lead_in);
	for (size_t i = 0; i < list->len; i++)
		write_string(out, i ? "," : "", list->items[i]);
	fputc(']', out);
}

static void write_number(FILE *out, const char *lead_in, double number)
{
	fputs(lead_in, out);
	if (isfinite(number))
		fprintf(out, "%.15g", number);
	else
		fputs("null", out);
}

static void write_value(FILE *out, const char *lead_in, const struct discrepancy *value)
{
	fputs(lead_in, out);
	write_string(out, "{\"where\":", value->where);
	write_string(out, ",\"standard\":", value->standard);
	write_string(out, ",\"actual\":", value->actual);
	if (value->is_numeric) {
		write_number(out, ",\"error\":", value->error);
		write_number(out, ",\"limit\":", value->limit);
	}
	fputc('}', out);
}

static void write_values(FILE *out, const struct discrepancies *values)
{
	fputs(",\"values\":[", out);
	for (size_t i = 0; i < values->len; i++)
		write_value(out, i ? "," : "", &values->items[i]);
	fprintf(out, "],\"total_values\":%zu", values->total);
	if (values->worst.where)
		write_value(out, ",\"worst\":", &values->worst);
}

static void write_lines(FILE *out, const char *lead_in, struct slice text, struct line_range range)
{
	struct slice rest = line_range_text(text, range), line;

	fprintf(out, "%s{\"first\":%zu,\"lines\":[", lead_in, range.first + 1);
	while (slice_next_line(&rest, &line)) {
		escape_json(out, line);
		fputs(rest.len ? "," : "", out);
	}
	fputs("]}", out);
}

static void write_hunks(FILE *out, const struct text_difference *text)
{
	fputs(",\"hunks\":[", out);
	for (size_t i = 0; text && i < text->hunks.len; i++) {
		write_lines(out, i ? ",{\"standard\":" : "{\"standard\":", text->standard,
			    text->hunks.items[i].standard);
		write_lines(out, ",\"actual\":", text->actual, text->hunks.items[i].actual);
		fputc('}', out);
	}
	fputc(']', out);
}

static void write_advice(FILE *out, const struct advice *advice)
{
	write_strings(out, ",\"advice\":{\"noise\":", &advice->kinds);
	write_strings(out, ",\"options\":", &advice->options);
	write_strings(out, ",\"config\":", &advice->config);
	fputs(advice->options_go_first ? ",\"options_go_first\":true}" : "}", out);
}

static void write_object(FILE *out, const struct difference *difference)
{
	fprintf(out, "{\"shape\":\"%s\",\"same\":%s", shape_names[difference->shape],
		difference->same ? "true" : "false");
	if (difference->name)
		write_string(out, ",\"name\":", difference->name);
	if (difference->trouble)
		write_string(out, ",\"trouble\":", difference->trouble);
	write_strings(out, ",\"notes\":", &difference->notes);
	if (difference->advice)
		write_advice(out, difference->advice);
	if (difference->same && difference->tolerance_used > 0)
		write_number(out, ",\"tolerance_used\":", difference->tolerance_used);
	write_values(out, &difference->values);
	if (difference->shape == SHAPE_TEXT)
		write_hunks(out, difference->text);
	if (difference->shape == SHAPE_FOLDER) {
		fputs(",\"files\":[", out);
		for (size_t i = 0; i < difference->files.len; i++) {
			fputs(i ? "," : "", out);
			write_object(out, difference->files.items[i]);
		}
		fputc(']', out);
	}
	fputc('}', out);
}

void difference_write_json(FILE *out, const struct difference *difference)
{
	write_object(out, difference);
	fputc('\n', out);
}

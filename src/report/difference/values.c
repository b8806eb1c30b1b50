#include "report/difference/values.h"

bool start_line(struct printer *printer, struct lead_in lead_in)
{
	if (!printer_takes_line(printer))
		return false;
	print_string(printer, lead_in.prefix);
	if (lead_in.name) {
		print_inline(printer, lead_in.name);
		print_string(printer, ": ");
	}
	return true;
}

static void print_side(const struct printer *printer, const char *words, const char *color,
		       const char *value)
{
	print_string(printer, words);
	print_string(printer, color);
	print_inline(printer, *value ? value : "\"\"");
	print_string(printer, printer->style.palette->reset);
}

static void print_value(const struct printer *printer, const struct discrepancy *value)
{
	const struct palette *palette = printer->style.palette;

	print_inline(printer, value->where);
	if (value->standard)
		print_side(printer,
			   value->actual ? ": standard " : ": only in the standard: ", palette->bad,
			   value->standard);
	if (value->actual)
		print_side(printer,
			   value->standard ? ", actual " : ": only in the actual: ", palette->good,
			   value->actual);
	/* Numbers that differ beyond the digits of a double have no error to show. */
	if (value->is_numeric && value->error > 0)
		print_string(printer,
			     margin_text(value->error, value->limit, (char[MARGIN_SIZE]){ 0 }));
	print_string(printer, "\n");
}

void print_values(struct printer *printer, const struct discrepancies *values, size_t most,
		  struct lead_in lead_in)
{
	const size_t shown = MIN(values->len, most);

	for (size_t i = 0; i < shown; i++)
		if (start_line(printer, lead_in))
			print_value(printer, &values->items[i]);
	if (values->total <= shown || !start_line(printer, lead_in))
		return;
	/* Without a tolerance, the largest error is seldom the one that matters. */
	const bool has_worst = values->worst.where && values->worst.limit > 0;

	if (shown > 0)
		fprintf(printer->out, "and %zu more, %zu in all", values->total - shown,
			values->total);
	else
		fprintf(printer->out, "%zu values differ in all", values->total);
	print_string(printer, has_worst ? "; the furthest past its limit is at " : "\n");
	if (has_worst)
		print_value(printer, &values->worst);
}

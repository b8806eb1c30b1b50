#include "report/difference/write.h"

#include <stdint.h>

#include "base/path.h"
#include "base/plural.h"
#include "report/difference/layouts.h"
#include "report/difference/values.h"

enum {
	MAX_BRIEF_NOTES = 10,
	BRIEF_VALUES = 5, /* after a summary, unless all of them fit */
};

static void print_label(struct printer *printer, const char *sign, const char *label, bool is_path)
{
	if (!printer_takes_line(printer))
		return;
	print_string(printer, printer->style.palette->strong);
	print_string(printer, sign);
	if (strchr(label, '\n'))
		print_inline(printer, label);
	else
		print_text(printer, slice_of(label));
	print_string(printer, printer->style.palette->reset);
	/* Without a tab, patch(1) takes a name to end at its first space. */
	print_string(printer, is_path && strchr(label, ' ') ? "\t\n" : "\n");
}

static void print_header(struct printer *printer)
{
	const struct difference_style *style = &printer->style;

	if (!style->standard_label)
		return;
	print_label(printer, "--- ", style->standard_label, style->labels_are_paths);
	print_label(printer, "+++ ", style->actual_label, style->labels_are_paths);
}

static struct item_range all_hunks(const struct text_difference *text)
{
	return (struct item_range){ 0, text->hunks.len };
}

static void print_diff(struct printer *printer, const struct text_difference *text)
{
	if (text->hunks.len > 0)
		print_header(printer);
	print_hunks(printer, text, all_hunks(text));
}

static void print_bytes(struct printer *printer)
{
	if (!printer_takes_line(printer))
		return;
	print_string(printer, "Binary files ");
	if (printer->style.standard_label) {
		print_inline(printer, printer->style.standard_label);
		print_string(printer, " and ");
		print_inline(printer, printer->style.actual_label);
		print_string(printer, " ");
	}
	print_string(printer, "differ\n");
}

static void print_note(struct printer *printer, const char *note, struct lead_in lead_in)
{
	if (!start_line(printer, lead_in))
		return;
	print_inline(printer, note);
	print_string(printer, "\n");
}

static void print_notes(struct printer *printer, const struct difference *difference,
			struct lead_in lead_in)
{
	for (size_t i = 0; i < difference->notes.len; i++)
		print_note(printer, difference->notes.items[i], lead_in);
}

static bool has_diff(const struct difference *difference)
{
	return difference->shape == SHAPE_TEXT && difference->text;
}

static void print_diff_of_file(struct printer *printer, const struct difference *file)
{
	const struct difference_style folders = printer->style;
	struct arena *arena = arena_new();

	printer->style.standard_label =
		path_join(arena, folders.standard_label ? folders.standard_label : "", file->name);
	printer->style.actual_label =
		path_join(arena, folders.actual_label ? folders.actual_label : "", file->name);
	print_diff(printer, file->text);
	printer->style = folders;
	arena_free(arena);
}

/* In a folder, all but the diffs of texts is said in lines that start with the file's name. */
static void print_file(struct printer *printer, const struct difference *file)
{
	const struct lead_in lead_in = { "", file->name };

	if (has_diff(file)) {
		print_diff_of_file(printer, file);
		return;
	}
	print_notes(printer, file, lead_in);
	print_values(printer, &file->values, SIZE_MAX, lead_in);
	if (file->notes.len + file->values.total == 0)
		print_note(printer, "differs", lead_in);
}

static void print_difference(struct printer *printer, const struct difference *difference)
{
	if (difference->same)
		return;
	if (has_diff(difference)) {
		print_diff(printer, difference->text);
	} else if (difference->shape == SHAPE_BYTES && !difference->is_one_sided) {
		print_bytes(printer);
	} else if (difference->shape == SHAPE_FOLDER) {
		for (size_t i = 0; i < difference->files.len; i++)
			if (!difference->files.items[i]->same &&
			    !difference->files.items[i]->trouble)
				print_file(printer, difference->files.items[i]);
	} else if (difference->values.total > 0) {
		print_header(printer);
		print_values(printer, &difference->values, SIZE_MAX, (struct lead_in){ "", NULL });
	}
}

/* A line of a summary cuts its own values, so it is printed whole. */
static void print_summary(struct printer *printer, const struct summary *summary,
			  struct lead_in lead_in)
{
	const size_t width = printer->style.max_width;

	printer->style.max_width = 0;
	for (size_t i = 0; i < summary->lines.len; i++)
		print_note(printer, summary->lines.items[i], lead_in);
	printer->style.max_width = width;
}

static bool is_worth_summing(const struct difference *difference)
{
	return !difference->same &&
	       (has_diff(difference) || difference->values.total >= MIN_SUMMED_VALUES);
}

static void print_what_moved(struct printer *printer, const struct difference *difference,
			     struct lead_in lead_in)
{
	struct arena *const arena = arena_new();
	const struct summary summary = summary_of_difference(difference, SUMMARY_OF_START, arena);

	print_summary(printer, &summary, lead_in);
	if (summary.is_partial && summary.lines.len > 0)
		print_note(printer, "that is of the first changes only", lead_in);
	if (summary.is_partial)
		print_values(printer, &difference->values, 0, lead_in);
	arena_free(arena);
}

static void print_explanation(struct printer *printer, const struct difference *difference,
			      struct lead_in lead_in)
{
	print_notes(printer, difference, lead_in);
	if (is_worth_summing(difference))
		print_what_moved(printer, difference, lead_in);
	for (size_t i = 0; i < difference->files.len; i++) {
		const struct difference *file = difference->files.items[i];
		const struct lead_in named = { lead_in.prefix, file->name };

		if (file->trouble)
			print_note(printer, file->trouble, lead_in);
		else if (file->same || has_diff(file))
			print_explanation(printer, file, named);
		else if (is_worth_summing(file))
			print_what_moved(printer, file, named);
	}
}

void difference_write(FILE *out, const struct difference *difference,
		      const struct difference_style *style)
{
	struct printer printer = printer_for(out, style);

	print_difference(&printer, difference);
}

void difference_explain(FILE *out, const struct difference *difference, const char *prefix)
{
	struct printer printer = printer_for(out, &(struct difference_style){ .harmless = true });

	print_explanation(&printer, difference, (struct lead_in){ prefix, NULL });
}

static size_t room_of(const struct difference_style *style)
{
	return style->max_lines ? style->max_lines : SIZE_MAX;
}

void summary_write(FILE *out, const struct summary *summary)
{
	struct printer printer = printer_for(out, &(struct difference_style){ .harmless = true });

	print_summary(&printer, summary, (struct lead_in){ "", NULL });
}

void difference_write_summed(FILE *out, const struct difference *difference,
			     const struct summary *summary, const struct difference_style *style)
{
	const struct lead_in none = { "", NULL };
	const size_t room = room_of(style);
	struct printer printer = printer_for(out, style);

	printer.lines_left = style->max_lines ? MAX_BRIEF_NOTES : SIZE_MAX;
	print_notes(&printer, difference, none);
	printer.lines_left = SIZE_MAX;
	if (is_worth_summing(difference))
		print_summary(&printer, summary, none);
	if (has_diff(difference)) {
		print_excerpt(&printer, difference->text, all_hunks(difference->text),
			      &summary->rows, room);
	} else if (difference->values.total > room / 2 && summary->lines.len > 0) {
		print_values(&printer, &difference->values, style->max_lines ? BRIEF_VALUES : room,
			     none);
	} else {
		printer.lines_left = room;
		print_difference(&printer, difference);
	}
	if (printer.lines_dropped > 0)
		fprintf(out, "[%zu more line%s not shown]\n", printer.lines_dropped,
			plural(printer.lines_dropped));
}

void difference_write_brief(FILE *out, const struct difference *difference, size_t max_lines,
			    size_t max_width)
{
	struct arena *const arena = arena_new();
	const struct summary summary = summary_of_difference(difference, SUMMARY_OF_ALL, arena);

	difference_write_summed(out, difference, &summary,
				&(struct difference_style){ .context = DEFAULT_CONTEXT,
							    .harmless = true,
							    .max_width = max_width,
							    .max_lines = max_lines });
	arena_free(arena);
}

void difference_write_hunk(FILE *out, const struct text_difference *text, size_t index,
			   const struct summary *summary, const struct difference_style *style)
{
	struct printer printer = printer_for(out, style);

	print_summary(&printer, summary, (struct lead_in){ "", NULL });
	print_excerpt(&printer, text, (struct item_range){ index, 1 }, &summary->rows,
		      room_of(style));
}

#include "format/texttest/checks/failure_text.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/unpack.h"
#include "compare/text/difference.h"

enum { LINES_SHOWN = 30, DEFAULT_SEVERITY = 99 };

static const struct {
	const char *brief, *heading;
} wordings[] = {
	[OUTPUT_DIFFERS] = { "different", "Differences in" },
	[OUTPUT_NEW] = { "new", "New result in" },
	[OUTPUT_MISSING] = { "missing", "Missing result in" },
};

/* The findings of the results that differ, then of the new ones, then of the missing. */
static struct findings failed_results(const struct result *result, struct arena *arena)
{
	const struct findings *all = &result->findings;
	struct findings failed = { 0 };

	for (unsigned state = OUTPUT_DIFFERS; state <= OUTPUT_MISSING; state++)
		for (size_t i = 0; i < all->len; i++)
			if (all->items[i]->output && all->items[i]->output->state == state)
				VEC_PUSH(arena, &failed, all->items[i]);
	return failed;
}

static bool has_timed_out(const struct result *result)
{
	for (size_t i = 0; result->was_cut_short && i < result->findings.len; i++)
		if (strstr(result->findings.items[i]->message, "timed out"))
			return true;
	return false;
}

static long severity_of(const struct output *output, const struct config *config)
{
	const struct config_value *value =
		config_scalar_for(config, "failure_severity", output->name);

	return value ? strtol(value->text, NULL, 10) : DEFAULT_SEVERITY;
}

const char *failure_brief_text(const struct result *result, const struct config *config,
			       struct arena *arena)
{
	const struct findings failed = failed_results(result, arena);
	const struct output *worst = NULL;

	if (has_timed_out(result))
		return "TIMEOUT";
	for (size_t i = 0; i < failed.len; i++)
		if (!worst ||
		    severity_of(failed.items[i]->output, config) < severity_of(worst, config))
			worst = failed.items[i]->output;
	if (!worst)
		return "";
	return arena_printf(arena, "%s %s%s", worst->name, wordings[worst->state].brief,
			    failed.len > 1 ? "(+)" : "");
}

struct preview {
	struct buffer *text;
	size_t lines_left;
};

static void add_lines(struct preview *preview, const char *prefix, struct slice text)
{
	for (struct slice line; preview->lines_left > 0 && slice_next_line(&text, &line);
	     preview->lines_left--) {
		buffer_add_string(preview->text, prefix);
		buffer_add(preview->text, slice_chomp(line));
		buffer_add_char(preview->text, '\n');
	}
}

static const char *range_text(struct arena *arena, struct line_range range)
{
	if (range.count > 1)
		return arena_printf(arena, "%zu,%zu", range.first + 1, range.first + range.count);
	return arena_printf(arena, "%zu", range.first + range.count);
}

static void add_diff(struct preview *preview, const struct text_difference *text,
		     struct arena *arena)
{
	for (size_t i = 0; preview->lines_left > 0 && i < text->hunks.len; i++) {
		const struct hunk *hunk = &text->hunks.items[i];
		const bool is_change = hunk->standard.count > 0 && hunk->actual.count > 0;
		const char *other = hunk->actual.count > 0 ? "a" : "d";

		add_lines(preview, "",
			  slice_of(arena_printf(arena, "%s%s%s", range_text(arena, hunk->standard),
						is_change ? "c" : other,
						range_text(arena, hunk->actual))));
		add_lines(preview, "< ", line_range_text(text->standard, hunk->standard));
		add_lines(preview, "", slice_of(is_change ? "---" : ""));
		add_lines(preview, "> ", line_range_text(text->actual, hunk->actual));
	}
}

static int add_result(struct buffer *out, const struct finding *finding, struct arena *arena,
		      struct error *err)
{
	const struct output *output = finding->output;
	struct preview preview = { out, LINES_SHOWN };
	struct slice content;

	buffer_printf(out, "---------- %s %s ----------\n", wordings[output->state].heading,
		      output->name);
	if (output->state == OUTPUT_DIFFERS) {
		if (finding->difference && finding->difference->text)
			add_diff(&preview, finding->difference->text, arena);
		return 0;
	}
	if (file_view_unpacked(&content, output->actual ? output->actual : output->standard, arena,
			       err) < 0)
		return -1;
	add_lines(&preview, "", content);
	return 0;
}

int failure_free_text(struct slice *out, const struct trial *trial, struct error *err)
{
	const struct findings failed = failed_results(&trial->result, trial->arena);
	struct buffer text = { 0 };
	int status = 0;

	if (has_timed_out(&trial->result))
		buffer_add_string(&text, "Test exceeded wallclock time limit\n");
	for (size_t i = 0; status == 0 && i < failed.len; i++)
		status = add_result(&text, failed.items[i], trial->arena, err);
	*out = buffer_finish(&text, trial->arena);
	return status;
}

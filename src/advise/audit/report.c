#include "advise/audit/report.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/plural.h"
#include "filter/syntax.h"

enum { MOST_LISTED = 10, FEW_EMPTY = 3 };

struct writer {
	FILE *out;
	const struct audit_style *style;
	struct arena *arena;
	size_t faults;
};

static const char *shown_path(const struct writer *writer, const char *path)
{
	const char *below = path_below(writer->style->root, path_clean(writer->arena, path));

	return below ? below : path;
}

static const char *shown_rule(const struct writer *writer, const struct rule_text *rule)
{
	if (!rule->at.file)
		return rule->text;
	return arena_printf(writer->arena, "%s:%lu: %s", shown_path(writer, rule->at.file),
			    rule->at.line, rule->text);
}

static void write_list(struct writer *writer, const char *title, bool is_fault,
		       const struct strings *lines)
{
	const struct palette *palette = writer->style->palette;
	const size_t listed = writer->style->lists_all ? lines->len : MIN(lines->len, MOST_LISTED);

	if (lines->len == 0)
		return;
	writer->faults += is_fault ? lines->len : 0;
	fprintf(writer->out, "%s%s%s (%zu)%s\n", is_fault ? palette->bad : palette->heading,
		is_fault ? "fault: " : "", title, lines->len, palette->reset);
	for (size_t i = 0; i < listed; i++) {
		fputs("    ", writer->out);
		escape_terminal(writer->out, slice_of(lines->items[i]));
		fputc('\n', writer->out);
	}
	if (listed < lines->len)
		fprintf(writer->out, "    and %zu more, which --verbose lists\n",
			lines->len - listed);
}

static const char *accident_line(const struct writer *writer, const struct audited_rule *entry)
{
	struct buffer meant = { 0 };

	add_as_regex(&meant, slice_of(entry->accident));
	return arena_printf(writer->arena, "%s   (for that very text, write %s)",
			    shown_rule(writer, &entry->rule),
			    buffer_finish(&meant, writer->arena).ptr);
}

/* A rule that is repeated for many stems gets one line, at the first place where it hides much. */
static struct strings hiding_lines(const struct writer *writer, const struct audit *audit)
{
	struct strings lines = { 0 };
	struct map texts = { 0 };

	for (size_t i = 0; i < audit->rules.len; i++) {
		const struct audited_rule *entry = audit->rules.items[i];
		size_t files = 0;

		if (!entry->files_mostly_hidden ||
		    !map_add(writer->arena, &texts, slice_of(entry->rule.text)))
			continue;
		for (size_t j = i; j < audit->rules.len; j++)
			if (strcmp(audit->rules.items[j]->rule.text, entry->rule.text) == 0)
				files += audit->rules.items[j]->files_mostly_hidden;
		strings_add(writer->arena, &lines,
			    arena_printf(writer->arena,
					 "%s   (%zu of %zu lines in %s; %zu such in all)",
					 shown_rule(writer, &entry->rule), entry->worst_hidden,
					 entry->worst_lines, shown_path(writer, entry->worst_file),
					 files));
	}
	return lines;
}

static void write_rules(struct writer *writer, const struct audit *audit)
{
	struct strings accidents = { 0 }, idle = { 0 }, idle_tolerances = { 0 };
	struct arena *arena = writer->arena;

	for (size_t i = 0; i < audit->rules.len; i++) {
		const struct audited_rule *entry = audit->rules.items[i];

		if (entry->accident)
			strings_add(arena, &accidents, accident_line(writer, entry));
		if (!entry->has_fired)
			strings_add(
				arena, entry->is_tolerance ? &idle_tolerances : &idle,
				arena_printf(arena, "%s%s", shown_rule(writer, &entry->rule),
					     entry->files ? "" : "   (no standard has its stem)"));
	}
	const struct strings hiding = hiding_lines(writer, audit);

	write_list(writer, "rules that are a regex by accident", true, &accidents);
	write_list(writer, "rules that hide most of a file", false, &hiding);
	write_list(writer, "rules that fire on no standard", false, &idle);
	write_list(writer, "tolerance rules that decide on no number", false, &idle_tolerances);
}

/* Where many of a stem are empty, as with standard error, that is how the suite is meant. */
static void write_standards(struct writer *writer, const struct audit *audit)
{
	struct strings strays = { 0 }, empty = { 0 };
	struct arena *arena = writer->arena;

	for (size_t i = 0; i < audit->strays.len; i++)
		strings_add(arena, &strays, shown_path(writer, audit->strays.items[i]));
	for (size_t i = 0; i < audit->empty.len; i++) {
		const struct empty_standards *stem = audit->empty.items[i];
		const bool is_counted = stem->paths.len > FEW_EMPTY ||
					strcmp(stem->stem, "stderr") == 0 ||
					strcmp(stem->stem, "errors") == 0;

		if (is_counted && !writer->style->lists_all)
			strings_add(arena, &empty,
				    arena_printf(arena, "%s: in %zu test%s", stem->stem,
						 stem->paths.len, plural(stem->paths.len)));
		else
			for (size_t j = 0; j < stem->paths.len; j++)
				strings_add(arena, &empty,
					    shown_path(writer, stem->paths.items[j]));
	}
	write_list(writer, "standards that belong to no test", true, &strays);
	write_list(writer, "empty standards", false, &empty);
}

static double percent_unnoticed(const struct audited_test *test)
{
	return test->lines ? 100 * test->unnoticed_lines / (double)test->lines : 0;
}

static int blindest_first(const void *a, const void *b)
{
	const struct audited_test *first = a, *second = b;
	const double lead = percent_unnoticed(first) - percent_unnoticed(second);

	return lead > 0 ? -1 : lead < 0 ? 1 : strcmp(first->id, second->id);
}

/* A tolerance that passes every number still notices a lost line, so the share of all changes would
 * flatter it. */
static const char *blindness_line(const struct audited_test *test, struct arena *arena)
{
	const char *line = arena_printf(arena, "%3.0f%%  %s", percent_unnoticed(test), test->id);

	if (test->numbers_unnoticed == 0)
		return line;
	return arena_printf(arena, "%s   (passes %zu of %zu wrong numbers)", line,
			    test->numbers_unnoticed, test->numbers_tried);
}

/* Gives the mean percentage. */
static double write_tests(struct writer *writer, struct audit *audit)
{
	struct strings wholly_blind = { 0 }, silent = { 0 }, blind = { 0 };
	struct arena *arena = writer->arena;
	double sum = 0;

	if (audit->tests.len > 1)
		qsort(audit->tests.items, audit->tests.len, sizeof(*audit->tests.items),
		      blindest_first);
	for (size_t i = 0; i < audit->tests.len; i++) {
		const struct audited_test *test = &audit->tests.items[i];
		const double percent = percent_unnoticed(test);

		sum += percent;
		if (!test->has_text_left)
			strings_add(arena, test->lines ? &wholly_blind : &silent, test->id);
		else if (percent > 0)
			strings_add(arena, &blind, blindness_line(test, arena));
	}
	write_list(writer, "tests whose standards the rules hide entirely", true, &wholly_blind);
	write_list(writer, "tests that expect no text at all", false, &silent);
	write_list(writer, "tests that would pass some wrong outputs, and what share", false,
		   &blind);
	return sum / (double)MAX(audit->tests.len - silent.len, 1);
}

size_t audit_write(FILE *out, struct audit *audit, const struct audit_style *style)
{
	struct writer writer = { out, style, audit->arena };

	write_rules(&writer, audit);
	write_standards(&writer, audit);
	const double mean = write_tests(&writer, audit);
	struct arena *arena = audit->arena;

	fprintf(out, "audited %s, %s and %s, and found %s\n",
		counted(arena, audit->tests.len, "test"),
		counted(arena, audit->standards, "standard"),
		counted(arena, audit->rules.len, "rule"), counted(arena, writer.faults, "fault"));
	fprintf(out, "tried %s; the average test would pass %.0f%% of them\n",
		counted(arena, audit->changes, "wrong output"), mean);
	return writer.faults;
}

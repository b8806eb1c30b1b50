#include "advise/learn/write.h"

#include "base/escape.h"
#include "base/plural.h"
#include "base/utf8.h"

enum { MOST_WIDTH = 160 };

#define ABSOLUTE_COMMENT "# noise around zero; smaller numbers go unchecked\n"
#define RELATIVE_COMMENT "# rounding noise; it holds for every number of the file, counts too\n"

static void write_text(FILE *out, const char *before, struct slice text)
{
	fputs(before, out);
	escape_terminal(out, (struct slice){ text.ptr, MIN(text.len, MOST_WIDTH) });
	if (text.len > MOST_WIDTH)
		fputs("...", out);
}

static void write_setting(FILE *out, const char *stem, const char *value)
{
	if (stem) {
		escape_terminal(out, slice_of(stem));
		fprintf(out, ":%s\n", value);
		return;
	}
	fputs("- '", out);
	for (; *value; value++)
		fprintf(out, *value == '\'' ? "'%c" : "%c", *value);
	fputs("'\n", out);
}

static void write_rules(FILE *out, const struct learned_rules *rules, bool are_unordered,
			const char *stem)
{
	const char *heading = !stem	    ? "rules:\n" :
			      are_unordered ? "[unordered_text]\n" :
					      "[run_dependent_text]\n";

	for (size_t i = 0; i < rules->len; i++) {
		const struct learned_rule *rule = &rules->items[i];

		if ((rule->kind == LEARNED_ORDER) != are_unordered)
			continue;
		fprintf(out, "%s# %s", heading, learned_kind_name(rule->kind));
		write_text(out, ": ", trim(rule->example));
		if (rule->other_example.ptr)
			write_text(out, ", then ", rule->other_example);
		if (rule->is_foreseen)
			fputs(are_unordered ?
				      " kept its place, but lines on the same jobs did not" :
				      " each time, but named as a clock's",
			      out);
		fputc('\n', out);
		write_setting(out, stem, rule->text);
		heading = "";
	}
}

void lesson_write(FILE *out, const struct lesson *lesson, const char *stem)
{
	write_rules(out, &lesson->rules, false, stem);
	write_rules(out, &lesson->rules, true, stem);
	if (lesson->absolute) {
		fputs("[floating_point_tolerance]\n" ABSOLUTE_COMMENT, out);
		write_setting(out, stem, lesson->absolute);
	}
	if (lesson->relative) {
		fputs("[relative_float_tolerance]\n" RELATIVE_COMMENT, out);
		write_setting(out, stem, lesson->relative);
	}
	if (lesson_has_proposal(lesson))
		fputs("[end]\n", out);
}

void lesson_write_keys(FILE *out, const struct lesson *lesson)
{
	write_rules(out, &lesson->rules, false, NULL);
	if (lesson->absolute)
		fprintf(out, ABSOLUTE_COMMENT "absolute_tolerance: %s\n", lesson->absolute);
	if (lesson->relative)
		fprintf(out, RELATIVE_COMMENT "tolerance: %s\n", lesson->relative);
}

static void write_line(FILE *out, const char *before, struct slice line)
{
	if (!line.ptr)
		return;
	write_text(out, before, line);
	fputc('\n', out);
}

void lesson_write_leftovers(FILE *out, const struct lesson *lesson, const char *stem)
{
	const size_t count = lesson->leftover_count;
	const char *last_guess = "";

	if (lesson->is_complete)
		return;
	fprintf(out, "# not explained, and not hidden: %zu line%s\n", count, plural(count));
	for (size_t i = 0; i < lesson->leftovers.len; i++) {
		const struct leftover *leftover = &lesson->leftovers.items[i];

		write_line(out, "#   - ", leftover->first);
		write_line(out, "#   + ", leftover->other);
		if (leftover->first.ptr && leftover->other.ptr &&
		    slice_equal(leftover->first, leftover->other))
			fputs("#   (they differ in their place, or in their ends)\n", out);
		if (leftover->is_overruled)
			fputs("#   (it looks like rounding noise, but a tolerance rule refuses it)\n",
			      out);
		if (leftover->guess && strcmp(leftover->guess, last_guess) != 0) {
			fputs("#   if that is no result: ", out);
			write_setting(out, stem, leftover->guess);
			last_guess = leftover->guess;
		}
	}
	if (count > lesson->leftovers.len)
		fprintf(out, "#   and %zu more\n", count - lesson->leftovers.len);
}

#include "advise/learn/write.h"

#include "base/escape.h"
#include "base/plural.h"
#include "base/utf8.h"
#include "base/write.h"

enum { MAX_WIDTH = 160 };

struct writer {
	FILE *out;
	const struct setting_place *place;
	const char *comment;
	struct arena *arena;
};

static void write_text(FILE *out, const char *before, struct slice text)
{
	fputs(before, out);
	escape_terminal(out, (struct slice){ text.ptr, MIN(text.len, MAX_WIDTH) });
	if (text.len > MAX_WIDTH)
		fputs("...", out);
}

static void write_heading(const struct writer *writer, enum proposal_kind kind)
{
	const char *heading = syntax_heading(writer->place->syntax, kind);

	if (heading)
		fprintf(writer->out, "%s\n", heading);
}

static void write_setting(const struct writer *writer, enum proposal_kind kind, const char *value)
{
	struct memory_stream key;

	escape_terminal(memory_stream_open(&key), slice_of(writer->place->key));
	const char *line = writer->place->syntax->setting(
		kind, memory_stream_finish(&key, writer->arena).ptr, value, writer->arena);

	if (line)
		fprintf(writer->out, "%s\n", line);
	else
		fprintf(writer->out, "%s this test format has no setting for it: %s\n",
			writer->comment, value);
}

static void write_rules(const struct writer *writer, const struct learned_rules *rules,
			enum proposal_kind kind)
{
	const bool are_unordered = kind == PROPOSE_UNORDERED;
	FILE *out = writer->out;
	size_t written = 0;

	for (size_t i = 0; i < rules->len; i++) {
		const struct learned_rule *rule = &rules->items[i];

		if ((rule->kind == LEARNED_ORDER) != are_unordered)
			continue;
		if (written++ == 0)
			write_heading(writer, kind);
		fprintf(out, "%s %s", writer->comment, learned_kind_name(rule->kind));
		write_text(out, ": ", trim(rule->example));
		if (rule->other_example.ptr)
			write_text(out, ", then ", rule->other_example);
		if (rule->is_foreseen)
			fputs(are_unordered ?
				      " kept its place, but lines on the same jobs did not" :
				      " each time, but named as a clock's",
			      out);
		fputc('\n', out);
		write_setting(writer, kind, rule->text);
	}
}

static void write_amount(const struct writer *writer, enum proposal_kind kind, const char *amount,
			 const char *why)
{
	if (!amount)
		return;
	write_heading(writer, kind);
	fprintf(writer->out, "%s %s\n", writer->comment, why);
	write_setting(writer, kind, amount);
}

void lesson_write(FILE *out, const struct lesson *lesson, const struct setting_place *place,
		  struct arena *arena)
{
	const struct writer writer = { out, place, place->syntax->comment, arena };

	if (lesson_has_proposal(lesson) && place->prelude)
		fprintf(out, "%s\n", place->prelude);
	write_rules(&writer, &lesson->rules, PROPOSE_RUN_DEPENDENT);
	write_rules(&writer, &lesson->rules, PROPOSE_UNORDERED);
	write_amount(&writer, PROPOSE_ABSOLUTE, lesson->absolute,
		     "noise around zero; smaller numbers go unchecked");
	write_amount(&writer, PROPOSE_RELATIVE, lesson->relative,
		     "rounding noise; it holds for every number of the file, counts too");
	if (lesson_has_proposal(lesson) && place->syntax->end)
		fprintf(out, "%s\n", place->syntax->end);
}

static void write_line(const struct writer *writer, const char *mark, struct slice line)
{
	if (!line.ptr)
		return;
	fputs(writer->comment, writer->out);
	write_text(writer->out, mark, line);
	fputc('\n', writer->out);
}

void lesson_write_leftovers(FILE *out, const struct lesson *lesson,
			    const struct setting_place *place, struct arena *arena)
{
	const char *comment = place->syntax->comment;
	const struct writer writer = { out, place, comment, arena };
	const size_t count = lesson->leftover_count;
	const char *last_guess = "";

	if (lesson->is_complete)
		return;
	fprintf(out, "%s not explained, and not hidden: %zu line%s\n", comment, count,
		plural(count));
	for (size_t i = 0; i < lesson->leftovers.len; i++) {
		const struct leftover *leftover = &lesson->leftovers.items[i];

		write_line(&writer, "   - ", leftover->first);
		write_line(&writer, "   + ", leftover->other);
		if (leftover->first.ptr && leftover->other.ptr &&
		    slice_equal(leftover->first, leftover->other))
			fprintf(out, "%s   (they differ in their place, or in their ends)\n",
				comment);
		if (leftover->is_overruled)
			fprintf(out,
				"%s   (it looks like rounding noise, but a tolerance rule refuses it)\n",
				comment);
		if (leftover->guess && strcmp(leftover->guess, last_guess) != 0) {
			fprintf(out, "%s   if that is no result: ", comment);
			write_setting(&writer, PROPOSE_RUN_DEPENDENT, leftover->guess);
			last_guess = leftover->guess;
		}
	}
	if (count > lesson->leftovers.len)
		fprintf(out, "%s   and %zu more\n", comment, count - lesson->leftovers.len);
}

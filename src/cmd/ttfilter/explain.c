#include "cmd/ttfilter/explain.h"

#include "base/escape.h"

static const struct {
	char mark;
	const char *verb;
} fates[] = {
	[LINE_KEPT] = { ' ', "kept" },
	[LINE_REWRITTEN] = { '~', "rewritten" },
	[LINE_DROPPED] = { '-', "dropped" },
	[LINE_COLLECTED] = { '>', "collected" },
};

struct printer {
	FILE *out;
	const struct palette *palette;
	int number_width;
	struct arena *scratch;
};

static void print_text(const struct printer *printer, const char *color, char mark,
		       struct slice line)
{
	line = slice_chomp(line);
	line.len -= slice_ends_with(line, "\r");
	fprintf(printer->out, " %s%c ", color, mark);
	escape_terminal(printer->out, line);
	fprintf(printer->out, "%s\n", *color ? printer->palette->reset : "");
}

static void print_rule(const struct printer *printer, const struct rule_text *rule)
{
	escape_terminal(printer->out, slice_of(location_text(printer->scratch, rule->at)));
	fputs(": ", printer->out);
	escape_terminal(printer->out, slice_of(rule->text));
	arena_reset(printer->scratch);
}

static void print_act(const struct printer *printer, const struct filter_act *act)
{
	struct slice rest = act->text, line;

	fprintf(printer->out, "%*s   %s%s by ", printer->number_width, "", printer->palette->faint,
		fates[act->fate].verb);
	print_rule(printer, act->rule);
	fprintf(printer->out, "%s\n", printer->palette->reset);
	while (act->fate == LINE_REWRITTEN && slice_next_line(&rest, &line)) {
		fprintf(printer->out, "%*s", printer->number_width, "");
		print_text(printer, printer->palette->good, '=', line);
	}
}

static void print_idle(const struct printer *printer, const struct rule_texts *rules,
		       const bool *has_acted)
{
	for (size_t i = 0; i < rules->len; i++) {
		if (*rules->items[i].text && has_acted[i])
			continue;
		fprintf(printer->out, "%sunused:%s ", printer->palette->notice,
			printer->palette->reset);
		print_rule(printer, &rules->items[i]);
		fputc('\n', printer->out);
	}
}

void explain(FILE *out, const struct filter_trace *trace, const struct filter_spec *spec,
	     const struct palette *palette, struct arena *arena)
{
	const struct printer printer = { out, palette, snprintf(NULL, 0, "%zu", trace->line_count),
					 arena_new() };
	bool *const has_acted[] = { ARENA_ARRAY(arena, bool, spec->run_dependent.len),
				    ARENA_ARRAY(arena, bool, spec->unordered.len) };

	for (size_t i = 0; i < trace->line_count && !ferror(out); i++) {
		const struct traced_line *line = &trace->lines[i];
		const char *color = line->fate == LINE_DROPPED ? palette->bad : palette->notice;

		fprintf(out, "%*zu", printer.number_width, i + 1);
		print_text(&printer, line->fate == LINE_KEPT ? "" : color, fates[line->fate].mark,
			   line->text);
		if (line->kept_by)
			print_act(&printer,
				  &(struct filter_act){ i, LINE_KEPT, .rule = line->kept_by });
		for (size_t j = 0; j < line->act_count; j++) {
			print_act(&printer, &line->acts[j]);
			has_acted[line->acts[j].is_unordered][line->acts[j].rule_index] = true;
		}
	}
	print_idle(&printer, &spec->keep, trace->has_kept);
	print_idle(&printer, &spec->run_dependent, has_acted[false]);
	print_idle(&printer, &spec->unordered, has_acted[true]);
	arena_free(printer.scratch);
}

#include "advise/proposed.h"

#include "base/escape.h"

void write_comment(FILE *out, const struct syntax *syntax, const char *text)
{
	struct slice rest = slice_of(text), line;

	fputs(syntax->comment, out);
	while (slice_next_line(&rest, &line)) {
		putc(' ', out);
		escape_terminal(out, slice_chomp(line));
	}
	putc('\n', out);
}

static void write_proposal(FILE *out, const struct setting_place *place,
			   const struct proposal *proposal, struct arena *arena)
{
	const char *line =
		place->syntax->setting(proposal->kind, place->key, proposal->value, arena);

	if (!line)
		return;
	if (proposal->evidence)
		write_comment(out, place->syntax, proposal->evidence);
	escape_terminal(out, slice_of(line));
	putc('\n', out);
}

/* Those of `group` are all for one file. */
static void write_file(FILE *out, const struct proposed_settings *group, struct arena *arena)
{
	const struct setting_place *first = &group->items[0].place;

	if (*first->where)
		write_comment(out, first->syntax, arena_printf(arena, "Add to %s:", first->where));
	if (first->prelude)
		fprintf(out, "%s\n", first->prelude);
	for (enum proposal_kind kind = 0; kind <= PROPOSE_ANY_BLANKS; kind++) {
		const char *heading = syntax_heading(first->syntax, kind);

		for (size_t i = 0; i < group->len; i++) {
			const struct proposals *proposals = &group->items[i].proposals;

			for (size_t j = 0; j < proposals->len; j++) {
				if (proposals->items[j].kind != kind)
					continue;
				if (heading)
					fprintf(out, "%s\n", heading);
				heading = NULL;
				if (proposals->overrules && kind == PROPOSE_TOLERANCE_RULE)
					write_comment(out, first->syntax,
						      "This goes before the rules that are there.");
				write_proposal(out, &group->items[i].place, &proposals->items[j],
					       arena);
			}
		}
	}
	if (first->syntax->end)
		fprintf(out, "%s\n", first->syntax->end);
}

static void write_in_words(FILE *out, const struct placed_proposals *placed, struct arena *arena)
{
	for (size_t i = 0; i < placed->proposals.len; i++) {
		const struct proposal *proposal = &placed->proposals.items[i];

		if (proposal->kind == PROPOSE_ABSOLUTE || proposal->kind == PROPOSE_RELATIVE)
			write_comment(out, &config_syntax,
				      arena_printf(arena, "%s needs %s tolerance of %s; %s",
						   placed->place.where,
						   proposal->kind == PROPOSE_ABSOLUTE ?
							   "an absolute" :
							   "a relative",
						   proposal->value, proposal->evidence));
	}
}

void proposed_settings_write(FILE *out, const struct proposed_settings *settings,
			     struct arena *arena)
{
	struct map by_file = { 0 };
	struct {
		VEC_OF(struct proposed_settings *);
	} groups = { 0 };

	for (size_t i = 0; i < settings->len; i++) {
		const struct placed_proposals *placed = &settings->items[i];
		struct proposed_settings *group = map_get(&by_file, slice_of(placed->place.where));

		if (!placed->place.syntax)
			write_in_words(out, placed, arena);
		if (!placed->place.syntax || placed->proposals.len == 0)
			continue;
		if (!group) {
			group = ARENA_NEW(arena, struct proposed_settings);
			map_put(arena, &by_file, slice_of(placed->place.where), group);
			VEC_PUSH(arena, &groups, group);
		}
		VEC_PUSH(arena, group, *placed);
	}
	for (size_t i = 0; i < groups.len; i++)
		write_file(out, groups.items[i], arena);
}

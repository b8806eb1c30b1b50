#include "advise/advice/remedy.h"

#include "compare/from_config.h"

static bool has_kind(const struct proposals *proposals, enum proposal_kind kind)
{
	for (size_t i = 0; i < proposals->len; i++)
		if (proposals->items[i].kind == kind)
			return true;
	return false;
}

static enum filtered_sides sides_for(const struct proposals *proposals,
				     const struct comparison *base)
{
	return has_kind(proposals, PROPOSE_RUN_DEPENDENT) ? FILTER_BOTH : base->filtered;
}

/* Rules from -t come before those of a config. */
struct comparison with_options(const struct proposals *proposals, const struct comparison *base,
			       const struct spec_origin *origin, struct arena *arena)
{
	const struct rule_texts *rules = &base->spec->tolerance_rules;
	struct compare_spec *spec = ARENA_NEW(arena, struct compare_spec);

	*spec = *base->spec;
	if (origin->config && !origin->place.syntax)
		spec->tolerance_rules.len = origin->typed_tolerance_rules;
	const size_t placed = spec->tolerance_rules.len;

	*spec = spec_with_proposals(spec, proposals, arena);
	for (size_t i = placed; i < rules->len; i++)
		VEC_PUSH(arena, &spec->tolerance_rules, rules->items[i]);
	return (struct comparison){ spec, base->standard, base->actual, sides_for(proposals, base),
				    .rules_may_be_idle = base->rules_may_be_idle };
}

static void add_option(struct strings *words, const char *option, const char *value,
		       struct arena *arena)
{
	if (!value)
		return;
	strings_add(arena, words, option);
	strings_add(arena, words, value);
}

struct strings remedy_options(const struct proposals *proposals, const struct comparison *base,
			      struct arena *arena)
{
	const struct compare_spec spec = spec_with_proposals(base->spec, proposals, arena);
	struct strings words = { 0 };

	if (sides_for(proposals, base) != base->filtered)
		strings_add(arena, &words, "--filter=both");
	for (size_t i = 0; i < proposals->len; i++) {
		const struct proposal *proposal = &proposals->items[i];

		if (strcmp(proposal->value, LINE_ENDS_RULE) == 0)
			strings_add(arena, &words, "--normalize-eol");
		else if (proposal->kind == PROPOSE_RUN_DEPENDENT)
			add_option(&words, "-e", proposal->value, arena);
		else if (proposal->kind == PROPOSE_TOLERANCE_RULE)
			add_option(&words, "-t", proposal->value, arena);
	}
	/* One of these sets aside all four of the config's, so those are said again. */
	if (has_kind(proposals, PROPOSE_ABSOLUTE) || has_kind(proposals, PROPOSE_RELATIVE) ||
	    has_kind(proposals, PROPOSE_SCALED)) {
		add_option(&words, "-a", spec.absolute.text, arena);
		add_option(&words, "-r", spec.relative.text, arena);
		add_option(&words, "--digits", spec.digits.text, arena);
		add_option(&words, "--scaled", spec.scaled.text, arena);
	}
	if (has_kind(proposals, PROPOSE_EXACT_INTEGERS))
		strings_add(arena, &words, "--exact-integers");
	return words;
}

/* To put rules before those under the stem's own key, a config must clear them and say them again.
 */
static struct proposals with_own_rules_again(const struct proposals *proposals,
					     const struct spec_origin *origin, struct arena *arena)
{
	const struct config_entries *entries = config_entries(origin->config, TOLERANCE_RULES_KEY);
	struct config_values own = { 0 };
	struct proposals all = { 0 };

	for (size_t i = 0; i < entries->len; i++)
		if (strcmp(entries->items[i]->name, origin->stem) == 0)
			own = entries->items[i]->values;
	if (own.len > 0)
		VEC_PUSH(arena, &all, (struct proposal){ PROPOSE_TOLERANCE_RULE, "{CLEAR LIST}" });
	for (size_t i = 0; i < proposals->len; i++)
		VEC_PUSH(arena, &all, proposals->items[i]);
	for (size_t i = 0; i < own.len; i++)
		VEC_PUSH(arena, &all,
			 (struct proposal){ PROPOSE_TOLERANCE_RULE, own.items[i].text });
	return all;
}

struct strings remedy_lines(const struct proposals *proposals, const struct spec_origin *origin,
			    struct arena *arena)
{
	const struct syntax *syntax = origin->place.syntax ? origin->place.syntax : &config_syntax;
	const char *key = origin->place.syntax ? origin->place.key : origin->stem;
	const struct proposals all = proposals->overrules && syntax == &config_syntax ?
					     with_own_rules_again(proposals, origin, arena) :
					     *proposals;
	struct strings lines = { 0 };

	for (enum proposal_kind kind = 0; kind <= PROPOSE_EXACT_INTEGERS; kind++) {
		if (has_kind(&all, kind) && syntax_heading(syntax, kind))
			strings_add(arena, &lines, syntax_heading(syntax, kind));
		for (size_t i = 0; i < all.len; i++) {
			if (all.items[i].kind != kind)
				continue;
			const char *line = syntax->setting(kind, key, all.items[i].value, arena);

			if (!line)
				return (struct strings){ 0 };
			strings_add(arena, &lines, line);
		}
	}
	return lines;
}

/* The reader takes a stem called import_config_file for an import. */
static int refuse_import(void *context, const struct config *config, struct config_value name,
			 const char **path, struct error *err)
{
	(void)context, (void)config, (void)path;
	return error_set(err, name.at, "this stem cannot be a key");
}

int spec_with_lines(struct compare_spec *out, const struct strings *lines,
		    const struct spec_origin *origin, struct arena *arena, struct error *err)
{
	const struct config_key *const tables[] = { filter_config_keys, compare_config_keys, NULL };
	const struct config_reader reader = { .tables = tables,
					      .unknown = CONFIG_UNKNOWN_QUIET,
					      .resolve = refuse_import };
	struct config *config = config_copy(origin->config, arena);

	if (config_read_text(config, &reader, slice_of(strings_join(arena, lines, "\n")),
			     "the advice", err) < 0)
		return -1;
	if (origin->spec_under)
		return origin->spec_under(out, origin, config, arena, err);
	return compare_spec_from_config(out, config, origin->stem, origin->env, arena, err);
}

#include "compare/text/tolerance_rules.h"

#include "base/suggest.h"
#include "base/utf8.h"

static const char *const keywords[] = {
	"ABS", "REL", "DIGITS", "EXACT", "WORD", "COLUMN", "LINES", "LINE", "MATCH", NULL,
};

/* Returns 1 if the rule sets the bound, 0, or -1. */
static int cut_bound(struct rule_parser *parser, const char *key, const char *name,
		     struct bound *out)
{
	const char *text;
	const int found = cut_text(parser, key, &text);

	if (found > 0 && bound_parse(out, slice_of(text), name, parser->rule->at, parser->err) < 0)
		return -1;
	return found;
}

/* What is left would become part of the pattern, and the rule would silently cover nothing. */
static int refuse_stray_keywords(const struct rule_parser *parser)
{
	static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
	const struct rule_text *rule = parser->rule;

	for (const char *at = parser->rest; (at = strchr(at, '{')); at++) {
		const struct slice name = { at + 1, strspn(at + 1, letters) };
		const struct slice rest = slice_of(at);

		if (at > parser->rest && at[-1] == '\\')
			continue;
		if (slice_starts_with(rest, "{->") || slice_starts_with(rest, "{[->") ||
		    slice_starts_with(rest, "{<->>}"))
			return error_set(parser->err, rule->at,
					 "tolerance rule '%s' cannot be a range", rule->text);
		if (name.len < strlen("ABS") || slice_starts_with(rest, "{LINE ") ||
		    slice_starts_with(rest, "{MATCH "))
			continue;
		const char *typed = arena_string(parser->arena, name);
		struct suggestion nearest = { .typed = typed };

		for (const char *const *known = keywords; *known; known++)
			suggestion_offer(&nearest, *known);
		if (nearest.best && strcmp(nearest.best, typed) == 0)
			return error_set(parser->err, rule->at,
					 "{%s} is repeated or malformed in tolerance rule '%s'",
					 typed, rule->text);
		if (nearest.best || strspn(typed, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == name.len)
			return error_set(parser->err, rule->at,
					 "unknown {%s} in tolerance rule '%s'%s", typed, rule->text,
					 suggestion_text(parser->arena, &nearest));
	}
	return 0;
}

/* Returns how many bounds the rule sets, or -1. */
static int cut_bounds(struct rule_parser *parser, struct tolerance *out)
{
	const struct {
		const char *key, *name;
		struct bound *bound;
	} bounds[] = {
		{ "ABS", "absolute tolerance", &out->absolute },
		{ "REL", "relative tolerance", &out->relative },
		{ "DIGITS", "last-digit tolerance", &out->digits },
	};
	int count = 0;

	for (size_t i = 0; i < ARRAY_LEN(bounds); i++) {
		const int found = cut_bound(parser, bounds[i].key, bounds[i].name, bounds[i].bound);

		if (found < 0)
			return -1;
		count += found;
	}
	return count;
}

static int parse_rule(struct tolerance_rule *out, const struct rule_text *text, struct arena *arena,
		      struct error *err)
{
	struct rule_parser parser = { text, text->text, arena, err };
	const bool is_exact = cut_flag(&parser, "EXACT");

	*out = (struct tolerance_rule){ .at = text->at, .lines = 1 };
	const int bounds = cut_bounds(&parser, &out->tolerance);

	if (bounds < 0 || cut_word(&parser, &out->word) < 0 ||
	    cut_text(&parser, "COLUMN", &out->column) < 0 ||
	    cut_count(&parser, "LINES", &out->lines) < 0 || refuse_stray_keywords(&parser) < 0)
		return -1;
	if (is_exact == (bounds > 0))
		return error_set(
			err, text->at,
			"tolerance rule '%s' needs either {EXACT} or some of {ABS x}, {REL x} and {DIGITS n}",
			text->text);
	if (out->column && out->word.number != 0)
		return error_set(err, text->at, "tolerance rule '%s' has both {WORD} and {COLUMN}",
				 text->text);
	if (out->column)
		out->column = arena_string(arena, trim(slice_of(out->column)));
	if (out->column && !*out->column)
		return error_set(err, text->at, "tolerance rule '%s' names no column", text->text);
	out->lines = MAX(out->lines, 1);
	return cut_selector(&parser, NULL, &out->selector);
}

int tolerance_rules_compile(const struct tolerance_rules **out, const struct rule_texts *texts,
			    struct arena *arena, struct error *err)
{
	struct tolerance_rules *rules = ARENA_NEW(arena, struct tolerance_rules);

	if (texts->len > MAX_TOLERANCE_RULES)
		return error_set(err, texts->items[MAX_TOLERANCE_RULES].at,
				 "more than %d tolerance rules for one file", MAX_TOLERANCE_RULES);
	for (size_t i = 0; i < texts->len; i++) {
		struct rule_text *text = ARENA_NEW(arena, struct rule_text);
		struct tolerance_rule rule;

		*text = texts->items[i];
		text->text = arena_strdup(arena, text->text);
		if (text->at.file)
			text->at.file = arena_strdup(arena, text->at.file);
		if (parse_rule(&rule, text, arena, err) < 0)
			return -1;
		VEC_PUSH(arena, rules, rule);
	}
	*out = rules;
	return 0;
}

bool depends_on_earlier_lines(const struct tolerance_rules *rules)
{
	for (size_t i = 0; rules && i < rules->len; i++)
		if (rules->items[i].selector.kind != SELECT_PATTERN || rules->items[i].lines != 1 ||
		    rules->items[i].column)
			return true;
	return false;
}

#include "compare/rules.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "regex/prefilter.h"

/* Fewer patterns are as quickly tried one by one. */
enum { MIN_PATTERNS_SOUGHT = 4 };

static const char *const keywords[] = {
	"ABS",	"REL",	  "DIGITS", "SCALED", "EXACT", "IGNORE", "ANYSIGN",
	"WORD", "COLUMN", "PATH",   "LINES",  "LINE",  "MATCH",	 NULL,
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
		{ "SCALED", "scaled tolerance", &out->scaled },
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

static int refuse(const struct rule_parser *parser, const char *why)
{
	return error_set(parser->err, parser->rule->at, "tolerance rule '%s' %s",
			 parser->rule->text, why);
}

static int cut_tolerance(struct rule_parser *parser, struct tolerance_rule *out)
{
	const bool is_exact = cut_flag(parser, "EXACT");

	out->tolerance.admits_all = cut_flag(parser, "IGNORE");
	out->allows_any_sign = cut_flag(parser, "ANYSIGN");
	out->tolerance.has_exact_integers = cut_flag(parser, "EXACT INTEGERS");
	const int bounds = cut_bounds(parser, &out->tolerance);

	if (bounds < 0)
		return -1;
	if (out->tolerance.has_exact_integers && bounds == 0)
		return refuse(parser, "has {EXACT INTEGERS}, but no amount for the other numbers");
	const int kinds = is_exact + out->tolerance.admits_all + (bounds > 0);

	out->keeps_tolerance = kinds == 0 && out->allows_any_sign;
	return kinds == 1 || out->keeps_tolerance;
}

/* Cut {COLUMN name} or {PATH glob}. */
static int cut_name(struct rule_parser *parser, const char *key, const char *if_empty,
		    const char **out)
{
	const int found = cut_text(parser, key, out);

	if (found <= 0)
		return found;
	*out = arena_string(parser->arena, trim(slice_of(*out)));
	return **out ? 0 : refuse(parser, if_empty);
}

static int cut_range(struct rule_parser *parser, const char *divider, struct tolerance_rule *out)
{
	const char *const middle = strstr(parser->rest, divider);
	struct rule_parser start = *parser, end = *parser;

	start.rest = arena_string(parser->arena, slice_between(parser->rest, middle));
	end.rest = middle + strlen(divider);
	if (range_divider(start.rest) || range_divider(end.rest))
		return refuse(parser, "has more than one range");
	if (out->lines > 1)
		return refuse(parser, "has both a range and {LINES}");
	out->is_range = true;
	out->covers_first = strchr(divider, '[');
	out->covers_last = strchr(divider, ']');
	return cut_selector(&start, NULL, &out->selector) < 0 ? -1 :
								cut_selector(&end, NULL, &out->end);
}

static int parse_rule(struct tolerance_rule *out, const struct rule_text *text, struct arena *arena,
		      struct error *err)
{
	struct rule_parser parser = { text, text->text, arena, err };

	*out = (struct tolerance_rule){ .at = text->at, .text = text->text, .lines = 1 };
	const int has_tolerance = cut_tolerance(&parser, out);

	if (has_tolerance < 0 || cut_word(&parser, &out->word) < 0 ||
	    cut_name(&parser, "COLUMN", "names no column", &out->column) < 0 ||
	    cut_name(&parser, "PATH", "names no path", &out->path) < 0 ||
	    cut_count(&parser, "LINES", &out->lines) < 0 || refuse_stray_keywords(&parser) < 0)
		return -1;
	if (!has_tolerance)
		return refuse(&parser,
			      "needs either {EXACT}, {IGNORE} or some of {ABS x}, {REL x}, "
			      "{DIGITS n} and {SCALED x}");
	if (out->column && out->word.number != 0)
		return refuse(&parser, "has both {WORD} and {COLUMN}");
	out->lines = MAX(out->lines, 1);
	/* Blanks between the parts in braces are no pattern in a rule that is not about lines. */
	if ((out->column || out->path) && trim(slice_of(parser.rest)).len == 0)
		parser.rest = "";
	out->has_selector = *parser.rest;
	out->needs_lines = out->has_selector || out->lines > 1 || out->word.number != 0;
	if (out->path && out->needs_lines)
		return refuse(&parser, "chooses both a {PATH} and lines or words");
	const char *const divider = range_divider(parser.rest);

	return divider ? cut_range(&parser, divider, out) :
			 cut_selector(&parser, NULL, &out->selector);
}

static void seek_patterns(struct tolerance_rules *rules, struct arena *arena)
{
	struct sought *sought = ARENA_ARRAY(arena, struct sought, rules->len);
	size_t count = 0;

	for (size_t i = 0; i < rules->len; i++) {
		const struct tolerance_rule *rule = &rules->items[i];

		/* An end that is counted from the last line has to see them all. */
		if (rule->end.from_end)
			bit_set(rules->unsought, i);
		else if (rule->has_selector && rule->selector.pattern)
			sought[count++] = (struct sought){ rule->selector.pattern, i };
	}
	if (count >= MIN_PATTERNS_SOUGHT)
		rules->prefilter = prefilter_new(sought, count, rules->unsought, arena);
	for (size_t i = 0; i < count && !rules->prefilter; i++)
		bit_set(rules->unsought, sought[i].bit);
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
		rules->has_scaled |= rule.tolerance.scaled.value > 0;
		rules->has_any_sign |= rule.allows_any_sign;
	}
	seek_patterns(rules, arena);
	*out = rules;
	return 0;
}

bool depends_on_other_lines(const struct tolerance_rules *rules)
{
	for (size_t i = 0; rules && i < rules->len; i++) {
		const struct tolerance_rule *rule = &rules->items[i];

		if (rule->selector.kind != SELECT_PATTERN || rule->lines != 1 || rule->column ||
		    rule->is_range || rule->allows_any_sign || rule->tolerance.scaled.value > 0)
			return true;
	}
	return false;
}

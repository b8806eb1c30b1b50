#include "filter/rule.h"

#include <ctype.h>

#include "base/suggest.h"
#include "base/utf8.h"

static const char *const keywords[] = { "WORD", "REPLACE", "LINES",    "PREVLINES",
					"LINE", "MATCH",   "INTERNAL", NULL };

/* "{replace x}" would become part of the pattern, and the rule would do something else. */
static int refuse_misspelt_keywords(const struct rule_parser *parser)
{
	static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

	for (const char *at = parser->rest; (at = strchr(at, '{')); at++) {
		const struct slice name = { at + 1, strspn(at + 1, letters) };

		if (name.len == 0 || *slice_end(name) != ' ' || !strchr(at, '}') ||
		    (at > parser->rest && at[-1] == '\\') || slice_is_among(name, keywords))
			continue;
		struct suggestion nearest = { .typed = arena_string(parser->arena, name) };

		for (const char *const *known = keywords; *known; known++)
			suggestion_offer(&nearest, *known);
		/* "{work done}" is text, but "{word 2}" and "{WORDS 2}" are not. */
		if (nearest.best &&
		    (nearest.edits == 0 || (nearest.edits == 1 && isupper((unsigned char)at[2]))))
			return error_set(parser->err, parser->rule->at,
					 "unknown {%s} in the rule '%s'; write {%s ...}, or \\{ to "
					 "match a brace",
					 nearest.typed, parser->rule->text, nearest.best);
	}
	return 0;
}

/* One side of a range, or all of a plain rule. */
static int parse_side(struct rule *rule, struct selector *selector, const char *text,
		      struct arena *arena, struct error *err)
{
	struct rule_parser parser = { &rule->source, text, arena, err };
	const bool had_plus = rule->word.and_later;
	const char *replacement = NULL;
	size_t lines = 0;

	if (cut_word(&parser, &rule->word) < 0 || cut_text(&parser, "REPLACE", &replacement) < 0 ||
	    cut_count(&parser, "LINES", &lines) < 0 ||
	    cut_count(&parser, "PREVLINES", &rule->previous_lines) < 0 ||
	    refuse_misspelt_keywords(&parser) < 0)
		return -1;
	rule->word.and_later |= had_plus;
	rule->later_lines = lines > 0 ? lines - 1 : 0;
	if (replacement)
		rule->replacement = slice_of(replacement);
	return cut_selector(&parser, NULL, selector);
}

static int parse_range(struct rule *rule, const char *divider, struct arena *arena,
		       struct error *err)
{
	const char *text = rule->source.text;
	const char *middle = strstr(text, divider);
	const char *end = middle + strlen(divider);

	if (strstr(end, divider))
		return error_set(err, rule->source.at, "%s stands twice in the rule '%s'", divider,
				 text);
	if (parse_side(rule, &rule->start, arena_string(arena, slice_between(text, middle)), arena,
		       err) < 0 ||
	    parse_side(rule, &rule->end, end, arena, err) < 0)
		return -1;
	rule->is_range = true;
	rule->cuts_first = strchr(divider, '[');
	rule->cuts_last = strchr(divider, ']');
	rule->later_lines = rule->previous_lines = 0;
	return 0;
}

static void compile_template(struct rule *rule, struct arena *arena)
{
	if (!rule->replacement.ptr || rule->word.number || rule->is_range || !rule->start.pattern)
		return;
	rule->template = template_compile(rule->start.pattern, rule->replacement.ptr,
					  rule->source.at, arena);
	rule->hits_if_replaced = rule->start.kind != SELECT_MATCH && !rule_spans_lines(rule) &&
				 template_is_sound(rule->template) &&
				 regex_ignores_final_newline(rule->start.pattern);
}

/* Whether `text` has the form s/a/b/ or s/a/b/g. */
static bool is_sed_command(const char *text, struct slice *pattern, struct slice *replacement)
{
	struct slice flags;

	return slice_starts_with(slice_of(text), "s/") &&
	       slice_cut(slice_of(text + 2), '/', pattern, &flags) && pattern->len > 0 &&
	       slice_cut(flags, '/', replacement, &flags) &&
	       (flags.len == 0 || slice_is(flags, "g"));
}

int rule_parse(struct rule *out, const struct rule_text *source, bool keeps, struct arena *arena,
	       struct error *err)
{
	const char *divider = range_divider(source->text);
	struct slice pattern, replacement;

	*out = (struct rule){ { arena_strdup(arena, source->text), source->at }, .keeps = keeps };
	if (source->at.file)
		out->source.at.file = arena_strdup(arena, source->at.file);
	if (is_sed_command(source->text, &pattern, &replacement))
		return error_set(err, source->at,
				 "'%s' is a sed command; as a rule, write '%.*s{REPLACE %.*s}', or "
				 "start with [s] to match that very text",
				 source->text, SLICE_ARG(pattern), SLICE_ARG(replacement));
	if (divider ? parse_range(out, divider, arena, err) < 0 :
		      parse_side(out, &out->start, out->source.text, arena, err) < 0)
		return -1;
	if (keeps && (out->word.number || out->replacement.ptr))
		return error_set(err, source->at,
				 "the keep rule '%s' chooses whole lines; put WORD or REPLACE in a "
				 "run_dependent_text rule",
				 source->text);
	compile_template(out, arena);
	return 0;
}

bool rule_has_writedir(const struct rule *rule)
{
	return rule->start.kind == SELECT_WRITEDIR || rule->end.kind == SELECT_WRITEDIR;
}

int rule_set_test_path(struct rule *rule, const char *test_path, struct arena *arena,
		       struct error *err)
{
	const struct regex *pattern;

	if (writedir_compile(&pattern, test_path, rule->source.at, arena, err) < 0)
		return -1;
	if (rule->start.kind == SELECT_WRITEDIR)
		rule->start.pattern = pattern;
	if (rule->end.kind == SELECT_WRITEDIR)
		rule->end.pattern = pattern;
	compile_template(rule, arena);
	return 0;
}

/* Whether the white space that ends the line stays, given what follows the chosen words.  It does
 * not if they were at or next to the end. */
static bool keeps_tail(const struct rule *rule, struct slice after)
{
	if (rule->word.number < 0)
		return rule->word.number != -1;
	return after.len > 0 &&
	       (rule->replacement.len > 0 || memchr(after.ptr + 1, ' ', after.len - 1));
}

void rule_edit_word(const struct rule *rule, struct slice line, struct buffer *out)
{
	const struct slice body = trim_right(line);
	struct slice tail = slice_of("\n");
	struct slice word;

	if (word_find(rule->word, body, &word)) {
		const struct slice after = slice_between(slice_end(word), slice_end(body));
		const size_t start = out->len;

		buffer_add(out, slice_between(body.ptr, word.ptr));
		buffer_add(out, rule->replacement);
		buffer_add(out, slice_skip(after, after.len > 0 && rule->replacement.len == 0));
		out->len = start + trim_right(slice_skip(buffer_slice(out), start)).len;
		if (keeps_tail(rule, after))
			tail = slice_skip(line, body.len);
	} else {
		buffer_add(out, body);
	}
	buffer_add(out, tail);
}

int rule_replace(const struct rule *rule, struct slice line, struct buffer *out, struct error *err)
{
	int status = 1;

	while (line.len > 0 && line.ptr[line.len - 1] == '\n')
		line.len--;
	if (rule->template)
		status = template_replace(rule->template, line, out, err);
	else
		buffer_add(out, rule->replacement);
	buffer_add_char(out, '\n');
	return status;
}

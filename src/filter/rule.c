#include "filter/rule.h"

#include "base/utf8.h"

static const char *const dividers[] = { "{->}", "{[->]}", "{[->}", "{->]}", "{<->>}" };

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
	    cut_count(&parser, "PREVLINES", &rule->previous_lines) < 0)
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

int rule_parse(struct rule *out, const struct rule_text *source, struct arena *arena,
	       struct error *err)
{
	*out = (struct rule){ { arena_strdup(arena, source->text), source->at } };
	if (source->at.file)
		out->source.at.file = arena_strdup(arena, source->at.file);
	for (size_t i = 0; i < ARRAY_LEN(dividers); i++)
		if (strstr(source->text, dividers[i]))
			return parse_range(out, dividers[i], arena, err);
	if (parse_side(out, &out->start, out->source.text, arena, err) < 0)
		return -1;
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

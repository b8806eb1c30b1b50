/* syntax.h: the pieces that filter rules are written with, and tolerance rules too. */
#ifndef FILTER_SYNTAX_H
#define FILTER_SYNTAX_H

#include "base/buffer.h"
#include "filter/spec.h"
#include "regex/regex.h"

/* A rule that is being taken apart.  Start with `rest` as the rule's text. */
struct rule_parser {
	const struct rule_text *rule; /* for messages */
	const char *rest; /* what has not been cut out yet */
	struct arena *arena;
	struct error *err;
};

/* Each of these cuts the first "{KEY argument}" out of `rest`, wherever it stands.  They return 1,
 * 0 with `out` untouched if there is none, or -1. */
int cut_text(struct rule_parser *parser, const char *key, const char **out);
int cut_count(struct rule_parser *parser, const char *key, size_t *out);

/* The same for "{KEY}". */
bool cut_flag(struct rule_parser *parser, const char *key);

/* The mark, such as "{->}", that makes `text` a range, or NULL. */
const char *range_divider(const char *text);

/* {WORD n} or {WORD n+}.  Words are what spaces (U+0020 only) separate, in a line less its trailing
 * white space. */
struct word_choice {
	long number; /* from 1, or from the end if negative; never 0 */
	bool and_later;
};
int cut_word(struct rule_parser *parser, struct word_choice *out);

/* The part of `line` that is chosen: the word, or all from it to the last.
 * False if it has none. */
bool word_find(struct word_choice choice, struct slice line, struct slice *out);

/* Which lines a rule hits. */
struct selector {
	enum { SELECT_PATTERN, SELECT_MATCH, SELECT_LINE, SELECT_WRITEDIR } kind;
	size_t number; /* of the match or the line */
	const struct regex *pattern; /* NULL for SELECT_LINE */
	bool from_end; /* {MATCH -n} */
};

/* Cut {LINE n}, {INTERNAL writedir} or {MATCH n}, and compile what remains as the pattern; so this
 * comes last.  `test_path` may be NULL.  Returns 0 or -1. */
int cut_selector(struct rule_parser *parser, const char *test_path, struct selector *out);

/* The pattern of a SELECT_WRITEDIR: the sandbox of the test at `test_path`. */
int writedir_compile(const struct regex **out, const char *test_path, struct location at,
		     struct arena *arena, struct error *err);

/* Where the `matches` of a selector that counts `from_end` start, in a text of which its pattern
 * matches `total` lines.  For any other selector they start at 0. */
size_t selector_first_count(const struct selector *selector, size_t total);

/* Whether `line`, with its LF, is a hit: 1, 0 or -1.  Lines are numbered from 1.  `matches` counts
 * for {MATCH n}, through one text. */
int selector_hits(const struct selector *selector, struct slice line, size_t line_number,
		  size_t *matches, struct error *err);

/* Append a regex that matches just `text`, and has nothing that a config file or a rule's own
 * syntax would take for itself. */
void add_as_regex(struct buffer *out, struct slice text);

#endif

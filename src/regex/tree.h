/* tree.h: a pattern of Python's `re` as a tree, and the same in PCRE2's syntax.
 * All in one arena. */
#ifndef REGEX_TREE_H
#define REGEX_TREE_H

#include <stdint.h>

#include "base/string_list.h"

#define UNBOUNDED SIZE_MAX

enum node_kind {
	NODE_CHARACTER,
	NODE_CLASS,
	NODE_DOT,
	NODE_ANCHOR,
	NODE_SEQUENCE,
	NODE_CHOICE,
	NODE_GROUP, /* capturing, atomic, or one that sets flags */
	NODE_LOOK, /* ahead or behind */
	NODE_REPEAT,
	NODE_REFERENCE,
	NODE_CONDITION,
};

/* A range of code points, or one of \d \D \s \S \w \W. */
struct class_item {
	uint32_t first, last;
	char category; /* that letter, or 0 */
};

/* How many characters a node can match. */
struct width {
	size_t min, max;
};

struct regex_node {
	enum node_kind kind;
	struct regex_node *child, *next; /* its first part, and the next part of its parent */
	struct width width;
	bool ignores_case;
	bool matches_newline; /* a dot */
	bool is_negated; /* a class or a look */
	uint32_t code; /* a character */
	struct {
		VEC_OF(struct class_item);
	} class;
	const char *
		syntax; /* for PCRE2: an anchor, how a group opens, what follows a repeat's count */
	struct width count; /* of a repeat */
	size_t group; /* of a reference or a condition */
};

struct regex_tree {
	const struct regex_node *root;
	struct strings names; /* for each group from 0, NULL if it has none */
	bool has_ascii_flag; /* (?a) */
	bool is_multiline; /* (?m) */
	bool has_look_ahead;
	bool names_only_ascii; /* no character above U+007F is written in it */
};

/* Python refuses some patterns, and accepts a few that are not supported here. */
enum tree_outcome { TREE_PARSED, TREE_REFUSED, TREE_UNSUPPORTED };

/* `cause` is set unless the pattern was parsed. */
enum tree_outcome tree_parse(struct regex_tree *out, const char *pattern, const char **cause,
			     struct arena *arena);

/* These are true only where that is sure.  The second means that a text which does not end in LF
 * has a match just if it has one with an LF added. */
bool tree_matches_only_at_start(const struct regex_tree *tree);
bool tree_ignores_final_newline(const struct regex_tree *tree);

/* Whether it has a reference to a group, or a condition on one. */
bool tree_refers_to_groups(const struct regex_tree *tree);

/* Whether it has (?>...), or a possessive repeat of a group. */
bool tree_has_atomic_group(const struct regex_tree *tree);

/* With `for_ascii`, which needs `names_only_ascii`, the result is good only for ASCII text, and
 * compiles without PCRE2_UTF. */
const char *tree_to_pcre2(const struct regex_tree *tree, bool for_ascii, struct arena *arena);

/* For a pattern whose parts are separated by ".*", as in ".*took.*ms": a pattern, for a text with
 * no LF before its end, that takes the first place of each part and never goes back on it.  It
 * matches wherever the tree does, and with `*is_exact` nowhere else.  NULL if the tree has no such
 * form. */
const char *tree_to_linear_pcre2(const struct regex_tree *tree, bool *is_exact,
				 struct arena *arena);

/* For such a pattern, where the matches themselves are wanted.  No ".*" before the last part can
 * end beyond the last place of that part.  Both are NULL if the tree has no such form. */
struct bounded_pcre2 {
	const char *last_part; /* its match starts at that place */
	const char *whole; /* the tree's pattern, with a callout wherever that bound holds */
};

struct bounded_pcre2 tree_to_bounded_pcre2(const struct regex_tree *tree, struct arena *arena);

#endif

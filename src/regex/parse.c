/* The grammar of Python 3.11's patterns.  It must refuse what Python refuses, since a rule with
 * such a pattern is plain text. */
#include "regex/scanner.h"

enum { DEEPEST = 200, WIDEST = 1 << 30 };

/* In the order of `flag_letters`. */
enum {
	FLAG_IGNORE_CASE = 1,
	FLAG_MULTILINE = 2,
	FLAG_DOT_ALL = 4,
	FLAG_VERBOSE = 8,
	FLAG_ASCII = 16,
	FLAG_UNICODE = 32,
	FLAGS_OF_TYPE = FLAG_ASCII | FLAG_UNICODE,
};
static const char flag_letters[] = "imsxau";

struct parser {
	struct scanner scan;
	struct strings names;
	struct {
		VEC_OF(const struct regex_node *); /* NULL while a group is open */
	} groups;
	unsigned flags;
	size_t depth;
	size_t groups_before_look_behind; /* 0 outside one */
	size_t highest_condition;
	bool has_look_ahead;
};

static struct regex_node *parse_choice(struct parser *parser);

static struct regex_node *new_node(struct parser *parser, enum node_kind kind)
{
	struct regex_node *node = ARENA_NEW(parser->scan.arena, struct regex_node);

	node->kind = kind;
	node->ignores_case = parser->flags & FLAG_IGNORE_CASE;
	node->matches_newline = parser->flags & FLAG_DOT_ALL;
	if (kind == NODE_CHARACTER || kind == NODE_CLASS || kind == NODE_DOT)
		node->width = (struct width){ 1, 1 };
	return node;
}

static struct regex_node *new_character(struct parser *parser, uint32_t code)
{
	struct regex_node *node = new_node(parser, NODE_CHARACTER);

	node->code = code;
	parser->scan.met_non_ascii |= code > 0x7f;
	return node;
}

static struct regex_node *new_anchor(struct parser *parser, const char *syntax)
{
	struct regex_node *node = new_node(parser, NODE_ANCHOR);

	node->syntax = syntax;
	return node;
}

static size_t capped(uint64_t width)
{
	return (size_t)MIN(width, WIDEST);
}

static struct width either_width(struct width a, struct width b)
{
	return (struct width){ MIN(a.min, b.min), MAX(a.max, b.max) };
}

static bool is_identifier(const char *name)
{
	for (const char *at = name; *at; at++) {
		const unsigned char byte = (unsigned char)*at;

		if (!is_ascii_letter(byte) && byte != '_' && byte < 0x80 &&
		    (at == name || byte < '0' || byte > '9'))
			return false;
	}
	return *name;
}

static size_t group_named(const struct parser *parser, const char *name)
{
	for (size_t i = 1; i < parser->names.len; i++)
		if (parser->names.items[i] && strcmp(parser->names.items[i], name) == 0)
			return i;
	return 0;
}

/* The group that a reference is to, or NULL if it may not refer to it. */
static const struct regex_node *referred_group(struct parser *parser, size_t number)
{
	if (number == 0 || number >= parser->groups.len)
		scan_refuse(&parser->scan, "it refers to a group that does not exist");
	else if (!parser->groups.items[number])
		scan_refuse(&parser->scan, "it refers to a group from inside that group");
	else if (parser->groups_before_look_behind && number >= parser->groups_before_look_behind)
		scan_refuse(&parser->scan, "a look-behind refers to a group of its own");
	else
		return parser->groups.items[number];
	return NULL;
}

static struct regex_node *new_reference(struct parser *parser, size_t number)
{
	struct regex_node *node = new_node(parser, NODE_REFERENCE);
	const struct regex_node *group = referred_group(parser, number);

	node->group = number;
	if (group)
		node->width = group->width;
	return node;
}

static struct regex_node *parse_escape(struct parser *parser)
{
	static const struct {
		char letter;
		const char *syntax;
	} anchors[] = { { 'A', "\\A" }, { 'Z', "\\z" }, { 'b', "\\b" }, { 'B', "\\B" } };
	uint32_t code;
	size_t number;

	for (size_t i = 0; i < ARRAY_LEN(anchors); i++)
		if (scan_accept(&parser->scan, anchors[i].letter))
			return new_anchor(parser, anchors[i].syntax);
	if (scan_octal(&parser->scan, &code))
		return new_character(parser, code);
	if (scan_group_number(&parser->scan, &number))
		return new_reference(parser, number);
	const struct class_item item = scan_escape(&parser->scan);

	if (!item.category)
		return new_character(parser, item.first);
	struct regex_node *node = new_node(parser, NODE_CLASS);

	VEC_PUSH(parser->scan.arena, &node->class, item);
	return node;
}

/* All up to and including the ")". */
static struct regex_node *parse_enclosed(struct parser *parser, enum node_kind kind,
					 const char *opening)
{
	struct regex_node *node = new_node(parser, kind);

	if (++parser->depth > DEEPEST && !parser->scan.refusal) {
		scan_refuse(&parser->scan, "groups are nested more than %d deep", DEEPEST);
		parser->scan.unsupported = parser->scan.refusal;
	}
	node->syntax = opening;
	node->child = parse_choice(parser);
	if (kind != NODE_LOOK)
		node->width = node->child->width;
	if (!scan_accept(&parser->scan, ')'))
		scan_refuse(&parser->scan, "a '(' is not closed");
	parser->depth--;
	return node;
}

static struct regex_node *parse_capture(struct parser *parser, const char *name)
{
	const size_t number = parser->groups.len;

	if (name && !is_identifier(name))
		scan_refuse(&parser->scan, "'%s' cannot be the name of a group", name);
	else if (name && group_named(parser, name))
		scan_refuse(&parser->scan, "two groups are named '%s'", name);
	strings_add(parser->scan.arena, &parser->names, name);
	VEC_PUSH(parser->scan.arena, &parser->groups, NULL);
	struct regex_node *node = parse_enclosed(parser, NODE_GROUP, "(");

	parser->groups.items[number] = node;
	return node;
}

static struct regex_node *parse_look(struct parser *parser, bool is_behind)
{
	static const char *const openings[2][2] = { { "(?=", "(?!" }, { "(?<=", "(?<!" } };
	const size_t outer = parser->groups_before_look_behind;
	const bool is_negated = scan_accept(&parser->scan, '!');

	if (!is_negated && !scan_accept(&parser->scan, '='))
		scan_refuse(&parser->scan, "unknown group (?<; a named one is (?P<name>...)");
	if (is_behind && !outer)
		parser->groups_before_look_behind = parser->groups.len;
	struct regex_node *node =
		parse_enclosed(parser, NODE_LOOK, openings[is_behind][is_negated]);

	parser->groups_before_look_behind = outer;
	parser->has_look_ahead |= !is_behind && !is_negated;
	node->is_negated = is_negated;
	if (is_behind && (node->child->width.min != node->child->width.max))
		scan_refuse(&parser->scan, "a look-behind needs a fixed length");
	return node;
}

static struct regex_node *parse_condition(struct parser *parser)
{
	struct scanner name = { scan_name(&parser->scan, ')') };
	size_t number = 0;

	if (is_identifier(name.at))
		number = group_named(parser, name.at);
	else if (!scan_decimal(&name, &number) || *name.at)
		number = 0;
	if (number == 0 || parser->groups_before_look_behind)
		referred_group(parser, number);
	parser->highest_condition = MAX(parser->highest_condition, number);
	struct regex_node *node = parse_enclosed(parser, NODE_CONDITION, NULL);

	node->group = number;
	if (node->child->kind != NODE_CHOICE)
		node->width.min = 0;
	else if (node->child->child->next->next)
		scan_refuse(&parser->scan, "a condition has more than two branches");
	return node;
}

static unsigned scan_flags(struct scanner *scan)
{
	unsigned flags = 0;

	for (const char *found; *scan->at && (found = strchr(flag_letters, *scan->at)); scan->at++)
		flags |= 1U << (found - flag_letters);
	return flags;
}

/* How a group opens that has exactly these flags. */
static const char *flags_opening(struct arena *arena, unsigned flags)
{
	return arena_printf(arena, "(?^%s%s%s:", flags & FLAG_IGNORE_CASE ? "i" : "",
			    flags & FLAG_MULTILINE ? "m" : "", flags & FLAG_DOT_ALL ? "s" : "");
}

/* "(?:", "(?i-s:" or "(?i)"; the last gives no node. */
static struct regex_node *parse_flags(struct parser *parser, bool is_first)
{
	struct scanner *scan = &parser->scan;
	const unsigned outer = parser->flags;
	const unsigned on = scan_flags(scan);

	if (on && scan_accept(scan, ')')) {
		parser->flags |= on;
		if (!is_first)
			scan_refuse(scan, "flags for the whole pattern must come first");
		if ((parser->flags & FLAGS_OF_TYPE) == FLAGS_OF_TYPE)
			scan_refuse(scan, "the flags a and u exclude each other");
		return NULL;
	}
	const bool has_minus = scan_accept(scan, '-');
	const unsigned off = scan_flags(scan);

	if (!scan_accept(scan, ':'))
		scan_refuse(scan, "unknown kind of group after '(?'");
	if ((has_minus && !off) || (off & (on | FLAGS_OF_TYPE)) ||
	    (on & FLAGS_OF_TYPE) == FLAGS_OF_TYPE)
		scan_refuse(scan, "a group has flags that cannot be set so");
	if (on & FLAGS_OF_TYPE)
		scan->unsupported = "the flags a and u are supported only for the whole pattern";
	parser->flags = (outer | on) & ~off;
	struct regex_node *node = parse_enclosed(
		parser, NODE_GROUP, on | off ? flags_opening(scan->arena, parser->flags) : "(?:");

	parser->flags = outer;
	return node;
}

/* Pass a comment and its `end`, which a backslash hides. */
static bool skip_comment(struct scanner *scan, char end)
{
	while (*scan->at && *scan->at != end) {
		if (scan_accept(scan, '\\') && !*scan->at)
			scan_refuse(scan, "it ends in a backslash");
		else
			scan->at++;
	}
	return scan_accept(scan, end);
}

static struct regex_node *parse_group(struct parser *parser, bool is_first)
{
	struct scanner *scan = &parser->scan;

	if (!scan_accept(scan, '?'))
		return parse_capture(parser, NULL);
	if (scan->at[0] == 'P' && (scan->at[1] == '<' || scan->at[1] == '=')) {
		scan->at += 2;
		return scan->at[-1] == '<' ?
			       parse_capture(parser, scan_name(scan, '>')) :
			       new_reference(parser, group_named(parser, scan_name(scan, ')')));
	}
	if (scan_accept(scan, '#')) {
		if (!skip_comment(scan, ')'))
			scan_refuse(scan, "a comment is not closed");
		return NULL;
	}
	if (*scan->at == '=' || *scan->at == '!')
		return parse_look(parser, false);
	if (scan_accept(scan, '<'))
		return parse_look(parser, true);
	if (scan_accept(scan, '>'))
		return parse_enclosed(parser, NODE_GROUP, "(?>");
	if (scan_accept(scan, '('))
		return parse_condition(parser);
	return parse_flags(parser, is_first);
}

/* NULL for what matches nothing and cannot be repeated: comments, spacing and flags. */
static struct regex_node *parse_item(struct parser *parser, bool is_first)
{
	const uint32_t code = scan_character(&parser->scan);
	struct regex_node *node;

	if (parser->flags & FLAG_VERBOSE) {
		if (code == '#')
			skip_comment(&parser->scan, '\n');
		if (code == '#' || code == ' ' || (code >= '\t' && code <= '\r'))
			return NULL;
	}
	switch (code) {
	case '\\':
		return parse_escape(parser);
	case '(':
		return parse_group(parser, is_first);
	case '[':
		node = new_node(parser, NODE_CLASS);
		scan_class(&parser->scan, node);
		return node;
	case '.':
		return new_node(parser, NODE_DOT);
	case '^':
		return new_anchor(parser, "^");
	case '$':
		return new_anchor(parser, "$");
	default:
		return new_character(parser, code);
	}
}

/* One of * + ? {m} {m,} {,n} {m,n}.  Any other "{" is an ordinary character. */
static bool scan_count(struct scanner *scan, struct width *count)
{
	const char *start = scan->at;

	*count = (struct width){ *start == '+', *start == '?' ? 1 : UNBOUNDED };
	if (scan_accept(scan, '*') || scan_accept(scan, '+') || scan_accept(scan, '?'))
		return true;
	if (start[0] != '{' || start[1] == '}')
		return false;
	scan->at++;
	scan_decimal(scan, &count->min);
	if (scan_accept(scan, ','))
		scan_decimal(scan, &count->max);
	else
		count->max = count->min;
	if (scan_accept(scan, '}'))
		return true;
	scan->at = start;
	return false;
}

/* Turn `node`, in its place, into a repeat of what it was. */
static void make_repeat(struct parser *parser, struct regex_node *node, struct width count)
{
	struct scanner *scan = &parser->scan;

	if (!node || node->kind == NODE_ANCHOR || node->kind == NODE_REPEAT) {
		scan_refuse(scan, "'%c' has nothing to repeat", scan->at[-1]);
		return;
	}
	if (count.min > count.max)
		scan_refuse(scan, "a repeat has its least count above its greatest");
	struct regex_node *child = new_node(parser, node->kind);

	*child = *node;
	node->kind = NODE_REPEAT;
	node->child = child;
	node->count = count;
	node->syntax = scan_accept(scan, '?') ? "?" : scan_accept(scan, '+') ? "+" : "";
	node->width.min = capped((uint64_t)child->width.min * count.min);
	node->width.max = capped((uint64_t)child->width.max * capped(count.max));
	for (size_t i = parser->groups.len; child->kind == NODE_GROUP && i-- > 0;)
		if (parser->groups.items[i] == node) {
			parser->groups.items[i] = child;
			break;
		}
}

static struct regex_node *parse_sequence(struct parser *parser, bool is_first)
{
	struct regex_node *sequence = new_node(parser, NODE_SEQUENCE);
	struct regex_node *last = NULL;

	while (*parser->scan.at && *parser->scan.at != '|' && *parser->scan.at != ')') {
		struct width count;

		if (scan_count(&parser->scan, &count)) {
			make_repeat(parser, last, count);
			continue;
		}
		struct regex_node *item = parse_item(parser, is_first && !last);

		if (item) {
			*(last ? &last->next : &sequence->child) = item;
			last = item;
		}
	}
	for (const struct regex_node *item = sequence->child; item; item = item->next) {
		sequence->width.min = capped((uint64_t)sequence->width.min + item->width.min);
		sequence->width.max = capped((uint64_t)sequence->width.max + item->width.max);
	}
	return sequence;
}

static struct regex_node *parse_choice(struct parser *parser)
{
	struct regex_node *last = parse_sequence(parser, parser->depth == 0);

	if (*parser->scan.at != '|')
		return last;
	struct regex_node *choice = new_node(parser, NODE_CHOICE);

	choice->child = last;
	choice->width = last->width;
	while (scan_accept(&parser->scan, '|')) {
		last = last->next = parse_sequence(parser, false);
		choice->width = either_width(choice->width, last->width);
	}
	return choice;
}

enum tree_outcome tree_parse(struct regex_tree *out, const char *pattern, const char **cause,
			     struct arena *arena)
{
	struct parser parser = { .scan = { pattern, arena } };
	struct regex_node *root = new_node(&parser, NODE_GROUP);

	strings_add(arena, &parser.names, NULL);
	VEC_PUSH(arena, &parser.groups, NULL);
	root->child = parse_choice(&parser);
	root->width = root->child->width;
	root->syntax = flags_opening(arena, parser.flags);
	if (*parser.scan.at)
		scan_refuse(&parser.scan, "a ')' closes nothing");
	if (parser.highest_condition >= parser.groups.len)
		referred_group(&parser, parser.highest_condition);
	*out = (struct regex_tree){
		.root = root,
		.names = parser.names,
		.has_ascii_flag = parser.flags & FLAG_ASCII,
		.is_multiline = parser.flags & FLAG_MULTILINE,
		.has_look_ahead = parser.has_look_ahead,
		.names_only_ascii = !parser.scan.met_non_ascii,
	};
	*cause = parser.scan.refusal ? parser.scan.refusal : parser.scan.unsupported;
	if (!*cause)
		return TREE_PARSED;
	return *cause == parser.scan.unsupported ? TREE_UNSUPPORTED : TREE_REFUSED;
}

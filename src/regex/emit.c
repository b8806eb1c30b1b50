/* Writing a tree in PCRE2's syntax.  Every character but a letter or digit is written as a number,
 * so that none can mean more to PCRE2 than it does to Python. */
#include "base/buffer.h"
#include "regex/scanner.h"

#define ASCII_SPACE "\\x09-\\x0d\\x1c-\\x20"
#define ASCII_NOT_SPACE "\\x00-\\x08\\x0e-\\x1b\\x21-\\x7f"

/* PCRE2's own \s has U+180E and lacks U+001C to U+001F. */
static const char space[] = ASCII_SPACE "\\x85\\xa0\\x{1680}\\x{2000}-\\x{200a}\\x{2028}\\x{2029}"
					"\\x{202f}\\x{205f}\\x{3000}";
static const char not_space[] = ASCII_NOT_SPACE
	"\\x80-\\x84\\x86-\\x9f\\xa1-\\x{167f}\\x{1681}-\\x{1fff}\\x{200b}-\\x{2027}"
	"\\x{202a}-\\x{202e}\\x{2030}-\\x{205e}\\x{2060}-\\x{2fff}\\x{3001}-\\x{10ffff}";

struct nodes {
	VEC_OF(const struct regex_node *);
};

struct emitter {
	struct buffer text;
	const char *space, *not_space;
	const struct regex_node *top; /* nothing follows this */
	struct nodes bounded; /* repeats that get callouts */
};

static void emit_character(struct buffer *out, uint32_t code)
{
	if (is_ascii_letter(code) || (code >= '0' && code <= '9'))
		buffer_add_char(out, (char)code);
	else
		buffer_printf(out, "\\x{%x}", code);
}

static void emit_class(struct emitter *emitter, const struct regex_node *node)
{
	struct buffer *out = &emitter->text;

	buffer_add_string(out, node->is_negated ? "[^" : "[");
	for (size_t i = 0; i < node->class.len; i++) {
		const struct class_item *item = &node->class.items[i];

		if (item->category == 's' || item->category == 'S') {
			buffer_add_string(out, item->category == 's' ? emitter->space :
								       emitter->not_space);
		} else if (item->category) {
			buffer_printf(out, "\\%c", item->category);
		} else {
			emit_character(out, item->first);
			if (item->last != item->first) {
				buffer_add_char(out, '-');
				emit_character(out, item->last);
			}
		}
	}
	buffer_add_char(out, ']');
}

/* Once a repeat has failed, the JIT of PCRE2 10.42 does not try it from an earlier place, where a
 * shorter branch of a choice before it would lead: it misses (1|)b*1 in "1".  It plans that
 * shortcut only up to the first assertion, so an empty one in the choice prevents it, and
 * leaves the quick search for a starting place as it is. */
static bool needs_barrier(const struct emitter *emitter, const struct regex_node *node)
{
	return node->kind == NODE_CHOICE && node != emitter->top &&
	       node->width.min != node->width.max;
}

static void emit(struct emitter *emitter, const struct regex_node *node);

static void emit_repeat(struct emitter *emitter, const struct regex_node *node)
{
	struct buffer *out = &emitter->text;
	const char *callout = "";

	for (size_t i = 0; i < emitter->bounded.len; i++)
		if (emitter->bounded.items[i] == node)
			callout = "(?C)";
	buffer_add_string(out, callout);
	emit(emitter, node->child);
	if (node->count.max == UNBOUNDED)
		buffer_printf(out, "{%zu,}%s", node->count.min, node->syntax);
	else
		buffer_printf(out, "{%zu,%zu}%s", node->count.min, node->count.max, node->syntax);
	if (*node->syntax != '?')
		buffer_add_string(out, callout);
}

static void emit(struct emitter *emitter, const struct regex_node *node)
{
	struct buffer *out = &emitter->text;

	switch (node->kind) {
	case NODE_CHARACTER:
		emit_character(out, node->code);
		break;
	case NODE_CLASS:
		emit_class(emitter, node);
		break;
	case NODE_DOT:
		buffer_add_char(out, '.');
		break;
	case NODE_ANCHOR:
		buffer_add_string(out, node->syntax);
		break;
	case NODE_SEQUENCE:
	case NODE_CHOICE:
		for (const struct regex_node *part = node->child; part; part = part->next) {
			emit(emitter, part);
			if (node->kind == NODE_CHOICE && part->next)
				buffer_add_char(out, '|');
		}
		if (needs_barrier(emitter, node))
			buffer_add_string(out, "(?=)");
		break;
	case NODE_GROUP:
	case NODE_LOOK:
	case NODE_CONDITION:
		if (node->kind == NODE_CONDITION)
			buffer_printf(out, "(?(%zu)", node->group);
		else
			buffer_add_string(out, node->syntax);
		emit(emitter, node->child);
		buffer_add_char(out, ')');
		break;
	case NODE_REPEAT:
		emit_repeat(emitter, node);
		break;
	case NODE_REFERENCE:
		buffer_printf(out, "\\g{%zu}", node->group);
		break;
	}
}

static struct emitter emitter_for(const struct regex_tree *tree, bool for_ascii)
{
	if (tree->has_ascii_flag)
		return (struct emitter){ .space = "\\s", .not_space = "\\S" };
	if (for_ascii)
		return (struct emitter){ .space = ASCII_SPACE, .not_space = ASCII_NOT_SPACE };
	return (struct emitter){ .space = space, .not_space = not_space };
}

const char *tree_to_pcre2(const struct regex_tree *tree, bool for_ascii, struct arena *arena)
{
	struct emitter emitter = emitter_for(tree, for_ascii);

	emitter.top = tree->root->child;
	emit(&emitter, tree->root);
	return buffer_finish(&emitter.text, arena).ptr;
}

/* Add the nodes that must match one after another, looking into groups that only capture. */
static void flatten(struct nodes *out, const struct regex_node *node, struct arena *arena)
{
	if (node->kind == NODE_SEQUENCE ||
	    (node->kind == NODE_GROUP && strcmp(node->syntax, "(") == 0 &&
	     node->child->kind == NODE_SEQUENCE))
		for (const struct regex_node *part = node->child; part; part = part->next)
			flatten(out, part, arena);
	else
		VEC_PUSH(arena, out, node);
}

static bool is_gap(const struct regex_node *node)
{
	return node->kind == NODE_REPEAT && node->child->kind == NODE_DOT &&
	       node->count.max == UNBOUNDED && *node->syntax != '+';
}

/* Empty unless each of them can be sought by itself. */
static struct nodes nodes_in_turn(const struct regex_tree *tree, struct arena *arena)
{
	struct nodes nodes = { 0 };

	if (tree->root->child->kind == NODE_SEQUENCE && !tree_refers_to_groups(tree))
		flatten(&nodes, tree->root->child, arena);
	return nodes;
}

struct bounded_pcre2 tree_to_bounded_pcre2(const struct regex_tree *tree, struct arena *arena)
{
	struct emitter whole = emitter_for(tree, false), last = whole;
	const struct nodes nodes = nodes_in_turn(tree, arena);
	size_t start = nodes.len;

	while (start > 0 &&
	       (is_gap(nodes.items[start - 1]) || nodes.items[start - 1]->width.min == 0))
		start--;
	while (start > 0 && !is_gap(nodes.items[start - 1]))
		start--;
	if (start <= 1)
		return (struct bounded_pcre2){ 0 };
	for (size_t i = 0; i < start; i++)
		if (is_gap(nodes.items[i]))
			VEC_PUSH(arena, &whole.bounded, nodes.items[i]);
	whole.top = tree->root->child;
	emit(&whole, tree->root);
	buffer_printf(&last.text, "\\A(?s:.*)\\K%s", tree->root->syntax);
	for (size_t i = start; i < nodes.len && !is_gap(nodes.items[i]); i++)
		emit(&last, nodes.items[i]);
	buffer_add_char(&last.text, ')');
	return (struct bounded_pcre2){ buffer_finish(&last.text, arena).ptr,
				       buffer_finish(&whole.text, arena).ptr };
}

/* The first place of a part ends soonest only if its width is fixed.  So of any part but the last,
 * what follows the first node of varying width is left to the next gap. */
const char *tree_to_linear_pcre2(const struct regex_tree *tree, bool *is_exact, struct arena *arena)
{
	struct emitter emitter = emitter_for(tree, false);
	const struct nodes nodes = nodes_in_turn(tree, arena);
	size_t last_gap = 0;
	bool is_skipping = false;

	for (size_t i = 0; i < nodes.len; i++)
		last_gap = is_gap(nodes.items[i]) ? i : last_gap;
	if (last_gap == 0)
		return NULL;
	*is_exact = tree_ignores_final_newline(tree);
	const char *any = *is_exact ? "." : "(?s:.)";

	buffer_printf(&emitter.text, "\\A%s(?>", tree->root->syntax);
	if (!tree_matches_only_at_start(tree))
		buffer_printf(&emitter.text, "%s*?", any);
	for (size_t i = 0; i < nodes.len; i++) {
		const struct regex_node *node = nodes.items[i];

		if (is_gap(node))
			buffer_printf(&emitter.text, ")(?>%s{%zu,}?", any, node->count.min);
		is_skipping = !is_gap(node) &&
			      (is_skipping || (i < last_gap && node->width.min != node->width.max));
		*is_exact &= !is_skipping;
		if (!is_gap(node) && !is_skipping)
			emit(&emitter, node);
	}
	buffer_add_string(&emitter.text, "))");
	return buffer_finish(&emitter.text, arena).ptr;
}

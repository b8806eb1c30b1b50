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

struct emitter {
	struct buffer text;
	const char *space, *not_space;
	const struct regex_node *top; /* nothing follows this */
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
		emit(emitter, node->child);
		if (node->count.max == UNBOUNDED)
			buffer_printf(out, "{%zu,}%s", node->count.min, node->syntax);
		else
			buffer_printf(out, "{%zu,%zu}%s", node->count.min, node->count.max,
				      node->syntax);
		break;
	case NODE_REFERENCE:
		buffer_printf(out, "\\g{%zu}", node->group);
		break;
	}
}

const char *tree_to_pcre2(const struct regex_tree *tree, bool for_ascii, struct arena *arena)
{
	struct emitter emitter = { .space = space, .not_space = not_space };

	if (tree->has_ascii_flag)
		emitter = (struct emitter){ .space = "\\s", .not_space = "\\S" };
	else if (for_ascii)
		emitter = (struct emitter){ .space = ASCII_SPACE, .not_space = ASCII_NOT_SPACE };
	emitter.top = tree->root->child;
	emit(&emitter, tree->root);
	return buffer_finish(&emitter.text, arena).ptr;
}

#include "regex/precheck.h"

#include <limits.h>

/* PCRE2 finds a shorter run as quickly. */
enum { MIN_RUN = 6 };

/* The character or class that `node` is or repeats, or NULL. */
static const struct regex_node *single_character(const struct regex_node *node)
{
	if (node->kind == NODE_REPEAT)
		node = node->child;
	return node->kind == NODE_CHARACTER || node->kind == NODE_CLASS ? node : NULL;
}

/* Add what a match of `node` and those after it can start with.  False if that is not known. */
static bool add_first_bytes(struct byte_set *set, const struct regex_node *node,
			    bool has_ascii_flag)
{
	for (; node && single_character(node); node = node->next) {
		const struct byte_set own = first_bytes_of(single_character(node), has_ascii_flag);

		for (size_t i = 0; i < ARRAY_LEN(own.bits); i++)
			set->bits[i] |= own.bits[i];
		if (node->width.min > 0)
			return true;
	}
	byte_set_add(set, '\n');
	return node && node->kind == NODE_ANCHOR && strcmp(node->syntax, "$") == 0;
}

static const bool *run_table(const struct regex_node *node, bool has_ascii_flag,
			     struct arena *arena)
{
	const struct byte_set first = first_bytes_of(node, has_ascii_flag);
	const bool has_non_ascii = first.bits[2] || first.bits[3];
	bool *table = ARENA_ARRAY(arena, bool, UCHAR_MAX + 1);

	for (unsigned byte = 0; byte <= UCHAR_MAX; byte++)
		table[byte] = byte < 0x80 ? byte_set_has(&first, byte) : has_non_ascii;
	return table;
}

struct precheck precheck_of(const struct regex_tree *tree, struct arena *arena)
{
	const struct regex_node *top = tree->root->child;
	struct precheck check = { tree->root->width.min };

	if (top->kind != NODE_SEQUENCE)
		return check;
	/* A search from the start alone ends sooner than one for a run. */
	if (tree_matches_only_at_start(tree)) {
		check.knows_first =
			add_first_bytes(&check.first, top->child->next, tree->has_ascii_flag);
		return check;
	}
	for (const struct regex_node *node = top->child; node; node = node->next) {
		if (single_character(node) &&
		    node->width.min >= MAX(check.run_len, (size_t)MIN_RUN)) {
			check.run_len = node->width.min;
			check.in_run =
				run_table(single_character(node), tree->has_ascii_flag, arena);
		}
	}
	return check;
}

/* A run that ends at `end` is read backwards, so one stray byte rules out all that would hold it.
 * The bytes from its start up to `known` have been read already. */
bool precheck_finds_run(const struct precheck *check, struct slice text)
{
	const unsigned char *bytes = (const unsigned char *)text.ptr;

	for (size_t known = 0, end = check->run_len; end <= text.len;) {
		size_t at = end;

		while (at > known && check->in_run[bytes[at - 1]])
			at--;
		if (at == known)
			return true;
		known = end;
		end = at + check->run_len;
	}
	return false;
}

/* What a tree shows about its matches, so that some searches can be left out. */
#include "regex/tree.h"

bool tree_matches_only_at_start(const struct regex_tree *tree)
{
	const struct regex_node *top = tree->root->child;
	const struct regex_node *first = top->kind == NODE_SEQUENCE ? top->child : NULL;

	return first && first->kind == NODE_ANCHOR &&
	       (strcmp(first->syntax, "\\A") == 0 ||
		(strcmp(first->syntax, "^") == 0 && !tree->is_multiline));
}

static bool class_has_newline(const struct regex_node *node)
{
	bool has = false;

	for (size_t i = 0; i < node->class.len; i++) {
		const struct class_item *item = &node->class.items[i];

		has |= item->category ? strchr("DsW", item->category) != NULL :
					item->first <= '\n' && item->last >= '\n';
	}
	return has != node->is_negated;
}

static bool any_node(const struct regex_node *node, bool (*is_wanted)(const struct regex_node *))
{
	if (is_wanted(node))
		return true;
	for (const struct regex_node *part = node->child; part; part = part->next)
		if (any_node(part, is_wanted))
			return true;
	return false;
}

static bool can_see_newline(const struct regex_node *node)
{
	return (node->kind == NODE_CHARACTER && node->code == '\n') ||
	       (node->kind == NODE_CLASS && class_has_newline(node)) ||
	       (node->kind == NODE_DOT && node->matches_newline) ||
	       (node->kind == NODE_ANCHOR && strcmp(node->syntax, "\\z") == 0);
}

/* An empty match could lie after the LF. */
bool tree_ignores_final_newline(const struct regex_tree *tree)
{
	return tree->root->width.min > 0 && !any_node(tree->root, can_see_newline);
}

static bool is_atomic_group(const struct regex_node *node)
{
	return (node->kind == NODE_GROUP && strcmp(node->syntax, "(?>") == 0) ||
	       (node->kind == NODE_REPEAT && *node->syntax == '+' && node->child->child);
}

bool tree_has_atomic_group(const struct regex_tree *tree)
{
	return any_node(tree->root, is_atomic_group);
}

static bool is_reference(const struct regex_node *node)
{
	return node->kind == NODE_REFERENCE || node->kind == NODE_CONDITION;
}

bool tree_refers_to_groups(const struct regex_tree *tree)
{
	return any_node(tree->root, is_reference);
}

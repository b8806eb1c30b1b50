#include "format/workflow/variants.h"

#include <stdlib.h>

#include "number/decimal.h"

struct strings variants_in(const struct workflow_settings *settings,
			   const struct tree *configuration, struct arena *arena)
{
	const struct tree *node = tree_get(configuration, settings->variant_key);
	const struct tree *list = node ? as_list(arena, node) : NULL;
	struct strings versions = { 0 };

	for (size_t i = 0; i < item_count(list); i++) {
		const struct tree *item = list->items[i].value;

		if (tree_is_scalar(item) && item->kind != TREE_NULL)
			strings_add(arena, &versions, item->text.ptr);
	}
	return versions;
}

bool variants_overlap(const struct strings *a, const struct strings *b)
{
	for (size_t i = 0; i < a->len; i++)
		if (strings_contain(b, a->items[i]))
			return true;
	return a->len == 0 || b->len == 0;
}

/* Whether one of `own` is `asked`, or a patch of it, as 6.0.2 is of 6.0. */
static bool has_version(const struct strings *own, const char *asked)
{
	const size_t len = strlen(asked);

	for (size_t i = 0; i < own->len; i++)
		if (strncmp(own->items[i], asked, len) == 0 &&
		    (own->items[i][len] == '\0' || own->items[i][len] == '.'))
			return true;
	return false;
}

const char *variants_skip_reason(const struct workflow_entry *entry, const struct strings *own,
				 struct arena *arena)
{
	const struct strings *asked = &entry->settings->variants;
	const char *key = entry->settings->variant_key;

	if (asked->len > 1 && asked->len != own->len)
		return arena_printf(arena, "it is not written for %zu values of %s", asked->len,
				    key);
	for (size_t i = 0; entry->only_own_variant && own->len > 0 && i < asked->len; i++)
		if (!has_version(own, asked->items[i]))
			return arena_printf(arena, "it runs only with %s %s", key,
					    strings_join(arena, own, ","));
	return NULL;
}

static bool is_version(const char *text)
{
	return is_digit(*text) && text[strspn(text, "0123456789.")] == '\0';
}

/* Part by part, a missing one being 0. */
static int compare_versions(const char *a, const char *b)
{
	while (*a || *b) {
		char *a_end, *b_end;
		const unsigned long left = strtoul(a, &a_end, 10), right = strtoul(b, &b_end, 10);

		if (left != right)
			return left < right ? -1 : 1;
		a = a_end + (*a_end == '.');
		b = b_end + (*b_end == '.');
	}
	return 0;
}

/* Whether `version` meets a constraint such as ">=6.0,<7": 1, 0, or -1. */
static int meets(const struct reading *reading, const struct tree *constraint, const char *version)
{
	static const struct {
		const char *spelling;
		bool holds[3]; /* for a version that is less, equal and greater */
	} operators[] = {
		{ "<=", { 1, 1, 0 } }, { ">=", { 0, 1, 1 } }, { "==", { 0, 1, 0 } },
		{ "!=", { 1, 0, 1 } }, { "<", { 1, 0, 0 } },  { ">", { 0, 0, 1 } },
		{ "", { 0, 1, 0 } },
	};
	const struct strings clauses = strings_split(reading->arena, constraint->text.ptr, ",");
	bool holds = true;

	for (size_t i = 0; i < clauses.len; i++) {
		const char *clause = clauses.items[i] + strspn(clauses.items[i], " ");
		size_t row = 0;

		while (!slice_starts_with(slice_of(clause), operators[row].spelling))
			row++;
		clause += strlen(operators[row].spelling);
		clause += strspn(clause, " ");
		if (!is_version(clause) || !is_version(version))
			return node_error(reading, constraint, "cannot tell whether '%s' is '%s'",
					  version, constraint->text.ptr);
		holds &= operators[row].holds[compare_versions(version, clause) + 1];
	}
	return holds;
}

/* Leaves `*out` NULL if no constraint is met. */
static int choose(const struct tree **out, const struct reading *reading,
		  const struct tree *choices, const char *version)
{
	*out = NULL;
	for (size_t i = 0; i < choices->len && !*out; i++) {
		const int status = meets(reading, choices->items[i].key, version);

		if (status < 0)
			return -1;
		if (status > 0)
			*out = choices->items[i].value;
	}
	return 0;
}

int variants_resolve(const struct tree **out, const struct reading *reading,
		     const struct tree *node, const struct strings *versions)
{
	const struct tree *choices = field_node(node, "by_version"), *chosen = NULL;

	*out = node;
	if (!choices || node->len != 1)
		return 0;
	if (fields_need_map(reading, choices, "'by_version'") < 0)
		return -1;
	if (versions->len == 0)
		return node_error(reading, node,
				  "'by_version' needs a version in the configuration");
	for (size_t i = 0; i < versions->len; i++) {
		const struct tree *before = chosen;

		if (choose(&chosen, reading, choices, versions->items[i]) < 0)
			return -1;
		if (i > 0 && chosen != before)
			return node_error(reading, node, "'by_version' differs between %s and %s",
					  versions->items[i - 1], versions->items[i]);
	}
	*out = chosen ? chosen : tree_new_scalar(reading->arena, TREE_NULL, slice_of(""));
	return 0;
}

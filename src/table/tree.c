#include "table/tree.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/string_list.h"
#include "number/scan.h"

/* Smaller maps are searched item by item. */
enum { INDEXED_FROM = 12 };

enum { LONGEST_RECORD = 100 };

struct tree_index {
	struct map places; /* from a key to the size_t that is its place */
	struct tree *repeated; /* a list of keys, or NULL */
};

const char *tree_kind_name(enum tree_kind kind)
{
	static const char *const names[] = {
		[TREE_NULL] = "nothing",
		[TREE_BOOL] = "true or false",
		[TREE_INTEGER] = "a whole number",
		[TREE_FLOAT] = "a number",
		[TREE_STRING] = "text",
		[TREE_LIST] = "a list",
		[TREE_MAP] = "a mapping",
	};

	return names[kind];
}

/* The map's length if the key is not there. */
static size_t place_of(const struct tree *map, struct slice key)
{
	if (map->len >= INDEXED_FROM) {
		const size_t *place = map_get(&map->index->places, key);

		return place ? *place : map->len;
	}
	for (size_t i = 0; i < map->len; i++)
		if (slice_equal(map->items[i].key->text, key))
			return i;
	return map->len;
}

const struct tree_item *tree_find_item(const struct tree *map, struct slice key)
{
	if (!map || map->kind != TREE_MAP)
		return NULL;
	const size_t place = place_of(map, key);

	return place < map->len ? &map->items[place] : NULL;
}

const struct tree *tree_find(const struct tree *map, struct slice key)
{
	const struct tree_item *const item = tree_find_item(map, key);

	return item ? item->value : NULL;
}

const struct tree *tree_get(const struct tree *map, const char *key)
{
	return tree_find(map, slice_of(key));
}

/* The rest of a path after one of its steps. */
static const struct tree *follow(const struct tree *node, const char *rest)
{
	if (!node || *rest == '\0')
		return node;
	return *rest == '.' || *rest == '[' ? tree_at(node, rest + (*rest == '.')) : NULL;
}

static const struct tree *list_at(const struct tree *list, const char *path)
{
	const bool in_brackets = *path == '[';
	char *end;
	long long place = strtoll(path + in_brackets, &end, 10);

	if (end == path + in_brackets || (in_brackets && *end++ != ']'))
		return NULL;
	if (place < 0)
		place += (long long)list->len;
	return place >= 0 && (size_t)place < list->len ? follow(list->items[place].value, end) :
							 NULL;
}

const struct tree *tree_at(const struct tree *root, const char *path)
{
	if (!root || tree_is_scalar(root))
		return NULL;
	if (root->kind == TREE_LIST)
		return list_at(root, path);
	for (const char *end = path;; end++) {
		end += strcspn(end, ".[");
		const struct tree *found = follow(tree_find(root, slice_between(path, end)), end);

		if (found || *end == '\0')
			return found;
	}
}

const struct tree *tree_repeated_key(const struct tree *map)
{
	const struct tree *keys = tree_repeated_keys(map);

	return keys ? keys->items[keys->len - 1].value : NULL;
}

const struct tree *tree_repeated_keys(const struct tree *map)
{
	return map->kind == TREE_MAP && map->index ? map->index->repeated : NULL;
}

static struct slice without_sign(struct slice text)
{
	return slice_skip(text, text.len > 0 && (text.ptr[0] == '-' || text.ptr[0] == '+'));
}

bool tree_int64(const struct tree *tree, int64_t *out)
{
	if (tree->kind != TREE_INTEGER)
		return false;
	errno = 0;
	*out = strtoll(tree->text.ptr, NULL, 10);
	return errno == 0;
}

static bool is_one_of(struct slice text, const char *const *words)
{
	for (; *words; words++)
		if (text.ptr[0] == (*words)[0] && slice_is(text, *words))
			return true;
	return false;
}

static const char *const true_words[] = { "true", "True", "TRUE", "yes", "Yes",
					  "YES",  "on",	  "On",	  "ON",	 NULL };

static size_t skip_digits(struct slice *text)
{
	size_t count = 0;

	while (count < text->len && is_digit(text->ptr[count]))
		count++;
	*text = slice_skip(*text, count);
	return count;
}

static enum tree_kind number_kind(struct slice text)
{
	struct slice rest = without_sign(text);
	const bool starts_with_zero = slice_starts_with(rest, "0");
	size_t digits = skip_digits(&rest);

	/* YAML's versions disagree on whether 010 is eight or ten. */
	if (digits > 0 && rest.len == 0)
		return starts_with_zero && digits > 1 ? TREE_STRING : TREE_INTEGER;
	if (slice_starts_with(rest, ".")) {
		rest = slice_skip(rest, 1);
		digits += skip_digits(&rest);
	}
	if (slice_starts_with(rest, "e") || slice_starts_with(rest, "E")) {
		rest = without_sign(slice_skip(rest, 1));
		if (skip_digits(&rest) == 0)
			return TREE_STRING;
	}
	return digits > 0 && rest.len == 0 ? TREE_FLOAT : TREE_STRING;
}

enum tree_kind tree_plain_kind(struct slice text)
{
	static const char *const nulls[] = { "~", "null", "Null", "NULL", NULL };
	static const char *const false_words[] = { "false", "False", "FALSE", "no",  "No",
						   "NO",    "off",   "Off",   "OFF", NULL };
	static const char *const specials[] = { ".inf",	 ".Inf",  ".INF",  "+.inf", "+.Inf",
						"+.INF", "-.inf", "-.Inf", "-.INF", ".nan",
						".NaN",	 ".NAN",  NULL };

	if (text.len == 0 || is_one_of(text, nulls))
		return TREE_NULL;
	if (is_one_of(text, true_words) || is_one_of(text, false_words))
		return TREE_BOOL;
	return is_one_of(text, specials) ? TREE_FLOAT : number_kind(text);
}

static double number_of(struct slice text)
{
	double number;

	if (parse_double(&number, text))
		return number;
	/* What is left is YAML's .inf and .nan, and exponents of five digits or more. */
	const struct slice body = without_sign(text);
	const bool is_word = body.ptr[0] == '.' && !is_digit(body.ptr[1]);

	return strtod(body.ptr + is_word, NULL) * (text.ptr[0] == '-' ? -1 : 1);
}

struct tree *tree_new(struct arena *arena, enum tree_kind list_or_map)
{
	struct tree *tree = ARENA_NEW(arena, struct tree);

	tree->kind = list_or_map;
	return tree;
}

struct tree tree_scalar(enum tree_kind kind, struct slice text)
{
	struct tree tree = { kind, .text = text };

	if (tree_is_number(&tree))
		tree.number = number_of(text);
	else if (kind == TREE_BOOL)
		tree.number = is_one_of(text, true_words);
	return tree;
}

struct tree *tree_new_scalar(struct arena *arena, enum tree_kind kind, struct slice text)
{
	struct tree *tree = tree_new(arena, kind);

	*tree = tree_scalar(kind, arena_slice(arena, text));
	return tree;
}

struct tree *tree_new_string(struct arena *arena, const char *text)
{
	return tree_new_scalar(arena, TREE_STRING, slice_of(text));
}

void tree_expect_record(struct arena *arena, struct tree *tree, const struct tree *parent)
{
	const struct tree *const sibling =
		parent && parent->len > 0 ? parent->items[parent->len - 1].value : NULL;

	if (sibling && !tree_is_scalar(sibling) && sibling->len <= LONGEST_RECORD) {
		tree->capacity = sibling->len;
		tree->items = ARENA_ARRAY(arena, struct tree_item, tree->capacity);
	}
}

void tree_append(struct arena *arena, struct tree *list, const struct tree *value)
{
	VEC_PUSH(arena, list, (struct tree_item){ .value = value });
}

static struct tree_index *index_of(struct arena *arena, struct tree *map)
{
	if (!map->index)
		map->index = ARENA_NEW(arena, struct tree_index);
	return map->index;
}

void tree_put(struct arena *arena, struct tree *map, const struct tree *key,
	      const struct tree *value)
{
	const size_t known = place_of(map, key->text);

	if (known < map->len) {
		struct tree_index *index = index_of(arena, map);

		map->items[known].value = value;
		if (!index->repeated)
			index->repeated = tree_new(arena, TREE_LIST);
		tree_append(arena, index->repeated, key);
		return;
	}
	VEC_PUSH(arena, map, (struct tree_item){ key, value });
	if (map->len < INDEXED_FROM)
		return;
	struct map *places = &index_of(arena, map)->places;

	while (places->len < map->len) {
		size_t *place = ARENA_NEW(arena, size_t);

		*place = places->len;
		map_put(arena, places, map->items[*place].key->text, place);
	}
}

void tree_set(struct arena *arena, struct tree *map, const char *key, const struct tree *value)
{
	tree_put(arena, map, tree_new_string(arena, key), value);
}

void tree_put_all(struct arena *arena, struct tree *map, const struct tree *from)
{
	for (size_t i = 0; i < from->len; i++)
		tree_put(arena, map, from->items[i].key, from->items[i].value);
}

struct tree *tree_shallow_copy(struct arena *arena, const struct tree *tree)
{
	struct tree *copy = tree_new(arena, tree->kind);

	*copy = *tree;
	copy->items = ARENA_ARRAY(arena, struct tree_item, tree->len);
	copy->capacity = tree->len;
	for (size_t i = 0; i < tree->len; i++)
		copy->items[i] = tree->items[i];
	return copy;
}

const struct tree *tree_numbers_in_string(const struct tree *tree, struct arena *arena)
{
	if (tree->kind != TREE_STRING || memchr(tree->text.ptr, '\0', tree->text.len))
		return tree;
	const struct strings words =
		strings_split(arena, arena_string(arena, tree->text), " \t\r\n,");
	struct tree *const list = tree_new(arena, TREE_LIST);
	struct decimal decimal;

	for (size_t i = 0; i < words.len; i++) {
		const struct slice word = slice_of(words.items[i]);

		if (!parse_quantity(&decimal, word))
			return tree;
		struct tree *const number = tree_new_string(arena, word.ptr);

		number->kind = decimal_is_integer(&decimal) ? TREE_INTEGER : TREE_FLOAT;
		number->number = decimal_to_double(&decimal);
		tree_append(arena, list, number);
	}
	return list->len == 0 ? tree : list->len == 1 ? list->items[0].value : list;
}

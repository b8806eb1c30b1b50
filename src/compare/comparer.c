#include "compare/comparer.h"

#include "base/map.h"
#include "compare/rules.h"

/* The maps go by the rules' texts.  So an error in matching names the place where the same rules
 * were first seen. */
struct comparer {
	struct arena *arena;
	struct map filters, tolerance_rules, regexes;
	struct buffer key;
};

struct comparer *comparer_new(void)
{
	struct arena *arena = arena_new();
	struct comparer *comparer = ARENA_NEW(arena, struct comparer);

	comparer->arena = arena;
	return comparer;
}

void comparer_free(struct comparer *comparer)
{
	if (!comparer)
		return;
	buffer_release(&comparer->key);
	arena_free(comparer->arena);
}

static void release(void *comparer)
{
	comparer_free(comparer);
}

struct comparer *comparer_new_in(struct arena *arena)
{
	struct comparer *comparer = comparer_new();

	arena_defer(arena, release, comparer);
	return comparer;
}

static void add_to_key(struct buffer *key, const struct rule_texts *rules)
{
	buffer_add(key, BYTES_OF(rules->len));
	for (size_t i = 0; i < rules->len; i++) {
		buffer_add_string(key, rules->items[i].text);
		buffer_add_char(key, '\0');
	}
}

static void keep(struct comparer *comparer, struct map *map, void *compiled)
{
	map_put(comparer->arena, map, arena_slice(comparer->arena, buffer_slice(&comparer->key)),
		compiled);
}

int comparer_filter(const struct filter **out, struct comparer *comparer,
		    const struct filter_spec *spec, struct error *err)
{
	comparer->key.len = 0;
	buffer_add_char(&comparer->key, (char)spec->normalize_eol);
	add_to_key(&comparer->key, &spec->run_dependent);
	add_to_key(&comparer->key, &spec->unordered);
	add_to_key(&comparer->key, &spec->keep);
	struct filter *filter = map_get(&comparer->filters, buffer_slice(&comparer->key));

	if (filter) {
		if (filter_set_test_path(filter, spec->test_path, err) < 0)
			return -1;
	} else {
		if (filter_compile(&filter, spec, comparer->arena, err) < 0)
			return -1;
		keep(comparer, &comparer->filters, filter);
	}
	*out = filter;
	return 0;
}

int comparer_regex(const struct regex **out, struct comparer *comparer, const char *pattern,
		   enum regex_anchor anchor, struct error *err)
{
	comparer->key.len = 0;
	buffer_add_char(&comparer->key, (char)anchor);
	buffer_add_string(&comparer->key, pattern);
	*out = map_get(&comparer->regexes, buffer_slice(&comparer->key));
	if (*out)
		return 0;
	if (regex_compile_anchored(out, pattern, anchor, NOWHERE, comparer->arena, err) < 0)
		return -1;
	keep(comparer, &comparer->regexes, (void *)*out);
	return 0;
}

int comparer_tolerance_rules(const struct tolerance_rules **out, struct comparer *comparer,
			     const struct rule_texts *texts, struct error *err)
{
	*out = NULL;
	if (texts->len == 0)
		return 0;
	comparer->key.len = 0;
	add_to_key(&comparer->key, texts);
	*out = map_get(&comparer->tolerance_rules, buffer_slice(&comparer->key));
	if (*out)
		return 0;
	if (tolerance_rules_compile(out, texts, comparer->arena, err) < 0)
		return -1;
	keep(comparer, &comparer->tolerance_rules, (void *)*out);
	return 0;
}

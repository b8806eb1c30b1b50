#include "config/config.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>

#include "base/map.h"
#include "base/path.h"
#include "config/glob.h"
#include "process/environment.h"

#define DEFAULT_ENTRY "default"
#define CLEAR_PREFIX "{CLEAR "

struct stored_entry {
	struct config_entry entry; /* first, so that it leads back to the rest */
	unsigned generation; /* of the config that changed it last */
	struct map ever_held; /* so that a value that is new to a list needs no search */
};

struct stored_setting {
	const char *key;
	const struct config *owner; /* any other config copies it before a change */
	struct config_entries entries; /* the first is DEFAULT_ENTRY */
	struct map by_name; /* of struct stored_entry */
};

struct config {
	struct arena *arena;
	unsigned generation; /* how many copies lie between this and a new config */
	bool has_file_keys, keeps_case;
	const char *test; /* the id by which to choose among keys with a TEST_SIGN; or NULL */
	VEC_OF(struct stored_setting *);
};

struct config *config_new(struct arena *arena)
{
	struct config *config = ARENA_NEW(arena, struct config);

	config->arena = arena;
	return config;
}

struct config *config_new_for_files(struct arena *arena)
{
	struct config *config = config_new(arena);

	config->has_file_keys = true;
	return config;
}

struct config *config_copy(const struct config *parent, struct arena *arena)
{
	struct config *config = config_new(arena);

	config->generation = parent->generation + 1;
	config->has_file_keys = parent->has_file_keys;
	config->keeps_case = parent->keeps_case;
	config->test = parent->test;
	VEC_RESERVE(arena, config, parent->len);
	for (size_t i = 0; i < parent->len; i++)
		VEC_PUSH(arena, config, parent->items[i]);
	return config;
}

const struct config *config_keeping_case(const struct config *parent, struct arena *arena)
{
	struct config *config = config_copy(parent, arena);

	config->keeps_case = true;
	return config;
}

const struct config *config_for_test(const struct config *parent, const char *test,
				     struct arena *arena)
{
	struct config *config = config_copy(parent, arena);

	config->test = config->has_file_keys ? test : NULL;
	return config;
}

struct arena *config_arena(const struct config *config)
{
	return config->arena;
}

/* The index of a setting, or `config->len`. */
static size_t find_setting(const struct config *config, const char *key)
{
	size_t i = 0;

	while (i < config->len && strcmp(config->items[i]->key, key) != 0)
		i++;
	return i;
}

static struct stored_entry *entry_of(struct arena *arena, struct stored_setting *setting,
				     const char *name)
{
	struct stored_entry *stored = map_get(&setting->by_name, slice_of(name));

	if (stored)
		return stored;
	stored = ARENA_NEW(arena, struct stored_entry);
	stored->entry.name = name;
	map_put(arena, &setting->by_name, slice_of(name), stored);
	VEC_PUSH(arena, &setting->entries, &stored->entry);
	return stored;
}

/* The index of a value, or `values->len`. */
static size_t find_value(const struct config_values *values, const char *text)
{
	size_t i = 0;

	while (i < values->len && strcmp(values->items[i].text, text) != 0)
		i++;
	return i;
}

static void add_value(struct arena *arena, struct stored_entry *stored, struct config_value value)
{
	struct config_values *values = &stored->entry.values;

	if (map_add(arena, &stored->ever_held, slice_of(value.text)) ||
	    find_value(values, value.text) == values->len)
		VEC_PUSH(arena, values, value);
}

static void remove_value(struct config_values *values, const char *text)
{
	const size_t at = find_value(values, text);

	if (at < values->len)
		memmove(&values->items[at], &values->items[at + 1],
			(--values->len - at) * sizeof(*values->items));
}

static unsigned generation_of(const struct config_entry *entry)
{
	return ((const struct stored_entry *)entry)->generation;
}

/* A setting of `config`'s own, with what it had so far. */
static struct stored_setting *own_setting(const struct config *config, const char *key)
{
	struct arena *arena = config->arena;
	const struct config_entries *shared = config_entries(config, key);
	struct stored_setting *setting = ARENA_NEW(arena, struct stored_setting);

	*setting = (struct stored_setting){ .key = key, .owner = config };
	entry_of(arena, setting, DEFAULT_ENTRY);
	for (size_t i = 0; i < shared->len; i++) {
		const struct config_entry *entry = shared->items[i];
		struct stored_entry *copy = entry_of(arena, setting, entry->name);

		copy->generation = generation_of(entry);
		for (size_t j = 0; j < entry->values.len; j++)
			add_value(arena, copy, entry->values.items[j]);
	}
	return setting;
}

static struct stored_entry *entry_to_change(struct config *config, const char *key,
					    const char *entry)
{
	const size_t at = find_setting(config, key);

	if (at == config->len || config->items[at]->owner != config) {
		struct stored_setting *setting = own_setting(config, key);

		if (at == config->len)
			VEC_PUSH(config->arena, config, setting);
		config->items[at] = setting;
	}
	const bool is_default = !entry || strcasecmp(entry, DEFAULT_ENTRY) == 0;
	struct stored_entry *stored =
		entry_of(config->arena, config->items[at], is_default ? DEFAULT_ENTRY : entry);

	stored->generation = config->generation;
	return stored;
}

void config_set(struct config *config, const char *key, const char *entry,
		struct config_value value)
{
	struct config_values *values = &entry_to_change(config, key, entry)->entry.values;

	values->len = 0;
	VEC_PUSH(config->arena, values, value);
}

void config_append(struct config *config, const char *key, const char *entry,
		   struct config_value value)
{
	struct stored_entry *stored = entry_to_change(config, key, entry);
	const struct slice text = slice_of(value.text);

	if (slice_is(text, CLEAR_PREFIX "LIST}")) {
		stored->entry.values.len = 0;
	} else if (slice_starts_with(text, CLEAR_PREFIX) && slice_ends_with(text, "}")) {
		const struct slice item =
			slice_between(text.ptr + strlen(CLEAR_PREFIX), slice_end(text) - 1);

		remove_value(&stored->entry.values, arena_string(config->arena, item));
	} else {
		add_value(config->arena, stored, value);
	}
}

struct strings config_keys(const struct config *config, struct arena *arena)
{
	struct strings keys = { 0 };

	for (size_t i = 0; i < config->len; i++)
		strings_add(arena, &keys, config->items[i]->key);
	return keys;
}

const struct config_entries *config_entries(const struct config *config, const char *key)
{
	static const struct config_entries none;
	const size_t at = find_setting(config, key);

	return at < config->len ? &config->items[at]->entries : &none;
}

const struct config_values *config_list(const struct config *config, const char *key)
{
	static const struct config_values none;
	const struct config_entries *entries = config_entries(config, key);

	return entries->len ? &entries->items[0]->values : &none;
}

static const struct config_value *only_value(const struct config_values *values)
{
	return values->len ? &values->items[0] : NULL;
}

const struct config_value *config_scalar(const struct config *config, const char *key)
{
	return only_value(config_list(config, key));
}

static bool matches(const struct config *config, const char *entry, const char *name)
{
	return config->keeps_case ? glob_matches(entry, name) : glob_matches_any_case(entry, name);
}

static bool names_result(const struct config *config, const char *entry, const char *name)
{
	char stem[NAME_MAX + 1];

	if (matches(config, entry, name))
		return true;
	if (!config->has_file_keys)
		return false;
	const char *base = path_base(name);

	if (strchr(entry, '.'))
		return matches(config, entry, base);
	snprintf(stem, sizeof(stem), "%.*s", (int)strcspn(base, "."), base);
	return matches(config, entry, stem);
}

/* Where the name of the result ends in `entry`, if the rest names the config's test; else NULL. */
static const char *test_sign_in(const struct config *config, const char *entry)
{
	const char *sign = config->test ? strchr(entry, TEST_SIGN) : NULL;

	while (sign && !glob_matches(sign + 1, config->test))
		sign = strchr(sign + 1, TEST_SIGN);
	return sign;
}

bool config_entry_applies(const struct config *config, const char *entry, const char *name)
{
	const char *sign = test_sign_in(config, entry);
	char result[PATH_MAX];

	if (sign)
		snprintf(result, sizeof(result), "%.*s", (int)(sign - entry), entry);
	return (sign && names_result(config, result, name)) || names_result(config, entry, name);
}

/* A key for this test says most, then the name itself, another plain word, and a glob. */
static int closeness(const struct config *config, const struct config_entry *entry,
		     const char *name)
{
	if (test_sign_in(config, entry->name))
		return strchr(entry->name, '*') ? 3 : 4;
	return strcmp(entry->name, name) == 0 ? 2 : !is_glob(entry->name);
}

static bool overrules(const struct config *config, const struct config_entry *later,
		      const struct config_entry *earlier, const char *name)
{
	if (generation_of(later) != generation_of(earlier))
		return generation_of(later) > generation_of(earlier);
	return closeness(config, later, name) > closeness(config, earlier, name);
}

const struct config_value *config_scalar_for(const struct config *config, const char *key,
					     const char *name)
{
	const struct config_entries *entries = config_entries(config, key);
	const struct config_entry *best = NULL;

	for (size_t i = 1; i < entries->len; i++) {
		const struct config_entry *entry = entries->items[i];

		if (config_entry_applies(config, entry->name, name) &&
		    (!best || overrules(config, entry, best, name)))
			best = entry;
	}
	return entries->len ? only_value(&(best ? best : entries->items[0])->values) : NULL;
}

static void extend(struct arena *arena, struct config_values *list,
		   const struct config_values *more)
{
	VEC_RESERVE(arena, list, more->len);
	for (size_t i = 0; i < more->len; i++)
		VEC_PUSH(arena, list, more->items[i]);
}

struct config_values config_list_for(const struct config *config, const char *key, const char *name,
				     struct arena *arena)
{
	const struct config_entries *entries = config_entries(config, key);
	struct config_values list = { 0 };

	for (size_t i = 1; i < entries->len; i++)
		if (config_entry_applies(config, entries->items[i]->name, name))
			extend(arena, &list, &entries->items[i]->values);
	if (entries->len)
		extend(arena, &list, &entries->items[0]->values);
	return list;
}

const char *config_expand(struct arena *arena, const struct strings *env,
			  const struct config_value *value, const char *fallback)
{
	return value ? environment_expand(arena, env, value->text) : fallback;
}

struct strings config_expand_all(struct arena *arena, const struct strings *env,
				 const struct config_values *values)
{
	struct strings texts = { 0 };

	for (size_t i = 0; i < values->len; i++)
		strings_add(arena, &texts, environment_expand(arena, env, values->items[i].text));
	return texts;
}

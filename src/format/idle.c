#include "format/idle.h"

#include <strings.h>

#include "base/path.h"
#include "base/suggest.h"
#include "compare/compare.h"
#include "compare/from_config.h"
#include "compare/rules.h"
#include "config/glob.h"
#include "format/suite.h"

/* One line of a section. */
struct watched_setting {
	const struct watched_config *source;
	const char *section, *stem;
	struct config_value value;
	bool is_partial;
	bool needs_result, needs_number; /* what it has not yet been seen to apply to */
};

struct search {
	struct arena *arena;
	struct {
		VEC_OF(struct watched_setting *);
	} settings;
	struct map by_line;
	struct map seen_names;
	struct strings names; /* of the standards so far */
	size_t pending;
};

static bool is_pending(const struct watched_setting *setting)
{
	return setting->needs_result || setting->needs_number;
}

static bool is_declared(const struct watched_config *source, const char *stem)
{
	for (size_t i = 0; i < source->declared.len; i++)
		if (glob_matches_any_case(source->declared.items[i], stem) ||
		    glob_matches_any_case(stem, source->declared.items[i]))
			return true;
	return strcmp(stem, "default") == 0 || strcmp(stem, "*") == 0;
}

static void watch_entry(struct search *search, const struct watched_config *source,
			const char *section, const struct config_entry *entry, bool is_partial)
{
	struct arena *arena = search->arena;

	for (size_t i = 0; i < entry->values.len; i++) {
		const struct config_value value = entry->values.items[i];
		const struct slice line = slice_of(location_text(arena, value.at));

		if (map_get(&search->by_line, line))
			continue;
		struct watched_setting *setting = ARENA_NEW(arena, struct watched_setting);

		*setting = (struct watched_setting){ source, section, entry->name, value };
		setting->is_partial = is_partial || source->is_partial ||
				      !path_below(source->folder, path_clean(arena, value.at.file));
		setting->needs_result = !is_declared(source, entry->name);
		setting->needs_number =
			!setting->is_partial && strcmp(section, TOLERANCE_RULES_KEY) == 0;
		search->pending += is_pending(setting);
		map_put(arena, &search->by_line, line, setting);
		VEC_PUSH(arena, &search->settings, setting);
	}
}

static void watch_config(struct search *search, const struct watched_config *source,
			 bool is_partial)
{
	for (const struct config_key *key = compare_config_keys; key->name; key++) {
		const struct config_entries *entries = config_entries(source->config, key->name);

		for (size_t i = 0; i < entries->len; i++)
			watch_entry(search, source, key->name, entries->items[i], is_partial);
	}
}

static void settle(struct search *search, struct watched_setting *setting, bool *need)
{
	const bool was_pending = is_pending(setting);

	*need = false;
	search->pending -= was_pending && !is_pending(setting);
}

static void see_name(struct search *search, const struct trial *trial, const char *name)
{
	const bool is_new = !map_get(&search->seen_names, slice_of(name));

	if (is_new) {
		name = arena_strdup(search->arena, name);
		map_add(search->arena, &search->seen_names, slice_of(name));
		strings_add(search->arena, &search->names, name);
	}
	for (size_t i = 0; i < search->settings.len; i++) {
		struct watched_setting *setting = search->settings.items[i];
		const struct config *config = setting->source->config;

		if (!setting->needs_result)
			continue;
		if (strchr(setting->stem, TEST_SIGN))
			config = config_for_test(config, trial->test->id, trial->arena);
		else if (!is_new)
			continue;
		if (config_entry_applies(config, setting->stem, name))
			settle(search, setting, &setting->needs_result);
	}
}

static void see_numbers(struct search *search, struct trial *trial, const struct output *output)
{
	const struct rule_texts *rules = &output->spec.tolerance_rules;
	struct watched_setting **settings =
		ARENA_ARRAY(trial->arena, struct watched_setting *, rules->len);
	struct rule_reach reach = { ARENA_ARRAY(trial->arena, enum certainty, rules->len),
				    rules->len };
	const struct comparison with_itself = { &output->spec,	      { output->standard },
						{ output->standard }, .verdict_only = true,
						.reach = &reach,      .rules_may_be_idle = true };
	struct error reported_by_the_test;
	struct difference difference;
	bool is_wanted = false;

	for (size_t i = 0; i < rules->len; i++) {
		settings[i] = map_get(&search->by_line,
				      slice_of(location_text(trial->arena, rules->items[i].at)));
		reach.rules[i] = settings[i] && settings[i]->needs_number ? SURELY_NOT : SURELY;
		is_wanted |= reach.rules[i] == SURELY_NOT;
	}
	if (!is_wanted)
		return;
	const bool has_failed = compare(&difference, trial->comparer, &with_itself, trial->arena,
					&reported_by_the_test) < 0;

	for (size_t i = 0; i < rules->len; i++)
		if (settings[i] && (has_failed || reach.rules[i] != SURELY_NOT))
			settle(search, settings[i], &settings[i]->needs_number);
}

/* False if some test could not say what its standards are. */
static bool see_standards(struct search *search, const struct cases *cases,
			  const struct run_context *run)
{
	struct arena *scratch = arena_new();
	struct comparer *comparer = comparer_new();
	bool is_complete = true;

	for (size_t i = 0; search->pending > 0 && i < cases->len; i++) {
		struct trial trial = { scratch, run, cases->items[i], .comparer = comparer };
		struct error reported_by_the_test;
		struct outputs standards = { 0 };

		is_complete &= suite_list_standards(&standards, &trial, &reported_by_the_test) == 0;
		for (size_t j = 0; j < standards.len; j++) {
			see_name(search, &trial, standards.items[j]->name);
			see_numbers(search, &trial, standards.items[j]);
		}
		arena_reset(scratch);
	}
	comparer_free(comparer);
	arena_free(scratch);
	return is_complete;
}

static bool differ_only_in_digits(const char *a, const char *b)
{
	static const char digits[] = "0123456789";

	for (;; a++, b++) {
		a += strspn(a, digits);
		b += strspn(b, digits);
		if (*a != *b || !*a)
			return *a == *b;
	}
}

static bool are_names_of_one_stream(const char *a, const char *b)
{
	static const char *const names[] = { "output", "stdout", "errors", "stderr" };

	for (size_t i = 0; i < ARRAY_LEN(names); i++)
		if (strcasecmp(a, names[i]) == 0 && strcmp(b, names[i ^ 1]) == 0)
			return true;
	return false;
}

static bool has_own_entry(const struct watched_setting *setting, const char *name)
{
	const struct config_entries *entries =
		config_entries(setting->source->config, setting->section);

	for (size_t i = 0; i < entries->len; i++)
		if (entries->items[i]->values.len > 0 && strcmp(entries->items[i]->name, name) == 0)
			return entries->items[i]->values.items[0].at.file ==
				       setting->value.at.file &&
			       strcmp(setting->section, TOLERANCE_RULES_KEY) != 0;
	return false;
}

/* A file's whole name, or a list, where one stem belongs: "output.app" or "output,errors". */
static bool extends_name(const char *typed, const char *name)
{
	const size_t len = strcspn(typed, "., ");

	return typed[len] && !is_glob(typed) && len == strlen(name) &&
	       strncasecmp(typed, name, len) == 0;
}

/* Short names and numbered ones are close to each other by design. */
static bool is_near_miss(const struct watched_setting *setting, const char *name)
{
	enum { LETTERS_PER_EDIT = 3 };
	struct suggestion suggestion = { .typed = setting->stem };

	suggestion_offer(&suggestion, name);
	return !has_own_entry(setting, name) &&
	       (are_names_of_one_stream(setting->stem, name) || extends_name(setting->stem, name) ||
		(suggestion.best && strlen(name) > LETTERS_PER_EDIT * suggestion.edits &&
		 !differ_only_in_digits(setting->stem, name)));
}

static const char *likely_stem(const struct search *search, const struct watched_setting *setting)
{
	for (size_t i = 0; i < search->names.len; i++) {
		const char *name = search->names.items[i], *base = path_base(name);
		const char *stem =
			arena_string(search->arena, (struct slice){ base, strcspn(base, ".") });

		if (is_near_miss(setting, name))
			return name;
		if (is_near_miss(setting, stem))
			return stem;
	}
	return is_near_miss(setting, "default") ? "default" : NULL;
}

static void name_setting(struct suite *suite, const struct search *search,
			 const struct watched_setting *setting, bool is_certain)
{
	const struct location at = setting->value.at;

	if (!setting->needs_result) {
		if (is_certain)
			warning(at, "'%s' decides no number of any standard", setting->value.text);
		return;
	}
	const char *likely = likely_stem(search, setting);
	const char *text = arena_printf(
		search->arena,
		"no standard is called '%s', so this line of [%s] applies to nothing%s",
		setting->stem, setting->section,
		suggestion_text(search->arena, &(struct suggestion){ .best = likely }));

	if (likely && is_certain)
		strings_add(suite->arena, &suite->problems,
			    arena_printf(suite->arena, "%s: %s", location_text(search->arena, at),
					 text));
	else if (likely || is_certain)
		warning(at, "%s", text);
}

/* Returns what see_standards() does. */
static bool search_suite(struct search *search, const struct suite *suite,
			 const struct run_context *run, bool is_partial)
{
	for (size_t i = 0; i < suite->watched.len; i++)
		watch_config(search, &suite->watched.items[i], is_partial);
	return search->pending == 0 || see_standards(search, &suite->cases, run);
}

static bool has_doubtful_near_miss(const struct search *search)
{
	for (size_t i = 0; i < search->settings.len; i++) {
		const struct watched_setting *setting = search->settings.items[i];

		if (setting->needs_result && setting->is_partial && likely_stem(search, setting))
			return true;
	}
	return false;
}

/* Only the tests that were left out can tell whether a near miss is theirs. */
static void consult_whole_suite(struct search *search, const struct suite *part,
				const struct run_context *run)
{
	struct search wide = { search->arena };
	struct error no_answer;
	struct suite whole;

	if (suite_load_whole(&whole, part, search->arena, &no_answer) < 0)
		return;
	const bool is_complete = search_suite(&wide, &whole, run, false);

	for (size_t i = 0; i < search->settings.len; i++) {
		struct watched_setting *setting = search->settings.items[i];
		const struct watched_setting *same = map_get(
			&wide.by_line, slice_of(location_text(search->arena, setting->value.at)));

		if (!same || !setting->is_partial)
			continue;
		setting->needs_result &= same->needs_result;
		setting->is_partial = same->is_partial || !is_complete || !setting->needs_result;
	}
}

void name_idle_settings(struct suite *suite, const struct run_context *run, bool is_partial)
{
	struct search search = { arena_new() };
	const bool is_complete = search_suite(&search, suite, run, is_partial);

	if (has_doubtful_near_miss(&search))
		consult_whole_suite(&search, suite, run);
	for (size_t i = 0; i < search.settings.len; i++) {
		const struct watched_setting *setting = search.settings.items[i];

		if (is_pending(setting))
			name_setting(suite, &search, setting, is_complete && !setting->is_partial);
	}
	arena_free(search.arena);
}

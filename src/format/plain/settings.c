#include "format/plain/settings.h"

#include "base/ascii.h"
#include "base/path.h"
#include "base/suggest.h"
#include "process/words.h"

enum { MAX_STATUS = 255, MAX_DOUBLE_STARS = 4 };

#define SHARED_KEYS                                                                          \
	"run", "compare", "inputs", "stdin", "status", "skip_status", "merge_stderr", "env", \
		"timeout", "cores"

static const char *const tests_keys[] = { "each", SHARED_KEYS, NULL };
static const char *const override_keys[] = { "match", SHARED_KEYS, "skip",
					     "xfail", "continues", NULL };
static const char *const placeholder_names[] = { "{file}", "{name}", "{dir}", "{root}", NULL };

struct section {
	const struct ini *ini;
	const char *name;
	struct arena *arena;
	struct error *err;
};

#define key_error(section, key, ...) \
	ini_error((section)->err, (section)->ini, (section)->name, key, __VA_ARGS__)

static const char *text_of(const struct section *section, const char *key)
{
	return ini_text(section->ini, section->name, key);
}

/* A command may have braces of its own, as awk's does, so there only a near miss is refused. */
static int check_placeholders(const struct section *section, const char *key, bool is_strict)
{
	const char *text = text_of(section, key);

	for (const char *open = text; open && (open = strchr(open, '{')); open++) {
		const size_t len = slice_leading(slice_of(open + 1), is_name_character).len;
		const char *typed = arena_string(
			section->arena, (struct slice){ open, len + (open[len + 1] == '}') + 1 });

		if (len == 0 || open[len + 1] != '}' || (open > text && open[-1] == '$') ||
		    slice_is_among(slice_of(typed), placeholder_names))
			continue;
		const char *hint = len >= strlen("dir") ?
					   did_you_mean(section->arena, typed, placeholder_names) :
					   "";

		if (*hint || is_strict)
			return key_error(section, key, "%s is none of %s%s", typed,
					 choices_text(section->arena, placeholder_names), hint);
	}
	return 0;
}

/* Add the words of a list, in which people also put commas. */
static int read_list(struct strings *out, const struct section *section, const char *key)
{
	const char *text = text_of(section, key);
	struct strings words = { 0 }, all = { 0 };

	if (!text)
		return 0;
	if (words_split(&words, text, NOWHERE, section->arena, section->err) < 0)
		return key_error(section, key, "%s", section->err->message);
	if (words.len == 0)
		return key_error(section, key, "needs a value");
	strings_extend(section->arena, &all, out);
	for (size_t i = 0; i < words.len; i++) {
		struct slice word = slice_of(words.items[i]);

		word.len -=
			i + 1 < words.len && strcmp(key, "env") != 0 && slice_ends_with(word, ",");
		if (word.len > 0)
			strings_add(section->arena, &all, arena_string(section->arena, word));
	}
	*out = all;
	return 0;
}

/* Each ** doubles the ways in which a glob is tried. */
static int read_globs(struct strings *out, const struct section *section, const char *key)
{
	if (read_list(out, section, key) < 0)
		return -1;
	for (size_t i = 0; i < out->len; i++) {
		size_t count = 0;

		for (const char *stars = out->items[i]; (stars = strstr(stars, "**")); stars += 2)
			count++;
		if (count > MAX_DOUBLE_STARS)
			return key_error(section, key, "'%s' has more than %d of **", out->items[i],
					 MAX_DOUBLE_STARS);
	}
	return 0;
}

static int add_comparison(struct plain_settings *settings, const struct section *section,
			  const char *pair)
{
	struct arena *arena = section->arena;
	struct slice left, standard;

	if (!slice_cut(slice_of(pair), '=', &left, &standard) || left.len == 0 || standard.len == 0)
		return key_error(section, "compare",
				 "'%s' is not of the form RESULT=STANDARD, with no blanks", pair);
	const char *result = arena_string(arena, left);

	if (strchr(pair, '*'))
		return key_error(section, "compare",
				 "'%s' has a glob; name each file, or a folder that holds them",
				 pair);
	if (path_escapes(arena, result) || strcmp(path_clean(arena, result), ".") == 0 ||
	    strstr(result, "{root}"))
		return key_error(section, "compare", "the result '%s' is not inside the sandbox",
				 result);
	if (strings_contain(&settings->results, result) ||
	    strings_contain(&settings->standards, standard.ptr))
		return key_error(section, "compare", "'%s' repeats a result or a standard", pair);
	strings_add(arena, &settings->results, result);
	strings_add(arena, &settings->standards, standard.ptr);
	return 0;
}

static int read_comparisons(struct plain_settings *settings, const struct section *section)
{
	struct strings pairs = { 0 };

	if (read_list(&pairs, section, "compare") < 0)
		return -1;
	if (pairs.len == 0 && settings->results.len > 0)
		return 0;
	if (pairs.len == 0)
		strings_add(section->arena, &pairs, USUAL_COMPARISON);
	settings->results = settings->standards = (struct strings){ 0 };
	for (size_t i = 0; i < pairs.len; i++)
		if (add_comparison(settings, section, pairs.items[i]) < 0)
			return -1;
	return 0;
}

static int read_env(struct strings *env, const struct section *section)
{
	const size_t inherited = env->len;

	if (read_list(env, section, "env") < 0)
		return -1;
	for (size_t i = inherited; i < env->len; i++) {
		const size_t len = slice_leading(slice_of(env->items[i]), is_name_character).len;

		if (len == 0 || env->items[i][len] != '=')
			return key_error(section, "env", "'%s' is not of the form NAME=VALUE",
					 env->items[i]);
	}
	return 0;
}

static int read_text(const char **out, const struct section *section, const char *key)
{
	const char *text = text_of(section, key);

	if (text && !*text)
		return key_error(section, key, "needs a value");
	*out = text ? text : *out;
	return 0;
}

/* "skip = no" must not skip, so it takes back what an earlier section said. */
static int read_reason(const char **out, const struct section *section, const char *key)
{
	struct error is_a_reason;
	bool is_set = true;

	ini_flag(&is_set, section->ini, section->name, key, &is_a_reason);
	if (is_set)
		return read_text(out, section, key);
	*out = NULL;
	return 0;
}

static int read_status(unsigned *out, const struct section *section, const char *key,
		       unsigned least)
{
	if (ini_count(out, section->ini, section->name, key, section->err) < 0)
		return -1;
	if (text_of(section, key) && (*out < least || *out > MAX_STATUS))
		return key_error(section, key, "it is from %u to %d, not %u", least, MAX_STATUS,
				 *out);
	return 0;
}

static int check_together(const struct plain_settings *settings, const struct section *section)
{
	if (settings->skip_status && settings->skip_status == settings->status)
		return key_error(section, "skip_status", "%u is also the status of a pass",
				 settings->status);
	if (settings->merges_errors && strings_contain(&settings->results, "stderr"))
		return key_error(section, "merge_stderr", "leaves no stderr to compare");
	return 0;
}

int plain_settings_apply(struct plain_settings *settings, const struct ini *ini, const char *name,
			 struct arena *arena, struct error *err)
{
	static const char *const path_keys[] = { "compare", "inputs", "stdin", "continues" };
	const struct section *section = &(struct section){ ini, name, arena, err };

	for (size_t i = 0; i < ARRAY_LEN(path_keys); i++)
		if (check_placeholders(section, path_keys[i], true) < 0)
			return -1;
	if (text_of(section, "inputs"))
		settings->inputs_at = ini_location(ini, name, "inputs");
	if (text_of(section, "continues"))
		settings->continues_at = ini_location(ini, name, "continues");
	if (check_placeholders(section, "run", false) < 0 ||
	    check_placeholders(section, "env", false) < 0 ||
	    ini_command(&settings->command, ini, name, "run", err) < 0 ||
	    read_comparisons(settings, section) < 0 ||
	    read_globs(&settings->inputs, section, "inputs") < 0 ||
	    read_env(&settings->env, section) < 0 ||
	    read_text(&settings->input_file, section, "stdin") < 0 ||
	    read_status(&settings->status, section, "status", 0) < 0 ||
	    read_status(&settings->skip_status, section, "skip_status", 1) < 0 ||
	    ini_flag(&settings->merges_errors, ini, name, "merge_stderr", err) < 0 ||
	    ini_number(&settings->timeout, ini, name, "timeout", err) < 0 ||
	    ini_count(&settings->cores, ini, name, "cores", err) < 0 ||
	    read_reason(&settings->skip, section, "skip") < 0 ||
	    read_reason(&settings->xfail, section, "xfail") < 0 ||
	    read_text(&settings->continues, section, "continues") < 0)
		return -1;
	return check_together(settings, section);
}

int plain_check_name(const char *name, struct error *err)
{
	if (*name && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-.+")])
		return 0;
	return error_set(err, NOWHERE, "'%s' cannot start an id; use letters, digits, '_' and '-'",
			 name);
}

static int check_tests_section(const struct section *section)
{
	if (plain_check_name(section->name + strlen(TESTS_PREFIX), section->err) < 0)
		return key_error(section, NULL, "%s", section->err->message);
	for (const char *const *key = override_keys; *key; key++)
		if (text_of(section, *key) && !slice_is_among(slice_of(*key), tests_keys))
			return key_error(section, *key,
					 "belongs in a section [" OVERRIDE_PREFIX "NAME]");
	if (ini_check_keys(section->ini, section->name, tests_keys, section->err) < 0)
		return -1;
	return text_of(section, "run") ? 0 : key_error(section, NULL, "needs the key 'run'");
}

int plain_section_globs(struct strings *out, const struct ini *ini, const char *name,
			struct arena *arena, struct error *err)
{
	const struct section *section = &(struct section){ ini, name, arena, err };
	const bool is_override = slice_starts_with(slice_of(name), OVERRIDE_PREFIX);
	const char *key = is_override ? "match" : "each";

	*out = (struct strings){ 0 };
	if ((is_override ? ini_check_keys(ini, name, override_keys, err) :
			   check_tests_section(section)) < 0 ||
	    read_globs(out, section, key) < 0)
		return -1;
	return out->len > 0 ? 0 : key_error(section, NULL, "needs the key '%s'", key);
}

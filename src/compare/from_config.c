#include "compare/from_config.h"

#include "base/path.h"
#include "base/suggest.h"
#include "compare/through.h"
#include "process/words.h"
#include "table/read.h"

#define KEY_ROW(member, kind, key, ...) \
	{ key, SETTING_##kind == SETTING_RULES ? CONFIG_LIST_SECTION : CONFIG_SCALAR_SECTION },

const struct config_key compare_config_keys[] = {
	{ FORMAT_KEY, CONFIG_SCALAR_SECTION },
	SECTION_SETTINGS(KEY_ROW){ 0 },
};

/* One stem's part of a config. */
struct config_source {
	const struct config *config;
	const char *stem;
	const struct strings *env;
	struct arena *arena;
	struct error *err;
};

static int read_section(struct compare_spec *spec, const struct spec_setting *setting,
			const struct config_source *from)
{
	if (setting->kind == SETTING_RULES) {
		const struct rule_texts rules = rule_texts_from_config(
			from->config, setting->key, from->stem, from->env, from->arena);

		memcpy((char *)spec + setting->offset, &rules, sizeof(rules));
		return 0;
	}
	const struct config_value *value =
		config_scalar_for(from->config, setting->key, from->stem);

	if (!value)
		return 0;
	if (setting->kind == SETTING_AMOUNT)
		return spec_set(spec, setting, value->text, value->at, from->arena, from->err);
	const char *text = config_expand(from->arena, from->env, value, "");

	return *text ? spec_set(spec, setting, text, value->at, from->arena, from->err) : 0;
}

/* The command runs beside the file that names it, wherever ttkit was started. */
static int place_command(struct compare_spec *spec, const struct config_source *from)
{
	const struct location at = config_scalar_for(from->config, THROUGH_KEY, from->stem)->at;

	if (at.file)
		spec->through_folder =
			path_absolute(from->arena, path_folder(from->arena, at.file));
	return through_check(spec->through, at, from->arena, from->err);
}

/* "NAME=VALUE", or the bare name of a switch. */
static int read_format_word(struct compare_spec *spec, const char *word, struct location at,
			    struct arena *arena, struct error *err)
{
	const struct slice name = { word, strcspn(word, "=") };
	const char *const value = word[name.len] ? word + name.len + 1 : "";
	struct strings names = { 0 };

	for (size_t i = 0; i < spec_setting_count; i++) {
		const struct spec_setting *const setting = &spec_settings[i];

		if (setting->group != SETTINGS_OF_FORMAT ||
		    setting->offset == offsetof(struct compare_spec, format))
			continue;
		strings_add(arena, &names, setting->option);
		if (!slice_is(name, setting->option))
			continue;
		if (!*value && setting->kind != SETTING_SWITCH)
			return error_set(err, at, "'%s' needs a value, as in %s=%s", word,
					 setting->option, setting->argument);
		return spec_set(spec, setting, *value ? value : "true", at, arena, err);
	}
	strings_add(arena, &names, NULL);
	return error_set(err, at, "[" FORMAT_KEY "] has no option '%.*s'%s", SLICE_ARG(name),
			 did_you_mean(arena, arena_string(arena, name), names.items));
}

/* "FORMAT [WORD]...", where "text" is no format. */
static int read_format(struct compare_spec *spec, const char *text, struct location at,
		       struct arena *arena, struct error *err)
{
	struct strings words = { 0 };
	enum format format;

	if (words_split(&words, text, at, arena, err) < 0)
		return -1;
	if (words.len == 0 || strchr(words.items[0], '='))
		return error_set(err, at, "[" FORMAT_KEY "] needs the name of a format first");
	spec->as_text = strcmp(words.items[0], "text") == 0;
	spec->format = spec->as_text ? NULL : words.items[0];
	if (spec->as_text && words.len > 1)
		return error_set(err, at, "the format 'text' takes no '%s'", words.items[1]);
	if (spec->format && format_find(&format, spec->format, at, arena, err) < 0)
		return -1;
	for (size_t i = 1; i < words.len; i++)
		if (read_format_word(spec, words.items[i], at, arena, err) < 0)
			return -1;
	return 0;
}

int compare_spec_from_config(struct compare_spec *out, const struct config *config,
			     const char *stem, const struct strings *env, struct arena *arena,
			     struct error *err)
{
	const struct config_source from = { config, stem, env, arena, err };
	const struct config_value *format = config_scalar_for(config, FORMAT_KEY, stem);

	*out = (struct compare_spec){ .filter = filter_spec_from_config(config, stem, env, arena) };
	for (size_t i = 0; i < spec_setting_count; i++)
		if (spec_settings[i].key && read_section(out, &spec_settings[i], &from) < 0)
			return -1;
	if (out->through && place_command(out, &from) < 0)
		return -1;
	if (!format)
		return 0;
	return read_format(out, config_expand(arena, env, format, ""), format->at, arena, err);
}

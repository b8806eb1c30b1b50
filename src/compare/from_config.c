#include "compare/from_config.h"

#include "base/suggest.h"
#include "compare/content/content.h"
#include "process/words.h"

#define SPLIT_KEY "floating_point_split"
#define FORMAT_KEY "compare_format"

const struct config_key compare_config_keys[] = {
	{ .name = ABSOLUTE_KEY, .kind = CONFIG_SCALAR_SECTION },
	{ .name = RELATIVE_KEY, .kind = CONFIG_SCALAR_SECTION },
	{ .name = DIGITS_KEY, .kind = CONFIG_SCALAR_SECTION },
	{ .name = TOLERANCE_RULES_KEY, .kind = CONFIG_LIST_SECTION },
	{ .name = SPLIT_KEY, .kind = CONFIG_SCALAR_SECTION },
	{ .name = FORMAT_KEY, .kind = CONFIG_SCALAR_SECTION },
	{ 0 },
};

static struct setting setting_for(const struct config *config, const char *key, const char *stem)
{
	const struct config_value *value = config_scalar_for(config, key, stem);

	return value ? (struct setting){ value->text, value->at } : (struct setting){ 0 };
}

static int read_format_word(struct compare_spec *spec, const char *word, struct location at,
			    struct arena *arena, struct error *err)
{
	static const char *const names[] = { "key", "along", "interpolation", NULL };
	struct slice name, value;

	if (!slice_cut(slice_of(word), '=', &name, &value) || value.len == 0)
		return error_set(
			err, at,
			"'%s' is none of key=COLUMN, along=COLUMN and interpolation=METHOD", word);
	if (slice_is(name, "key"))
		strings_add(arena, &spec->keys, value.ptr);
	else if (slice_is(name, "along"))
		spec->along = value.ptr;
	else if (slice_is(name, "interpolation"))
		spec->interpolation = value.ptr;
	else
		return error_set(err, at, "[" FORMAT_KEY "] has no option '%.*s'%s",
				 SLICE_ARG(name),
				 did_you_mean(arena, arena_string(arena, name), names));
	return 0;
}

/* "FORMAT [key=COLUMN]... [along=COLUMN] [interpolation=METHOD]", where "text" is no format. */
static int read_format(struct compare_spec *spec, const char *text, struct location at,
		       struct arena *arena, struct error *err)
{
	struct strings words = { 0 };
	enum format format;

	if (words_split(&words, text, at, arena, err) < 0)
		return -1;
	if (words.len == 0 || strchr(words.items[0], '='))
		return error_set(err, at, "[" FORMAT_KEY "] needs the name of a format first");
	if (strcmp(words.items[0], "text") != 0)
		spec->format = words.items[0];
	else if (words.len > 1)
		return error_set(err, at, "the format 'text' takes no '%s'", words.items[1]);
	if (spec->format && find_format(&format, spec->format, at, arena, err) < 0)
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
	const char *split =
		config_expand(arena, env, config_scalar_for(config, SPLIT_KEY, stem), "");
	const struct config_value *format = config_scalar_for(config, FORMAT_KEY, stem);

	*out = (struct compare_spec){
		.filter = filter_spec_from_config(config, stem, env, arena),
		.absolute = setting_for(config, ABSOLUTE_KEY, stem),
		.relative = setting_for(config, RELATIVE_KEY, stem),
		.digits = setting_for(config, DIGITS_KEY, stem),
		.tolerance_rules =
			rule_texts_from_config(config, TOLERANCE_RULES_KEY, stem, env, arena),
		.split = *split ? split : NULL,
	};
	if (!format)
		return 0;
	return read_format(out, config_expand(arena, env, format, ""), format->at, arena, err);
}

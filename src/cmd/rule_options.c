#include "cmd/rule_options.h"

#include "base/path.h"
#include "compare/from_config.h"
#include "config/glob.h"
#include "filter/filter.h"
#include "filter/from_config.h"

/* The member that the setting's kind uses is set. */
struct typed_setting {
	bool flag;
	const char *text;
	struct strings list;
};

static struct option_row row_of(const struct spec_setting *setting, struct typed_setting *typed)
{
	struct option_row row = { setting->option, setting->letter, setting->argument,
				  setting->help, .is_rare = setting->is_rare };

	if (setting->kind == SETTING_SWITCH)
		row.flag = &typed->flag;
	else if (setting->kind == SETTING_TEXTS || setting->kind == SETTING_RULES)
		row.list = &typed->list;
	else
		row.text = &typed->text;
	return row;
}

const struct option_row *rule_options_table(struct rule_options *options, enum setting_group group,
					    struct arena *arena)
{
	static const char *const headings[] = { [SETTINGS_OF_FILTER] = "Rules",
						[SETTINGS_OF_SECTIONS] = "Tolerance",
						[SETTINGS_OF_FORMAT] = "Comparing by content" };
	struct {
		VEC_OF(struct option_row);
	} rows = { 0 };

	if (!options->settings)
		options->settings = ARENA_ARRAY(arena, struct typed_setting, spec_setting_count);
	VEC_PUSH(arena, &rows, (struct option_row){ .help = headings[group] });
	if (group == SETTINGS_OF_FILTER) {
		VEC_PUSH(arena, &rows,
			 (struct option_row){ "config", 'c', "FILE",
					      "read rules from a TextTest config file; repeats",
					      .list = &options->configs });
		VEC_PUSH(arena, &rows,
			 (struct option_row){
				 "stem", 's', "STEM",
				 "whose rules apply (default: the file's name up to its first dot)",
				 .text = &options->stem });
	}
	for (size_t i = 0; i < spec_setting_count; i++)
		if (spec_settings[i].group == group && spec_settings[i].option)
			VEC_PUSH(arena, &rows, row_of(&spec_settings[i], &options->settings[i]));
	VEC_PUSH(arena, &rows, (struct option_row){ 0 });
	return rows.items;
}

/* A rule is placed as "-e:2", for the second -e.  No call here can fail. */
static void add_typed(struct compare_spec *spec, const struct rule_options *options,
		      struct arena *arena)
{
	struct error unused;

	for (size_t i = 0; i < spec_setting_count; i++) {
		const struct spec_setting *const setting = &spec_settings[i];
		const struct typed_setting *const typed = &options->settings[i];

		if (setting->kind == SETTING_SWITCH && !typed->flag && options->line.rows.len > 0 &&
		    option_is_given(&options->line, setting->option))
			spec_set(spec, setting, "false", NOWHERE, arena, &unused);
		if (!typed->flag && !typed->text && typed->list.len == 0)
			continue;
		const char *const name = setting->kind == SETTING_RULES && setting->letter ?
						 arena_printf(arena, "-%c", setting->letter) :
						 arena_printf(arena, "--%s", setting->option);

		if (typed->flag || typed->text)
			spec_set(spec, setting, typed->flag ? "true" : typed->text, IN_FILE(name),
				 arena, &unused);
		for (size_t j = 0; j < typed->list.len; j++)
			spec_set(spec, setting, typed->list.items[j], AT_LINE(name, j + 1), arena,
				 &unused);
	}
}

/* Some settings make sense only together, so to type one sets aside the config's others. */
static void set_aside(struct compare_spec *spec, const struct compare_spec *typed)
{
	if (typed->absolute.text || typed->relative.text || typed->digits.text ||
	    typed->scaled.text)
		spec->absolute = spec->relative = spec->digits = spec->scaled =
			(struct setting){ 0 };
	if (typed->format || typed->keys.len > 0 || typed->along) {
		spec->keys = (struct strings){ 0 };
		spec->along = spec->interpolation = NULL;
		spec->allow_fewer_rows = false;
	}
	if (typed->format)
		spec->as_text = strcmp(typed->format, "text") == 0;
}

void rule_options_apply(struct compare_spec *spec, const struct rule_options *options,
			struct arena *arena)
{
	const struct rule_texts later = spec->tolerance_rules;
	const struct strings later_names = spec->ignored;
	struct compare_spec typed = { 0 };

	add_typed(&typed, options, arena);
	set_aside(spec, &typed);
	/* The first rule that covers a number decides, so typed ones go first. */
	spec->tolerance_rules = (struct rule_texts){ 0 };
	spec->ignored = (struct strings){ 0 };
	add_typed(spec, options, arena);
	strings_extend(arena, &spec->ignored, &later_names);
	for (size_t i = 0; i < later.len; i++)
		VEC_PUSH(arena, &spec->tolerance_rules, later.items[i]);
	if (spec->as_text)
		spec->format = NULL;
}

static const char *default_stem(const char *path, struct arena *arena)
{
	return !path || strcmp(path, "-") == 0 ? "stdout" : path_stem(arena, path);
}

static void check_default_stem(const struct chosen_rules *chosen, struct arena *arena)
{
	const struct strings stems = config_stems(chosen->config, arena);

	for (size_t i = 0; i < stems.len; i++)
		if (glob_matches(stems.items[i], chosen->stem))
			return;
	if (stems.len > 0)
		warning(NOWHERE,
			"the config has nothing for the stem '%s'; choose with --stem from: %s",
			chosen->stem, strings_join(arena, &stems, ", "));
}

int rule_options_load(struct chosen_rules *out, const struct rule_options *options,
		      const char *path, struct arena *arena, struct error *err)
{
	struct config *config;

	if (filter_config_load(&config, &options->configs, compare_config_keys, arena, err) < 0)
		return -1;
	out->config = config;
	out->stem = options->stem ? options->stem : default_stem(path, arena);
	if (!options->stem)
		check_default_stem(out, arena);
	struct compare_spec spec = { filter_spec_from_config(config, out->stem, NULL, arena) };

	rule_options_apply(&spec, options, arena);
	out->spec = spec.filter;
	filter_warn_of_empty_rules(&out->spec);
	return 0;
}

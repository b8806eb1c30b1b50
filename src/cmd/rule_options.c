#include "cmd/rule_options.h"

#include "base/path.h"
#include "compare/from_config.h"
#include "config/glob.h"
#include "filter/filter.h"
#include "filter/from_config.h"

const struct option_row *rule_options_table(struct rule_options *options, struct arena *arena)
{
	const struct option_row rows[] = {
		{ .help = "Rules:" },
		{ "config", 'c', "FILE", "read rules from a TextTest config file; repeats",
		  .list = &options->configs },
		{ "stem", 's', "STEM",
		  "whose rules apply (default: the file's name up to its first dot)",
		  .text = &options->stem },
		{ "rule", 'e', "RULE", "drop or rewrite text that varies from run to run; repeats",
		  .list = &options->run_dependent },
		{ "unordered", 'u', "RULE", "sort lines whose order varies; repeats",
		  .list = &options->unordered },
		{ "test-path", 0, "PATH", "the test's path in its suite, for {INTERNAL writedir}",
		  .text = &options->test_path },
		{ "normalize-eol", 0, NULL, "turn CRLF and CR into LF even if no rule applies",
		  .flag = &options->normalize_eol },
		{ 0 },
	};

	return memcpy(ARENA_ARRAY(arena, struct option_row, ARRAY_LEN(rows)), rows, sizeof(rows));
}

static const char *default_stem(const char *path, struct arena *arena)
{
	if (!path || strcmp(path, "-") == 0)
		return "stdout";
	const char *name = path_base(path);

	return arena_string(arena, (struct slice){ name, strcspn(name, ".") });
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

/* A rule from the command line is placed as "-e:2", for the second -e. */
static void add_typed(struct rule_texts *rules, const struct strings *typed, const char *option,
		      struct arena *arena)
{
	for (size_t i = 0; i < typed->len; i++)
		VEC_PUSH(arena, rules,
			 (struct rule_text){ typed->items[i], AT_LINE(option, i + 1) });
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
	out->spec = filter_spec_from_config(config, out->stem, NULL, arena);
	add_typed(&out->spec.run_dependent, &options->run_dependent, "-e", arena);
	add_typed(&out->spec.unordered, &options->unordered, "-u", arena);
	out->spec.normalize_eol |= options->normalize_eol;
	out->spec.test_path = options->test_path;
	filter_warn_of_empty_rules(&out->spec);
	return 0;
}

#include "format/rules_file.h"

#include "base/file.h"
#include "base/path.h"
#include "base/secrets.h"
#include "compare/from_config.h"

static int find_import(void *context, const struct config *config, struct config_value name,
		       const char **path, struct error *err)
{
	struct arena *arena = config_arena(config);
	const char *beside = path_join(arena, path_folder(arena, name.at.file), name.text);

	(void)context, (void)err;
	*path = file_exists(beside) ? beside : NULL;
	return 0;
}

int rules_file_load(const struct config **out, const char *root, struct arena *arena,
		    struct error *err)
{
	const struct config_key *const tables[] = { filter_config_keys, compare_config_keys, NULL };
	const struct config_reader reader = { .tables = tables,
					      .unknown = CONFIG_UNKNOWN_REFUSE,
					      .resolve = find_import };
	const char *path = path_join(arena, root, RULES_FILE_NAME);
	struct config *config = config_new_for_files(arena);

	*out = config;
	if (file_exists(path) && config_read(config, &reader, path, err) < 0)
		return -1;
	config_note_secrets(config, NULL);
	secrets_keep();
	return 0;
}

int rules_file_describe(struct output *output, const struct config *rules,
			const struct strings *env, struct arena *arena, struct error *err)
{
	output->config = rules;
	output->env = env;
	return compare_spec_from_config(&output->spec, rules, output->name, env, arena, err);
}

static const char *key_for(const char *name, struct arena *arena)
{
	char *key = arena_strdup(arena, name);

	/* These would be read as part of a glob, a variable, a comment or the line's own syntax. */
	for (char *at = key; *at; at++)
		if (strchr("*[:$\r\n", *at) || (at == key && strchr("# \t", *at)))
			*at = '?';
	return key;
}

struct setting_place rules_file_place(const struct output *output, struct arena *arena)
{
	return (struct setting_place){ &config_syntax, key_for(output->name, arena),
				       RULES_FILE_NAME };
}

const char *rules_file_key_in_test(const char *key, const char *test, struct arena *arena)
{
	return arena_printf(arena, "%s%c%s", key, TEST_SIGN, key_for(test, arena));
}

#include "format/texttest/data.h"

#include "base/file.h"
#include "base/path.h"
#include "format/texttest/checks/sandbox.h"
#include "format/texttest/keys.h"
#include "format/texttest/variables.h"
#include "process/environment.h"

static bool is_placed(const struct plan *plan, const char *target)
{
	for (size_t i = 0; i < plan->placements.len; i++)
		if (strcmp(plan->placements.items[i].target, target) == 0)
			return true;
	return false;
}

static void add_script_step(struct trial *trial, const struct scope *scope,
			    const struct config_value *script, const char *source,
			    const char *target)
{
	struct step step = { .name = "copy_test_path_script",
			     .at = script->at,
			     .command = { .env = variables_for_program(scope),
					  .folder = trial->sandbox },
			     .expect = EXPECT_START,
			     .is_setup = true };

	step.command.argv = strings_split(
		trial->arena, config_expand(trial->arena, &scope->env, script, ""), " \t");
	strings_add(trial->arena, &step.command.argv, source);
	strings_add(trial->arena, &step.command.argv,
		    path_join(trial->arena, trial->sandbox, target));
	VEC_PUSH(trial->arena, &trial->plan.steps, step);
}

static int place(struct trial *trial, const struct scope *scope, const struct data_key *key,
		 struct placement placement, struct location at, struct error *err)
{
	const struct config_value *script =
		config_scalar_for(scope->config, "copy_test_path_script", placement.target);
	const bool is_taken = is_placed(&trial->plan, placement.target);

	if (key->how == DATA_LINK) {
		if (is_taken)
			return error_set(err, at, "cannot link '%s': other test data has that name",
					 placement.target);
		placement.how = PLACE_LINK;
	} else if (script && *script->text) {
		add_script_step(trial, scope, script, placement.source, placement.target);
		return 0;
	} else {
		placement.how =
			is_taken && !is_folder(placement.source) ? PLACE_APPEND : PLACE_COPY;
	}
	VEC_PUSH(trial->arena, &trial->plan.placements, placement);
	return 0;
}

/* The sources that exist: all of them for merging, else the winner. */
static int find_sources(struct strings *out, struct scope *scope, const struct data_key *key,
			const char *name, struct error *err)
{
	struct candidates found = { 0 };

	if (name[0] == '/')
		VEC_PUSH(scope->arena, &found,
			 (struct candidate){ .path = name, .kind = ENTRY_LINK });
	else if (scope_find(&found, scope, name, err) < 0)
		return -1;
	for (size_t i = 0; i < found.len; i++)
		if ((key->how == DATA_MERGE || i + 1 == found.len) &&
		    (found.items[i].kind != ENTRY_LINK || file_exists(found.items[i].path)))
			strings_add(scope->arena, out, found.items[i].path);
	return 0;
}

static bool is_required(const struct scope *scope, const char *name)
{
	const struct config_values *required = config_list(scope->config, "test_data_require");

	for (size_t i = 0; i < required->len; i++)
		if (strcmp(required->items[i].text, name) == 0)
			return true;
	return false;
}

/* The variable that is to hold the place of the data `name`, or NULL. */
static const char *variable_of(const struct scope *scope, const char *name)
{
	const struct config_entries *entries =
		config_entries(scope->config, "test_data_environment");

	if (name[0] == '$') {
		const struct strings parts = strings_split(scope->arena, name, "${}");

		return parts.len == 1 && environment_get(&scope->env, slice_of(parts.items[0])) ?
			       parts.items[0] :
			       NULL;
	}
	for (size_t i = 0; i < entries->len; i++)
		if (strcmp(entries->items[i]->name, name) == 0 && entries->items[i]->values.len > 0)
			return entries->items[i]->values.items[0].text;
	return NULL;
}

static int plan_name(struct trial *trial, struct scope *scope, const struct data_key *key,
		     const struct config_value *given, struct error *err)
{
	struct arena *arena = scope->arena;
	const char *name =
		given->text[0] == '$' ? config_expand(arena, &scope->env, given, "") : given->text;
	const bool is_defined = *name && name[0] != '$';
	const char *target = path_base(strchr(name, '/') ? path_clean(arena, name) : name);
	const char *variable = is_defined ? variable_of(scope, given->text) : NULL;
	struct strings sources = { 0 };

	if (is_defined && find_sources(&sources, scope, key, name, err) < 0)
		return -1;
	if (sources.len == 0 && is_required(scope, given->text))
		return error_set(err, given->at,
				 "the test has no '%s', which test_data_require asks for", name);
	if (sources.len > 0 && (!*target || strcmp(target, "..") == 0 || strcmp(target, ".") == 0))
		return error_set(err, given->at, "'%s' has no name to take in the sandbox", name);
	for (size_t i = 0; i < sources.len; i++)
		if (place(trial, scope, key,
			  (struct placement){ .target = target, .source = sources.items[i] },
			  given->at, err) < 0)
			return -1;
	if (variable)
		environment_set(arena, &scope->env, variable,
				path_join(arena, trial->sandbox, target));
	return 0;
}

int data_plan(struct trial *trial, struct scope *scope, struct error *err)
{
	VEC_PUSH(trial->arena, &trial->plan.placements,
		 (struct placement){ .how = PLACE_FOLDER, .target = FRAMEWORK_FOLDER });
	for (const struct data_key *key = data_keys; key->name; key++) {
		const struct config_values *names = config_list(scope->config, key->name);

		for (size_t i = 0; i < names->len; i++)
			if (plan_name(trial, scope, key, &names->items[i], err) < 0)
				return -1;
	}
	return 0;
}

/* .check files under ttrun, which takes ttcheck's options from [check] in ttkit.ini. */
#include "base/path.h"
#include "config/ini.h"
#include "format/check/checks/advice.h"
#include "format/check/plan.h"

#define SECTION "check"

static int read_mixed(struct check_options *options, const struct ini *ini, struct error *err)
{
	static const char *const ways[] = { "both", "sum", NULL };
	const char *mixed = "both";

	if (ini_choice(&mixed, ini, SECTION, "mixed", ways, err) < 0)
		return -1;
	options->mixed_is_sum = strcmp(mixed, "sum") == 0;
	return 0;
}

static int read_configs(struct check_options *options, const struct suite_request *request,
			struct arena *arena, struct error *err)
{
	const char *listed = ini_text(request->settings, SECTION, "config");
	const struct strings names = strings_split(arena, listed ? listed : "", " \t\n");

	for (size_t i = 0; i < names.len; i++)
		if (check_settings_read(&options->settings,
					path_join(arena, request->root, names.items[i]),
					names.items[i], arena, err) < 0)
			return -1;
	return 0;
}

static int check_keys(const struct ini *ini, struct arena *arena, struct error *err)
{
	static const char *const keys[] = { "config",
					    "mixed",
					    "discard_commands_failure",
					    "clean_up",
					    "discard_clean_up_on_failure",
					    NULL };

	(void)arena;
	return ini_check_keys(ini, SECTION, keys, err);
}

static int load(struct suite *suite, const struct suite_request *request,
		const struct strings *files, struct error *err)
{
	const struct ini *ini = request->settings;
	struct check_options *options = ARENA_NEW(suite->arena, struct check_options);
	bool keeps_failures = true, forgives = true;

	*options = (struct check_options){ .cleans_after_pass = true, .locks_folders = true };
	if (read_mixed(options, ini, err) < 0 ||
	    ini_flag(&forgives, ini, SECTION, "discard_commands_failure", err) < 0 ||
	    ini_flag(&options->cleans_after_pass, ini, SECTION, "clean_up", err) < 0 ||
	    ini_flag(&keeps_failures, ini, SECTION, "discard_clean_up_on_failure", err) < 0 ||
	    read_configs(options, request, suite->arena, err) < 0)
		return -1;
	options->never_forgives = !forgives;
	options->cleans_after_failure = options->cleans_after_pass && !keeps_failures;
	check_load(suite, request->root, files, options);
	return 0;
}

static bool owns(const struct suite_request *request, const char *path)
{
	(void)request;
	return is_check_file_name(path);
}

const struct suite_format check_format = {
	.name = "check",
	.owns = owns,
	.check_keys = check_keys,
	.load = load,
	.list_standards = check_list_standards,
	.reads_only_commands = true,
	.place_of = check_place_of,
};

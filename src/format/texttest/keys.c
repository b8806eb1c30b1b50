#include "format/texttest/keys.h"

#include <strings.h>

#include "compare/from_config.h"

enum { EARLY = KEY_EARLY, WHOLE = KEY_WHOLE_APPLICATION, NO_VERDICT = true };

static const struct config_key working_keys[] = {
	{ "executable", CONFIG_SCALAR, EARLY, { "binary" } },
	{ "interpreter", CONFIG_SCALAR, EARLY | WHOLE, { 0 } },
	{ "interpreters", CONFIG_SCALAR_SECTION, EARLY, { 0 } },
	{ "full_name", CONFIG_SCALAR, EARLY, { 0 }, NO_VERDICT },
	{ "home_operating_system", CONFIG_SCALAR, EARLY, { 0 } },
	{ "kill_timeout", CONFIG_SCALAR, EARLY, { 0 } },
	{ "extra_test_process_postfix", CONFIG_LIST, 0, { 0 } },
	{ "checkout_location", CONFIG_LIST_SECTION, WHOLE, { 0 } },
	{ "default_checkout", CONFIG_SCALAR, WHOLE, { 0 } },
	{ "default_texttest_tmp", CONFIG_SCALAR, WHOLE, { 0 }, NO_VERDICT },

	{ "base_version", CONFIG_LIST_SECTION, EARLY | WHOLE, { 0 } },
	{ "version_priority", CONFIG_SCALAR_SECTION, EARLY | WHOLE, { 0 } },
	{ "unsaveable_version", CONFIG_LIST, EARLY | WHOLE, { 0 } },
	{ "extra_version", CONFIG_LIST, WHOLE, { 0 } },
	{ "definition_file_stems", CONFIG_LIST_SECTION, EARLY | WHOLE, { 0 } },
	{ "filename_convention_scheme", CONFIG_SCALAR, EARLY | WHOLE, { 0 } },
	{ "extra_search_directory",
	  CONFIG_LIST_SECTION,
	  EARLY | WHOLE,
	  { "test_data_searchpath", "extra_config_directory" } },

	{ "copy_test_path", CONFIG_LIST, EARLY, { 0 } },
	{ "copy_test_path_merge", CONFIG_LIST, EARLY, { 0 } },
	{ "copy_test_path_script", CONFIG_SCALAR_SECTION, EARLY, { 0 } },
	{ "partial_copy_test_path", CONFIG_LIST, EARLY, { 0 } },
	{ "link_test_path", CONFIG_LIST, EARLY, { 0 } },
	{ "test_data_ignore", CONFIG_LIST_SECTION, EARLY, { 0 } },
	{ "test_data_environment", CONFIG_SCALAR_SECTION, 0, { 0 } },
	{ "test_data_require", CONFIG_LIST, 0, { 0 } },
	{ "dbtext_database_path", CONFIG_SCALAR_SECTION, WHOLE, { 0 } },

	{ "collate_file", CONFIG_LIST_SECTION, 0, { 0 } },
	{ "collate_script", CONFIG_LIST_SECTION, 0, { 0 } },
	{ "discard_file", CONFIG_LIST, 0, { 0 } },
	{ "discard_file_text", CONFIG_LIST_SECTION, KEY_PATTERN, { 0 } },
	{ "binary_file", CONFIG_LIST, 0, { 0 } },
	{ "create_catalogues",
	  CONFIG_SCALAR,
	  0,
	  { "collect_file_changes", "collate_file_changes" } },
	{ "failure_severity", CONFIG_SCALAR_SECTION, 0, { 0 }, NO_VERDICT },
	{ "save_filtered_file_stems", CONFIG_LIST, 0, { 0 }, NO_VERDICT },
	{ "suppress_stderr_text",
	  CONFIG_LIST,
	  KEY_PATTERN,
	  { "suppress_stderr_popup" },
	  NO_VERDICT },

	{ "log_file", CONFIG_SCALAR, 0, { 0 }, NO_VERDICT },
	{ "default_filter_file", CONFIG_LIST, WHOLE, { 0 } },
	{ "filter_file_directory", CONFIG_LIST, WHOLE, { "test_list_files_directory" } },
	{ "batch_filter_file", CONFIG_LIST_SECTION, WHOLE, { 0 } },
	{ "batch_extra_version", CONFIG_LIST_SECTION, WHOLE, { 0 } },
	{ "batch_version", CONFIG_LIST_SECTION, WHOLE, { 0 } },
	{ "batch_use_version_filtering", CONFIG_SCALAR_SECTION, WHOLE, { 0 } },
	{ "batch_external_format",
	  CONFIG_SCALAR_SECTION,
	  WHOLE,
	  { "batch_junit_format" },
	  NO_VERDICT },
	{ "batch_external_folder",
	  CONFIG_SCALAR_SECTION,
	  WHOLE,
	  { "batch_junit_folder" },
	  NO_VERDICT },

	/* Ours. */
	{ "test_cores", CONFIG_SCALAR, 0, { 0 } },
	{ "run_alone", CONFIG_SCALAR, 0, { 0 } },
	{ "run_after", CONFIG_LIST, 0, { 0 } },
	{ 0 },
};

/* These are stored only so that `refusals` can check their last value. */
static const struct config_key refusable_keys[] = {
	{ "config_module", CONFIG_SCALAR, EARLY, { 0 } },
	{ "queue_system_module", CONFIG_SCALAR, 0, { 0 } },
	{ "queue_system_proxy_executable", CONFIG_SCALAR, 0, { 0 } },
	{ "default_machine", CONFIG_SCALAR, 0, { 0 } },
	{ "performance_test_machine", CONFIG_LIST_SECTION, 0, { 0 } },
	{ "performance_logfile_extractor", CONFIG_SCALAR_SECTION, 0, { 0 } },
	{ "batch_timelimit", CONFIG_SCALAR_SECTION, WHOLE, { 0 } },
	{ "catalogue_process_string", CONFIG_SCALAR, 0, { 0 } },
	{ "collect_traffic*", CONFIG_LIST_SECTION, 0, { 0 } },
	{ 0 },
};

#define ACCEPTED(glob)                                 \
	{                                              \
		.name = (glob), .kind = CONFIG_IGNORED \
	}

/* What concerns only TextTest's windows, mail, web pages, grid engines and timings.  Batch keys are
 * named one by one, so that a misspelt one that matters gets a suggestion. */
static const struct config_key accepted_keys[] = {
	ACCEPTED("queue_system_*"),
	ACCEPTED("default_queue"),
	ACCEPTED("parallel_*"),
	ACCEPTED("batch_collect_*"),
	ACCEPTED("batch_include_comment_plugin"),
	ACCEPTED("batch_jenkins_*"),
	ACCEPTED("batch_mail_on_failure_only"),
	ACCEPTED("batch_recipients"),
	ACCEPTED("batch_result_repository"),
	ACCEPTED("batch_sender"),
	ACCEPTED("batch_use_collection"),
	ACCEPTED("smtp_*"),
	ACCEPTED("historical_*"),
	ACCEPTED("file_to_url"),
	ACCEPTED("bug_system_*"),
	ACCEPTED("gui_*"),
	ACCEPTED("default_interface"),
	ACCEPTED("interactive_action_module"),
	ACCEPTED("*_colours"),
	ACCEPTED("hide_*"),
	ACCEPTED("show_*"),
	ACCEPTED("static_*"),
	ACCEPTED("*sort_test_suites*"),
	ACCEPTED("window_size"),
	ACCEPTED("retro_icons"),
	ACCEPTED("query_*"),
	ACCEPTED("view_*"),
	ACCEPTED("follow_*"),
	ACCEPTED("diff_program"),
	ACCEPTED("text_diff_program*"),
	ACCEPTED("*_text_difference"),
	ACCEPTED("max_file_size"),
	ACCEPTED("file_split_pattern"),
	ACCEPTED("failure_display_priority"),
	ACCEPTED("kill_command"),
	ACCEPTED("default_texttest_local_tmp"),
	ACCEPTED("remote_*"),
	ACCEPTED("capturemock_*"),
	ACCEPTED("virtual_*"),
	ACCEPTED("use_case_*"),
	ACCEPTED("*performance*"),
	ACCEPTED("cputime_*"),
	ACCEPTED("use_normalised_*"),
	{ 0 },
};

const struct config_key *const key_tables[] = {
	working_keys, refusable_keys, filter_config_keys, compare_config_keys, accepted_keys, NULL,
};

const struct data_key data_keys[] = {
	{ "copy_test_path", DATA_COPY },
	{ "copy_test_path_merge", DATA_MERGE },
	{ "partial_copy_test_path", DATA_COPY },
	{ "link_test_path", DATA_LINK },
	{ 0 },
};

const char default_settings[] = "filter_file_directory:filter_files\n"
				"[failure_severity]\n"
				"errors:1\noutput:1\nstderr:1\nstdout:1\ncatalogue:2\n";

bool keeps_blanks(const struct config_key *key)
{
	for (const struct config_key *own = working_keys; own->name; own++)
		if (own == key)
			return key->tags & KEY_PATTERN;
	return true;
}

bool is_late_key(const char *name)
{
	for (const struct config_key *const *table = key_tables; *table != accepted_keys; table++)
		for (const struct config_key *key = *table; key->name; key++)
			if (strcmp(key->name, name) == 0)
				return !(key->tags & KEY_EARLY);
	return false;
}

bool is_checking_key(const char *name)
{
	for (const struct config_key *key = compare_config_keys; key->name; key++)
		if (strcmp(key->name, name) == 0)
			return true;
	return strcmp(name, "create_catalogues") == 0 || strcmp(name, "collate_file") == 0;
}

void add_key_names(struct strings *names, struct arena *arena)
{
	for (const struct config_key *const *table = key_tables; *table; table++) {
		for (const struct config_key *key = *table; key->name; key++) {
			strings_add(arena, names, key->name);
			for (size_t i = 0; i < ARRAY_LEN(key->aliases) && key->aliases[i]; i++)
				strings_add(arena, names, key->aliases[i]);
		}
	}
}

static const struct refusal {
	const char *key; /* the start of its name */
	const char *harmless; /* its values that are supported, besides "" */
	enum { ALWAYS, IN_ITS_SESSION, WITHOUT_ENGINE } when;
	const char *why;
} refusals[] = {
	{ "config_module", "default queuesystem", ALWAYS,
	  "Python config modules are not supported" },
	{ "queue_system_module", "local", WITHOUT_ENGINE,
	  "TextTest's grid engines are not supported; say where to run with --engine" },
	{ "queue_system_proxy_executable", "", ALWAYS, "grid proxies are not supported" },
	{ "default_machine", "localhost", ALWAYS, "running on another machine is not supported" },
	{ "performance_test_machine", "none", ALWAYS, "performance testing is not supported" },
	{ "performance_logfile_extractor", "", ALWAYS, "performance testing is not supported" },
	{ "batch_timelimit", "", IN_ITS_SESSION, "choosing tests by their times is not supported" },
	{ "batch_external_format", "false true junit", IN_ITS_SESSION,
	  "the only external format supported is junit" },
	{ "catalogue_process_string", "", ALWAYS, "cataloguing processes is not supported" },
	{ "collect_traffic", "false", ALWAYS, "recording traffic (CaptureMock) is not supported" },
};

static int refuse_value(const struct refusal *refusal, const char *key,
			const struct config_value *value, struct arena *arena, struct error *err)
{
	const struct strings harmless = strings_split(arena, refusal->harmless, " ");
	const char *text = config_expand(arena, NULL, value, "");

	for (size_t i = 0; i < harmless.len; i++)
		if (strcasecmp(harmless.items[i], text) == 0)
			return 0;
	return *text ? error_set(err, value->at, "%s is '%s', but %s", key, text, refusal->why) : 0;
}

static int refuse_setting(const struct refusal *refusal, const struct config *config,
			  const char *key, const char *session, struct arena *arena,
			  struct error *err)
{
	const struct config_entries *entries = config_entries(config, key);

	if (refusal->when == IN_ITS_SESSION)
		return session ? refuse_value(refusal, key, config_scalar_for(config, key, session),
					      arena, err) :
				 0;
	for (size_t i = 0; i < entries->len; i++) {
		const struct config_values *values = &entries->items[i]->values;

		for (size_t j = 0; j < values->len; j++)
			if (refuse_value(refusal, key, &values->items[j], arena, err) < 0)
				return -1;
	}
	return 0;
}

int refuse_unsupported(const struct config *config, const char *session, bool has_engine,
		       struct arena *arena, struct error *err)
{
	const struct strings keys = config_keys(config, arena);

	for (size_t i = 0; i < keys.len; i++) {
		for (size_t j = 0; j < ARRAY_LEN(refusals); j++) {
			const struct refusal *refusal = &refusals[j];

			if (!slice_starts_with(slice_of(keys.items[i]), refusal->key) ||
			    (refusal->when == WITHOUT_ENGINE && has_engine))
				continue;
			if (refuse_setting(refusal, config, keys.items[i], session, arena, err) < 0)
				return -1;
		}
	}
	return 0;
}

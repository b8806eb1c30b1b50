#include "format/texttest/checks/core_dump.h"

#include <elf.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"

static bool is_test_data(const struct trial *trial, const char *name)
{
	for (size_t i = 0; i < trial->plan.placements.len; i++)
		if (strcmp(trial->plan.placements.items[i].target, name) == 0)
			return true;
	return false;
}

static bool is_core_dump(struct slice content)
{
	Elf32_Ehdr header; /* starts like the 64-bit one */

	if (content.len < sizeof(header) || !slice_starts_with(content, ELFMAG))
		return false;
	memcpy(&header, content.ptr, sizeof(header));
	return header.e_type == ET_CORE;
}

static int seek_core_dump(const struct check *check, struct trial *trial, struct error *err)
{
	struct entries entries;

	(void)check;
	if (folder_list(&entries, trial->sandbox, trial->arena, err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++) {
		const char *name = entries.items[i].name;
		struct slice content;

		if (entries.items[i].kind != ENTRY_FILE ||
		    !slice_starts_with(slice_of(name), "core") || is_test_data(trial, name))
			continue;
		if (file_view(&content, path_join(trial->arena, trial->sandbox, name), trial->arena,
			      err) < 0)
			return -1;
		if (is_core_dump(content))
			trial_find(trial, VERDICT_FAIL,
				   "a process crashed, and left the core dump '%s'", name);
	}
	return 0;
}

void core_dump_plan(struct trial *trial, const struct result_rules *rules)
{
	static const struct check_type type = { .run = seek_core_dump };
	const struct strings unwanted = config_expand_all(
		trial->arena, rules->env, config_list(rules->config, "discard_file"));

	if (!strings_contain(&unwanted, "stacktrace"))
		VEC_PUSH(trial->arena, &trial->plan.checks,
			 (struct check){ .type = &type, .name = "crash" });
}

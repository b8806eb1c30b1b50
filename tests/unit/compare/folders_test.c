#include "compare/compare.h"

#include "base/folder.h"
#include "base/path.h"
#include "base/write.h"
#include "files.h"

#define BYTES(text) ((struct slice){ text, sizeof(text) - 1 })

static void put(struct arena *arena, const char *folder, const char *name, struct slice text)
{
	struct error err;

	assert_succeeds(file_write(path_join(arena, folder, name), text, &err), &err);
}

/* The names of the files that differ, or the error's start. */
static const char *changed(const struct comparison *request, struct arena *arena)
{
	struct comparer *const comparer = comparer_new();
	struct strings names = { 0 };
	struct difference found;
	struct error err;
	const int result = compare(&found, comparer, request, arena, &err);

	comparer_free(comparer);
	if (result < 0)
		return arena_printf(arena, "%.16s", err.message);
	for (size_t i = 0; i < found.files.len; i++)
		if (!found.files.items[i]->same)
			strings_add(arena, &names, found.files.items[i]->name);
	assert_int_equal(found.same, names.len == 0);
	return strings_join(arena, &names, " ");
}

static const struct compare_spec exact;

static const struct compare_spec *choose_by_name(void *context, const char *name,
						 struct arena *arena)
{
	static const struct compare_spec loose = { .absolute = { "1" } };

	(void)context;
	(void)arena;
	if (strcmp(name, "log") == 0)
		return NULL;
	return strcmp(name, "loose") == 0 ? &loose : &exact;
}

static void each_file_may_have_its_own_spec_or_none(void **state)
{
	static const char *const names[] = { "log", "loose", "strict" };
	const struct folder_choice choice = { choose_by_name };
	const struct comparison request = {
		NULL, { scratch_folder(*state) }, { scratch_folder(*state) }, .folders = &choice
	};

	for (size_t i = 0; i < ARRAY_LEN(names); i++) {
		put(*state, request.standard.path, names[i], BYTES("1.0\n"));
		put(*state, request.actual.path, names[i], BYTES("1.5\n"));
	}
	assert_string_equal(changed(&request, *state), "strict");
}

static void paths_are_ignored_unless_files_are_taken_as_text(void **state)
{
	struct compare_spec spec = { .ignored_paths = strings_split(*state, "id", " ") };
	const struct comparison request = { &spec,
					    { scratch_folder(*state) },
					    { scratch_folder(*state) },
					    .folders = &(struct folder_choice){ 0 } };

	put(*state, request.standard.path, "a.json", BYTES("{\"id\": 1}"));
	put(*state, request.actual.path, "a.json", BYTES("{\"id\": 2}"));
	assert_string_equal(changed(&request, *state), "");
	spec.as_text = true;
	assert_string_equal(changed(&request, *state), "a.json");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(each_file_may_have_its_own_spec_or_none),
		UNIT_TEST(paths_are_ignored_unless_files_are_taken_as_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

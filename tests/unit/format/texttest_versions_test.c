#include "format/texttest/versions.h"

#include "unit.h"

static void add_all(struct versions *versions, const char *names, enum extension_role role,
		    struct arena *arena)
{
	const struct strings list = strings_split(arena, names, " ");
	struct error err;

	for (size_t i = 0; i < list.len; i++) {
		const long priority = strcmp(list.items[i], "urgent") == 0 ? 1 : DEFAULT_PRIORITY;

		assert_succeeds(versions_add(versions, list.items[i], role, priority, &err), &err);
	}
}

static void add_folder(struct candidates *found, const struct versions *versions,
		       const char *folder, const char *files, struct arena *arena)
{
	struct strings names = strings_split(arena, files, " ");
	struct listing listing = { .folder = folder };

	strings_sort(&names);
	for (size_t i = 0; i < names.len; i++)
		VEC_PUSH(arena, &listing.entries, (struct entry){ names.items[i], ENTRY_FILE });
	candidates_add(found, versions, &listing, "s", arena);
}

static void candidates_come_with_the_winner_last(void **state)
{
	static const struct {
		const char *requested, *base, *top, *test, *expected;
	} cases[] = {
		{ "", "", "r.app s s-x.app s.app s.app. s.app.v s.app~ s.other sx.app", "",
		  "s s.app" },
		{ "", "", "s.app", "s", "t/s s.app" },
		{ "", "", "s.app", "s.app", "s.app t/s.app" },
		{ "v", "", "s.app.v", "s.app", "t/s.app s.app.v" },
		{ "v", "", "s.app.v s.v.app", "s.app.v", "s.app.v s.v.app t/s.app.v" },
		{ "v", "", "s.app.v s.v", "", "s.app.v s.v" },
		{ "v", "b", "s.app s.app.b s.app.v", "", "s.app s.app.b s.app.v" },
		{ "v w", "", "s.app.v s.app.v.w s.app.w", "", "s.app.v s.app.w s.app.v.w" },
		{ "v urgent", "", "s.app.v s.urgent", "", "s.app.v s.urgent" },
		{ "v", "urgent", "s.app.urgent s.app.v", "", "s.app.urgent s.app.v" },
		{ "", "a b", "s.app.a s.app.a.b s.app.b", "", "s.app.a s.app.b s.app.a.b" },
	};
	struct arena *arena = *state;

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct versions versions = { 0 };
		struct candidates found = { 0 };
		struct strings paths = { 0 };

		add_all(&versions, "app", EXTENSION_APPLICATION, arena);
		add_all(&versions, cases[i].requested, EXTENSION_REQUESTED, arena);
		add_all(&versions, cases[i].base, EXTENSION_BASE, arena);
		add_folder(&found, &versions, "", cases[i].top, arena);
		add_folder(&found, &versions, "t", cases[i].test, arena);
		for (size_t j = 0; j < found.len; j++)
			strings_add(arena, &paths, found.items[j].path);
		assert_string_equal(strings_join(arena, &paths, " "), cases[i].expected);
	}
}

static void too_many_versions_are_refused(void **state)
{
	struct versions versions = { 0 };
	struct error err;

	for (int i = 0; i < MAX_EXTENSIONS; i++)
		add_all(&versions, arena_printf(*state, "v%d", i), EXTENSION_BASE, *state);
	assert_int_equal(versions_add(&versions, "more", EXTENSION_BASE, 1, &err), -1);
	assert_string_equal(err.message, "more than 63 versions apply at once");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(candidates_come_with_the_winner_last),
		UNIT_TEST(too_many_versions_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

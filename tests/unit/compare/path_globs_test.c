#include "compare/value/path_globs.h"

#include <fnmatch.h>

#include "unit.h"

static const char *random_text(uint64_t *seed, const char *alphabet, struct arena *arena)
{
	const size_t len = random_below(seed, 7);
	char *const text = arena_text(arena, len + 1);

	for (size_t i = 0; i < len; i++)
		text[i] = alphabet[random_below(seed, strlen(alphabet))];
	text[len] = '\0';
	return text;
}

static void many_globs_match_as_each_would_alone(void **state)
{
	enum { GLOBS = 12 };
	uint64_t seed = 1;

	for (int round = 0; round < 100; round++) {
		struct path_globs globs = { *state };
		const char *texts[GLOBS];

		for (uint32_t i = 0; i < GLOBS; i++) {
			texts[i] = random_text(&seed, "ab.**", *state);
			path_globs_add(&globs, texts[i], i);
		}
		for (int tried = 0; tried < 50; tried++) {
			const char *const path = random_text(&seed, "ab.*", *state);
			const struct glob_state *const end =
				path_globs_step(&globs, path_globs_start(&globs), slice_of(path));
			size_t count = 0;

			for (uint32_t i = 0; i < GLOBS; i++) {
				if (fnmatch(texts[i], path, 0) != 0)
					continue;
				assert_true(end && count < end->matched.len);
				assert_int_equal(end->matched.items[count++], i);
			}
			assert_int_equal(count, end ? end->matched.len : 0);
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { UNIT_TEST(many_globs_match_as_each_would_alone) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "advise/audit/audit.h"

#include "base/buffer.h"
#include "unit.h"

/* Of 60 lines, the first half starts with "a". */
static double lines_unnoticed(struct arena *arena, const char *rule, const char *relative)
{
	struct compare_spec spec = { .relative.text = relative };
	struct audit audit = { arena, comparer_new() };
	struct buffer text = { 0 };
	struct error err;

	if (rule)
		VEC_PUSH(arena, &spec.filter.run_dependent, (struct rule_text){ rule });
	for (int i = 0; i < 60; i++)
		buffer_printf(&text, "%s value %d.250\n", i < 30 ? "a" : "b", i + 1);
	const struct audited_standard standard = { "out", "out.app", buffer_finish(&text, arena),
						   &spec };

	audit_add_test(&audit, "test");
	assert_succeeds(audit_add_standard(&audit, &standard, arena, &err), &err);
	comparer_free(audit.comparer);
	return audit.tests.items[0].unnoticed_lines;
}

static void blindness_follows_rules_and_tolerances(void **state)
{
	assert_int_equal(lines_unnoticed(*state, NULL, NULL), 0);
	assert_int_equal(lines_unnoticed(*state, NULL, "1e-3"), 0);
	assert_int_equal(lines_unnoticed(*state, NULL, "0.05"), 20);
	assert_in_range(lines_unnoticed(*state, "^a", NULL), 24, 30);
	assert_int_equal(lines_unnoticed(*state, ".*", NULL), 60);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(blindness_follows_rules_and_tolerances),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "advise/tolerances.h"
#include "unit.h"

/* `count` numbers of size 1, each off by `error`. */
static void add(struct noise *noise, const char *selector, size_t count, double error)
{
	struct noise_sample sample = sample_of_doubles(1, 1 + error);

	sample.scale = 1;
	for (size_t i = 0; i < count; i++)
		noise_add(noise, &(struct noise_site){ selector }, &sample);
}

static void errors_are_judged_against_each_other(void **state)
{
	static const struct {
		struct {
			size_t count;
			double error;
		} groups[3];
		size_t changes;
	} cases[] = {
		{ { { 1, 5e-6 } }, 0 },
		{ { { 500, 5e-5 } }, 500 },
		{ { { 100, 5e-13 }, { 1, 5e-7 } }, 1 },
		{ { { 100, 5e-13 }, { 25, 5e-7 } }, 25 },
		{ { { 100, 5e-13 }, { 26, 5e-7 } }, 0 },
		{ { { 100, 5e-11 }, { 1, 5e-10 }, { 1, 5e-8 } }, 0 },
		{ { { 100, 5e-11 }, { 1, 5e-10 }, { 1, 5e-7 } }, 1 },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct noise *noise = noise_new(false, *state);
		size_t total = 0;

		for (size_t j = 0; j < ARRAY_LEN(cases[i].groups); j++) {
			add(noise, "", cases[i].groups[j].count, cases[i].groups[j].error);
			total += cases[i].groups[j].count;
		}
		const struct judgement judgement = noise_judge(noise);

		assert_int_equal(judgement.change_count, cases[i].changes);
		assert_int_equal(judgement.need.count, total - cases[i].changes);
		assert_int_equal(judgement.outlier_count, MIN(cases[i].changes, MAX_OUTLIERS));
	}
}

static const char *settings_for(const struct judgement *judgement, double margin, size_t max_rules,
				struct arena *arena)
{
	struct proposals proposals;
	struct strings values = { 0 };

	assert_true(propose_tolerances(&proposals, judgement,
				       (struct tolerance_request){ margin, max_rules }, arena));
	for (size_t i = 0; i < proposals.len; i++)
		strings_add(arena, &values, proposals.items[i].value);
	return strings_join(arena, &values, " ");
}

static void measured_noise_has_no_outliers_but_spares_sensitive_sites(void **state)
{
	struct noise *noise = noise_new(true, *state);

	add(noise, "^a", 100, 5e-13);
	add(noise, "^a", 1, 4.5e-7);
	add(noise, "^b", 100, 5e-13);
	add(noise, "^b", 1, 0.01);
	const struct judgement judgement = noise_judge(noise);

	assert_int_equal(judgement.change_count, 1);
	assert_string_equal(settings_for(&judgement, 10, 3, *state),
			    "^a{REL 5e-6}{EXACT INTEGERS}");
}

static void the_noisiest_sites_of_many_files_get_the_rules(void **state)
{
	static const char *const selectors[] = { "^a", "^b", "^c", "^d" };
	static const double errors[] = { 1.2e-12, 1.2e-6, 2.2e-12, 1.2e-9 };
	struct judgement all = { 0 };

	for (size_t i = 0; i < ARRAY_LEN(selectors); i++) {
		struct noise *noise = noise_new(false, *state);

		add(noise, selectors[i], 1, errors[i]);
		const struct judgement one = noise_judge(noise);

		judgement_merge(&all, &one, *state);
	}
	assert_string_equal(settings_for(&all, 2, 0, *state), "3e-6 true");
	assert_string_equal(settings_for(&all, 2, 1, *state),
			    "^b{REL 3e-6}{EXACT INTEGERS} 3e-9 true");
	assert_string_equal(settings_for(&all, 2, 3, *state),
			    "^b{REL 3e-6}{EXACT INTEGERS} ^d{REL 3e-9}{EXACT INTEGERS} 5e-12 true");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(errors_are_judged_against_each_other),
		UNIT_TEST(measured_noise_has_no_outliers_but_spares_sensitive_sites),
		UNIT_TEST(the_noisiest_sites_of_many_files_get_the_rules),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

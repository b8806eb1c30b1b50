#include "compare/from_config.h"

#include "files.h"

static int load_spec(struct compare_spec *spec, const char *text, const struct strings *env,
		     struct arena *arena, struct error *err)
{
	struct strings paths = { 0 };
	struct config *config;

	put_file(arena, "app/config.app", text);
	strings_add(arena, &paths, "app/config.app");
	if (filter_config_load(&config, &paths, compare_config_keys, arena, err) < 0)
		return -1;
	return compare_spec_from_config(spec, config, "out", env, arena, err);
}

static void a_stem_gets_all_its_settings(void **state)
{
	struct strings env = { 0 };
	struct compare_spec spec;
	struct error err;

	enter_scratch_folder(*state);
	strings_add(*state, &env, "X=1");
	assert_succeeds(
		load_spec(
			&spec,
			"home_operating_system:windows\nrelative_float_tolerance:$X\n"
			"[scrubbers]\nout:pid $X\nerr:no\n[unordered_text]\n*:job\n"
			"[floating_point_tolerance]\nout:0.5\n[last_digit_tolerance]\nout:2\n"
			"[tolerance_rules]\nout:a{ABS 1}\n[floating_point_split]\nout:,\n"
			"[compare_format]\nout:csv key=a 'key=b c' along=t interpolation=spline\n",
			&env, *state, &err),
		&err);
	assert_true(spec.filter.normalize_eol);
	assert_int_equal(spec.filter.run_dependent.len, 1);
	assert_string_equal(spec.filter.run_dependent.items[0].text, "pid 1");
	assert_string_equal(location_text(*state, spec.filter.run_dependent.items[0].at),
			    "app/config.app:4");
	assert_string_equal(spec.filter.unordered.items[0].text, "job");
	assert_string_equal(spec.absolute.text, "0.5");
	assert_string_equal(spec.relative.text, "$X");
	assert_string_equal(spec.digits.text, "2");
	assert_string_equal(spec.tolerance_rules.items[0].text, "a{ABS 1}");
	assert_string_equal(spec.split, ",");
	assert_string_equal(spec.format, "csv");
	assert_string_equal(strings_join(*state, &spec.keys, "|"), "a|b c");
	assert_string_equal(spec.along, "t");
	assert_string_equal(spec.interpolation, "spline");
}

static void imports_are_sought_beside_the_main_file_then_at_home_then_in_search_folders(
	void **state)
{
	static const char *const places[] = { "home/extra/more", "app/extra/more", "home/more",
					      "app/more" };
	struct compare_spec spec;
	struct error err;

	enter_scratch_folder(*state);
	setenv("TEXTTEST_HOME", "home", 1);
	for (size_t i = 0; i < ARRAY_LEN(places); i++) {
		put_file(*state, places[i], "floating_point_tolerance:1");
		assert_succeeds(load_spec(&spec,
					  "extra_search_directory:extra\nimport_config_file:more",
					  NULL, *state, &err),
				&err);
		assert_string_equal(spec.absolute.at.file, places[i]);
	}
}

static void bad_settings_say_where_and_why(void **state)
{
	static const struct {
		const char *text, *message;
	} cases[] = {
		{ "[scrubbers]\npid", "no ':' in 'pid'; [run_dependent_text] takes STEM:VALUE" },
		{ "[compare_format]\nout:key=a",
		  "[compare_format] needs the name of a format first" },
		{ "[compare_format]\nout:cvs",
		  "the format 'cvs' is none of csv, tsv, ecsv, columns, json, jsonl, yaml, xml, fits, hdf5, netcdf, npy, npz, vtk" },
		{ "[compare_format]\nout:csv kye=a",
		  "[compare_format] has no option 'kye'; did you mean 'key'?" },
		{ "[compare_format]\nout:csv a", "[compare_format] has no option 'a'" },
		{ "[compare_format]\nout:text key=a", "the format 'text' takes no 'key=a'" },
	};
	struct compare_spec spec;
	struct error err;

	enter_scratch_folder(*state);
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		assert_int_equal(load_spec(&spec, cases[i].text, NULL, *state, &err), -1);
		assert_string_equal(err.message,
				    arena_printf(*state, "app/config.app:2: %s", cases[i].message));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(a_stem_gets_all_its_settings),
		UNIT_TEST(
			imports_are_sought_beside_the_main_file_then_at_home_then_in_search_folders),
		UNIT_TEST(bad_settings_say_where_and_why),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

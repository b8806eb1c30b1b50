#include "unit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/folder.h"
#include "base/machine.h"
#include "base/path.h"
#include "base/write.h"

static void the_least_quota_of_a_group_and_those_above_it_counts(void **state)
{
	static const struct {
		const char *name, *text;
	} files[] = {
		{ "cpu/cpu.cfs_quota_us", "-1\n" },
		{ "cpu/cpu.cfs_period_us", "100000\n" },
		{ "cpu/job/cpu.cfs_quota_us", "250000\n" },
		{ "cpu/job/cpu.cfs_period_us", "100000\n" },
		{ "cpu/job/step/cpu.cfs_quota_us", "800000\n" },
		{ "cpu/job/step/cpu.cfs_period_us", "100000\n" },
		{ "user/cpu.max", "200000 100000\n" },
		{ "user/shell/cpu.max", "max 100000\n" },
	};
	static const struct {
		const char *memberships;
		long cores;
	} cases[] = {
		{ "5:cpuset:/\n4:cpu,cpuacct:/job/step\n0::/\n", 3 },
		{ "5:cpuset:/job\n4:cpuacct,cpu:/\n", LONG_MAX },
		{ "0::/user/shell\n", 2 },
		{ "", LONG_MAX },
	};
	char *mounts = arena_printf(*state, "%s/cgroups.XXXXXX", P_tmpdir);
	struct error err;

	assert_non_null(mkdtemp(mounts));
	for (size_t i = 0; i < ARRAY_LEN(files); i++) {
		const char *path = path_join(*state, mounts, files[i].name);

		assert_succeeds(folder_make(path_folder(*state, path), &err), &err);
		assert_succeeds(file_write(path, slice_of(files[i].text), &err), &err);
	}
	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_int_equal(cgroup_cores(cases[i].memberships, mounts, *state),
				 cases[i].cores);
	assert_succeeds(tree_remove(mounts, &err), &err);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(the_least_quota_of_a_group_and_those_above_it_counts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

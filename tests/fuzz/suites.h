/* suites.h: loading a suite whose files are the parts of the input. */
#ifndef FUZZ_SUITES_H
#define FUZZ_SUITES_H

#include "config/ini.h"
#include "format/suite.h"
#include "format/texttest/flags.h"
#include "fuzz.h"
#include "model/trial.h"

/* Every case has an id, and is skipped or gives a plan or a reason why not.  Nothing is run. */
static inline void check_case(const struct test_case *test, struct arena *arena)
{
	const struct run_context run = { scratch_folder(), scratch_folder(), scratch_folder() };
	struct trial trial = { arena, &run, test, test->sandbox ? scratch_folder() : NULL, 1 };
	struct error err = { "" };

	REQUIRE(test->id && test->format);
	if (!test->skip_reason && !test->broken_reason)
		REQUIRE(test->make_plan(&trial, &err) == 0 || err.message[0]);
}

/* `names`, which ends in NULL, has a file for each part. */
static inline void check_suite(struct suite_request request, const char *const *names,
			       struct slice input, struct arena *arena)
{
	enum { MAX_PLANS = 8 };
	struct suite suite;
	struct error err;

	for (; *names; names++)
		scratch_write(*names, next_part(&input, arena), arena);
	request.root = scratch_folder();
	request.texttest = ARENA_NEW(arena, struct texttest_flags);
	if (ini_load(&request.settings, INI_NAME, arena, &err) < 0 ||
	    suite_load(&suite, &request, arena, &err) < 0)
		return;
	for (size_t i = 0; i < MIN(suite.cases.len, MAX_PLANS); i++)
		check_case(suite.cases.items[i], arena);
}

#endif

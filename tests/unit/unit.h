/* unit.h: what every cmocka test includes. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"
#include "base/error.h"

static inline int unit_make_arena(void **state)
{
	*state = arena_new();
	return 0;
}

static inline int unit_free_arena(void **state)
{
	arena_free(*state);
	return 0;
}

/* A test whose `*state` is an arena of its own. */
#define UNIT_TEST(test) cmocka_unit_test_setup_teardown(test, unit_make_arena, unit_free_arena)

/* cmocka does not tell analysers that a failure never returns. */
#define assert_succeeds(call, err)                      \
	do {                                            \
		if ((call) < 0) {                       \
			fail_msg("%s", (err)->message); \
			__builtin_unreachable();        \
		}                                       \
	} while (0)

static inline void assert_slice_is(struct slice text, const char *expected)
{
	if (!slice_is(text, expected))
		fail_msg("\"%.*s\" != \"%s\"", SLICE_ARG(text), expected);
}

/* For property tests: a number below `bound`, the same on every machine for the same `*seed`. */
static inline size_t random_below(uint64_t *seed, size_t bound)
{
	*seed = *seed * 6364136223846793005U + 1442695040888963407U;
	return (size_t)(((*seed >> 32) * bound) >> 32);
}

#define PICK(seed, choices) ((choices)[random_below(seed, ARRAY_LEN(choices))])

#endif

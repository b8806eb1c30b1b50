/* Random outputs with random noise: the advice passes, and a planted change gets none. */
#include "advising.h"
#include "base/buffer.h"

enum { TRIALS = 400, SHORT_TEXT = 12, LONG_TEXT = 6000 };

enum variation { LAST_DIGIT, DRIFT, ZERO, DURATION, PROCESS_ID, BLANKS, LINE_ENDS, NOISES };

struct author {
	uint64_t seed;
	struct arena *arena;
	bool has[NOISES];
	struct buffer standard, actual;
};

static size_t pick(struct author *author, size_t bound)
{
	return random_below(&author->seed, bound);
}

/* A number below `bound` if the text has that noise, else 0. */
static size_t jitter(struct author *author, enum variation noise, size_t bound)
{
	return author->has[noise] ? pick(author, bound) : 0;
}

static void add_lines(struct author *author, const char *standard, const char *actual)
{
	buffer_printf(&author->standard, "%s\n", standard);
	buffer_printf(&author->actual, "%s%s%s\n", actual, jitter(author, BLANKS, 2) ? " " : "",
		      author->has[LINE_ENDS] ? "\r" : "");
}

#define TEXT(...) arena_printf(author->arena, __VA_ARGS__)

static void add_noisy_lines(struct author *author)
{
	static const char *const labels[] = { "", "energy ", "energy error ",
					      "  $PATH[x] = ", "T{a}:" };
	const char *label = labels[pick(author, ARRAY_LEN(labels))];
	const size_t whole = 1 + pick(author, 99), part = 1000 + pick(author, 900000);

	switch (pick(author, 6)) {
	case 0:
		add_lines(author, TEXT("%s%zu.%06zu", label, whole, part),
			  TEXT("%s%zu.%06zu", label, whole, part + jitter(author, LAST_DIGIT, 3)));
		break;
	case 1:
		add_lines(author, TEXT("%s%zu 1.%06zue+03", label, whole, part),
			  TEXT("%s%zu 1.%06zue+03", label, whole, part + jitter(author, DRIFT, 9)));
		break;
	case 2:
		add_lines(author, TEXT("%s1.5 1e-16", label),
			  TEXT("%s1.5 %zue-16", label, 1 + jitter(author, ZERO, 9)));
		break;
	case 3:
		add_lines(author, TEXT("solving took %zu.5 s", whole),
			  TEXT("solving took %zu.5 s", whole + jitter(author, DURATION, 50)));
		break;
	case 4:
		add_lines(author, TEXT("pid %zu", part),
			  TEXT("pid %zu", part + jitter(author, PROCESS_ID, 50)));
		break;
	default:
		add_lines(author, TEXT("job %zu done", part), TEXT("job %zu done", part));
	}
}

/* Several of these would pass under the tolerance that the noise needs. */
static void add_real_change(struct author *author)
{
	static const char *const changes[][2] = {
		{ "energy 20000000", "energy 20000001" },
		{ "energy 20000000.0", "energy 20000001.0" },
		{ "energy 0.1", "energy 0.2" },
		{ "energy 1.500000", "energy 1.510000" },
		{ "energy 1.500000", "energy -1.500000" },
		{ "energy 1.500000", "energy nan" },
		{ "charge 1.6e-19", "charge 3.2e-19" },
		{ "state converged", "state diverged" },
		{ "3 tests took 1.5 s", "2 tests took 2.5 s" },
		{ "warning", "warning\nwarning" },
	};
	const char *const *change = changes[pick(author, ARRAY_LEN(changes))];

	add_lines(author, change[0], change[1]);
}

static struct scene random_scene(uint64_t seed, bool has_real_change, struct arena *arena)
{
	static const char *const configs[] = {
		NULL,
		"[relative_float_tolerance]\nout:1e-9\n",
		"[floating_point_tolerance]\n*:1e-30\n[relative_float_tolerance]\n*:1e-12\n",
		"[tolerance_rules]\nout:^never{ABS 1}\n[run_dependent_text]\ndefault:^never\n",
	};
	struct author author = { seed, arena };
	const size_t count = 1 + pick(&author, seed % 16 ? SHORT_TEXT : LONG_TEXT);
	const size_t planted = has_real_change ? pick(&author, count) : count;

	for (size_t i = 0; i < NOISES; i++)
		author.has[i] = pick(&author, i <= ZERO ? 2 : 5) == 0;
	/* Among many smaller errors, a few that drift would be outliers. */
	if (author.has[DRIFT])
		author.has[LAST_DIGIT] = author.has[ZERO] = false;
	for (size_t i = 0; i < count; i++) {
		add_noisy_lines(&author);
		if (i == planted)
			add_real_change(&author);
	}
	return (struct scene){ buffer_finish(&author.standard, arena).ptr,
			       buffer_finish(&author.actual, arena).ptr,
			       configs[pick(&author, ARRAY_LEN(configs))] };
}

static void noise_gets_advice_that_passes(void **state)
{
	size_t advised = 0;

	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		const struct scene scene = random_scene(seed, false, *state);
		const struct advice *advice = advice_on(&scene, *state);

		if (advice && advice->whole.kinds.len == 0)
			fail_msg("seed %u was called real:\n%.600s\n%.600s", (unsigned)seed,
				 scene.standard, scene.actual);
		if (advice)
			assert_advice_passes(&scene, advice, *state);
		advised += advice != NULL;
		arena_reset(*state);
	}
	assert_true(advised > TRIALS / 2);
}

static void a_planted_change_gets_none(void **state)
{
	for (uint64_t seed = 0; seed < TRIALS; seed++) {
		const struct scene scene = random_scene(seed, true, *state);

		assert_is_real(&scene, *state);
		arena_reset(*state);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(noise_gets_advice_that_passes),
		UNIT_TEST(a_planted_change_gets_none),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

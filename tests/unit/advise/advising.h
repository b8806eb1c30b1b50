/* advising.h: ask for advice on two texts under a config, and follow it as a user would. */
#ifndef TESTS_ADVISE_ADVISING_H
#define TESTS_ADVISE_ADVISING_H

#include "advise/advice/advice.h"
#include "compare/from_config.h"
#include "unit.h"

struct scene {
	const char *standard, *actual;
	const char *config; /* for the stem "out"; may be NULL */
};

static inline const struct config *config_of(const char *text, struct arena *arena)
{
	const struct config_key *const tables[] = { filter_config_keys, compare_config_keys, NULL };
	struct config *config = config_new(arena);
	struct error err;

	assert_succeeds(config_read_text(config, &(struct config_reader){ .tables = tables },
					 slice_of(text ? text : ""), "config", &err),
			&err);
	return config;
}

static inline struct compare_spec spec_of(const struct config *config, struct arena *arena)
{
	struct compare_spec spec;
	struct error err;

	assert_succeeds(compare_spec_from_config(&spec, config, "out", NULL, arena, &err), &err);
	return spec;
}

/* NULL if the texts agree. */
static inline const struct advice *advice_under(const struct scene *scene,
						const struct compare_spec *spec,
						const struct config *config, struct arena *arena)
{
	const struct comparison comparison = { spec,
					       { "standard", slice_of(scene->standard) },
					       { "actual", slice_of(scene->actual) } };
	struct comparer *comparer = comparer_new();
	struct difference difference;
	struct error err;

	assert_succeeds(compare(&difference, comparer, &comparison, arena, &err), &err);
	const struct advice *advice = advise(
		&difference, &comparison, &(struct spec_origin){ config, "out" }, comparer, arena);

	comparer_free(comparer);
	assert_true(difference.same == !advice);
	return advice;
}

static inline const struct advice *advice_on(const struct scene *scene, struct arena *arena)
{
	const struct config *config = config_of(scene->config, arena);
	const struct compare_spec spec = spec_of(config, arena);

	return advice_under(scene, &spec, config, arena);
}

/* Lay options over `spec` as ttdiff(1) says. */
static inline void apply_options(struct compare_spec *spec, const struct strings *words,
				 struct arena *arena)
{
	struct rule_texts rules = { 0 };
	struct setting absolute = { 0 }, relative = { 0 }, digits = { 0 }, scaled = { 0 };

	for (size_t i = 0; i < words->len; i++) {
		const struct slice option = slice_of(words->items[i]);

		if (slice_is(option, "--normalize-eol")) {
			spec->filter.normalize_eol = true;
			continue;
		}
		if (slice_is(option, "--exact-integers")) {
			spec->exact_integers = true;
			continue;
		}
		const struct rule_text value = { words->items[++i] };

		if (slice_is(option, "-e"))
			VEC_PUSH(arena, &spec->filter.run_dependent, value);
		else if (slice_is(option, "--scaled"))
			scaled.text = value.text;
		else if (slice_is(option, "-t"))
			VEC_PUSH(arena, &rules, value);
		else if (slice_is(option, "-a"))
			absolute.text = value.text;
		else if (slice_is(option, "-r"))
			relative.text = value.text;
		else if (slice_is(option, "--digits"))
			digits.text = value.text;
		else
			fail_msg("unknown option %s", option.ptr);
	}
	for (size_t i = 0; i < spec->tolerance_rules.len; i++)
		VEC_PUSH(arena, &rules, spec->tolerance_rules.items[i]);
	spec->tolerance_rules = rules;
	if (absolute.text || relative.text || digits.text || scaled.text) {
		spec->scaled = scaled;
		spec->absolute = absolute;
		spec->relative = relative;
		spec->digits = digits;
	}
}

static inline void assert_advice_passes(const struct scene *scene, const struct advice *advice,
					struct arena *arena)
{
	struct compare_spec spec = spec_of(config_of(scene->config, arena), arena);
	struct scene mended = *scene;

	apply_options(&spec, &advice->whole.options, arena);
	if (advice_under(scene, &spec, NULL, arena))
		fail_msg("%s fails on\n%s\n%s", strings_join(arena, &advice->whole.options, " "),
			 scene->standard, scene->actual);
	mended.config = arena_printf(arena, "%s\n%s\n", scene->config ? scene->config : "",
				     strings_join(arena, &advice->whole.config, "\n"));
	if (advice_on(&mended, arena))
		fail_msg("%s fails on\n%s\n%s", mended.config, scene->standard, scene->actual);
}

static inline void assert_is_real(const struct scene *scene, struct arena *arena)
{
	const struct advice *advice = advice_on(scene, arena);

	if (!advice ||
	    advice->whole.kinds.len + advice->whole.options.len + advice->whole.config.len > 0)
		fail_msg("not called real (%s):\n%s\n%s",
			 advice ? strings_join(arena, &advice->whole.options, " ") : "they agree",
			 scene->standard, scene->actual);
}

#endif

#include "compare/strictness.h"

#include <stdlib.h>

enum { BOUND_COUNT = 4 };

/* In the order of bounds_of(). */
static const char *const bound_keys[BOUND_COUNT] = { "{ABS ", "{REL ", "{DIGITS ", "{SCALED " };

struct bounds {
	double values[BOUND_COUNT];
};

static double amount_of(const struct setting *setting)
{
	return setting->text ? strtod(setting->text, NULL) : 0;
}

static struct bounds bounds_of(const struct compare_spec *spec)
{
	return (struct bounds){ { amount_of(&spec->absolute), amount_of(&spec->relative),
				  amount_of(&spec->digits), amount_of(&spec->scaled) } };
}

static bool is_as_wide(struct bounds bounds, struct bounds earlier)
{
	for (size_t i = 0; i < BOUND_COUNT; i++)
		if (!(bounds.values[i] >= earlier.values[i]))
			return false;
	return true;
}

/* Take the bounds out of a tolerance rule, and give the rest, which says what it covers. */
static const char *split_rule(struct bounds *out, const char *rule, struct arena *arena)
{
	*out = (struct bounds){ 0 };
	for (size_t i = 0; i < BOUND_COUNT; i++) {
		const char *start = strstr(rule, bound_keys[i]);
		const char *end = start ? strchr(start, '}') : NULL;

		if (!end)
			continue;
		out->values[i] = strtod(start + strlen(bound_keys[i]), NULL);
		rule = arena_printf(arena, "%.*s%s", (int)(start - rule), rule, end + 1);
	}
	return rule;
}

/* A rule replaces the file's tolerance for what it covers, and the first that covers decides. */
static bool has_as_wide_rules(const struct compare_spec *spec, const struct compare_spec *earlier,
			      struct arena *arena)
{
	const struct rule_texts *old_rules = &earlier->tolerance_rules;
	size_t matched = 0;

	for (size_t i = 0; i < spec->tolerance_rules.len; i++) {
		const char *text = spec->tolerance_rules.items[i].text;
		struct bounds bounds, old_bounds;
		const char *scope = split_rule(&bounds, text, arena);

		if (matched < old_rules->len &&
		    strcmp(scope, split_rule(&old_bounds, old_rules->items[matched].text, arena)) ==
			    0 &&
		    is_as_wide(bounds, old_bounds))
			matched++;
		else if (!strstr(text, "{IGNORE}") &&
			 (matched < old_rules->len || !is_as_wide(bounds, bounds_of(earlier))))
			return false;
	}
	return matched == old_rules->len;
}

static void undo_added_rules(struct rule_texts *rules, const struct rule_texts *earlier)
{
	size_t matched = 0;

	for (size_t i = 0; i < rules->len && matched < earlier->len; i++)
		matched += strcmp(rules->items[i].text, earlier->items[matched].text) == 0;
	if (matched == earlier->len)
		*rules = *earlier;
}

static void undo_added_names(struct strings *names, const struct strings *earlier)
{
	for (size_t i = 0; i < earlier->len; i++)
		if (!strings_contain(names, earlier->items[i]))
			return;
	*names = *earlier;
}

void spec_undo_loosening(struct compare_spec *spec, const struct compare_spec *earlier,
			 struct arena *arena)
{
	if (has_as_wide_rules(spec, earlier, arena))
		spec->tolerance_rules = earlier->tolerance_rules;
	if (is_as_wide(bounds_of(spec), bounds_of(earlier))) {
		spec->absolute = earlier->absolute;
		spec->relative = earlier->relative;
		spec->digits = earlier->digits;
		spec->scaled = earlier->scaled;
	}
	undo_added_rules(&spec->filter.run_dependent, &earlier->filter.run_dependent);
	undo_added_rules(&spec->filter.unordered, &earlier->filter.unordered);
	undo_added_names(&spec->ignored, &earlier->ignored);
	undo_added_names(&spec->ignored_paths, &earlier->ignored_paths);
	/* One more keep rule compares more lines, so only the very same will do. */
	if (spec->filter.keep.len == earlier->filter.keep.len)
		undo_added_rules(&spec->filter.keep, &earlier->filter.keep);
	spec->cap_absolute |= earlier->cap_absolute;
	spec->exact_integers |= earlier->exact_integers;
	spec->ignore_space_change &= earlier->ignore_space_change;
	spec->allow_fewer_rows &= earlier->allow_fewer_rows;
	spec->filter.normalize_eol &= earlier->filter.normalize_eol;
}

struct compare_spec spec_without_tolerance(const struct compare_spec *spec)
{
	struct compare_spec exact = *spec;

	exact.absolute = exact.relative = exact.digits = exact.scaled = (struct setting){ 0 };
	exact.tolerance_rules = (struct rule_texts){ 0 };
	return exact;
}

#include "advise/learn/leftovers.h"

#include <math.h>

#include "advise/learn/nature.h"
#include "base/plural.h"
#include "number/scan.h"

enum { MAX_LISTED = 10, MAX_OUTLIERS_IN_FULL = 5, MAX_WIDTH = 160 };

static bool differ_by_noise_at_most(const struct changed_line *change)
{
	struct number_scanner first = number_scanner_for(change->first);
	struct number_scanner other = number_scanner_for(change->other);

	for (struct decimal a, b; scan_number(&first, &a) && scan_number(&other, &b);) {
		const struct noise_sample sample = sample_of_decimals(
			&a, &b, fabs(decimal_to_double(&a) - decimal_to_double(&b)));

		if (!slice_equal(a.text, b.text) && is_surely_change(&sample))
			return false;
	}
	return true;
}

/* Its `value` is NULL if there is none. */
static struct proposal guess_for(const struct changed_line *change, bool is_text,
				 struct arena *arena)
{
	const char *const doubt = "if that is no result";

	if (!is_text)
		return (struct proposal){ PROPOSE_TOLERANCE_RULE, change->ignoring_rule, doubt };
	if (change->has_moved && differ_by_noise_at_most(change))
		return (struct proposal){
			PROPOSE_UNORDERED, first_word_pattern(change->first, arena),
			"it has only moved; if it may stand anywhere, past any heading"
		};
	const struct judged_change judged = judge_change(change, arena);

	if (judged.nature == CHANGE_OF_BLANKS)
		return (struct proposal){ PROPOSE_ANY_BLANKS,
					  slice_equal(change->first, change->other) ? NULL : "true",
					  doubt };
	return (struct proposal){ PROPOSE_RUN_DEPENDENT, judged.rule, doubt };
}

static void add_line(struct outlier *outlier, char sign, struct slice line, struct arena *arena)
{
	if (line.ptr)
		strings_add(arena, &outlier->lines,
			    arena_printf(arena, "  %c %.*s%s", sign, (int)MIN(line.len, MAX_WIDTH),
					 line.ptr, line.len > MAX_WIDTH ? "..." : ""));
}

/* `guesses` holds those that have been made. */
static struct outlier outlier_of(const struct sample *sample, size_t most, struct map *guesses,
				 const char *key, const struct learner *learner)
{
	const struct difference *difference = &sample->difference;
	const struct syntax *syntax = learner->syntax;
	struct arena *arena = learner->arena;
	struct outlier outlier = { sample->pair->name, difference->text ?
							       sample->changes.len :
							       difference->values.total };

	if (difference->notes.len > 0)
		strings_add(arena, &outlier.lines,
			    arena_printf(arena, "  %s", difference->notes.items[0]));
	for (size_t i = 0; i < MIN(sample->changes.len, most); i++) {
		const struct changed_line *change = &sample->changes.items[i];
		const struct proposal guess = guess_for(change, difference->text, arena);
		const char *setting =
			guess.value ? syntax->setting(guess.kind, key, guess.value, arena) : NULL;
		const char *heading = guess.kind == PROPOSE_RUN_DEPENDENT ?
					      NULL :
					      syntax_heading(syntax, guess.kind);

		add_line(&outlier, '-', change->first, arena);
		add_line(&outlier, '+', change->other, arena);
		if (setting && map_add(arena, guesses, slice_of(setting)))
			strings_add(
				arena, &outlier.lines,
				arena_printf(arena, "  %s%s%s%s %s", guess.evidence,
					     heading ? ", under " : "", heading ? heading : "",
					     heading && slice_ends_with(slice_of(heading), ":") ?
						     "" :
						     ":",
					     setting));
	}
	if (outlier.count > most)
		strings_add(arena, &outlier.lines,
			    arena_printf(arena, "  and %zu more", outlier.count - most));
	return outlier;
}

int list_outliers(struct learned *out, struct learner *learner, const char *key, struct error *err)
{
	struct name_count names = { 0 };
	struct map guesses = { 0 };

	if (learner_compare(learner, err) < 0)
		return -1;
	for (size_t i = 0; i < learner->pairs->len; i++) {
		const struct sample *sample = &learner->samples[i];

		if (sample->difference.same || sample->name == names.latest)
			continue;
		count_name(&names, sample);
		VEC_PUSH(learner->arena, &out->outliers,
			 outlier_of(sample, names.count > MAX_OUTLIERS_IN_FULL ? 1 : MAX_LISTED,
				    &guesses, key, learner));
	}
	return 0;
}

void outliers_write(FILE *out, const struct learned *learned, const struct syntax *syntax,
		    struct arena *arena)
{
	for (size_t i = 0; i < learned->outliers.len; i++) {
		const struct outlier *outlier = &learned->outliers.items[i];

		write_comment(out, syntax,
			      arena_printf(arena, "%s: %s not explained, and not hidden",
					   outlier->name,
					   counted(arena, MAX(outlier->count, 1), "difference")));
		for (size_t j = 0; j < outlier->lines.len; j++)
			write_comment(out, syntax, outlier->lines.items[j]);
	}
}

#include "advise/learn/values.h"

#include <math.h>

#include "advise/learn/anchor.h"
#include "advise/learn/brief.h"
#include "advise/learn/cues.h"
#include "advise/learn/pair.h"
#include "base/map.h"
#include "filter/syntax.h"

enum { MAX_EXAMINED = 1000, MAX_OF_ONE_OUTLINE = 16 };

/* A clock is faster by this factor in some pairs and slower in others; a bug seldom is. */
static const double least_scatter = 1.02;

/* Not "elapsed" or "took", which simulations say of their own time too. */
static const char clock_phrase[] =
	"(?i)\\b(?:wall[- ]?(?:clock )?time|cpu(?: time| ?=)|time used|time \\(real\\)|"
	"(?:passed|failed|tests?) in)[:=\\t ]+(?=\\d)";

/* From narrow to wide.  A wider one is taken if it does the work of so many narrow rules, and hides
 * nothing that was seen to stay the same. */
static const struct {
	struct anchor_reach reach;
	size_t least_rules;
} forms[] = {
	{ { MAX_WORDS_BEFORE, MAX_WORDS_AFTER }, 1 },
	{ { MAX_WORDS_BEFORE, 0 }, 3 },
	{ { 1, 0 }, 3 },
	{ { 0, 1 }, 3 },
	{ { 0, 0 }, 6 },
};

struct form {
	const char *text;
	size_t narrow_rules;
	enum { UNTRIED, HARMLESS, HARMFUL } state;
	struct candidate *candidate; /* whose narrowest form it is */
};

/* A value that varies, as it was first seen. */
struct candidate {
	const struct sample *sample;
	const struct line_token *token;
	struct slice other; /* with a NULL `ptr` if it is only expected to vary */
	bool is_by_content;
	struct form *forms[ARRAY_LEN(forms)]; /* NULL where it has none */
	bool is_sure; /* no bug can have moved it */
	struct name_count names;
	bool has_risen, has_fallen;
};

struct study {
	struct learner *learner;
	struct arena *arena;
	struct map forms;
	struct {
		VEC_OF(struct candidate *);
	} candidates;
	struct buffer rest; /* the changed lines, with only what did not surely vary */
};

static struct form *form_for(struct study *study, const char *text)
{
	struct form *form = map_get(&study->forms, slice_of(text));

	if (!form) {
		form = ARENA_NEW(study->arena, struct form);
		form->text = text;
		map_put(study->arena, &study->forms, slice_of(text), form);
	}
	return form;
}

static void add_wider_forms(struct study *study, struct candidate *candidate,
			    const struct line_tokens *line)
{
	const struct line_token *token = candidate->token;
	/* Plain digits are nothing without the words that name them. */
	const bool has_shape = token->type != TOKEN_NUMBER &&
			       token->pattern->kind != LEARNED_PROCESS_ID &&
			       token->pattern->kind != LEARNED_ID;

	for (size_t i = 1; i < ARRAY_LEN(forms); i++) {
		if (!has_shape && forms[i].reach.before < MAX_WORDS_BEFORE)
			break;
		struct form *form = form_for(study, value_rule(line, (size_t)(token - line->items),
							       forms[i].reach, study->arena));
		bool is_repeated = false;

		for (size_t j = 0; j < i; j++)
			is_repeated |= candidate->forms[j] == form;
		form->narrow_rules += !is_repeated;
		candidate->forms[i] = form;
	}
}

static void add_candidate(struct study *study, struct candidate seen,
			  const struct line_tokens *line, const char *ignoring_rule)
{
	const size_t index = (size_t)(seen.token - line->items);
	struct form *form = form_for(
		study, ignoring_rule ? ignoring_rule :
				       value_rule(line, index, forms[0].reach, study->arena));
	struct decimal first, other;

	if (!form->candidate) {
		seen.forms[0] = form;
		seen.is_by_content = ignoring_rule;
		form->candidate = ARENA_NEW(study->arena, struct candidate);
		*form->candidate = seen;
		form->narrow_rules++;
		if (seen.is_sure && !ignoring_rule)
			add_wider_forms(study, form->candidate, line);
		VEC_PUSH(study->arena, &study->candidates, form->candidate);
	}
	struct candidate *candidate = form->candidate;

	candidate->is_sure |= seen.is_sure;
	count_name(&candidate->names, seen.sample);
	if (seen.other.ptr && decimal_read(&first, seen.token->text) &&
	    decimal_read(&other, seen.other)) {
		const double before = decimal_to_double(&first), after = decimal_to_double(&other);

		candidate->has_risen |= after > before * least_scatter;
		candidate->has_fallen |= before > after * least_scatter;
	}
}

/* Returns 1 if the lines differ in the sandbox's path, 0, or -1. */
static int take_sandbox(struct study *study, const struct sample *sample,
			const struct changed_line *change, struct error *err)
{
	const char *test_path = sample->spec.filter.test_path;
	const struct regex *sandbox;
	struct slice first, other;

	if (!test_path || !slice_find(change->first, slice_of(test_path)))
		return 0;
	if (writedir_compile(&sandbox, test_path, NOWHERE, study->arena, err) < 0)
		return -1;
	int found = regex_search(sandbox, change->first, &first, 1, err);

	if (found > 0)
		found = regex_search(sandbox, change->other, &other, 1, err);
	if (found <= 0 || slice_equal(first, other))
		return MIN(found, 0);
	learner_add(study->learner, (struct proposal){ PROPOSE_RUN_DEPENDENT,
						       "{INTERNAL writedir}{REPLACE <sandbox>}",
						       "a temporary path: that of the sandbox" });
	return 1;
}

static bool hides_any(const struct examined_pair *pair)
{
	for (size_t i = 0; i < pair->first.len; i++)
		if (pair->first.items[i].is_hidden)
			return true;
	return false;
}

static int take_change(struct study *study, const struct sample *sample,
		       const struct changed_line *change, struct error *err)
{
	struct learner *learner = study->learner;
	const struct text_difference *text = sample->difference.text;
	const struct line_matcher *matcher = text ? text->matcher : NULL;
	const int taken = take_sandbox(study, sample, change, err);
	struct examined_pair pair = { 0 };

	if (taken != 0)
		return MIN(taken, 0);
	/* A line that has moved may have been taken for another. */
	const bool is_one_build = sample->pair->is_one_build && !change->has_moved;

	if (!is_one_build &&
	    pair_examine(&pair, &learner->strict, change, matcher, study->arena, err) < 0)
		return -1;
	const bool is_vouched_for = hides_any(&pair);
	const bool is_sure = is_vouched_for || is_one_build;

	if (!is_vouched_for &&
	    pair_examine(&pair, &learner->lenient, change, matcher, study->arena, err) < 0)
		return -1;

	for (size_t i = 0; i < pair.first.len; i++) {
		const struct line_token *token = &pair.first.items[i];

		if (token->is_hidden && (text || pair.is_explained))
			add_candidate(study,
				      (struct candidate){ sample, token, pair.other.items[i].text,
							  .is_sure = is_sure },
				      &pair.first, change->ignoring_rule);
		buffer_add(&study->rest, token->padding);
		buffer_add(&study->rest, token->is_hidden && is_sure ?
						 slice_of(token->pattern->placeholder) :
						 token->text);
	}
	buffer_add_char(&study->rest, '\n');
	return 0;
}

/* Lines like those already seen are left for the next call, by when most will be equal. */
static int take_changes(struct study *study, const struct sample *sample, struct error *err)
{
	struct buffer outline = { 0 };
	struct map counts = { 0 };
	int status = 0;

	for (size_t i = 0, taken = 0;
	     status == 0 && i < sample->changes.len && taken < MAX_EXAMINED; i++) {
		const struct changed_line *change = &sample->changes.items[i];

		if (!change->first.ptr || !change->other.ptr ||
		    slice_equal(change->first, change->other) ||
		    (!sample->difference.text && !change->ignoring_rule))
			continue;
		outline.len = 0;
		add_outline(&outline, change->first);
		size_t *count = map_get(&counts, buffer_slice(&outline));

		if (!count)
			map_put(study->arena, &counts,
				arena_slice(study->arena, buffer_slice(&outline)),
				count = ARENA_NEW(study->arena, size_t));
		if (++*count > MAX_OF_ONE_OUTLINE)
			continue;
		status = take_change(study, sample, change, err);
		taken++;
	}
	buffer_release(&outline);
	return status;
}

/* Whether the words of `line` say that all its values vary, so that they were equal by chance: 1, 0
 * or -1.  It is held against a copy with other digits. */
static int is_equal_by_chance(struct study *study, struct slice line, struct error *err)
{
	struct tokenizer *strict = &study->learner->strict;
	char *other = arena_string(study->arena, line);
	struct examined_pair pair;

	for (size_t i = 0; i < line.len; i++)
		if (is_digit(other[i]) && !is_digit(other[i + 1]))
			other[i] = other[i] == '1' ? '2' : '1';
	if (pair_examine(&pair, strict, &(struct changed_line){ line, { other, line.len } }, NULL,
			 study->arena, err) < 0)
		return -1;
	if (pair.is_explained)
		return 1;
	struct line_tokens tokens;
	size_t values = 0;

	if (!hides_any(&pair) ||
	    tokenize(&tokens, &study->learner->lenient, line, study->arena, err) < 0)
		return hides_any(&pair) ? -1 : 0;
	for (size_t i = 0; i < tokens.len; i++)
		values += tokens.items[i].type == TOKEN_VALUE;
	for (size_t i = 0; i < pair.first.len; i++)
		values -= pair.first.items[i].type == TOKEN_VALUE && pair.first.items[i].is_hidden;
	return values == 0;
}

/* A narrow form may also hide values that stayed the same if more have varied. */
static int try_form(struct study *study, struct form *form, struct error *err)
{
	struct hits hits;
	int by_chance = 1;

	if (form->state != UNTRIED)
		return 0;
	if (learner_hits(&hits, study->learner, form->text, err) < 0 ||
	    (!form->candidate && lines_hit(&hits.steady, form->text, buffer_slice(&study->rest),
					   study->learner, err) < 0))
		return -1;
	if (form->candidate && hits.changed > hits.steady.len)
		hits.steady.len = 0;
	for (size_t i = 0; by_chance > 0 && i < hits.steady.len; i++)
		by_chance = i < MAX_EXAMINED && hits.steady.items[i].len <= LONGEST_LINE ?
				    is_equal_by_chance(study, hits.steady.items[i], err) :
				    0;
	form->state = by_chance > 0 ? HARMLESS : HARMFUL;
	return MIN(by_chance, 0);
}

/* For a value whose words also lead to one that stayed the same.  `*rule` may become NULL. */
static int single_out(const char **rule, struct study *study, const struct candidate *candidate,
		      struct error *err)
{
	struct slices lines = { 0 };
	struct hits hits;
	size_t count = 0;

	if (lines_hit(&lines, *rule, candidate->sample->text, study->learner, err) < 0)
		return -1;
	while (count < lines.len && lines.items[count].ptr <= candidate->token->text.ptr)
		count++;
	*rule = arena_printf(study->arena, "%s{MATCH %ld}", *rule,
			     count == lines.len ? -1 : (long)MAX(count, 1));
	if (learner_hits(&hits, study->learner, *rule, err) < 0)
		return -1;
	if (hits.steady.len > hits.changed / 2)
		*rule = NULL;
	return 0;
}

static int choose_rule(const char **rule, struct study *study, const struct candidate *candidate,
		       struct error *err)
{
	struct form *best = candidate->forms[0];

	for (size_t i = 1; i < ARRAY_LEN(forms) && candidate->forms[i]; i++) {
		struct form *form = candidate->forms[i];

		/* Among many tests, others will have further lines of the kind. */
		const size_t least = forms[i].least_rules - (study->learner->name_count > 1);

		if (form->narrow_rules < MAX(least, best->narrow_rules + 1))
			continue;
		if (try_form(study, form, err) < 0)
			return -1;
		if (form->state == HARMLESS)
			best = form;
	}
	*rule = best->text;
	if (candidate->is_by_content || !candidate->other.ptr)
		return 0;
	if (try_form(study, best, err) < 0)
		return -1;
	return best->state == HARMFUL ? single_out(rule, study, candidate, err) : 0;
}

static int propose(struct study *study, const struct candidate *candidate, struct error *err)
{
	struct learner *learner = study->learner;
	const enum learned_kind kind = candidate->token->pattern->kind;
	const bool is_amount = kind == LEARNED_DURATION || kind == LEARNED_USAGE;
	const char *name = learned_kind_name(kind);
	struct proposal setting = { candidate->is_by_content ? PROPOSE_TOLERANCE_RULE :
							       PROPOSE_RUN_DEPENDENT };

	if (!candidate->is_sure &&
	    (!is_most(learner, candidate->names) ||
	     (is_amount && !(candidate->has_risen && candidate->has_fallen))))
		return 0;
	if (choose_rule(&setting.value, study, candidate, err) < 0)
		return -1;
	if (!setting.value)
		return 0;
	setting.evidence = arena_printf(
		study->arena, "%s: %.*s%s%.*s", name, SLICE_ARG(candidate->token->text),
		candidate->other.ptr ? ", then " : " each time, but named as a clock's",
		(int)candidate->other.len, candidate->other.ptr ? candidate->other.ptr : "");
	learner_add(learner, setting);
	return 0;
}

static int study_samples(struct learner *learner,
			 int (*take)(struct study *, const struct sample *, struct error *),
			 struct error *err)
{
	struct study study = { learner, learner->scratch };
	int status = learner_compare(learner, err);

	for (size_t i = 0; status == 0 && i < learner->pairs->len; i++)
		status = take(&study, &learner->samples[i], err);
	for (size_t i = 0; status == 0 && i < study.candidates.len; i++)
		status = propose(&study, study.candidates.items[i], err);
	buffer_release(&study.rest);
	return status;
}

int learn_values(struct learner *learner, struct error *err)
{
	return study_samples(learner, take_changes, err);
}

static int take_clocks(struct study *study, const struct sample *sample, struct error *err)
{
	struct tokenizer *tokenizer = &study->learner->lenient;
	struct slices lines = { 0 };

	if (sample->text.len > 0 &&
	    lines_hit(&lines, clock_phrase, sample->text, study->learner, err) < 0)
		return -1;
	for (size_t i = 0; i < MIN(lines.len, MAX_EXAMINED); i++) {
		struct line_tokens line = { 0 };

		if (lines.items[i].len <= LONGEST_LINE &&
		    tokenize(&line, tokenizer, lines.items[i], study->arena, err) < 0)
			return -1;
		for (struct line_token *token = line.items; token && token->type != TOKEN_END;
		     token++) {
			if (token->type != TOKEN_VALUE ||
			    token->pattern->kind != LEARNED_DURATION ||
			    cue_for(&line, (size_t)(token - line.items), token->pattern) !=
				    CUE_VARIES)
				continue;
			if (choose_brief(token, token->text, tokenizer, study->arena, err) < 0)
				return -1;
			add_candidate(study, (struct candidate){ sample, token, .is_sure = true },
				      &line, NULL);
			break;
		}
	}
	return 0;
}

int learn_clocks(struct learner *learner, struct error *err)
{
	return study_samples(learner, take_clocks, err);
}

#include "advise/learn/values.h"

#include "advise/learn/anchor.h"
#include "base/line_ends.h"
#include "base/map.h"
#include "filter/filter.h"
#include "filter/syntax.h"

enum { MOST_EXAMINED = 1000, MOST_OF_ONE_OUTLINE = 16, NEIGHBOURS = 64 };

/* From narrow to wide.  A wider one is taken if it does the work of so many narrow rules, and hides
 * nothing that was seen to stay the same. */
static const struct {
	struct anchor_reach reach;
	size_t least_rules;
} forms[] = {
	{ { MOST_WORDS_BEFORE, MOST_WORDS_AFTER }, 1 },
	{ { MOST_WORDS_BEFORE, 0 }, 3 },
	{ { 1, 0 }, 3 },
	{ { 0, 1 }, 3 },
	{ { 0, 0 }, 6 },
};

struct form {
	const char *text;
	size_t narrow_rules;
	enum { UNTRIED, HARMLESS, HARMFUL } state;
};

struct candidate {
	struct learned_rule rule;
	struct form *forms[ARRAY_LEN(forms)]; /* NULL where it has none */
};

struct study {
	const struct round_request *request;
	struct learning_round *round;
	struct arena *arena;
	const struct regex *sandbox, *profile; /* compiled at their first use */
	struct changes changes;
	struct map outlines, forms;
	struct {
		VEC_OF(struct candidate);
	} candidates;
	struct buffer steady; /* lines with only what did not vary */
	bool has_unchanged_lines;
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

static void add_candidate(struct study *study, const struct examined_pair *pair, size_t index)
{
	const struct line_token *token = &pair->first.items[index];
	struct candidate candidate = { { token->pattern->kind, NULL, token->text,
					 pair->other.items[index].text } };
	/* Plain digits are nothing without the words that name them. */
	const bool has_shape = token->type != TOKEN_NUMBER &&
			       token->pattern->kind != LEARNED_PROCESS_ID &&
			       token->pattern->kind != LEARNED_ID;

	for (size_t i = 0; i < ARRAY_LEN(forms); i++) {
		if (!has_shape && forms[i].reach.before < MOST_WORDS_BEFORE)
			break;
		struct form *form = form_for(
			study, value_rule(&pair->first, index, forms[i].reach, study->arena));
		bool is_repeated = false;

		if (i == 0 && form->narrow_rules > 0)
			return;
		for (size_t j = 0; j < i; j++)
			is_repeated |= candidate.forms[j] == form;
		form->narrow_rules += !is_repeated;
		candidate.forms[i] = form;
	}
	VEC_PUSH(study->arena, &study->candidates, candidate);
}

static void take_pair(struct study *study, const struct examined_pair *pair)
{
	struct noise *noise = &study->round->noise;

	for (size_t i = 0; i < pair->first.len; i++) {
		const struct line_token *token = &pair->first.items[i];

		if (token->is_hidden)
			add_candidate(study, pair, i);
		buffer_add(&study->steady, token->padding);
		buffer_add(&study->steady,
			   token->is_hidden ? slice_of(token->pattern->placeholder) : token->text);
	}
	buffer_add_char(&study->steady, '\n');
	if (pair->is_explained) {
		noise->absolute = MAX(noise->absolute, pair->noise.absolute);
		noise->relative = MAX(noise->relative, pair->noise.relative);
	}
	study->round->has_unexplained |= !pair->is_explained;
}

/* These two return 1 if they have a rule for the change, 0, or -1. */

static int take_sandbox(struct study *study, const struct changed_line *change, struct error *err)
{
	const char *test_path = study->request->spec->filter.test_path;
	struct learned_rule rule = { LEARNED_PATH, "{INTERNAL writedir}{REPLACE <sandbox>}" };

	if (!test_path || !slice_find(change->first, slice_of(test_path)))
		return 0;
	if (!study->sandbox &&
	    writedir_compile(&study->sandbox, test_path, NOWHERE, study->arena, err) < 0)
		return -1;
	int found = regex_search(study->sandbox, change->first, &rule.example, 1, err);

	if (found > 0)
		found = regex_search(study->sandbox, change->other, &rule.other_example, 1, err);
	if (found <= 0 || slice_equal(rule.example, rule.other_example))
		return MIN(found, 0);
	VEC_PUSH(study->arena, &study->round->rules, rule);
	return 1;
}

static int take_profile_row(struct study *study, const struct changed_line *change,
			    struct error *err)
{
	const struct slice line = change->first.ptr ? change->first : change->other;
	const struct slice text = study->request->text->standard;

	if (!slice_find(line, slice_of("%)")))
		return 0;
	if (!study->profile &&
	    regex_compile(&study->profile, profile_row, NOWHERE, study->arena, err) < 0)
		return -1;
	const int found = regex_test(study->profile, line, err);

	if (found <= 0 ||
	    (!slice_find(text, slice_of(" wall ")) && !slice_find(text, slice_of("Wall Time"))))
		return MIN(found, 0);
	VEC_PUSH(study->arena, &study->round->rules,
		 (struct learned_rule){ LEARNED_USAGE, profile_row, line });
	return 1;
}

static bool is_in_neighbour(const struct changes *changes, const struct changed_line *change,
			    struct slice text)
{
	const size_t index = (size_t)(change - changes->items);

	for (size_t i = index - MIN(index, NEIGHBOURS); i < MIN(changes->len, index + NEIGHBOURS);
	     i++)
		if (i != index && changes->items[i].other.ptr &&
		    slice_find(changes->items[i].other, text))
			return true;
	return false;
}

/* If lines have changed places, the pair may be two different ones, and a value that another line
 * has may not vary at all.  It waits until the line's last difference is out of the way. */
static void spare_moved_values(const struct study *study, const struct changed_line *change,
			       const struct examined_pair *pair)
{
	const char *start = change->first.ptr;
	size_t last = MAX(pair->first.len, 1) - 1;

	while (last > 0 && !pair->first.items[last].differs)
		last--;
	for (size_t i = 0; i < last; i++) {
		struct line_token *token = &pair->first.items[i];

		if (!token->is_hidden)
			continue;
		token->is_hidden = !is_in_neighbour(&study->changes, change,
						    slice_between(start, slice_end(token->text)));
		if (token->is_hidden)
			start = slice_end(token->text);
	}
}

static int take_change(struct study *study, const struct changed_line *change, struct error *err)
{
	const bool is_pair = change->first.ptr && change->other.ptr;
	int taken = take_profile_row(study, change, err);
	struct examined_pair pair;

	if (taken == 0 && is_pair)
		taken = take_sandbox(study, change, err);
	if (taken != 0)
		return MIN(taken, 0);
	if (!is_pair) {
		study->round->has_unexplained = true;
		return 0;
	}
	if (pair_examine(&pair, study->request->tokenizer, change, study->request->text->matcher,
			 study->arena, err) < 0)
		return -1;
	spare_moved_values(study, change, &pair);
	take_pair(study, &pair);
	return 0;
}

/* Lines like those already seen are left for the next round, by when most will be equal. */
static bool is_novel(struct study *study, const struct changed_line *change, struct buffer *outline)
{
	outline->len = 0;
	add_outline(outline, change->first.ptr ? change->first : change->other);
	size_t *count = map_get(&study->outlines, buffer_slice(outline));

	if (!count) {
		count = ARENA_NEW(study->arena, size_t);
		map_put(study->arena, &study->outlines,
			arena_slice(study->arena, buffer_slice(outline)), count);
	}
	return ++*count <= MOST_OF_ONE_OUTLINE;
}

static int take_changes(struct study *study, struct error *err)
{
	const bool is_strict = study->request->tokenizer->needs_cues;
	const struct text_difference *text = study->request->text;
	struct buffer outline = { 0 };
	int status = 0;

	if (is_strict)
		study->changes = changes_in_place(text, MOST_EXAMINED, study->arena);
	else
		status = changes_paired(&study->changes, text, study->request->tokenizer,
					study->arena, err);
	for (size_t i = 0, examined = 0;
	     status == 0 && i < study->changes.len && examined < MOST_EXAMINED &&
	     !(is_strict && study->round->has_unexplained);
	     i++) {
		const struct changed_line *change = &study->changes.items[i];

		if (change->has_moved) {
			buffer_add(&study->steady, change->first);
			buffer_add_char(&study->steady, '\n');
		} else if (is_novel(study, change, &outline)) {
			status = take_change(study, change, err);
			examined++;
		}
	}
	buffer_release(&outline);
	return status;
}

static int try_form(struct study *study, struct form *form, struct error *err)
{
	struct rule_text rule = { form->text };
	const struct filter_spec spec = { .run_dependent = { &rule, 1 } };
	struct arena *arena = arena_new();
	struct filter *filter;
	struct slice left;

	if (!study->has_unchanged_lines)
		add_unchanged(&study->steady, study->request->text);
	study->has_unchanged_lines = true;
	const struct slice steady = normalized(buffer_slice(&study->steady), arena);
	const bool has_failed = filter_compile(&filter, &spec, arena, err) < 0 ||
				filter_run_dependent(&left, filter, steady, arena, err) < 0;

	form->state = !has_failed && slice_equal(left, steady) ? HARMLESS : HARMFUL;
	arena_free(arena);
	return has_failed ? -1 : 0;
}

static int choose_form(struct study *study, struct candidate *candidate, struct error *err)
{
	const struct form *best = candidate->forms[0];

	for (size_t i = 1; i < ARRAY_LEN(forms) && candidate->forms[i]; i++) {
		struct form *form = candidate->forms[i];

		if (form->narrow_rules < MAX(forms[i].least_rules, best->narrow_rules + 1))
			continue;
		if (form->state == UNTRIED && try_form(study, form, err) < 0)
			return -1;
		if (form->state == HARMLESS)
			best = form;
	}
	candidate->rule.text = best->text;
	VEC_PUSH(study->arena, &study->round->rules, candidate->rule);
	return 0;
}

int round_run(struct learning_round *out, const struct round_request *request, struct arena *arena,
	      struct error *err)
{
	struct study study = { request, out, arena };

	*out = (struct learning_round){ 0 };
	int status = take_changes(&study, err);

	if (request->tokenizer->needs_cues && out->has_unexplained)
		study.candidates.len = 0;
	for (size_t i = 0; status == 0 && i < study.candidates.len; i++)
		status = choose_form(&study, &study.candidates.items[i], err);
	buffer_release(&study.steady);
	return status;
}

#include "format/cases/checks/answers.h"

#include <math.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/line_ends.h"
#include "base/path.h"
#include "base/utf8.h"
#include "model/measure.h"
#include "regex/lines.h"

/* A file that came with a copied folder must not stand in for one that the program
 * fails to write. */
static int remove_old_answers(const struct check *check, struct trial *trial, struct error *err)
{
	const struct answers *answers = check->data;

	for (size_t i = 0; i < answers->questions.len; i++) {
		const char *file = answers->questions.items[i].source.file;

		if (file && path_escapes(trial->arena, file))
			return error_set(err, NOWHERE, "'%s' is outside the sandbox", file);
		if (file && tree_remove(path_join(trial->arena, trial->sandbox, file), err) < 0)
			return -1;
	}
	return 0;
}

/* Whether only blanks follow the last line end. */
static bool ends_at_line_start(struct slice text)
{
	while (slice_ends_with(text, " ") || slice_ends_with(text, "\t"))
		text.len--;
	return text.len == 0 || slice_ends_with(text, "\n") || slice_ends_with(text, "\r");
}

/* The value in the last line "LABEL = VALUE"; its `ptr` is NULL if there is none. */
static struct slice labelled_value(struct slice text, const char *label)
{
	const struct slice needle = slice_of(label);
	struct slice value = { 0 };

	for (const char *at = text.ptr;
	     *label && (at = slice_find(slice_between(at, slice_end(text)), needle)); at++) {
		struct slice rest = slice_between(at + needle.len, slice_end(text));

		if (!ends_at_line_start(slice_between(text.ptr, at)))
			continue;
		const struct slice line = trim(slice_between(rest.ptr, after_first_line(rest)));

		if (slice_starts_with(line, "="))
			value = trim(slice_skip(line, 1));
	}
	return value;
}

static int last_match(struct slice *value, const struct regex *pattern, struct slice text,
		      struct arena *arena, struct error *err)
{
	struct line_search *search = line_search_new(pattern, text, LINE_AS_SHOWN, arena);
	struct slice groups[2];
	struct slice line;
	int found;

	while ((found = line_search_next(search, &line, groups, ARRAY_LEN(groups), err)) > 0)
		if (groups[1].ptr)
			*value = trim(groups[1]);
	return found;
}

static int find_answer(struct slice *value, const struct question *question, struct slice output,
		       const struct trial *trial, struct error *err)
{
	const struct answer_source *source = &question->source;

	*value = (struct slice){ 0 };
	if (!source->pattern) {
		*value = labelled_value(skip_bom(output), question->label);
		return 0;
	}
	if (source->file) {
		const char *path = path_join(trial->arena, trial->sandbox, source->file);

		if (!file_exists(path))
			return 0;
		if (file_view_regular(&output, path, trial->arena, err) < 0)
			return -1;
	}
	return last_match(value, source->pattern, output, trial->arena, err);
}

static struct finding *find_fault(struct trial *trial, const struct tolerance *tolerance,
				  const struct question *question, struct slice answer)
{
	const struct tree *expected = question->expected;
	const char *name = question->name;
	struct deviation deviation;
	double number;

	if (!answer.ptr)
		return trial_find(trial, VERDICT_FAIL, "%s has no answer; expected %s", name,
				  expected->text.ptr);
	if (expected->kind == TREE_STRING)
		return slice_equal(answer, expected->text) ?
			       NULL :
			       trial_find(trial, VERDICT_FAIL, "%s is '%.*s', but '%s' is expected",
					  name, SLICE_ARG(answer), expected->text.ptr);
	if (!parse_double(&number, answer) || isnan(number))
		return trial_find(trial, VERDICT_FAIL,
				  "%s is '%.*s', but the number %s is expected", name,
				  SLICE_ARG(answer), expected->text.ptr);
	if (tolerance_admits(tolerance, expected->number, number, &deviation)) {
		trial->result.tolerance_used =
			MAX(trial->result.tolerance_used, deviation_ratio(deviation));
		return NULL;
	}
	return trial_find(trial, VERDICT_FAIL,
			  "%s is %.*s, but %s is expected: error %.3g, limit %.3g", name,
			  SLICE_ARG(answer), expected->text.ptr, deviation.error, deviation.limit);
}

static void check_answer(struct trial *trial, const struct tolerance *tolerance,
			 const struct question *question, struct slice answer)
{
	struct finding *fault = find_fault(trial, tolerance, question, answer);

	trial->result.assertions_passed += !fault;
	trial->result.assertions_failed += !!fault;
	if (fault) {
		fault->at.line = question->expected->line;
		fault->is_inconclusive = !answer.ptr;
	}
}

static void keep(struct trial *trial, const char *name, struct slice answer)
{
	struct value value = { name };

	if (!parse_double(&value.number, answer))
		value.text = arena_string(trial->arena, answer);
	VEC_PUSH(trial->arena, &trial->result.values, value);
}

/* After a bad exit the case has failed already, and only the measures are of use. */
static int check_answers(const struct check *check, struct trial *trial, struct error *err)
{
	const struct answers *answers = check->data;
	const bool has_failed = trial_verdict(trial) != VERDICT_PASS;
	struct slice output;

	if (trial_verdict(trial) == VERDICT_BROKEN)
		return 0;
	if (file_view_regular(&output, answers->output, trial->arena, err) < 0)
		return -1;
	VEC_PUSH(trial->arena, &trial->result.values,
		 (struct value){ VALUE_PEAK_KILOBYTES,
				 .number = (double)trial->outcomes[0].peak_kilobytes });
	for (size_t i = 0; i < answers->questions.len; i++) {
		const struct question *question = &answers->questions.items[i];
		struct slice answer;

		if (find_answer(&answer, question, output, trial, err) < 0)
			return -1;
		if (answer.ptr)
			keep(trial, question->name, answer);
		if (question->expected && !has_failed)
			check_answer(trial, &answers->tolerance, question, answer);
	}
	return 0;
}

const struct check_type answers_check = { check_answers, remove_old_answers, true,
					  .only_reads = true };

#include "compare/text/reach.h"

#include "base/file.h"
#include "compare/comparer.h"
#include "compare/text/line_match.h"

struct survey {
	enum certainty *reach;
	size_t count;
	struct line_matcher matcher;
	struct coverer *coverer;
};

static bool is_settled(const struct survey *survey)
{
	for (size_t i = 0; i < survey->count; i++)
		if (survey->reach[i] != SURELY)
			return false;
	return true;
}

/* Where to raise the reach of the cover's rule, or NULL if the cover would not. */
static enum certainty *reach_below(const struct survey *survey, const struct cover *cover)
{
	const size_t rule = (size_t)(cover->rule - survey->matcher.rules->items);
	const enum certainty certainty = cover->is_in_doubt ? IN_DOUBT : SURELY;

	return rule < survey->count && survey->reach[rule] < certainty ? &survey->reach[rule] :
									 NULL;
}

static void survey_number(const struct survey *survey, const struct line_tolerances *tolerances,
			  const struct decimal *number)
{
	const struct cover *cover;

	for (size_t next = 0; (cover = next_cover(tolerances, number, &next));) {
		enum certainty *reach = reach_below(survey, cover);

		if (reach)
			*reach = cover->is_in_doubt ? IN_DOUBT : SURELY;
		if (!cover->is_in_doubt)
			break;
	}
}

static void survey_line(const struct survey *survey, const struct coverage *coverage,
			struct slice line)
{
	bool may_tell = false;

	for (size_t i = 0; i < coverage->count; i++)
		may_tell |= reach_below(survey, &coverage->covers[i]) != NULL;
	if (!may_tell)
		return;
	struct line_reader reader = line_reader_for(&survey->matcher, line);
	struct line_tolerances tolerances;
	struct decimal number;
	struct slice text;

	line_tolerances_init(&tolerances, &survey->matcher, coverage, line);
	for (enum line_step step;
	     (step = line_reader_next(&reader, &text, &number)) != STEP_LINE_END;)
		if (step == STEP_NUMBER)
			survey_number(survey, &tolerances, &number);
}

static int survey_text(const struct survey *survey, struct filter_reader *reader, struct error *err)
{
	const struct coverage *coverage;
	struct slice piece = { 0 }, line;

	while (!is_settled(survey)) {
		const int got = piece.len > 0 ? 1 : filter_read(reader, &piece, err);

		if (got <= 0)
			return got;
		if (!slice_next_line(&piece, &line))
			continue;
		if (coverer_next(survey->coverer, line, &coverage, err) < 0)
			return -1;
		survey_line(survey, coverage, line);
	}
	return 0;
}

static bool counts_lines(const struct tolerance_rules *rules)
{
	for (size_t i = 0; i < rules->len; i++)
		if (rules->items[i].selector.kind == SELECT_LINE)
			return true;
	return false;
}

/* Rules see lines in their first order, but {LINE n} counts them in their last, so a text with
 * unordered groups is read in both. */
static int survey_standard(struct survey *survey, struct comparer *comparer,
			   const struct comparison *request, bool in_first_order,
			   struct arena *arena, struct error *err)
{
	struct filter_spec spec = { 0 };
	struct slice text = request->standard.text;
	const struct filter *filter;

	if (request->filtered != FILTER_NONE)
		spec = request->spec->filter;
	if (in_first_order)
		spec.unordered = (struct rule_texts){ 0 };
	spec.normalize_eol = true;
	if (comparer_filter(&filter, comparer, &spec, err) < 0 ||
	    (!text.ptr && file_view(&text, request->standard.path, arena, err) < 0))
		return -1;
	survey->coverer = coverer_new(survey->matcher.rules, survey->matcher.split, arena);
	return survey_text(survey, filter_open(filter, text, arena), err);
}

int raise_to_reach(enum certainty *reach, size_t count, struct comparer *comparer,
		   const struct comparison *request, struct error *err)
{
	const struct compare_spec *spec = request->spec;
	const struct tolerance_rules *rules;
	const struct tolerance none = { 0 };

	if (comparer_tolerance_rules(&rules, comparer, &spec->tolerance_rules, err) < 0)
		return -1;
	struct survey survey = { .count = count,
				 .matcher = line_matcher_for(&none, rules, spec->split) };

	survey.reach = reach;
	if (!rules || is_settled(&survey))
		return 0;
	struct arena *arena = arena_new();
	int status = survey_standard(&survey, comparer, request, true, arena, err);

	if (status == 0 && spec->filter.unordered.len > 0 && counts_lines(rules))
		status = survey_standard(&survey, comparer, request, false, arena, err);
	arena_free(arena);
	return status;
}

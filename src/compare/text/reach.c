#include "compare/text/reach.h"

#include <assert.h>

#include "compare/comparer.h"

struct survey {
	const struct comparison *request;
	const struct line_matcher *matcher;
	struct slice text;
	struct coverer *coverer;
	size_t unsettled; /* of all that was asked */
	const struct coverage *spent; /* lines that are covered so can tell nothing new */
};

/* Whether it would be news that `rule`, or with NULL the file's tolerance, decides a number.  If so
 * and `is_noted`, the reach is raised. */
static bool raise_one(struct survey *survey, const struct tolerance_rule *rule,
		      enum certainty certainty, bool is_noted)
{
	assert(!rule || survey->matcher->rules);
	struct rule_reach *reach = survey->request->reach;
	const size_t ignored = survey->request->spec->ignored.len;
	const size_t index = rule ? (size_t)(rule - survey->matcher->rules->items) : 0;
	bool is_news;

	if (!rule) {
		is_news = survey->matcher->tolerance && !reach->has_other_numbers;
		reach->has_other_numbers |= is_noted;
	} else if (index < ignored) {
		is_news = index < reach->ignored_count && !reach->ignored[index] &&
			  certainty == SURELY;
		if (is_news)
			reach->ignored[index] = is_noted;
	} else {
		is_news =
			index - ignored < reach->count && reach->rules[index - ignored] < certainty;
		if (is_news && is_noted)
			reach->rules[index - ignored] = certainty;
	}
	survey->unsettled -= is_news && is_noted && certainty == SURELY;
	return is_news;
}

static bool may_tell(struct survey *survey, const struct coverage *coverage)
{
	if (coverage == survey->spent)
		return false;
	for (const struct cover_list *list = coverage->lists;
	     list && list < coverage->lists + coverage->count; list++)
		for (const struct cover *cover = list->covers; cover < list->covers + list->count;
		     cover++)
			if (raise_one(survey, cover->rule, cover->is_in_doubt ? IN_DOUBT : SURELY,
				      false))
				return true;
	if (raise_one(survey, NULL, SURELY, false))
		return true;
	survey->spent = coverage;
	return false;
}

static void survey_line(struct survey *survey, const struct coverage *coverage, struct slice line)
{
	struct line_reader reader = line_reader_for(survey->matcher, line);
	struct line_tolerances tolerances;
	struct decimal number;

	line_tolerances_init(&tolerances, survey->matcher, coverage, line);
	while (line_reader_next_number(&reader, &number)) {
		const struct number_rules rules = rules_of_number(&tolerances, &number);

		for (size_t i = 0; i < rules.doubts; i++)
			raise_one(survey, rules.in_doubt[i]->rule, IN_DOUBT, true);
		raise_one(survey, rules.sure, SURELY, true);
		if (rules.sure && rules.sure->keeps_tolerance)
			raise_one(survey, NULL, SURELY, true);
	}
}

static int survey_text(struct survey *survey, struct filter_reader *reader, struct error *err)
{
	const struct coverage *coverage;
	struct slice piece = { 0 }, line;

	while (survey->unsettled > 0) {
		const int got = piece.len > 0 ? 1 : filter_read(reader, &piece, err);

		if (got <= 0)
			return got;
		if (!slice_next_line(&piece, &line))
			continue;
		if (coverer_next(survey->coverer, line, &coverage, err) < 0)
			return -1;
		if (may_tell(survey, coverage))
			survey_line(survey, coverage, line);
	}
	return 0;
}

static bool counts_lines(const struct tolerance_rules *rules)
{
	for (size_t i = 0; rules && i < rules->len; i++)
		if (rules->items[i].selector.kind == SELECT_LINE)
			return true;
	return false;
}

/* Rules see lines in their first order, but {LINE n} counts them in their last, so a text with
 * unordered groups is read in both. */
static int survey_standard(struct survey *survey, struct comparer *comparer, bool in_first_order,
			   struct arena *arena, struct error *err)
{
	struct filter_spec spec = { 0 };
	const struct filter *filter;

	if (survey->request->filtered != FILTER_NONE)
		spec = survey->request->spec->filter;
	if (in_first_order)
		spec.unordered = (struct rule_texts){ 0 };
	spec.normalize_eol = true;
	survey->coverer = coverer_new(survey->matcher, arena);
	if (comparer_filter(&filter, comparer, &spec, err) < 0 ||
	    coverer_preview(survey->coverer, filter, survey->text, err) < 0)
		return -1;
	return survey_text(survey, filter_open(filter, survey->text, arena), err);
}

int raise_reach(const struct comparison *request, const struct line_matcher *matcher,
		struct slice text, struct comparer *comparer, struct error *err)
{
	struct survey survey = { request, matcher, text };

	survey.unsettled = raise_one(&survey, NULL, SURELY, false);
	for (size_t i = 0; matcher->rules && i < matcher->rules->len; i++)
		survey.unsettled += raise_one(&survey, &matcher->rules->items[i], SURELY, false);
	if (survey.unsettled == 0)
		return 0;
	struct arena *arena = arena_new();
	int status = survey_standard(&survey, comparer, true, arena, err);

	if (status == 0 && request->spec->filter.unordered.len > 0 && counts_lines(matcher->rules))
		status = survey_standard(&survey, comparer, false, arena, err);
	arena_free(arena);
	return status;
}

#include "compare/text/text.h"

#include "base/line_ends.h"
#include "compare/binary.h"
#include "compare/comparer.h"
#include "compare/text/blocks.h"
#include "compare/text/notes.h"
#include "compare/text/numbers.h"
#include "compare/text/reach.h"
#include "compare/text/stream.h"
#include "compare/text/tolerant_diff.h"
#include "diff/scan.h"
#include "filter/accident.h"
#include "filter/trace.h"

/* Tracing costs more time and memory than comparing, so a longer standard goes without. */
enum { MAX_LINES_TRACED = 100 * 1000 };

struct job {
	const struct comparison *request;
	struct comparer *comparer;
	const struct filter *filter;
	struct text_source standard, actual;
	struct tolerance tolerance;
	struct rule_texts rule_texts;
	struct line_matcher matcher;
	struct arena *arena;
	struct error *err;
};

static struct text_source source_of(const struct job *job, const struct side *side,
				    bool is_filtered)
{
	return (struct text_source){ side->text, is_filtered && !filter_is_empty(job->filter) ?
							 job->filter :
							 NULL };
}

/* In a text, a name that is to be ignored is that of a column. */
static struct rule_texts all_rule_texts(const struct compare_spec *spec, struct arena *arena)
{
	struct rule_texts texts = { 0 };

	if (spec->ignored.len == 0)
		return spec->tolerance_rules;
	for (size_t i = 0; i < spec->ignored.len; i++)
		VEC_PUSH(arena, &texts,
			 (struct rule_text){
				 arena_printf(arena, "{COLUMN %s}{IGNORE}", spec->ignored.items[i]),
				 AT_LINE("--ignore", i + 1) });
	for (size_t i = 0; i < spec->tolerance_rules.len; i++)
		VEC_PUSH(arena, &texts, spec->tolerance_rules.items[i]);
	return texts;
}

static int check_standard(const struct job *job)
{
	const struct compare_spec *spec = job->request->spec;
	const char *const name = job->request->standard.path;

	if (job->standard.filter &&
	    filter_check_standard(job->filter, &spec->filter, job->standard.text, name, job->arena,
				  job->err) < 0)
		return -1;
	return refuse_accidents(&spec->tolerance_rules, job->standard.text, name, job->arena,
				job->err);
}

static int prepare(struct job *job, struct slice standard_start)
{
	static const struct tolerance none = { 0 };
	const struct comparison *request = job->request;
	const struct compare_spec *spec = request->spec;
	const struct tolerance_rules *rules;

	job->rule_texts = all_rule_texts(spec, job->arena);
	if (spec_tolerance(&job->tolerance, spec, job->err) < 0 ||
	    comparer_tolerance_rules(&rules, job->comparer, &job->rule_texts, job->err) < 0 ||
	    comparer_filter(&job->filter, job->comparer, &spec->filter, job->err) < 0)
		return -1;
	job->standard = source_of(job, &request->standard, request->filtered != FILTER_NONE);
	job->actual = source_of(job, &request->actual, request->filtered == FILTER_BOTH);
	if (check_standard(job) < 0)
		return -1;
	job->matcher = line_matcher_for(&job->tolerance, rules, spec->split);
	job->matcher.allows_missing_columns = request->rules_may_be_idle;
	job->matcher.ignores_space_change = spec->ignore_space_change;
	job->matcher.is_tolerant |= spec->ignore_space_change;
	/* There, bytes that happen to be digits or line ends are neither. */
	if (job->matcher.is_tolerant && is_binary(standard_start))
		job->matcher = line_matcher_for(&none, NULL, NULL);
	return 0;
}

/* Whether the lines match by position: 1, 0 or -1. */
static int match_as_streams(const struct job *job)
{
	static const struct filter_spec line_ends_only = { .normalize_eol = true };
	struct text_source standard = job->standard, actual = job->actual;

	if (job->matcher.is_tolerant && (!standard.filter || !actual.filter)) {
		const struct filter *line_ends;

		if (comparer_filter(&line_ends, job->comparer, &line_ends_only, job->err) < 0)
			return -1;
		standard.filter = standard.filter ? standard.filter : line_ends;
		actual.filter = actual.filter ? actual.filter : line_ends;
		if (standard.filter == line_ends && actual.filter == line_ends)
			skip_matching_start(&job->matcher, &standard, &actual);
	}
	return match_in_step(&job->matcher, standard, actual, job->arena, job->err);
}

/* Whether text may have been through unordered rules that are not ours. */
static bool has_foreign_groups(const struct job *job)
{
	return job->request->filtered != FILTER_BOTH && !filter_has_unordered(job->filter);
}

static int filter_side(struct filtered *out, const struct job *job, struct text_source side)
{
	*out = (struct filtered){ .text = side.text, .body = side.text };
	if (side.filter && filter_text(out, side.filter, side.text, job->arena, job->err) < 0)
		return -1;
	if (!job->matcher.is_tolerant)
		return 0;
	/* CRLF stays, so that the diff applies to the file as it is. */
	if (!side.filter && has_lone_cr(side.text))
		out->text = out->body = normalized(side.text, job->arena);
	if (has_foreign_groups(job) || (!side.filter && filter_has_unordered(job->filter))) {
		const struct filtered known =
			filter_recognize(has_foreign_groups(job) ? NULL : job->filter,
					 normalized(out->text, job->arena), job->arena);

		if (known.groups.len > 0)
			*out = known;
	}
	return 0;
}

/* The stored line that each of `filtered` came from, or NULL if that cannot be told. */
static int find_origins(const size_t **out, const struct job *job, struct slice filtered)
{
	const struct text_source stored = job->standard;
	size_t count;

	if (filter_origins(out, &count, stored.filter, stored.text, job->arena, job->err) < 0)
		return -1;
	if (count != count_lines(filtered))
		*out = NULL;
	return 0;
}

/* A row that an unordered rule has moved still belongs under the header that it had. */
static int origins_for_rules(const size_t **out, const struct job *job,
			     const struct filtered *standard)
{
	*out = NULL;
	if (standard->groups.len == 0 || !job->standard.filter ||
	    !filter_has_unordered(job->filter) ||
	    !(depends_on_other_lines(job->matcher.rules) || needs_blocks(&job->matcher)))
		return 0;
	return find_origins(out, job, standard->text);
}

/* The verdict alone, with unordered groups paired off: 1, 0 or -1. */
static int match_with_groups(const struct job *job)
{
	struct filtered standard, actual;
	const size_t *origins;

	if (filter_side(&actual, job, job->actual) < 0)
		return -1;
	/* Nothing can then be paired but by position, and foreign streams have been
	 * tried already. */
	if (actual.groups.len == 0)
		return has_foreign_groups(job) ? 0 : match_as_streams(job);
	if (filter_side(&standard, job, job->standard) < 0 ||
	    origins_for_rules(&origins, job, &standard) < 0)
		return -1;
	return match_tolerantly(&job->matcher, &standard, &actual, origins, job->arena, job->err);
}

/* A matcher that lasts as long as the arena, and not only as the job and the comparer. */
static const struct line_matcher *lasting_matcher(const struct job *job)
{
	struct line_matcher *matcher = ARENA_NEW(job->arena, struct line_matcher);
	struct tolerance *tolerance = ARENA_NEW(job->arena, struct tolerance);

	*tolerance = job->tolerance;
	*matcher = job->matcher;
	matcher->tolerance = matcher->tolerance ? tolerance : NULL;
	matcher->shortcut = matcher_shortcut(matcher, matcher->tolerance);
	if (matcher->rules &&
	    tolerance_rules_compile(&matcher->rules, &job->rule_texts, job->arena, job->err) < 0)
		return NULL;
	return matcher;
}

/* So that messages can give the lines of the file that the user will open. */
static int trace_standard(struct text_difference *text, const struct job *job)
{
	const struct text_source stored = job->standard;

	text->is_standard_changed = stored.filter && !slice_equal(stored.text, text->standard);
	if (!text->is_standard_changed || count_lines(stored.text) > MAX_LINES_TRACED)
		return 0;
	return find_origins(&text->standard_origins, job, text->standard);
}

static void explain(struct difference *out, const struct text_difference *text, struct arena *arena)
{
	out->text = text;
	note_invisible_differences(&out->notes, text, arena);
	if (text->matcher->is_tolerant)
		out->values =
			numbers_out_of_tolerance(text, text->hunks.items, text->hunks.len, arena);
}

static int compare_whole(struct difference *out, const struct job *job)
{
	const struct comparison *request = job->request;
	const struct line_matcher *matcher = lasting_matcher(job);
	struct text_difference *text = ARENA_NEW(job->arena, struct text_difference);
	struct filtered standard, actual;

	if (!matcher || filter_side(&standard, job, job->standard) < 0 ||
	    filter_side(&actual, job, job->actual) < 0)
		return -1;
	if (matcher->is_tolerant) {
		const size_t *origins;

		if (origins_for_rules(&origins, job, &standard) < 0 ||
		    diff_tolerantly(text, matcher, &standard, &actual, origins, job->arena,
				    job->err) < 0)
			return -1;
		out->same = text->hunks.len == 0;
		out->tolerance_used = request->measure_tolerance ? tolerance_used(text) : 0;
	} else {
		*text = (struct text_difference){ .standard = standard.text,
						  .actual = actual.text,
						  .matcher = matcher };
	}
	if (out->same || request->verdict_only)
		return 0;
	if (is_binary(standard.text) || is_binary(actual.text)) {
		out->shape = SHAPE_BYTES;
		note_binary_difference(&out->notes, standard.text, actual.text, job->arena);
		return 0;
	}
	if (!matcher->is_tolerant)
		text->hunks = diff_texts(standard.text, actual.text, job->arena);
	if (trace_standard(text, job) < 0)
		return -1;
	explain(out, text, job->arena);
	return 0;
}

static int compare_prepared(struct difference *out, const struct job *job)
{
	const struct comparison *request = job->request;
	const bool is_tolerant = job->matcher.is_tolerant;
	const bool has_groups = is_tolerant && filter_has_unordered(job->filter);

	if ((is_tolerant && request->measure_tolerance) || (has_groups && !request->verdict_only))
		return compare_whole(out, job);
	int verdict = has_groups ? match_with_groups(job) : match_as_streams(job);

	if (verdict == 0 && request->verdict_only && is_tolerant && has_foreign_groups(job))
		verdict = match_with_groups(job);
	if (verdict < 0)
		return -1;
	out->same = verdict > 0;
	if (out->same || (request->verdict_only && !needs_blocks(&job->matcher)))
		return 0;
	return compare_whole(out, job);
}

int compare_text(struct difference *out, struct comparer *comparer,
		 const struct comparison *request, struct arena *arena, struct error *err)
{
	struct job job = { .request = request, .comparer = comparer, .arena = arena, .err = err };

	*out = (struct difference){ .shape = SHAPE_TEXT };
	if (prepare(&job, request->standard.text) < 0 || compare_prepared(out, &job) < 0)
		return -1;
	return request->reach ?
		       raise_reach(request, &job.matcher, job.standard.text, comparer, err) :
		       0;
}

/* Only a filter's reader unpacks, so each side needs a filter, if only one with no rules. */
static int give_both_filters(struct job *job)
{
	const struct filter_spec spec = { .normalize_eol = job->matcher.is_tolerant };
	const struct filter *no_rules;

	if (comparer_filter(&no_rules, job->comparer, &spec, job->err) < 0)
		return -1;
	job->standard.filter = job->standard.filter ? job->standard.filter : no_rules;
	job->actual.filter = job->actual.filter ? job->actual.filter : no_rules;
	return 0;
}

static int match_compressed(struct job *job)
{
	const struct comparison *const request = job->request;

	if (job->matcher.is_tolerant &&
	    (request->measure_tolerance || filter_has_unordered(job->filter)))
		return 0;
	if (give_both_filters(job) < 0)
		return -1;
	const int verdict =
		match_in_step(&job->matcher, job->standard, job->actual, job->arena, job->err);

	if (verdict > 0 && request->reach &&
	    raise_reach(request, &job->matcher, job->standard.text, job->comparer, job->err) < 0)
		return -1;
	return verdict;
}

int match_compressed_text(struct comparer *comparer, const struct comparison *request,
			  struct slice standard_start, struct error *err)
{
	struct job job = {
		.request = request, .comparer = comparer, .arena = arena_new(), .err = err
	};
	const int verdict = prepare(&job, standard_start) < 0 ? -1 : match_compressed(&job);

	arena_free(job.arena);
	return verdict;
}

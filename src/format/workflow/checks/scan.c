#include "format/workflow/checks/scan.h"

#include <math.h>

#include "diff/scan.h"
#include "format/workflow/checks/artifact.h"
#include "number/decimal.h"
#include "regex/lines.h"

enum { LINES_SHOWN = 10, MAX_SHOWN_LEN = 200 };

/* One named file, or else both streams. */
struct sources {
	struct artifact *items[2];
	size_t len;
};

static int sources_for(struct sources *out, struct draft *draft, const struct tree *node,
		       const char *file)
{
	out->len = file ? 1 : 2;
	if (artifact_named(&out->items[0], draft, node, NULL, file ? file : "stdout") < 0)
		return -1;
	return file ? 0 : artifact_named(&out->items[1], draft, node, NULL, "stderr");
}

struct match {
	const struct artifact *artifact;
	struct slice line;
};

typedef int match_visitor(void *context, const struct match *match, struct trial *trial,
			  struct error *err);

static int visit_matches(const struct sources *sources, const struct regex *regex,
			 match_visitor *visit, void *context, struct trial *trial,
			 struct error *err)
{
	struct slice text, whole;

	for (size_t i = 0; i < sources->len; i++) {
		struct match match = { .artifact = sources->items[i] };
		int status;

		if (artifact_lines(&text, sources->items[i], trial, err) < 0)
			return -1;
		struct line_search *search =
			line_search_new(regex, text, LINE_AS_SHOWN, trial->arena);

		while ((status = line_search_next(search, &match.line, &whole, 1, err)) > 0)
			if (visit(context, &match, trial, err) < 0)
				return -1;
		if (status < 0)
			return -1;
	}
	return 0;
}

/* Add "FILE:LINE: text" to the first few. */
static void quote_line(struct strings *quotes, const struct match *match, struct arena *arena)
{
	if (quotes->len == LINES_SHOWN)
		return;
	const struct slice before = slice_between(match->artifact->text.ptr, match->line.ptr);

	strings_add(arena, quotes,
		    arena_printf(arena, "%s:%zu: %.*s", match->artifact->name,
				 count_newlines(before) + 1,
				 (int)MIN(match->line.len, MAX_SHOWN_LEN), match->line.ptr));
}

static const char *as_detail(struct arena *arena, const struct strings *quotes)
{
	return arena_printf(arena, "%s\n", strings_join(arena, quotes, "\n"));
}

struct scan {
	struct sources sources;
	const struct draft_settings *settings;
	size_t regexes_done, count;
	struct strings quotes;
};

static int matches_any(const struct regex *const *regexes, size_t count, struct slice line,
		       struct error *err)
{
	int status = 0;

	for (size_t i = 0; i < count && status == 0; i++)
		status = regex_test(regexes[i], line, err);
	return status;
}

static int note_error(void *context, const struct match *match, struct trial *trial,
		      struct error *err)
{
	struct scan *scan = context;
	const struct regexes *exempt = &scan->settings->scan_exempt;
	int status = matches_any(exempt->items, exempt->len, match->line, err);

	/* An earlier regex may have counted this line. */
	if (status == 0)
		status = matches_any(scan->settings->scan_errors.items, scan->regexes_done,
				     match->line, err);
	if (status == 0) {
		scan->count++;
		quote_line(&scan->quotes, match, trial->arena);
	}
	return status;
}

static int run_scan(const struct check *check, struct trial *trial, struct error *err)
{
	struct scan *scan = check->data;
	const struct regexes *errors = &scan->settings->scan_errors;

	for (; scan->regexes_done < errors->len; scan->regexes_done++)
		if (visit_matches(&scan->sources, errors->items[scan->regexes_done], note_error,
				  scan, trial, err) < 0)
			return -1;
	if (scan->count > 0)
		trial_find(trial, VERDICT_FAIL, "%zu %s scan_errors", scan->count,
			   scan->count == 1 ? "line matches" : "lines match")
			->detail = as_detail(trial->arena, &scan->quotes);
	return 0;
}

int scan_add(struct draft *draft, const struct tree *node)
{
	static const struct check_type type = { .run = run_scan, .only_reads = true };
	struct scan *scan = ARENA_NEW(draft->reading.arena, struct scan);

	scan->settings = draft->settings;
	draft_add_check(draft, &type, "scan", node, NULL, scan);
	draft->plan->checks.items[draft->plan->checks.len - 1].settings_hash =
		draft->settings->scan_errors.hash - draft->settings->scan_exempt.hash;
	return sources_for(&scan->sources, draft, node, NULL);
}

/* The passes or the failures of a tally. */
struct count {
	const struct regex *regex;
	bool adds_groups; /* of one match; not for passes, or "0 of 5 passed" would be five */
	size_t total;
	struct strings *quotes; /* or NULL */
};

struct tally {
	struct sources sources;
	struct count passes, failures;
	size_t minimum;
};

/* What the matches of one line come to. */
struct line_count {
	const struct count *count;
	size_t sum;
	bool has_bare_match; /* one that gives no number, and so stands for itself */
};

static bool add_number(size_t *sum, struct slice text)
{
	double number;

	if (!parse_double(&number, text) || !(number >= 0) || number != floor(number))
		return false;
	*sum += (size_t)MIN(number, UINT32_MAX);
	return true;
}

static bool add_match(void *context, const struct slice *groups)
{
	struct line_count *line = context;
	const size_t last = regex_group_count(line->count->regex);
	size_t group = 1;

	while (group <= last && !groups[group].ptr)
		group++;
	if (group > last || !add_number(&line->sum, groups[group]))
		line->has_bare_match = true;
	while (line->count->adds_groups && ++group <= last)
		if (groups[group].ptr)
			add_number(&line->sum, groups[group]);
	return true;
}

static int count_line(void *context, const struct match *match, struct trial *trial,
		      struct error *err)
{
	struct count *count = context;
	struct line_count line = { count };

	if (regex_each(count->regex, match->line, add_match, &line, err) < 0)
		return -1;
	const size_t number = MAX(line.sum, (size_t)line.has_bare_match);

	count->total += number;
	if (number > 0 && count->quotes)
		quote_line(count->quotes, match, trial->arena);
	return 0;
}

static int run_tally(const struct check *check, struct trial *trial, struct error *err)
{
	struct tally *tally = check->data;
	struct count *passes = &tally->passes, *failures = &tally->failures;
	struct strings *quotes = ARENA_NEW(trial->arena, struct strings);
	const char *fault = artifact_fault(tally->sources.items[0]);

	if (fault) {
		trial_find(trial, VERDICT_FAIL, "%s %s", tally->sources.items[0]->name, fault)
			->is_inconclusive = true;
		return 0;
	}
	failures->quotes = quotes;
	if (visit_matches(&tally->sources, passes->regex, count_line, passes, trial, err) < 0 ||
	    (failures->regex &&
	     visit_matches(&tally->sources, failures->regex, count_line, failures, trial, err) < 0))
		return -1;
	trial->result.assertions_passed += passes->total;
	trial->result.assertions_failed += failures->total;
	if (failures->total > 0)
		trial_find(trial, VERDICT_FAIL, "%zu failed and %zu passed", failures->total,
			   passes->total)
			->detail = as_detail(trial->arena, quotes);
	else if (passes->total < tally->minimum)
		trial_find(trial, VERDICT_FAIL, "%zu passed, fewer than %zu", passes->total,
			   tally->minimum)
			->is_inconclusive = passes->total == 0;
	return 0;
}

int tally_add(struct draft *draft, const struct tree *node)
{
	static const struct check_type type = { .run = run_tally, .only_reads = true };
	struct tally *tally = ARENA_NEW(draft->reading.arena, struct tally);
	const struct tree *pass, *fail = NULL;
	const char *file = NULL, *reason = NULL;
	const struct field fields[] = {
		{ "pass", true, .any = &pass },		 { "fail", .any = &fail },
		{ "minimum", .count = &tally->minimum }, { "file", .text = &file },
		{ "reason", .text = &reason },		 { 0 },
	};

	tally->minimum = 1;
	tally->failures.adds_groups = true;
	if (fields_read(&draft->reading, node, "a tally", fields) < 0 ||
	    draft_regex(&tally->passes.regex, draft, pass) < 0 ||
	    (fail && draft_regex(&tally->failures.regex, draft, fail) < 0))
		return -1;
	if (!fail && !field_node(node, "minimum"))
		return node_error(&draft->reading, node, "a tally needs 'fail' or 'minimum'");
	draft_add_check(draft, &type, "tally", node, reason, tally);
	draft_note_settings(draft, node);
	return sources_for(&tally->sources, draft, node, file);
}

struct excuse {
	struct sources sources;
	const struct regex *regex;
	const char *reason;
};

static int count_match(void *context, const struct match *match, struct trial *trial,
		       struct error *err)
{
	(void)match, (void)trial, (void)err;
	++*(size_t *)context;
	return 0;
}

static int run_excuse(const struct check *check, struct trial *trial, struct error *err)
{
	const struct excuse *excuse = check->data;
	const size_t last = trial->plan.steps.len - 1;
	size_t matches = 0;

	if (trial->steps_run <= last || trial->outcomes[last].how != ENDED_BY_EXIT ||
	    trial->outcomes[last].code == trial->plan.steps.items[last].status)
		return 0;
	if (visit_matches(&excuse->sources, excuse->regex, count_match, &matches, trial, err) < 0)
		return -1;
	if (matches > 0)
		trial_excuse(trial, excuse->reason);
	return 0;
}

int excuse_add(struct draft *draft, const struct tree *node, const struct regex *regex,
	       const char *reason)
{
	static const struct check_type type = { .run = run_excuse, .follows_bad_step = true };
	struct excuse *excuse = ARENA_NEW(draft->reading.arena, struct excuse);

	excuse->regex = regex;
	excuse->reason = reason;
	draft_add_check(draft, &type, "marker", node, NULL, excuse);
	return sources_for(&excuse->sources, draft, node, NULL);
}

#include "format/texttest/checks/known_bugs.h"

#include <stdlib.h>
#include <sys/utsname.h>

#include "base/file.h"
#include "base/map.h"
#include "base/unpack.h"
#include "config/glob.h"
#include "format/texttest/checks/failure_text.h"
#include "format/texttest/checks/sandbox.h"
#include "regex/regex.h"

struct bug_check {
	struct known_bugs bugs;
	const struct result_set *results;
	const struct config *config;
};

struct match {
	const struct known_bug *bug;
	size_t line; /* 0 for a whole text that is identical, SIZE_MAX for an absence */
	size_t order; /* in which it was found */
};

struct search {
	const struct bug_check *check;
	struct trial *trial;
	struct {
		VEC_OF(struct match);
	} matches;
};

/* A text in which bugs are sought. */
struct subject {
	struct slice text;
	bool has_failed;
	bool has_failed_sibling;
};

static bool is_this_host(const struct strings *hosts)
{
	struct utsname system;

	if (hosts->len == 0)
		return true;
	uname(&system);
	if (strings_contain(hosts, system.nodename))
		return true;
	system.nodename[strcspn(system.nodename, ".")] = '\0';
	return strings_contain(hosts, system.nodename);
}

static int compile(const struct regex **out, const struct known_bug *bug, size_t index,
		   struct arena *arena, struct error *err)
{
	if (bug->uses_regexes)
		return regex_compile_rule(out, bug->patterns.items[index], bug->at, arena, err);
	*out = regex_literal(bug->patterns.items[index], arena);
	return 0;
}

/* Whether the patterns match lines in turn: 1, 0 or -1.  `*lines_read` ends at the last of them. */
static int find_patterns(size_t *lines_read, struct slice *rest, const struct known_bug *bug,
			 struct arena *arena, struct error *err)
{
	int found = 1;

	for (size_t i = 0; found == 1 && i < bug->patterns.len; i++) {
		const struct regex *pattern;
		struct slice line;

		found = compile(&pattern, bug, i, arena, err);
		for (; found == 0 && slice_next_line(rest, &line); ++*lines_read)
			found = regex_test(pattern, slice_chomp(line), err);
	}
	return found;
}

static int try_bug(struct search *search, const struct known_bug *bug,
		   const struct subject *subject, struct error *err)
{
	struct match match = { .bug = bug, .order = search->matches.len };
	struct slice rest = subject->text;

	if ((!subject->has_failed && !bug->on_success) ||
	    (subject->has_failed_sibling && !bug->ignores_other_errors) ||
	    !is_this_host(&bug->hosts))
		return 0;
	int found = find_patterns(&match.line, &rest, bug, search->trial->arena, err);

	if (found < 0)
		return -1;
	if (bug->on_absence) {
		found = !found;
		match.line = SIZE_MAX;
	} else if (bug->on_identical) {
		found = found && match.line == bug->patterns.len && rest.len == 0;
		match.line = 0;
	}
	if (found)
		VEC_PUSH(search->trial->arena, &search->matches, match);
	return 0;
}

static int by_line(const void *left, const void *right)
{
	const struct match *a = left, *b = right;

	if (a->line != b->line)
		return a->line < b->line ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

static int search_subject(struct search *search, const char *stems, const struct subject *subject,
			  struct error *err)
{
	const struct known_bugs *bugs = &search->check->bugs;
	const size_t first = search->matches.len;

	for (size_t i = 0; i < bugs->len; i++)
		if (strcmp(bugs->items[i]->stems, stems) == 0 &&
		    try_bug(search, bugs->items[i], subject, err) < 0)
			return -1;
	if (search->matches.len > first)
		qsort(search->matches.items + first, search->matches.len - first,
		      sizeof(struct match), by_line);
	return 0;
}

static int search_results(struct search *search, const char *stems, struct error *err)
{
	const struct outputs *outputs = &search->check->results->compared;
	size_t failures = 0;

	for (size_t i = 0; i < outputs->len; i++)
		failures += outputs->items[i]->state != OUTPUT_SAME;
	for (size_t i = 0; i < outputs->len; i++) {
		const struct output *output = outputs->items[i];
		struct subject subject = { slice_of(""), output->state != OUTPUT_SAME,
					   failures > 1 };

		if (!glob_matches(stems, output->name))
			continue;
		if ((output->actual && file_view_unpacked(&subject.text, output->actual,
							  search->trial->arena, err) < 0) ||
		    search_subject(search, stems, &subject, err) < 0)
			return -1;
	}
	return 0;
}

static int search_stems(struct search *search, const char *stems, struct error *err)
{
	struct subject report = { .has_failed = trial_verdict(search->trial) != VERDICT_PASS };

	if (strcmp(stems, "brief_text") == 0)
		report.text = slice_of(failure_brief_text(
			&search->trial->result, search->check->config, search->trial->arena));
	else if (strcmp(stems, "free_text") != 0)
		return search_results(search, stems, err);
	else if (failure_free_text(&report.text, search->trial, err) < 0)
		return -1;
	return search_subject(search, stems, &report, err);
}

static const struct known_bug *best_match(const struct search *search)
{
	const struct known_bug *best = NULL;

	for (size_t i = 0; i < search->matches.len; i++) {
		const struct known_bug *bug = search->matches.items[i].bug;

		if (!*bug->brief && !*bug->full && !bug->only_reruns)
			break;
		if (!best || bug->priority < best->priority ||
		    (bug->priority == best->priority && bug->reruns < best->reruns))
			best = bug;
	}
	return best;
}

/* It is sought in the exit code, or in a report's words about that. */
static bool is_about_the_ending(const struct known_bug *bug)
{
	bool is_named = strstr(bug->stems, "exitcode") != NULL;

	for (size_t i = 0; i < bug->patterns.len; i++)
		is_named |= strstr(bug->patterns.items[i], "exitcode") != NULL;
	return is_named && !bug->on_absence;
}

static void apply(struct trial *trial, const struct known_bug *bug)
{
	const bool is_failure =
		bug->is_internal_error || (bug->reruns > 0 && !bug->allows_failed_reruns);
	const char *name = *bug->brief ? bug->brief : "no brief_description";

	trial->wants_rerun = (long)trial->attempt <= bug->reruns;
	if (bug->only_reruns)
		return;
	struct finding *finding =
		trial_find(trial, is_failure ? VERDICT_FAIL : VERDICT_KNOWN, "%s: %s",
			   bug->is_internal_error ? "internal error" :
			   is_failure		  ? "in every rerun" :
						    "known bug",
			   name);

	finding->at = bug->at;
	finding->detail = *bug->full ? bug->full : NULL;
	if (bug->tracker)
		finding->detail = arena_printf(
			trial->arena,
			"warning: the tracker '%s' is not asked, so the bug counts as open",
			bug->tracker);
	if (is_failure)
		trial->result.summary = finding->message;
	else if (is_about_the_ending(bug))
		trial_excuse_crash(trial, finding->message);
	else
		trial_excuse(trial, finding->message);
}

static bool is_worth_searching(const struct trial *trial, const struct known_bugs *bugs)
{
	for (size_t i = 0; i < bugs->len; i++)
		if (bugs->items[i]->on_success)
			return true;
	return trial_verdict(trial) != VERDICT_PASS;
}

static int seek_known_bugs(const struct check *check, struct trial *trial, struct error *err)
{
	struct search search = { .check = check->data, .trial = trial };
	const struct known_bugs *bugs = &search.check->bugs;
	struct map searched = { 0 };

	if (!program_has_run(trial) || !is_worth_searching(trial, bugs))
		return 0;
	for (size_t i = 0; i < bugs->len; i++)
		if (map_add(trial->arena, &searched, slice_of(bugs->items[i]->stems)) &&
		    search_stems(&search, bugs->items[i]->stems, err) < 0)
			return -1;
	const struct known_bug *best = best_match(&search);

	if (best)
		apply(trial, best);
	return 0;
}

void known_bugs_plan(struct trial *trial, struct known_bugs bugs, const struct result_set *results,
		     const struct config *config)
{
	static const struct check_type type = { .run = seek_known_bugs,
						.follows_bad_step = true,
						.only_reads = true };
	struct bug_check *check = ARENA_NEW(trial->arena, struct bug_check);

	*check = (struct bug_check){ bugs, results, config };
	VEC_PUSH(trial->arena, &trial->plan.checks,
		 (struct check){ .type = &type, .name = "knownbugs", .data = check });
}

#include "cmd/ttrun/revisions.h"

#include <unistd.h>

#include "base/escape.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/plural.h"
#include "base/write.h"
#include "model/history.h"
#include "process/environment.h"
#include "report/difference/write.h"
#include "report/file.h"
#include "report/findings.h"
#include "report/folder_report.h"
#include "run/revision/git.h"
#include "run/revision/old_side.h"
#include "run/revision/outputs.h"
#include "run/revision/watch.h"

enum { MAX_LINES = 40, MAX_WIDTH = 200 };

struct sides {
	struct session *session;
	struct tree_pair trees;
	struct strings environment; /* as we were given it */
	struct strings shared; /* folders of today's from which both sides take inputs */
	struct strings unmarked; /* the ids of tests that --against does not run */
	struct results old, new;
};

/* The run directory gets a record with no results, so that it is pruned like any other. */
static int prepare(struct sides *out, struct session *session, const char *revision,
		   struct error *err)
{
	struct settings *settings = &session->settings;
	struct arena *arena = settings->arena;

	git_forget_repository();
	*out = (struct sides){ session, .environment = environment_inherit(arena) };
	for (const struct suite_format *const *format = suite_formats; *format; format++)
		if ((*format)->share_inputs)
			(*format)->share_inputs(&settings->request, &out->shared, arena);
	settings->run.after_failure = CARRY_ON;
	if (session_prepare(session, err) < 0 || session_hold(session, err) < 0)
		return -1;
	return trees_prepare(&out->trees, &settings->request, revision,
			     settings->run.context.directory, arena, err);
}

/* Load the tests as `tests` has them, to run the programs of `programs`. */
static int load_side(struct session *side, const struct sides *sides,
		     const struct source_tree *tests, const struct source_tree *programs,
		     struct error *err)
{
	const struct suite_request *today = &sides->session->settings.request;
	struct settings *settings = &side->settings;

	*side = *sides->session;
	settings->request.root = settings->run.context.root = tests->root;
	settings->run.context.program_root = programs->root;
	settings->run.context.program_top = programs->top;
	settings->run.context.working_root = today->root;
	settings->run.context.directory = programs->run_directory;
	settings->request.paths = (struct strings){ 0 };
	for (size_t i = 0; i < today->paths.len; i++)
		strings_add(settings->arena, &settings->request.paths,
			    path_join(settings->arena, tests->root,
				      path_below(today->root, today->paths.items[i])));
	if (tree_enter(programs, today->settings, &sides->environment, settings->arena, err) < 0 ||
	    session_load(side, err) < 0)
		return -1;
	return side->suite.problems.len ?
		       error_set(err, NOWHERE, "not all tests of %s could be loaded",
				 tests->label) :
		       0;
}

static int run_side(struct results *out, struct session *side, const struct source_tree *programs,
		    struct error *err)
{
	struct record record;

	message(NOWHERE, "running %zu test%s on %s", side->suite.cases.len,
		plural(side->suite.cases.len), programs->label);
	if (run_cases(&side->totals, &side->suite.cases, &side->settings.run, err) < 0 ||
	    session_record(&record, side, err) < 0)
		return -1;
	*out = record.results;
	results_sort(out);
	return side->totals.was_interrupted ? error_set(err, NOWHERE, "interrupted") : 0;
}

static int run_old_side(struct sides *sides, struct session *side, struct error *err)
{
	const struct settings *settings = &side->settings;
	/* Tests that are read where the user keeps them do open today's files. */
	const bool has_own_tests =
		strcmp(settings->request.root, sides->session->settings.request.root) != 0;
	const struct strings watched = has_own_tests ? sides->trees.changed : (struct strings){ 0 };

	old_side_check(&side->suite.cases, &settings->run.context, &sides->trees, settings->arena);
	const struct file_watch *watch =
		watch_start(&watched, &sides->shared, settings->arena, err);

	if (!watch || run_side(&sides->old, side, &sides->trees.old, err) < 0)
		return -1;
	const char *opened = watch_opened(watch);

	if (opened)
		return error_set(err, NOWHERE,
				 "today's %s was opened while the old tree's tests ran, so they "
				 "prove nothing; see [revision] in ttkit-revisions(7)",
				 opened);
	return 0;
}

/* Keep those of the old tree's cases that ran in the new one, whether it marks them or not. */
static void keep_counterparts(struct cases *cases, const struct results *new)
{
	size_t kept = 0;

	for (size_t i = 0; i < cases->len; i++) {
		if (results_contain(new, cases->items[i]->id))
			cases->items[kept++] = cases->items[i];
	}
	cases->len = kept;
}

static int run_both_trees(struct sides *sides, struct error *err)
{
	struct settings *settings = &sides->session->settings;
	const struct tree_pair *trees = &sides->trees;
	struct session side;

	settings->run.context.keeps_all = settings->run.context.has_no_standards = true;
	settings->choice.not_differential = &sides->unmarked;
	if (load_side(&side, sides, &trees->new, &trees->new, err) < 0)
		return -1;
	session_announce(&side);
	if (run_side(&sides->new, &side, &trees->new, err) < 0)
		return -1;
	settings->choice = (struct choice){ 0 };
	settings->run.shard_count = 0;
	if (load_side(&side, sides, &trees->old, &trees->old, err) < 0)
		return -1;
	keep_counterparts(&side.suite.cases, &sides->new);
	return run_old_side(sides, &side, err);
}

static bool is_left_out(const struct difference *file)
{
	return file->same && file->shape == SHAPE_BYTES && file->notes.len > 0;
}

static bool has_compared_any(const struct difference *all)
{
	for (size_t i = 0; i < all->files.len; i++)
		if (!is_left_out(all->files.items[i]))
			return true;
	return false;
}

static void show_changes(const struct difference *all, const struct palette *palette,
			 struct arena *arena)
{
	for (size_t i = 0; i < all->files.len; i++) {
		const struct difference *file = all->files.items[i];

		for (size_t j = 0; file->same && j < file->notes.len; j++)
			escape_terminal(stdout, slice_of(arena_printf(
							arena, "%-7s %s: %s\n",
							is_left_out(file) ? "omitted" : "note",
							file->name, file->notes.items[j])));
		if (file->same)
			continue;
		printf("%s%-7s%s ", palette->bad, file->trouble ? "broken" : "changed",
		       palette->reset);
		escape_terminal(stdout, slice_of(file->name));
		if (file->trouble) {
			fputs(": ", stdout);
			escape_terminal(stdout, slice_of(file->trouble));
		}
		putchar('\n');
		if (!file->trouble)
			difference_write_brief(stdout, file, MAX_LINES, MAX_WIDTH);
	}
	folder_counts_write(stdout, all);
}

static void show_left_out(const struct sides *sides, struct arena *arena)
{
	const struct results *results = &sides->new;

	for (size_t i = 0; i < sides->unmarked.len; i++)
		escape_terminal(stdout, slice_of(arena_printf(
						arena, "omitted %s: it is no differential test\n",
						sides->unmarked.items[i])));
	for (size_t i = 0; i < results->len; i++) {
		const struct result *result = results->items[i];

		if (result->verdict == VERDICT_SKIP || result->verdict == VERDICT_KNOWN)
			escape_terminal(stdout, slice_of(arena_printf(
							arena, "%-7s %s: %s\n",
							verdict_name(result->verdict), result->id,
							result->summary ? result->summary : "")));
	}
}

static int write_report(const struct sides *sides, const struct difference *all, struct error *err)
{
	const struct settings *settings = &sides->session->settings;
	const char *path = settings->diff_report ?
				   settings->diff_report :
				   path_join(settings->arena, settings->run.context.directory,
					     "diff_report.md");
	FILE *report = report_open(path, ONLY_REPORTS, err);

	if (!report)
		return -1;
	folder_report_write(report, all, sides->trees.old.label, sides->trees.new.label);
	fputs("report: ", stdout);
	escape_terminal(stdout, slice_of(path));
	putchar('\n');
	return stream_close(report, path, err);
}

/* The trees are large, and have served their turn. */
static void clean_up(const struct sides *sides)
{
	const struct settings *settings = &sides->session->settings;
	const char *const tops[] = { sides->trees.old.top, sides->trees.new.top };
	struct error ignored;

	for (size_t i = 0; i < ARRAY_LEN(tops); i++)
		if (path_below(settings->run.context.directory, tops[i]))
			tree_remove(tops[i], &ignored);
	history_prune(sides->session->history_folder, settings->request.root);
}

int run_against(struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;
	const time_t start = time(NULL);
	struct differential how;
	struct difference all;
	struct sides sides;

	if (prepare(&sides, session, settings->against, err) < 0 ||
	    differential_read(&how, &settings->request, &sides.trees, settings->arena, err) < 0 ||
	    run_both_trees(&sides, err) < 0)
		return -1;
	differential_hide_times(&how, start, settings->arena);
	outputs_compare(&all, &how, &sides.old, &sides.new, settings->arena);
	show_left_out(&sides, settings->arena);
	show_changes(&all, settings->palette, settings->arena);
	if (write_report(&sides, &all, err) < 0)
		return -1;
	if (all.trouble)
		return STATUS_TROUBLE;
	clean_up(&sides);
	if (!has_compared_any(&all))
		return error_set(err, NOWHERE, "no file was compared");
	if (!all.same && settings->accepts_changes)
		puts("the changes are accepted");
	return all.same || settings->accepts_changes ? STATUS_SAME : STATUS_DIFFERENT;
}

static bool shows_wrong_answer(const struct result *result)
{
	if (result->verdict != VERDICT_FAIL)
		return false;
	for (size_t i = 0; i < result->findings.len; i++)
		if (result->findings.items[i]->verdict == VERDICT_FAIL &&
		    !result->findings.items[i]->is_inconclusive)
			return true;
	return false;
}

static enum status judge_test(const struct result *old, const struct result *new,
			      const struct settings *settings, const char *root)
{
	const struct findings_style style = { "    ", settings->palette, root, VERDICT_FAIL };
	const struct result *shown = new->verdict == VERDICT_PASS ? old : new;
	enum status status = STATUS_TROUBLE;
	const char *words = "proves nothing on the old tree";

	if (new->verdict != VERDICT_PASS && shared_failure(old, new)) {
		words = "fails alike on both trees, which proves nothing";
	} else if (new->verdict != VERDICT_PASS) {
		status = new->verdict == VERDICT_FAIL ? STATUS_DIFFERENT : STATUS_TROUBLE;
		words = "does not pass now";
	} else if (old->verdict == VERDICT_PASS) {
		status = STATUS_DIFFERENT;
		words = "passes on the old tree too";
	} else if (shows_wrong_answer(old)) {
		status = STATUS_SAME;
		words = "passes now, and fails on the old tree";
	}
	escape_terminal(stdout, slice_of(arena_printf(settings->arena, "%s %s%s%s\n", new->id,
						      words, shown->summary ? ": " : "",
						      shown->summary ? shown->summary : "")));
	findings_write(stdout, shown, &style);
	return status;
}

/* A member of a check across runs may well pass on both trees: it is the check that must fail. */
static struct map find_members(const struct cases *cases, struct arena *arena)
{
	struct map members = { 0 };

	for (size_t i = 0; i < cases->len; i++)
		for (size_t j = 0;
		     cases->items[i]->needs && j < cases->items[i]->needs->members.len; j++)
			map_add(arena, &members,
				slice_of(cases->items[i]->needs->members.items[j]));
	return members;
}

int run_fails_on(struct session *session, struct error *err)
{
	const struct settings *settings = &session->settings;
	enum status worst = STATUS_SAME;
	struct session side;
	struct sides sides;
	const struct tree_pair *trees = &sides.trees;

	if (prepare(&sides, session, settings->fails_on, err) < 0 ||
	    load_side(&side, &sides, &trees->new, &trees->new, err) < 0)
		return -1;
	session_announce(&side);
	if (run_side(&sides.new, &side, &trees->new, err) < 0 ||
	    load_side(&side, &sides, &trees->new, &trees->old, err) < 0 ||
	    run_old_side(&sides, &side, err) < 0)
		return -1;
	if (sides.new.len == 0 || sides.old.len != sides.new.len)
		return error_set(err, NOWHERE, "the two runs do not have the same tests");
	const struct map members = find_members(&side.suite.cases, settings->arena);

	for (size_t i = 0; i < sides.new.len; i++) {
		const struct result *old = sides.old.items[i];
		const struct result *new = sides.new.items[i];

		if (old->verdict == VERDICT_PASS && new->verdict == VERDICT_PASS &&
		    map_get(&members, slice_of(new->id)))
			continue;
		const enum status status = judge_test(old, new, settings, trees->new.root);

		worst = MAX(worst, status);
	}
	if (worst != STATUS_TROUBLE)
		clean_up(&sides);
	return (int)worst;
}

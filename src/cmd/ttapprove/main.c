/* ttapprove: review the changes that ttrun found, and make standards of them. */
#include <unistd.h>

#include "approve/undo.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/plural.h"
#include "base/write.h"
#include "cmd/options.h"
#include "cmd/ttapprove/choose.h"
#include "cmd/ttapprove/load.h"
#include "cmd/ttapprove/patch.h"
#include "cmd/ttapprove/prompt.h"
#include "cmd/ttapprove/refresh.h"
#include "cmd/ttapprove/undo.h"
#include "format/approval.h"
#include "report/file.h"

struct request {
	struct strings tests, changes;
	const char *root, *run_dir, *patch;
	bool all, list, whole, dry_run, verbose, force, undo;
	enum color_mode color;
};

struct session {
	struct request request;
	struct arena *arena;
	const char *root;
	struct results latest; /* of all the tests, as the runs stored them */
	struct results results; /* of the chosen ones, as they are judged today */
	struct past_suites suites;
	struct batch batch;
	struct rule_offers offers;
	bool leaves_changes; /* some were listed or declined */
};

static struct request read_request(int argc, char **argv, struct arena *arena)
{
	struct request request = { 0 };
	const struct option_row rows[] = {
		{ .help = "Which results" },
		{ "root", 'd', "DIR", "the suite's root", .text = &request.root },
		{ "run-dir", 0, "DIR", "review this run, and not each test's latest",
		  .text = &request.run_dir },
		{ .help = "Which changes" },
		{ "all", 0, NULL, "approve every change without asking", .flag = &request.all },
		{ "change", 0, "ID", "approve this change wherever it appears; repeats",
		  .list = &request.changes },
		{ "list", 0, NULL, "only list the changes", .flag = &request.list },
		{ "verbose", 0, NULL, "show long changes and lists in full",
		  .flag = &request.verbose },
		{ .help = "How" },
		{ "whole", 0, NULL, "store the raw output, not the smallest edit",
		  .flag = &request.whole },
		{ "force", 0, NULL, "change a standard even if another test needs it",
		  .flag = &request.force },
		{ "undo", 0, NULL, "take back the last approval", .flag = &request.undo },
		{ "dry-run", 0, NULL, "show what would be written", .flag = &request.dry_run },
		{ "patch", 0, "FILE", "write a patch for 'git apply' instead",
		  .text = &request.patch, .replaces = OR_PATCHES },
		{ 0 },
	};
	const struct program program = {
		.name = "ttapprove",
		.usage = "[OPTIONS] [TEST...]",
		.purpose = "Review the changes that ttrun found, and make standards of them.",
		.tables = (const struct option_row *const[]){ rows, NULL },
		.epilogue =
			"On a terminal each change is shown once, with a question; elsewhere the changes\n"
			"are listed.  The changes of each TEST that is named are approved without asking.",
	};
	const struct command_line line = options_parse(&program, argc, argv, arena);

	request.tests = line.operands;
	request.color = line.color;
	if (request.all && request.changes.len)
		usage_error("--all and --change exclude each other");
	if (request.list &&
	    (request.all || request.changes.len || request.patch || request.dry_run))
		usage_error(
			"--list approves nothing, so it takes no --all, --change, --patch or --dry-run");
	if (request.undo &&
	    (request.tests.len || request.changes.len || request.all || request.list ||
	     request.patch || request.run_dir || request.whole || request.force))
		usage_error(
			"--undo takes back the whole of the last approval, so it takes only -d, --dry-run and --verbose");
	if (request.patch && request.dry_run)
		usage_error("--patch and --dry-run exclude each other");
	return request;
}

static int load(struct session *session, struct error *err)
{
	const struct request *request = &session->request;
	const struct results_source source = { request->root, request->run_dir,
					       request->tests.len ? request->tests.items[0] :
								    NULL };

	if (load_results(&session->latest, &session->root, &source, session->arena, err) < 0)
		return -1;
	session->results = session->latest;
	if (request->tests.len &&
	    choose_tests(&session->results, &request->tests, session->arena, err) < 0)
		return -1;
	session->suites = (struct past_suites){ .arena = session->arena };
	session->results = refresh_results(&session->results, &session->suites,
					   request->run_dir || request->tests.len);
	for (size_t i = 0; i < session->results.len; i++) {
		struct result *result = session->results.items[i];

		if (result->has_crashed && is_named_itself(result, &request->tests, session->arena))
			result->has_crashed = false;
	}
	return 0;
}

static bool has_changed_output(const struct result *result)
{
	for (size_t i = 0; i < result->outputs.len; i++)
		if (result->outputs.items[i]->state != OUTPUT_SAME)
			return true;
	return false;
}

/* Say which tests are left out.  That is trouble if they were asked for, but a known bug is asked
 * for only by name. */
static void mention_unapprovable(struct session *session, bool are_asked_for)
{
	for (size_t i = 0; i < session->results.len; i++) {
		const struct result *result = session->results.items[i];
		const char *reason = why_not_approvable(result);

		if (!reason || !has_changed_output(result))
			continue;
		const bool has_cause = result->verdict == VERDICT_BROKEN && result->summary &&
				       !result->was_cut_short;
		const char *text =
			arena_printf(session->arena, "%s: not approved: %s%s%s", result->id, reason,
				     has_cause ? ": " : "", has_cause ? result->summary : "");

		if (are_asked_for &&
		    (result->verdict != VERDICT_KNOWN || session->request.tests.len))
			strings_add(session->arena, &session->batch.refusals, text);
		else
			message(NOWHERE, "%s", text);
	}
}

static int list_changes(const struct catalog *catalog, struct viewer *viewer, struct error *err)
{
	for (size_t i = 0; i < catalog->families.len; i++) {
		if (show_family(viewer, catalog->families.items[i], err) < 0)
			return -1;
		putchar('\n');
	}
	if (catalog->families.len)
		printf("%s in %s; approve with --all, with --change ID, or by naming tests\n",
		       counted(viewer->arena, catalog->families.len, "change"),
		       counted(viewer->arena, catalog->test_count, "test"));
	return 0;
}

static int review_changes(struct change_ids *chosen, struct session *session,
			  const struct catalog *catalog, struct error *err)
{
	const struct request *request = &session->request;
	const bool may_ask = !request->list && isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
	struct viewer viewer = { .arena = session->arena,
				 .palette = palette_for(stdout, request->color),
				 .shows_all = request->verbose };

	session->offers = rule_offers_for(catalog, &session->suites);
	const int status =
		may_ask ? prompt_for_changes(chosen, &session->offers, catalog, &viewer, err) :
			  list_changes(catalog, &viewer, err);

	viewer_release(&viewer);
	for (size_t i = 0; i < catalog->refused.len; i++)
		strings_add(session->arena, &session->batch.refusals,
			    catalog->refused.items[i].message);
	session->leaves_changes =
		chosen->map.len + session->offers.passed.map.len < catalog->change_count;
	return status;
}

static int plan_chosen(struct session *session, struct error *err)
{
	const struct strings *prefixes = &session->request.changes;
	const struct catalog catalog = catalog_of(&session->results, BASIS_SUITE, session->arena);
	struct change_ids chosen = { 0 };

	if (prefixes->len ? choose_changes(&chosen, &session->batch.refusals, &catalog, prefixes,
					   session->arena, err) < 0 :
			    review_changes(&chosen, session, &catalog, err) < 0)
		return -1;
	for (size_t i = 0; chosen.map.len && i < catalog.outputs.len; i++)
		batch_add(&session->batch, catalog.outputs.items[i], &chosen);
	return 0;
}

static void plan_result(struct session *session, const struct result *result, size_t *earlier_count)
{
	struct arena *arena = session->arena;

	if (why_not_approvable(result) || !has_changed_output(result))
		return;
	const bool is_left = result->has_other_program &&
			     !is_named_itself(result, &session->request.tests, arena);

	if (is_left)
		session->leaves_changes = true;
	else
		batch_add_result(&session->batch, result, false);
	if (!result->is_from_earlier_run ||
	    (++*earlier_count > MAX_FILES_LISTED && !session->request.verbose))
		return;
	message(NOWHERE,
		is_left ?
			"%s: not approved: it ran %s, and its program has changed since; run it again, or name it" :
			"%s: its result is not from the latest run: it ran %s",
		result->id, age_text(result, arena));
}

static void plan_all(struct session *session)
{
	size_t earlier_count = 0;

	for (size_t i = 0; i < session->results.len; i++)
		plan_result(session, session->results.items[i], &earlier_count);
	if (earlier_count > MAX_FILES_LISTED && !session->request.verbose)
		message(NOWHERE, "and %zu more from before the latest run, which --verbose lists",
			earlier_count - MAX_FILES_LISTED);
}

static int plan(struct session *session, struct error *err)
{
	const struct request *request = &session->request;
	const bool takes_all =
		!request->list && !request->changes.len &&
		(request->all || request->tests.len || request->patch || request->dry_run);

	session->batch = (struct batch){ .arena = session->arena, .whole = request->whole };
	mention_unapprovable(session, takes_all);
	if (takes_all)
		plan_all(session);
	else if (plan_chosen(session, err) < 0)
		return -1;
	if (!request->force)
		protect_shared_standards(&session->batch, &session->suites, &session->latest);
	return 0;
}

static int carry_out(struct session *session, struct error *err)
{
	const struct request *request = &session->request;
	struct batch *batch = &session->batch;

	if (request->dry_run) {
		patch_write(stdout, batch, patch_base(session->root, session->arena),
			    palette_for(stdout, request->color));
		return 0;
	}
	if (rule_offers_write(&session->offers, &session->results,
			      palette_for(stdout, request->color), err) < 0)
		return -1;
	batch_note_partials(batch);
	if (!request->patch) {
		undo_prepare(batch, session->root);
		batch_write(batch);
		return 0;
	}
	FILE *out = report_open(request->patch, OR_PATCHES, err);

	if (!out)
		return -1;
	patch_write(out, batch, patch_base(session->root, session->arena), NULL);
	return stream_close(out, request->patch, err);
}

/* A fall-back to the whole output is always listed. */
static void list_files(FILE *out, const struct session *session,
		       const struct approval_outcome *outcome)
{
	const struct request *request = &session->request;
	const char *here = path_absolute(session->arena, ".");
	const bool lists_all = request->verbose || outcome->files.len <= MAX_FILES_LISTED;

	for (size_t i = 0; i < outcome->files.len; i++) {
		const struct approved_file *file = &outcome->files.items[i];
		const char *below = path_below(here, file->path);

		if (!lists_all && file->effect != APPROVAL_FELL_BACK)
			continue;
		fprintf(out, "%s%s ", request->dry_run || request->patch ? "would have " : "",
			approval_effect_text(file->effect));
		escape_terminal(out, slice_of(below ? below : file->path));
		fputc('\n', out);
	}
}

static void say_how_to_apply(FILE *out, const struct session *session, const char *files)
{
	const char *base = patch_base(session->root, session->arena);
	const char *filtered = patch_filtered_file(&session->batch, base);

	fprintf(out, "the patch changes %s; give it to '%s' in ", files,
		filtered ? "patch -p1" : "git apply");
	escape_terminal(out, slice_of(shell_word(session->arena, base)));
	if (filtered)
		escape_terminal(out, slice_of(arena_printf(session->arena,
							   ", since git keeps %s under a filter",
							   filtered)));
	fputc('\n', out);
}

static int report(const struct session *session)
{
	const struct request *request = &session->request;
	struct arena *arena = session->arena;
	const struct approval_outcome outcome = batch_outcome(&session->batch);
	const char *files = counted(arena, outcome.files.len, "file");
	FILE *out = request->patch && strcmp(request->patch, "-") == 0 ? stderr : stdout;

	list_files(out, session, &outcome);
	if (outcome.files.len == 0) {
		if (!session->leaves_changes &&
		    outcome.refusals.len + session->offers.accepted.len == 0)
			fputs("nothing to approve\n", out);
	} else if (request->patch) {
		say_how_to_apply(out, session, files);
	} else {
		fprintf(out, request->dry_run ? "%s would change\n" : "approved %s\n", files);
	}
	fflush(out);
	for (size_t i = 0; i < outcome.refusals.len; i++)
		message(NOWHERE, "%s", outcome.refusals.items[i]);
	if (outcome.refusals.len)
		return STATUS_TROUBLE;
	return session->leaves_changes ? STATUS_DIFFERENT : STATUS_SAME;
}

static int approve(struct session *session)
{
	struct error err;

	if (load(session, &err) < 0 || plan(session, &err) < 0 || carry_out(session, &err) < 0)
		return error_report(&err);
	return report(session);
}

int main(int argc, char **argv)
{
	struct arena *arena = arena_new();
	struct session session = { .request = read_request(argc, argv, arena), .arena = arena };
	const struct undo_request undo = { session.request.root, session.request.dry_run,
					   session.request.verbose };
	const int status = session.request.undo ? undo_approval(&undo, arena) : approve(&session);

	arena_free(arena);
	return program_finish(status);
}

/* ttapprove: review the changes that ttrun found, and make standards of them. */
#include <unistd.h>

#include "base/escape.h"
#include "base/path.h"
#include "base/plural.h"
#include "base/write.h"
#include "cmd/options.h"
#include "cmd/ttapprove/choose.h"
#include "cmd/ttapprove/load.h"
#include "cmd/ttapprove/patch.h"
#include "cmd/ttapprove/prompt.h"
#include "report/file.h"

enum { MAX_FILES_LISTED = 20 };

struct request {
	struct strings tests, changes;
	const char *root, *run_dir, *patch;
	bool all, list, whole, dry_run, verbose;
	enum color_mode color;
};

struct session {
	struct request request;
	struct arena *arena;
	const char *root;
	struct results results;
	struct batch batch;
	bool leaves_changes; /* some were listed or declined */
};

static struct request read_request(int argc, char **argv, struct arena *arena)
{
	struct request request = { 0 };
	const struct option_row rows[] = {
		{ .help = "Which results:" },
		{ "root", 'd', "DIR", "the suite's root", .text = &request.root },
		{ "run-dir", 0, "DIR", "this run's, not each test's latest",
		  .text = &request.run_dir },
		{ .help = "Which changes:" },
		{ "all", 0, NULL, "approve every change without asking", .flag = &request.all },
		{ "change", 0, "ID", "approve this change wherever it appears; repeats",
		  .list = &request.changes },
		{ "list", 0, NULL, "only list the changes", .flag = &request.list },
		{ "verbose", 0, NULL, "cut no change and no list short", .flag = &request.verbose },
		{ .help = "How:" },
		{ "whole", 0, NULL, "store the raw output, not the smallest edit",
		  .flag = &request.whole },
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

	if (load_results(&session->results, &session->root, &source, session->arena, err) < 0)
		return -1;
	return request->tests.len ?
		       choose_tests(&session->results, &request->tests, session->arena, err) :
		       0;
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
		const char *text =
			arena_printf(session->arena, "%s: not approved: %s", result->id, reason);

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
	const int status = may_ask ? prompt_for_changes(chosen, catalog, &viewer, err) :
				     list_changes(catalog, &viewer, err);

	viewer_release(&viewer);
	for (size_t i = 0; i < catalog->refused.len; i++)
		strings_add(session->arena, &session->batch.refusals,
			    catalog->refused.items[i].message);
	session->leaves_changes = chosen->map.len < catalog->change_count;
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

static int plan(struct session *session, struct error *err)
{
	const struct request *request = &session->request;
	const bool takes_all =
		!request->list && !request->changes.len &&
		(request->all || request->tests.len || request->patch || request->dry_run);

	session->batch = (struct batch){ .arena = session->arena, .whole = request->whole };
	mention_unapprovable(session, takes_all);
	if (!takes_all)
		return plan_chosen(session, err);
	for (size_t i = 0; i < session->results.len; i++)
		if (!why_not_approvable(session->results.items[i]))
			batch_add_result(&session->batch, session->results.items[i], false);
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
	batch_note_partials(batch);
	if (!request->patch) {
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

static int report(const struct session *session)
{
	const struct request *request = &session->request;
	struct arena *arena = session->arena;
	const struct approval_outcome outcome = batch_outcome(&session->batch);
	const char *files = counted(arena, outcome.files.len, "file");
	FILE *out = request->patch && strcmp(request->patch, "-") == 0 ? stderr : stdout;

	list_files(out, session, &outcome);
	if (outcome.files.len == 0) {
		if (!session->leaves_changes && outcome.refusals.len == 0)
			fputs("nothing to approve\n", out);
	} else if (request->patch) {
		fprintf(out, "the patch changes %s; give it to 'git apply' in %s\n", files,
			shell_word(arena, patch_base(session->root, arena)));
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

int main(int argc, char **argv)
{
	struct arena *arena = arena_new();
	struct session session = { .request = read_request(argc, argv, arena), .arena = arena };
	struct error err;
	const bool is_done = load(&session, &err) == 0 && plan(&session, &err) == 0 &&
			     carry_out(&session, &err) == 0;
	const int status = is_done ? report(&session) : error_report(&err);

	arena_free(arena);
	return program_finish(status);
}

#include "cmd/ttrun/start.h"

#include <time.h>

#include "advise/learn/learn.h"
#include "approve/approve.h"
#include "base/ascii.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "compare/binary.h"
#include "format/texttest/written_files.h"
#include "run/excerpt.h"

int start_plain_suite(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;

	settings->request.paths = (struct strings){ 0 };
	return plain_add_section(&settings->choice.ids, &settings->request, &settings->typed_test,
				 &settings->plain_keys, settings->arena, err);
}

struct start {
	struct session *session;
	struct arena *arena;
	struct new_test test;
	struct written_files written;
	struct record first, second; /* each has one result; the second's becomes the standards */
};

static void PRINTF_LIKE(2, 3) say(const struct start *start, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	escape_terminal(stdout, slice_of(arena_vprintf(start->arena, format, args)));
	va_end(args);
	putchar('\n');
}

static const char *from_here(const struct start *start, const char *path)
{
	return path_relative(start->arena, path_absolute(start->arena, "."), path);
}

static struct slice text_of(const char *path, struct arena *arena)
{
	struct error unread;
	struct slice text;

	return path && file_view(&text, path, arena, &unread) == 0 ? text : slice_of("");
}

static int run_once(struct record *out, const struct start *start, struct error *err)
{
	if (session_run(start->session, err) < 0 || session_record(out, start->session, err) < 0)
		return -1;
	const struct result *result = out->results.len ? out->results.items[0] : NULL;

	if (!result || result->verdict == VERDICT_BROKEN || result->was_cut_short ||
	    result->has_crashed || result->outputs.len == 0 || !result->sandbox)
		return error_set(err, IN_FILE(start->test.folder),
				 "the test is there, but has no standards: %s",
				 result && result->summary ? result->summary : "it gave no result");
	return 0;
}

/* The first run's file for an output of the second, or NULL. */
static const char *first_file(const struct start *start, const char *stem)
{
	const struct result *first = start->first.results.items[0];
	const struct output *output = result_written(first, stem);

	for (size_t i = 0; i < start->written.len; i++)
		if (start->written.items[i].stem && strcmp(start->written.items[i].stem, stem) == 0)
			return path_join(start->arena, first->sandbox,
					 start->written.items[i].name);
	return output ? output->actual : NULL;
}

/* Whether it has two digits after a colon, or as many digits in a row as 142233 has. */
static bool may_show_clock(struct slice text)
{
	enum { CLOCK_DIGITS = 6 };

	for (size_t i = 0; i < text.len; i++) {
		const size_t digits = slice_leading(slice_skip(text, i), is_digit).len;

		if ((digits >= CLOCK_DIGITS && (i == 0 || text.ptr[i - 1] != '.')) ||
		    (digits == 2 && i > 0 && text.ptr[i - 1] == ':'))
			return true;
		i += digits;
	}
	return false;
}

/* A clock that is printed in whole seconds has to move on before the second run. */
static void wait_for_clock(const struct start *start)
{
	const struct outputs *outputs = &start->first.results.items[0]->outputs;
	const time_t now = time(NULL);
	bool is_needed = false;

	for (size_t i = 0; !is_needed && i < outputs->len; i++)
		is_needed = may_show_clock(text_of(outputs->items[i]->actual, start->arena));
	for (size_t i = 0; !is_needed && i < start->written.len; i++)
		is_needed = start->written.items[i].stem &&
			    may_show_clock(text_of(first_file(start, start->written.items[i].stem),
						   start->arena));
	while (is_needed && time(NULL) == now)
		nanosleep(&(struct timespec){ .tv_nsec = 20000000 }, NULL);
}

/* These runs have no standards on purpose, so the history must not count them. */
static int run_twice(struct start *start, struct error *err)
{
	struct session *session = start->session;
	const char **directory = &session->settings.run.context.directory;

	if (session_load(session, err) < 0 || session_prepare_aside(session, "start", err) < 0 ||
	    run_once(&start->first, start, err) < 0 ||
	    written_files_find(&start->written, &start->test,
			       start->first.results.items[0]->sandbox, start->arena, err) < 0 ||
	    written_files_store(&start->written, &start->test, start->arena, err) < 0)
		return -1;
	wait_for_clock(start);
	*directory = arena_printf(start->arena, "%s-again", *directory);
	if (folder_make(*directory, err) < 0 || session_load(session, err) < 0 ||
	    run_once(&start->second, start, err) < 0)
		return -1;
	for (size_t i = 0; i < start->written.len; i++) {
		struct written_file *file = &start->written.items[i];

		if (file->stem && !result_written(start->second.results.items[0], file->stem))
			*file = (struct written_file){ file->name,
						       .reason =
							       "the second run did not write it" };
	}
	return written_files_store(&start->written, &start->test, start->arena, err);
}

static void show_file(const struct start *start, const char *path)
{
	const struct slice text = text_of(path, start->arena);

	say(start, "%s%s", from_here(start, path),
	    text.len == 0   ? " (empty)" :
	    is_binary(text) ? " (binary)" :
			      ":");
	if (!is_binary(text))
		excerpt_start(stdout, '\t', path);
}

static int store_standards(const struct start *start, struct error *err)
{
	const struct result *result = start->second.results.items[0];
	const struct approval_outcome outcome =
		approve_results(&start->second.results, true, start->arena);

	if (outcome.refusals.len > 0 || outcome.passed_over.len > 0)
		return error_set(err, NOWHERE, "%s",
				 outcome.refusals.len ? outcome.refusals.items[0] :
							outcome.passed_over.items[0]);
	say(start, "Made the test %s, with these standards:", result->id);
	for (size_t i = 0; i < outcome.files.len; i++)
		show_file(start, outcome.files.items[i].path);
	if (result_written(result, "exitcode"))
		say(start,
		    "The program did not exit with status 0, and the test now expects that.");
	if (start->test.input_file) {
		say(start,
		    "All of standard input became the test's input. If it was meant for something else, such as a loop, add '</dev/null'.");
		show_file(start, start->test.input_file);
	}
	return 0;
}

static void mention_written_files(const struct start *start)
{
	enum { MAX_MENTIONED = 10 };
	size_t left_out = 0;

	for (size_t i = 0; i < start->written.len; i++) {
		const struct written_file *file = &start->written.items[i];

		if (file->stem)
			say(start, "%s is compared as %s, by [collate_file] in %s.", file->name,
			    file->stem, from_here(start, start->test.config_file));
		else if (++left_out <= MAX_MENTIONED)
			say(start, "%s is not compared, since %s.", file->name, file->reason);
	}
	if (left_out > MAX_MENTIONED)
		say(start, "Nor are %zu more files.", left_out - MAX_MENTIONED);
}

/* The suite would pass here, and fail in any other clone. */
static void mention_paths(const struct start *start, const struct output *output)
{
	const char *root = start->session->settings.request.root, *program = start->test.program;
	const struct slice text = text_of(output->destination, start->arena);
	const char *path = strlen(root) > 1 && slice_find(text, slice_of(root)) ? root : program;

	if (slice_find(text, slice_of(path)))
		say(start,
		    "%s holds the absolute path %s, so the test may fail in another clone. This rule under [run_dependent_text] hides the folders of all such paths:\n%s:/\\S+/{REPLACE .../}",
		    from_here(start, output->destination), path, output->name);
}

static int offer_rules(const struct start *start, const struct output *output,
		       struct comparer *comparer, struct error *err)
{
	struct arena *arena = start->arena;
	const struct session *session = start->session;
	const struct setting_place place = suite_place_of(session->suite.cases.items[0], output,
							  session->settings.request.root, arena);
	const char *first = first_file(start, output->name);
	struct output_pair pair = { output->name,
				    &output->spec,
				    { first, text_of(first, arena) },
				    { output->actual, text_of(output->actual, arena) },
				    .is_one_build = true };
	struct learned learned;

	if (slice_equal(pair.first.text, pair.other.text))
		return 0;
	if (learn(&learned, &(struct learn_request){ { &pair, 1, 1 }, place }, comparer, arena,
		  err) < 0)
		return -1;
	if (learned.settings.len > 0) {
		say(start,
		    "%s differed between two runs. Add these lines at the end of %s:", output->name,
		    place.where);
		struct placed_proposals placed = { place, learned.settings };

		placed.place.where = "";
		proposed_settings_write(stdout, &(struct proposed_settings){ &placed, 1 }, arena);
	}
	if (learned.outliers.len > 0) {
		say(start,
		    "%s differed between two runs in a way that no rule explains, so the test will fail:",
		    output->name);
		outliers_write(stdout, &learned, place.syntax, arena);
	}
	return 0;
}

static int finish(const struct start *start, struct error *err)
{
	const struct outputs *outputs = &start->second.results.items[0]->outputs;
	struct comparer *comparer = comparer_new_in(start->arena);

	if (store_standards(start, err) < 0)
		return -1;
	mention_written_files(start);
	for (size_t i = 0; i < outputs->len; i++) {
		mention_paths(start, outputs->items[i]);
		if (offer_rules(start, outputs->items[i], comparer, err) < 0)
			return -1;
	}
	say(start,
	    "Check that the standards are right. Then 'ttrun' runs the tests, 'ttapprove' reviews what has changed,");
	say(start, "and 'ttrun --add NAME --run COMMAND...' adds a test.");
	return 0;
}

int start_texttest(struct session *session, struct error *err)
{
	struct settings *settings = &session->settings;
	struct start start = { session, settings->arena };
	const char *root = settings->request.root;

	if ((settings->new_application ?
		     new_test_init(&start.test, root, &settings->typed_test, start.arena, err) :
		     new_test_add(&start.test, root, &settings->typed_test, &settings->texttest,
				  start.arena, err)) < 0)
		return -1;
	settings->request.paths = (struct strings){ 0 };
	strings_add(start.arena, &settings->request.paths, start.test.folder);
	settings->texttest.applications = start.test.application;
	settings->run.retries = 0;
	return run_twice(&start, err) < 0 ? -1 : finish(&start, err);
}

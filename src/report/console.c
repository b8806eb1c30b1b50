#include "report/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "approve/review.h"
#include "base/escape.h"
#include "base/machine.h"
#include "base/plural.h"
#include "report/findings.h"

enum { USUAL_COLUMNS = 80, MAX_GROUPS = 20 };

static const char indent[] = "    ";

struct console {
	struct reporter reporter;
	struct console_settings settings;
	struct arena *arena;
	struct cases running;
	struct failure_groups failures;
	size_t ended, failed;
	double started;
	bool shows_progress;
};

static void erase_progress(struct console *console)
{
	if (console->shows_progress)
		fputs("\r\033[K", stdout);
	console->shows_progress = false;
}

/* It must fit on one line, so an id is cut short and shown in ASCII. */
static void draw_progress(struct console *console)
{
	struct winsize size = { 0 };

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	erase_progress(console);
	int room = (size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1;

	room -= printf("[%zu/%zu, %zu failed, %.0f s]", console->ended,
		       console->settings.case_count, console->failed,
		       clock_seconds() - console->started);
	for (size_t i = 0; i < console->running.len && room-- > 0; i++) {
		putchar(' ');
		for (const char *id = console->running.items[i]->id; *id && room-- > 0; id++)
			putchar(*id >= ' ' && *id <= '~' ? *id : '?');
	}
	console->shows_progress = true;
}

static void on_tick(struct reporter *self)
{
	struct console *console = (struct console *)self;

	if (console->settings.is_live)
		draw_progress(console);
	fflush(stdout);
}

static void on_start(struct reporter *self, const struct test_case *test)
{
	struct console *console = (struct console *)self;

	if (console->settings.is_live)
		VEC_PUSH(console->arena, &console->running, (struct test_case *)test);
}

static void forget(struct cases *running, const struct test_case *test)
{
	size_t kept = 0;

	for (size_t i = 0; i < running->len; i++)
		if (running->items[i] != test)
			running->items[kept++] = running->items[i];
	running->len = kept;
}

static void write_line(const struct console_settings *settings, const struct result *result)
{
	const size_t assertions = result->assertions_passed + result->assertions_failed;

	printf("%s%-6s%s ", verdict_color(settings->palette, result->verdict),
	       verdict_name(result->verdict), settings->palette->reset);
	escape_terminal(stdout, slice_of(result->id));
	if (result->is_flaky)
		printf(" (flaky: passed at attempt %u)", result->attempts);
	if (assertions)
		printf(" (%zu of %zu assertions hold)", result->assertions_passed, assertions);
	if (settings->shows_tolerance && result->verdict == VERDICT_PASS)
		printf(" (uses %.3g%% of its tolerance)", result->tolerance_used * 100);
	if (result->summary) {
		fputs(": ", stdout);
		escape_terminal(stdout, slice_of(result->summary));
	}
	putchar('\n');
}

static void write_hint(const struct palette *palette, const char *label, const char *text)
{
	printf("%s%s%s: ", indent, palette->faint, label);
	escape_terminal(stdout, slice_of(text));
	printf("%s\n", palette->reset);
}

static void write_hints(const struct console_settings *settings, const struct result *result)
{
	struct arena *arena = arena_new();

	if (result->sandbox)
		write_hint(settings->palette, "sandbox", result->sandbox);
	if (settings->rerun)
		write_hint(settings->palette, "rerun",
			   arena_printf(arena, "%s --id %s", settings->rerun,
					shown_word(arena, result->id)));
	arena_free(arena);
}

static bool is_worth_a_line(const struct console_settings *settings, const struct result *result)
{
	if ((!settings->is_live && !settings->is_brief) || settings->is_verbose ||
	    settings->shows_tolerance)
		return true;
	return result->attempts > 0 &&
	       (result->summary || result->is_flaky || result->assertions_passed);
}

static void on_result(struct reporter *self, const struct test_case *test,
		      const struct result *result)
{
	struct console *console = (struct console *)self;
	const struct console_settings *settings = &console->settings;
	const struct findings_style style = { indent, settings->palette, settings->root,
					      settings->is_verbose ? VERDICT_PASS : VERDICT_FAIL,
					      settings->is_verbose ? NULL : &console->failures };

	forget(&console->running, test);
	console->ended++;
	console->failed += result->verdict >= VERDICT_FAIL;
	if (is_worth_a_line(settings, result)) {
		erase_progress(console);
		write_line(settings, result);
		if (result->findings.len > 0 && !settings->is_brief)
			findings_write(stdout, result, &style);
		if (result->verdict >= VERDICT_FAIL && result->attempts > 0 &&
		    !settings->is_brief && !findings_are_all_shown(result, style.shown))
			write_hints(settings, result);
	}
	failures_add(&console->failures, result);
}

struct reporter *console_reporter(const struct console_settings *settings, struct arena *arena)
{
	struct console *console = ARENA_NEW(arena, struct console);

	console->reporter = (struct reporter){ on_start, on_result, on_tick, !settings->is_live };
	console->settings = *settings;
	console->arena = console->failures.arena = arena;
	console->started = clock_seconds();
	return &console->reporter;
}

/* Each follows a count, of one and of more. */
static const char *const notice_wordings[NOTICE_KIND_COUNT][2] = {
	[NOTICE_NOTHING_COMPARED] = { "test checks nothing, since the rules hide all of its standards",
				      "tests check nothing, since the rules hide all of their standards" },
	[NOTICE_UNLISTED_FOLDER] = { "test folder is in no testsuite file, and did not run",
				     "test folders are in no testsuite file, and did not run" },
	[NOTICE_SEVERAL_MATCHES] = { "test has a collate pattern that several files match",
				     "tests have a collate pattern that several files match" },
	[NOTICE_KILLED_PROCESS] = { "test left a process running, which was killed",
				    "tests left processes running, which were killed" },
};

/* `tests` is how many of the results had a notice of this kind. */
static void write_notices(const struct console_settings *settings, enum notice_kind kind,
			  size_t tests)
{
	const struct notices *notices = &settings->notices;
	size_t count = tests;

	for (size_t i = 0; i < notices->len; i++)
		count += notices->items[i].kind == kind;
	if (count == 0)
		return;
	printf("%s%zu %s%s%s\n", settings->palette->notice, count, notice_wordings[kind][count > 1],
	       settings->is_verbose ? "" : " (--verbose says which)", settings->palette->reset);
	for (size_t i = 0; settings->is_verbose && i < notices->len; i++) {
		if (notices->items[i].kind != kind)
			continue;
		fputs(indent, stdout);
		escape_terminal(stdout, slice_of(notices->items[i].subject));
		putchar('\n');
	}
}

static void write_group(const struct failure_group *group, const struct palette *palette, int width,
			struct arena *arena)
{
	printf("%s%*zu test%s%s  ", group->is_noise ? palette->notice : palette->bad, width + 2,
	       group->test_count, group->test_count == 1 ? " " : "s", palette->reset);
	escape_terminal(stdout, slice_of(failure_group_text(group, arena)));
	printf("\n%*s%s", width + 10, "", palette->faint);
	if (group->id)
		printf("change %s in ", id_text(group->id).digits);
	escape_terminal(stdout, slice_of(failure_group_tests(group, arena)));
	printf("%s\n", palette->reset);
}

/* One failure that has just been shown needs no list. */
static void write_groups(const struct console *console)
{
	const struct failure_groups *failures = &console->failures;
	const struct console_settings *settings = &console->settings;
	const size_t shown =
		settings->is_verbose ? failures->len : MIN(failures->len, (size_t)MAX_GROUPS);

	if (failures->test_count < (settings->is_brief ? 1 : 2))
		return;
	failures_sort(failures);
	printf("\n%sFailures by change:%s\n", settings->palette->strong, settings->palette->reset);
	for (size_t i = 0; i < shown; i++)
		write_group(failures->items[i], settings->palette,
			    snprintf(NULL, 0, "%zu", failures->test_count), console->arena);
	if (shown < failures->len)
		printf("  and %s, which --verbose lists\n",
		       counted(console->arena, failures->len - shown, "more change"));
}

void console_clear(struct reporter *console)
{
	erase_progress((struct console *)console);
}

void console_finish(struct reporter *console, const struct run_totals *totals)
{
	const struct console_settings *settings = &((struct console *)console)->settings;
	const struct palette *palette = settings->palette;
	const size_t assertions = totals->assertions_passed + totals->assertions_failed;

	console_clear(console);
	write_groups((struct console *)console);
	fputs(run_status(totals) == STATUS_SAME ? palette->good : palette->bad, stdout);
	totals_write(stdout, totals);
	printf("%s in %.2f s", palette->reset, totals->seconds);
	if (assertions)
		printf("; %zu of %zu assertions hold", totals->assertions_passed, assertions);
	puts(totals->was_interrupted ? "; interrupted" : "");
	for (unsigned kind = 0; kind < NOTICE_KIND_COUNT; kind++)
		write_notices(settings, kind, totals->notices[kind]);
}

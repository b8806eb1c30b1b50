#include "report/tap.h"

#include "base/escape.h"
#include "report/findings.h"

struct tap {
	struct reporter reporter;
	FILE *out;
	const char *root;
	size_t count;
};

/* A # would start a directive, and not every reader knows the backslash that escapes it. */
static void write_text(FILE *out, const char *text)
{
	while (*text) {
		const size_t len = strcspn(text, "#\n");

		escape_terminal(out, (struct slice){ text, len });
		text += len;
		if (*text)
			fprintf(out, "\\x%02x", (unsigned)*text++);
	}
}

static void write_note(FILE *out, const char *label, const char *text)
{
	if (!text)
		return;
	fprintf(out, "# %s", label);
	write_text(out, text);
	fputc('\n', out);
}

static void on_result(struct reporter *self, const struct test_case *test,
		      const struct result *result)
{
	struct tap *tap = (struct tap *)self;
	const enum verdict verdict = result->verdict;
	FILE *out = tap->out;

	(void)test;
	fprintf(out, "%sok %zu - ", verdict <= VERDICT_SKIP ? "" : "not ", ++tap->count);
	write_text(out, result->id);
	if (verdict == VERDICT_SKIP || verdict == VERDICT_KNOWN) {
		fputs(verdict == VERDICT_SKIP ? " # SKIP " : " # TODO ", out);
		write_text(out, result->summary ? result->summary : "");
	}
	fputc('\n', out);
	if (result->is_flaky)
		fprintf(out, "# flaky: passed at attempt %u\n", result->attempts);
	if (verdict >= VERDICT_FAIL) {
		write_note(out, verdict == VERDICT_BROKEN ? "broken: " : "", result->summary);
		findings_write(out, result,
			       &(struct findings_style){ "# ", palette_for(out, COLOR_NEVER),
							 tap->root, VERDICT_FAIL });
		write_note(out, "sandbox: ", result->sandbox);
	}
	fflush(out);
}

struct reporter *tap_reporter(FILE *out, size_t count, const struct strings *problems,
			      const char *root, struct arena *arena)
{
	struct tap *tap = ARENA_NEW(arena, struct tap);

	*tap = (struct tap){
		{ .on_result = on_result, .wants_order = true }, out, root, problems->len > 0
	};
	count += tap->count;
	fprintf(out, "1..%zu%s\n# ttrun\n", count, count ? "" : " # SKIP no test to run");
	if (problems->len > 0)
		fputs("not ok 1 - (tests that were not loaded)\n", out);
	for (size_t i = 0; i < problems->len; i++)
		write_note(out, "", problems->items[i]);
	fflush(out);
	return &tap->reporter;
}

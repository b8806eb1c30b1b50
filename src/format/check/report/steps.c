#include "format/check/report/steps.h"

#include "base/escape.h"
#include "base/utf8.h"
#include "format/check/checks/findings.h"
#include "report/junit.h"

enum { TEXT_COLUMNS = 70, ELLIPSIS_COLUMNS = 3 };

bool tfel_is_command(const struct finding *finding)
{
	return finding->name && slice_starts_with(slice_of(finding->name), "Exec-");
}

bool tfel_is_step(const struct finding *finding)
{
	return tfel_is_command(finding) ||
	       (finding->name && slice_starts_with(slice_of(finding->name), "Compare-"));
}

enum verdict tfel_step_verdict(const struct finding *step)
{
	return finding_is_forgiven(step) ? VERDICT_FAIL : step->verdict;
}

const char *tfel_cause_outside_steps(const struct result *result)
{
	for (size_t i = 0; i < result->findings.len; i++)
		if (tfel_is_step(result->findings.items[i]) &&
		    result->findings.items[i]->verdict == result->verdict)
			return NULL;
	return result->verdict == VERDICT_PASS ? NULL : result->summary;
}

/* The length of the first `*count` characters, and how many of them there are. */
static size_t characters_len(struct slice text, size_t *count)
{
	size_t len = 0, found = 0;

	for (uint32_t code; len < text.len && found < *count; found++) {
		const size_t width = utf8_decode(slice_skip(text, len), &code);

		len += MAX(width, 1);
	}
	*count = found;
	return len;
}

void tfel_write_verdict_line(FILE *out, const char *text, enum verdict verdict,
			     const struct palette *palette)
{
	struct slice shown = slice_of(text);
	size_t columns = TEXT_COLUMNS;

	characters_len(shown, &columns);
	const bool is_cut = columns == TEXT_COLUMNS;

	if (is_cut)
		shown.len = characters_len(shown, &(size_t){ TEXT_COLUMNS - ELLIPSIS_COLUMNS });
	escape_terminal(out, shown);
	fprintf(out, "%s%*s ", is_cut ? "..." : "", (int)(TEXT_COLUMNS - columns), "");
	if (verdict == VERDICT_PASS)
		fprintf(out, "%s[SUCCESS]%s\n", palette->good, palette->reset);
	else if (verdict == VERDICT_SKIP)
		fprintf(out, "%s[SKIPPED]%s\n", palette->notice, palette->reset);
	else
		fprintf(out, "%s[ FAILED]%s\n", palette->bad, palette->reset);
}

static const char *step_text(const struct finding *step, struct arena *arena)
{
	return arena_printf(arena, " Command was : %s%s\n%s%s%s",
			    tfel_is_command(step) ? "" : "Comparing ", step->message,
			    step->detail ? " Message : " : "", step->detail ? step->detail : "",
			    step->detail ? "\n" : "");
}

void tfel_write_checklog(FILE *out, const char *stem, const struct result *result,
			 struct arena *arena)
{
	const char *cause = tfel_cause_outside_steps(result);

	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *finding = result->findings.items[i];

		if (finding_is_warning(finding)) {
			escape_terminal(out, slice_of(arena_printf(arena, " Warning : %s\n",
								   finding->message)));
		} else if (tfel_is_step(finding)) {
			tfel_write_verdict_line(
				out, arena_printf(arena, "%s:%s", stem, finding->name),
				tfel_step_verdict(finding), palette_for(out, COLOR_NEVER));
			escape_terminal(out, slice_of(step_text(finding, arena)));
		}
	}
	if (cause)
		escape_terminal(out, slice_of(arena_printf(arena, "%s\n", cause)));
}

void tfel_write_junit(FILE *out, const char *stem, const struct result *result, struct arena *arena)
{
	const char *cause = tfel_cause_outside_steps(result);
	struct junit_case *tests = ARENA_ARRAY(arena, struct junit_case, result->findings.len + 1);
	size_t count = 0;

	/* tfel-check's report has failures, but no errors. */
	for (size_t i = 0; i < result->findings.len; i++) {
		const struct finding *step = result->findings.items[i];

		if (tfel_is_step(step))
			tests[count++] = (struct junit_case){
				stem, step->name, MIN(tfel_step_verdict(step), VERDICT_FAIL),
				step->seconds, .text = step_text(step, arena)
			};
	}
	if (cause)
		tests[count++] =
			(struct junit_case){ stem, "File", MIN(result->verdict, VERDICT_FAIL),
					     .text = cause };
	junit_write_suite(out, "tfel-check", tests, count);
}

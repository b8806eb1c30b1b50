/* Python and ECMAScript patterns, templates and the prefilter.  Parts: pattern, template, text. */
#include "fuzz.h"

#include "regex/ecmascript.h"
#include "regex/prefilter.h"
#include "regex/template.h"

/* The prefilter may offer too many lines, but never too few. */
static void check_prefilter(const struct regex *regex, struct slice text, struct arena *arena)
{
	uint64_t bits = 0;
	const struct prefilter *prefilter =
		prefilter_new(&(struct sought){ regex }, 1, &bits, arena);
	struct slice line, offered = { 0 };
	struct error err;

	if (bits)
		return;
	struct prefilter_scan *scan = prefilter_scan_new(prefilter, arena);

	prefilter_start(scan, text);
	while (slice_next_line(&text, &line)) {
		const struct slice bare = { line.ptr, line.len - slice_ends_with(line, "\n") };

		if (regex_test(regex, line, &err) <= 0 && regex_test(regex, bare, &err) <= 0)
			continue;
		while (offered.ptr != line.ptr)
			REQUIRE(prefilter_next(scan, &offered, &bits));
	}
}

static void check_template(const struct regex *regex, const char *replacement, struct slice text,
			   struct arena *arena)
{
	struct buffer out = { 0 };
	struct error err;

	/* To replace each match by itself changes nothing. */
	if (!regex_is_literal(regex) &&
	    template_replace(template_compile(regex, "\\g<0>", NOWHERE, arena), text, &out, &err) >=
		    0)
		REQUIRE(slice_equal(buffer_slice(&out), text));
	template_replace(template_compile(regex, replacement, NOWHERE, arena), text, &out, &err);
	buffer_release(&out);
}

static void check_search(const struct regex *regex, struct slice text, struct arena *arena)
{
	const size_t count = regex_group_count(regex) + 1;
	struct slice *groups = ARENA_ARRAY(arena, struct slice, count);
	struct error err;
	const int found = regex_search(regex, text, groups, count, &err);

	REQUIRE(found == regex_test(regex, text, &err));
	for (size_t i = 0; found > 0 && i < count; i++)
		REQUIRE(!groups[i].ptr ||
			(groups[i].ptr >= text.ptr && slice_end(groups[i]) <= slice_end(text)));
	check_prefilter(regex, text, arena);
}

void fuzz(struct slice input, struct arena *arena)
{
	const char *pattern = next_string(&input, arena);
	const char *replacement = next_string(&input, arena);
	const struct slice text = next_part(&input, arena);
	const struct regex *regex, *whole;
	struct error err;

	if (regex_compile_rule(&regex, pattern, NOWHERE, arena, &err) == 0) {
		check_search(regex, text, arena);
		check_template(regex, replacement, text, arena);
	}
	if (regex_compile_anchored(&whole, pattern, REGEX_WHOLE, NOWHERE, arena, &err) == 0 &&
	    regex_test(whole, text, &err) > 0 &&
	    regex_compile(&regex, pattern, NOWHERE, arena, &err) == 0)
		REQUIRE(regex_test(regex, text, &err) != 0);
	if (ecmascript_compile(&regex, pattern, NOWHERE, arena, &err) == 0)
		check_search(regex, text, arena);
}

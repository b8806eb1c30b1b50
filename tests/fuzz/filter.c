/* Rules, and the three ways of filtering, which must agree.  Parts: options, text. */
#include "fuzz.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "diff/scan.h"
#include "filter/trace.h"

static void check_pieces(const struct filter *filter, struct slice text, struct slice expected,
			 struct arena *arena)
{
	struct filter_reader *reader = filter_open(filter, text, arena);
	struct slice piece;
	struct error err;
	int status;

	while ((status = filter_read(reader, &piece, &err)) > 0) {
		REQUIRE(piece.len <= expected.len);
		REQUIRE(slice_equal(piece, (struct slice){ expected.ptr, piece.len }));
		expected = slice_skip(expected, piece.len);
	}
	REQUIRE(status == 0 && expected.len == 0);
}

static void check_trace(const struct filter *filter, struct slice text, struct slice expected,
			struct arena *arena)
{
	struct filter_trace trace;
	struct error err;
	size_t len = 0;

	REQUIRE(filter_trace(&trace, filter, text, arena, &err) == 0);
	REQUIRE(slice_equal(trace.filtered.text, expected));
	REQUIRE(trace.origin_count == count_lines(expected));
	for (size_t i = 0; i < trace.origin_count; i++)
		REQUIRE(trace.origins[i] == NO_ORIGIN || trace.origins[i] < trace.line_count);
	for (size_t i = 0; i < trace.line_count; i++)
		len += trace.lines[i].text.len;
	REQUIRE(len == text.len || len == skip_bom(text).len);
}

static void check_portable(const struct filter_spec *spec, struct slice text, struct slice expected,
			   struct arena *arena)
{
	struct filter *filter;
	struct filtered filtered;
	struct error err;

	setenv("TTKIT_PORTABLE", "1", 1);
	REQUIRE(filter_compile(&filter, spec, arena, &err) == 0);
	REQUIRE(filter_text(&filtered, filter, text, arena, &err) == 0);
	REQUIRE(slice_equal(filtered.text, expected));
	unsetenv("TTKIT_PORTABLE");
}

void fuzz(struct slice input, struct arena *arena)
{
	const struct compare_spec spec = next_spec(&input, arena);
	const struct slice text = next_part(&input, arena);
	struct filter *filter;
	struct filtered filtered;
	struct error err;

	if (filter_compile(&filter, &spec.filter, arena, &err) < 0 ||
	    filter_text(&filtered, filter, text, arena, &err) < 0)
		return;
	check_pieces(filter, text, filtered.text, arena);
	check_trace(filter, text, filtered.text, arena);
	check_portable(&spec.filter, text, filtered.text, arena);
	filter_recognize(filter, filtered.text, arena);
	filter_recognize(NULL, text, arena);
}

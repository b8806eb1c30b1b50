/* The prefilter, with each searcher, against trying every regex on every line. */
#include "unit.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "regex/lines.h"
#include "regex/prefilter.h"

enum { MAX_PATTERNS = 640 };

static const char *const text_pieces[] = {
	"a",	    "b",	"c",	    "ab",   "abc",  "K",	"k",	    "S",
	"s",	    "1",	"23",	    " ",    ":",    "Xy",	"\n",	    "\n",
	"\t",	    "\xc3\xa9", "\xc3\x89", "\xe9", "\xa0", "\xc2\xa0", "\xd9\xa3", "\xe2\x84\xaa",
	"\xc5\xbf",
};

static const char *const pattern_pieces[] = {
	"a",	     "b",
	"ab",	     "abc",
	"k",	     "S",
	"1",	     ":",
	" ",	     "Xy",
	"\xc3\xa9",  "\xc5\xbf",
	"\\d",	     "\\d+",
	"\\w",	     "\\W",
	"\\s",	     "\\S",
	"[a-c]{2}",  "[^a]",
	"[^\\W\\d]", "[\\xe0-\\xff]",
	".",	     "b*",
	"c?",	     "a{2,3}",
	"^",	     "$",
	"\\b",	     "\\n",
	"(ab|c)",    "(Xy|:)+",
	"(a|)",	     "(?=ab)",
	"(?!c)",     "(?<=1)",
	"(?i:ks)",
};

/* In memory of its exact size, so that a sanitizer sees any read past the end. */
static struct slice random_text(uint64_t *seed, const char *const *pieces, size_t choices,
				size_t count, struct arena *arena)
{
	struct buffer text = { 0 };

	while (count-- > 0)
		buffer_add_string(&text, pieces[random_below(seed, choices)]);
	const struct slice copy = {
		memcpy(arena_alloc(arena, text.len, 1), buffer_string(&text), text.len), text.len
	};

	buffer_release(&text);
	return copy;
}

static const struct regex *random_regex(uint64_t *seed, struct arena *arena)
{
	static const char *const flags[] = { "", "", "", "(?i)", "(?a)" };
	const char *flag = flags[random_below(seed, ARRAY_LEN(flags))];
	const struct slice body = random_text(seed, pattern_pieces, ARRAY_LEN(pattern_pieces),
					      1 + random_below(seed, 5), arena);
	const struct regex *regex;
	struct error err;

	assert_succeeds(regex_compile_rule(&regex,
					   arena_printf(arena, "%s%.*s", flag, SLICE_ARG(body)),
					   NOWHERE, arena, &err),
			&err);
	return regex;
}

static bool bit_is_set(const uint64_t *bits, size_t index)
{
	return bits[index / 64] >> index % 64 & 1;
}

/* With `is_exact`, the prefilter may not name a line in vain either. */
static void check_prefilter(const struct sought *sought, size_t count, struct slice text,
			    bool is_exact, struct arena *arena)
{
	uint64_t unsought[MAX_PATTERNS / 64] = { 0 }, bits[MAX_PATTERNS / 64] = { 0 };
	struct prefilter_scan *scan =
		prefilter_scan_new(prefilter_new(sought, count, unsought, arena), arena);
	struct slice found = { 0 }, line;
	struct error err;

	prefilter_start(scan, text);
	bool has_more = prefilter_next(scan, &found, bits);

	while (slice_next_line(&text, &line)) {
		const bool is_found = has_more && found.ptr == line.ptr;

		for (size_t i = 0; i < count; i++) {
			const bool is_named =
				bit_is_set(unsought, i) || (is_found && bit_is_set(bits, i));

			if ((is_exact || !is_named) &&
			    regex_test(sought[i].regex, line, &err) != is_named)
				fail_msg("wrong about regex %zu on \"%.*s\"", i, SLICE_ARG(line));
		}
		if (is_found) {
			assert_int_equal(found.len, line.len);
			memset(bits, 0, sizeof(bits));
			has_more = prefilter_next(scan, &found, bits);
		}
	}
	assert_false(has_more);
}

static void no_matching_line_is_missed(void **state)
{
	uint64_t seed = 1;

	for (int round = 0; round < 400; round++) {
		const size_t count = 1 + random_below(&seed, round % 10 ? 4 : 100);
		const size_t len = random_below(&seed, round % 4 ? 200 : 6000);
		struct sought sought[MAX_PATTERNS];

		for (size_t i = 0; i < count; i++)
			sought[i] = (struct sought){ random_regex(&seed, *state), i };
		check_prefilter(
			sought, count,
			random_text(&seed, text_pieces, ARRAY_LEN(text_pieces), len, *state), false,
			*state);
		arena_reset(*state);
	}
}

/* With so few letters the nibble searcher errs often, and is given up on the way. */
static void literals_are_found_exactly(void **state)
{
	static const char *const letters[] = { "a", "b", "c", "q", "r", "s", "\n" };
	static const size_t counts[] = { 1, 9, 100, MAX_PATTERNS };
	uint64_t seed = 2;

	for (size_t round = 0; round < ARRAY_LEN(counts); round++) {
		struct sought sought[MAX_PATTERNS];

		for (size_t i = 0; i < counts[round]; i++) {
			const struct slice word =
				random_text(&seed, letters, ARRAY_LEN(letters) - 1,
					    2 + random_below(&seed, 9), *state);

			sought[i] =
				(struct sought){ regex_literal(arena_string(*state, word), *state),
						 i };
		}
		check_prefilter(sought, counts[round],
				random_text(&seed, letters, ARRAY_LEN(letters),
					    round < 3 ? 150000 : 9000, *state),
				true, *state);
	}
}

static void line_search_gives_each_matching_line(void **state)
{
	uint64_t seed = 3;
	const struct slice text =
		random_text(&seed, text_pieces, ARRAY_LEN(text_pieces), 20000, *state);

	for (int round = 0; round < 60; round++) {
		const struct regex *regex = random_regex(&seed, *state);
		const enum line_view view = round % 2 ? LINE_CHOMPED : LINE_WITH_END;
		struct line_search *search = line_search_new(regex, text, view, *state);
		struct slice rest = text, line, found, match, found_match;
		struct error err;

		while (slice_next_line(&rest, &line)) {
			line = view == LINE_CHOMPED ? slice_chomp(line) : line;
			if (regex_search(regex, line, &match, 1, &err) == 0)
				continue;
			assert_int_equal(line_search_next(search, &found, &found_match, 1, &err),
					 1);
			assert_memory_equal(&found, &line, sizeof(line));
			assert_memory_equal(&found_match, &match, sizeof(match));
		}
		assert_int_equal(line_search_next(search, &found, NULL, 0, &err), 0);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(no_matching_line_is_missed),
		UNIT_TEST(literals_are_found_exactly),
		UNIT_TEST(line_search_gives_each_matching_line),
	};
	const int failures =
		cmocka_run_group_tests_name("as the processor allows", tests, NULL, NULL);

	setenv("TTKIT_PORTABLE", "1", 1);
	return failures + cmocka_run_group_tests_name("portable", tests, NULL, NULL);
}

#include "table/delimited/split.h"

#include "unit.h"

enum { ROOM = 6 };

static void rows_are_cut_into_fields(void **state)
{
	static const struct {
		char delimiter;
		const char *text, *fields;
	} cases[] = {
		{ ',', "a,b\nc", "a|b|" },
		{ ',', " a , b \r\n", "a|b|" },
		{ ',', "a,,", "a|||" },
		{ ',', "\" a,\" ,\"say \"\"hi\"\"\"", " a,|say \"hi\"|" },
		{ ',', "\"two\r\nlines\",\"\"\"\"\n", "two\nlines|\"|" },
		{ ',', "5\" disk,x", "5\" disk|x|" },
		{ '\t', "a b\t\tc", "a b||c|" },
		{ ' ', "  a   b\tc \"\" \"d e\"  \r\n", "a|b\tc||d e|" },
	};
	struct buffer scratch = { 0 };

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct slice fields[ROOM];
		const struct split split = split_row(slice_of(cases[i].text), cases[i].delimiter,
						     fields, ROOM, &scratch);
		const char *joined = "";

		assert_int_equal(split.fault, SPLIT_OK);
		for (size_t field = 0; field < split.count; field++)
			joined = arena_printf(*state, "%s%.*s|", joined, SLICE_ARG(fields[field]));
		assert_string_equal(joined, cases[i].fields);
	}
	buffer_release(&scratch);
}

static void bad_quotes_are_faults(void **state)
{
	(void)state;
	assert_int_equal(split_count(slice_of("a,\"b\nc"), ',').fault, SPLIT_UNCLOSED_QUOTE);
	assert_int_equal(split_count(slice_of("\"a\"b,c"), ',').fault, SPLIT_TEXT_AFTER_QUOTE);
}

static void assert_splits_equal(struct split a, struct split b)
{
	assert_int_equal(a.fault, b.fault);
	assert_int_equal(a.count, b.count);
	assert_int_equal(a.inner_lines, b.inner_lines);
	assert_ptr_equal(a.next, b.next);
}

static void the_fast_ways_agree_with_the_plain_one(void **state)
{
	static const char bytes[] = "abc123\xe9.,,,;\t\t   \r\n\"";
	struct buffer scratch = { 0 }, plain_scratch = { 0 };
	uint64_t seed = 1;

	for (int round = 0; round < 100000; round++) {
		const size_t len = random_below(&seed, 200);
		const size_t variety = sizeof(bytes) - 1 - random_below(&seed, 3);
		const char delimiter = ",;\t "[random_below(&seed, 4)];
		char *const text = arena_text(*state, len);
		struct slice fields[ROOM], plain_fields[ROOM];

		for (size_t i = 0; i < len; i++)
			text[i] = bytes[random_below(&seed, variety)];
		if (len > 0)
			text[random_below(&seed, len)] = '\n';
		const struct slice row = { text, len };
		const struct split plain =
			split_row_plainly(row, delimiter, plain_fields, ROOM, &plain_scratch);

		assert_splits_equal(split_count(row, delimiter), plain);
		assert_splits_equal(split_row(row, delimiter, fields, ROOM, &scratch), plain);
		for (size_t i = 0; i < MIN(plain.count, (size_t)ROOM); i++)
			assert_true(slice_equal(fields[i], plain_fields[i]));
		arena_reset(*state);
	}
	buffer_release(&scratch);
	buffer_release(&plain_scratch);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(rows_are_cut_into_fields),
		UNIT_TEST(bad_quotes_are_faults),
		UNIT_TEST(the_fast_ways_agree_with_the_plain_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

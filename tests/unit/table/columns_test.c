#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/write.h"
#include "table/columns/columns.h"
#include "unit.h"

/* The legend in <>, then each row as "LINE:", its numbers by value, and other fields in []. */
static const char *describe(struct columns_reader *reader, struct arena *arena)
{
	const struct legend *legend = columns_legend(reader);
	const struct field_row *row;
	struct buffer out = { 0 };
	struct error err;
	int status;

	if (legend)
		buffer_printf(&out, "<%s>%s ", strings_join(arena, &legend->names, "~"),
			      legend->is_data ? "=" : "");
	while ((status = columns_next(&row, reader, &err)) == 0 && row) {
		buffer_printf(&out, "%lu:", row->line);
		for (size_t i = 0; i < row->len; i++)
			if (row->items[i].kind == FIELD_NUMBER)
				buffer_printf(&out, "%g ", row->items[i].number);
			else
				buffer_printf(&out, "[%.*s]", SLICE_ARG(row->items[i].text));
		if (row->decimal_comma.ptr)
			buffer_printf(&out, "comma@%zu ", row->decimal_comma_at);
		buffer_add_string(&out, row->is_ambiguous ? "? " : "");
	}
	buffer_add_string(&out, status < 0 ? err.message : "");
	return buffer_finish(&out, arena).ptr;
}

static const char *read_text(struct slice text, struct arena *arena)
{
	struct columns_reader *reader;
	struct error err;

	if (columns_open_text(&reader, text, "f", arena, &err) < 0)
		return arena_strdup(arena, err.message);
	return describe(reader, arena);
}

static void lines_become_fields(void **state)
{
	static const struct {
		const char *text, *fields;
	} cases[] = {
		{ "\xef\xbb\xbf"
		  "1 2\r\n\r\n# c\n // c\n/* c */\n \n3 /* c */ 4 # c",
		  "1:1 2 7:3 4 " },
		{ ".5 +2. -1E+2 007 1.0D+03 1.0-100 1e-320",
		  "1:0.5 2 -100 7 1000 1e-100 9.99989e-321 " },
		{ "NaN -inf Infinity", "1:nan -inf inf " },
		{ "0\ninfo nano 1e999 1e99999 0x1f 1.#INF 1'000 1\u00a0000",
		  "1:0 2:[info][nano][1e999][1e99999][0x1f][1.#INF]1000 [1\u00a0000]" },
		{ "0\nE=-2 1.5kg a-1 1-2 1.0-10 1.0-100.5",
		  "1:0 2:[E][=]-2 1.5 [kg][a][-]1 1 [-]2 1 [-]10 1 [-]100.5 " },
		{ "0\na::b <= \"x \\\" y\" it's 'open a#b",
		  "1:0 2:[a][::][b][<=][\"x \\\" y\"][it's]['open][a#b]" },
		{ "# c\ns(MPa) a-b \"von Mises\"\n1", "<s(MPa)~a-b~von Mises> 3:1 " },
		{ "t,y;z|w\n1", "<t~,~y~;~z~|~w> 2:1 " },
		{ "0,1.5\n1,2.5", "1:0 [,]1.5 2:1 [,]2.5 " },
		{ "mass 1\nheat 2", "<mass~1>= 2:[heat]2 " },
		{ "t 100\n0 2", "<t~100> 2:0 2 " },
		{ "-1'234.5e-1 1'0'0,2", "1:-123.45 100 [,]2 comma@1 " },
		{ "1\n2 a/*.b", "1:1 2:2 [a][/][*][.][b]" },
		{ "1\n2 /* c", "1:1 f:2: a /* comment is not closed on its line" },
		{ "1 # c\r2\r",
		  "f:1: a CR inside a line; save the file with LF or CRLF line ends" },

		{ "1;2,5", "1:1 [;]2 [,]5 comma@2 " },
		{ "1,5\t2,5e3", "1:1 [,]5 2 [,]5000 comma@0 " },
		{ "7 1.234,5", "1:7 1.234 [,]5 comma@1 " },
		{ "x\n1,5", "<x> 2:1 [,]5 comma@0 " },
		{ "1,05", "1:1 [,]5 comma@0 " },
		{ "1,5", "1:1 [,]5 ? " },
		{ "0.5,0.25\n1,05.5\n1.5,00", "1:0.5 [,]0.25 2:1 [,]5.5 3:1.5 [,]0 " },
		{ "x,y\n1,05", "<x~,~y> 2:1 [,]5 " },
		{ "1,2,3\n1, 2", "1:1 [,]2 [,]3 2:1 [,]2 " },
		{ "0\n(1,2) 3", "1:0 2:[(]1 [,]2 [)]3 " },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++)
		assert_string_equal(read_text(slice_of(cases[i].text), *state), cases[i].fields);
	assert_string_equal(read_text((struct slice){ "\xff\xfe"
						      "1\0\n\0",
						      6 },
				      *state),
			    "f:1: a NUL byte: the file is binary or UTF-16; save it as UTF-8 text");
}

static void names_are_found_whole_or_before_a_mark(void **state)
{
	struct columns_reader *reader;
	struct error err;
	size_t index;

	assert_succeeds(columns_open_text(&reader, slice_of("t(s) t sig(MPa) e[1] e[2] sigma"), "f",
					  *state, &err),
			&err);
	const struct legend *legend = columns_legend(reader);

	assert_true(legend_find(legend, "t", &index) && index == 1);
	assert_true(legend_find(legend, "sig", &index) && index == 2);
	assert_false(legend_find(legend, "e", &index));
	assert_false(legend_find(legend, "sigm", &index));
}

static struct slice random_text(struct arena *arena, uint64_t *seed)
{
	static const char *const pieces[] = { "1",   "2.5", "-", "e",  "+100", " ",
					      "\t",  ",",   ";", "\"", "\\",   "#",
					      "nan", "x",   "(", "\n", "\r\n" };
	const size_t kinds = ARRAY_LEN(pieces) - 2 * random_below(seed, 2); /* or one long line */
	struct buffer text = { 0 };

	for (size_t count = random_below(seed, 150000); count > 0; count--)
		buffer_add_string(&text, pieces[random_below(seed, kinds)]);
	return buffer_finish(&text, arena);
}

static void a_file_in_blocks_reads_as_its_whole_text(void **state)
{
	uint64_t seed = 1;

	for (int i = 0; i < 30; i++) {
		const struct slice text = random_text(*state, &seed);
		struct columns_reader *reader;
		struct error err;
		const int fd = file_scratch(&err);

		assert_succeeds(fd, &err);
		assert_int_equal(write_all(fd, text), 0);
		assert_succeeds(columns_open(&reader, arena_printf(*state, "/proc/self/fd/%d", fd),
					     "f", *state, &err),
				&err);
		assert_string_equal(describe(reader, *state), read_text(text, *state));
		close(fd);
		arena_reset(*state);
	}
}

static void numbers_read_as_the_library_reads_them(void **state)
{
	uint64_t seed = 2;

	for (int i = 0; i < 20000; i++) {
		const char *text = arena_printf(*state, "-%zu.%zue%d", random_below(&seed, 1000),
						random_below(&seed, 1U << 31),
						(int)random_below(&seed, 630) - 330);
		struct columns_reader *reader;
		const struct field_row *row;
		struct error err;

		assert_succeeds(columns_open_text(&reader, slice_of(text), "f", *state, &err),
				&err);
		assert_succeeds(columns_next(&row, reader, &err), &err);
		assert_true(row->len == 1 && row->items[0].number == strtod(text, NULL));
		arena_reset(*state);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(lines_become_fields),
		UNIT_TEST(names_are_found_whole_or_before_a_mark),
		UNIT_TEST(a_file_in_blocks_reads_as_its_whole_text),
		UNIT_TEST(numbers_read_as_the_library_reads_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

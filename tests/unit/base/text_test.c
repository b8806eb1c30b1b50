#include "base/buffer.h"
#include "base/escape.h"
#include "base/map.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/utf8.h"
#include "base/write.h"
#include "unit.h"

static void each_code_point_survives_encoding(void **state)
{
	(void)state;
	for (uint32_t code = 0; code <= 0x10ffff; code++) {
		char bytes[UTF8_MAX_BYTES];
		const size_t len = utf8_encode(code, bytes);
		const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
		uint32_t back;

		assert_int_equal(utf8_decode((struct slice){ bytes, len }, &back),
				 is_surrogate ? 0 : len);
		assert_true(is_surrogate || back == code);
		assert_int_equal(utf8_decode((struct slice){ bytes, len - 1 }, &back), 0);
	}
}

static void only_well_encoded_white_space_is_trimmed(void **state)
{
	(void)state;
	assert_slice_is(trim(slice_of("\x1c \xc2\xa0x y\xe3\x80\x80\r\n")), "x y");
	assert_slice_is(trim(slice_of("\xa0x\xa0")), "\xa0x\xa0");
	assert_slice_is(trim(slice_of("\xc3\xa0")), "\xc3\xa0");
	assert_slice_is(trim(slice_of("\xc0\xa0")), "\xc0\xa0");
}

static void text_stays_text(void **state)
{
	static const struct {
		void (*escape)(FILE *, struct slice);
		const char *text, *expected;
	} cases[] = {
		{ escape_terminal, "a\033[2J\t\xc3\xa9\xff\xc2\x9b\n",
		  "a\\x1b[2J\t\xc3\xa9\\xff\\x9b\n" },
		{ escape_markup, "<a b='\"'>&\x01\xef\xbf\xbf",
		  "&lt;a b=&#39;&quot;&#39;&gt;&amp;\\x01\\uffff" },
		{ escape_json, "</script>\"\\\n\x01\xff",
		  "\"\\u003c/script>\\\"\\\\\\n\\u0001\\ufffd\"" },
	};

	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct memory_stream stream;

		cases[i].escape(memory_stream_open(&stream), slice_of(cases[i].text));
		assert_slice_is(memory_stream_finish(&stream, *state), cases[i].expected);
	}
	assert_string_equal(shell_word(*state, "a:b/c"), "a:b/c");
	assert_string_equal(shell_word(*state, ""), "''");
	assert_string_equal(shell_word(*state, "it's $x"), "'it'\\''s $x'");
}

static void paths_are_cleaned_and_related(void **state)
{
	struct arena *arena = *state;

	assert_string_equal(path_clean(arena, "/a//b/./../../../c/"), "/c");
	assert_string_equal(path_clean(arena, "a/../../b"), "../b");
	assert_string_equal(path_clean(arena, "a/.."), ".");
	assert_string_equal(path_relative(arena, "/a/b/c", "/a/bb"), "../../bb");
	assert_string_equal(path_relative(arena, "/a", "/a"), ".");
	assert_string_equal(path_below("/", "/a"), "a");
	assert_null(path_below("/a", "/ab"));
	assert_true(path_escapes(arena, "a/../.."));
	assert_true(path_escapes(arena, "/a"));
	assert_false(path_escapes(arena, "a/../..b"));
	assert_string_equal(path_suffix("a.d/.hidden"), "");
}

static void the_nearest_word_is_suggested(void **state)
{
	static const char *const known[] = { "timeout", "jobs", "json", NULL };

	assert_string_equal(did_you_mean(*state, "TIMEUOT", known), "; did you mean 'timeout'?");
	assert_string_equal(did_you_mean(*state, "jsno", known), "; did you mean 'json'?");
	assert_string_equal(did_you_mean(*state, "retries", known), "");
}

static void a_map_keeps_all_that_it_is_given(void **state)
{
	struct map map = { 0 };

	for (int i = 0; i < 5000; i++) {
		char *key = arena_printf(*state, "%0*d", i % 400, i);

		map_put(*state, &map, slice_of(key), key);
	}
	for (int i = 0; i < 5000; i++) {
		const char *key = arena_printf(*state, "%0*d", i % 400, i);

		assert_string_equal(map_get(&map, slice_of(key)), key);
		assert_false(map_add(*state, &map, slice_of(key)));
	}
	assert_null(map_get(&map, slice_of("absent")));
}

static void an_error_can_wrap_itself(void **state)
{
	struct error err;

	(void)state;
	error_set(&err, ((struct location){ "a.check", 3, 7 }), "bad '%s'", "x");
	errno = ENOENT;
	error_errno(&err, IN_FILE("outer"), "in %s", err.message);
	assert_string_equal(err.message,
			    "outer: in a.check:3:7: bad 'x': No such file or directory");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(each_code_point_survives_encoding),
		UNIT_TEST(only_well_encoded_white_space_is_trimmed),
		UNIT_TEST(text_stays_text),
		UNIT_TEST(paths_are_cleaned_and_related),
		UNIT_TEST(the_nearest_word_is_suggested),
		UNIT_TEST(a_map_keeps_all_that_it_is_given),
		UNIT_TEST(an_error_can_wrap_itself),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

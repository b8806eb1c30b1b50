#include "base/buffer.h"
#include "number/scan.h"
#include "unit.h"

/* Each case is a line with its numbers in angle brackets. */
static const char *const cases[] = {
	"x = <1>, y=<-2.5e-3>; <+.5> <7.>",
	"<1.0D+03> 1d3 <1.5>e12345 <1.5>e+",
	"<0.3306-117> <0.5><-100> <12.345><-117> <0.3306><-117.5>",
	"0x1f 0X1.8p3 <0>x",
	"v2.4.1 10.0.0.1 .1.2 <1.5>.",
	"2024-01-31 1-2 <1><-2.5> <1><-2e3> <1><-2>j 1-2<-3.5>",
	"<nan> <-NaN> <nan(ind)> <inf> <-Infinity> info nano _inf <nan>(a)b",
	"M<10> Y<.500> x<-2> run_7 flow_0.1 USD<12.500> bus.1 step12 crate-7",
	"<4.5>kg <1.12>eV <2.500>. <1>..<5>",
	"<-1.5><-2.5> <1.00><-2.00> <1.5><+2.5>j <12>:<30> <1>/<2>",
	"<3>,05 <3>,<5> <3>,<0> <3>,<05.5> a,05",
	"00501 -007 <0> <00.5> <12>:<30>:<05> <05>:<30>",
	"73019482216604ab7c 3e5a91f 1234567f a1234567 A-123456 123456789012XK 1234-ABCD-5678",
	"550e8400-e29b-41d4-a716-446655440000 12345678-e29b-41d4-a716-a46bbbbbbbbb",
	"<1500000>kg <123456789>ns <10>-fold 0m<1.234>s <1e-5>m2 <4.5>m2",
	"20260301 202603011200 20260301120000.25 20260301T120000Z <20261301> <20260301.5>",
	"2026/10/11 1/3/2026 <1>/<2>/<3> <1000>/<10>/<20>",
	"v1.10 V2 python3.10 gcc-12.1 Version: 1.10 \"version\": \"2.5\" conversion <1.10> v<1.2345>",
	"\033[1;32m<0.51>\033(B\033[m<1e-17> \033[38;5;196m<-2>",
	"<2.0> <- 0.5>i <1> <+  2e-3>im <3> - <4> <5> - <6>in",
};

static void finds_quantities_and_leaves_labels(void **state)
{
	for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
		struct buffer plain = { 0 }, marked = { 0 };
		struct decimal number;

		for (const char *at = cases[i]; *at; at++)
			if (*at != '<' && *at != '>')
				buffer_add_char(&plain, *at);
		const struct slice line = buffer_finish(&plain, *state);
		struct number_scanner scanner = number_scanner_for(line);
		const char *done = line.ptr;

		while (scan_number(&scanner, &number)) {
			buffer_add(&marked, slice_between(done, number.text.ptr));
			buffer_printf(&marked, "<%.*s>", SLICE_ARG(number.text));
			done = slice_end(number.text);
		}
		buffer_add_string(&marked, done);
		assert_slice_is(buffer_finish(&marked, *state), cases[i]);
	}
}

static void a_cell_is_a_quantity_if_text_would_read_it_as_one(void **state)
{
	static const char *const pieces[] = {
		"0", "1",   "20260301", "120000", ".",	 "3306", "-",
		"+", "117", "e",	"D",	  "nan", "inf",	 "x"
	};
	uint64_t seed = 1;
	size_t quantities = 0;

	for (size_t round = 0; round < 100000; round++) {
		struct buffer made = { 0 };
		struct decimal whole, scanned;

		for (size_t left = 1 + round % 5; left > 0; left--)
			buffer_add_string(&made, pieces[random_below(&seed, ARRAY_LEN(pieces))]);
		const struct slice cell = buffer_finish(&made, *state);
		struct number_scanner scanner = number_scanner_for(cell);
		const bool expected =
			scan_number(&scanner, &scanned) && scanned.text.len == cell.len;

		if (parse_quantity(&whole, cell) != expected)
			fail_msg("%s", cell.ptr);
		assert_true(!expected || whole.scale == scanned.scale);
		quantities += expected;
		arena_reset(*state);
	}
	assert_true(quantities > 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(finds_quantities_and_leaves_labels),
		UNIT_TEST(a_cell_is_a_quantity_if_text_would_read_it_as_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

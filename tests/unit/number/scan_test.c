#include "base/buffer.h"
#include "number/scan.h"
#include "unit.h"

/* Each case is a line with its numbers in angle brackets. */
static const char *const cases[] = {
	"x = <1>, y=<-2.5e-3>; <+.5> <7.>",
	"<1.0D+03> <1>d3 <1.5>e12345 <1.5>e+",
	"<0.3306-117> <0.5><-100> <12.345><-117> <0.3306><-117.5>",
	"0x1f 0X1.8p3 <0>x",
	"v2.4.1 10.0.0.1 .1.2 <1.5>.",
	"2024-01-31 1-2 <1><-2.5> <1><-2e3> <1><-2>j 1-2<-3.5>",
	"<nan> <-NaN> <nan(ind)> <inf> <-Infinity> info nano _inf <nan>(a)b",
	"M<10> Y<.500> x<-2> run_7 flow_0.1 USD<12.500> bus.1 step12 crate-7",
	"<4.5>kg <1.12>eV <2.500>. <1>..<5>",
	"<-1.5><-2.5> <1.00><-2.00> <1.5><+2.5>j <12>:<30> <1>/<2>",
	"<3>,05 <3>,<5> <3>,<0> <3>,<05.5> a,<05>",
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

int main(void)
{
	const struct CMUnitTest tests[] = { UNIT_TEST(finds_quantities_and_leaves_labels) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}

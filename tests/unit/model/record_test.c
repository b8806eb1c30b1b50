#include <math.h>

#include "model/record.h"
#include "unit.h"

static const struct record here = { .directory = "/runs/one", .root = "/suite" };
static const struct record moved = { .directory = "/elsewhere", .root = "/clone" };
static struct error err;

/* Format 1, as released.  It must stay readable. */
static const char stored[] =
	"{\"id\":\"app:a\\\",\\\"verdict\\\":\\\"pass\xff\",\"verdict\":\"fail\",\"attempts\":2,"
	"\"format\":\"texttest\",\"seconds\":0.5,\"sandbox\":\"$RUN/app/a\","
	"\"outputs\":[{\"name\":\"stdout\",\"state\":\"differs\",\"standard\":\"$ROOT/a/stdout.app\","
	"\"standard_hash\":18446744073709551615,\"absence_text\":\"\",\"spec\":{\"filter\":{"
	"\"run_dependent\":[{\"text\":\"^pid\",\"at\":{\"file\":\"/etc/rules\",\"line\":4}}]},"
	"\"relative\":{\"text\":\"1e-6\"},\"keys\":[\"id\"]}}],"
	"\"findings\":[{\"verdict\":\"fail\",\"message\":\"stdout differs\",\"output\":1,"
	"\"series\":{\"points\":[null,{\"x\":2.0,\"y\":NaN}]}}],"
	"\"values\":[{\"name\":\"zero\"}]}\n";

static void a_stored_result_opens_whole_where_it_was_moved(void **state)
{
	struct result *result;

	assert_succeeds(record_decode(&result, &moved, slice_of(stored), *state, &err), &err);
	const struct output *output = result->outputs.items[0];
	const struct finding *finding = result->findings.items[0];

	assert_string_equal(result->id, "app:a\",\"verdict\":\"pass\xff");
	assert_string_equal(result->sandbox, "/elsewhere/app/a");
	assert_string_equal(output->standard, "/clone/a/stdout.app");
	assert_true(output->standard_hash == UINT64_MAX);
	assert_string_equal(output->spec.filter.run_dependent.items[0].at.file, "/etc/rules");
	assert_ptr_equal(finding->output, output);
	assert_true(finding->series->points.len == 2 && isnan(finding->series->points.items[1].y));
	assert_non_null(result_value(result, "zero"));
}

static void writing_gives_what_was_read(void **state)
{
	struct buffer line = { 0 };
	struct result *result;

	assert_succeeds(record_decode(&result, &here, slice_of(stored), *state, &err), &err);
	record_encode(&line, &here, result);
	/* Format 1 spelt an empty point and a whole number in other ways. */
	const char *points = strstr(stored, "[null,");

	assert_slice_is(buffer_finish(&line, *state),
			arena_printf(*state, "%.*s[{},{\"x\":2%s", (int)(points - stored), stored,
				     strstr(points, ",\"y\"")));
}

static void a_header_agrees_with_decoding(void **state)
{
	struct result_header header;

	(void)state;
	assert_true(record_peek(&header, slice_of(stored)));
	assert_true(header.verdict == VERDICT_FAIL && header.was_attempted);
	assert_true(slice_ends_with(header.key, "pass\xff"));
}

static void damage_is_refused_or_harmless(void **state)
{
	uint64_t seed = 1;

	for (int round = 0; round < 5000; round++) {
		char *line = arena_strdup(*state, stored);
		struct result *result;

		line[random_below(&seed, sizeof(stored) - 1)] =
			"\"{}[],:0x"[random_below(&seed, 9)];
		if (record_decode(&result, &here, slice_of(line), *state, &err) == 0)
			assert_int_equal(result->verdict, VERDICT_FAIL);
		else
			assert_non_null(strstr(err.message, "ttkit-record.jsonl: damaged result"));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(a_stored_result_opens_whole_where_it_was_moved),
		UNIT_TEST(writing_gives_what_was_read),
		UNIT_TEST(a_header_agrees_with_decoding),
		UNIT_TEST(damage_is_refused_or_harmless),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "report/json_lines.h"

#include <math.h>

#include "base/escape.h"

struct json_lines {
	struct reporter reporter;
	FILE *out;
};

static void put_text(FILE *out, const char *key, const char *text)
{
	if (!text)
		return;
	fprintf(out, ", \"%s\": ", key);
	escape_json(out, slice_of(text));
}

static void put_finding(FILE *out, const struct finding *finding)
{
	fprintf(out, "{\"result\": \"%s\"", verdict_name(finding->verdict));
	put_text(out, "name", finding->name);
	put_text(out, "message", finding->message);
	put_text(out, "file", finding->at.file);
	if (finding->at.line)
		fprintf(out, ", \"line\": %lu", finding->at.line);
	put_text(out, "reason", finding->reason);
	put_text(out, "detail", finding->detail);
	put_text(out, "advice", finding->advice);
	fputc('}', out);
}

static void put_value(FILE *out, const struct value *value)
{
	escape_json(out, slice_of(value->name));
	fputs(": ", out);
	if (value->text)
		escape_json(out, slice_of(value->text));
	else
		fprintf(out, isfinite(value->number) ? "%.17g" : "\"%g\"", value->number);
}

static void put_lists(FILE *out, const struct result *result)
{
	for (size_t i = 0; i < result->findings.len; i++) {
		fputs(i ? ", " : ", \"findings\": [", out);
		put_finding(out, result->findings.items[i]);
	}
	if (result->findings.len)
		fputc(']', out);
	for (size_t i = 0; i < result->values.len; i++) {
		fputs(i ? ", " : ", \"values\": {", out);
		put_value(out, &result->values.items[i]);
	}
	if (result->values.len)
		fputc('}', out);
}

static void on_result(struct reporter *self, const struct test_case *test,
		      const struct result *result)
{
	FILE *out = ((struct json_lines *)self)->out;

	(void)test;
	fputs("{\"id\": ", out);
	escape_json(out, slice_of(result->id));
	fprintf(out, ", \"result\": \"%s\", \"seconds\": %.6f, \"attempts\": %u",
		verdict_name(result->verdict), result->seconds, result->attempts);
	if (result->is_flaky)
		fputs(", \"flaky\": true", out);
	put_text(out, "summary", result->summary);
	put_text(out, "sandbox", result->sandbox);
	if (result->assertions_passed || result->assertions_failed)
		fprintf(out, ", \"assertions\": {\"passed\": %zu, \"failed\": %zu}",
			result->assertions_passed, result->assertions_failed);
	if (result->tolerance_used > 0 && isfinite(result->tolerance_used))
		fprintf(out, ", \"tolerance_used\": %g", result->tolerance_used);
	put_lists(out, result);
	fputs("}\n", out);
	fflush(out);
}

struct reporter *json_lines_reporter(FILE *out, struct arena *arena)
{
	struct json_lines *self = ARENA_NEW(arena, struct json_lines);

	*self = (struct json_lines){ { .on_result = on_result }, out };
	return &self->reporter;
}

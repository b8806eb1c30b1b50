#include "report/json_lines.h"

#include <math.h>

#include "base/json_writer.h"

struct json_lines {
	struct reporter reporter;
	struct json json;
};

static void write_findings(struct json *json, const struct findings *findings)
{
	json_open(json, "findings", '[');
	for (size_t i = 0; i < findings->len; i++) {
		const struct finding *finding = findings->items[i];

		json_open(json, NULL, '{');
		json_string(json, "result", verdict_name(finding->verdict));
		json_string(json, "name", finding->name);
		json_string(json, "message", finding->message);
		json_string(json, "file", finding->at.file);
		if (finding->at.line)
			json_count(json, "line", finding->at.line);
		json_string(json, "reason", finding->reason);
		json_string(json, "detail", finding->detail);
		json_string(json, "advice", finding->advice);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_values(struct json *json, const struct values *values)
{
	json_open(json, "values", '{');
	for (const struct value *value = values->items; value < values->items + values->len;
	     value++)
		if (value->text)
			json_string(json, value->name, value->text);
		else
			json_number(json, value->name, value->number, JSON_EXACT);
	json_close(json, '}');
}

static void on_result(struct reporter *self, const struct test_case *test,
		      const struct result *result)
{
	struct json *json = &((struct json_lines *)self)->json;

	(void)test;
	json_open(json, NULL, '{');
	json_string(json, "id", result->id);
	json_string(json, "result", verdict_name(result->verdict));
	json_literal(json, "seconds", "%.6f", result->seconds);
	json_count(json, "attempts", result->attempts);
	json_flag(json, "flaky", result->is_flaky);
	json_string(json, "summary", result->summary);
	json_string(json, "sandbox", result->sandbox);
	if (result->assertions_passed || result->assertions_failed)
		json_literal(json, "assertions", "{\"passed\": %zu, \"failed\": %zu}",
			     result->assertions_passed, result->assertions_failed);
	if (result->tolerance_used > 0 && isfinite(result->tolerance_used))
		json_number(json, "tolerance_used", result->tolerance_used, JSON_ROUNDED);
	if (result->commands.len)
		json_strings(json, "commands", &result->commands);
	if (result->findings.len)
		write_findings(json, &result->findings);
	if (result->values.len)
		write_values(json, &result->values);
	json_end_line(json);
	fflush(json->out);
}

struct reporter *json_lines_reporter(FILE *out, struct arena *arena)
{
	struct json_lines *self = ARENA_NEW(arena, struct json_lines);

	*self = (struct json_lines){ { .on_result = on_result },
				     { out, .is_spaced = true, .nan = "\"nan\"",
				       .infinity = "\"inf\"", .minus_infinity = "\"-inf\"" } };
	return &self->reporter;
}

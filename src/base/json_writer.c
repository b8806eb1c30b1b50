#include "base/json_writer.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/escape.h"

static FILE *start_value(struct json *json, const char *key)
{
	if (json->needs_comma)
		fputs(json->is_spaced ? ", " : ",", json->out);
	if (key) {
		escape_json(json->out, slice_of(key));
		fputs(json->is_spaced ? ": " : ":", json->out);
	}
	json->needs_comma = true;
	return json->out;
}

void json_open(struct json *json, const char *key, char bracket)
{
	fputc(bracket, start_value(json, key));
	json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
	fputc(bracket, json->out);
	json->needs_comma = true;
}

void json_end_line(struct json *json)
{
	fputs("}\n", json->out);
	json->needs_comma = false;
}

void json_slice(struct json *json, const char *key, struct slice text)
{
	FILE *out = start_value(json, key);

	if (json->keeps_bytes)
		escape_json_bytes(out, text);
	else if (json->has_surrogates)
		escape_json_surrogates(out, text);
	else
		escape_json(out, text);
}

void json_string(struct json *json, const char *key, const char *text)
{
	const size_t len = text ? strlen(text) : 0;
	struct buffer cut = { 0 };

	if (json->max_bytes && len > json->max_bytes) {
		size_t kept = json->max_bytes;

		while (kept > 0 && (text[kept] & 0xc0) == 0x80)
			kept--;
		buffer_printf(&cut, "%.*s... (%zu more bytes are left out)", (int)kept, text,
			      len - kept);
		json_slice(json, key, buffer_slice(&cut));
		buffer_release(&cut);
	} else if (text) {
		json_slice(json, key, (struct slice){ text, len });
	} else if (json->writes_null) {
		fputs("null", start_value(json, key));
	}
}

void json_strings(struct json *json, const char *key, const struct strings *texts)
{
	json_open(json, key, '[');
	for (size_t i = 0; i < texts->len; i++)
		json_string(json, NULL, texts->items[i]);
	json_close(json, ']');
}

void json_count(struct json *json, const char *key, size_t count)
{
	fprintf(start_value(json, key), "%zu", count);
}

void json_number(struct json *json, const char *key, double number, int max_digits)
{
	const char *word = isnan(number) ? json->nan :
			   number > 0	 ? json->infinity :
					   json->minus_infinity;
	char text[32];

	for (int digits = MIN(max_digits, DBL_DIG); digits <= max_digits; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, number);
		if (strtod(text, NULL) == number)
			break;
	}
	fputs(isfinite(number) ? text : word ? word : "null", start_value(json, key));
}

void json_flag(struct json *json, const char *key, bool is_set)
{
	if (is_set)
		fputs("true", start_value(json, key));
}

void json_literal(struct json *json, const char *key, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vfprintf(start_value(json, key), format, args);
	va_end(args);
}

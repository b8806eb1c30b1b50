#include "table/json.h"

#include <math.h>

#include "base/escape.h"
#include "base/write.h"
#include "number/decimal.h"

/* YAML's .5, 1. and 01.5 get the zeros that JSON wants, and keep their value. */
static void write_respelt(FILE *out, const struct decimal *number)
{
	const struct slice exponent =
		slice_between(slice_end(number->body), slice_end(number->text));
	struct slice whole, fraction;

	slice_cut(number->body, '.', &whole, &fraction);
	while (slice_starts_with(whole, "0"))
		whole = slice_skip(whole, 1);
	fprintf(out, "%s%s%.*s.%.*s%s", number->is_negative ? "-" : "", whole.len > 0 ? "" : "0",
		SLICE_ARG(whole), SLICE_ARG(fraction), fraction.len > 0 ? "" : "0");
	if (exponent.len > 0)
		fprintf(out, "e%.*s", SLICE_ARG(slice_skip(exponent, 1)));
}

static void write_number(FILE *out, const struct tree *number)
{
	const struct slice text = slice_skip(number->text, slice_starts_with(number->text, "+"));
	struct decimal decimal;

	if (json_is_bare_value(text))
		fputs(text.ptr, out);
	else if (decimal_parse(&decimal, number->text) && decimal.kind == DECIMAL_FINITE)
		write_respelt(out, &decimal);
	else if (isfinite(number->number))
		fprintf(out, "%.16e", number->number);
	else
		fputs(isnan(number->number) ? "NaN" :
		      number->number < 0    ? "-Infinity" :
					      "Infinity",
		      out);
}

static void write_tree(FILE *out, const struct tree *tree);

static void write_container(FILE *out, const struct tree *tree)
{
	fputc(tree->kind == TREE_MAP ? '{' : '[', out);
	for (size_t i = 0; i < tree->len; i++) {
		fputs(i > 0 ? ", " : "", out);
		if (tree->items[i].key) {
			escape_json(out, tree->items[i].key->text);
			fputs(": ", out);
		}
		write_tree(out, tree->items[i].value);
	}
	fputc(tree->kind == TREE_MAP ? '}' : ']', out);
}

static void write_tree(FILE *out, const struct tree *tree)
{
	if (!tree_is_scalar(tree))
		write_container(out, tree);
	else if (tree_is_number(tree))
		write_number(out, tree);
	else if (tree->kind == TREE_STRING)
		escape_json(out, tree->text);
	else
		fputs(tree->kind == TREE_NULL ? "null" : tree->number != 0 ? "true" : "false", out);
}

const char *json_text(struct arena *arena, const struct tree *tree)
{
	struct memory_stream stream;

	write_tree(memory_stream_open(&stream), tree);
	return memory_stream_finish(&stream, arena).ptr;
}

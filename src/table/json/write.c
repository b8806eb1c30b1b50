#include "table/json.h"

#include <math.h>

#include "base/json_writer.h"
#include "base/write.h"
#include "number/decimal.h"

/* YAML's .5, 1. and 01.5 get the zeros that JSON wants, and keep their value. */
static void write_respelt(struct json *json, const char *key, const struct decimal *number)
{
	const struct slice exponent =
		slice_between(slice_end(number->body), slice_end(number->text));
	struct slice whole, fraction;

	slice_cut(number->body, '.', &whole, &fraction);
	while (slice_starts_with(whole, "0"))
		whole = slice_skip(whole, 1);
	json_literal(json, key, "%s%s%.*s.%.*s%s%s%.*s", number->is_negative ? "-" : "",
		     whole.len > 0 ? "" : "0", SLICE_ARG(whole), SLICE_ARG(fraction),
		     fraction.len > 0 ? "" : "0", exponent.len > 0 ? "e" : "",
		     SLICE_ARG(slice_skip(exponent, exponent.len > 0)));
}

static void write_number(struct json *json, const char *key, const struct tree *number)
{
	const struct slice text = slice_skip(number->text, slice_starts_with(number->text, "+"));
	struct decimal decimal;

	if (json_is_bare_value(text))
		json_literal(json, key, "%s", text.ptr);
	else if (decimal_parse(&decimal, number->text) && decimal.kind == DECIMAL_FINITE)
		write_respelt(json, key, &decimal);
	else if (isfinite(number->number))
		json_literal(json, key, "%.16e", number->number);
	else
		json_number(json, key, number->number, JSON_EXACT);
}

static void write_tree(struct json *json, const char *key, const struct tree *tree)
{
	if (!tree_is_scalar(tree)) {
		json_open(json, key, tree->kind == TREE_MAP ? '{' : '[');
		for (size_t i = 0; i < tree->len; i++)
			write_tree(json, tree->items[i].key ? tree->items[i].key->text.ptr : NULL,
				   tree->items[i].value);
		json_close(json, tree->kind == TREE_MAP ? '}' : ']');
	} else if (tree_is_number(tree)) {
		write_number(json, key, tree);
	} else if (tree->kind == TREE_STRING) {
		json_slice(json, key, tree->text);
	} else {
		json_literal(json, key,
			     tree->kind == TREE_NULL ? "null" :
			     tree->number != 0	     ? "true" :
						       "false");
	}
}

const char *json_text(struct arena *arena, const struct tree *tree)
{
	struct memory_stream stream;

	write_tree(&(struct json){ memory_stream_open(&stream), .is_spaced = true, .nan = "NaN",
				   .infinity = "Infinity", .minus_infinity = "-Infinity" },
		   NULL, tree);
	return memory_stream_finish(&stream, arena).ptr;
}

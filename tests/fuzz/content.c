/* Each format that is text, and VTK.  Parts: the format's name, options, standard, actual. */
#include "fuzz.h"

#include "base/write.h"
#include "table/columns/columns.h"
#include "table/json.h"
#include "table/read.h"
#include "table/yaml.h"

static void require_same(const struct tree *a, const struct tree *b, struct arena *arena)
{
	const struct comparison request = { &(struct compare_spec){ .format = "json" },
					    { "a", slice_of(json_text(arena, a)) },
					    { "b", slice_of(json_text(arena, b)) } };
	struct difference difference;
	struct error err;

	REQUIRE(compare(&difference, comparer_new_in(arena), &request, arena, &err) == 0);
	REQUIRE(difference.same);
}

/* What is written reads back the same. */
static void check_writing(const struct tree *tree, struct arena *arena)
{
	struct memory_stream stream;
	const struct tree *again;
	struct error err;
	const int status = yaml_write(memory_stream_open(&stream), tree, &err);
	const struct slice yaml = memory_stream_finish(&stream, arena);

	REQUIRE(json_read(&again, slice_of(json_text(arena, tree)), NOWHERE, arena, &err) == 0);
	if (status < 0)
		return;
	require_same(tree, again, arena);
	REQUIRE(yaml_read(&again, yaml, NOWHERE, arena, &err) == 0);
	require_same(tree, again, arena);
}

static void check_rows(const struct table *table)
{
	struct row row;

	row_init(&row, table);
	for (size_t i = 0; i < table->row_count; i++) {
		row_load(&row, i);
		table_row_location(table, i);
		for (size_t j = 0; j < table->column_count; j++)
			row_cell(&row, &table->columns[j]);
	}
	row_release(&row);
}

static void check_columns(struct slice text, struct arena *arena)
{
	struct columns_reader *reader;
	const struct field_row *row;
	struct error err;

	if (columns_open_text(&reader, text, "data", arena, &err) < 0)
		return;
	const struct legend *legend = columns_legend(reader);

	while (columns_next(&row, reader, &err) == 0 && row) {
		for (size_t i = 0; legend && i < legend->names.len; i++) {
			const struct cell_place place = legend_place(legend, i);
			const struct field_span span = columns_cell(row, &place);

			REQUIRE(span.count == 0 || span.first + span.count <= row->len);
		}
	}
}

static void check_reading(enum format format, struct slice text, struct arena *arena)
{
	struct content content;
	struct error err;

	if (format == FORMAT_COLUMNS)
		check_columns(text, arena);
	if (content_read(&content, format, "data", text, arena, &err) < 0)
		return;
	if (content.table)
		check_rows(content.table);
	/* A lone surrogate cannot be written. */
	if (strcasestr(arena_string(arena, text), "\\ud"))
		return;
	for (size_t i = 0; i < content.documents.len; i++)
		check_writing(content.documents.items[i], arena);
}

void fuzz(struct slice input, struct arena *arena)
{
	const enum format format = format_named(next_string(&input, arena));
	struct compare_spec spec = next_spec(&input, arena);
	const struct slice standard = next_part(&input, arena), actual = next_part(&input, arena);
	struct comparison request = { &spec, { "standard", standard }, { "actual", actual } };
	struct comparer *comparer = comparer_new_in(arena);
	struct difference difference;
	struct error err;

	if (format == FORMAT_NONE || (is_binary_format(format) && format != FORMAT_VTK))
		return;
	spec.format = format_name(format);
	check_reading(format, standard, arena);
	if (compare(&difference, comparer, &request, arena, &err) == 0) {
		const bool same = difference.same;

		show_difference(&difference, arena);
		request.verdict_only = true;
		REQUIRE(compare(&difference, comparer, &request, arena, &err) < 0 ||
			difference.same == same);
	}
	request.actual = request.standard;
	REQUIRE(compare(&difference, comparer, &request, arena, &err) < 0 || difference.same);
}

#include "table/columns/column_table.h"

#include "table/columns/columns.h"
#include "table/delimited/csv.h"
#include "table/delimited/text_rows.h"

/* The rows are written again as TSV, each on the line that it came from. */
struct rewriting {
	struct buffer text;
	unsigned long line;
	size_t width; /* of the first row */
};

static void add_field(struct buffer *text, const struct column_field *field)
{
	char digits[NUMBER_TEXT_SIZE];
	struct decimal decimal;

	/* Column text has spellings of its own, such as 1.0-100. */
	if (field->kind == FIELD_NUMBER && !parse_quantity(&decimal, field->text)) {
		buffer_add_string(text, shortest_text(digits, DATATYPE_FLOAT64, field->number));
	} else if (field->kind == FIELD_NUMBER) {
		buffer_add(text, field->text);
	} else {
		buffer_add_char(text, '"');
		for (size_t i = 0; i < field->text.len; i++) {
			if (field->text.ptr[i] == '"')
				buffer_add_char(text, '"');
			buffer_add_char(text, field->text.ptr[i]);
		}
		buffer_add_char(text, '"');
	}
}

static int rewrite_rows(struct rewriting *into, struct columns_reader *reader, const char *path,
			struct error *err)
{
	for (;;) {
		const struct field_row *row;

		if (columns_next(&row, reader, err) < 0)
			return -1;
		if (!row)
			return 0;
		if (row->decimal_comma.len > 0)
			return error_set(
				err, AT_LINE(path, row->line),
				"'%.*s' may have a decimal comma; write a point, or use the csv format",
				SLICE_ARG(row->decimal_comma));
		for (; into->line < row->line; into->line++)
			buffer_add_char(&into->text, '\n');
		for (size_t i = 0; i < row->len; i++) {
			if (i > 0)
				buffer_add_char(&into->text, '\t');
			add_field(&into->text, &row->items[i]);
		}
		if (into->width == 0)
			into->width = row->len;
	}
}

/* A legend that does not name each column is a title. */
static int name_columns(struct table *table, const struct legend *legend, size_t width,
			struct arena *arena, struct error *err)
{
	struct tree *const meta = tree_new(arena, TREE_MAP);
	struct slice *names = NULL;

	table->meta = meta;
	if (legend && (width == 0 || legend->names.len == width)) {
		width = legend->names.len;
		names = ARENA_ARRAY(arena, struct slice, width);
		for (size_t i = 0; i < width; i++)
			names[i] = slice_of(legend->names.items[i]);
	} else if (legend) {
		tree_set(arena, meta, "title",
			 tree_new_string(arena, strings_join(arena, &legend->names, " ")));
	}
	if (width == 0)
		return error_set(err, IN_FILE(table->path), "the file has no legend and no rows");
	return name_untyped_columns(table, names, width, arena, err);
}

int column_table_read(struct table *out, struct slice text, const char *path, struct arena *arena,
		      struct error *err)
{
	struct rewriting rewriting = { .line = 1 };
	struct columns_reader *reader;

	*out = (struct table){ path };
	if (columns_open_text(&reader, text, path, arena, err) < 0)
		return -1;
	const int result = rewrite_rows(&rewriting, reader, path, err);
	const struct text_cursor body = { buffer_finish(&rewriting.text, arena), 1 };

	if (result < 0 ||
	    name_columns(out, columns_legend(reader), rewriting.width, arena, err) < 0)
		return -1;
	return text_rows_find(out, body, (struct dialect){ '\t' }, NULL, arena, err) ? 0 : -1;
}

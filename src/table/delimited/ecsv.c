#include "table/delimited/ecsv.h"

#include "base/utf8.h"
#include "table/delimited/ecsv_cells.h"
#include "table/delimited/text_rows.h"
#include "table/yaml.h"

#define SIGNATURE "# %ECSV"

bool is_ecsv(struct slice text)
{
	return slice_starts_with(skip_bom(text), SIGNATURE);
}

static int take_version(struct text_cursor *cursor, const char *path, struct error *err)
{
	struct slice line;

	if (!is_ecsv(cursor->rest) || !slice_next_line(&cursor->rest, &line))
		return error_set(err, AT_LINE(path, 1), "an ECSV file starts with '%s 1.0'",
				 SIGNATURE);
	const struct slice version = trim(slice_skip(line, strlen(SIGNATURE)));

	cursor->line++;
	if (!slice_starts_with(version, "1.") && !slice_is(version, "0.9"))
		return error_set(err, AT_LINE(path, 1), "ECSV version '%.*s' is not 0.9 or 1",
				 SLICE_ARG(version));
	return 0;
}

static int take_header(const struct tree **out, struct text_cursor *cursor, const char *path,
		       struct arena *arena, struct error *err)
{
	const struct location start = AT_LINE(path, cursor->line);
	struct slice rest = cursor->rest, line;
	struct buffer yaml = { 0 };

	while (slice_next_line(&rest, &line) && (*line.ptr == '#' || trim(line).len == 0)) {
		if (*line.ptr == '#')
			line = slice_skip(line, slice_starts_with(line, "# ") ? 2 : 1);
		buffer_add(&yaml, line);
		*cursor = (struct text_cursor){ rest, cursor->line + 1 };
	}
	const int result = yaml_read(out, buffer_slice(&yaml), start, arena, err);

	buffer_release(&yaml);
	return result;
}

/* NumPy's names that astropy writes too, or has written. */
static bool find_datatype(enum datatype *out, struct slice name)
{
	static const char *const as_text[] = { "complex", "datetime64", "timedelta64", "object" };

	*out = DATATYPE_STRING;
	for (size_t i = 0; i < ARRAY_LEN(as_text); i++)
		if (slice_starts_with(name, as_text[i]))
			return true;
	return datatype_named(out, name.ptr);
}

static const char *text_of(const struct tree *map, const char *key)
{
	const struct tree *const value = tree_get(map, key);

	return value && tree_is_scalar(value) && value->kind != TREE_NULL ? value->text.ptr : NULL;
}

static bool is_modelled(const struct tree_item *item, const struct column *column)
{
	const struct slice key = item->key->text;

	if (slice_is(key, "datatype"))
		return slice_is(item->value->text, datatype_name(column->datatype));
	return slice_is(key, "name") ||
	       ((slice_is(key, "unit") || slice_is(key, "subtype")) && tree_is_scalar(item->value));
}

static int describe_column(struct column *out, const struct tree *entry, const char *path,
			   struct arena *arena, struct error *err)
{
	const struct location at = AT_LINE(path, entry->line);
	const char *const datatype = text_of(entry, "datatype"), *const unit =
									 text_of(entry, "unit");
	struct tree *const details = tree_new(arena, TREE_MAP);

	*out = (struct column){ text_of(entry, "name"), .subtype = text_of(entry, "subtype"),
				.unit = unit ? unit : "", .details = details };
	if (!out->name || !datatype)
		return error_set(err, at, "each column needs a name and a datatype");
	if (!find_datatype(&out->datatype, slice_of(datatype)))
		return error_set(err, at, "column '%s' has the unknown datatype '%s'", out->name,
				 datatype);
	for (size_t i = 0; i < entry->len; i++)
		if (!is_modelled(&entry->items[i], out))
			tree_put(arena, details, entry->items[i].key, entry->items[i].value);

	/* Any other subtype is a remark that a reader may pass over. */
	if (out->subtype && (out->datatype != DATATYPE_STRING ||
			     (strcmp(out->subtype, "json") != 0 && !strchr(out->subtype, '[')))) {
		tree_set(arena, details, "subtype", tree_get(entry, "subtype"));
		out->subtype = NULL;
	}
	return 0;
}

static int describe_table(struct table *table, const struct tree *header, struct arena *arena,
			  struct error *err)
{
	const struct tree *const entries = tree_get(header, "datatype");
	const struct tree *const meta = tree_get(header, "meta");

	if (!entries || entries->kind != TREE_LIST || entries->len == 0)
		return error_set(err, IN_FILE(table->path),
				 "the header has no 'datatype' list of columns");
	table->meta = meta && meta->kind != TREE_NULL ? meta : tree_new(arena, TREE_MAP);
	if (table->meta->kind != TREE_MAP)
		return error_set(err, AT_LINE(table->path, table->meta->line),
				 "'meta' is %s, not a map", tree_kind_name(table->meta->kind));
	table->column_count = entries->len;
	table->columns = ARENA_ARRAY(arena, struct column, entries->len);
	for (size_t i = 0; i < entries->len; i++)
		if (describe_column(&table->columns[i], entries->items[i].value, table->path, arena,
				    err) < 0)
			return -1;
	return table_index_names(table, AT_LINE(table->path, entries->line), arena, err);
}

static int take_names(const struct table *table, struct text_cursor *cursor,
		      const struct dialect *dialect, struct arena *arena, struct error *err)
{
	struct row_fields names;

	if (!text_cursor_find_row(cursor, dialect))
		return error_set(err, IN_FILE(table->path),
				 "no row of column names follows the header");
	const struct location at = AT_LINE(table->path, cursor->line);
	const enum split_fault fault =
		text_cursor_take_row(&names, cursor, dialect->delimiter, arena);

	if (fault)
		return error_set(err, at, "%s", split_fault_text(fault));
	if (names.len != table->column_count)
		return error_set(
			err, at,
			"the header has %zu columns, but this row names %zu when cut at %s",
			table->column_count, names.len,
			dialect->delimiter == ' ' ? "spaces" : "commas");
	for (size_t i = 0; i < names.len; i++)
		if (!slice_equal(trim(names.items[i]), trim(slice_of(table->columns[i].name))))
			return error_set(err, at,
					 "column %zu is '%.*s' here, but '%s' in the header", i + 1,
					 SLICE_ARG(names.items[i]), table->columns[i].name);
	return 0;
}

int ecsv_read(struct table *out, struct slice text, const char *path, struct arena *arena,
	      struct error *err)
{
	const struct tree *header;
	struct text_cursor cursor;

	*out = (struct table){ path };
	if (text_cursor_init(&cursor, text, path, arena, err) < 0 ||
	    take_version(&cursor, path, err) < 0 ||
	    take_header(&header, &cursor, path, arena, err) < 0 ||
	    describe_table(out, header, arena, err) < 0)
		return -1;
	const char *const declared = text_of(header, "delimiter");
	const char *const delimiter = declared ? declared : " ";
	const struct dialect dialect = { *delimiter, .has_comments = true };

	if (strcmp(delimiter, " ") != 0 && strcmp(delimiter, ",") != 0)
		return error_set(err, AT_LINE(path, tree_get(header, "delimiter")->line),
				 "the delimiter is '%s', not a space or a comma", delimiter);
	if (take_names(out, &cursor, &dialect, arena, err) < 0)
		return -1;
	return text_rows_find(out, cursor, dialect, ecsv_check_cells, arena, err) ? 0 : -1;
}

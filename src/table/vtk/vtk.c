#include "table/vtk/vtk.h"

#include "base/utf8.h"
#include "table/vtk/array.h"
#include "table/xml/cursor.h"

/* No compressor does better than this. */
enum { MAX_EXPANSION = 10000 };

struct reader {
	struct parts *parts;
	const char *path;
	struct slice xml;
	struct vtk_input appended; /* with no `ptr` if there is none */
	struct vtk_storage storage;
	uint64_t room; /* for the arrays' bytes */
	struct map name_counts;
	struct arena *arena;
	struct error *err;
};

/* What an element is in. */
struct parent {
	const char *path;
	struct slice name;
	const struct tree *piece; /* its attributes, or NULL */
};

/* An element, less those in it. */
struct element {
	struct slice name;
	struct tree *attributes;
	struct slice text;
};

bool is_encoded_vtk(struct slice content)
{
	const struct slice start = { content.ptr, MIN(content.len, (size_t)4096) };

	return slice_starts_with(trim_left(skip_bom(start)), "<") &&
	       slice_find(start, slice_of("<VTKFile")) &&
	       (slice_find(start, slice_of("format=\"binary\"")) ||
		slice_find(start, slice_of("format=\"appended\"")));
}

bool is_legacy_vtk(struct slice content)
{
	return slice_starts_with(trim_left(skip_bom(content)), "#");
}

static const char *attribute(const struct tree *attributes, const char *name, const char *absent)
{
	const struct tree *const value = tree_get(attributes, name);

	return value ? value->text.ptr : absent;
}

/* `out` is left alone if the attribute is absent. */
static int count_attribute(uint64_t *out, const struct tree *attributes, const char *name,
			   struct error *err)
{
	const struct tree *const value = tree_get(attributes, name);
	struct decimal number;

	if (!value)
		return 0;
	if (!decimal_parse(&number, trim(value->text)) || !decimal_is_integer(&number) ||
	    number.is_negative || number.scale != 0)
		return error_set(err, NOWHERE, "%s is '%s', which is no count", name,
				 value->text.ptr);
	*out = number.significand;
	return 0;
}

static int read_attributes(struct element *out, struct cursor *cursor, struct reader *reader)
{
	int more;

	*out = (struct element){ xml_name(cursor->parent), tree_new(reader->arena, TREE_MAP),
				 slice_of("") };
	while ((more = cursor_next(cursor, reader->err)) > 0)
		tree_set(reader->arena, out->attributes, cursor->item.key->text.ptr + strlen("@"),
			 tree_new_scalar(reader->arena, TREE_STRING, cursor->item.value->text));
	xml_enter_content(cursor);
	return more;
}

/* Add the attributes that count to `meta`, as numbers where they are. */
static void add_meta(struct tree *meta, const struct tree *attributes, const char *const *left_out,
		     struct arena *arena)
{
	for (size_t i = 0; i < attributes->len; i++)
		if (!slice_is_among(attributes->items[i].key->text, left_out))
			tree_put(arena, meta, attributes->items[i].key,
				 tree_numbers_in_string(attributes->items[i].value, arena));
}

static bool is_array(struct slice name)
{
	return slice_is(name, "DataArray") || slice_is(name, "Array");
}

/* VTK reads points and coordinates by their order, and names them as it likes. */
static bool has_nameless_arrays(const struct parent *parent)
{
	return slice_is(parent->name, "Points") || slice_is(parent->name, "Coordinates");
}

static const char *new_path(struct reader *reader, const struct parent *parent,
			    const struct element *element)
{
	struct arena *const arena = reader->arena;
	const char *name = arena_string(arena, element->name);

	if (is_array(element->name))
		name = has_nameless_arrays(parent) ? "DataArray" :
						     attribute(element->attributes, "Name", name);
	const char *const path = arena_printf(arena, "%s/%s", parent->path, name);
	size_t *count = map_get(&reader->name_counts, slice_of(path));

	if (!count)
		map_put(arena, &reader->name_counts, slice_of(path),
			count = ARENA_NEW(arena, size_t));
	return ++*count == 1 ? path : arena_printf(arena, "%s #%zu", path, *count);
}

static int find_input(struct vtk_array *array, const struct reader *reader,
		      const struct element *element)
{
	const char *const format = attribute(element->attributes, "format", "");
	uint64_t offset = UINT64_MAX;

	array->input = (struct vtk_input){ element->text, .is_base64 = true };
	if (strcmp(format, "appended") != 0) {
		/* Some writers leave "ascii" out, or spell it otherwise. */
		array->is_ascii = strcmp(format, "binary") != 0;
		return 0;
	}
	if (count_attribute(&offset, element->attributes, "offset", reader->err) < 0)
		return -1;
	if (offset >= reader->appended.rest.len)
		return error_set(reader->err, NOWHERE, "there is no appended data at the offset");
	array->input = reader->appended;
	array->input.rest = slice_skip(array->input.rest, offset);
	return 0;
}

static int open_array(struct part *part, struct reader *reader, const struct parent *parent,
		      const struct element *element)
{
	const struct tree *const attributes = element->attributes;
	struct vtk_array array = { attribute(attributes, "type", ""), 1,
				   .storage = reader->storage };
	const char *const count_in_piece =
		slice_is(parent->name, "CellData") ? "NumberOfCells" :
		slice_is(parent->name, "PointData") || slice_is(parent->name, "Points") ?
						     "NumberOfPoints" :
						     "";

	if (count_attribute(&array.components, attributes, "NumberOfComponents", reader->err) < 0 ||
	    count_attribute(&array.tuples, parent->piece, count_in_piece, reader->err) < 0 ||
	    count_attribute(&array.tuples, attributes, "NumberOfTuples", reader->err) < 0 ||
	    find_input(&array, reader, element) < 0)
		return -1;
	array.components = MAX(array.components, 1);
	part->kind = PART_ARRAY;
	return vtk_array_open(part, &array, &reader->room, reader->arena, reader->err);
}

static int add_part(struct reader *reader, const char *path, const struct parent *parent,
		    const struct element *element)
{
	static const char *const none[] = { NULL };
	static const char *const of_storage[] = {
		"type",	    "Name",	"format",	  "offset",
		"RangeMin", "RangeMax", "NumberOfTuples", "NumberOfComponents",
		NULL,
	};
	struct arena *const arena = reader->arena;
	struct tree *const meta = tree_new(arena, TREE_MAP);
	struct part part = { path, PART_GROUP, .table = { reader->path, .meta = meta } };
	const bool has_values = is_array(element->name);

	add_meta(meta, element->attributes, has_values ? of_storage : none, arena);
	if (has_values && open_array(&part, reader, parent, element) < 0)
		return error_set(reader->err, IN_FILE(reader->path), "%s: %s", path,
				 reader->err->message);
	if (!has_values && element->text.len > 0)
		tree_set(arena, meta, "text()",
			 tree_numbers_in_string(
				 tree_new_scalar(arena, TREE_STRING, trim(element->text)), arena));
	if (table_index_names(&part.table, IN_FILE(reader->path), arena, reader->err) < 0)
		return -1;
	/* Some writers leave out a group that is empty. */
	if (has_values || meta->len > 0)
		VEC_PUSH(arena, reader->parts, part);
	return 0;
}

static int take_text(struct element *element, const struct cursor *cursor, struct reader *reader)
{
	const struct slice text = cursor->item.value->text;

	if (element->text.len > 0)
		return error_set(reader->err, AT_LINE(reader->path, cursor_line(cursor)),
				 "not VTK: the text of <%.*s> is in two pieces",
				 SLICE_ARG(element->name));
	element->text =
		text.ptr == cursor->value_room.large.data ? arena_slice(reader->arena, text) : text;
	return 0;
}

static int read_element(struct reader *reader, const struct tree *node,
			const struct parent *parent);

static int read_content(struct element *element, struct cursor *cursor, struct reader *reader,
			const struct parent *self)
{
	int more;

	while ((more = cursor_next(cursor, reader->err)) > 0)
		if ((cursor->item.value->is_lazy ? read_element(reader, cursor->item.value, self) :
						   take_text(element, cursor, reader)) < 0)
			return -1;
	return more;
}

/* VTK stores the range of an array's norms, if someone has asked for it. */
static bool is_cached_range(const struct element *element)
{
	return slice_is(element->name, "InformationKey") &&
	       slice_starts_with(slice_of(attribute(element->attributes, "name", "")), "L2_NORM_");
}

static int read_opened(struct reader *reader, struct cursor *cursor, const struct parent *parent)
{
	struct element element;

	if (read_attributes(&element, cursor, reader) < 0)
		return -1;
	if (is_cached_range(&element))
		return 0;
	/* The data set's own element is in every path, so it is left out of those below it. */
	const char *const path = new_path(reader, parent, &element);
	const bool is_data_set = slice_is(parent->name, "VTKFile") && !is_array(element.name);
	const struct parent self = { is_data_set ? "" : path, element.name,
				     slice_is(element.name, "Piece") ? element.attributes :
								       parent->piece };

	if (read_content(&element, cursor, reader, &self) < 0)
		return -1;
	return add_part(reader, path, parent, &element);
}

static int read_element(struct reader *reader, const struct tree *node, const struct parent *parent)
{
	struct cursor cursor;

	cursor_init(&cursor, node);
	const int status = read_opened(reader, &cursor, parent);

	cursor_release(&cursor);
	return status;
}

static int read_storage(struct reader *reader, const struct tree *attributes)
{
	const char *const order = attribute(attributes, "byte_order", "LittleEndian");
	const char *const header = attribute(attributes, "header_type", "UInt32");

	reader->storage.is_big_endian = strcmp(order, "BigEndian") == 0;
	reader->storage.size_width = strcmp(header, "UInt64") == 0 ? 8 : 4;
	if (!reader->storage.is_big_endian && strcmp(order, "LittleEndian") != 0)
		return error_set(reader->err, NOWHERE, "'%s' is no byte order of VTK", order);
	if (reader->storage.size_width == 4 && strcmp(header, "UInt32") != 0)
		return error_set(reader->err, NOWHERE, "'%s' is no header type of VTK", header);
	return vtk_find_decompressor(&reader->storage.decompress,
				     attribute(attributes, "compressor", ""), reader->err);
}

static int read_root(struct reader *reader, struct cursor *cursor)
{
	static const char *const of_storage[] = { "version", "byte_order", "header_type",
						  "compressor", NULL };
	struct tree *const meta = tree_new(reader->arena, TREE_MAP);
	struct element root;

	if (read_attributes(&root, cursor, reader) < 0)
		return -1;
	if (!slice_is(root.name, "VTKFile"))
		return error_set(reader->err, IN_FILE(reader->path),
				 "not VTK: the root element is <%.*s>", SLICE_ARG(root.name));
	if (read_storage(reader, root.attributes) < 0)
		return error_set(reader->err, IN_FILE(reader->path), "%s", reader->err->message);
	add_meta(meta, root.attributes, of_storage, reader->arena);
	VEC_PUSH(reader->arena, reader->parts,
		 (struct part){ "/", PART_GROUP, .table = { reader->path, .meta = meta } });
	return read_content(&root, cursor, reader, &(struct parent){ "", root.name });
}

static bool cut_suffix(struct slice *text, const char *suffix)
{
	*text = trim_right(*text);
	if (!slice_ends_with(*text, suffix))
		return false;
	text->len -= strlen(suffix);
	return true;
}

/* Raw data is no XML, so it is taken out.  It follows an underscore. */
static int split_appended(struct reader *reader, struct slice text)
{
	const char *const start = slice_find(text, slice_of("<AppendedData"));
	struct slice tag, data;
	struct buffer xml = { 0 };

	reader->xml = text;
	if (!start)
		return 0;
	slice_cut(slice_between(start, slice_end(text)), '>', &tag, &data);
	data = trim_left(data);
	if (!cut_suffix(&data, "</VTKFile>") || !cut_suffix(&data, "</AppendedData>") ||
	    !slice_starts_with(data, "_"))
		return error_set(reader->err, IN_FILE(reader->path),
				 "the appended data is cut short, or does not start with '_'");
	reader->appended =
		(struct vtk_input){ slice_skip(data, 1), !slice_find(tag, slice_of("raw")) };
	buffer_add(&xml, slice_between(text.ptr, start));
	buffer_add_string(&xml, "</VTKFile>");
	reader->xml = buffer_finish(&xml, reader->arena);
	return 0;
}

int vtk_read(struct parts *out, struct slice text, const char *path, struct arena *arena,
	     struct error *err)
{
	struct reader reader = { out, path, .room = (uint64_t)text.len * MAX_EXPANSION,
				 .arena = arena, .err = err };
	struct lazy_file *file;
	struct cursor cursor;

	if (is_legacy_vtk(text))
		return error_set(err, IN_FILE(path),
				 "only VTK's XML formats are read, and not its legacy one");
	out->path = path;
	if (split_appended(&reader, text) < 0 ||
	    xml_open(&file, reader.xml, path, arena, err) < 0 || file->finish(file, err) < 0)
		return -1;
	cursor_init(&cursor, file->root);
	const int status = read_root(&reader, &cursor);

	cursor_release(&cursor);
	return status;
}

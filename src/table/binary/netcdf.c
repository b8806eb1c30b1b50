#include "table/binary/netcdf.h"

#include <inttypes.h>

#include "base/string_list.h"
#include "table/binary/packing.h"
#include "table/binary/records.h"
#include "table/binary/values.h"

enum { TAG_DIMENSIONS = 10, TAG_VARIABLES = 11, TAG_ATTRIBUTES = 12, WORD = 4, LONG_WORD = 8 };

/* By nc_type.  Only CDF-5 has the unsigned types and int64. */
static const enum datatype datatypes[] = {
	DATATYPE_ANY,	 DATATYPE_INT8,	   DATATYPE_STRING,  DATATYPE_INT16,
	DATATYPE_INT32,	 DATATYPE_FLOAT32, DATATYPE_FLOAT64, DATATYPE_UINT8,
	DATATYPE_UINT16, DATATYPE_UINT32,  DATATYPE_INT64,   DATATYPE_UINT64,
};
enum { LAST_CLASSIC_TYPE = 6 };

struct dimension {
	const char *name;
	uint64_t length; /* 0 for the unlimited one */
};

struct variable {
	const char *name;
	const struct dimension **dimensions;
	size_t rank;
	struct slice attributes; /* the header from its list on */
	enum datatype datatype;
	uint64_t begin;
	size_t size; /* in bytes; of one record, if it has records */
	bool has_records;
};

struct netcdf {
	struct part_reader reader;
	struct slice file, attributes;
	int version;
	uint64_t record_count, record_size;
	struct {
		VEC_OF(struct dimension);
	} dimensions;
	struct {
		VEC_OF(struct variable);
	} variables;
};

/* After the first fault nothing is left to take, and all that is taken is 0 or empty. */
struct cursor {
	const struct netcdf *netcdf;
	struct slice rest;
	struct arena *arena;
	const char *fault;
};

static void fail(struct cursor *cursor, const char *fault)
{
	if (!cursor->fault)
		cursor->fault = fault;
	cursor->rest.len = 0;
}

static uint64_t padded(uint64_t size)
{
	return (size + WORD - 1) / WORD * WORD;
}

static struct slice take_values(struct cursor *cursor, uint64_t count, size_t size)
{
	if (count > cursor->rest.len / size || padded(count * size) > cursor->rest.len) {
		fail(cursor, "the header is cut short");
		return slice_of("");
	}
	const struct slice values = { cursor->rest.ptr, count * size };

	cursor->rest = slice_skip(cursor->rest, padded(values.len));
	return values;
}

static uint64_t take_number(struct cursor *cursor, size_t size)
{
	const struct slice bytes = take_values(cursor, 1, size);
	uint64_t number = 0;

	for (size_t i = 0; i < bytes.len; i++)
		number = number << CHAR_BIT | (unsigned char)bytes.ptr[i];
	return number;
}

static uint64_t take_count(struct cursor *cursor)
{
	return take_number(cursor, cursor->netcdf->version == 5 ? LONG_WORD : WORD);
}

static const char *take_name(struct cursor *cursor)
{
	const struct slice name = take_values(cursor, take_count(cursor), 1);

	if (name.len == 0)
		fail(cursor, "a name is empty");
	return valid_text(cursor->arena, name);
}

static uint64_t take_list_length(struct cursor *cursor, uint64_t wanted_tag)
{
	const uint64_t tag = take_number(cursor, WORD), length = take_count(cursor);

	if (tag != wanted_tag && (tag != 0 || length != 0))
		fail(cursor, "a list of the header has the wrong tag");
	return length;
}

static enum datatype take_datatype(struct cursor *cursor)
{
	const uint64_t code = take_number(cursor, WORD);

	if (code > 0 && code < ARRAY_LEN(datatypes) &&
	    (code <= LAST_CLASSIC_TYPE || cursor->netcdf->version == 5))
		return datatypes[code];
	fail(cursor, "a datatype is unknown");
	return DATATYPE_STRING;
}

static size_t size_of(enum datatype datatype)
{
	return datatype == DATATYPE_STRING ? 1 : datatype_size(datatype);
}

static const struct tree *attribute_value(struct cursor *cursor, struct slice values,
					  enum datatype datatype)
{
	const uint64_t count = values.len / size_of(datatype);
	const struct tree *value = NULL;
	struct error unreadable;

	if (datatype == DATATYPE_STRING || count == 0) {
		while (values.len > 0 && values.ptr[values.len - 1] == '\0')
			values.len--;
		return string_tree(cursor->arena, values);
	}
	if (records_to_tree(&value, number_type(datatype, IS_LITTLE_ENDIAN, cursor->arena),
			    values.ptr, &count, count > 1, cursor->arena, &unreadable) < 0)
		fail(cursor, "an attribute cannot be read");
	return value;
}

/* They are only passed over if `map` is NULL. */
static void take_attributes(struct cursor *cursor, struct tree *map)
{
	for (uint64_t left = take_list_length(cursor, TAG_ATTRIBUTES); left > 0 && !cursor->fault;
	     left--) {
		const char *const name = take_name(cursor);
		const enum datatype datatype = take_datatype(cursor);
		const struct slice values =
			take_values(cursor, take_count(cursor), size_of(datatype));

		if (tree_get(map, name))
			fail(cursor, "two attributes have one name");
		if (map && !cursor->fault)
			tree_set(cursor->arena, map, name,
				 attribute_value(cursor, values, datatype));
	}
}

static void take_dimensions(struct cursor *cursor, struct netcdf *netcdf)
{
	struct map names = { 0 };
	size_t unlimited = 0;

	for (uint64_t left = take_list_length(cursor, TAG_DIMENSIONS); left > 0 && !cursor->fault;
	     left--) {
		const char *const name = take_name(cursor);
		const uint64_t length = take_count(cursor);

		unlimited += length == 0;
		if (unlimited > 1)
			fail(cursor, "two dimensions are unlimited");
		if (!map_add(cursor->arena, &names, slice_of(name)))
			fail(cursor, "two dimensions have one name");
		VEC_PUSH(cursor->arena, &netcdf->dimensions, (struct dimension){ name, length });
	}
}

static void take_shape(struct cursor *cursor, struct variable *variable)
{
	const struct netcdf *const netcdf = cursor->netcdf;
	const uint64_t rank = take_count(cursor);

	if (rank > MAX_RANK)
		fail(cursor, "a variable has more than 32 dimensions");
	variable->dimensions =
		ARENA_ARRAY(cursor->arena, const struct dimension *, MIN(rank, MAX_RANK));
	while (variable->rank < rank && !cursor->fault) {
		const uint64_t id = take_count(cursor);

		if (id >= netcdf->dimensions.len)
			fail(cursor, "a variable has a dimension that does not exist");
		else if (netcdf->dimensions.items[id].length == 0 && variable->rank > 0)
			fail(cursor, "the unlimited dimension is not a variable's first");
		else
			variable->dimensions[variable->rank++] = &netcdf->dimensions.items[id];
	}
}

/* The size that the header gives is passed over, since it is capped at 4 GiB. */
static struct variable take_variable(struct cursor *cursor)
{
	const size_t largest = SIZE_MAX >> 16;
	struct variable variable = { take_name(cursor) };

	take_shape(cursor, &variable);
	variable.attributes = cursor->rest;
	take_attributes(cursor, NULL);
	variable.datatype = take_datatype(cursor);
	take_count(cursor);
	variable.begin = take_number(cursor, cursor->netcdf->version == 1 ? WORD : LONG_WORD);
	variable.has_records = variable.rank > 0 && variable.dimensions[0]->length == 0;
	variable.size = size_of(variable.datatype);
	for (size_t axis = variable.has_records; axis < variable.rank; axis++)
		if (__builtin_mul_overflow(variable.size, variable.dimensions[axis]->length,
					   &variable.size) ||
		    variable.size > largest)
			fail(cursor, "a variable is larger than any file");
	return variable;
}

/* A record has each variable padded, unless there is only one. */
static void lay_out_records(struct cursor *cursor, struct netcdf *netcdf)
{
	const uint64_t unknown = netcdf->version == 5 ? UINT64_MAX : UINT32_MAX;
	const struct variable *first = NULL;

	for (size_t i = 0; i < netcdf->variables.len; i++) {
		const struct variable *const variable = &netcdf->variables.items[i];

		if (!variable->has_records)
			continue;
		if (netcdf->record_size > SIZE_MAX / 2)
			fail(cursor, "a record is larger than any file");
		netcdf->record_size = first ? padded(netcdf->record_size) + padded(variable->size) :
					      variable->size;
		first = first ? first : variable;
	}
	/* A file that was written as a stream has as many records as it has begun. */
	if (netcdf->record_count == unknown && !cursor->fault)
		netcdf->record_count =
			first && first->begin < netcdf->file.len ?
				(netcdf->file.len - first->begin - 1) / netcdf->record_size + 1 :
				0;
}

static bool lies_in_file(const struct variable *variable, const struct netcdf *netcdf)
{
	const uint64_t records = variable->has_records ? netcdf->record_count : 1;
	const size_t len = netcdf->file.len;

	if (records == 0)
		return true;
	return variable->begin <= len && variable->size <= len - variable->begin &&
	       (records == 1 ||
		records - 1 <= (len - variable->begin - variable->size) / netcdf->record_size);
}

/* Variables that overlap could claim far more than the file has. */
static void check_places(struct cursor *cursor, const struct netcdf *netcdf)
{
	const size_t header_size = netcdf->file.len - cursor->rest.len;
	size_t room = cursor->rest.len;

	for (size_t i = 0; i < netcdf->variables.len && !cursor->fault; i++) {
		const struct variable *const variable = &netcdf->variables.items[i];
		const size_t size =
			variable->size * (variable->has_records ? netcdf->record_count : 1);

		if (!lies_in_file(variable, netcdf))
			fail(cursor, arena_printf(cursor->arena,
						  "the file is cut short before the end of '%s'",
						  variable->name));
		else if (size > room || (size > 0 && variable->begin < header_size))
			fail(cursor, "the variables overlap each other or the header");
		room -= size;
	}
}

static void take_header(struct cursor *cursor, struct netcdf *netcdf)
{
	netcdf->record_count = take_count(cursor);
	take_dimensions(cursor, netcdf);
	netcdf->attributes = cursor->rest;
	take_attributes(cursor, NULL);
	for (uint64_t left = take_list_length(cursor, TAG_VARIABLES); left > 0 && !cursor->fault;
	     left--) {
		const struct variable variable = take_variable(cursor);

		VEC_PUSH(cursor->arena, &netcdf->variables, variable);
	}
	lay_out_records(cursor, netcdf);
	check_places(cursor, netcdf);
}

const struct tree *netcdf_dimension(uint64_t length, bool is_unlimited, struct arena *arena)
{
	return tree_new_string(arena, arena_printf(arena, "%" PRIu64 "%s", length,
						   is_unlimited ? ", unlimited" : ""));
}

static uint64_t length_of(const struct dimension *dimension, const struct netcdf *netcdf)
{
	return dimension->length ? dimension->length : netcdf->record_count;
}

static void describe_root(struct part *out, const struct netcdf *netcdf, struct arena *arena)
{
	struct tree *const lengths = tree_new(arena, TREE_MAP);

	for (size_t i = 0; i < netcdf->dimensions.len; i++) {
		const struct dimension *const dimension = &netcdf->dimensions.items[i];

		tree_set(arena, lengths, dimension->name,
			 netcdf_dimension(length_of(dimension, netcdf), !dimension->length, arena));
	}
	out->kind = PART_GROUP;
	out->dimensions = lengths;
}

/* The last dimension of characters is the width of a string, which may be spread over records. */
static const struct value_type *join_characters(struct part *part, const char **data,
						const size_t *steps, struct arena *arena)
{
	const uint64_t width = part->rank > 0 ? part->shape[--part->rank] : 1;

	if (part->rank == 0 && width > 1) {
		char *const joined = arena_text(arena, width);

		copy_box(joined, &(size_t){ 1 }, *data, steps, &width, 1, 1);
		*data = joined;
	}
	return fixed_string_type(width, arena);
}

static void describe_variable(struct part *out, const struct variable *variable,
			      const struct netcdf *netcdf, struct arena *arena)
{
	uint64_t *const shape = ARENA_ARRAY(arena, uint64_t, variable->rank);
	const char *data = netcdf->file.ptr + MIN(variable->begin, netcdf->file.len);
	struct strings names = { 0 };
	size_t steps[MAX_RANK];

	for (size_t axis = 0; axis < variable->rank; axis++) {
		shape[axis] = length_of(variable->dimensions[axis], netcdf);
		strings_add(arena, &names, variable->dimensions[axis]->name);
	}
	dense_steps(steps, shape, variable->rank, size_of(variable->datatype));
	if (variable->has_records)
		steps[0] = netcdf->record_size;
	out->kind = PART_ARRAY;
	out->shape = shape;
	out->rank = variable->rank;
	out->dimensions = tree_new_string(arena, strings_join(arena, &names, ", "));
	const struct value_type *const type =
		variable->datatype == DATATYPE_STRING ?
			join_characters(out, &data, steps, arena) :
			number_type(variable->datatype, IS_LITTLE_ENDIAN, arena);
	const struct box whole = whole_box(shape, out->rank);

	records_describe(&out->table, type, arena);
	out->table.row_count = box_count(&whole);
	out->table.source = records_source(type, data, shape, steps, out->rank, arena);
	apply_packing(out, true, arena);
}

static int open_part(struct part_reader *reader, struct part *out, size_t index,
		     struct arena *arena, struct error *err)
{
	const struct netcdf *const netcdf = (const struct netcdf *)reader;
	const struct variable *const variable = index ? &netcdf->variables.items[index - 1] : NULL;
	struct cursor cursor = { netcdf, variable ? variable->attributes : netcdf->attributes,
				 arena };
	struct tree *const attributes = tree_new(arena, TREE_MAP);

	take_attributes(&cursor, attributes);
	if (cursor.fault)
		return error_set(err, NOWHERE, "%s", cursor.fault);
	out->table.meta = attributes;
	if (variable)
		describe_variable(out, variable, netcdf, arena);
	else
		describe_root(out, netcdf, arena);
	return 0;
}

bool is_classic_netcdf(struct slice content)
{
	return slice_starts_with(content, "CDF\1") || slice_starts_with(content, "CDF\2") ||
	       slice_starts_with(content, "CDF\5");
}

int classic_netcdf_open(struct parts *out, struct slice file, const char *path, struct arena *arena,
			struct error *err)
{
	struct netcdf *const netcdf = ARENA_NEW(arena, struct netcdf);
	struct cursor cursor = { netcdf, slice_skip(file, WORD), arena };

	*netcdf = (struct netcdf){ { open_part }, file, .version = file.ptr[WORD - 1] };
	take_header(&cursor, netcdf);
	if (cursor.fault)
		return error_set(err, IN_FILE(path), "cannot be read as NetCDF: %s", cursor.fault);
	*out = (struct parts){ .path = path, .reader = &netcdf->reader };
	VEC_RESERVE(arena, out, netcdf->variables.len + 1);
	VEC_PUSH(arena, out, (struct part){ "/" });
	for (size_t i = 0; i < netcdf->variables.len; i++)
		VEC_PUSH(arena, out,
			 (struct part){
				 arena_printf(arena, "/%s", netcdf->variables.items[i].name) });
	return 0;
}

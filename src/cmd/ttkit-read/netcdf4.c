/* NetCDF-4, which is HDF5 with the conventions of the NetCDF User's Guide, "The NetCDF-4 Format".
 *
 * A dimension is a dataset marked as a dimension scale, which may be a variable too.  Attributes of
 * the library's own tie each variable to its dimensions.  Here they become `part.dimensions`. */
#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_HDF5

#include "cmd/ttkit-read/hdf5_file.h"
#include "table/binary/netcdf.h"

/* The name of a variable that shares it with a dimension, but does not run along that. */
#define RENAMED_PREFIX "_nc4_non_coord_"
#define NO_VARIABLE "This is a netCDF dimension but not a netCDF variable."

struct dimension {
	const char *group, *name;
	uint64_t length;
	bool is_unlimited;
};

struct netcdf4 {
	struct hdf5_file file;
	struct {
		VEC_OF(size_t);
	} indices; /* of each part's path */
	struct {
		VEC_OF(struct dimension *);
	} dimensions;
	struct map by_path, by_id;
};

static const char *string_attribute(const struct part *part, const char *name)
{
	const struct tree *const value = tree_get(part->table.meta, name);

	return value && value->kind == TREE_STRING ? value->text.ptr : "";
}

static bool is_dataset(const struct part *part)
{
	return part->kind == PART_ARRAY || part->kind == PART_TABLE;
}

static bool is_dimension(const struct part *part)
{
	return is_dataset(part) && part->rank > 0 &&
	       strcmp(string_attribute(part, "CLASS"), "DIMENSION_SCALE") == 0;
}

static bool is_bookkeeping(const char *attribute, const struct part *part)
{
	static const char *const everywhere[] = { "_NCProperties", "_nc3_strict", "_Netcdf4Dimid",
						  "_Netcdf4Coordinates", "DIMENSION_LIST" };
	static const char *const of_dimensions[] = { "CLASS", "NAME", "REFERENCE_LIST" };

	for (size_t i = 0; i < ARRAY_LEN(everywhere); i++)
		if (strcmp(attribute, everywhere[i]) == 0)
			return true;
	for (size_t i = 0; i < ARRAY_LEN(of_dimensions) && is_dimension(part); i++)
		if (strcmp(attribute, of_dimensions[i]) == 0)
			return true;
	return false;
}

static const struct tree *item_of(const struct tree *list, size_t index)
{
	return list && list->kind == TREE_LIST && index < list->len ? list->items[index].value :
								      NULL;
}

static struct dimension *look_up(const struct map *map, const struct tree *key)
{
	return key && tree_is_scalar(key) ? map_get(map, key->text) : NULL;
}

/* NULL if the file does not say, as in plain HDF5. */
static struct dimension *dimension_of(const struct netcdf4 *netcdf, const struct part *part,
				      size_t axis)
{
	const struct tree *const scales = tree_get(part->table.meta, "DIMENSION_LIST");
	const struct tree *const ids = tree_get(part->table.meta, "_Netcdf4Coordinates");

	if (!is_dimension(part))
		return look_up(&netcdf->by_path, item_of(item_of(scales, axis), 0));
	return axis == 0 ? map_get(&netcdf->by_path, slice_of(part->name)) :
			   look_up(&netcdf->by_id, item_of(ids, axis));
}

static void add_dimension(struct netcdf4 *netcdf, const struct part *part, hid_t dataset,
			  struct arena *scratch)
{
	struct arena *const arena = netcdf->file.arena;
	struct dimension *const dimension = ARENA_NEW(arena, struct dimension);
	const char *const path = arena_strdup(arena, part->name), *const slash = strrchr(path, '/');
	const struct tree *const id = tree_get(part->table.meta, "_Netcdf4Dimid");
	hsize_t largest[H5S_MAX_RANK] = { 0 };

	H5Sget_simple_extent_dims(hdf5_hold(scratch, H5Dget_space(dataset)), NULL, largest);
	*dimension = (struct dimension){ arena_string(arena,
						      slice_between(path, slash + (slash == path))),
					 slash + 1, part->shape[0], largest[0] == H5S_UNLIMITED };
	VEC_PUSH(arena, &netcdf->dimensions, dimension);
	map_put(arena, &netcdf->by_path, slice_of(path), dimension);
	if (id && tree_is_scalar(id))
		map_put(arena, &netcdf->by_id, arena_slice(arena, id->text), dimension);
}

static const char *name_of_part(const char *path, struct arena *arena)
{
	const char *const name = strrchr(path, '/') + 1;

	if (!slice_starts_with(slice_of(name), RENAMED_PREFIX))
		return arena_strdup(arena, path);
	return arena_printf(arena, "%.*s%s", (int)(name - path), path,
			    name + strlen(RENAMED_PREFIX));
}

static void list_object(struct netcdf4 *netcdf, const struct part *part, hid_t object, size_t index,
			struct arena *scratch)
{
	struct arena *const arena = netcdf->file.arena;

	if (is_dimension(part)) {
		add_dimension(netcdf, part, object, scratch);
		if (slice_starts_with(slice_of(string_attribute(part, "NAME")), NO_VARIABLE))
			return;
	}
	VEC_PUSH(arena, &netcdf->indices, index);
	strings_add(arena, &netcdf->file.reader.names, name_of_part(part->name, arena));
}

/* An unlimited dimension is as long as the longest variable along it. */
static void lengthen_dimensions(struct netcdf4 *netcdf, const struct part *part, hid_t object,
				size_t index, struct arena *scratch)
{
	(void)object;
	(void)index;
	(void)scratch;
	for (size_t axis = 0; axis < part->rank; axis++) {
		struct dimension *const dimension = dimension_of(netcdf, part, axis);

		if (dimension && dimension->is_unlimited)
			dimension->length = MAX(dimension->length, part->shape[axis]);
	}
}

static int open_object(struct part *out, hid_t *object, struct netcdf4 *netcdf, size_t index,
		       struct arena *arena, struct error *err)
{
	const char *const path = netcdf->file.paths.items[index];

	out->name = valid_text(arena, slice_of(path));
	return hdf5_open_object(out, object, &netcdf->file, path, arena, err);
}

static int visit_objects(struct netcdf4 *netcdf,
			 void (*visit)(struct netcdf4 *netcdf, const struct part *part,
				       hid_t object, size_t index, struct arena *scratch),
			 struct error *err)
{
	struct arena *const scratch = arena_new();
	int result = 0;

	for (size_t i = 0; i < netcdf->file.paths.len && result == 0; i++) {
		struct part part = { 0 };
		hid_t object;

		if (open_object(&part, &object, netcdf, i, scratch, err) < 0)
			result = error_set(err, NOWHERE, "%s: %s", part.name, err->message);
		else
			visit(netcdf, &part, object, i, scratch);
		arena_reset(scratch);
	}
	arena_free(scratch);
	return result;
}

/* In NetCDF, one value is the same as a list of one, and all empty attributes are alike. */
static const struct tree *own_attributes(const struct part *part, struct arena *arena)
{
	const struct tree *const all = part->table.meta;
	struct tree *const own = tree_new(arena, TREE_MAP);

	for (size_t i = 0; i < all->len; i++) {
		const struct tree *value = all->items[i].value;

		if (value->kind == TREE_LIST && value->len <= 1)
			value = value->len ? value->items[0].value : tree_new_string(arena, "");
		if (!is_bookkeeping(all->items[i].key->text.ptr, part))
			tree_put(arena, own, all->items[i].key, value);
	}
	return own;
}

static void describe_group(struct part *part, const struct netcdf4 *netcdf, struct arena *arena)
{
	struct tree *const lengths = tree_new(arena, TREE_MAP);

	for (size_t i = 0; i < netcdf->dimensions.len; i++) {
		const struct dimension *const dimension = netcdf->dimensions.items[i];

		if (strcmp(dimension->group, part->name) == 0)
			tree_set(arena, lengths, dimension->name,
				 netcdf_dimension(dimension->length, dimension->is_unlimited,
						  arena));
	}
	part->dimensions = lengths;
}

/* The last dimension of characters is the width of a string. */
static void describe_variable(struct part *part, hid_t dataset, const struct netcdf4 *netcdf,
			      struct arena *arena)
{
	const hid_t type = hdf5_hold(arena, H5Dget_type(dataset));
	uint64_t *const shape = ARENA_ARRAY(arena, uint64_t, part->rank);
	struct strings names = { 0 };

	for (size_t axis = 0; axis < part->rank; axis++) {
		const struct dimension *const dimension = dimension_of(netcdf, part, axis);

		shape[axis] = dimension && dimension->is_unlimited ? dimension->length :
								     part->shape[axis];
		strings_add(arena, &names, dimension ? dimension->name : "(unnamed)");
	}
	part->shape = shape;
	part->dimensions = tree_new_string(arena, strings_join(arena, &names, ", "));
	part->table.meta = own_attributes(part, arena);
	if (part->rank > 0 && H5Tget_class(type) == H5T_STRING && H5Tget_size(type) == 1)
		part->rank--;
}

static int open_part(struct file_reader *reader, struct opened_part *out, size_t index,
		     struct arena *arena, struct error *err)
{
	struct netcdf4 *const netcdf = (struct netcdf4 *)reader;
	struct part *const part = &out->part;
	hid_t object;

	index = netcdf->indices.items[index];
	if (open_object(part, &object, netcdf, index, arena, err) < 0)
		return -1;
	if (is_dataset(part)) {
		describe_variable(part, object, netcdf, arena);
	} else if (part->kind == PART_GROUP) {
		describe_group(part, netcdf, arena);
		part->table.meta = own_attributes(part, arena);
	}
	return hdf5_add_columns(out, object, index, &netcdf->file, arena, err);
}

struct file_reader *netcdf4_reader(const struct input *input, struct arena *arena,
				   struct error *err)
{
	struct netcdf4 *const netcdf = ARENA_NEW(arena, struct netcdf4);
	bool has_unlimited = false;

	netcdf->file.is_netcdf = true;
	netcdf->file.reader.open = open_part;
	if (hdf5_open_file(&netcdf->file, input, arena, err) < 0 ||
	    visit_objects(netcdf, list_object, err) < 0)
		return NULL;
	for (size_t i = 0; i < netcdf->dimensions.len; i++)
		has_unlimited |= netcdf->dimensions.items[i]->is_unlimited;
	if (has_unlimited && visit_objects(netcdf, lengthen_dimensions, err) < 0)
		return NULL;
	return &netcdf->file.reader;
}

#endif

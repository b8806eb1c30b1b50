/* The objects of an HDF5 file, with their attributes. */
#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_HDF5

#include "cmd/ttkit-read/hdf5_file.h"

enum { MAX_ATTRIBUTE_BYTES = 1 << 28, METADATA_CACHE_BYTES = 1 << 20 };

/* One with no dataspace has the shape (0). */
static int read_shape(struct part *out, hid_t space, struct arena *arena, struct error *err)
{
	hsize_t sizes[H5S_MAX_RANK] = { 0 };
	const int rank = H5Sget_simple_extent_dims(space, sizes, NULL);

	if (rank < 0)
		return hdf5_error(err);
	out->rank = H5Sget_simple_extent_type(space) == H5S_NULL ? 1 : (size_t)rank;
	uint64_t *const shape = ARENA_ARRAY(arena, uint64_t, out->rank);

	for (size_t axis = 0; axis < out->rank; axis++)
		shape[axis] = sizes[axis];
	out->shape = shape;
	return 0;
}

struct attributes {
	const struct hdf5_file *file;
	struct tree *map;
	struct arena *arena;
	struct error *err;
	bool has_worded_error; /* the library follows it with errors of its own */
};

static int read_attribute(const struct tree **out, hid_t attribute, const struct attributes *all)
{
	struct arena *const arena = all->arena;
	size_t count, allowance = MAX_ATTRIBUTE_BYTES;
	struct hdf5_type type;
	struct part array;

	if (attribute < 0)
		return hdf5_error(all->err);
	const hid_t space = hdf5_hold(arena, H5Aget_space(attribute));

	if (read_shape(&array, space, arena, all->err) < 0 ||
	    hdf5_type_describe(&type, hdf5_hold(arena, H5Aget_type(attribute)), all->file, arena,
			       all->err) < 0)
		return -1;
	if (count_elements(&count, array.shape, array.rank, type.layout->size, &allowance,
			   all->err) < 0)
		return error_set(all->err, NOWHERE, "larger than the limit of 256 MiB");
	char *const data = arena_alloc(arena, count, type.layout->size);

	if (count > 0 && H5Aread(attribute, type.native, data) < 0)
		return hdf5_error(all->err);
	hdf5_hold_values(arena, &type, space, data);
	return records_to_tree(out, type.layout, data, array.shape, array.rank, arena, all->err);
}

static herr_t add_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *context)
{
	struct attributes *const all = context;
	const struct tree *value = NULL;

	(void)info;
	if (read_attribute(&value, hdf5_hold(all->arena, H5Aopen(owner, name, H5P_DEFAULT)), all) <
	    0) {
		all->has_worded_error = true;
		return error_set(all->err, NOWHERE, "attribute %s: %s", name, all->err->message);
	}
	tree_set(all->arena, all->map, valid_text(all->arena, slice_of(name)), value);
	return 0;
}

static int read_attributes(struct part *out, hid_t object, const struct hdf5_file *file,
			   struct arena *arena, struct error *err)
{
	struct attributes all = { file, tree_new(arena, TREE_MAP), arena, err };

	out->table.meta = all.map;
	if (H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, add_attribute, &all) < 0)
		return all.has_worded_error ? -1 : hdf5_error(err);
	return 0;
}

static void make_link(struct part *out, const char *file, const char *target, struct arena *arena)
{
	struct tree *const map = tree_new(arena, TREE_MAP);

	if (file)
		tree_set(arena, map, "file", string_tree(arena, slice_of(file)));
	tree_set(arena, map, "target", string_tree(arena, slice_of(target)));
	out->kind = PART_LINK;
	out->table.meta = map;
}

/* Soft and external links are not followed. */
static int read_link(struct part *out, const struct hdf5_file *file, const char *path,
		     const H5L_info_t *link, struct arena *arena, struct error *err)
{
	char *const value = arena_alloc(arena, link->u.val_size + 1, 1);
	const char *other_file = NULL, *target = value;

	if (link->type != H5L_TYPE_SOFT && link->type != H5L_TYPE_EXTERNAL)
		return error_set(err, NOWHERE, "user-defined links are not supported");
	if (H5Lget_val(file->id, path, value, link->u.val_size, H5P_DEFAULT) < 0 ||
	    (link->type == H5L_TYPE_EXTERNAL &&
	     H5Lunpack_elink_val(value, link->u.val_size, NULL, &other_file, &target) < 0))
		return hdf5_error(err);
	make_link(out, other_file, target, arena);
	return 0;
}

/* The path under which an object was first met, which may be this one.  NULL on failure. */
static const char *first_name(const char *path, struct hdf5_file *file)
{
	hobj_ref_t reference;
	const struct slice key = { (const char *)&reference, sizeof(reference) };

	if (H5Rcreate(&reference, file->id, path, H5R_OBJECT, -1) < 0)
		return NULL;
	if (!map_get(&file->names, key))
		map_put(file->arena, &file->names, arena_slice(file->arena, key),
			arena_strdup(file->arena, path));
	return map_get(&file->names, key);
}

/* All of hdf5_open_object() but the attributes. */
static int open_bare_object(struct part *out, hid_t *object, struct hdf5_file *file,
			    const char *path, struct arena *arena, struct error *err)
{
	H5L_info_t link = { H5L_TYPE_HARD };

	*object = -1;
	if (strcmp(path, "/") != 0 && H5Lget_info(file->id, path, &link, H5P_DEFAULT) < 0)
		return hdf5_error(err);
	if (link.type != H5L_TYPE_HARD)
		return read_link(out, file, path, &link, arena, err);
	*object = hdf5_hold(arena, H5Oopen(file->id, path, H5P_DEFAULT));
	if (*object < 0)
		return hdf5_error(err);
	const H5I_type_t type = H5Iget_type(*object);
	const char *const first = type == H5I_GROUP ? first_name(path, file) : NULL;

	out->kind = type == H5I_GROUP ? PART_GROUP : PART_DATATYPE;
	/* A group's members are visited only under its first name. */
	if (first && strcmp(first, path) != 0) {
		make_link(out, NULL, first, arena);
		*object = -1;
	}
	if (type != H5I_DATASET)
		return 0;
	out->kind = H5Tget_class(hdf5_hold(arena, H5Dget_type(*object))) == H5T_COMPOUND ?
			    PART_TABLE :
			    PART_ARRAY;
	return read_shape(out, hdf5_hold(arena, H5Dget_space(*object)), arena, err);
}

int hdf5_open_object(struct part *out, hid_t *object, struct hdf5_file *file, const char *path,
		     struct arena *arena, struct error *err)
{
	if (open_bare_object(out, object, file, path, arena, err) < 0)
		return -1;
	return *object < 0 ? 0 : read_attributes(out, *object, file, arena, err);
}

/* A named datatype is shown as a dataset of it with no values. */
int hdf5_add_columns(struct opened_part *opened, hid_t object, size_t index, struct hdf5_file *file,
		     struct arena *arena, struct error *err)
{
	struct part *const part = &opened->part;
	const bool is_dataset = part->kind == PART_ARRAY || part->kind == PART_TABLE;
	size_t uncounted = SIZE_MAX / 2;
	struct hdf5_type type;

	if (!is_dataset && part->kind != PART_DATATYPE)
		return 0;
	if (hdf5_type_describe(&type, is_dataset ? hdf5_hold(arena, H5Dget_type(object)) : object,
			       file, arena, err) < 0)
		return -1;
	records_describe(&part->table, type.layout, arena);
	if (!is_dataset)
		return 0;
	if (hdf5_add_source(opened, object, &type, file, arena, err) < 0 ||
	    count_elements(&part->table.row_count, part->shape, part->rank,
			   part->table.source->row_size,
			   file->is_counted[index] ? &uncounted : &file->allowance, err) < 0)
		return -1;
	file->is_counted[index] = true;
	return 0;
}

/* A reference may point ahead, and the library would search the whole file for each one's name. */
static herr_t add_path(hid_t root, const char *name, const H5L_info_t *link, void *context)
{
	struct hdf5_file *const file = context;
	const char *const path = arena_printf(file->arena, "/%s", name);

	(void)root;
	strings_add(file->arena, &file->paths, path);
	return link->type != H5L_TYPE_HARD || first_name(path, file) ? 0 : -1;
}

/* Each object is visited once, so a larger cache would only take memory.  The usual driver insists
 * on a file that has a name. */
static hid_t access_properties(const struct input *input, struct arena *arena)
{
	const hid_t access = hdf5_hold(arena, H5Pcreate(H5P_FILE_ACCESS));
	H5AC_cache_config_t cache = { .version = H5AC__CURR_CACHE_CONFIG_VERSION };

	if (H5Pget_mdc_config(access, &cache) >= 0) {
		cache.min_size = cache.initial_size = METADATA_CACHE_BYTES;
		H5Pset_mdc_config(access, &cache);
	}
	if (input->is_descriptor)
		H5Pset_fapl_stdio(access);
	return access;
}

int hdf5_open_file(struct hdf5_file *out, const struct input *input, struct arena *arena,
		   struct error *err)
{
	hsize_t user_block = 0;

	H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
	out->arena = arena;
	out->allowance = max_value_bytes(input->size);
	out->id = hdf5_hold(arena,
			    H5Fopen(input->path, H5F_ACC_RDONLY, access_properties(input, arena)));
	strings_add(arena, &out->paths, "/");
	if (out->id < 0 || !first_name("/", out) ||
	    H5Pget_userblock(hdf5_hold(arena, H5Fget_create_plist(out->id)), &user_block) < 0 ||
	    H5Lvisit(out->id, H5_INDEX_NAME, H5_ITER_INC, add_path, out) < 0)
		return hdf5_error(err);
	out->has_user_block = user_block > 0;
	out->is_counted = ARENA_ARRAY(arena, bool, out->paths.len);
	return 0;
}

static int open_part(struct file_reader *reader, struct opened_part *out, size_t index,
		     struct arena *arena, struct error *err)
{
	struct hdf5_file *const file = (struct hdf5_file *)reader;
	hid_t object;

	if (hdf5_open_object(&out->part, &object, file, file->paths.items[index], arena, err) < 0)
		return -1;
	return hdf5_add_columns(out, object, index, file, arena, err);
}

static int list_part(struct file_reader *reader, struct opened_part *out, size_t index,
		     struct arena *arena, struct error *err)
{
	struct hdf5_file *const file = (struct hdf5_file *)reader;
	hid_t object;

	return open_bare_object(&out->part, &object, file, file->paths.items[index], arena, err);
}

struct file_reader *hdf5_reader(const struct input *input, struct arena *arena, struct error *err)
{
	struct hdf5_file *const file = ARENA_NEW(arena, struct hdf5_file);

	if (hdf5_open_file(file, input, arena, err) < 0)
		return NULL;
	for (size_t i = 0; i < file->paths.len; i++)
		strings_add(arena, &file->reader.names,
			    valid_text(arena, slice_of(file->paths.items[i])));
	file->reader.open = open_part;
	return &file->reader;
}

struct file_reader *hdf5_lister(const struct input *input, struct arena *arena, struct error *err)
{
	struct file_reader *const reader = hdf5_reader(input, arena, err);

	if (reader)
		reader->open = list_part;
	return reader;
}

#else

struct file_reader *hdf5_reader(const struct input *input, struct arena *arena, struct error *err)
{
	(void)input;
	(void)arena;
	(void)error_set(err, NOWHERE,
			"HDF5 and NetCDF-4 cannot be read: ttkit was built without libhdf5");
	return NULL;
}

struct file_reader *hdf5_lister(const struct input *input, struct arena *arena, struct error *err)
{
	return hdf5_reader(input, arena, err);
}

struct file_reader *netcdf4_reader(const struct input *input, struct arena *arena,
				   struct error *err)
{
	return hdf5_reader(input, arena, err);
}

#endif

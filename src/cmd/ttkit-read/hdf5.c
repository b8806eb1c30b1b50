#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_HDF5

#include "cmd/ttkit-read/hdf5_values.h"

struct walk {
	FILE *out;
	hid_t file;
	bool only_lists;
	struct map names; /* the first path of each object, by the bytes of a reference to it */
	struct arena *lasting;
	struct arena *arena; /* for one object */
	struct tree *attributes; /* of that object */
	struct error *err;
	bool has_worded_error;
};

/* A callback's failure, which the library will follow with errors of its own. */
static herr_t fail_in(struct walk *walk, const char *what, const char *name)
{
	walk->has_worded_error = true;
	return error_set(walk->err, NOWHERE, "%s%s: %s", what, name, walk->err->message);
}

static int explain_failure(struct walk *walk)
{
	return walk->has_worded_error ? -1 : hdf5_error(walk->err);
}

static herr_t add_attribute(hid_t owner, const char *name, const H5A_info_t *info, void *context)
{
	struct walk *const walk = context;
	const hid_t attribute = hdf5_hold(walk->arena, H5Aopen(owner, name, H5P_DEFAULT));
	struct hdf5_values values;
	const struct tree *value;

	(void)info;
	if ((attribute < 0 && hdf5_error(walk->err) < 0) ||
	    hdf5_read_values(&values, attribute, walk->arena, walk->err) < 0 ||
	    hdf5_values_tree(&value, &values, &walk->names, walk->arena, walk->err) < 0)
		return fail_in(walk, "attribute ", name);
	tree_set(walk->arena, walk->attributes, valid_text(walk->arena, slice_of(name)), value);
	return 0;
}

/* Where such files are missing, the library gives fill values and no error. */
static bool has_data_elsewhere(hid_t dataset, struct arena *arena)
{
	const hid_t creation = hdf5_hold(arena, H5Dget_create_plist(dataset));

	return H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0;
}

/* Reword a failure to read if a filter is missing: the library speaks only of its plugin folder. */
static int blame_missing_filter(hid_t dataset, struct walk *walk)
{
	const hid_t creation = hdf5_hold(walk->arena, H5Dget_create_plist(dataset));
	const int count = H5Pget_nfilters(creation);

	for (int i = 0; i < count; i++) {
		char name[64] = "";
		const H5Z_filter_t filter = H5Pget_filter2(creation, (unsigned)i, NULL, NULL, NULL,
							   sizeof(name) - 1, name, NULL);

		if (filter >= 0 && H5Zfilter_avail(filter) <= 0)
			return error_set(
				walk->err, NOWHERE,
				"libhdf5 lacks the filter '%s' (number %d); set HDF5_PLUGIN_PATH to the folder of its plugin, or compress with gzip",
				valid_text(walk->arena, slice_of(name)), filter);
	}
	return -1;
}

static int read_dataset(struct part *part, hid_t dataset, struct walk *walk)
{
	struct hdf5_values *const values = ARENA_NEW(walk->arena, struct hdf5_values);
	const hid_t type = hdf5_hold(walk->arena, H5Dget_type(dataset));

	if (hdf5_read_shape(values, dataset, walk->arena, walk->err) < 0)
		return -1;
	part->kind = H5Tget_class(type) == H5T_COMPOUND ? PART_TABLE : PART_ARRAY;
	part->shape = values->shape;
	part->rank = values->rank;
	if (walk->only_lists)
		return 0;
	if (has_data_elsewhere(dataset, walk->arena))
		return error_set(walk->err, NOWHERE,
				 "virtual datasets and external storage are not supported");
	if (hdf5_read_values(values, dataset, walk->arena, walk->err) < 0)
		return blame_missing_filter(dataset, walk);
	hdf5_values_table(&part->table, values, &walk->names, walk->arena);
	return 0;
}

/* A named datatype is shown as a dataset of it with no values. */
static int read_datatype(struct part *part, hid_t datatype, struct walk *walk)
{
	struct hdf5_values none = { .data = "" };
	hid_t native;

	part->kind = PART_DATATYPE;
	if (walk->only_lists)
		return 0;
	if (hdf5_type_describe(&none.type, &native, datatype, walk->arena, walk->err) < 0)
		return -1;
	hdf5_values_table(&part->table, &none, &walk->names, walk->arena);
	return 0;
}

static void make_link(struct part *part, const char *file, const char *target, struct walk *walk)
{
	part->kind = PART_LINK;
	if (file)
		tree_set(walk->arena, walk->attributes, "file",
			 string_tree(walk->arena, slice_of(file)));
	tree_set(walk->arena, walk->attributes, "target",
		 string_tree(walk->arena, slice_of(target)));
}

/* The path under which an object was first met, which may be this one.  NULL on failure. */
static const char *first_name(const char *path, struct walk *walk)
{
	hobj_ref_t reference;
	const struct slice key = { (const char *)&reference, sizeof(reference) };

	if (H5Rcreate(&reference, walk->file, path, H5R_OBJECT, -1) < 0)
		return NULL;
	if (!map_get(&walk->names, key))
		map_put(walk->lasting, &walk->names, arena_slice(walk->lasting, key),
			arena_strdup(walk->lasting, path));
	return map_get(&walk->names, key);
}

/* A reference may point ahead, and the library would search the whole file for each one's name. */
static herr_t learn_name(hid_t root, const char *name, const H5L_info_t *link, void *context)
{
	struct walk *const walk = context;

	(void)root;
	arena_reset(walk->arena);
	return link->type != H5L_TYPE_HARD ||
			       first_name(arena_printf(walk->arena, "/%s", name), walk) ?
		       0 :
		       -1;
}

static int read_object(struct part *part, const char *path, struct walk *walk)
{
	const hid_t object = hdf5_hold(walk->arena, H5Oopen(walk->file, path, H5P_DEFAULT));

	if (object < 0)
		return hdf5_error(walk->err);
	const H5I_type_t type = H5Iget_type(object);
	const char *const first = type == H5I_GROUP ? first_name(path, walk) : NULL;

	/* A group's members are visited only under its first name. */
	if (first && strcmp(first, path) != 0) {
		make_link(part, NULL, first, walk);
		return 0;
	}
	if ((type == H5I_DATASET && read_dataset(part, object, walk) < 0) ||
	    (type == H5I_DATATYPE && read_datatype(part, object, walk) < 0))
		return -1;
	if (!walk->only_lists &&
	    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, add_attribute, walk) < 0)
		return explain_failure(walk);
	return 0;
}

/* Soft and external links are not followed. */
static int read_link(struct part *part, const char *path, const H5L_info_t *link, struct walk *walk)
{
	char *const value = arena_alloc(walk->arena, link->u.val_size + 1, 1);
	const char *file = NULL, *target = value;

	if (link->type != H5L_TYPE_SOFT && link->type != H5L_TYPE_EXTERNAL)
		return error_set(walk->err, NOWHERE, "user-defined links are not supported");
	if (H5Lget_val(walk->file, path, value, link->u.val_size, H5P_DEFAULT) < 0 ||
	    (link->type == H5L_TYPE_EXTERNAL &&
	     H5Lunpack_elink_val(value, link->u.val_size, NULL, &file, &target) < 0))
		return hdf5_error(walk->err);
	make_link(part, file, target, walk);
	return 0;
}

/* `link` is NULL for the root. */
static herr_t visit(hid_t root, const char *name, const H5L_info_t *link, void *context)
{
	struct walk *const walk = context;
	const char *const path = arena_printf(walk->arena, "/%s", name);
	struct part part = { valid_text(walk->arena, slice_of(path)), PART_GROUP };

	(void)root;
	part.table.meta = walk->attributes = tree_new(walk->arena, TREE_MAP);
	if (!link || link->type == H5L_TYPE_HARD ? read_object(&part, path, walk) < 0 :
						   read_link(&part, path, link, walk) < 0)
		return fail_in(walk, "", path);
	stored_write_part(walk->out, &part, walk->arena);
	arena_reset(walk->arena);
	return 0;
}

static int walk_file(FILE *out, const char *path, bool only_lists, struct error *err)
{
	struct walk walk = { out, .only_lists = only_lists, .lasting = arena_new(),
			     .arena = arena_new(), .err = err };
	int result = 0;

	H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
	walk.file = hdf5_hold(walk.lasting, H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT));
	if (walk.file < 0 || !first_name("/", &walk) ||
	    H5Lvisit(walk.file, H5_INDEX_NAME, H5_ITER_INC, learn_name, &walk) < 0 ||
	    visit(walk.file, "", NULL, &walk) < 0 ||
	    H5Lvisit(walk.file, H5_INDEX_NAME, H5_ITER_INC, visit, &walk) < 0)
		result = explain_failure(&walk);
	arena_free(walk.arena);
	arena_free(walk.lasting);
	return result;
}

#else

#include <stdbool.h>

static int walk_file(FILE *out, const char *path, bool only_lists, struct error *err)
{
	(void)out;
	(void)path;
	(void)only_lists;
	return error_set(err, NOWHERE, "HDF5 cannot be read: ttkit was built without libhdf5");
}

#endif

int read_hdf5(FILE *out, const char *path, struct error *err)
{
	return walk_file(out, path, false, err);
}

int list_hdf5(FILE *out, const char *path, struct error *err)
{
	return walk_file(out, path, true, err);
}

/* The values of an HDF5 dataset: where they lie if they are plain numbers, and else a box of them
 * at a time through the library. */
#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_HDF5

#include <math.h>

#include "cmd/ttkit-read/hdf5_file.h"
#include "table/binary/chunks.h"

enum {
	MIN_RAW_CHUNK_BYTES = 1024, /* the library is quicker with smaller ones */

	/* Asking where a chunk lies visits all the chunks before it.  Each visit costs as much as
	 * sending this many bytes. */
	BYTES_PER_VISIT = 64,
};

struct dataset {
	struct source source;
	hid_t id, creation;
	struct hdf5_type type;
	const struct value_type *row; /* the type's layout, or a string of its characters */
	size_t rank;
	hsize_t shape[H5S_MAX_RANK];

	const uint64_t *chunk;
	size_t chunk_bytes;
	unsigned shuffle_bit, deflate_bit; /* in a chunk's mask of skipped filters; 0 for none */
	bool sends_offsets;
};

/* Reword a failure to read if a filter is missing: the library speaks only of its plugin folder. */
static int explain_failure(const struct dataset *dataset, struct arena *arena, struct error *err)
{
	hdf5_error(err);
	for (int i = 0; i < H5Pget_nfilters(dataset->creation); i++) {
		char name[64] = "";
		const H5Z_filter_t filter =
			H5Pget_filter2(dataset->creation, (unsigned)i, NULL, NULL, NULL,
				       sizeof(name) - 1, name, NULL);

		if (filter >= 0 && H5Zfilter_avail(filter) <= 0)
			return error_set(
				err, NOWHERE,
				"libhdf5 lacks the filter '%s' (number %d); set HDF5_PLUGIN_PATH to the folder of its plugin, or compress with gzip",
				valid_text(arena, slice_of(name)), filter);
	}
	return -1;
}

/* A box in the dataset and in memory.  `stored` is the part of it that the dataset has. */
struct selection {
	hsize_t start[H5S_MAX_RANK], size[H5S_MAX_RANK], stored[H5S_MAX_RANK];
	bool is_partial;
};

static struct selection selection_of(const struct dataset *dataset, const struct box *box)
{
	struct selection selection = { 0 };

	for (size_t axis = 0; axis < dataset->rank; axis++) {
		const hsize_t length = dataset->shape[axis];
		const hsize_t start = axis < box->rank ? MIN(box->start[axis], length) : 0;
		const hsize_t size = axis < box->rank ? box->size[axis] : length;

		selection.start[axis] = start;
		selection.size[axis] = size;
		selection.stored[axis] = MIN(size, length - start);
		selection.is_partial |= selection.stored[axis] < size;
	}
	return selection;
}

/* NetCDF has fill values where a variable is shorter than its unlimited dimension. */
static herr_t fill(const struct dataset *dataset, char *data, size_t size, struct arena *arena)
{
	const struct value_type *const layout = dataset->type.layout;
	char *const value = arena_alloc(arena, 1, layout->size);

	if (layout->class == VALUE_NUMBER &&
	    H5Pget_fill_value(dataset->creation, dataset->type.native, value) < 0)
		return -1;
	for (size_t at = 0; at < size; at += layout->size)
		memcpy(data + at, value, layout->size);
	return 0;
}

static int read_dataset(const struct source *source, const struct box *box, struct piece *piece,
			struct error *err)
{
	static const hsize_t origin[H5S_MAX_RANK];
	const struct dataset *const dataset = (const struct dataset *)source;
	const struct selection selection = selection_of(dataset, box);
	const size_t size = piece->table.row_count * dataset->row->size;
	const hid_t in_file = hdf5_hold(piece->arena, H5Dget_space(dataset->id));
	const hid_t in_memory =
		hdf5_hold(piece->arena, H5Screate_simple((int)dataset->rank, selection.size, NULL));
	char *const data = memset(buffer_reserve(&piece->decoded, size), 0, size);

	if (dataset->rank > 0 && H5Sselect_hyperslab(in_file, H5S_SELECT_SET, selection.start, NULL,
						     selection.stored, NULL) < 0)
		return hdf5_error(err);
	if (selection.is_partial && (fill(dataset, data, size, piece->arena) < 0 ||
				     H5Sselect_hyperslab(in_memory, H5S_SELECT_SET, origin, NULL,
							 selection.stored, NULL) < 0))
		return hdf5_error(err);
	if (H5Dread(dataset->id, dataset->type.native, in_memory, in_file, H5P_DEFAULT, data) < 0)
		return explain_failure(dataset, piece->arena, err);
	hdf5_hold_values(piece->arena, &dataset->type, in_memory, data);
	records_to_columns(piece, dataset->row, data);
	return 0;
}

/* False if the chunk was never written, or anything else is amiss. */
static bool add_chunk(struct buffer *reply, const struct dataset *dataset, const hsize_t *start)
{
	struct chunk_place place = { 0 };
	unsigned skipped = 0;
	haddr_t offset = 0;
	hsize_t size = 0;
	const char *const room_for_place = reply_add_room(reply, sizeof(place));
	const size_t place_at = (size_t)(room_for_place - reply->data);

	if ((dataset->sends_offsets ?
		     H5Dget_chunk_info_by_coord(dataset->id, start, &skipped, &offset, &size) :
		     H5Dget_chunk_storage_size(dataset->id, start, &size)) < 0 ||
	    size == 0 || size > 2 * dataset->chunk_bytes)
		return false;
	char *const bytes = reply_add_room(reply, dataset->sends_offsets ? 0 : size);

	if (dataset->sends_offsets)
		place = (struct chunk_place){ offset, size };
	else if (H5Dread_chunk(dataset->id, H5P_DEFAULT, start, &skipped, bytes) < 0)
		return false;
	place.is_shuffled = dataset->shuffle_bit & ~skipped;
	place.is_deflated = dataset->deflate_bit & ~skipped;
	memcpy(reply->data + place_at, &place, sizeof(place));
	return true;
}

static bool add_chunks(struct buffer *reply, const struct source *source, const struct box *box)
{
	const struct dataset *const dataset = (const struct dataset *)source;
	const struct box chunks = chunks_touching(box, dataset->chunk);
	/* A thin box may cut through a great many chunks, which the library takes one at a time. */
	const size_t most = BUFSIZ + box_count(box) * source->row_size * 5 / 4;
	uint64_t start[MAX_RANK];
	hsize_t indices[MAX_RANK];

	for (size_t i = 0; i < box_count(&chunks); i++) {
		chunk_start(start, &chunks, dataset->chunk, i);
		for (size_t axis = 0; axis < box->rank; axis++)
			indices[axis] = start[axis];
		if (reply->len > most || !add_chunk(reply, dataset, indices))
			return false;
	}
	return true;
}

/* Whether the numbers are stored as they are in memory, but perhaps for the order of their bytes.
 */
static bool has_plain_numbers(const struct dataset *dataset, bool *is_swapped, struct arena *arena)
{
	const struct hdf5_type *const type = &dataset->type;

	if (type->layout->class != VALUE_NUMBER || type->layout->datatype == DATATYPE_BOOL ||
	    type->layout->datatype == DATATYPE_FLOAT16)
		return false;
	const hid_t swapped = hdf5_hold(arena, H5Tcopy(type->native));

	*is_swapped = H5Tequal(type->stored, type->native) <= 0;
	return !*is_swapped ||
	       (H5Tset_order(swapped, IS_LITTLE_ENDIAN ? H5T_ORDER_BE : H5T_ORDER_LE) >= 0 &&
		H5Tequal(type->stored, swapped) > 0);
}

/* Whether the filters are at most a shuffle of whole elements and then deflate, for every chunk. */
static bool has_plain_filters(struct dataset *dataset)
{
	const int count = H5Pget_nfilters(dataset->creation);
	unsigned options = 0;

	for (int i = 0; i < count; i++) {
		unsigned parameter = 0;
		size_t parameter_count = 1;
		const H5Z_filter_t filter =
			H5Pget_filter2(dataset->creation, (unsigned)i, NULL, &parameter_count,
				       &parameter, 0, NULL, NULL);

		if (filter == H5Z_FILTER_SHUFFLE && i == 0 && parameter == dataset->row->size)
			dataset->shuffle_bit = 1U << i;
		else if (filter == H5Z_FILTER_DEFLATE && i == count - 1)
			dataset->deflate_bit = 1U << i;
		else
			return false;
	}
	return count >= 0 && H5Pget_chunk_opts(dataset->creation, &options) >= 0 && options == 0;
}

static bool has_shape_of(const struct dataset *dataset, const struct part *part)
{
	for (size_t axis = 0; axis < part->rank; axis++)
		if (part->shape[axis] != dataset->shape[axis])
			return false;
	return part->rank == dataset->rank;
}

static void describe_storage(struct opened_part *opened, struct dataset *dataset,
			     const struct hdf5_file *file, struct arena *arena)
{
	struct storage *const storage = &opened->storage;
	const H5D_layout_t layout = H5Pget_layout(dataset->creation);
	const bool is_plain = has_shape_of(dataset, &opened->part) &&
			      has_plain_numbers(dataset, &storage->is_swapped, arena);
	hsize_t chunk[H5S_MAX_RANK];
	double chunk_count = 1;

	if (layout == H5D_CONTIGUOUS && is_plain && H5Dget_storage_size(dataset->id) > 0) {
		storage->offset = H5Dget_offset(dataset->id);
		storage->is_contiguous = storage->offset != HADDR_UNDEF;
	}
	if (layout != H5D_CHUNKED ||
	    H5Pget_chunk(dataset->creation, H5S_MAX_RANK, chunk) != (int)dataset->rank)
		return;
	storage->is_chunked = true;
	dataset->chunk = storage->chunk;
	dataset->chunk_bytes = dataset->row->size;
	for (size_t axis = 0; axis < opened->part.rank; axis++) {
		storage->chunk[axis] = MAX(chunk[axis], 1);
		dataset->chunk_bytes = MIN(dataset->chunk_bytes * storage->chunk[axis], UINT32_MAX);
		chunk_count *= ceil((double)dataset->shape[axis] / (double)storage->chunk[axis]);
	}
	/* Versions of the library disagree on whether a chunk's address counts the user block. */
	dataset->sends_offsets = !file->has_user_block &&
				 chunk_count * BYTES_PER_VISIT < (double)dataset->chunk_bytes;
	if (is_plain && dataset->chunk_bytes >= MIN_RAW_CHUNK_BYTES &&
	    dataset->chunk_bytes < UINT32_MAX && has_plain_filters(dataset))
		opened->add_chunks = add_chunks;
}

int hdf5_add_source(struct opened_part *opened, hid_t id, const struct hdf5_type *type,
		    const struct hdf5_file *file, struct arena *arena, struct error *err)
{
	struct part *const part = &opened->part;
	struct dataset *const dataset = ARENA_NEW(arena, struct dataset);

	*dataset = (struct dataset){
		.id = id, hdf5_hold(arena, H5Dget_create_plist(id)), *type, type->layout
	};
	const int rank =
		H5Sget_simple_extent_dims(hdf5_hold(arena, H5Dget_space(id)), dataset->shape, NULL);

	if (dataset->creation < 0 || rank < 0)
		return hdf5_error(err);
	/* Where such files are missing, the library gives fill values and no error. */
	if (H5Pget_layout(dataset->creation) == H5D_VIRTUAL ||
	    H5Pget_external_count(dataset->creation) > 0)
		return error_set(err, NOWHERE,
				 "virtual datasets and external storage are not supported");
	dataset->rank = (size_t)rank;
	if (dataset->rank > part->rank)
		dataset->row = fixed_string_type(dataset->shape[part->rank], arena);
	dataset->source = (struct source){ read_dataset, part->shape, part->rank,
					   dataset->row->size, .takes_any_box = true };
	part->table.source = &dataset->source;
	describe_storage(opened, dataset, file, arena);
	return 0;
}

#endif

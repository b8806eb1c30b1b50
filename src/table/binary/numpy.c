#include "table/binary/numpy.h"

#include "table/binary/npy_header.h"
#include "table/binary/values.h"
#include "table/binary/zip.h"

#define SUFFIX ".npy"

struct numpy {
	struct part_reader reader;
	struct zip_members members; /* of a .npy file: its arrays, with nothing but `stored` */
};

static void describe_array(struct part *out, const struct npy_header *header, struct arena *arena)
{
	const bool has_fields = header->type->class == VALUE_COMPOUND && !header->is_complex;

	out->kind = has_fields ? PART_TABLE : PART_ARRAY;
	out->shape = header->shape;
	out->rank = header->rank;
	out->table.row_count = header->count;
	records_describe(&out->table, header->type, arena);
}

/* In Fortran order the first index varies fastest, so a piece should be long along that axis. */
static const struct source *source_in_memory(const struct npy_header *header, const char *data,
					     struct arena *arena)
{
	enum { GOOD_LENGTH = 128 };
	size_t steps[MAX_RANK], step = header->type->size, length = GOOD_LENGTH;

	if (!header->is_fortran_order)
		return records_source(header->type, data, header->shape, NULL, header->rank, arena);
	uint64_t *const chunk = ARENA_ARRAY(arena, uint64_t, header->rank);

	for (size_t axis = 0; axis < header->rank; step *= header->shape[axis++]) {
		steps[axis] = step;
		chunk[axis] = MAX(MIN(header->shape[axis], length), 1);
		length /= chunk[axis];
	}
	struct source *const source =
		records_source(header->type, data, header->shape, steps, header->rank, arena);

	source->chunk = chunk;
	return source;
}

static int open_npy_part(struct part_reader *reader, struct part *out, size_t index,
			 struct arena *arena, struct error *err)
{
	const struct slice array = ((const struct numpy *)reader)->members.items[index].stored;
	struct npy_header header;

	if (npy_header_read(&header, array, array.len, arena, err) < 0)
		return -1;
	describe_array(out, &header, arena);
	out->table.source = source_in_memory(&header, array.ptr + header.size, arena);
	return 0;
}

int npy_open(struct parts *out, struct slice file, const char *path, struct arena *arena,
	     struct error *err)
{
	struct numpy *const numpy = ARENA_NEW(arena, struct numpy);

	numpy->reader.open = open_npy_part;
	*out = (struct parts){ .path = path, .reader = &numpy->reader };
	do {
		const char *const name =
			out->len ? arena_printf(arena, "array #%zu", out->len + 1) : "array";
		struct npy_header header;

		if (npy_header_read(&header, file, file.len, arena, err) < 0)
			return error_set(err, IN_FILE(path), "%s cannot be read as NumPy: %s",
					 out->len ? "what follows an array" : "the file",
					 err->message);
		VEC_PUSH(arena, out, (struct part){ name });
		VEC_PUSH(arena, &numpy->members, (struct zip_member){ .stored = file });
		file = slice_skip(file, header.size + header.data_size);
	} while (file.len > 0);
	return 0;
}

struct deflated {
	struct source source;
	struct npy_header header;
	struct zip_inflater *inflater;
};

static int read_deflated(const struct source *source, const struct box *box, struct piece *piece,
			 struct error *err)
{
	const struct deflated *const deflated = (const struct deflated *)source;
	const struct value_type *const type = deflated->header.type;
	const size_t size = box_count(box) * type->size;
	char *const data = buffer_reserve(&piece->decoded, size);

	if (zip_inflate(deflated->inflater,
			deflated->header.size + box_row(box, source->shape, 0) * type->size, data,
			size, err) < 0)
		return -1;
	records_to_columns(piece, type, data);
	return 0;
}

/* The first `size` bytes of a member, or all of a shorter one.  `inflater` is NULL if it is stored.
 */
static int member_start(struct slice *out, const struct zip_member *member,
			struct zip_inflater *inflater, size_t size, struct arena *arena,
			struct error *err)
{
	*out = (struct slice){ member->stored.ptr, MIN(size, member->size) };
	if (!inflater)
		return 0;
	char *const start = arena_text(arena, out->len);

	out->ptr = start;
	return zip_inflate(inflater, 0, start, out->len, err);
}

static int read_member_header(struct npy_header *out, const struct zip_member *member,
			      struct zip_inflater *inflater, struct arena *arena, struct error *err)
{
	struct slice start;
	size_t size;

	if (!slice_ends_with(member->name, SUFFIX)) {
		*out = (struct npy_header){ number_type(DATATYPE_UINT8, false, arena),
					    .shape = &member->size, .rank = 1,
					    .count = member->size };
		return 0;
	}
	if (member_start(&start, member, inflater, NPY_PREFIX_SIZE, arena, err) < 0 ||
	    npy_header_size(&size, start, member->size, err) < 0 ||
	    member_start(&start, member, inflater, size, arena, err) < 0 ||
	    npy_header_read(out, start, member->size, arena, err) < 0)
		return -1;
	if (out->size + out->data_size != member->size)
		return error_set(err, NOWHERE, "other bytes follow the array");
	return 0;
}

static int open_npz_part(struct part_reader *reader, struct part *out, size_t index,
			 struct arena *arena, struct error *err)
{
	const struct zip_member *const member =
		&((const struct numpy *)reader)->members.items[index];
	struct deflated *const deflated = ARENA_NEW(arena, struct deflated);
	struct npy_header *const header = &deflated->header;
	struct slice whole;

	if (member->is_deflated)
		deflated->inflater = zip_inflater_new(member, arena);
	else if (zip_verify(member, err) < 0)
		return -1;
	if (read_member_header(header, member, deflated->inflater, arena, err) < 0)
		return -1;
	describe_array(out, header, arena);
	if (member->is_deflated && !header->is_fortran_order) {
		deflated->source = (struct source){ read_deflated, header->shape, header->rank,
						    header->type->size, .is_serial = true };
		out->table.source = &deflated->source;
		return 0;
	}
	if (member_start(&whole, member, deflated->inflater, member->size, arena, err) < 0)
		return -1;
	out->table.source = source_in_memory(header, whole.ptr + header->size, arena);
	return 0;
}

bool is_npz(struct slice content)
{
	enum { NAME_LENGTH_AT = 26, NAME_AT = 30 };

	if (content.len < NAME_AT || !slice_starts_with(content, "PK\3\4"))
		return false;
	const size_t len = (unsigned char)content.ptr[NAME_LENGTH_AT];

	return len <= content.len - NAME_AT &&
	       slice_ends_with((struct slice){ content.ptr + NAME_AT, len }, SUFFIX);
}

int npz_open(struct parts *out, struct slice file, const char *path, struct arena *arena,
	     struct error *err)
{
	struct numpy *const numpy = ARENA_NEW(arena, struct numpy);

	numpy->reader.open = open_npz_part;
	*out = (struct parts){ .path = path, .reader = &numpy->reader };
	if (zip_list(&numpy->members, file, arena, err) < 0)
		return error_set(err, IN_FILE(path), "the file cannot be read as NumPy: %s",
				 err->message);
	for (size_t i = 0; i < numpy->members.len; i++) {
		struct slice name = numpy->members.items[i].name;

		if (slice_ends_with(name, SUFFIX))
			name.len -= strlen(SUFFIX);
		VEC_PUSH(arena, out, (struct part){ valid_text(arena, name) });
	}
	return 0;
}

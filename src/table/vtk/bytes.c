#include "table/vtk/bytes.h"

#include <zlib.h>
#ifdef HAVE_LZ4
#include <lz4.h>
#endif
#ifdef HAVE_LZMA
#include <lzma.h>
#endif

#include "table/json/scan.h"

enum { MAX_BLOCK = 1 << 30 };

static bool decompress_zlib(char *out, size_t size, struct slice stored)
{
	uLongf len = size;

	return uncompress((Bytef *)out, &len, (const Bytef *)stored.ptr, stored.len) == Z_OK &&
	       len == size;
}

#ifdef HAVE_LZ4
static bool decompress_lz4(char *out, size_t size, struct slice stored)
{
	return LZ4_decompress_safe(stored.ptr, out, (int)stored.len, (int)size) == (int)size;
}
#endif

#ifdef HAVE_LZMA
static bool decompress_lzma(char *out, size_t size, struct slice stored)
{
	uint64_t memory = MAX_BLOCK;
	size_t used = 0, len = 0;

	return lzma_stream_buffer_decode(&memory, 0, NULL, (const uint8_t *)stored.ptr, &used,
					 stored.len, (uint8_t *)out, &len, size) == LZMA_OK &&
	       len == size;
}
#endif

int vtk_find_decompressor(vtk_decompressor **out, const char *name, struct error *err)
{
	static const struct {
		const char *name;
		vtk_decompressor *decompress;
	} known[] = {
		{ "", NULL },
		{ "vtkZLibDataCompressor", decompress_zlib },
#ifdef HAVE_LZ4
		{ "vtkLZ4DataCompressor", decompress_lz4 },
#endif
#ifdef HAVE_LZMA
		{ "vtkLZMADataCompressor", decompress_lzma },
#endif
	};

	for (size_t i = 0; i < ARRAY_LEN(known); i++) {
		if (strcmp(name, known[i].name) == 0) {
			*out = known[i].decompress;
			return 0;
		}
	}
	return error_set(err, NOWHERE, "ttkit was not built to read the compressor '%s'", name);
}

static int cut_short(struct error *err)
{
	return error_set(err, NOWHERE, "the data is cut short");
}

/* The value of a digit of base64, or a negative number. */
static inline int sextet(char byte)
{
#define RUN2(byte, value) [byte] = (value) + 1, [(byte) + 1] = (value) + 2
#define RUN8(byte, value)                                                                \
	RUN2(byte, value), RUN2((byte) + 2, (value) + 2), RUN2((byte) + 4, (value) + 4), \
		RUN2((byte) + 6, (value) + 6)
#define LETTERS(byte, value)                                                               \
	RUN8(byte, value), RUN8((byte) + 8, (value) + 8), RUN8((byte) + 16, (value) + 16), \
		RUN2((byte) + 24, (value) + 24)
	static const uint8_t one_more[256] = { LETTERS('A', 0), LETTERS('a', 26), RUN8('0', 52),
					       RUN2('8', 60),	['+'] = 63,	  ['/'] = 64 };

	return one_more[(unsigned char)byte] - 1;
}

/* Decode whole groups of four digits, and return how many bytes they gave. */
static size_t decode_groups(struct slice *text, char *into, size_t room)
{
	const size_t most = MIN(text->len / 4, room / 3);
	size_t groups = 0;

	for (const char *at = text->ptr; groups < most; groups++, at += 4, into += 3) {
		const int a = sextet(at[0]), b = sextet(at[1]), c = sextet(at[2]),
			  d = sextet(at[3]);

		if ((a | b | c | d) < 0)
			break;
		into[0] = (char)(a << 2 | b >> 4);
		into[1] = (char)(b << 4 | c >> 2);
		into[2] = (char)(c << 6 | d);
	}
	*text = slice_skip(*text, groups * 4);
	return groups * 3;
}

/* Some writers encode the sizes and the data apart, so padding may stand anywhere. */
static int read_base64(struct vtk_input *input, char *into, size_t count, struct error *err)
{
	for (size_t done = 0; done < count;) {
		if (input->bit_count == 0 &&
		    (done += decode_groups(&input->rest, into + done, count - done)) == count)
			break;
		if (input->rest.len == 0)
			return cut_short(err);
		const char byte = *input->rest.ptr;

		input->rest = slice_skip(input->rest, 1);
		if (byte == '=')
			input->bit_count = 0;
		if (byte == '=' || is_markup_space(byte))
			continue;
		if (sextet(byte) < 0)
			return error_set(err, NOWHERE, "the data is not base64");
		input->bits = (input->bits & 0xff) << 6 | (unsigned)sextet(byte);
		input->bit_count += 6;
		if (input->bit_count >= CHAR_BIT) {
			input->bit_count -= CHAR_BIT;
			into[done++] = (char)(input->bits >> input->bit_count);
		}
	}
	return 0;
}

static bool may_hold(const struct vtk_input *input, uint64_t count)
{
	return count <= (input->is_base64 ? input->rest.len / 4 * 3 + 3 : input->rest.len);
}

static int read_input(struct vtk_input *input, char *into, size_t count, struct error *err)
{
	if (input->is_base64)
		return read_base64(input, into, count, err);
	if (count > input->rest.len)
		return cut_short(err);
	memcpy(into, input->rest.ptr, count);
	input->rest = slice_skip(input->rest, count);
	return 0;
}

static int read_size(uint64_t *out, struct vtk_input *input, struct vtk_storage storage,
		     struct error *err)
{
	unsigned char bytes[sizeof(*out)] = { 0 };

	if (read_input(input, (char *)bytes, storage.size_width, err) < 0)
		return -1;
	*out = 0;
	for (size_t i = 0; i < storage.size_width; i++)
		*out = *out << CHAR_BIT |
		       bytes[storage.is_big_endian ? i : storage.size_width - 1 - i];
	return 0;
}

static int open_blocks(struct vtk_bytes *bytes, uint64_t count, struct error *err)
{
	uint64_t last_size, stored, all_stored = 0;

	if (read_size(&bytes->block_size, &bytes->data, bytes->storage, err) < 0 ||
	    read_size(&last_size, &bytes->data, bytes->storage, err) < 0)
		return -1;
	bytes->stored_sizes = bytes->data;
	for (uint64_t i = 0; i < count; i++) {
		if (read_size(&stored, &bytes->data, bytes->storage, err) < 0)
			return -1;
		if (stored > MAX_BLOCK || !may_hold(&bytes->data, all_stored += stored))
			return cut_short(err);
	}
	if (count == 0)
		return 0;
	if (bytes->block_size > MAX_BLOCK)
		return error_set(err, NOWHERE, "a compressed block may hold at most 1 GiB");
	if (last_size > bytes->block_size || count > UINT32_MAX)
		return error_set(err, NOWHERE, "the sizes of the compressed blocks do not agree");
	bytes->size = bytes->unread =
		(count - 1) * bytes->block_size + (last_size ? last_size : bytes->block_size);
	return 0;
}

int vtk_bytes_open(struct vtk_bytes *out, struct vtk_input input, struct vtk_storage storage,
		   struct error *err)
{
	uint64_t first;

	*out = (struct vtk_bytes){ .storage = storage, .data = input };
	if (read_size(&first, &out->data, storage, err) < 0)
		return -1;
	if (storage.decompress)
		return open_blocks(out, first, err);
	out->size = first;
	return may_hold(&out->data, first) ? 0 : cut_short(err);
}

static int read_block(struct vtk_bytes *bytes, struct error *err)
{
	const size_t size = MIN(bytes->block_size, bytes->unread);
	uint64_t stored_size;

	if (size == 0)
		return cut_short(err);
	if (read_size(&stored_size, &bytes->stored_sizes, bytes->storage, err) < 0)
		return -1;
	char *const stored = buffer_reserve(&bytes->stored, stored_size);
	char *const block = buffer_reserve(&bytes->block, size);

	if (read_input(&bytes->data, stored, stored_size, err) < 0)
		return -1;
	if (!bytes->storage.decompress(block, size, (struct slice){ stored, stored_size }))
		return error_set(err, NOWHERE, "a compressed block is damaged");
	bytes->ready = (struct slice){ block, size };
	bytes->unread -= size;
	return 0;
}

int vtk_bytes_read(struct vtk_bytes *bytes, char *into, size_t count, struct error *err)
{
	if (!bytes->storage.decompress)
		return read_input(&bytes->data, into, count, err);
	for (size_t done = 0; done < count;) {
		if (bytes->ready.len == 0 && read_block(bytes, err) < 0)
			return -1;
		const size_t len = MIN(bytes->ready.len, count - done);

		memcpy(into + done, bytes->ready.ptr, len);
		bytes->ready = slice_skip(bytes->ready, len);
		done += len;
	}
	return 0;
}

void vtk_bytes_release(struct vtk_bytes *bytes)
{
	buffer_release(&bytes->stored);
	buffer_release(&bytes->block);
}

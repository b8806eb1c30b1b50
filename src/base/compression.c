#include "base/compression.h"

#define ZLIB_CONST
#include <stdlib.h>
#include <strings.h>
#include <zlib.h>

#ifdef HAVE_ISA_L_IGZIP_LIB_H
#include <dlfcn.h>
#include <isa-l/igzip_lib.h>
#include <pthread.h>
#endif
#ifdef HAVE_LZMA
#include <lzma.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif
#ifdef HAVE_BZIP2
#include <bzlib.h>
#endif

#include "base/alloc.h"
#include "base/file.h"
#include "base/path.h"

enum { GZIP, XZ, ZSTD, BZIP2 };

enum { GZIP_WINDOW = MAX_WBITS + 16, PACKING_STEP = 1 << 16 };

/* Some libraries count in 32 bits. */
static unsigned capped(size_t len)
{
	return (unsigned)MIN(len, (size_t)1 << 30);
}

static void advance(struct decoding *data, const void *in, void *out)
{
	data->in = slice_between(in, slice_end(data->in));
	data->room -= (size_t)((char *)out - data->out);
	data->out = out;
}

/* With our settings, the libraries can fail to start or to pack only for lack of memory. */
static void must_succeed(bool has_succeeded)
{
	if (!has_succeeded)
		out_of_memory();
}

static void *gzip_start(void *state)
{
	z_stream *const stream = state ? state : xcalloc(1, sizeof(*stream));

	must_succeed((state ? inflateReset(stream) : inflateInit2(stream, GZIP_WINDOW)) == Z_OK);
	return stream;
}

static enum decoded gzip_step(void *state, struct decoding *data)
{
	z_stream *const stream = state;

	stream->next_in = (const Bytef *)data->in.ptr;
	stream->avail_in = capped(data->in.len);
	stream->next_out = (Bytef *)data->out;
	stream->avail_out = capped(data->room);
	const int status = inflate(stream, Z_NO_FLUSH);

	advance(data, stream->next_in, stream->next_out);
	return status == Z_OK	      ? DECODED_SOME :
	       status == Z_STREAM_END ? DECODED_STREAM :
					DECODED_DAMAGE;
}

static void gzip_release(void *state)
{
	inflateEnd(state);
	free(state);
}

static void gzip_pack(struct buffer *out, struct slice text)
{
	enum { MEMORY_LEVEL = 8 };
	z_stream stream = { .next_in = (const Bytef *)text.ptr };

	must_succeed(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW,
				  MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK);
	for (int status = Z_OK; status != Z_STREAM_END;) {
		const size_t left = text.len - stream.total_in;

		stream.avail_in = capped(left);
		stream.next_out = (Bytef *)buffer_reserve(out, PACKING_STEP);
		stream.avail_out = PACKING_STEP;
		status = deflate(&stream, stream.avail_in == left ? Z_FINISH : Z_NO_FLUSH);
		must_succeed(status >= Z_OK);
		out->len += PACKING_STEP - stream.avail_out;
	}
	deflateEnd(&stream);
}

static const struct decoder gzip_decoder = { gzip_start, gzip_step, gzip_release };

#ifdef HAVE_ISA_L_IGZIP_LIB_H
/* ISA-L inflates twice as fast as zlib, but systems have it only as a shared library.  It is loaded
 * when a file repays that, so that the programs start as quickly, and run, without it. */
static struct {
	void (*init)(struct inflate_state *state);
	int (*inflate)(struct inflate_state *state);
} isal;

static void isal_load(void)
{
	void *const library = dlopen("libisal.so.2", RTLD_LAZY);

	if (library) {
		*(void **)&isal.init = dlsym(library, "isal_inflate_init");
		*(void **)&isal.inflate = dlsym(library, "isal_inflate");
	}
}

static void *isal_start(void *state)
{
	struct inflate_state *const stream = state ? state : xcalloc(1, sizeof(*stream));

	isal.init(stream);
	stream->crc_flag = ISAL_GZIP;
	return stream;
}

static enum decoded isal_step(void *state, struct decoding *data)
{
	struct inflate_state *const stream = state;

	stream->next_in = (uint8_t *)data->in.ptr;
	stream->avail_in = capped(data->in.len);
	stream->next_out = (uint8_t *)data->out;
	stream->avail_out = capped(data->room);
	const int status = isal.inflate(stream);

	advance(data, stream->next_in, stream->next_out);
	if (status != ISAL_DECOMP_OK)
		return DECODED_DAMAGE;
	return stream->block_state == ISAL_BLOCK_FINISH ? DECODED_STREAM : DECODED_SOME;
}

const struct decoder *fastest_decoder(const struct compression *compression, size_t stored_len)
{
	enum { WORTH_LOADING = 128 * 1024 };
	static const struct decoder isal_decoder = { isal_start, isal_step, free };
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (compression != &compressions[GZIP] || stored_len < WORTH_LOADING ||
	    getenv("TTKIT_PORTABLE"))
		return compression->decoder;
	pthread_once(&once, isal_load);
	return isal.init && isal.inflate ? &isal_decoder : compression->decoder;
}
#else
const struct decoder *fastest_decoder(const struct compression *compression, size_t stored_len)
{
	(void)stored_len;
	return compression->decoder;
}
#endif

#ifdef HAVE_LZMA
static void *xz_start(void *state)
{
	lzma_stream *const stream = state ? state : xcalloc(1, sizeof(*stream));

	must_succeed(lzma_stream_decoder(stream, (uint64_t)1 << MAX_WINDOW_BITS,
					 LZMA_TELL_UNSUPPORTED_CHECK) == LZMA_OK);
	return stream;
}

static enum decoded xz_step(void *state, struct decoding *data)
{
	lzma_stream *const stream = state;

	stream->next_in = (const uint8_t *)data->in.ptr;
	stream->avail_in = data->in.len;
	stream->next_out = (uint8_t *)data->out;
	stream->avail_out = data->room;
	const lzma_ret status = lzma_code(stream, LZMA_RUN);

	advance(data, stream->next_in, stream->next_out);
	if (status == LZMA_MEMLIMIT_ERROR)
		return DECODED_TOO_WIDE;
	return status == LZMA_OK	 ? DECODED_SOME :
	       status == LZMA_STREAM_END ? DECODED_STREAM :
					   DECODED_DAMAGE;
}

static void xz_release(void *state)
{
	lzma_end(state);
	free(state);
}

static void xz_pack(struct buffer *out, struct slice text)
{
	const size_t room = lzma_stream_buffer_bound(text.len);
	lzma_options_lzma options;
	lzma_filter filters[] = { { LZMA_FILTER_LZMA2, &options }, { LZMA_VLI_UNKNOWN } };

	/* Many small standards are packed at once, and the usual dictionary takes 94 MB each. */
	lzma_lzma_preset(&options, LZMA_PRESET_DEFAULT);
	options.dict_size = MIN(options.dict_size, MAX(capped(text.len), LZMA_DICT_SIZE_MIN));
	buffer_reserve(out, room);
	must_succeed(lzma_stream_buffer_encode(
			     filters, LZMA_CHECK_CRC64, NULL, (const uint8_t *)text.ptr, text.len,
			     (uint8_t *)out->data, &out->len, out->len + room) == LZMA_OK);
}

static const struct decoder xz_decoder = { xz_start, xz_step, xz_release };
#endif

#ifdef HAVE_ZSTD
static void *zstd_start(void *state)
{
	ZSTD_DCtx *const context = state ? state : must_have(ZSTD_createDCtx());

	ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, MAX_WINDOW_BITS);
	return context;
}

static enum decoded zstd_step(void *state, struct decoding *data)
{
	ZSTD_inBuffer in = { data->in.ptr, data->in.len };
	ZSTD_outBuffer out = { data->out, data->room };
	const size_t status = ZSTD_decompressStream(state, &out, &in);

	advance(data, data->in.ptr + in.pos, data->out + out.pos);
	if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
		return DECODED_TOO_WIDE;
	return ZSTD_isError(status) ? DECODED_DAMAGE : status ? DECODED_SOME : DECODED_STREAM;
}

static void zstd_release(void *state)
{
	ZSTD_freeDCtx(state);
}

static void zstd_pack(struct buffer *out, struct slice text)
{
	const size_t room = ZSTD_compressBound(text.len);
	ZSTD_CCtx *const context = must_have(ZSTD_createCCtx());

	ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
	const size_t len =
		ZSTD_compress2(context, buffer_reserve(out, room), room, text.ptr, text.len);

	must_succeed(!ZSTD_isError(len));
	out->len += len;
	ZSTD_freeCCtx(context);
}

static const struct decoder zstd_decoder = { zstd_start, zstd_step, zstd_release };
#endif

#ifdef HAVE_BZIP2
static void *bzip2_start(void *state)
{
	bz_stream *const stream = state ? state : xcalloc(1, sizeof(*stream));

	if (state)
		BZ2_bzDecompressEnd(stream);
	must_succeed(BZ2_bzDecompressInit(stream, 0, 0) == BZ_OK);
	return stream;
}

static enum decoded bzip2_step(void *state, struct decoding *data)
{
	bz_stream *const stream = state;

	stream->next_in = (char *)data->in.ptr;
	stream->avail_in = capped(data->in.len);
	stream->next_out = data->out;
	stream->avail_out = capped(data->room);
	const int status = BZ2_bzDecompress(stream);

	advance(data, stream->next_in, stream->next_out);
	return status == BZ_OK	       ? DECODED_SOME :
	       status == BZ_STREAM_END ? DECODED_STREAM :
					 DECODED_DAMAGE;
}

static void bzip2_release(void *state)
{
	BZ2_bzDecompressEnd(state);
	free(state);
}

static void bzip2_pack(struct buffer *out, struct slice text)
{
	enum { BLOCK_SIZE = 9 };
	bz_stream stream = { .next_in = (char *)text.ptr };

	must_succeed(BZ2_bzCompressInit(&stream, BLOCK_SIZE, 0, 0) == BZ_OK);
	for (int status = BZ_OK; status != BZ_STREAM_END;) {
		const size_t left = (size_t)(slice_end(text) - stream.next_in);

		stream.avail_in = capped(left);
		stream.next_out = buffer_reserve(out, PACKING_STEP);
		stream.avail_out = PACKING_STEP;
		status = BZ2_bzCompress(&stream, stream.avail_in == left ? BZ_FINISH : BZ_RUN);
		must_succeed(status >= BZ_OK);
		out->len += PACKING_STEP - stream.avail_out;
	}
	BZ2_bzCompressEnd(&stream);
}

static const struct decoder bzip2_decoder = { bzip2_start, bzip2_step, bzip2_release };
#endif

const struct compression compressions[] = {
	[GZIP] = { "gzip", ".gz", "\x1f\x8b\x08", &gzip_decoder, gzip_pack },
	[XZ] = { "xz", ".xz", "\3757zXZ",
#ifdef HAVE_LZMA
		 &xz_decoder, xz_pack
#endif
	},
	[ZSTD] = { "zstd", ".zst", "\x28\xb5\x2f\xfd",
#ifdef HAVE_ZSTD
		   &zstd_decoder, zstd_pack
#endif
	},
	[BZIP2] = { "bzip2", ".bz2", "BZh",
#ifdef HAVE_BZIP2
		    &bzip2_decoder, bzip2_pack
#endif
	},
	{ 0 },
};

/* A text may start with "BZh", so the mark of the first block or of the end must follow. */
static bool has_bzip2_mark(struct slice stored)
{
	const struct slice mark = slice_skip(stored, MIN(stored.len, strlen("BZh9")));

	return slice_starts_with(mark, "1AY&SY") || slice_starts_with(mark, "\x17rE8P\x90");
}

static bool starts_skippable_frame(char byte)
{
	return (byte & 0xf0) == 0x50;
}

const struct compression *compression_of(struct slice stored)
{
	for (const struct compression *each = compressions; each->name; each++)
		if (slice_starts_with(stored, each->magic))
			return each != &compressions[BZIP2] || has_bzip2_mark(stored) ? each : NULL;
	/* pzstd begins with a frame that readers are to skip. */
	if (stored.len > 0 && starts_skippable_frame(*stored.ptr) &&
	    slice_starts_with(slice_skip(stored, 1), "\x2a\x4d\x18"))
		return &compressions[ZSTD];
	return NULL;
}

bool may_start_stream(const struct compression *compression, char byte)
{
	return byte == *compression->magic ||
	       (compression == &compressions[ZSTD] && starts_skippable_frame(byte));
}

const struct compression *compression_of_suffix(const char *path)
{
	const char *const suffix = path_suffix(path);

	for (const struct compression *each = compressions; each->name; each++)
		if (strcasecmp(suffix, each->suffix) == 0)
			return each;
	return NULL;
}

const char *without_compression_suffix(const char *path, struct arena *arena)
{
	return compression_of_suffix(path) ?
		       arena_string(arena, slice_between(path, path_suffix(path))) :
		       path;
}

const char *path_or_compressed(const char *path, struct arena *arena)
{
	if (file_exists(path) || is_link(path))
		return path;
	for (const struct compression *each = compressions; each->name; each++) {
		const char *const compressed = arena_printf(arena, "%s%s", path, each->suffix);

		if (file_exists(compressed))
			return compressed;
	}
	return path;
}

#include "format/workflow/checks/opaque.h"

#include "base/compression.h"
#include "base/utf8.h"

/* A tenth of compressed data is odd bytes.  A log may have a stray one or two. */
enum { SAMPLE = 512, MIN_ODD = 4, BYTES_PER_ODD = 32 };

enum { WIDE_SAMPLE = 16 };

static const struct {
	const char *magic, *kind;
} packings[] = {
	{ "\x04\x22\x4d\x18", "compressed with lz4" },
	{ "LZIP\x01", "compressed with lzip" },
	{ "\x1f\x9d", "compressed with compress" },
	{ "PK\x03\x04", "a zip archive" },
	{ "7z\xbc\xaf", "a 7z archive" },
};

/* Without a byte-order mark, Latin letters show as a NUL in every other byte. */
static bool has_nuls_between(struct slice text)
{
	size_t nuls[2] = { 0 };
	const size_t pairs = MIN(text.len, WIDE_SAMPLE) / 2;

	for (size_t i = 0; i < 2 * pairs; i++)
		nuls[i % 2] += text.ptr[i] == '\0';
	return pairs > 1 && MAX(nuls[0], nuls[1]) == pairs && MIN(nuls[0], nuls[1]) <= pairs / 2;
}

static int refuse(const char *kind, const char *name, struct error *err)
{
	return error_set(err, IN_FILE(name), "cannot be searched: it is %s", kind);
}

int refuse_wide_text(struct slice start, const char *name, struct error *err)
{
	if (is_utf16(start) || has_nuls_between(start))
		return refuse("in UTF-16 or UTF-32", name, err);
	return 0;
}

/* A control character that no terminal is sent.  NUL is not one: programs pad with it. */
static bool is_odd(unsigned char byte)
{
	return byte < ' ' && !strchr("\a\b\t\n\v\f\r\016\017\033", byte);
}

static bool has_many_odd_bytes(struct slice text)
{
	const size_t len = MIN(text.len, SAMPLE);
	size_t odd = 0;

	for (size_t i = 0; i < len; i++)
		odd += is_odd((unsigned char)text.ptr[i]);
	return odd >= MIN_ODD && odd * BYTES_PER_ODD > len;
}

int refuse_opaque(struct slice start, const char *name, struct error *err)
{
	for (size_t i = 0; i < ARRAY_LEN(packings); i++)
		if (slice_starts_with(start, packings[i].magic))
			return refuse(packings[i].kind, name, err);
	if (compression_of(start))
		return refuse("compressed", name, err);
	if (refuse_wide_text(start, name, err) < 0)
		return -1;
	return has_many_odd_bytes(start) ? refuse("binary", name, err) : 0;
}

int refuse_appended_stream(struct slice text, const char *name, struct error *err)
{
	/* Each has a byte that text lacks, so that the search is a quick one. */
	static const char *const starts[] = { "\x1f\x8b\x08", "\3757zXZ", "\xb5\x2f\xfd" };

	for (size_t i = 0; i < ARRAY_LEN(starts); i++)
		if (memchr(text.ptr, starts[i][0], text.len) &&
		    slice_find(text, slice_of(starts[i])))
			return refuse("partly compressed", name, err);
	return 0;
}

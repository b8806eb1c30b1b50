/* Compressed files.  The whole input is read as one, and is also compressed in each way. */
#include "fuzz.h"

#include "base/unpack.h"

enum { MAX_CONTENT = 1 << 20, MAX_PIECE = 7 };

static ssize_t read_piece(void *context, char *into, size_t size, struct error *err)
{
	struct slice *const rest = context;
	const size_t len = MIN(MIN(size, (size_t)MAX_PIECE), rest->len);

	(void)err;
	memcpy(into, rest->ptr, len);
	*rest = slice_skip(*rest, len);
	return (ssize_t)len;
}

/* A pipe gives what the file does, and is refused if that is. */
static void check_in_pieces(struct slice stored, struct arena *arena)
{
	struct slice whole;
	struct error err;
	const int status = unpack_start(&whole, stored, MAX_CONTENT, "f", arena, &err);
	const struct byte_source source =
		unpack_if_compressed((struct byte_source){ read_piece, &stored }, "f", arena);
	char *const content = arena_text(arena, MAX_CONTENT);
	size_t len = 0;
	ssize_t got = 1;

	while (len < MAX_CONTENT &&
	       (got = source.read(source.context, content + len, MAX_CONTENT - len, &err)) > 0)
		len += (size_t)got;
	REQUIRE((got < 0) == (status < 0));
	REQUIRE(got < 0 || slice_equal(whole, (struct slice){ content, len }));
}

/* What is compressed reads back the same, and is refused if it lacks its end. */
static void check_round_trip(struct slice text, const struct compression *compression,
			     struct arena *arena)
{
	struct slice stored = text;
	struct error err;

	REQUIRE(pack_whole(&stored, compression, "f", arena, &err) == 0);
	REQUIRE(unpack_verify((struct slice){ stored.ptr, stored.len - 1 }, "f", &err) < 0);
	REQUIRE(unpack_whole(&stored, "f", arena, &err) == 0 && slice_equal(stored, text));
}

void fuzz(struct slice input, struct arena *arena)
{
	if (compression_of(input)) {
		check_in_pieces(input, arena);
		return;
	}
	for (const struct compression *each = compressions; each->name; each++)
		if (each->pack && input.len > 0 && *input.ptr == *each->name)
			check_round_trip(input, each, arena);
}

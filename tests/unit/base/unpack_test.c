#include "base/unpack.h"

#include "base/read_ahead.h"
#include "unit.h"

static struct error err;

/* Digits, which compress only by half, so that a long text is also a large file. */
static struct slice random_text(uint64_t *seed, size_t len, struct arena *arena)
{
	char *const text = arena_text(arena, len);

	for (size_t i = 0; i < len; i++)
		text[i] = "0123456789 \n"[random_below(seed, 12)];
	return (struct slice){ text, len };
}

static struct slice in_streams(const struct compression *compression, struct slice text,
			       size_t count, uint64_t *seed, struct arena *arena)
{
	struct buffer stored = { 0 };

	for (; count > 0; count--) {
		const size_t len = count > 1 ? random_below(seed, text.len / count + 1) : text.len;

		compression->pack(&stored, (struct slice){ text.ptr, len });
		text = slice_skip(text, len);
	}
	return buffer_finish(&stored, arena);
}

/* Gives a text in small pieces of any size, as a pipe may. */
struct pieces {
	struct slice rest;
	uint64_t seed;
};

static ssize_t read_piece(void *context, char *into, size_t size, struct error *unused)
{
	struct pieces *const pieces = context;
	const size_t wanted = 1 + random_below(&pieces->seed, 9);
	const size_t len = MIN(MIN(size, wanted), pieces->rest.len);

	(void)unused;
	memcpy(into, pieces->rest.ptr, len);
	pieces->rest = slice_skip(pieces->rest, len);
	return (ssize_t)len;
}

static void assert_gives(struct byte_source source, struct slice expected, uint64_t *seed)
{
	char piece[5000];

	for (ssize_t got = 1; got > 0; expected = slice_skip(expected, (size_t)got)) {
		got = source.read(source.context, piece, 10 + random_below(seed, 4990), &err);
		assert_succeeds(got, &err);
		assert_in_range(got, 0, expected.len);
		assert_memory_equal(piece, expected.ptr, (size_t)got);
	}
	assert_int_equal(expected.len, 0);
}

/* The longest gzip files go to ISA-L when they are in memory, and to zlib in pieces. */
static void every_way_of_reading_gives_the_text(void **state)
{
	static const size_t lens[] = { 0, 1, 700, 70000, 400000 };
	uint64_t seed = 1;

	for (const struct compression *each = compressions; each->name; each++) {
		for (size_t i = 0; each->pack && i < ARRAY_LEN(lens); i++) {
			const struct slice text = random_text(&seed, lens[i], *state);
			struct slice stored = in_streams(each, text, 1 + i * i * i, &seed, *state);
			struct pieces pieces = { stored, seed };

			assert_gives(read_ahead(unpacker_new(stored, "a", *state), *state), text,
				     &seed);
			assert_gives(
				unpack_if_compressed((struct byte_source){ read_piece, &pieces },
						     "a", *state),
				text, &seed);
			assert_succeeds(unpack_whole(&stored, "a", *state, &err), &err);
			assert_true(slice_equal(stored, text));
		}
	}
}

static void assert_spoiling_is_noticed(const struct compression *compression, size_t len,
				       size_t rounds, uint64_t *seed)
{
	enum { MAGIC_LEN = 10 };
	struct arena *const arena = arena_new();
	const struct slice text = random_text(seed, len, arena);
	const struct slice stored = in_streams(compression, text, 1, seed, arena);

	for (size_t round = 0; round < rounds; round++) {
		/* Half of the rounds are at the end, where the checksum is. */
		const size_t back = 1 + random_below(seed, round % 2 ? 12 : stored.len - MAGIC_LEN);
		struct slice spoiled = arena_slice(arena, stored);

		assert_int_equal(
			unpack_verify((struct slice){ stored.ptr, stored.len - back }, "a", &err),
			-1);
		assert_string_equal(err.message, "a: is cut short or damaged");
		((unsigned char *)spoiled.ptr)[stored.len - back] ^=
			(unsigned char)(1 << random_below(seed, 8));
		/* A few bits of a file are only padding. */
		assert_true(unpack_whole(&spoiled, "a", arena, &err) < 0 ||
			    slice_equal(spoiled, text));
	}
	arena_free(arena);
}

static void a_cut_or_a_changed_bit_never_gives_another_text(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (const struct compression *each = compressions; each->name; each++)
		if (each->pack)
			assert_spoiling_is_noticed(each, 300, 200, &seed);
	assert_spoiling_is_noticed(compression_of_suffix("a.gz"), 400000, 60, &seed);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(every_way_of_reading_gives_the_text),
		UNIT_TEST(a_cut_or_a_changed_bit_never_gives_another_text),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

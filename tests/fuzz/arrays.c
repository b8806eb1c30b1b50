/* The binary formats that need no helper: classic NetCDF, .npy and .npz.  The input is one file. */
#include "fuzz.h"

#include "table/binary/netcdf.h"
#include "table/read.h"

void fuzz(struct slice input, struct arena *arena)
{
	const enum format format = format_of("", input);
	const struct compare_spec spec = { .format = format_name(format), .scaled = { "1e-3" } };
	struct comparison request = { &spec, { "standard", input }, { "actual", input } };
	struct comparer *comparer = comparer_new_in(arena);
	struct difference difference;
	struct content content;
	struct error err;

	if (format != FORMAT_NPY && format != FORMAT_NPZ && !is_classic_netcdf(input))
		return;
	if (compare(&difference, comparer, &request, arena, &err) < 0)
		return;
	REQUIRE(difference.same);
	REQUIRE(content_read(&content, format, "data", input, arena, &err) == 0);
	char *const changed = arena_string(arena, input);

	changed[input.len - 1 - (unsigned char)changed[input.len - 1] % (input.len / 2)] ^= 0x41;
	request.actual.text.ptr = changed;
	if (compare(&difference, comparer, &request, arena, &err) == 0)
		show_difference(&difference, arena);
}

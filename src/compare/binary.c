#include "compare/binary.h"

#include "base/macros.h"
#include "diff/scan.h"

enum { SAMPLE_BYTES = 32 * 1024 };

static bool is_foreign_to_text(unsigned char byte)
{
	return byte < '\a' || (byte > '\r' && byte < ' ' && byte != '\033');
}

bool is_binary(struct slice text)
{
	const struct slice sample = { text.ptr, MIN(text.len, SAMPLE_BYTES) };
	size_t runs = 0;

	/* A PDF may go on for long without a NUL. */
	if (slice_starts_with(text, "%PDF-"))
		return true;
	if (sample.len == 0 || !memchr(sample.ptr, '\0', sample.len))
		return false;
	for (size_t i = 0; i < sample.len; i++)
		runs += is_foreign_to_text((unsigned char)sample.ptr[i]) &&
			(i == 0 || !is_foreign_to_text((unsigned char)sample.ptr[i - 1]));
	return runs > count_newlines(sample);
}

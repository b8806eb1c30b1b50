/* fuzz.h: what the fuzz targets share.
 *
 * A target defines fuzz().  Its input is a series of parts with form feeds between them, so that
 * seeds can be typed.  It runs in a scratch folder, opens nothing outside it and
 * starts no program. */
#ifndef FUZZ_H
#define FUZZ_H

#include "base/buffer.h"
#include "base/error.h"
#include "compare/compare.h"

void fuzz(struct slice input, struct arena *arena);

/* Stop the fuzzer, which keeps the input, unless `condition` holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* Take the next part, or "" at the end.  It is a copy with nothing after it, so that the sanitizer
 * sees a read past its end. */
struct slice next_part(struct slice *input, struct arena *arena);

/* The same as a C string. */
const char *next_string(struct slice *input, struct arena *arena);

/* A part whose lines each start with the letter of an option of ttdiff: e, u, t, a or r; or d for
 * digits, s for the separator of fields, k for a key, l to interpolate along a column, and n to
 * normalise line ends. */
struct compare_spec next_spec(struct slice *input, struct arena *arena);

/* The scratch folder, which is the working directory; and writing a file in it. */
const char *scratch_folder(void);
void scratch_write(const char *name, struct slice text, struct arena *arena);

/* Write `difference` in every layout, and check that its JSON can be read. */
void show_difference(const struct difference *difference, struct arena *arena);

#endif

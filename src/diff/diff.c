#include "diff/diff.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "diff/myers.h"
#include "diff/scan.h"
#include "diff/slide.h"
#include "diff/sparse.h"

/* Below this many bytes, hashing every line takes no time worth saving. */
enum { WORTH_WALKING = 1 << 20 };

void diff_sequences(struct edits *out, const struct sequences *sequences, struct arena *arena)
{
	const size_t items = sequences->standard_len + sequences->actual_len;
	bool *flags = xcalloc(items + 1, sizeof(bool));
	const struct run a = { .changed = flags, .len = sequences->standard_len };
	const struct run b = { .changed = flags + a.len, .len = sequences->actual_len };

	myers_bounded(a, b, sequences, myers_bound(items + sequences->more_items));
	for (struct edit edit = { 0 }; next_edit(&edit, a, b);)
		VEC_PUSH(arena, out, edit);
	free(flags);
}

struct hunks diff_texts(struct slice standard, struct slice actual, struct arena *arena)
{
	struct region a = { .text = standard }, b = { .text = actual };
	struct hunks hunks = { 0 };

	regions_skip_equal(&a, &b);
	const size_t equal_end = common_last_lines(a.text, b.text);

	a.text.len -= equal_end;
	b.text.len -= equal_end;
	if (a.text.len + b.text.len < WORTH_WALKING || !sparse_diff(&hunks, a, b)) {
		hunks.len = 0;
		regions_diff(&hunks, &a, a.text.len, &b, b.text.len, 0);
	}
	slide_hunks(&hunks, standard, actual);
	arena_defer(arena, free, hunks.items);
	return hunks;
}

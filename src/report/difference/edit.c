#include "report/difference/edit.h"

#include "compare/compare.h"
#include "report/difference/write.h"

void edit_write(FILE *out, const char *name, struct slice before, struct slice after,
		const struct palette *palette, struct arena *arena)
{
	const struct compare_spec exact = { .as_text = true };
	const struct comparison comparison = { &exact,
					       { name, before.ptr ? before : slice_of("") },
					       { name, after } };
	const struct difference_style style = { before.ptr ? name : "/dev/null", name, .context = 1,
						.palette = palette, .harmless = true };
	struct difference difference;
	struct error err;

	if (compare(&difference, comparer_new_in(arena), &comparison, arena, &err) == 0)
		difference_write(out, &difference, &style);
}

#include "diff/region.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "diff/intern.h"
#include "diff/scan.h"
#include "diff/tokens.h"

void regions_skip_equal(struct region *a, struct region *b)
{
	size_t lines;
	const size_t bytes = common_first_lines(a->text, b->text, &lines);

	region_skip(a, bytes, lines);
	region_skip(b, bytes, lines);
}

/* Move `region` past `items`, which count from line `base`, and give their place. */
static struct line_range locate(struct region *region, size_t base, struct item_range items)
{
	const size_t unchanged = base + items.first - region->line;

	region_skip(region, first_lines(region->text, unchanged).len, unchanged);
	const struct line_range range = { region->line, items.count, region->offset,
					  region->offset +
						  first_lines(region->text, items.count).len };

	region_skip(region, range.end - range.start, items.count);
	return range;
}

static void add_hunks(struct hunks *out, struct region a, struct run a_run, struct region b,
		      struct run b_run)
{
	const size_t a_base = a.line, b_base = b.line;

	for (struct edit edit = { 0 }; next_edit(&edit, a_run, b_run);)
		VEC_PUSH(NULL, out,
			 (struct hunk){ locate(&a, a_base, edit.standard),
					locate(&b, b_base, edit.actual) });
}

static void flag_lines(struct run a, struct slice a_text, struct run b, struct slice b_text,
		       size_t bound)
{
	a.tokens = xreallocarray(NULL, a.len + b.len, sizeof(*a.tokens));
	b.tokens = a.tokens + a.len;
	tokens_diff(a, b, intern_lines(a, a_text, b, b_text), bound);
	free(a.tokens);
}

void regions_diff(struct hunks *out, struct region *a, size_t a_len, struct region *b, size_t b_len,
		  size_t more_lines)
{
	const struct slice a_text = { a->text.ptr, a_len }, b_text = { b->text.ptr, b_len };
	struct run a_run = { .len = count_lines(a_text) }, b_run = { .len = count_lines(b_text) };
	const size_t lines = a_run.len + b_run.len;

	if (a_run.len > 0 && b_run.len > 0 && lines <= MAX_TOKENS &&
	    (lines > 2 || slice_equal(a_text, b_text))) {
		a_run.changed = xcalloc(lines, sizeof(bool));
		b_run.changed = a_run.changed + a_run.len;
		flag_lines(a_run, a_text, b_run, b_text, myers_bound(lines + more_lines));
		add_hunks(out, *a, a_run, *b, b_run);
		free(a_run.changed);
	} else if (lines > 0) {
		VEC_PUSH(NULL, out,
			 (struct hunk){ { a->line, a_run.len, a->offset, a->offset + a_len },
					{ b->line, b_run.len, b->offset, b->offset + b_len } });
	}
	region_skip(a, a_len, a_run.len);
	region_skip(b, b_len, b_run.len);
}

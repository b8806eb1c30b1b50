#include "regex/lines.h"

#include "base/utf8.h"
#include "regex/prefilter.h"

/* On less text than this, building a prefilter takes longer than trying each line. */
enum { WORTH_PREFILTER = 16 * 1024 };

struct line_search {
	const struct regex *regex;
	enum line_view view;
	struct prefilter_scan *scan; /* NULL to try each line of `rest` */
	struct slice rest;
	struct slice after_cr; /* what is left of the last line */
};

struct line_search *line_search_new(const struct regex *regex, struct slice text,
				    enum line_view view, struct arena *arena)
{
	struct line_search *search = ARENA_NEW(arena, struct line_search);
	uint64_t unsought = 0;

	*search = (struct line_search){ regex, view, .rest = text };
	if (text.len < WORTH_PREFILTER)
		return search;
	const struct prefilter *prefilter =
		prefilter_new(&(struct sought){ regex }, 1, &unsought, arena);

	if (!unsought) {
		search->scan = prefilter_scan_new(prefilter, arena);
		prefilter_start(search->scan, text);
	}
	return search;
}

/* Only the lines that the prefilter lets through are searched for a CR, so that costs little. */
static bool next_candidate(struct line_search *search, struct slice *line)
{
	uint64_t bits = 0;

	if (search->after_cr.len > 0)
		*line = search->after_cr;
	else if (!(search->scan ? prefilter_next(search->scan, line, &bits) :
				  slice_next_line(&search->rest, line)))
		return false;
	if (search->view != LINE_WITH_END)
		*line = slice_chomp(*line);
	if (search->view == LINE_AS_SHOWN)
		slice_cut(skip_bom(*line), '\r', line, &search->after_cr);
	return true;
}

int line_search_next(struct line_search *search, struct slice *line, struct slice *groups,
		     size_t count, struct error *err)
{
	while (next_candidate(search, line)) {
		const int status = regex_search(search->regex, *line, groups, count, err);

		if (status != 0)
			return status;
	}
	return 0;
}

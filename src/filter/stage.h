/* stage.h: one list of rules, compiled; and one run of it over a text, block by block. */
#ifndef FILTER_STAGE_H
#define FILTER_STAGE_H

#include "filter/blocks.h"
#include "filter/groups.h"
#include "filter/rule.h"
#include "filter/trace.h"
#include "regex/prefilter.h"

struct stage {
	VEC_OF(struct rule); /* the keep rules come first, so they see each line as it came */
	size_t keep_count;
	bool collects; /* it is the unordered stage */
	bool takes_shortcuts;
	const struct prefilter *prefilter;

	/* A set of rules is so many words, with a bit for each rule. */
	size_t set_words;
	uint64_t *unsought; /* those that the prefilter knows nothing about */

	bool looks_ahead; /* it must see the whole text first */
	bool has_memory; /* what it does to a line depends on where the line is */
	size_t reach_back; /* the greatest PREVLINES */
};

/* Empty rules are left out.  Without `takes_shortcuts`, every rule is tested on every line. */
int stage_compile(struct stage *out, const struct filter_spec *spec, bool collects,
		  bool takes_shortcuts, struct arena *arena, struct error *err);

/* What a rule must know of the whole text. */
struct rule_lookahead {
	size_t last_line; /* that a range applies to; 0 if there is none */
	size_t start_matches, end_matches; /* the counts for selector_hits() */
	struct {
		VEC_OF(size_t);
	} hits; /* the lines that a keep rule with PREVLINES hits */
};

/* One lookahead for each rule. */
int stage_look_ahead(const struct rule_lookahead **out, const struct stage *stage,
		     struct slice text, size_t block_size, struct arena *arena, struct error *err);

/* The first keep rule that hits no line of `text`, or NULL. */
int stage_find_idle_keep(const struct rule **out, const struct stage *stage, struct slice text,
			 size_t block_size, struct arena *arena, struct error *err);

/* On the heap. */
struct filter_acts {
	VEC_OF(struct filter_act);
};

struct stage_setup {
	const struct stage *stage;
	const struct rule_lookahead *lookaheads; /* if it looks ahead */
	struct collection *collection; /* if it collects */
	struct filter_acts *log; /* or NULL; its lines are counted in this stage's input */

	/* NULL, or zeroed lookaheads that get each rule's final counts, its hits, and the last line
	 * that closed its range. */
	struct rule_lookahead *observed;
};

/* It lives in `arena`, which no other thread may use while it runs. */
struct stage_run;
struct stage_run *stage_start(struct stage_setup setup, struct arena *arena);

/* Gives whole lines, valid until the next call and while `block` is.  Lines that a PREVLINES could
 * yet remove come with a later block. */
int stage_feed(struct stage_run *run, struct block block, struct slice *out, struct error *err);

/* The lines of a block that rules could hit, found by the prefilter. */
struct line_finder {
	const struct stage *stage;
	struct prefilter_scan *scan;
	struct slice rest; /* of the block */
	struct slice found; /* the prefilter's next line; empty at the end of the block if none */
	uint64_t *found_rules;
	uint64_t *candidates; /* the rules that the prefilter found in the line last given */
	bool counts_lines, offers_all;
	size_t number; /* of that line */
};

struct line_finder line_finder_new(const struct stage *stage, bool counts_lines,
				   struct arena *arena);

/* With `offers_all`, which is for under 64 rules, every line is found, and for every rule. */
void line_finder_start(struct line_finder *finder, struct slice block, bool offers_all);

/* Pass, and give, all the lines before the next that the prefilter found. */
struct slice line_finder_skip(struct line_finder *finder);

/* The very next line.  False at the end of the block. */
bool line_finder_next(struct line_finder *finder, struct slice *line);

#endif

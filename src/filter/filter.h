/* filter.h: take out of a text what varies from run to run.
 *
 * Stage 1 applies the keep_text and run_dependent_text rules, each list to the whole input.  Stage
 * 2 applies the unordered_text rules to what is left: the lines that stay in place are the body,
 * and each rule that collects any has a sorted group after it.  Where there are rules, a leading
 * byte-order mark is dropped.  Input is borrowed, and results may point into it. */
#ifndef FILTER_FILTER_H
#define FILTER_FILTER_H

#include "base/buffer.h"
#include "filter/spec.h"

struct filter;

/* The filter lives in `arena`, and copies all that it needs of `spec`.
 * Threads may use it at once. */
int filter_compile(struct filter **out, const struct filter_spec *spec, struct arena *arena,
		   struct error *err);

/* An empty rule, as an empty variable leaves, is skipped.  This prints a warning for each. */
#define EMPTY_RULE_WARNING "an empty rule is skipped; write .* to match every line"
void filter_warn_of_empty_rules(const struct filter_spec *spec);

/* Reuse it for another test, while nothing is being filtered.  Costs nothing unless a rule has
 * {INTERNAL writedir}.  `test_path` may be NULL, and is not kept. */
int filter_set_test_path(struct filter *filter, const char *test_path, struct error *err);

/* Whether it leaves every text as it is; and whether it has unordered_text rules. */
bool filter_is_empty(const struct filter *filter);
bool filter_has_unordered(const struct filter *filter);

/* Refuse rules that would leave `standard` unchecked where their author did not mean to: a regex by
 * accident, and a keep rule that finds nothing.  `spec` is the filter's own, and `standard` may be
 * compressed. */
int filter_check_standard(const struct filter *filter, const struct filter_spec *spec,
			  struct slice standard, const char *name, struct arena *arena,
			  struct error *err);

/* How the header of a group starts. */
#define FILTER_GROUP_START "-- Unordered text as found by filter '"

struct filter_group {
	size_t rule; /* its index among the unordered rules */
	struct slice header; /* the whole line */
	struct slice lines; /* each with its LF; the empty line that ends the group follows them */
	size_t count;
};

struct filter_groups {
	VEC_OF(struct filter_group);
};

struct filtered {
	struct slice text; /* all of it; the other slices point into this */
	struct slice body;
	struct filter_groups groups; /* in rule order */
};

/* Filter a whole text.  If nothing changes, nothing is copied: `out->text` is `input`. */
int filter_text(struct filtered *out, const struct filter *filter, struct slice input,
		struct arena *arena, struct error *err);

/* The same with stage 1 alone. */
int filter_run_dependent(struct slice *out, const struct filter *filter, struct slice input,
			 struct arena *arena, struct error *err);

/* Split text that is already filtered, knowing the groups by their headers.  The lines of a group
 * are as they stand, sorted or not.  With a NULL `filter`, a header of any rule counts, and `rule`
 * is the group's own index. */
struct filtered filter_recognize(const struct filter *filter, struct slice text,
				 struct arena *arena);

/* Filtering piece by piece, on the caller's thread.  Its memory is a few blocks and the longest
 * line, and whatever unordered rules collect.  The reader lives in `arena`.  A compressed
 * `input` is unpacked as it is read, and an error in it lacks the file's name. */
struct filter_reader;
struct filter_reader *filter_open(const struct filter *filter, struct slice input,
				  struct arena *arena);

/* The next piece of the filtered text, groups included: one or more whole lines, valid until the
 * next call.  Returns 1, 0 at the end, or -1. */
int filter_read(struct filter_reader *reader, struct slice *piece, struct error *err);

/* Filter the file open as `in` to `out`; the names are for messages.  What comes from a pipe is
 * passed on as it arrives, unless a rule has to see all of it first.  A compressed file is
 * unpacked. */
int filter_file(const struct filter *filter, int in, const char *in_name, int out,
		const char *out_name, struct error *err);

#endif

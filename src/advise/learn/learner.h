/* learner.h: the state of one call of learn(), and what all its steps do with it. */
#ifndef ADVISE_LEARN_LEARNER_H
#define ADVISE_LEARN_LEARNER_H

#include "advise/learn/changes.h"
#include "advise/learn/learn.h"

/* A pair under the settings so far. */
struct sample {
	const struct output_pair *pair;
	size_t name; /* counted from 1 */
	struct compare_spec spec;
	struct difference difference;
	struct slice text; /* the first side, filtered; empty unless it is compared as text */
	struct changes changes;
};

enum { MARK_COUNT = 128 };

struct learner {
	const struct output_pairs *pairs;
	const struct syntax *syntax;
	struct comparer *comparer;
	struct arena *arena;
	struct proposals settings;
	struct tokenizer strict, lenient;
	struct arena *scratch; /* holds the samples */
	struct sample *samples; /* one for each pair */
	size_t name_count;
	bool is_run_mark[MARK_COUNT]; /* lines that start with this byte are about the run */
	bool is_stale; /* the settings have changed since the samples were made */
};

/* How many names have shown something.  Start with it zeroed. */
struct name_count {
	size_t count, latest;
};

struct slices {
	VEC_OF(struct slice);
};

/* The lines of the samples that a filter rule acts on. */
struct hits {
	size_t changed;
	struct slices steady;
};

struct comparison comparison_of(const struct sample *sample);

/* Bring the samples up to date. */
int learner_compare(struct learner *learner, struct error *err);

/* Add a copy of a setting, unless it is there, the syntax cannot say it or there are too many. */
void learner_add(struct learner *learner, struct proposal setting);

/* Take out the settings from `start` up to `end`.   */
void learner_remove(struct learner *learner, size_t start, size_t end);

void count_name(struct name_count *names, const struct sample *sample);

/* Whether that is more than half of the names, and more than one. */
bool is_most(const struct learner *learner, struct name_count names);

/* Append the lines of `text` that `rule` acts on. */
int lines_hit(struct slices *out, const char *rule, struct slice text, struct learner *learner,
	      struct error *err);

int learner_hits(struct hits *out, struct learner *learner, const char *rule, struct error *err);

#endif

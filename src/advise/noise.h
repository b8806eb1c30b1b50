/* noise.h: the one model of which differences between numbers are round-off.
 *
 * Add the differing numbers of one file, then judge them together: each against the scale of the
 * numbers round it, and against the other errors.  Judgements of many files can be merged, and
 * tolerances.h turns one into settings.  samples.h takes the numbers from any difference.
 * ttdiff(1) gives the rule and its bounds.  Memory does not grow with the count of numbers. */
#ifndef ADVISE_NOISE_H
#define ADVISE_NOISE_H

#include "base/map.h"
#include "compare/difference.h"
#include "number/tolerance.h"

/* Numbers that one tolerance rule can choose. */
struct noise_site {
	const char *selector; /* "^energy{WORD 2}", "{COLUMN x}", "{PATH a[*]}"; "" if none can */
	struct tolerance in_force; /* zeroed for none */
	bool is_under_rule; /* `in_force` is a rule's, and not the file's */
};

/* Two numbers that differ. */
struct noise_sample {
	double standard, actual, error;
	double unit; /* of the finer last place; 0 if they were not printed */
	bool has_exponent;
	bool must_be_equal; /* they are integers, or the user has said so */
	double scale; /* the largest magnitude in the standard's block, column, array or line */
	bool is_scale_shared; /* a scaled tolerance for the whole file would use this `scale` */
	double file_scale; /* the largest in the file; needed only if noise_needs_file_scale() */
};

/* All but the scales. */
struct noise_sample sample_of_decimals(const struct decimal *standard, const struct decimal *actual,
				       double error);
struct noise_sample sample_of_doubles(double standard, double actual);

bool noise_needs_file_scale(const struct noise_sample *sample);

/* The largest errors among some numbers, measured in each way. */
struct error_sizes {
	double absolute, relative, scaled;
};

/* Noise, divided by the kind of tolerance that suits it.  A zeroed one is none. */
struct need {
	struct error_sizes large; /* numbers near their scale: a relative one */
	struct error_sizes small; /* those far below it: a scaled one */
	struct error_sizes other; /* an absolute one */
	unsigned kinds; /* of enum noise_kind */
	size_t count;
};

enum noise_kind { NOISE_LAST_DIGIT = 1, NOISE_AROUND_ZERO = 2, NOISE_DRIFT = 4 };

void need_merge(struct need *need, const struct need *more);

/* Add "last digit" and the like to `names`, each once. */
void need_name_kinds(const struct need *need, struct strings *names, struct arena *arena);

/* It sorts them.  0 if there are none. */
double median_error(double *errors, size_t count);

struct noisy_site {
	struct noise_site site;
	struct need need;
};

enum { MAX_OUTLIERS = 5 };

/* A zeroed one has seen nothing. */
struct judgement {
	struct {
		VEC_OF(struct noisy_site);
	} sites;
	struct need need; /* of them all; its count is that of the differences that are noise */
	size_t change_count; /* the numbers that are no noise */
	struct discrepancy outliers[MAX_OUTLIERS]; /* the worst of those, the very worst first */
	size_t outlier_count;
	int cutoff; /* for is_noise(); not merged */
};

struct noise;

/* It lives in `arena`.  `is_measured` says that the errors come from disturbed runs of one program.
 * They are then not judged against each other, but only against the upper bound; and a site at
 * which some number passes that bound has no noise, since it is sensitive to rounding. */
struct noise *noise_new(bool is_measured, struct arena *arena);

/* The site is copied.  If the sample may turn out to be an outlier, this returns a record in which
 * the caller should set `where`, `standard` and `actual` to text that lasts; else NULL. */
struct discrepancy *noise_add(struct noise *noise, const struct noise_site *site,
			      const struct noise_sample *sample);

/* Whether a sample is a change whatever the other errors are; and how many such were added. */
bool is_surely_change(const struct noise_sample *sample);
size_t noise_sure_changes(const struct noise *noise);

/* The result lives in the arena of `noise`, to which more may be added afterwards. */
struct judgement noise_judge(const struct noise *noise);

/* What `judgement` made of one of its samples. */
bool is_noise(const struct judgement *judgement, const struct noise_sample *sample);

/* Add the judgement of another file.  Its text is copied to `arena`. */
void judgement_merge(struct judgement *all, const struct judgement *one, struct arena *arena);

#endif

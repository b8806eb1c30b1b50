/* result.h: what became of a case.  Run records store all of this, unless it is marked as not. */
#ifndef MODEL_RESULT_H
#define MODEL_RESULT_H

#include <stdint.h>

#include "base/secrets.h"
#include "compare/difference.h"
#include "compare/spec.h"
#include "model/plot.h"

/* From best to worst.  A case gets the worst of its findings. */
enum verdict { VERDICT_PASS, VERDICT_SKIP, VERDICT_KNOWN, VERDICT_FAIL, VERDICT_BROKEN };
enum { VERDICT_COUNT = VERDICT_BROKEN + 1 };

extern const char *const verdict_names[VERDICT_COUNT + 1]; /* ends in NULL */
const char *verdict_name(enum verdict verdict);
enum status verdict_status(enum verdict verdict);

/* A file that a case wrote or should have written, with all that showing and approving it takes.
 *
 * Paths are absolute here; the record stores them relative to the root or the run directory. */
struct output {
	const char *name; /* the stem, or the artifact's name */
	enum { OUTPUT_SAME, OUTPUT_DIFFERS, OUTPUT_NEW, OUTPUT_MISSING } state;
	const char *actual; /* in the sandbox; NULL if missing */
	const char *standard; /* in the suite; NULL if new */
	const char *standard_copy; /* in the run directory, as it was; NULL if same or new */
	uint64_t standard_hash;
	const char *destination; /* the file that approval writes or deletes; NULL if it cannot */
	const char *refusal; /* why it cannot, to follow the name; or NULL */
	const char *absence_text; /* if missing: write this there, instead of deleting */
	bool store_filtered; /* approval stores it filtered, but unsorted */
	/* `spec` does not say all about how it was compared, so no partial edit. */
	bool store_whole;
	struct compare_spec spec;

	/* Not stored: what `spec` was read from, if that was a TextTest config. */
	const struct config *config;
	const struct strings *env;
};

struct point {
	double x, y;
};

/* Numbers that a report can tabulate or plot: errors against sizes, say. */
struct series {
	const char *x_name, *y_name;
	struct {
		VEC_OF(struct point);
	} points;
	double order; /* the slope that was asked for on log axes, or 0 */
};

/* The changes of one family in a failed comparison: see approve/family.h. */
struct finding_change {
	uint64_t family;
	uint64_t id; /* of the first; 0 if this stands for a whole file, whose ids are not known */
	const char *gist; /* of the worst */
	const char
		*text; /* that shows the worst; NULL if the finding's detail shows nothing else */
	double gravity;
	bool is_noise;
	bool has_forms; /* they are not all the same */
	size_t places;
};

struct finding_changes {
	VEC_OF(struct finding_change);
};

/* What one step or check found.  Only `verdict` and `message` are always there. */
struct finding {
	enum verdict verdict; /* VERDICT_PASS for a note, a warning, or a step that is listed */
	const char *name; /* "stdout", "Compare-2", "reference" */
	struct location at; /* where the test asks for it */
	const char *message; /* one line */
	const char *detail; /* more lines, plain text; the runner writes it from `difference` */
	const char *reason;
	const char *advice; /* more lines: the kind of difference, and what would pass */
	double seconds;
	unsigned
		unexpected_status; /* if it is about an exit status that the test does not expect */
	bool is_inconclusive; /* a failure that shows no wrong answer: a value was not found, say */
	bool is_repeatable; /* its check only reads, so a recheck makes the finding afresh */
	const struct output *output; /* one of the result's, or NULL */
	const struct series *series;
	const struct plots *plots; /* if the output's spec would not judge as this check does */
	struct finding_changes changes;
	const struct difference *difference; /* not stored */
};

/* A named number or text that a case measured. */
struct value {
	const char *name;
	const char *text; /* NULL for a number */
	double number;
};

struct findings {
	VEC_OF(struct finding *);
};

struct outputs {
	VEC_OF(const struct output *);
};

struct values {
	VEC_OF(struct value);
};

/* An output that a run compared and left on the disk. */
struct kept_output {
	const char *name;
	const char *path; /* NULL if it was missing */
	uint64_t hash; /* shows an edit after the run */
	size_t mask_count; /* of the rules that have been applied to it */
};

struct limits {
	VEC_OF(double);
};

/* What a recheck needs in order to tell what has changed since a case ran: see run/keep.h. */
struct baseline {
	struct {
		VEC_OF(struct kept_output);
	} kept;
	uint64_t program, checks, standards;
	const char *specs; /* a file that holds them, if no output is kept; or NULL */
	struct limits limits; /* the plan's, likewise */
};

struct result {
	const char *id;
	const char *format;
	const char *test_file; /* that defines the test; NULL in the first records of format 1 */
	enum verdict verdict;
	const char *summary; /* one line: why it is not a plain pass; or NULL */
	bool is_flaky;
	bool was_cut_short; /* by a timeout or Ctrl-C, so its output is never approved */
	bool has_crashed; /* a program died by a signal that the test does not expect */
	/* Its outputs name commands to compare through that come from an earlier record, and not
	 * from today's settings.  They are never run, since the record may come from anyone. */
	bool has_recorded_commands;
	unsigned notices; /* a bit for each kind of model/notice.h */
	unsigned attempts; /* 0 if the run never got to it */
	double seconds;
	const char *sandbox; /* absolute; NULL if it was removed */
	struct strings commands; /* that ran, as they would be typed; only if it failed */
	struct findings findings;
	struct outputs outputs; /* those that are not the same; all of them if the run keeps all */
	struct values values;
	size_t assertions_passed, assertions_failed;
	double tolerance_used; /* if the run measures it */
	struct baseline baseline;
	double run_started; /* stored only if that is not the record's own start, as after a merge
			     */

	/* Not stored */
	const struct record *run; /* that it was read from, or NULL */
	struct secrets secrets; /* of its test, once it has been rechecked */
	bool is_from_earlier_run; /* than the suite's latest */
	bool has_other_program; /* today's program or command is not the one that ran */
};

struct results {
	VEC_OF(struct result *);
};

/* The value of that name, or NULL. */
const struct value *result_value(const struct result *result, const char *name);

/* The output of that name if the program wrote it, or NULL.  `result` may be NULL. */
const struct output *result_written(const struct result *result, const char *name);

/* By id. */
void results_sort(const struct results *results);
bool results_contain(const struct results *sorted, const char *id);

#endif

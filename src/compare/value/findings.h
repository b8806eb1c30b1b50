/* findings.h: gathering the discrepancies of one comparison, on one thread. */
#ifndef COMPARE_VALUE_FINDINGS_H
#define COMPARE_VALUE_FINDINGS_H

#include "compare/value/job.h"

struct content_findings {
	struct difference *out;
	const struct content_job *job;
	const struct compare_spec *spec; /* the request's, or what of it applies to `part` */
	const char *part; /* the HDU or object being compared, which starts each place; or NULL */
	struct arena *arena;
	struct arena *scratch; /* for one pair of values; reset by whoever starts on the next */
	struct error *err;

	/* The last two numbers that were found to differ.  In the verdict, they would slow down the
	 * pairs that pass. */
	struct moved_value numbers;
	bool is_failing; /* the last pair of decimals did, so the next one likely will */
	bool has_explained_comma, has_explained_keys;
};

/* How two scalars compare. */
struct scalar_verdict {
	bool same, is_numeric;
	struct deviation deviation;
};

struct content_findings findings_begin(struct difference *out, enum shape shape,
				       const struct content_job *job, struct arena *arena,
				       struct error *err);

/* Settle the verdict, and pass `result` on. */
int findings_end(struct content_findings *findings, int result);

/* Wording a discrepancy costs far more than finding it, so it takes two steps.  Count it, and learn
 * where it is to be kept; then, if anywhere, describe it.  The worst may be described later, if its
 * `where` is still NULL. */
enum { KEEP_LISTED = 1, KEEP_WORST = 2 };
unsigned findings_count(struct content_findings *findings, const struct scalar_verdict *verdict);
void findings_describe(struct content_findings *findings, unsigned keep,
		       const struct scalar_verdict *verdict, const char *where,
		       const char *standard, const char *actual);

/* What a movement takes of the latest verdict. */
struct moved_value moved_value_of(const struct content_findings *findings,
				  const struct scalar_verdict *verdict);

/* The movement of the quantity `name` in the part that is being compared. */
struct movement *findings_movement(struct content_findings *findings, const char *name);

/* Count something that is no number under the quantity `name`.  Text is copied. */
void findings_add_word(struct content_findings *findings, const char *name, const char *where,
		       const char *standard, const char *actual);

/* Both steps, for what is rare and no number, and so a quantity of its own.  Text is copied, and a
 * side may be NULL. */
void findings_add(struct content_findings *findings, const char *where, const char *standard,
		  const char *actual);

/* Whether the next discrepancy would be listed. */
static inline bool findings_has_room(const struct content_findings *findings)
{
	return findings->out->values.len < MAX_LISTED_VALUES;
}

void findings_note(struct content_findings *findings, const char *format, ...) PRINTF_LIKE(2, 3);

/* Append what another thread found. */
void findings_merge(struct content_findings *findings, const struct difference *later);

#endif

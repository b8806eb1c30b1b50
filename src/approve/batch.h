/* batch.h: the approvals of many outputs, all worked out before any file is written. */
#ifndef APPROVE_BATCH_H
#define APPROVE_BATCH_H

#include "approve/approve.h"
#include "approve/pending.h"
#include "base/map.h"
#include "base/write.h"

/* What is to become of one file. */
struct planned_file {
	const char *path; /* as the test names it */
	const char *real_path; /* the file that changes, once links are followed */
	struct slice content; /* NULL if it is deleted */
	struct file_version before; /* what the content was worked out from */
	enum approval_effect effect;
	const char *test_id; /* the first test that asked */
	const struct secrets *secrets; /* of that test */
	struct map askers; /* the names of the outputs that asked, by their test's id */
	struct test_outputs satisfied; /* those that pass with `content` */
	uint64_t changes_hash; /* of the approved changes */
	const char *refusal; /* why it is left as it is, or NULL */
};

/* An output that keeps some of its changes. */
struct partial_approval {
	struct test_output subject;
	const struct planned_file *file;
};

/* Start with the first three members set and the others zeroed. */
struct batch {
	struct arena *arena;
	enum review_basis basis;
	bool whole;

	struct {
		VEC_OF(struct planned_file *);
	} files;
	struct {
		VEC_OF(struct partial_approval);
	} partials;
	struct strings refusals; /* of outputs for which no file could be planned */
	struct strings passed_over; /* messages on results that are never approved */
	struct map by_real_path;
	struct comparer *comparer;
	struct arena *scratch;
};

/* A set of changes. */
struct change_ids {
	struct map map;
};

void change_ids_add(struct change_ids *ids, uint64_t id, struct arena *arena);

/* Plan to approve an output's changes: those in `chosen`, or all if it is NULL. */
void batch_add(struct batch *batch, struct test_output subject, const struct change_ids *chosen);

/* Plan to approve all of a result.  In a `whole` batch, outputs that agree may be stored too. */
void batch_add_result(struct batch *batch, const struct result *result, bool rewrites_same);

/* The same for each of `results` that can be approved.  A `whole` batch stores all outputs. */
void batch_add_results(struct batch *batch, const struct results *results);

/* Whether there is a verdict, and it is a pass. */
bool batch_passes(const struct batch *batch, const struct compare_spec *spec, struct side standard,
		  struct side actual);

/* `path` with no link among its folders, which need not exist yet. */
const char *real_place(const char *path, struct arena *arena);

/* Let later approvals know the standards that keep some changes.  Do this before they change. */
void batch_note_partials(struct batch *batch);

/* Write and delete the files.  Each is at all times either old or new, and one that cannot be
 * changed, or that another program has changed meanwhile, gets a refusal. */
void batch_write(struct batch *batch);

struct approval_outcome batch_outcome(const struct batch *batch);

#endif

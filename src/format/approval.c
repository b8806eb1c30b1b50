#include "format/approval.h"

#include "approve/sharing.h"
#include "approve/undo.h"
#include "base/escape.h"
#include "base/path.h"
#include "model/history.h"

struct protection {
	struct batch *batch;
	struct map results; /* by identity, or by id if a record does not give that */
	struct comparer *comparer;
	struct arena *scratch;
};

static void protect_test(const struct protection *self, const struct past_suite *past,
			 const struct test_case *test)
{
	const struct suite_format *format = suite_format_named(test->format);
	struct trial trial = { .arena = self->scratch,
			       .run = &past->context,
			       .test = test,
			       .comparer = self->comparer };
	struct outputs standards = { 0 };
	struct error broken_anyway;

	if (!format->list_standards || test->broken_reason ||
	    format->list_standards(&standards, &trial, &broken_anyway) < 0)
		return;
	const char *identity =
		history_identity(test->id, test->at.file, past->context.root, self->scratch);
	const struct result *latest = identity ? map_get(&self->results, slice_of(identity)) : NULL;

	if (!latest)
		latest = map_get(&self->results, slice_of(test->id));
	for (size_t i = 0; i < standards.len; i++)
		batch_protect(self->batch, test->id, standards.items[i], latest);
}

void protect_shared_standards(struct batch *batch, struct past_suites *suites,
			      const struct results *latest)
{
	if (!batch_changes_old_files(batch))
		return;
	struct protection self = { .batch = batch,
				   .comparer = comparer_new(),
				   .scratch = arena_new() };

	for (size_t i = 0; i < latest->len; i++) {
		struct result *result = latest->items[i];
		const char *identity = history_identity(result->id, result->test_file,
							result->run->root, batch->arena);

		map_put(batch->arena, &self.results, slice_of(identity ? identity : result->id),
			result);
		past_suite_of(suites, result->run);
	}
	for (size_t i = 0; i < suites->len; i++) {
		const struct cases *cases = &suites->items[i]->suite.cases;

		for (size_t j = 0; j < cases->len; j++) {
			protect_test(&self, suites->items[i], cases->items[j]);
			arena_reset(self.scratch);
			secrets_forget();
		}
	}
	arena_free(self.scratch);
	comparer_free(self.comparer);
}

static void print_outcome(const struct approval_outcome *outcome, const char *root,
			  struct arena *arena)
{
	for (size_t i = 0; i < outcome->files.len; i++) {
		printf("%s ", approval_effect_text(outcome->files.items[i].effect));
		escape_terminal(stdout,
				slice_of(path_relative(arena, root, outcome->files.items[i].path)));
		putchar('\n');
	}
	fflush(stdout);
	for (size_t i = 0; i < outcome->passed_over.len; i++)
		message(NOWHERE, "%s", outcome->passed_over.items[i]);
	for (size_t i = 0; i < outcome->refusals.len; i++)
		message(NOWHERE, "%s", outcome->refusals.items[i]);
}

int approve_after_run(const struct record *run, const struct results *chosen, bool whole,
		      struct arena *arena, struct error *err)
{
	struct batch batch = { .arena = arena, .basis = BASIS_SUITE_OVERWRITING, .whole = whole };
	struct past_suites suites = { .arena = arena };
	struct results latest;

	batch_add_results(&batch, chosen);
	if (history_latest(&latest, run->root, arena, err) < 0)
		return -1;
	/* These come last, and so count, even if the run is not in the usual history folder. */
	for (size_t i = 0; i < run->results.len; i++)
		VEC_PUSH(arena, &latest, run->results.items[i]);
	protect_shared_standards(&batch, &suites, &latest);
	undo_prepare(&batch, run->root);
	batch_write(&batch);
	const struct approval_outcome outcome = batch_outcome(&batch);

	print_outcome(&outcome, run->root, arena);
	return outcome.refusals.len ?
		       error_set(err, NOWHERE, "not every result could be approved") :
		       0;
}

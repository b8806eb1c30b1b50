#include "cmd/ttapprove/undo.h"

#include "approve/undo.h"
#include "base/escape.h"
#include "base/path.h"
#include "base/plural.h"
#include "cmd/ttapprove/load.h"
#include "cmd/ttapprove/show.h"
#include "model/history.h"

static void list_undone(const struct strings *paths, const char *verb,
			const struct undo_request *request, struct arena *arena)
{
	const char *here = path_real(arena, ".");

	for (size_t i = 0; i < paths->len && (request->verbose || paths->len <= MAX_FILES_LISTED);
	     i++) {
		const char *below = path_below(here, paths->items[i]);

		printf("%s%s ", request->dry_run ? "would have " : "", verb);
		escape_terminal(stdout, slice_of(below ? below : paths->items[i]));
		putchar('\n');
	}
}

int undo_approval(const struct undo_request *request, struct arena *arena)
{
	const struct strings roots = likely_roots(&(struct results_source){ request->root }, arena);
	struct undo_outcome outcome;
	struct error err;

	if (undo_last(&outcome, roots.items[0], request->dry_run, arena, &err) < 0)
		return error_report(&err);
	list_undone(&outcome.restored, "restored", request, arena);
	list_undone(&outcome.removed, "removed", request, arena);
	printf(request->dry_run ? "%s would change\n" : "took back the approval of %s\n",
	       counted(arena, outcome.restored.len + outcome.removed.len, "file"));
	fflush(stdout);
	for (size_t i = 0; i < outcome.refusals.len; i++)
		message(NOWHERE, "%s", outcome.refusals.items[i]);
	return outcome.refusals.len ? STATUS_TROUBLE : STATUS_SAME;
}

/* undo.h: --undo, and what it prints. */
#ifndef CMD_TTAPPROVE_UNDO_H
#define CMD_TTAPPROVE_UNDO_H

#include "base/arena.h"

struct undo_request {
	const char *root; /* as typed, or NULL */
	bool dry_run, verbose;
};

/* Returns the exit status. */
int undo_approval(const struct undo_request *request, struct arena *arena);

#endif

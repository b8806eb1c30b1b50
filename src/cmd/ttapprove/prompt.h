/* prompt.h: show each change on the terminal, and ask whether to approve it. */
#ifndef CMD_TTAPPROVE_PROMPT_H
#define CMD_TTAPPROVE_PROMPT_H

#include "approve/batch.h"
#include "cmd/ttapprove/offer.h"
#include "cmd/ttapprove/show.h"

/* Adds to `chosen` and `offers`, and changes no file. */
int prompt_for_changes(struct change_ids *chosen, struct rule_offers *offers,
		       const struct catalog *catalog, struct viewer *viewer, struct error *err);

#endif

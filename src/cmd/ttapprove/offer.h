/* offer.h: the rule that would pass a change that is only noise, in place of its approval. */
#ifndef CMD_TTAPPROVE_OFFER_H
#define CMD_TTAPPROVE_OFFER_H

#include "advise/proposed.h"
#include "approve/batch.h"
#include "approve/catalog.h"
#include "base/color.h"
#include "format/past_suites.h"

/* It lives in the arena of `suites`. */
struct rule_offers {
	struct past_suites *suites;
	struct proposed_settings accepted; /* their `where` is absolute */
	struct change_ids listed, passed; /* all the changes, and those that the settings pass */
	struct map tests; /* the ids of those that could be judged before */
};

struct rule_offers rule_offers_for(const struct catalog *catalog, struct past_suites *suites);

/* Whether all the changes of `family` would pass with the settings accepted so far and those that
 * are put in `out`, which may be none. */
bool rule_offer_find(struct proposed_settings *out, const struct rule_offers *offers,
		     const struct change_family *family);

void rule_offer_show(const struct proposed_settings *offer, struct arena *arena);
void rule_offer_accept(struct rule_offers *offers, const struct proposed_settings *offer,
		       const struct change_family *family);

/* Write the accepted settings and show the edit.  If `results`, judged again, still have one of the
 * changes, the edit is undone and that is an error. */
int rule_offers_write(const struct rule_offers *offers, const struct results *results,
		      const struct palette *palette, struct error *err);

#endif

/* show.h: changes on standard output, for a person to judge. */
#ifndef CMD_TTAPPROVE_SHOW_H
#define CMD_TTAPPROVE_SHOW_H

#include "approve/catalog.h"
#include "approve/family.h"
#include "base/color.h"

/* Longer lists of files or tests are only counted, unless --verbose is given. */
enum { MAX_FILES_LISTED = 20 };

/* Start with the first three members set and the others zeroed.  It keeps the latest output that it
 * compared, since the next change is most often in the same one. */
struct viewer {
	struct arena *arena;
	const struct palette *palette;
	bool shows_all; /* long changes and lists of tests are not cut */

	const struct output *output;
	struct review review;
	struct change_reader reader;
	struct arena *review_arena;
	struct comparer *comparer;
};

void viewer_release(struct viewer *viewer);

int show_family(struct viewer *viewer, const struct change_family *family, struct error *err);

#endif

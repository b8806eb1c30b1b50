/* settings_edit.h: write proposed settings into the user's config files, and take them out again.
 *
 * A setting goes to the end of its section, with its evidence in a comment above it.  One that is
 * there already is left alone, and so is a larger amount, so doing it twice changes nothing. */
#ifndef APPROVE_SETTINGS_EDIT_H
#define APPROVE_SETTINGS_EDIT_H

#include "advise/proposed.h"

struct edited_file {
	const char *where; /* from the root */
	const char *path;
	struct slice before, after; /* `before.ptr` is NULL if there was no such file */
};

/* The files that would change.  It lives in the arena given to settings_edit_make(). */
struct settings_edit {
	VEC_OF(struct edited_file);
};

/* Whether a place is in a file that can be edited.  Others are passed over. */
bool place_is_editable(const struct setting_place *place);

/* Work out the edit, and write nothing. */
int settings_edit_make(struct settings_edit *out, const struct proposed_settings *proposed,
		       const char *root, struct arena *arena, struct error *err);

/* Write all the files or none.  Both refuse a file that has changed in the meantime. */
int settings_edit_write(const struct settings_edit *edit, struct error *err);
int settings_edit_undo(const struct settings_edit *edit, struct error *err);

#endif

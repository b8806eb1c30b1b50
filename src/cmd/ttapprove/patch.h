/* patch.h: planned approvals as a patch for `git apply`.
 *
 * Binary files are written as lines too, which git applies byte for byte.  Its own binary form
 * would need the repository's hash of each file. */
#ifndef CMD_TTAPPROVE_PATCH_H
#define CMD_TTAPPROVE_PATCH_H

#include "approve/batch.h"
#include "base/color.h"

/* The folder that a patch's paths start from: the top of the repository with
 * `root`, else `root`. */
const char *patch_base(const char *root, struct arena *arena);

/* The first file of the patch that git keeps under a filter, as a path from `base`; or NULL. */
const char *patch_filtered_file(const struct batch *batch, const char *base);

/* A file that cannot be put in the patch gets a refusal.  With a `palette` the patch is only to be
 * read on a terminal. */
void patch_write(FILE *out, struct batch *batch, const char *base, const struct palette *palette);

#endif

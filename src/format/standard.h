/* standard.h: hold one output against its standard, so that a failure can be shown and approved. */
#ifndef FORMAT_STANDARD_H
#define FORMAT_STANDARD_H

#include "model/trial.h"

/* A pass has the hash of its standard only if that has been read, and has at most so many bytes. */
enum { MAX_HASHED_STANDARD = 1 << 20 };

/* The file that holds the standard which a suite calls `path`, or NULL if there is none. */
const char *standard_find(struct arena *arena, const char *path);

/* Whether a standard's name, with `ending` after it, names an alternative to that standard. */
#define ALTERNATIVE_MARK ".or-"
bool is_alternative_ending(const char *ending);

/* Compare `output`, of which the caller fills in all but the state, the copy and the hash.  It also
 * passes if it agrees with one of `alternatives`, which may be NULL.  Returns its state, or -1. The
 * trial keeps pointers into `output`, which must be in its arena.  It is an error if the rules
 * leave nothing of a standard that has something. */
int standard_check(struct trial *trial, struct output *output, const struct strings *alternatives,
		   struct error *err);

/* How much the comparisons of some standards looked at. */
enum compared_extent { COMPARED_ONLY_EMPTY, COMPARED_NOTHING_LEFT, COMPARED_SOMETHING };

/* The same for one of several standards, of which the rules may empty any.  It raises `*extent`. */
int standard_check_among(enum compared_extent *extent, struct trial *trial, struct output *output,
			 const struct strings *alternatives, struct error *err);

/* The second half of standard_check(), for a check that compares in its own way: note `output`,
 * whose state is set, in the result, and add a failure with `difference` (which may be NULL) unless
 * it is the same. */
int standard_note(struct trial *trial, struct output *output, const struct difference *difference,
		  struct error *err);

#endif

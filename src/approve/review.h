/* review.h: the changes between one standard and one output, each named by its content. */
#ifndef APPROVE_REVIEW_H
#define APPROVE_REVIEW_H

#include <stdint.h>

#include "compare/compare.h"

enum change_kind {
	CHANGE_HUNK,
	CHANGE_WHOLE, /* of a file that cannot be edited in part */
	CHANGE_NEW,
	CHANGE_MISSING,
};

struct change {
	enum change_kind kind;
	uint64_t id;
};

enum { ID_DIGITS = 12 };

/* A change's or a family's id as it is shown. */
struct id_text {
	char digits[ID_DIGITS + 1];
};
struct id_text id_text(uint64_t id);

struct review {
	/* The caller's part.  The texts are borrowed, and a side that is absent has a NULL one. */
	struct comparison request;
	const char *name; /* of the output */
	bool store_filtered, store_whole; /* as in struct output */
	const char *destination; /* where approval writes, if that is not the standard's path */

	/* The sides' bytes, once review_unpack() has put what they hold into the request. */
	struct slice stored_standard, stored_actual;

	/* Zeroed until review_compare().  Change `i` of a text is its hunk `i`. */
	struct difference difference; /* zeroed unless both sides are there */
	struct {
		VEC_OF(struct change);
	} changes;
};

/* review_compare() does this first; call it only in its place. */
int review_unpack(struct review *review, struct arena *arena, struct error *err);

int review_compare(struct review *review, struct comparer *comparer, struct arena *arena,
		   struct error *err);

/* Whether `difference` would be approved hunk by hunk, and not as a whole file. */
bool review_has_hunks(const struct review *review, const struct difference *difference);

/* As review_compare() after review_unpack(), where the request has been compared already. */
void review_adopt(struct review *review, const struct difference *difference, struct arena *arena);

#endif

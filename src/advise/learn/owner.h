/* owner.h: what a line says by itself of whose it is.
 *
 * "worker 2 done" means the same wherever it stands; "result ok" and "17" do not. */
#ifndef ADVISE_LEARN_OWNER_H
#define ADVISE_LEARN_OWNER_H

#include "base/slice.h"

/* From the weakest claim to the strongest. */
enum owner_type {
	OWNER_NONE,
	OWNER_KEY, /* "energy 1.5", "colour = red": an owner only if no other line has that key */
	OWNER_NAME, /* "compiled a.c", "test_sum passed" */
	OWNER_ACTOR, /* "worker 2 done", "[3] done" */
};

/* It points into the line. */
struct owner {
	enum owner_type type;
	struct slice name;
	bool is_whole_line; /* as "job 1" is, which may be a heading */
};

struct owner owner_of(struct slice line);

/* The letters that the line's first word starts with, placeholders apart; or none. */
struct slice topic_of(struct slice line);

#endif

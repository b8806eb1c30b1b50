/* siblings.h: lines that kept their order, but that speak of the same jobs as lines that did not.
 *
 * If "finished a.o" and "finished b.o" change places, one day "making a.o" and
 * "making b.o" will. */
#ifndef ADVISE_LEARN_SIBLINGS_H
#define ADVISE_LEARN_SIBLINGS_H

#include "base/slice.h"
#include "base/vec.h"

struct sibling_lines {
	VEC_OF(struct slice);
};

/* Lines belong together if they have the same first word.  Gives the first line of each other group
 * in `text` that is as large as that of `moved`, and whose lines each name one of its lines. */
struct sibling_lines siblings_of(struct slice moved, struct slice text, struct arena *arena);

#endif

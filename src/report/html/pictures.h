/* pictures.h: where two-dimensional arrays differ.  Private to this folder.
 *
 * A pixel stands for a block of elements and holds the worst of them.  The blocks grow as elements
 * come, so the shape need not be known.  All of it lives in the arena. */
#ifndef REPORT_HTML_PICTURES_H
#define REPORT_HTML_PICTURES_H

#include "base/json_writer.h"
#include "model/plot.h"

struct picture;

/* Start with the arena set and the rest zeroed. */
struct pictures {
	struct arena *arena;
	VEC_OF(struct picture *);
	size_t pixel_count; /* that have taken memory */
};

/* The name is borrowed.  NULL if the pictures have used up their memory. */
struct picture *pictures_new(struct pictures *pictures, const char *name);

/* The element at `point.row` and `column`, both from 0. */
void pictures_add(struct pictures *pictures, struct picture *picture, size_t column,
		  struct plot_point point);

/* The members "pictures", for the worst arrays, and "unpictured"; or nothing.  It may be called
 * again for fewer pixels. */
void pictures_write(struct json *json, const struct pictures *pictures, size_t max_pixels);

#endif

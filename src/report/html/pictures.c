#include "report/html/pictures.h"

#include <stdlib.h>

#include "report/html/plots.h"

enum { MAX_SIDE = 96, MAX_PICTURES = 4, MIN_PIXELS = 64, PIXELS_IN_ALL = 1 << 20 };

struct pixel {
	bool is_set;
	struct plot_point worst;
};

struct pixel_row {
	VEC_OF(struct pixel);
};

struct picture {
	const char *name;
	size_t rows, columns; /* of the array */
	size_t block_rows, block_columns; /* of the elements in one pixel */
	size_t count, failures;
	struct plot_point worst;
	size_t worst_column;
	VEC_OF(struct pixel_row);
};

struct picture *pictures_new(struct pictures *pictures, const char *name)
{
	if (pictures->pixel_count >= PIXELS_IN_ALL)
		return NULL;
	struct picture *picture = ARENA_NEW(pictures->arena, struct picture);

	*picture = (struct picture){ name, .block_rows = 1, .block_columns = 1 };
	VEC_PUSH(pictures->arena, pictures, picture);
	return picture;
}

static struct pixel *pixel_at(struct picture *picture, size_t y, size_t x, struct arena *arena)
{
	while (picture->len <= y)
		VEC_PUSH(arena, picture, (struct pixel_row){ 0 });
	struct pixel_row *row = &picture->items[y];

	while (row->len <= x)
		VEC_PUSH(arena, row, (struct pixel){ 0 });
	return &row->items[x];
}

static void keep_worse(struct pixel *pixel, struct pixel other)
{
	if (other.is_set && (!pixel->is_set || is_worse_point(&other.worst, &pixel->worst)))
		*pixel = other;
}

/* Join so many pixels down and across into one. */
static void shrink(struct picture *picture, size_t down, size_t across, struct arena *arena)
{
	for (size_t y = 0; y < picture->len; y++) {
		for (size_t x = 0; x < picture->items[y].len; x++) {
			const struct pixel moved = picture->items[y].items[x];

			picture->items[y].items[x].is_set = false;
			keep_worse(pixel_at(picture, y / down, x / across, arena), moved);
		}
	}
	picture->block_rows *= down;
	picture->block_columns *= across;
}

void pictures_add(struct pictures *pictures, struct picture *picture, size_t column,
		  struct plot_point point)
{
	while (point.row >= MAX_SIDE * picture->block_rows)
		shrink(picture, 2, 1, pictures->arena);
	while (column >= MAX_SIDE * picture->block_columns)
		shrink(picture, 1, 2, pictures->arena);
	keep_worse(pixel_at(picture, point.row / picture->block_rows,
			    column / picture->block_columns, pictures->arena),
		   (struct pixel){ true, point });
	if (picture->count == 0 || is_worse_point(&point, &picture->worst)) {
		picture->worst = point;
		picture->worst_column = column;
	}
	picture->rows = MAX(picture->rows, point.row + 1);
	picture->columns = MAX(picture->columns, column + 1);
	picture->failures += !point.is_close;
	pictures->pixel_count += picture->count++ < (size_t)MAX_SIDE * MAX_SIDE;
}

static size_t height_of(const struct picture *picture)
{
	return (picture->rows - 1) / picture->block_rows + 1;
}

static size_t width_of(const struct picture *picture)
{
	return (picture->columns - 1) / picture->block_columns + 1;
}

/* [standard, actual, error, whether it fails], or null. */
static void write_pixel(struct json *json, const struct pixel *pixel)
{
	if (!pixel->is_set) {
		json_literal(json, NULL, "null");
		return;
	}
	json_open(json, NULL, '[');
	json_number(json, NULL, pixel->worst.standard, JSON_ROUNDED);
	json_number(json, NULL, pixel->worst.actual, JSON_ROUNDED);
	json_number(json, NULL, pixel->worst.deviation.error, JSON_ROUNDED);
	json_count(json, NULL, !pixel->worst.is_close);
	json_close(json, ']');
}

static void write_picture(struct json *json, struct picture *picture, size_t max_pixels,
			  struct arena *arena)
{
	while (height_of(picture) * width_of(picture) > max_pixels) {
		const bool is_tall = height_of(picture) > width_of(picture);

		shrink(picture, is_tall ? 2 : 1, is_tall ? 1 : 2, arena);
	}
	json_open(json, NULL, '{');
	json_string(json, "name", picture->name);
	json_literal(json, "size", "[%zu,%zu]", picture->rows, picture->columns);
	json_literal(json, "block", "[%zu,%zu]", picture->block_rows, picture->block_columns);
	json_literal(json, "worst", "[%zu,%zu]", picture->worst.row, picture->worst_column);
	json_number(json, "limit", picture->worst.deviation.limit, JSON_ROUNDED);
	json_count(json, "count", picture->count);
	json_count(json, "offences", picture->failures);
	json_open(json, "pixels", '[');
	for (size_t y = 0; y < height_of(picture); y++) {
		json_open(json, NULL, '[');
		for (size_t x = 0; x < width_of(picture); x++)
			write_pixel(json, pixel_at(picture, y, x, arena));
		json_close(json, ']');
	}
	json_close(json, ']');
	json_close(json, '}');
}

static int worst_first(const void *left, const void *right)
{
	const struct picture *a = *(struct picture *const *)left;
	const struct picture *b = *(struct picture *const *)right;
	const int order =
		is_worse_point(&b->worst, &a->worst) - is_worse_point(&a->worst, &b->worst);

	return order ? order : strverscmp(a->name, b->name);
}

void pictures_write(struct json *json, const struct pictures *pictures, size_t max_pixels)
{
	size_t failed = 0;

	for (size_t i = 0; i < pictures->len; i++)
		failed += pictures->items[i]->failures > 0;
	if (failed == 0)
		return;
	const size_t count = MIN(MIN(failed, (size_t)MAX_PICTURES), 1 + max_pixels / MIN_PIXELS);

	qsort(pictures->items, pictures->len, sizeof(*pictures->items), worst_first);
	json_open(json, "pictures", '[');
	for (size_t i = 0; i < count; i++)
		write_picture(json, pictures->items[i], MAX(max_pixels / count, (size_t)MIN_PIXELS),
			      pictures->arena);
	json_close(json, ']');
	json_count(json, "unpictured", failed - count);
}

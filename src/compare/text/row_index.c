#include "compare/text/row_index.h"

#include <math.h>
#include <stdlib.h>

#include "compare/text/row_point.h"

enum { LEAF_ROWS = 24, SAMPLE_ROWS = 9 };

struct row {
	size_t point; /* where its coordinates start */
	line_index line;
	uint32_t dimensions;
};

/* A run of rows and the box round them.  Unless it is a leaf, its lower half is the next node. */
struct node {
	size_t box; /* where its intervals start */
	uint32_t dimensions;
	uint32_t first, count;
	uint32_t axis; /* what its halves are split by */
	size_t upper;
	double lower_end, upper_start; /* of the halves, along that axis */
};

struct row_index {
	const struct texts *texts;
	struct row *rows;
	size_t row_count;
	struct {
		VEC_OF(double);
	} coordinates;
	struct {
		VEC_OF(struct interval);
	} intervals;
	struct {
		VEC_OF(struct node);
	} nodes;

	size_t standard; /* the line aimed at, and its box */
	struct interval box[MAX_DIMENSIONS];
	size_t dimensions;
	size_t misses;
};

struct row_set {
	uint32_t *taken; /* how many rows of each node have left */
	bool *is_taken; /* for each row */
};

static double coordinate_of(const struct row_index *index, const struct row *row, size_t axis)
{
	return axis < row->dimensions ? index->coordinates.items[row->point + axis] : 0;
}

static void bound_node(struct row_index *index, struct node *node)
{
	const struct row *const rows = &index->rows[node->first];

	for (size_t i = 0; i < node->count; i++)
		node->dimensions = MAX(node->dimensions, rows[i].dimensions);
	VEC_RESERVE(NULL, &index->intervals, node->dimensions);
	node->box = index->intervals.len;
	index->intervals.len += node->dimensions;
	struct interval *const box = &index->intervals.items[node->box];

	for (size_t axis = 0; axis < node->dimensions; axis++)
		box[axis] = (struct interval){ INFINITY, -INFINITY };
	for (size_t i = 0; i < node->count; i++) {
		const double *const point = &index->coordinates.items[rows[i].point];

		for (size_t axis = 0; axis < rows[i].dimensions; axis++) {
			box[axis].low = MIN(box[axis].low, point[axis]);
			box[axis].high = MAX(box[axis].high, point[axis]);
		}
	}
}

/* The shape while that varies.  Then the axes take turns, and those along which the rows lie within
 * the tolerance of each other come last, since splitting there rules little out. */
static uint32_t choose_axis(const struct row_index *index, const struct node *node, uint32_t last)
{
	const struct tolerance *tolerance = index->texts->matcher->tolerance;
	const struct interval *const box = &index->intervals.items[node->box];
	uint32_t varying = 0;

	for (uint32_t turn = 1; turn <= node->dimensions && box[0].low == box[0].high; turn++) {
		const uint32_t axis = (last + turn) % node->dimensions;

		if (box[axis].low == box[axis].high)
			continue;
		if (!tolerance || !tolerance_admits(tolerance, box[axis].low, box[axis].high, NULL))
			return axis;
		varying = varying ? varying : axis;
	}
	return varying;
}

/* A wide gap near the middle of a sample.  The median itself may lie among values that differ only
 * by noise, and each search for one of those would then have to go both ways. */
static double pivot_of(const double sorted[SAMPLE_ROWS])
{
	/* It is off centre, since another value often lies halfway between two. */
	const double share = 0.382;
	double pivot = sorted[SAMPLE_ROWS / 2], best = 0;

	for (int i = 1; i < SAMPLE_ROWS; i++) {
		const double low = sorted[i - 1], high = sorted[i];
		const double merit = (high - low) / (1 << abs(2 * i - SAMPLE_ROWS));

		if (merit > best) {
			best = merit;
			pivot = fmax(low, fmin(low * (1 - share) + high * share, high));
		}
	}
	return pivot;
}

static double choose_pivot(const struct row_index *index, const struct node *node)
{
	double sample[SAMPLE_ROWS];

	for (size_t i = 0; i < SAMPLE_ROWS; i++) {
		const size_t row = node->first + (2 * i + 1) * node->count / (2 * SAMPLE_ROWS);
		const double value = coordinate_of(index, &index->rows[row], node->axis);
		size_t at = i;

		for (; at > 0 && sample[at - 1] > value; at--)
			sample[at] = sample[at - 1];
		sample[at] = value;
	}
	return pivot_of(sample);
}

static void swap_rows(struct row *a, struct row *b)
{
	const struct row first = *a;

	*a = *b;
	*b = first;
}

/* Order a node's rows into two halves, and return the size of the lower.  Rows that tie stay
 * together unless all do, so that a search for their value has only one way to go. */
static uint32_t split_node(struct row_index *index, const struct node *node)
{
	const double pivot = choose_pivot(index, node);
	struct row *const rows = &index->rows[node->first];
	uint32_t below = 0, above = node->count;

	for (uint32_t at = 0; at < above;) {
		const double value = coordinate_of(index, &rows[at], node->axis);

		if (value < pivot)
			swap_rows(&rows[below++], &rows[at++]);
		else if (value > pivot)
			swap_rows(&rows[at], &rows[--above]);
		else
			at++;
	}
	if (below == 0 && above == node->count)
		return node->count / 2;
	return below >= node->count - above ? below : above;
}

static struct interval extent(const struct row_index *index, const struct node *node, size_t axis)
{
	return axis < node->dimensions ? index->intervals.items[node->box + axis] :
					 (struct interval){ INFINITY, -INFINITY };
}

static void add_node(struct row_index *index, uint32_t first, uint32_t count, uint32_t last_axis)
{
	struct node node = { .first = first, .count = count };
	const size_t place = index->nodes.len;

	bound_node(index, &node);
	node.axis = choose_axis(index, &node, last_axis);
	VEC_PUSH(NULL, &index->nodes, node);
	if (count <= LEAF_ROWS)
		return;
	const uint32_t lower = split_node(index, &node);

	add_node(index, first, lower, node.axis);
	index->nodes.items[place].upper = index->nodes.len;
	add_node(index, first + lower, count - lower, node.axis);
	struct node *const parent = &index->nodes.items[place];

	parent->lower_end = extent(index, parent + 1, node.axis).high;
	parent->upper_start = extent(index, &index->nodes.items[parent->upper], node.axis).low;
}

static void read_rows(struct row_index *index, const struct lines *lines, struct item_range range,
		      struct arena *arena)
{
	index->rows = ARENA_ARRAY(arena, struct row, range.count);
	index->row_count = range.count;
	VEC_RESERVE(NULL, &index->coordinates, range.count + MAX_DIMENSIONS);
	for (size_t i = 0; i < range.count; i++) {
		struct row *row = &index->rows[i];

		VEC_RESERVE(NULL, &index->coordinates, MAX_DIMENSIONS);
		row->line = (line_index)(range.first + i);
		row->point = index->coordinates.len;
		row->dimensions =
			(uint32_t)row_point(&index->coordinates.items[row->point],
					    index->texts->matcher, line_at(lines, row->line));
		index->coordinates.len += row->dimensions;
	}
	arena_defer(arena, free, index->coordinates.items);
}

struct row_index *row_index_new(const struct texts *texts, struct item_range actual,
				struct arena *arena)
{
	struct row_index *index = ARENA_NEW(arena, struct row_index);

	index->texts = texts;
	read_rows(index, &texts->actual, actual, arena);
	if (actual.count > 0)
		add_node(index, 0, (uint32_t)actual.count, 0);
	arena_defer(arena, free, index->intervals.items);
	arena_defer(arena, free, index->nodes.items);
	return index;
}

struct row_set *row_set_new(const struct row_index *index, struct arena *arena)
{
	struct row_set *set = ARENA_NEW(arena, struct row_set);

	set->taken = ARENA_ARRAY(arena, uint32_t, index->nodes.len);
	set->is_taken = ARENA_ARRAY(arena, bool, index->row_count);
	return set;
}

void row_set_refill(struct row_set *set, const struct row_index *index)
{
	memset(set->taken, 0, index->nodes.len * sizeof(*set->taken));
	memset(set->is_taken, false, index->row_count * sizeof(*set->is_taken));
}

void row_index_set_target(struct row_index *index, size_t standard)
{
	const struct texts *texts = index->texts;

	index->standard = standard;
	index->dimensions = row_box(index->box, texts->matcher, coverage_at(texts, standard),
				    line_at(&texts->standard, standard));
}

static bool box_meets(const struct row_index *index, const struct node *node)
{
	const struct interval *const box = &index->intervals.items[node->box], *aim = index->box;

	if (node->dimensions < index->dimensions)
		return false;
	for (size_t axis = 0; axis < index->dimensions; axis++)
		if (box[axis].low > aim[axis].high || box[axis].high < aim[axis].low)
			return false;
	return true;
}

static bool box_holds(const struct row_index *index, const struct row *row)
{
	const double *const point = &index->coordinates.items[row->point];

	if (row->dimensions != index->dimensions)
		return false;
	for (size_t axis = 0; axis < index->dimensions; axis++)
		if ((point[axis] < index->box[axis].low) | (point[axis] > index->box[axis].high))
			return false;
	return true;
}

static bool goes_on(const struct row_search *search)
{
	return search->wanted > 0 && search->max_misses > 0;
}

static void search_leaf(struct row_index *index, const struct node *leaf, struct row_search *search)
{
	for (size_t at = leaf->first; at < leaf->first + leaf->count && goes_on(search); at++) {
		const struct row *row = &index->rows[at];

		if ((search->set && search->set->is_taken[at]) || !box_holds(index, row))
			continue;
		if (!search->skips_test &&
		    !texts_match_at(index->texts, index->standard, row->line)) {
			index->misses++;
			search->max_misses--;
			continue;
		}
		*search->found++ = row->line;
		search->wanted--;
		if (search->set)
			search->set->is_taken[at] = true;
	}
}

static void search_node(struct row_index *index, size_t place, struct row_search *search)
{
	const struct node *node = &index->nodes.items[place];
	const size_t wanted = search->wanted;

	if (!goes_on(search) || (search->set && search->set->taken[place] == node->count))
		return;
	if (node->count > LEAF_ROWS) {
		const struct interval aim = node->axis < index->dimensions ?
						    index->box[node->axis] :
						    (struct interval){ -INFINITY, INFINITY };
		const bool is_in_lower = aim.low <= node->lower_end;
		const bool is_in_upper = aim.high >= node->upper_start;

		/* The whole box is worth fetching only where the search would branch. */
		if (is_in_lower && is_in_upper && !box_meets(index, node))
			return;
		const bool is_lower_nearer = aim.low / 2 + aim.high / 2 <= node->lower_end;

		if (is_in_lower && is_lower_nearer)
			search_node(index, place + 1, search);
		if (is_in_upper)
			search_node(index, node->upper, search);
		if (is_in_lower && !is_lower_nearer)
			search_node(index, place + 1, search);
	} else if (box_meets(index, node)) {
		search_leaf(index, node, search);
	}
	if (search->set)
		search->set->taken[place] += (uint32_t)(wanted - search->wanted);
}

size_t row_index_search(struct row_index *index, struct row_search search)
{
	const size_t wanted = search.wanted;

	if (index->row_count > 0)
		search_node(index, 0, &search);
	return wanted - search.wanted;
}

line_index row_index_take_at_home(struct row_index *index, struct row_set *set, uint32_t home)
{
	const struct node *const nodes = index->nodes.items;
	line_index found = NO_LINE;

	search_leaf(index, &nodes[home], &(struct row_search){ set, &found, 1, SIZE_MAX });
	if (found == NO_LINE)
		return NO_LINE;
	for (size_t at = 0; at != home; at = home < nodes[at].upper ? at + 1 : nodes[at].upper)
		set->taken[at]++;
	set->taken[home]++;
	return found;
}

/* A standard line on its way down the tree. */
struct dealt_line {
	double key;
	uint32_t place; /* among the standard lines */
};

struct dealer {
	const struct row_index *index;
	struct row_index standard; /* only its rows and their coordinates */
	uint32_t *homes;
};

/* Hoare's selection: put the `rank` lowest keys first. */
static void select_lowest(struct dealt_line *lines, ptrdiff_t count, ptrdiff_t rank)
{
	for (ptrdiff_t low = 0, high = count - 1; low < high && rank < count;) {
		const double pivot = lines[low + (high - low) * 3 / 7].key;
		ptrdiff_t i = low, j = high;

		while (i <= j) {
			while (lines[i].key < pivot)
				i++;
			while (lines[j].key > pivot)
				j--;
			if (i > j)
				break;
			const struct dealt_line first = lines[i];

			lines[i++] = lines[j];
			lines[j--] = first;
		}
		low = j < rank ? i : low;
		high = rank < i ? j : high;
	}
}

static void deal(const struct dealer *dealer, size_t place, struct dealt_line *lines, size_t count)
{
	const struct node *const node = &dealer->index->nodes.items[place];

	if (node->count <= LEAF_ROWS) {
		for (size_t i = 0; i < count; i++)
			dealer->homes[lines[i].place] = (uint32_t)place;
		return;
	}
	const size_t lower = (count * node[1].count + node->count / 2) / node->count;

	for (size_t i = 0; i < count; i++)
		lines[i].key = coordinate_of(&dealer->standard,
					     &dealer->standard.rows[lines[i].place], node->axis);
	select_lowest(lines, (ptrdiff_t)count, (ptrdiff_t)lower);
	deal(dealer, place + 1, lines, lower);
	deal(dealer, node->upper, lines + lower, count - lower);
}

const uint32_t *row_index_deal(const struct row_index *index, struct item_range standard,
			       struct arena *arena)
{
	struct arena *const scratch = arena_new();
	struct dealer dealer = { index,
				 { index->texts },
				 ARENA_ARRAY(arena, uint32_t, standard.count) };
	struct dealt_line *const lines = ARENA_ARRAY(scratch, struct dealt_line, standard.count);

	read_rows(&dealer.standard, &index->texts->standard, standard, scratch);
	for (uint32_t i = 0; i < standard.count; i++)
		lines[i].place = i;
	deal(&dealer, 0, lines, standard.count);
	arena_free(scratch);
	return dealer.homes;
}

size_t row_index_misses(const struct row_index *index)
{
	return index->misses;
}

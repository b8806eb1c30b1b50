/* XML.  Attributes pair off by name, and an element's content in order.  A text is cut into numbers
 * and what stands between them. */
#include "base/ascii.h"
#include "base/utf8.h"
#include "compare/tree/walk.h"
#include "number/scan.h"
#include "table/xml/cursor.h"

enum { MAX_SHOWN_TEXT = 120, EXCERPT_LEN = 40 };

static struct tree number_node(const struct decimal *number, struct text_room *room)
{
	return (struct tree){ decimal_is_integer(number) ? TREE_INTEGER : TREE_FLOAT,
			      .text = text_room_copy(room, "", number->text),
			      .number = decimal_to_double(number) };
}

/* `index` is their place in their texts, or 0 if they are all of them. */
static int walk_numbers(struct walk *walk, const struct place *place, size_t index,
			const struct decimal numbers[2])
{
	struct text_room rooms[2] = { 0 };
	const struct tree standard = number_node(&numbers[0], &rooms[0]);
	const struct tree actual = number_node(&numbers[1], &rooms[1]);
	const int result = index > 0 ? walk_step(walk, place, (struct step){ .index = index },
						 &standard, &actual) :
				       walk_nodes(walk, *place, &standard, &actual);

	buffer_release(&rooms[0].large);
	buffer_release(&rooms[1].large);
	return result;
}

/* A long text is shown only from where it goes astray. */
static struct tree excerpt_of(struct slice text, const char *from, struct arena *arena)
{
	if (text.len > MAX_SHOWN_TEXT) {
		const struct slice rest = slice_between(from, slice_end(text));
		size_t len = MIN(rest.len, (size_t)EXCERPT_LEN);

		while (len < rest.len && (rest.ptr[len] & 0xc0) == 0x80)
			len++;
		text = slice_of(arena_printf(arena, "%s%.*s%s", from > text.ptr ? "..." : "",
					     (int)len, rest.ptr, len < rest.len ? "..." : ""));
	}
	return (struct tree){ TREE_STRING, .text = text };
}

static void report_texts(struct walk *walk, const struct place *place, const struct slice texts[2],
			 const struct slice gaps[2])
{
	size_t alike = 0;

	if (place->covered.rule->ignores)
		return;
	while (alike < MIN(gaps[0].len, gaps[1].len) && gaps[0].ptr[alike] == gaps[1].ptr[alike])
		alike++;
	while (alike > 0 && gaps[0].ptr[alike - 1] & 0x80)
		alike--;
	struct arena *const scratch = walk->findings->scratch;
	const struct tree standard = excerpt_of(texts[0], gaps[0].ptr + alike, scratch);
	const struct tree actual = excerpt_of(texts[1], gaps[1].ptr + alike, scratch);

	report_nodes(walk, NULL, place->step, &standard, &actual);
}

/* Whether a letter stands right before or after the number, as in "C2" but not in "C 2". */
static bool touches_word(const struct decimal *number, struct slice text)
{
	const char *const start = number->text.ptr, *const end = slice_end(number->text);

	return (start > text.ptr && is_letter(start[-1]) && is_digit(*start)) ||
	       (end < slice_end(text) && is_letter(*end));
}

/* Scan the next number, if there is one, and give the text before it, less the white space beside
 * any number. */
static struct slice next_gap(struct number_scanner *scanner, struct decimal *number, bool *is_found)
{
	const char *const start = scanner->at;

	*is_found = scan_number(scanner, number);
	struct slice gap = slice_between(start, *is_found ? number->text.ptr : scanner->end);

	if (start > scanner->start)
		gap = trim_left(gap);
	return *is_found ? trim_right(gap) : gap;
}

static int walk_words(struct walk *walk, const struct place *place, const struct tree *standard,
		      const struct tree *actual)
{
	const struct slice texts[2] = { standard->text, actual->text };
	struct number_scanner scanners[2] = { number_scanner_for(texts[0]),
					      number_scanner_for(texts[1]) };

	for (size_t index = 1;; index++) {
		struct decimal numbers[2];
		bool is_found[2];
		const struct slice gaps[2] = { next_gap(&scanners[0], &numbers[0], &is_found[0]),
					       next_gap(&scanners[1], &numbers[1], &is_found[1]) };

		if (is_found[0] != is_found[1] || !strings_agree(gaps[0], gaps[1], walk->spec) ||
		    (is_found[0] &&
		     touches_word(&numbers[0], texts[0]) != touches_word(&numbers[1], texts[1]))) {
			report_texts(walk, place, texts, gaps);
			return 0;
		}
		if (!is_found[0])
			return 0;
		if (walk_numbers(walk, place, index, numbers) < 0)
			return -1;
	}
}

int walk_texts(struct walk *walk, const struct place *place, const struct tree *standard,
	       const struct tree *actual)
{
	struct tree filtered[2] = { *standard, *actual };
	struct place inside = *place;
	struct decimal numbers[2];

	if (parse_quantity(&numbers[0], trim(standard->text)) &&
	    parse_quantity(&numbers[1], trim(actual->text)))
		return walk_numbers(walk, place, 0, numbers);
	record_decision(walk, place, standard);
	if (!are_written_alike(standard, actual) &&
	    filter_strings(&filtered[0].text, &filtered[1].text, walk->findings) < 0)
		return -1;
	inside.is_in_scratch |= walk->findings->job->standard_filter != NULL;
	if (walk->rules->has_blocks)
		return walk_array(walk, inside, walk_words, &filtered[0], &filtered[1]);
	return walk_words(walk, &inside, &filtered[0], &filtered[1]);
}

/* One side's content, with how many elements of each name it has had. */
struct content_side {
	struct cursor *cursor;
	struct step step; /* to the cursor's item */
	size_t text_count;

	/* Names come in runs, so the latest is counted apart from the others. */
	struct slice latest_name;
	size_t latest_count;
	struct map counts;
	struct arena *arena;
};

static size_t count_name(struct content_side *side, struct slice name)
{
	if (side->latest_count > 0 && !slice_equal(name, side->latest_name)) {
		if (!side->arena)
			side->arena = arena_new();
		size_t *count = map_get(&side->counts, side->latest_name);

		if (!count)
			map_put(side->arena, &side->counts, side->latest_name,
				count = ARENA_NEW(side->arena, size_t));
		*count = side->latest_count;
		count = map_get(&side->counts, name);
		side->latest_count = count ? *count : 0;
	}
	side->latest_name = name;
	return ++side->latest_count;
}

static int advance(struct content_side *side, const struct place *place, struct error *err)
{
	const int status = cursor_next(side->cursor, err);
	const struct tree_item item = side->cursor->item;

	side->step = (struct step){ place->step, item.key, .is_xml = true };
	if (status > 0 && item.value->is_lazy)
		side->step.index = count_name(side, xml_name(item.value));
	else if (status > 0 && ++side->text_count > 1)
		side->step.index = side->text_count;
	return status;
}

static bool is_ignored(struct walk *walk, const struct place *place, const struct step *step)
{
	struct covered_place covered = place->covered;

	cover_step(&covered, walk->rules, step);
	return covered.rule->ignores || is_ignored_path(walk, step);
}

enum { STANDARD_SIDE = 1, ACTUAL_SIDE = 2, BOTH_SIDES = 3 };

/* Which of two unlike items have no partner.  Unless one is ignored the files differ anyway, so the
 * rest is only a guess at how to get back in step. */
static unsigned lone_sides(struct walk *walk, const struct place *place,
			   const struct content_side sides[2])
{
	const struct tree_item standard = sides[0].cursor->item, actual = sides[1].cursor->item;

	if (!actual.key || (standard.key && is_ignored(walk, place, &sides[0].step)))
		return STANDARD_SIDE;
	if (!standard.key || is_ignored(walk, place, &sides[1].step))
		return ACTUAL_SIDE;
	if (!standard.value->is_lazy || !actual.value->is_lazy)
		return standard.value->is_lazy ? ACTUAL_SIDE : STANDARD_SIDE;
	if (slice_equal(xml_next_name(actual.value), standard.key->text))
		return ACTUAL_SIDE;
	return slice_equal(xml_next_name(standard.value), actual.key->text) ? STANDARD_SIDE :
									      BOTH_SIDES;
}

/* An element's place, for its own values and for its children.  A pass that wants only the one or
 * the other has NULL for the rest. */
struct element_places {
	const struct place *own, *children;
};

static int walk_child(struct walk *walk, struct element_places places, struct step step,
		      const struct tree *standard, const struct tree *actual)
{
	const struct tree *const node = standard ? standard : actual;
	const struct place *const place = node && node->is_lazy ? places.children : places.own;

	return place ? walk_step(walk, place, step, standard, actual) : 0;
}

static int pair_content(struct walk *walk, struct element_places places,
			struct content_side sides[2])
{
	const struct place *const place = places.own ? places.own : places.children;
	struct error *const err = walk->findings->err;

	if (!place)
		return 0;
	for (unsigned used = BOTH_SIDES;;) {
		if ((used & STANDARD_SIDE && advance(&sides[0], place, err) < 0) ||
		    (used & ACTUAL_SIDE && advance(&sides[1], place, err) < 0))
			return -1;
		const struct tree_item standard = sides[0].cursor->item;
		const struct tree_item actual = sides[1].cursor->item;

		if (!standard.key && !actual.key)
			return 0;
		const bool is_pair = standard.key && actual.key &&
				     standard.value->kind == actual.value->kind &&
				     slice_equal(standard.key->text, actual.key->text);

		used = is_pair ? BOTH_SIDES : lone_sides(walk, place, sides);
		if (used & STANDARD_SIDE && walk_child(walk, places, sides[0].step, standard.value,
						       is_pair ? actual.value : NULL) < 0)
			return -1;
		if (used & ACTUAL_SIDE && !is_pair &&
		    walk_child(walk, places, sides[1].step, NULL, actual.value) < 0)
			return -1;
	}
}

static int walk_parts(struct walk *walk, struct element_places places, const struct tree *standard,
		      const struct tree *actual)
{
	struct cursor cursors[2];
	struct content_side sides[2] = { { &cursors[0] }, { &cursors[1] } };

	cursor_init(&cursors[0], standard);
	cursor_init(&cursors[1], actual);
	int result = places.own ? walk_members(walk, places.own, cursors) : 0;

	for (size_t i = 0; i < 2 && result == 0; i++) {
		result = cursor_finish(&cursors[i], walk->findings->err);
		xml_enter_content(&cursors[i]);
	}
	if (result == 0)
		result = pair_content(walk, places, sides);
	for (size_t i = 0; i < 2; i++) {
		cursor_release(&cursors[i]);
		arena_free(sides[i].arena);
	}
	return result;
}

static int walk_children(struct walk *walk, const struct place *place, const struct tree *standard,
			 const struct tree *actual)
{
	return walk_parts(walk, (struct element_places){ .children = place }, standard, actual);
}

/* The children are an array, whose columns are the attributes and texts of those of one name. */
static int walk_with_blocks(struct walk *walk, const struct place *place,
			    const struct tree *standard, const struct tree *actual)
{
	struct blocks blocks = { 0 };
	struct place children = *place;

	if (walk->pass != COMPARING)
		return walk_parts(walk, (struct element_places){ .own = place }, standard, actual);
	children.blocks = &blocks;
	children.column = 0;
	int result = survey_array(walk, &children, walk_children, standard, actual);

	if (result == 0)
		result = walk_parts(walk, (struct element_places){ place, &children }, standard,
				    actual);
	blocks_release(&blocks);
	return result;
}

int walk_elements(struct walk *walk, const struct place *place, const struct tree *standard,
		  const struct tree *actual)
{
	if (walk->rules->has_blocks)
		return walk_with_blocks(walk, place, standard, actual);
	if (actual->is_lazy && prepare_skimmer(walk, place) &&
	    skim_elements(&walk->skimmer, standard, actual))
		return 0;
	return walk_parts(walk, (struct element_places){ place, place }, standard, actual);
}

int walk_root_elements(struct walk *walk, const struct place *place, const struct tree *standard,
		       const struct tree *actual)
{
	const struct tree key = { TREE_STRING,
				  .text = arena_slice(walk->findings->arena, xml_name(standard)) };
	struct place document = *place;

	if (!slice_equal(key.text, xml_name(actual))) {
		report_nodes(walk, NULL, NULL, standard, actual);
		return 0;
	}
	document.covered.inner = document.covered.printed;
	return walk_step(walk, &document, (struct step){ .key = &key }, standard, actual);
}

#include "compare/tree/trees.h"

#include <fnmatch.h>
#include <math.h>

#include "base/hash.h"
#include "compare/tree/key_set.h"
#include "compare/tree/walk.h"
#include "table/xml/cursor.h"

static const char *given_name(const void *name, struct arena *arena)
{
	(void)arena;
	return name;
}

struct tree_holder holder_named(const char *name)
{
	return (struct tree_holder){ given_name, name };
}

static bool matches_any(const struct strings *globs, const char *text)
{
	for (size_t i = 0; i < globs->len; i++)
		if (fnmatch(globs->items[i], text, 0) == 0)
			return true;
	return false;
}

/* Of a number, or of the numbers in a list and in the lists that it holds. */
static double largest_magnitude(const struct tree *tree)
{
	double largest = tree_is_number(tree) && isfinite(tree->number) ? fabs(tree->number) : 0;
	struct cursor cursor;
	struct error left_to_the_walk;

	if (tree->kind != TREE_LIST)
		return largest;
	cursor_init(&cursor, tree);
	while (cursor_next(&cursor, &left_to_the_walk) > 0) {
		const double magnitude = largest_magnitude(cursor.item.value);

		largest = MAX(largest, magnitude);
	}
	cursor_release(&cursor);
	return largest;
}

static bool has_rules_below(const struct place *place)
{
	return place->covered.printed || place->covered.inner;
}

/* A tolerance that admits no more than any rule does; all zero if their formulas differ. */
static struct tolerance strictest_tolerance(const struct value_rules *rules)
{
	struct tolerance strictest = { .absolute.value = INFINITY, .relative.value = INFINITY };
	bool is_first = true;

	for (const struct value_rule *rule = rules->items; rule <= rules->general; rule++) {
		if (rule->ignores)
			continue;
		if (!rule->tolerance ||
		    (!is_first && rule->tolerance->formula != strictest.formula))
			return (struct tolerance){ 0 };
		strictest.formula = rule->tolerance->formula;
		strictest.absolute.value =
			MIN(strictest.absolute.value, rule->tolerance->absolute.value);
		strictest.relative.value =
			MIN(strictest.relative.value, rule->tolerance->relative.value);
		strictest.has_exact_integers |= rule->tolerance->has_exact_integers;
		is_first = false;
	}
	return is_first ? (struct tolerance){ 0 } : strictest;
}

/* Whether each rule has been seen to apply, so that the walk has no more to learn of them. */
static bool are_rules_settled(struct walk *walk)
{
	const struct value_rules *const rules = walk->rules;

	while (walk->settled_count < rules->len) {
		const struct value_rule *const rule = &rules->items[walk->settled_count];

		if (!rule->column &&
		    !(rule->is_found && (rule->has_decided || rule > rules->general)))
			return false;
		if (++walk->settled_count == rules->len)
			walk->strictest = strictest_tolerance(rules);
	}
	return true;
}

bool prepare_skimmer(struct walk *walk, const struct place *place)
{
	const struct content_job *const job = walk->findings->job;
	const struct value_rule *const rule = place->covered.rule;
	const struct tolerance *tolerance =
		rule->keeps_tolerance ? place->tolerance : rule->tolerance;

	if (walk->rules->has_blocks || job->request->watch ||
	    (walk->rules->is_traced && !rule->has_decided) ||
	    (has_rules_below(place) && !are_rules_settled(walk)))
		return false;
	if (has_rules_below(place) && tolerance)
		tolerance = &walk->strictest;
	/* Equal numbers agree in any case.  In XML, a filter may change the numbers of a text. */
	if (job->measures || walk->spec->cap_absolute || (walk->is_xml && job->standard_filter) ||
	    (has_rules_below(place) && walk->spec->tolerance_keys.len > 0))
		tolerance = NULL;
	skimmer_set_tolerance(&walk->skimmer, tolerance);
	return true;
}

int walk_step(struct walk *walk, const struct place *parent, struct step step,
	      const struct tree *standard, const struct tree *actual)
{
	/* Most values are written alike, and need no more than this. */
	if (!walk->sees_all && standard && actual && standard->tag == actual->tag &&
	    are_written_alike(standard, actual))
		return 0;
	struct place place = *parent;

	if (!place.is_in_scratch)
		arena_reset(walk->findings->scratch);
	step.before = place.step;
	step.is_xml = walk->is_xml;
	place.step = &step;
	if (is_ignored_path(walk, &step))
		return 0;
	cover_step(&place.covered, walk->rules, &step);
	if (step.key && place.blocks)
		place.column = hash_more(place.column + 1, step.key->text);
	if (step.key && place.is_capped) {
		place.tolerance = walk->findings->job->tolerance;
		place.is_capped = false;
	}
	if (step.key && matches_any(&walk->spec->tolerance_keys, step.key->text.ptr))
		place.tolerance = walk->findings->job->tolerance;
	return walk_nodes(walk, place, standard, actual);
}

/* 1 if either side has another item, else 0 or -1. */
static int next_pair(struct cursor sides[2], struct error *err)
{
	if (cursor_next(&sides[0], err) < 0 || cursor_next(&sides[1], err) < 0)
		return -1;
	return sides[0].item.value || sides[1].item.value;
}

static int walk_items(struct walk *walk, const struct place *place, struct cursor sides[2])
{
	struct error *const err = walk->findings->err;
	const bool are_lazy = sides[0].parent->is_lazy && sides[1].parent->is_lazy;

	for (;;) {
		if (are_lazy && prepare_skimmer(walk, place) &&
		    skim_json_items(&walk->skimmer, sides, err) < 0)
			return -1;
		const int more = next_pair(sides, err);

		if (more <= 0)
			return more;
		if (walk_step(walk, place,
			      (struct step){ .index = MAX(sides[0].count, sides[1].count) - 1 },
			      sides[0].item.value, sides[1].item.value) < 0)
			return -1;
	}
}

/* The earlier value of such a key is gone, and would escape the comparison. */
static int repeated_key(const struct walk *walk, size_t side, const struct tree *key,
			unsigned long line)
{
	return error_set(walk->findings->err, NOWHERE,
			 "the %s has the key '%s' twice in one map, on line %lu",
			 side == 0 ? "standard" : "actual file", key->text.ptr, line);
}

static int refuse_repeated_key(const struct walk *walk, size_t side, const struct tree *map)
{
	const struct tree *const key = tree_repeated_key(map);

	if (!key || walk->allows_repeated_keys)
		return 0;
	return repeated_key(walk, side, key,
			    key->line ? key->line : tree_find(map, key->text)->line);
}

/* In YAML, the key 1 is not the key "1".  `guess` is where the item may well be. */
static const struct tree_item *partner_of(const struct walk *walk, const struct tree *key,
					  const struct tree *map, size_t guess)
{
	const struct tree_item *const item =
		guess < map->len && slice_equal(key->text, map->items[guess].key->text) ?
			&map->items[guess] :
			tree_find_item(map, key->text);

	if (!item || walk->findings->out->shape != SHAPE_TREE)
		return item;
	return are_written_alike(key, item->key) && have_one_tag(walk, key, item->key) ? item :
											 NULL;
}

static int walk_built_maps(struct walk *walk, const struct place *place,
			   const struct tree *standard, const struct tree *actual)
{
	if (refuse_repeated_key(walk, 0, standard) < 0 || refuse_repeated_key(walk, 1, actual) < 0)
		return -1;
	const struct tree_item *latest = NULL;
	size_t shared = 0;
	bool is_in_order = true;

	for (size_t i = 0; i < standard->len; i++) {
		const struct tree_item item = standard->items[i];
		const struct tree_item *const partner = partner_of(walk, item.key, actual, i);

		shared += partner != NULL;
		is_in_order &= !partner || !latest || latest < partner;
		latest = partner ? partner : latest;
		if (walk_step(walk, place, (struct step){ .key = item.key }, item.value,
			      partner ? partner->value : NULL) < 0)
			return -1;
	}
	for (size_t i = 0; i < actual->len && shared < actual->len; i++)
		if (!partner_of(walk, actual->items[i].key, standard, i) &&
		    walk_step(walk, place, (struct step){ .key = actual->items[i].key }, NULL,
			      actual->items[i].value) < 0)
			return -1;
	if (!is_in_order && is_ordered_map(walk, standard) && !place->covered.rule->ignores)
		report_nodes(walk, NULL, place->step, standard, actual);
	return 0;
}

/* The cursor's latest member and all after it, as a map whose lists and maps are still lazy. */
static int gather_rest(struct tree *rest, const struct walk *walk, size_t side,
		       struct cursor *cursor, const struct key_set *earlier, struct arena *arena)
{
	struct error *const err = walk->findings->err;

	while (cursor->item.key) {
		const struct tree *const key = cursor->item.key;

		if (key_set_has(earlier, key->text) || tree_find(rest, key->text))
			return repeated_key(walk, side, key, cursor_line(cursor));
		const struct tree_item item = cursor_keep(cursor, arena);

		tree_put(arena, rest, item.key, item.value);
		if (cursor_next(cursor, err) < 0)
			return -1;
	}
	return 0;
}

static int walk_rest(struct walk *walk, const struct place *place, struct cursor sides[2],
		     const struct key_set *earlier)
{
	struct arena *const arena = arena_new();
	struct tree rests[2] = { { TREE_MAP }, { TREE_MAP } };
	int result = 0;

	for (size_t i = 0; i < 2 && result == 0; i++)
		result = gather_rest(&rests[i], walk, i, &sides[i], earlier, arena);
	if (result == 0)
		result = walk_built_maps(walk, place, &rests[0], &rests[1]);
	arena_free(arena);
	return result;
}

static int walk_in_step(struct walk *walk, const struct place *place, struct cursor sides[2],
			struct key_set *keys)
{
	int more;

	while ((more = next_pair(sides, walk->findings->err)) > 0) {
		const struct tree_item standard = sides[0].item, actual = sides[1].item;

		if (!standard.key || !actual.key ||
		    !slice_equal(standard.key->text, actual.key->text))
			return walk_rest(walk, place, sides, keys);
		if (!walk->allows_repeated_keys && !key_set_add(keys, standard.key->text))
			return repeated_key(walk, 0, standard.key, cursor_line(&sides[0]));
		if (walk_step(walk, place, (struct step){ .key = standard.key }, standard.value,
			      actual.value) < 0)
			return -1;
	}
	return more;
}

int walk_members(struct walk *walk, const struct place *place, struct cursor sides[2])
{
	struct key_set keys;

	key_set_init(&keys);
	const int result = walk_in_step(walk, place, sides, &keys);

	key_set_release(&keys);
	return result;
}

/* Two lists, or two maps. */
static int walk_containers(struct walk *walk, const struct place *place,
			   const struct tree *standard, const struct tree *actual)
{
	const bool are_maps = standard->kind == TREE_MAP;
	struct cursor sides[2];

	if (is_xml_element(standard))
		return walk_elements(walk, place, standard, actual);
	if (are_maps && !standard->is_lazy && !actual->is_lazy)
		return walk_built_maps(walk, place, standard, actual);
	if (are_maps && standard->is_lazy && actual->is_lazy && prepare_skimmer(walk, place) &&
	    skim_json_nodes(&walk->skimmer, standard, actual))
		return 0;
	cursor_init(&sides[0], standard);
	cursor_init(&sides[1], actual);
	const int result = (are_maps ? walk_members : walk_items)(walk, place, sides);

	cursor_release(&sides[0]);
	cursor_release(&sides[1]);
	return result;
}

/* The nodes are not of one kind, or one is missing, or they are ignored.  An earlier rule may yet
 * cover something below an ignored node, and that must be there. */
static int walk_unpaired(struct walk *walk, const struct place *place, const struct tree *standard,
			 const struct tree *actual)
{
	record_decision(walk, place, standard);
	if (!place->covered.rule->ignores) {
		report_nodes(walk, NULL, place->step, standard, actual);
		return 0;
	}
	if (!standard || tree_is_scalar(standard) || !has_rules_below(place))
		return 0;
	return walk_containers(walk, place, standard, &(struct tree){ standard->kind });
}

static int walk_by_kind(struct walk *walk, const struct place *place, const struct tree *standard,
			const struct tree *actual)
{
	const bool ignores = place->covered.rule->ignores;

	if (!ignores && !have_one_tag(walk, standard, actual))
		return walk_unpaired(walk, place, standard, actual);
	if (!tree_is_scalar(standard) && standard->kind == actual->kind)
		return walk_containers(walk, place, standard, actual);
	if (walk->is_xml && standard->kind == TREE_STRING && actual->kind == TREE_STRING)
		return walk_texts(walk, place, standard, actual);
	if (tree_is_scalar(standard) && tree_is_scalar(actual) && !ignores)
		return walk_scalars(walk, place, standard, actual);
	return walk_unpaired(walk, place, standard, actual);
}

/* A list that is not itself in a list, or a number that is in none. */
static bool starts_array(const struct place *place, const struct tree *standard)
{
	if (!place->blocks)
		return standard->kind == TREE_LIST || tree_is_number(standard);
	return standard->kind == TREE_LIST && place->step && place->step->key;
}

int survey_array(struct walk *walk, const struct place *place, walk_function *visit,
		 const struct tree *standard, const struct tree *actual)
{
	walk->has_signs = false;
	walk->pass = FINDING_SCALES;
	int result = visit(walk, place, standard, standard);

	walk->pass = FINDING_SIGNS;
	if (result == 0 && walk->has_signs)
		result = visit(walk, place, standard, actual);
	walk->pass = COMPARING;
	return result;
}

int walk_array(struct walk *walk, struct place place, walk_function *visit,
	       const struct tree *standard, const struct tree *actual)
{
	struct blocks blocks = { 0 };

	/* It is no part of the array that is being measured. */
	if (walk->pass != COMPARING)
		return 0;
	place.blocks = &blocks;
	place.column = 0;
	int result = survey_array(walk, &place, visit, standard, actual);

	if (result == 0)
		result = visit(walk, &place, standard, actual);
	blocks_release(&blocks);
	return result;
}

int walk_nodes(struct walk *walk, struct place place, const struct tree *standard,
	       const struct tree *actual)
{
	struct tolerance capped;

	if (!standard || !actual || (place.covered.rule->ignores && !has_rules_below(&place)))
		return walk_unpaired(walk, &place, standard, actual);
	if (!walk->is_xml)
		open_strings(walk, &place, &standard, &actual);
	if (place.tolerance && walk->spec->cap_absolute && !place.is_capped &&
	    standard->kind != TREE_MAP) {
		const double largest = largest_magnitude(standard);

		/* Strings of numbers in a list are lists of their own. */
		capped = capped_tolerance(walk->findings, largest);
		place.tolerance = &capped;
		place.is_capped = largest > 0;
	}
	if (!walk->rules->has_blocks || !starts_array(&place, standard))
		return walk_by_kind(walk, &place, standard, actual);
	return walk_array(walk, place, walk_by_kind, standard, actual);
}

static int walk_from_root(struct walk *walk, const struct tree *standard, const struct tree *actual)
{
	struct content_findings *const findings = walk->findings;
	const struct tree_holder holder = walk->holder;
	struct place root = { .covered.rule = holder.cell_rule,
			      .is_in_scratch = !standard->is_lazy };

	walk->spec = findings->spec;
	walk->rules = findings->job->rules;
	walk->is_xml = is_xml_element(standard);
	walk->sees_all = walk->rules->is_traced || findings->job->request->watch;
	ignore_paths(walk, &walk->spec->ignored_paths);
	if (!holder.cell_rule)
		root.covered = place_of_tree(walk->rules, findings->part,
					     holder.name(holder.context, findings->scratch));
	if (holder.cell_rule || walk->spec->tolerance_keys.len == 0)
		root.tolerance = findings->job->tolerance;
	const int result = walk->is_xml ? walk_root_elements(walk, &root, standard, actual) :
					  walk_nodes(walk, root, standard, actual);

	report_worst(walk);
	buffer_release(&walk->path);
	buffer_release(&walk->ignored);
	skimmer_release(&walk->skimmer);
	return result;
}

int find_in_trees(struct content_findings *findings, const struct tree *standard,
		  const struct tree *actual, struct tree_holder holder)
{
	return walk_from_root(&(struct walk){ findings, .holder = holder }, standard, actual);
}

int find_in_lazy_files(struct content_findings *findings, struct lazy_file *standard,
		       struct lazy_file *actual)
{
	struct walk walk = { findings, .holder = holder_named(""),
			     .allows_repeated_keys = slice_equal(standard->text, actual->text) };
	const struct tree no_records = { TREE_LIST };

	if (!standard->root && !actual->root && !findings->spec->allow_no_rows)
		return error_set(findings->err, IN_FILE(standard->path),
				 "nothing to compare: neither file has a record");
	if (walk_from_root(&walk, standard->root ? standard->root : &no_records,
			   actual->root ? actual->root : &no_records) < 0 ||
	    standard->finish(standard, findings->err) < 0)
		return -1;
	return actual->finish(actual, findings->err);
}

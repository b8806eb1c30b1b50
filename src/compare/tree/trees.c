#include "compare/tree/trees.h"

#include <fnmatch.h>
#include <math.h>

#include "base/hash.h"
#include "base/plural.h"
#include "base/utf8.h"
#include "compare/tree/blocks.h"
#include "compare/value/scalars.h"
#include "number/scan.h"
#include "table/json.h"

enum { MAX_SHOWN = 120, MAX_STRINGS_DEEP = 4, MAX_MOVEMENTS = 1000 };

/* A step from the root to the node that is being compared. */
struct step {
	const struct step *before; /* NULL for the first */
	const struct tree *key; /* NULL in a list */
	size_t index;
};

struct place {
	const struct step *step; /* NULL at the root */
	struct covered_place covered;
	struct blocks *blocks; /* of the array that this is in, or NULL */
	uint64_t column; /* in that array */
	const struct tolerance *tolerance; /* the file's, as it holds here */
	bool is_capped; /* by the list that this is in */
	unsigned strings_deep; /* how many strings holding JSON this is in */
};

struct walk {
	struct content_findings *findings;
	const struct compare_spec *spec;
	struct value_rules *rules;
	struct tree_holder holder;

	/* If the rules have blocks, an array is walked for its scales, then for its signs, and only
	 * then compared. */
	enum pass { COMPARING, FINDING_SCALES, FINDING_SIGNS } pass;
	bool has_signs; /* in the array whose scales were found last */
	struct buffer path;
	struct strings ignored; /* as add_steps() writes a path */

	/* The worst number so far, whose values are worded only at the end. */
	struct buffer worst_path;
	const struct tree *worst_standard, *worst_actual;
	struct scalar_verdict worst;
};

static const char *given_name(const void *name, struct arena *arena)
{
	(void)arena;
	return name;
}

struct tree_holder holder_named(const char *name)
{
	return (struct tree_holder){ given_name, name };
}

const struct tree *json_in_string(struct slice text, struct arena *arena)
{
	const struct slice start = trim_left(text);
	const struct tree *tree;
	struct error ignored;

	if (!slice_starts_with(start, "{") && !slice_starts_with(start, "["))
		return NULL;
	return json_read(&tree, text, NOWHERE, arena, &ignored) == 0 ? tree : NULL;
}

/* As "solver.steps[2]". */
static void add_path(struct buffer *path, const struct step *step)
{
	if (!step)
		return;
	add_path(path, step->before);
	if (!step->key) {
		buffer_printf(path, "[%zu]", step->index);
		return;
	}
	if (step->before)
		buffer_add_char(path, '.');
	buffer_add(path, step->key->text);
}

/* As "solver.steps[*]": the quantity that all the items of a list share. */
static void add_general_path(struct buffer *path, const struct step *step)
{
	if (!step)
		return;
	add_general_path(path, step->before);
	if (step->key && step->before)
		buffer_add_char(path, '.');
	buffer_add(path, step->key ? step->key->text : slice_of("[*]"));
}

/* As "solver/steps/2", so that a glob stays within one step. */
static void add_steps(struct buffer *steps, struct slice path)
{
	for (size_t i = 0; i < path.len; i++) {
		const char byte = path.ptr[i];

		if (byte == '.' || (byte == '[' && i > 0))
			buffer_add_char(steps, '/');
		else if (byte == '/')
			buffer_add_char(steps, '\1');
		else if (byte != '[' && byte != ']')
			buffer_add_char(steps, byte);
	}
}

static bool matches_any(const struct strings *globs, const char *text, int flags)
{
	for (size_t i = 0; i < globs->len; i++)
		if (fnmatch(globs->items[i], text, flags) == 0)
			return true;
	return false;
}

static bool is_ignored(struct walk *walk, const struct step *step)
{
	struct buffer steps = { 0 };

	if (walk->ignored.len == 0)
		return false;
	walk->path.len = 0;
	add_path(&walk->path, step);
	add_steps(&steps, buffer_slice(&walk->path));
	const bool matches = matches_any(&walk->ignored, buffer_string(&steps), FNM_PATHNAME);

	buffer_release(&steps);
	return matches;
}

static const char *shown(const struct tree *tree, struct arena *arena)
{
	if (!tree)
		return NULL;
	if (tree_is_number(tree))
		return tree->text.ptr;
	const char *const text = json_text(arena, tree);

	if (tree_is_scalar(tree) || strlen(text) <= MAX_SHOWN)
		return text;
	return arena_printf(arena, "%s of %zu item%s", tree_kind_name(tree->kind), tree->len,
			    plural(tree->len));
}

static const char *where_is(const struct walk *walk, const char *path)
{
	struct arena *const scratch = walk->findings->scratch;
	const char *const holder = walk->holder.name(walk->holder.context, scratch);

	if (!*holder && !*path)
		return "the whole document";
	return arena_printf(scratch, "%s%s%s", holder, *holder && *path && *path != '[' ? " " : "",
			    path);
}

static void describe(const struct walk *walk, unsigned keep, const struct scalar_verdict *verdict,
		     const char *path, const struct tree *standard, const struct tree *actual)
{
	struct arena *const scratch = walk->findings->scratch;

	findings_describe(walk->findings, keep, verdict, where_is(walk, path),
			  shown(standard, scratch), shown(actual, scratch));
}

static struct movement *movement_at(struct walk *walk, const struct step *step)
{
	struct content_findings *const findings = walk->findings;
	const bool is_full = findings->out->movements.len >= MAX_MOVEMENTS;

	walk->path.len = 0;
	add_general_path(&walk->path, step);
	struct movement *const known = findings->part ? NULL :
							map_get(&findings->out->movements.by_name,
								buffer_slice(&walk->path));

	if (known)
		return known;
	return findings_movement(findings, is_full ? "other paths" : buffer_string(&walk->path));
}

static void add_to_movement(struct walk *walk, const struct scalar_verdict *verdict,
			    const struct step *step, const struct tree *standard,
			    const struct tree *actual)
{
	struct arena *const scratch = walk->findings->scratch;
	struct movement *const movement = movement_at(walk, step);
	const struct moved_value value = moved_value_of(verdict);
	const unsigned kinds = movement_add(movement, &value);

	if (!kinds)
		return;
	walk->path.len = 0;
	add_path(&walk->path, step);
	const char *const path = buffer_string(&walk->path);
	const bool is_held = *walk->holder.name(walk->holder.context, scratch);

	for (enum example_kind kind = 0; kind < EXAMPLE_KINDS; kind++)
		if (kinds & 1U << kind)
			example_describe(&movement->examples[kind],
					 is_held || !*path ? where_is(walk, path) : path,
					 shown(standard, scratch), shown(actual, scratch),
					 walk->findings->arena);
}

static void report(struct walk *walk, const struct scalar_verdict *verdict, const struct step *step,
		   const struct tree *standard, const struct tree *actual)
{
	if (walk->pass != COMPARING)
		return;
	const unsigned keep = findings_count(walk->findings, verdict);

	add_to_movement(walk, verdict, step, standard, actual);
	if (keep & KEEP_LISTED) {
		walk->path.len = 0;
		add_path(&walk->path, step);
		describe(walk, KEEP_LISTED, verdict, buffer_string(&walk->path), standard, actual);
	}
	if (keep & KEEP_WORST) {
		walk->worst_path.len = 0;
		add_path(&walk->worst_path, step);
		walk->worst_standard = standard;
		walk->worst_actual = actual;
		walk->worst = *verdict;
	}
}

/* "1 2.5" or "1, 2.5" as a list, and "1" as a number; else `tree` itself. */
static const struct tree *numbers_in_string(const struct tree *tree, struct arena *arena)
{
	if (tree->kind != TREE_STRING || strlen(tree->text.ptr) != tree->text.len)
		return tree;
	const struct strings words = strings_split(arena, tree->text.ptr, " \t\r\n,");
	struct tree *const list = tree_new(arena, TREE_LIST);
	struct decimal decimal;

	for (size_t i = 0; i < words.len; i++) {
		const struct slice word = slice_of(words.items[i]);

		if (!parse_quantity(&decimal, word))
			return tree;
		struct tree *const number = tree_new_string(arena, word.ptr);

		number->kind = decimal_is_integer(&decimal) ? TREE_INTEGER : TREE_FLOAT;
		number->number = decimal_to_double(&decimal);
		tree_append(arena, list, number);
	}
	return list->len == 0 ? tree : list->len == 1 ? list->items[0].value : list;
}

/* Of a number, or of the numbers in a list and in the lists that it holds. */
static double largest_magnitude(const struct tree *tree)
{
	double largest = tree_is_number(tree) && isfinite(tree->number) ? fabs(tree->number) : 0;

	for (size_t i = 0; tree->kind == TREE_LIST && i < tree->len; i++) {
		const double magnitude = largest_magnitude(tree->items[i].value);

		largest = MAX(largest, magnitude);
	}
	return largest;
}

/* `capped` is room for a tolerance that lasts as long as `place`. */
static int walk_nodes(struct walk *walk, struct place *place, struct tolerance *capped,
		      const struct tree *standard, const struct tree *actual);

/* Give the globs the step as add_path() words it. */
static void cover_step(struct covered_place *covered, struct value_rules *rules,
		       const struct step *step)
{
	char text[NUMBER_TEXT_SIZE], *start = text + sizeof(text);

	if (!covered->printed && !covered->inner)
		return;
	if (step->key) {
		place_append(covered, rules, slice_of(step->before ? "." : ""));
		place_append(covered, rules, step->key->text);
	} else {
		*--start = ']';
		for (size_t rest = step->index; rest > 0 || *start == ']'; rest /= 10)
			*--start = (char)('0' + rest % 10);
		*--start = '[';
		place_append(covered, rules, slice_between(start, text + sizeof(text)));
	}
	place_settle(covered, rules);
}

static bool are_written_alike(const struct tree *standard, const struct tree *actual)
{
	return standard && actual && tree_is_scalar(standard) && standard->kind == actual->kind &&
	       slice_equal(standard->text, actual->text);
}

/* Either node may be missing. */
static int enter_step(struct walk *walk, const struct place *parent, struct step step,
		      const struct tree *standard, const struct tree *actual)
{
	struct place place = *parent;
	struct tolerance capped;

	step.before = place.step;
	place.step = &step;
	if (is_ignored(walk, &step))
		return 0;
	cover_step(&place.covered, walk->rules, &step);
	if (step.key && place.blocks)
		place.column = hash_more(place.column + 1, step.key->text);
	if (step.key && place.is_capped) {
		place.tolerance = walk->findings->job->tolerance;
		place.is_capped = false;
	}
	if (step.key && matches_any(&walk->spec->tolerance_keys, step.key->text.ptr, 0))
		place.tolerance = walk->findings->job->tolerance;
	return walk_nodes(walk, &place, &capped, standard, actual);
}

/* Most values are written alike, and need no more than this. */
static inline int walk_step(struct walk *walk, const struct place *parent, struct step step,
			    const struct tree *standard, const struct tree *actual)
{
	if (!walk->rules->is_traced && are_written_alike(standard, actual))
		return 0;
	return enter_step(walk, parent, step, standard, actual);
}

static int walk_lists(struct walk *walk, const struct place *place, const struct tree *standard,
		      const struct tree *actual)
{
	for (size_t i = 0; i < MAX(standard->len, actual->len); i++)
		if (walk_step(walk, place, (struct step){ .index = i },
			      i < standard->len ? standard->items[i].value : NULL,
			      i < actual->len ? actual->items[i].value : NULL) < 0)
			return -1;
	return 0;
}

/* The earlier value of such a key is gone, and would escape the comparison. */
static int refuse_repeated_key(const struct walk *walk, const struct tree *map, const char *side)
{
	const struct tree *const key = tree_repeated_key(map);

	if (!key)
		return 0;
	return error_set(walk->findings->err, NOWHERE,
			 "the %s has the key '%s' twice in one map, on line %u", side,
			 key->text.ptr, key->line ? key->line : tree_find(map, key->text)->line);
}

static int walk_maps(struct walk *walk, const struct place *place, const struct tree *standard,
		     const struct tree *actual)
{
	if (refuse_repeated_key(walk, standard, "standard") < 0 ||
	    refuse_repeated_key(walk, actual, "actual file") < 0)
		return -1;
	size_t shared = 0;

	for (size_t i = 0; i < standard->len; i++) {
		const struct tree_item item = standard->items[i];
		const bool is_in_step =
			i < actual->len && slice_equal(item.key->text, actual->items[i].key->text);
		const struct tree *const partner =
			is_in_step ? actual->items[i].value : tree_find(actual, item.key->text);

		shared += partner != NULL;
		if (walk_step(walk, place, (struct step){ .key = item.key }, item.value, partner) <
		    0)
			return -1;
	}
	for (size_t i = 0; i < actual->len && shared < actual->len; i++)
		if (!tree_find(standard, actual->items[i].key->text) &&
		    walk_step(walk, place, (struct step){ .key = actual->items[i].key }, NULL,
			      actual->items[i].value) < 0)
			return -1;
	return 0;
}

/* Put what two strings hold in their place, if the spec says that it counts. */
static void open_strings(const struct walk *walk, struct place *place, const struct tree **standard,
			 const struct tree **actual)
{
	struct arena *const scratch = walk->findings->scratch;

	if (walk->spec->json_in_strings && place->strings_deep < MAX_STRINGS_DEEP &&
	    (*standard)->kind == TREE_STRING && (*actual)->kind == TREE_STRING) {
		const struct tree *const in_standard = json_in_string((*standard)->text, scratch);
		const struct tree *const in_actual = json_in_string((*actual)->text, scratch);

		if (in_standard && in_actual) {
			*standard = in_standard;
			*actual = in_actual;
			place->strings_deep++;
		}
	}
	if (place->tolerance && walk->spec->tolerance_keys.len > 0 && !walk->holder.cell_rule) {
		*standard = numbers_in_string(*standard, scratch);
		*actual = numbers_in_string(*actual, scratch);
	}
}

/* The trees that cells hold are walked on many threads, and their column has done this for them. */
static void record_decision(const struct walk *walk, struct value_rule *rule,
			    const struct tree *node)
{
	if (!walk->holder.cell_rule)
		rule_decides(walk->rules, rule, node && tree_is_number(node));
}

static bool agree(const struct walk *walk, struct cell standard, struct cell actual,
		  const struct tolerance *tolerance)
{
	struct content_findings trial = *walk->findings;
	struct difference unused = { 0 };
	struct scalar_verdict verdict;

	trial.out = &unused;
	return compare_cells(&verdict, standard, actual, tolerance, &trial) == 0 && verdict.same;
}

/* One pass over a number of the standard.  Only the last gives a verdict other than `same`. */
static int compare_in_block(struct scalar_verdict *out, struct walk *walk,
			    const struct place *place, struct cell standard, struct cell actual,
			    const struct tolerance *given)
{
	const struct value_rule *const rule = place->covered.rule;
	struct block *const block = blocks_find(
		place->blocks,
		(struct block_key){ (uint64_t)(rule - walk->rules->items) + 1, place->column });
	char room[NEGATED_TEXT_SIZE];

	out->same = true;
	if (walk->pass == FINDING_SCALES) {
		block->scale = scale_with(block->scale, standard);
		walk->has_signs |= rule->allows_any_sign;
		return 0;
	}
	struct tolerance scaled = given ? *given : (struct tolerance){ 0 };
	const struct tolerance *const tolerance = given ? &scaled : NULL;

	scaled.scale = block->scale;
	if (walk->pass == FINDING_SIGNS) {
		if (rule->allows_any_sign && actual.kind == CELL_NUMBER) {
			block->misses += !agree(walk, standard, actual, tolerance);
			block->negated_misses +=
				!agree(walk, standard, negated_cell(actual, room), tolerance);
		}
		return 0;
	}
	if (is_negated(block) && block->negated_misses > 0 && !block->is_noted) {
		walk->path.len = 0;
		add_path(&walk->path, place->step);
		findings_note(walk->findings,
			      "the numbers from %s on are compared with their signs changed",
			      where_is(walk, buffer_string(&walk->path)));
		block->is_noted = true;
	}
	return compare_cells(out, standard, is_negated(block) ? negated_cell(actual, room) : actual,
			     tolerance, walk->findings);
}

static int walk_scalars(struct walk *walk, const struct place *place, const struct tree *standard,
			const struct tree *actual)
{
	struct value_rule *const rule = place->covered.rule;
	const struct tolerance *const tolerance =
		rule->keeps_tolerance ? place->tolerance : rule->tolerance;
	const struct cell in_standard = cell_of_tree(standard), in_actual = cell_of_tree(actual);
	struct scalar_verdict verdict = { .same = true };
	int result = 0;

	record_decision(walk, rule, standard);
	if (place->blocks && in_standard.kind == CELL_NUMBER)
		result = compare_in_block(&verdict, walk, place, in_standard, in_actual, tolerance);
	else if (walk->pass == COMPARING && !are_written_alike(standard, actual))
		result = compare_cells(&verdict, in_standard, in_actual, tolerance, walk->findings);
	if (result == 0 && !verdict.same)
		report(walk, &verdict, place->step, standard, actual);
	return result;
}

/* The nodes are not of one kind, or one is missing, or they are ignored.  An earlier rule may yet
 * cover something below an ignored node, and that must be there. */
static int walk_unpaired(struct walk *walk, const struct place *place, const struct tree *standard,
			 const struct tree *actual)
{
	record_decision(walk, place->covered.rule, standard);
	if (!place->covered.rule->ignores) {
		report(walk, &(struct scalar_verdict){ 0 }, place->step, standard, actual);
		return 0;
	}
	if (!standard || tree_is_scalar(standard) ||
	    (!place->covered.printed && !place->covered.inner))
		return 0;
	for (size_t i = 0; i < standard->len; i++)
		if (walk_step(walk, place,
			      (struct step){ .key = standard->items[i].key, .index = i },
			      standard->items[i].value, NULL) < 0)
			return -1;
	return 0;
}

static int walk_by_kind(struct walk *walk, const struct place *place, const struct tree *standard,
			const struct tree *actual)
{
	if (standard->kind == TREE_MAP && actual->kind == TREE_MAP)
		return walk_maps(walk, place, standard, actual);
	if (standard->kind == TREE_LIST && actual->kind == TREE_LIST)
		return walk_lists(walk, place, standard, actual);
	if (tree_is_scalar(standard) && tree_is_scalar(actual) && !place->covered.rule->ignores)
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

static int walk_array(struct walk *walk, struct place place, const struct tree *standard,
		      const struct tree *actual)
{
	struct blocks blocks = { 0 };

	place.blocks = &blocks;
	place.column = 0;
	walk->has_signs = false;
	walk->pass = FINDING_SCALES;
	int result = walk_by_kind(walk, &place, standard, standard);

	walk->pass = FINDING_SIGNS;
	if (result == 0 && walk->has_signs)
		result = walk_by_kind(walk, &place, standard, actual);
	walk->pass = COMPARING;
	if (result == 0)
		result = walk_by_kind(walk, &place, standard, actual);
	blocks_release(&blocks);
	return result;
}

static int walk_nodes(struct walk *walk, struct place *place, struct tolerance *capped,
		      const struct tree *standard, const struct tree *actual)
{
	const struct covered_place *const covered = &place->covered;

	if (!standard || !actual ||
	    (covered->rule->ignores && !covered->printed && !covered->inner))
		return walk_unpaired(walk, place, standard, actual);
	open_strings(walk, place, &standard, &actual);
	if (place->tolerance && walk->spec->cap_absolute && !place->is_capped &&
	    standard->kind != TREE_MAP) {
		const double largest = largest_magnitude(standard);

		/* Strings of numbers in a list are lists of their own. */
		*capped = capped_tolerance(walk->findings, largest);
		place->tolerance = capped;
		place->is_capped = largest > 0;
	}
	if (!walk->rules->has_blocks || !starts_array(place, standard))
		return walk_by_kind(walk, place, standard, actual);
	return walk->pass == COMPARING ? walk_array(walk, *place, standard, actual) : 0;
}

int find_in_trees(struct content_findings *findings, const struct tree *standard,
		  const struct tree *actual, struct tree_holder holder)
{
	const struct compare_spec *const spec = findings->spec;
	struct walk walk = { findings, spec, findings->job->rules, holder };
	struct place root = { .covered.rule = holder.cell_rule };
	struct tolerance capped;

	for (size_t i = 0; i < spec->ignored_paths.len; i++) {
		walk.path.len = 0;
		add_steps(&walk.path, slice_of(spec->ignored_paths.items[i]));
		strings_add(findings->scratch, &walk.ignored,
			    arena_string(findings->scratch, buffer_slice(&walk.path)));
	}
	if (!holder.cell_rule)
		root.covered = place_of_tree(walk.rules, findings->part,
					     holder.name(holder.context, findings->scratch));
	if (holder.cell_rule || spec->tolerance_keys.len == 0)
		root.tolerance = findings->job->tolerance;
	const int result = walk_nodes(&walk, &root, &capped, standard, actual);

	if (walk.worst.is_numeric)
		describe(&walk, KEEP_WORST, &walk.worst, buffer_string(&walk.worst_path),
			 walk.worst_standard, walk.worst_actual);
	buffer_release(&walk.path);
	buffer_release(&walk.worst_path);
	return result;
}

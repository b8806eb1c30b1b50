#include "base/utf8.h"
#include "compare/tree/walk.h"
#include "table/json.h"

enum { MAX_STRINGS_DEEP = 4 };

bool are_written_alike(const struct tree *standard, const struct tree *actual)
{
	return tree_is_scalar(standard) && standard->kind == actual->kind &&
	       standard->is_ambiguous == actual->is_ambiguous &&
	       slice_equal(standard->text, actual->text);
}

/* astropy writes every map of a table's metadata as an ordered one. */
bool is_ordered_map(const struct walk *walk, const struct tree *map)
{
	return map->tag && walk->findings->out->shape == SHAPE_TREE &&
	       strcmp(map->tag, TREE_TAG_PREFIX "omap") == 0;
}

/* "" for a tag that says no more than the node's kind. */
static const char *tag_of(const struct walk *walk, const struct tree *node)
{
	static const char *const plain[] = { "str", "int", "float", "bool", "null",
					     "seq", "map", "omap",  NULL };
	const struct slice tag = slice_of(node->tag ? node->tag : "!");

	if (slice_is(tag, "!") ||
	    (slice_starts_with(tag, TREE_TAG_PREFIX) && !is_ordered_map(walk, node) &&
	     slice_is_among(slice_skip(tag, strlen(TREE_TAG_PREFIX)), plain)))
		return "";
	return tag.ptr;
}

bool have_one_tag(const struct walk *walk, const struct tree *standard, const struct tree *actual)
{
	return standard->tag == actual->tag ||
	       strcmp(tag_of(walk, standard), tag_of(walk, actual)) == 0;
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

void open_strings(const struct walk *walk, struct place *place, const struct tree **standard,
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
			place->is_in_scratch = true;
		}
	}
	if (place->tolerance && walk->spec->tolerance_keys.len > 0 && !walk->holder.cell_rule) {
		*standard = tree_numbers_in_string(*standard, scratch);
		*actual = tree_numbers_in_string(*actual, scratch);
		place->is_in_scratch = true;
	}
}

/* The trees that cells hold are walked on many threads, and their column has done this for them. */
void record_decision(const struct walk *walk, const struct place *place, const struct tree *node)
{
	if (!walk->holder.cell_rule)
		rule_decides(walk->rules, place->covered.rule, node && tree_is_number(node));
}

static int compare_and_watch(struct scalar_verdict *out, struct walk *walk,
			     const struct place *place, struct cell standard, struct cell actual,
			     const struct tolerance *tolerance)
{
	if (compare_cells(out, standard, actual, tolerance, walk->findings) < 0)
		return -1;
	if (walk->findings->job->request->watch && walk->findings->out->shape == SHAPE_TREE)
		watch_cells((struct compared_cell){ .path = path_of(walk, place->step) }, standard,
			    actual, out, tolerance, walk->findings);
	return 0;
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
		findings_note(walk->findings,
			      "the numbers from %s on are compared with their signs changed",
			      where_is(walk, path_of(walk, place->step)));
		block->is_noted = true;
	}
	return compare_and_watch(out, walk, place, standard,
				 is_negated(block) ? negated_cell(actual, room) : actual,
				 tolerance);
}

/* What has no sure meaning goes by its text. */
static struct cell cell_of(const struct tree *scalar)
{
	return scalar->is_ambiguous ? (struct cell){ CELL_STRING, .text = scalar->text } :
				      cell_of_tree(scalar);
}

int walk_scalars(struct walk *walk, const struct place *place, const struct tree *standard,
		 const struct tree *actual)
{
	const struct value_rule *const rule = place->covered.rule;
	const struct tolerance *const tolerance =
		rule->keeps_tolerance ? place->tolerance : rule->tolerance;
	const struct cell in_standard = cell_of(standard), in_actual = cell_of(actual);
	struct scalar_verdict verdict = { .same = true };
	int result = 0;

	record_decision(walk, place, standard);
	if (place->blocks && in_standard.kind == CELL_NUMBER)
		result = compare_in_block(&verdict, walk, place, in_standard, in_actual, tolerance);
	else if (standard->is_ambiguous != actual->is_ambiguous)
		verdict.same = false;
	else if (walk->pass == COMPARING &&
		 (in_standard.kind == CELL_NUMBER || !are_written_alike(standard, actual)))
		result =
			compare_and_watch(&verdict, walk, place, in_standard, in_actual, tolerance);
	if (result == 0 && !verdict.same)
		report_nodes(walk, &verdict, place->step, standard, actual);
	return result;
}

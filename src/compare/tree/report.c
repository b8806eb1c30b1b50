#include "base/plural.h"
#include "compare/tree/walk.h"
#include "table/json.h"
#include "table/xml/cursor.h"

enum { MAX_SHOWN = 120, MAX_MOVEMENTS = 1000 };

/* Here and below, a text that is malformed is left for the walk to refuse. */
static size_t item_count(const struct tree *tree)
{
	struct cursor cursor;
	struct error malformed;

	cursor_init(&cursor, tree);
	cursor_finish(&cursor, &malformed);
	cursor_release(&cursor);
	return cursor.count;
}

static const char *shown_without_tag(const struct tree *tree, struct arena *arena)
{
	const struct tree *built;
	struct error malformed;

	if (tree_is_number(tree) || tree->is_ambiguous)
		return tree->text.ptr;
	if (is_xml_element(tree))
		return arena_printf(arena, "<%.*s>", SLICE_ARG(xml_name(tree)));
	if (tree_load(&built, tree, MAX_SHOWN, arena, &malformed) > 0) {
		const char *const text = json_text(arena, built);

		if (tree_is_scalar(tree) || strlen(text) <= MAX_SHOWN)
			return text;
	}
	const size_t count = item_count(tree);

	return arena_printf(arena, "%s of %zu item%s", tree_kind_name(tree->kind), count,
			    plural(count));
}

static const char *shown(const struct tree *tree, struct arena *arena)
{
	if (!tree)
		return NULL;
	const char *const text = shown_without_tag(tree, arena);

	if (!tree->tag)
		return text;
	const bool is_standard = slice_starts_with(slice_of(tree->tag), TREE_TAG_PREFIX);

	return arena_printf(arena, "%s%s %s", is_standard ? "!!" : "",
			    tree->tag + (is_standard ? strlen(TREE_TAG_PREFIX) : 0), text);
}

/* For the list of values. */
static const char *listed(struct walk *walk, const struct tree *tree)
{
	const char *const text = shown(tree, walk->findings->scratch);

	walk->findings->out->values.is_abridged |=
		tree && !tree_is_scalar(tree) && *text != '{' && *text != '[';
	return text;
}

static struct movement *movement_at(struct walk *walk, const struct step *step)
{
	struct content_findings *const findings = walk->findings;
	const bool is_full = findings->out->movements.len >= MAX_MOVEMENTS;
	const char *const path = general_path_of(walk, step);
	struct movement *const known =
		findings->part ? NULL : map_get(&findings->out->movements.by_name, slice_of(path));

	return known ? known : findings_movement(findings, is_full ? "other paths" : path);
}

static void add_to_movement(struct walk *walk, const struct scalar_verdict *verdict,
			    const struct step *step, const struct tree *standard,
			    const struct tree *actual)
{
	struct arena *const scratch = walk->findings->scratch;
	struct movement *const movement = movement_at(walk, step);
	const struct moved_value value = moved_value_of(walk->findings, verdict);
	const struct slice word =
		actual && tree_is_scalar(actual) && actual->text.ptr ? actual->text : slice_of("");
	const unsigned kinds = value.is_word ? movement_add_word(movement, &value, word) :
					       movement_add(movement, &value);

	if (!kinds)
		return;
	const char *const path = path_of(walk, step);
	const bool is_held = *walk->holder.name(walk->holder.context, scratch);

	for (enum example_kind kind = 0; kind < EXAMPLE_KINDS; kind++)
		if (kinds & 1U << kind)
			example_describe(&movement->examples[kind],
					 is_held || !*path ? where_is(walk, path) : path,
					 shown(standard, scratch), shown(actual, scratch),
					 walk->findings->arena);
}

static void set_text(struct buffer *buffer, const char *text)
{
	buffer->len = 0;
	buffer_add_string(buffer, text);
}

void report_nodes(struct walk *walk, const struct scalar_verdict *verdict, const struct step *step,
		  const struct tree *standard, const struct tree *actual)
{
	static const struct scalar_verdict unlike;

	if (walk->pass != COMPARING)
		return;
	if (!verdict)
		verdict = &unlike;
	const unsigned keep = findings_count(walk->findings, verdict);

	add_to_movement(walk, verdict, step, standard, actual);
	if (keep & KEEP_LISTED)
		findings_describe(walk->findings, KEEP_LISTED, verdict,
				  where_is(walk, path_of(walk, step)), listed(walk, standard),
				  listed(walk, actual));
	if (keep & KEEP_WORST) {
		set_text(&walk->worst_path, path_of(walk, step));
		set_text(&walk->worst_standard, standard->text.ptr);
		set_text(&walk->worst_actual, actual->text.ptr);
		walk->worst = *verdict;
	}
}

void report_worst(struct walk *walk)
{
	if (!walk->worst.is_numeric)
		return;
	findings_describe(walk->findings, KEEP_WORST, &walk->worst,
			  where_is(walk, buffer_string(&walk->worst_path)),
			  buffer_string(&walk->worst_standard), buffer_string(&walk->worst_actual));
	buffer_release(&walk->worst_path);
	buffer_release(&walk->worst_standard);
	buffer_release(&walk->worst_actual);
}

#include "compare/table/parts.h"

#include <inttypes.h>

#include "compare/table/tables.h"
#include "compare/tree/trees.h"
#include "table/binary/source.h"

static const char *part_shown(const struct part *part, enum format format, struct arena *arena)
{
	static const char *const kinds[] = { [PART_GROUP] = "a group",
					     [PART_TABLE] = "a table",
					     [PART_ARRAY] = "an array",
					     [PART_LINK] = "a link",
					     [PART_DATATYPE] = "a datatype" };
	struct strings sizes = { 0 };

	if (!part)
		return NULL;
	if (part->kind == PART_GROUP && format_reader(format)->has_headers)
		return "a header with no data";
	if (part->rank == 0)
		return part->kind == PART_ARRAY ? "a single value" : kinds[part->kind];
	for (size_t i = 0; i < part->rank; i++)
		strings_add(arena, &sizes, arena_printf(arena, "%" PRIu64, part->shape[i]));
	return arena_printf(arena, "%s of shape (%s)", kinds[part->kind],
			    strings_join(arena, &sizes, ", "));
}

static bool is_plain_table(const struct part *part)
{
	return part->kind == PART_TABLE && part->rank == 1;
}

/* Tables may differ in length, and still have rows to compare. */
static bool can_pair_values(const struct part *a, const struct part *b)
{
	if (is_plain_table(a) && is_plain_table(b))
		return true;
	return a->kind == b->kind && a->rank == b->rank &&
	       (a->rank == 0 || memcmp(a->shape, b->shape, a->rank * sizeof(*a->shape)) == 0);
}

static bool has_pairing(const struct compare_spec *spec)
{
	return spec->keys.len > 0 || spec->along;
}

static bool has_pairing_columns(const struct part *part, const struct compare_spec *spec)
{
	for (size_t i = 0; i < spec->keys.len; i++)
		if (!table_find(&part->table, spec->keys.items[i]))
			return false;
	return is_plain_table(part) && (!spec->along || table_find(&part->table, spec->along));
}

/* NULL for any other part, and for one whose lines are not YAML after all. */
static const struct tree *astropy_header_of(const struct part *part, struct arena *arena)
{
	const struct tree *header;
	struct error not_yaml;

	if (!part || !is_astropy_header(part) ||
	    astropy_header_read(&header, part, arena, &not_yaml) < 0)
		return NULL;
	return header;
}

/* Either part may be missing. */
static int find_in_part(struct content_findings *findings, const struct part *standard,
			const struct part *actual, enum format format)
{
	const struct compare_spec *const given = findings->spec;
	struct compare_spec spec = *given;
	struct arena *const scratch = findings->scratch;

	const struct tree *const standard_header = astropy_header_of(standard, scratch);
	const struct tree *const actual_header = astropy_header_of(actual, scratch);
	const bool are_headers = standard_header && actual_header;
	const bool can_pair =
		standard && actual && (are_headers || can_pair_values(standard, actual));
	struct value_rule *const rule = place_of_part(findings->job->rules, findings->part).rule;
	const struct part *const either = standard ? standard : actual;
	const bool is_ignored = rule->ignores && ignores_all_cells(findings, either);

	if (is_ignored)
		rule_decides(findings->job->rules, rule, false);
	else if (!can_pair)
		findings_add(findings, "", part_shown(standard, format, scratch),
			     part_shown(actual, format, scratch));
	if (!standard || (!actual && !is_ignored))
		return 0;
	const char *const holder = format_reader(format)->has_headers ? "header" :
				   standard->kind == PART_LINK	      ? "link" :
									"attribute";

	if (find_in_trees(findings, standard->table.meta, actual ? actual->table.meta : NULL,
			  holder_named(holder)) < 0)
		return -1;
	if (actual && standard->dimensions && actual->dimensions && !is_ignored &&
	    standard->kind == actual->kind &&
	    find_in_trees(findings, standard->dimensions, actual->dimensions,
			  holder_named(standard->kind == PART_GROUP ? "dimension" : "dimensions")) <
		    0)
		return -1;
	if (are_headers)
		return find_in_trees(findings, standard_header, actual_header, holder_named(""));
	if (!can_pair || is_ignored)
		return 0;
	spec.ignore_metadata = true;
	if (!has_pairing_columns(standard, given)) {
		spec.keys.len = 0;
		spec.along = NULL;
	}
	findings->spec = &spec;
	const int result = find_in_tables(findings, &standard->table, &actual->table,
					  is_plain_table(standard) ? NULL : standard);

	findings->spec = given;
	return result;
}

/* A file's parts, and the one of them that is wanted, or NULL. */
struct chosen_part {
	const struct parts *parts;
	const struct part *item;
};

/* Rows can be paired by their values, and lines read as YAML, only if all are at hand. */
static int open_chosen(struct part **out, struct chosen_part chosen,
		       const struct content_findings *findings, struct arena *arena)
{
	*out = NULL;
	if (!chosen.item)
		return 0;
	if (part_open(out, chosen.parts, (size_t)(chosen.item - chosen.parts->items), arena,
		      findings->err) < 0)
		return -1;
	if (is_astropy_header(*out) ||
	    (has_pairing(findings->spec) && has_pairing_columns(*out, findings->spec)))
		return table_load(&(*out)->table, arena, findings->err);
	return 0;
}

/* What is found borrows nothing from the parts, so `arena` is emptied afterwards. */
static int open_and_find(struct content_findings *findings, struct chosen_part standard,
			 struct chosen_part actual, enum format format, struct arena *arena)
{
	struct part *parts[2];
	int result = -1;

	arena_reset(findings->scratch);
	findings->part = standard.item ? standard.item->name : actual.item->name;
	if (open_chosen(&parts[0], standard, findings, arena) == 0 &&
	    open_chosen(&parts[1], actual, findings, arena) == 0)
		result = find_in_part(findings, parts[0], parts[1], format);
	arena_reset(arena);
	return result;
}

static struct map parts_by_name(const struct parts *parts, struct arena *arena)
{
	struct map by_name = { 0 };

	for (size_t i = 0; i < parts->len; i++)
		map_put(arena, &by_name, slice_of(parts->items[i].name), &parts->items[i]);
	return by_name;
}

static const char *names_in_order(const struct parts *parts, struct arena *arena)
{
	struct strings names = { 0 };

	for (size_t i = 0; i < parts->len; i++)
		strings_add(arena, &names, parts->items[i].name);
	return strings_join(arena, &names, ", ");
}

static int check_pairing_columns(const struct parts *parts, const struct content_findings *findings)
{
	const struct compare_spec *const spec = findings->spec;

	if (!has_pairing(spec))
		return 0;
	for (size_t i = 0; i < parts->len; i++) {
		struct part *part;

		arena_reset(findings->scratch);
		if (part_open(&part, parts, i, findings->scratch, findings->err) < 0)
			return -1;
		if (has_pairing_columns(part, spec))
			return 0;
	}
	return error_set(findings->err, NOWHERE, "no table of the standard has the column '%s'",
			 spec->along ? spec->along :
				       strings_join(findings->scratch, &spec->keys, "' and '"));
}

static int find_in_named_parts(struct content_findings *findings, const struct content *standard,
			       const struct content *actual, struct arena *arena)
{
	const struct map in_standard = parts_by_name(&standard->parts, arena);
	const struct map in_actual = parts_by_name(&actual->parts, arena);
	struct arena *const for_part = arena_new();
	const struct part *latest = NULL;
	bool is_in_order = true;

	arena_adopt(arena, for_part);
	if (in_standard.len < standard->parts.len || in_actual.len < actual->parts.len)
		return error_set(findings->err, NOWHERE,
				 "two parts of one file cannot be told apart by name");
	if (check_pairing_columns(&standard->parts, findings) < 0)
		return -1;
	for (size_t i = 0; i < standard->parts.len; i++) {
		const struct part *const part = &standard->parts.items[i];
		const struct part *const partner = map_get(&in_actual, slice_of(part->name));

		if (open_and_find(findings, (struct chosen_part){ &standard->parts, part },
				  (struct chosen_part){ &actual->parts, partner }, standard->format,
				  for_part) < 0)
			return -1;
		is_in_order &= !partner || !latest || latest < partner;
		latest = partner ? partner : latest;
	}
	for (size_t i = 0; i < actual->parts.len; i++)
		if (!map_get(&in_standard, slice_of(actual->parts.items[i].name)) &&
		    open_and_find(findings, (struct chosen_part){ 0 },
				  (struct chosen_part){ &actual->parts, &actual->parts.items[i] },
				  standard->format, for_part) < 0)
			return -1;
	findings->part = NULL;
	if (!is_in_order && format_reader(standard->format)->has_headers)
		findings_add(findings, "order of the HDUs",
			     names_in_order(&standard->parts, findings->scratch),
			     names_in_order(&actual->parts, findings->scratch));
	return 0;
}

int find_in_parts(struct content_findings *findings, const struct content *standard,
		  const struct content *actual)
{
	struct arena *const arena = arena_new();
	const int result = find_in_named_parts(findings, standard, actual, arena);

	arena_free(arena);
	return result;
}

#include "format/workflow/checks/coverage.h"

#include "table/keys.h"

static const char *uncovered_column(const struct table *standard, const struct table *actual,
				    const struct strings *compared, struct arena *arena)
{
	for (size_t i = 0; compared->len > 0 && i < standard->column_count; i++) {
		const char *name = standard->columns[i].name;

		if (!strings_contain(compared, name) && !table_find(actual, name))
			return arena_printf(arena, "the column '%s'", name);
	}
	return NULL;
}

static struct row_selection other_rows(const struct row_selection *chosen, struct arena *arena)
{
	const size_t total = chosen->table->row_count;
	uint32_t *rows = ARENA_ARRAY(arena, uint32_t, total - chosen->count + 1);
	size_t count = 0;

	for (size_t row = 0, next = 0; row < total; row++) {
		if (next < chosen->count && selected_row(chosen, next) == row)
			next++;
		else
			rows[count++] = (uint32_t)row;
	}
	return (struct row_selection){ chosen->table, count, rows };
}

/* The first of `wanted` that is left without a row of `actual` that agrees in those columns. */
static size_t first_unpaired(const struct row_selection *wanted, const struct table *actual,
			     const struct strings *names, struct arena *arena)
{
	const struct row_selection offered = select_all(actual);
	struct column_list key, actual_key;
	struct error missing;

	if (select_columns(&key, wanted->table, names, arena, &missing) < 0 ||
	    select_columns(&actual_key, actual, names, arena, &missing) < 0)
		return selected_row(wanted, 0);
	const uint32_t *alike =
		keys_first_alike_in_both(wanted, &key, &offered, &actual_key, arena);
	uint32_t *partners = ARENA_ARRAY(arena, uint32_t, wanted->count + offered.count);

	for (size_t i = 0; i < offered.count; i++)
		partners[alike[wanted->count + i]]++;
	for (size_t i = 0; i < wanted->count; i++)
		if (partners[alike[i]]-- == 0)
			return selected_row(wanted, i);
	return NO_ROW;
}

/* A row is known by its keys, and by the cells for which it was filtered out. */
static const char *uncovered_row(const struct table *standard, const struct table *actual,
				 const struct compare_spec *spec, const struct row_filters *filters,
				 struct arena *arena)
{
	struct row_selection compared;
	struct strings names = { 0 };
	struct error unusable;

	if (select_rows(&compared, standard, filters, arena, &unusable) < 0)
		return "rows";
	if (compared.count == standard->row_count)
		return NULL;
	strings_extend(arena, &names, &spec->keys);
	for (size_t i = 0; i < filters->len; i++)
		strings_add(arena, &names, filters->items[i].column);
	const struct row_selection others = other_rows(&compared, arena);
	const size_t row = first_unpaired(&others, actual, &names, arena);

	return row == NO_ROW ? NULL : arena_printf(arena, "row %zu", row + 1);
}

const char *uncovered_part(const struct table *standard, const struct table *actual,
			   const struct compare_spec *spec, const struct row_filters *filters,
			   struct arena *arena)
{
	const char *column = uncovered_column(standard, actual, &spec->columns, arena);

	return column ? column : uncovered_row(standard, actual, spec, filters, arena);
}

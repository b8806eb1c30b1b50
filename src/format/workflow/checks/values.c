#include "format/workflow/checks/values.h"

#include <math.h>

#include "expr/invariant.h"
#include "format/workflow/checks/take.h"
#include "number/decimal.h"

struct definition {
	struct value_scope *scope;
	size_t slot;
	const struct take *take; /* or else */
	const struct expr *expr;
};

struct value_scope *scope_new(struct arena *arena, const struct tree *axes, size_t more)
{
	struct value_scope *scope = ARENA_NEW(arena, struct value_scope);

	scope->slots = ARENA_ARRAY(arena, struct expr_value, axes->len + more);
	scope->is_known = ARENA_ARRAY(arena, bool, axes->len + more);
	for (size_t i = 0; i < axes->len; i++) {
		const struct tree *scalar = axes->items[i].value;

		strings_add(arena, &scope->names, axes->items[i].key->text.ptr);
		scope->slots[i] = scalar->kind == TREE_STRING ?
					  (struct expr_value){ .text = scalar->text.ptr } :
					  value_of_scalar(arena, scalar);
		scope->is_known[i] = true;
	}
	return scope;
}

int scope_parse(const struct expr **out, const struct value_scope *scope,
		const struct reading *reading, const struct tree *node)
{
	if (!tree_is_scalar(node) || node->kind == TREE_NULL)
		return node_error(reading, node, "expected an expression, not %s",
				  tree_kind_name(node->kind));
	return invariant_parse(out, node->text.ptr, &scope->names, NODE_AT(reading, node),
			       reading->arena, reading->err);
}

int scope_parse_condition(const struct expr **out, const struct value_scope *scope,
			  const struct reading *reading, const struct tree *node)
{
	if (scope_parse(out, scope, reading, node) < 0)
		return -1;
	if (!expr_is_condition(*out))
		return node_error(reading, node,
				  "'%s' is not true or false; compare it with something",
				  node->text.ptr);
	return 0;
}

bool scope_knows(const struct value_scope *scope, const struct expr *expr, struct arena *arena)
{
	const struct expr_slots used = expr_slots_used(expr, arena);

	for (size_t i = 0; i < used.len; i++)
		if (!scope->is_known[used.items[i]])
			return false;
	return true;
}

const char *scope_text(const struct value_scope *scope, const struct expr *expr,
		       struct arena *arena)
{
	const struct expr_slots used = expr_slots_used(expr, arena);
	struct strings parts = { 0 };

	for (size_t i = 0; i < used.len; i++)
		strings_add(arena, &parts,
			    arena_printf(arena, "%s = %s", scope->names.items[used.items[i]],
					 value_text(arena, scope->slots[used.items[i]])));
	return strings_join(arena, &parts, ", ");
}

int check_name(const struct reading *reading, const struct tree *key)
{
	size_t len = 0;

	while (is_name_character(key->text.ptr[len]))
		len++;
	if (len == 0 || len < key->text.len || is_digit(key->text.ptr[0]))
		return node_error(
			reading, key,
			"'%s' is not a name: use letters, digits and '_', and no digit first",
			key->text.ptr);
	return 0;
}

/* Gives 1, or 0 if there is a failure that says why not. */
static int work_out(const struct definition *definition, const char *name, struct trial *trial)
{
	struct value_scope *scope = definition->scope;
	struct error cause;

	if (!scope_knows(scope, definition->expr, trial->arena))
		return 0;
	if (expr_evaluate(&scope->slots[definition->slot], definition->expr, scope->slots,
			  &cause) == 0)
		return 1;
	trial_find(trial, VERDICT_FAIL, "%s has no value: %s, with %s", name, cause.message,
		   scope_text(scope, definition->expr, trial->arena));
	return 0;
}

static int define_value(const struct check *check, struct trial *trial, struct error *err)
{
	const struct definition *definition = check->data;
	struct value_scope *scope = definition->scope;
	const char *name = scope->names.items[definition->slot];
	struct expr_value *value = &scope->slots[definition->slot];
	const int status = definition->take ?
				   take_value(value, definition->take, name, trial, err) :
				   work_out(definition, name, trial);

	if (status <= 0)
		return status;
	scope->is_known[definition->slot] = true;
	VEC_PUSH(trial->arena, &trial->result.values,
		 (struct value){ name, value->text, value->number });
	if (!value->text && isnan(value->number))
		trial_find(trial, VERDICT_FAIL, "%s is NaN%s%s", name,
			   definition->expr ? ", with " : "",
			   definition->expr ? scope_text(scope, definition->expr, trial->arena) :
					      "");
	return 0;
}

static int add_value(struct draft *draft, struct value_scope *scope, struct tree_item item)
{
	static const struct check_type type = { .run = define_value, .only_reads = true };
	const struct reading *reading = &draft->reading;
	struct definition *definition = ARENA_NEW(reading->arena, struct definition);
	const char *reason = NULL;
	const struct field fields[] = { { "reason", .text = &reason }, { 0 } };

	*definition = (struct definition){ .scope = scope, .slot = scope->names.len };
	if (check_name(reading, item.key) < 0)
		return -1;
	if (item.value->kind != TREE_MAP) {
		if (scope_parse(&definition->expr, scope, reading, item.value) < 0)
			return -1;
	} else if (take_read(&definition->take, draft, item.value) < 0 ||
		   fields_pick(reading, item.value, "a value", fields) < 0) {
		return -1;
	}
	strings_add(reading->arena, &scope->names, item.key->text.ptr);
	draft_add_check(draft, &type, "value", item.key, reason, definition);
	draft_note_settings(draft, item.value);
	return 0;
}

int values_add(struct draft *draft, struct value_scope *scope, const struct tree *values)
{
	for (size_t i = 0; i < scope->names.len; i++) {
		const struct tree *clash = tree_get(values, scope->names.items[i]);

		if (clash)
			return node_error(&draft->reading, clash,
					  "'%s' is an axis of the matrix too",
					  scope->names.items[i]);
	}
	for (size_t i = 0; i < item_count(values); i++)
		if (add_value(draft, scope, values->items[i]) < 0)
			return -1;
	return 0;
}

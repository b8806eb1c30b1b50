#include "format/workflow/checks/assertion.h"

#include "format/workflow/checks/equal.h"
#include "format/workflow/checks/take.h"

struct assertion {
	const struct value_scope *scope;
	const char *text; /* of `expr` */
	const struct expr *expr, *when; /* `when` may be NULL */
	bool has_equals; /* else `expr` is a condition */
	struct expr_value equals;
	struct value_tolerance tolerance;
};

/* What `expr` reads, unless it is one name whose value the message gives anyway. */
static const char *operands_of(const struct assertion *assertion, const struct expr *expr,
			       struct arena *arena)
{
	const char *operands = scope_text(assertion->scope, expr, arena);

	if (*operands == '\0' || strings_contain(&assertion->scope->names, assertion->text))
		return "";
	return arena_printf(arena, ", with %s", operands);
}

/* A number as the program wrote it, if the assertion names a value that was read. */
static const char *as_written(const struct assertion *assertion, double number, struct arena *arena)
{
	const struct value_scope *scope = assertion->scope;

	for (size_t i = 0; i < scope->names.len; i++)
		if (strcmp(scope->names.items[i], assertion->text) == 0 &&
		    scope->slots[i].written.ptr)
			return arena_string(arena, scope->slots[i].written);
	return value_text(arena, (struct expr_value){ .number = number });
}

static int check_equal(const struct assertion *assertion, struct expr_value actual,
		       struct trial *trial, struct error *err)
{
	const struct expr_value wanted = assertion->equals;
	struct arena *arena = trial->arena;
	struct difference difference;
	const struct discrepancy *worst = &difference.values.worst;

	if (wanted.text && !actual.text)
		actual.text = as_written(assertion, actual.number, arena);
	if (values_compare(&difference, wanted, actual, &assertion->tolerance, trial, err) < 0)
		return -1;
	if (count_assertion(trial, difference.same)) {
		trial->result.tolerance_used =
			MAX(trial->result.tolerance_used, difference.tolerance_used);
		return 0;
	}
	trial_find(trial, VERDICT_FAIL, "%s is %s, not %s%s%s", assertion->text,
		   value_text(arena, actual), value_text(arena, wanted),
		   worst->limit > 0 ? arena_printf(arena, " (off by %.3g; the limit is %.3g)",
						   worst->error, worst->limit) :
				      "",
		   operands_of(assertion, assertion->expr, arena));
	return 0;
}

/* False, with the assertion counted as failed, if `expr` has no value. */
static bool evaluate(struct expr_value *out, const struct assertion *assertion,
		     const struct expr *expr, struct trial *trial)
{
	struct error cause;

	/* The check of a value that is not known has failed. */
	if (!scope_knows(assertion->scope, expr, trial->arena))
		return count_assertion(trial, false);
	if (expr_evaluate(out, expr, assertion->scope->slots, &cause) == 0)
		return true;
	trial_find(trial, VERDICT_FAIL, "%s: %s%s",
		   expr == assertion->when ? "when" : assertion->text, cause.message,
		   operands_of(assertion, expr, trial->arena));
	return count_assertion(trial, false);
}

static int check_assertion(const struct check *check, struct trial *trial, struct error *err)
{
	const struct assertion *assertion = check->data;
	struct expr_value value = { 0 };

	if (assertion->when &&
	    (!evaluate(&value, assertion, assertion->when, trial) || value.number == 0))
		return 0;
	if (!evaluate(&value, assertion, assertion->expr, trial))
		return 0;
	if (assertion->has_equals)
		return check_equal(assertion, value, trial, err);
	if (!count_assertion(trial, value.number != 0))
		trial_find(trial, VERDICT_FAIL, "%s is false%s", assertion->text,
			   operands_of(assertion, assertion->expr, trial->arena));
	return 0;
}

static int read_condition(struct assertion *assertion, const struct reading *reading,
			  const struct tree *node)
{
	if (scope_parse_condition(&assertion->expr, assertion->scope, reading, node) < 0)
		return -1;
	assertion->text = node->text.ptr;
	return 0;
}

/* What is in quotes is text, such as the version "3.10", unless it has a tolerance. */
static int read_equals(struct assertion *assertion, const struct reading *reading,
		       const struct tree *node)
{
	const bool has_tolerance = value_tolerance_is_on(&assertion->tolerance);

	assertion->has_equals = true;
	assertion->equals = value_of_scalar(reading->arena, node);
	if (has_tolerance && assertion->equals.text)
		return node_error(reading, node, "a tolerance does not apply to the text '%s'",
				  node->text.ptr);
	if (!has_tolerance && !assertion->equals.text && node->quoting != TREE_PLAIN)
		assertion->equals.text = node->text.ptr;
	return 0;
}

static int read_mapping(struct assertion *assertion, const char **reason, struct draft *draft,
			const struct tree *node)
{
	static const char *const equality_keys[] = { "value", "equals", "tolerance",
						     "absolute_tolerance", NULL };
	const struct reading *reading = &draft->reading;
	const struct tree *that = NULL, *when = NULL;
	const char *equals = NULL;
	const struct field fields[] = {
		{ "that", .any = &that },
		{ "value", .text = &assertion->text },
		{ "equals", .text = &equals },
		{ "tolerance", .amount = &assertion->tolerance.relative },
		{ "absolute_tolerance", .amount = &assertion->tolerance.absolute },
		{ "when", .any = &when },
		{ "reason", .text = reason },
		{ 0 },
	};

	if (fields_read(reading, node, "an assertion", fields) < 0 ||
	    (when && scope_parse_condition(&assertion->when, assertion->scope, reading, when) < 0))
		return -1;
	if (that) {
		if (fields_forbid(reading, node, equality_keys, "beside 'that'") < 0)
			return -1;
		return read_condition(assertion, reading, that);
	}
	if (!assertion->text || !equals)
		return node_error(reading, node,
				  "an assertion needs 'that', or 'value' and 'equals'");
	if (read_equals(assertion, reading, field_node(node, "equals")) < 0 ||
	    draft_need_reason(draft, node, *reason, "equals") < 0)
		return -1;
	return scope_parse(&assertion->expr, assertion->scope, reading, field_node(node, "value"));
}

int assertion_add(struct draft *draft, const struct value_scope *scope, const struct tree *node)
{
	static const struct check_type type = { .run = check_assertion, .only_reads = true };
	struct assertion *assertion = ARENA_NEW(draft->reading.arena, struct assertion);
	const char *reason = NULL;

	assertion->scope = scope;
	if ((node->kind == TREE_MAP ? read_mapping(assertion, &reason, draft, node) :
				      read_condition(assertion, &draft->reading, node)) < 0)
		return -1;
	draft_add_check(draft, &type, "assert", node, reason, assertion);
	draft_note_settings(draft, node);
	return 0;
}

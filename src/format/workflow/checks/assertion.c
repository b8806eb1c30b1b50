#include "format/workflow/checks/assertion.h"

#include <math.h>

#include "format/workflow/checks/take.h"
#include "number/tolerance.h"

struct assertion {
	const struct value_scope *scope;
	const char *text; /* of `expr` */
	const struct expr *expr, *when; /* `when` may be NULL */
	bool has_equals; /* else `expr` is a condition */
	struct expr_value equals;
	struct tolerance tolerance;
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

static void check_equal(const struct assertion *assertion, struct expr_value actual,
			struct trial *trial)
{
	const struct expr_value wanted = assertion->equals;
	struct arena *arena = trial->arena;
	struct deviation deviation = { 0 };
	const bool holds =
		actual.text || wanted.text ?
			actual.text && wanted.text && strcmp(actual.text, wanted.text) == 0 :
			tolerance_admits(&assertion->tolerance, wanted.number, actual.number,
					 &deviation) &&
				!isnan(actual.number);

	if (count_assertion(trial, holds))
		return;
	trial_find(trial, VERDICT_FAIL, "%s is %s, not %s%s%s", assertion->text,
		   value_text(arena, actual), value_text(arena, wanted),
		   deviation.limit > 0 ? arena_printf(arena, " (off by %.3g; the limit is %.3g)",
						      deviation.error, deviation.limit) :
					 "",
		   operands_of(assertion, assertion->expr, arena));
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

	(void)err;
	if (assertion->when &&
	    (!evaluate(&value, assertion, assertion->when, trial) || value.number == 0))
		return 0;
	if (!evaluate(&value, assertion, assertion->expr, trial))
		return 0;
	if (assertion->has_equals)
		check_equal(assertion, value, trial);
	else if (!count_assertion(trial, value.number != 0))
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
		{ "tolerance", .amount = &assertion->tolerance.relative.value },
		{ "absolute_tolerance", .amount = &assertion->tolerance.absolute.value },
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
	assertion->has_equals = true;
	assertion->equals = value_of_scalar(reading->arena, tree_get(node, "equals"));
	if (draft_need_reason(draft, node, *reason, "equals") < 0)
		return -1;
	return scope_parse(&assertion->expr, assertion->scope, reading, tree_get(node, "value"));
}

int assertion_add(struct draft *draft, const struct value_scope *scope, const struct tree *node)
{
	static const struct check_type type = { .run = check_assertion };
	struct assertion *assertion = ARENA_NEW(draft->reading.arena, struct assertion);
	const char *reason = NULL;

	assertion->scope = scope;
	if ((node->kind == TREE_MAP ? read_mapping(assertion, &reason, draft, node) :
				      read_condition(assertion, &draft->reading, node)) < 0)
		return -1;
	draft_add_check(draft, &type, "assert", node, reason, assertion);
	return 0;
}

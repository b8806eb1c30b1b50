#include "format/workflow/checks/across.h"

#include <math.h>
#include <stdlib.h>

#include "format/workflow/checks/take.h"

static const char *const behaviours[] = { "shrinks", "settles", "agrees", "differs", NULL };

static bool is_convergence(const struct across *across)
{
	return across->behaviour == ACROSS_SHRINKS || across->behaviour == ACROSS_SETTLES;
}

int across_read(struct across *out, const struct reading *reading, const struct tree *node)
{
	static const char *const convergence_keys[] = { "ratio", "order", "floor", "strict", NULL };
	static const char *const pair_keys[] = { "tolerance", "absolute_tolerance", NULL };
	int behaviour;
	const struct field fields[] = {
		{ "value", true, .text = &out->value },
		{ "over", true, .text = &out->over },
		{ "expect", true, .choice = &behaviour, .choices = behaviours },
		{ "ratio", .amount = &out->ratio },
		{ "order", .amount = &out->order },
		{ "floor", .amount = &out->floor },
		{ "strict", .flag = &out->is_strict },
		{ "tolerance", .amount = &out->tolerance.relative },
		{ "absolute_tolerance", .amount = &out->tolerance.absolute },
		{ "when", .any = &out->when },
		{ "reason", .text = &out->reason },
		{ 0 },
	};

	*out = (struct across){ .ratio = 1,
				.is_strict = true,
				.tolerance.formula = TOLERANCE_OF_LARGER };
	if (fields_read(reading, node, "an 'across' check", fields) < 0)
		return -1;
	out->behaviour = (enum behaviour)behaviour;
	out->behaviour_name = behaviours[behaviour];
	if (out->tolerance.relative >= 1)
		return node_error(reading, node, "'tolerance' is relative, and must be below 1");
	return fields_forbid(reading, node, is_convergence(out) ? pair_keys : convergence_keys,
			     arena_printf(reading->arena, "to '%s'", out->behaviour_name));
}

int across_check_sweep(const struct across *across, const struct sweep *sweep,
		       const struct reading *reading, const struct tree *node)
{
	const size_t least = across->behaviour == ACROSS_SETTLES ? 3 : 2;

	if (sweep->points.len < least)
		return node_error(reading, node,
				  "'%s' needs at least %zu values of %s, but has %zu",
				  across->behaviour_name, least, across->over, sweep->points.len);
	for (size_t i = 0; across->order > 0 && i < sweep->points.len; i++) {
		const struct tree *point = sweep->points.items[i];

		if (!tree_is_number(point) || !isfinite(point->number) || point->number <= 0)
			return node_error(reading, node,
					  "'order' needs sizes above 0, but one %s is '%s'",
					  across->over, point->text.ptr);
	}
	return 0;
}

struct sample {
	const struct tree *point;
	struct expr_value value;
};

/* One sweep, with what its members measured. */
struct measured_sweep {
	const struct across *across;
	const char *where; /* " at contrast=1", or "" */
	struct sample *samples;
	size_t len;
	struct trial *trial;
};

static bool needs_numbers(const struct across *across)
{
	return is_convergence(across) || value_tolerance_is_on(&across->tolerance);
}

/* False, after adding a finding, unless the member has a value that can be judged. */
static bool take_sample(struct sample *sample, const struct across *across,
			const struct result *member, struct trial *trial)
{
	const struct value *value = result_value(member, across->value);

	if (!value) {
		trial_find(trial, member->verdict == VERDICT_PASS ? VERDICT_FAIL : member->verdict,
			   "%s was not found in %s%s%s", across->value, member->id,
			   member->summary ? ": " : "", member->summary ? member->summary : "")
			->is_inconclusive = true;
		return false;
	}
	sample->value = (struct expr_value){ value->text, value->number };
	if (value->text ? !needs_numbers(across) : isfinite(value->number))
		return true;
	trial_find(trial, VERDICT_FAIL, "%s is %s in %s, not a finite number", across->value,
		   value_text(trial->arena, sample->value), member->id);
	return count_assertion(trial, false);
}

/* What must shrink: a value's magnitude, or that of its change since the sample before. */
static double size_at(const struct measured_sweep *measured, size_t i)
{
	const double before = measured->across->behaviour == ACROSS_SETTLES ?
				      measured->samples[i - 1].value.number :
				      0;

	return fabs(measured->samples[i].value.number - before);
}

/* NaN if the axis has no sizes. */
static double order_at(const struct measured_sweep *measured, size_t i)
{
	const struct tree *from = measured->samples[i - 1].point, *to = measured->samples[i].point;

	if (!tree_is_number(from) || !tree_is_number(to) || !(from->number > 0 && to->number > 0))
		return NAN;
	return log(size_at(measured, i - 1) / size_at(measured, i)) /
	       fabs(log(to->number / from->number));
}

/* What is wrong with the step to sample `i`, or NULL. */
static const char *fault_at(const struct measured_sweep *measured, size_t i)
{
	/* So that an order of exactly 2 is not lost to the rounding of two logarithms. */
	static const double rounding = 1e-12;
	const struct across *across = measured->across;
	const double size = size_at(measured, i), limit = across->ratio * size_at(measured, i - 1);
	struct arena *arena = measured->trial->arena;

	if (size < across->floor)
		return NULL;
	if (across->order > 0 && !(order_at(measured, i) >= across->order - rounding))
		return arena_printf(arena, "the order is below %g", across->order);
	if (across->is_strict ? size < limit : size <= limit)
		return NULL;
	return arena_printf(arena, "the ratio is %s %g", across->is_strict ? "not below" : "above",
			    across->ratio);
}

static size_t first_size(const struct measured_sweep *measured)
{
	return measured->across->behaviour == ACROSS_SETTLES;
}

static void add_row(struct buffer *table, const struct measured_sweep *measured, size_t i,
		    int width)
{
	const struct sample *sample = &measured->samples[i];
	const bool settles = first_size(measured) > 0;

	buffer_printf(table, settles ? "%*s  %17.10e" : "%*s  %17.4e", width,
		      sample->point->text.ptr, sample->value.number);
	if (settles && i > 0)
		buffer_printf(table, "  %10.4e", size_at(measured, i));
	if (i > first_size(measured)) {
		const char *fault = fault_at(measured, i);

		buffer_printf(table, "  %8.3g", size_at(measured, i) / size_at(measured, i - 1));
		if (isnan(order_at(measured, i)))
			buffer_printf(table, "  %6s", "-");
		else
			buffer_printf(table, "  %6.2f", order_at(measured, i));
		if (fault)
			buffer_printf(table, "  <- %s", fault);
	}
	buffer_add_char(table, '\n');
}

static const char *convergence_table(const struct measured_sweep *measured)
{
	struct buffer table = { 0 };
	size_t width = strlen(measured->across->over);

	for (size_t i = 0; i < measured->len; i++)
		width = MAX(width, measured->samples[i].point->text.len);
	buffer_printf(&table, "%*s  %17s%s  %8s  %6s\n", (int)width, measured->across->over,
		      measured->across->value, first_size(measured) ? "      change" : "", "ratio",
		      "order");
	for (size_t i = 0; i < measured->len; i++)
		add_row(&table, measured, i, (int)width);
	return buffer_finish(&table, measured->trial->arena).ptr;
}

static const struct series *series_of(const struct measured_sweep *measured)
{
	struct arena *arena = measured->trial->arena;
	struct series *series = ARENA_NEW(arena, struct series);
	const struct across *across = measured->across;

	series->x_name = across->over;
	series->y_name = first_size(measured) ? arena_printf(arena, "change in %s", across->value) :
						across->value;
	series->order = across->order;
	for (size_t i = first_size(measured); i < measured->len; i++) {
		if (!tree_is_number(measured->samples[i].point))
			return NULL;
		VEC_PUSH(
			arena, &series->points,
			(struct point){ measured->samples[i].point->number, size_at(measured, i) });
	}
	return series;
}

static void check_convergence(const struct measured_sweep *measured)
{
	const struct across *across = measured->across;
	const char *fault = NULL;
	size_t i = first_size(measured);
	struct finding *finding;

	while (!fault && ++i < measured->len)
		fault = fault_at(measured, i);
	if (count_assertion(measured->trial, !fault)) {
		finding =
			trial_find(measured->trial, VERDICT_PASS, "%s %s over %s%s", across->value,
				   across->behaviour_name, across->over, measured->where);
	} else {
		finding = trial_find(measured->trial, VERDICT_FAIL,
				     "%s does not %s over %s%s: from %s to %s, %s", across->value,
				     first_size(measured) ? "settle" : "shrink as it should",
				     across->over, measured->where,
				     measured->samples[i - 1].point->text.ptr,
				     measured->samples[i].point->text.ptr, fault);
		finding->detail = convergence_table(measured);
	}
	finding->series = series_of(measured);
}

/* Numbers come before texts. */
static int compare_samples(const void *left, const void *right)
{
	const struct expr_value *a = &((const struct sample *)left)->value;
	const struct expr_value *b = &((const struct sample *)right)->value;

	if (a->text && b->text)
		return strcmp(a->text, b->text);
	if (a->text || b->text)
		return a->text ? 1 : -1;
	return (a->number > b->number) - (a->number < b->number);
}

/* False, after adding a failure, unless the two agree or differ as they must. */
static bool check_pair(const struct measured_sweep *measured, const struct sample *a,
		       const struct sample *b)
{
	const struct across *across = measured->across;
	struct arena *arena = measured->trial->arena;
	struct result *result = &measured->trial->result;
	struct difference difference;
	const struct discrepancy *worst = &difference.values.worst;
	struct error err;

	if (values_compare(&difference, a->value, b->value, &across->tolerance, measured->trial,
			   &err) < 0) {
		trial_find(measured->trial, VERDICT_BROKEN, "%s", err.message);
		return false;
	}
	const bool agree = difference.same;

	if (agree)
		result->tolerance_used = MAX(result->tolerance_used, difference.tolerance_used);
	if (agree == (across->behaviour == ACROSS_AGREES))
		return true;
	trial_find(measured->trial, VERDICT_FAIL,
		   "%s does not %s%s: %s with %s=%s, %s with %s=%s%s", across->value,
		   agree ? "differ" : "agree", measured->where, value_text(arena, a->value),
		   across->over, a->point->text.ptr, value_text(arena, b->value), across->over,
		   b->point->text.ptr,
		   worst->limit > 0 ? arena_printf(arena, " (apart by %.3g; the limit is %.3g)",
						   worst->error, worst->limit) :
				      "");
	return false;
}

/* A checksum is a number if it happens to have only digits. */
static bool is_checksum(const char *text)
{
	return text[strspn(text, "0123456789abcdefABCDEF")] == '\0';
}

/* False, after adding a failure, if a number of the sorted samples is set against other text. */
static bool check_kinds(const struct measured_sweep *measured)
{
	const struct across *across = measured->across;

	for (size_t i = 1; !measured->samples[0].value.text && i < measured->len; i++) {
		const struct sample *sample = &measured->samples[i];

		if (!sample->value.text || is_checksum(sample->value.text))
			continue;
		trial_find(measured->trial, VERDICT_FAIL, "%s is '%s' with %s=%s%s, not a number",
			   across->value, sample->value.text, across->over, sample->point->text.ptr,
			   measured->where);
		return false;
	}
	return true;
}

/* Once they are in order, all pairs agree if the two ends do, and differ if all neighbours do. */
static void check_pairs(const struct measured_sweep *measured)
{
	struct sample *samples = measured->samples;
	bool holds = true;

	qsort(samples, measured->len, sizeof(*samples), compare_samples);
	if (!check_kinds(measured))
		holds = false;
	else if (measured->across->behaviour == ACROSS_AGREES)
		holds = check_pair(measured, &samples[0], &samples[measured->len - 1]);
	else
		for (size_t i = 1; i < measured->len; i++)
			holds &= check_pair(measured, &samples[i - 1], &samples[i]);
	count_assertion(measured->trial, holds);
}

static void check_sweep(const struct across *across, const struct sweep *sweep, struct trial *trial)
{
	const struct measured_sweep measured = {
		.across = across,
		.where =
			*sweep->setting ? arena_printf(trial->arena, " at %s", sweep->setting) : "",
		.samples = ARENA_ARRAY(trial->arena, struct sample, sweep->points.len),
		.len = sweep->points.len,
		.trial = trial,
	};
	bool has_all = true;

	for (size_t i = 0; i < measured.len; i++) {
		measured.samples[i].point = sweep->points.items[i];
		has_all &= take_sample(&measured.samples[i], across,
				       trial->members.items[sweep->first_member + i], trial);
	}
	if (has_all)
		(is_convergence(across) ? check_convergence : check_pairs)(&measured);
}

static int run_across(const struct check *check, struct trial *trial, struct error *err)
{
	const struct across *across = check->data;

	if (trial->members.len != trial->test->needs->members.len)
		return error_set(err, NOWHERE, "not all of its members have run");
	for (size_t i = 0; i < across->sweeps.len; i++)
		check_sweep(across, &across->sweeps.items[i], trial);
	return 0;
}

const struct check_type across_check = { .run = run_across };

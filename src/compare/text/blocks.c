#include "compare/text/blocks.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"

struct sign_evidence {
	bool fails_kept, fails_flipped;
	bool is_incomplete; /* some line of the part has no partner */
	bool has_moved_lines;
	double standard_sum, actual_sum; /* of x * |x|, which no order of the lines changes */
};

static bool is_scaled(const struct tolerance *tolerance)
{
	return tolerance && tolerance->scaled.value > 0;
}

bool needs_signs(const struct line_matcher *matcher)
{
	return matcher->rules && matcher->rules->has_any_sign;
}

bool needs_blocks(const struct line_matcher *matcher)
{
	return is_scaled(matcher->tolerance) || needs_signs(matcher) ||
	       (matcher->rules && matcher->rules->has_scaled);
}

static bool is_empty(struct slice line)
{
	return trim_left(line).len == 0;
}

static double larger_scale(double scale, const struct decimal *number)
{
	if (decimal_is_integer(number) || fabs(decimal_estimate(number)) < scale * (1 - 0x1p-40))
		return scale;
	const double magnitude = fabs(decimal_to_double(number));

	return isfinite(magnitude) ? MAX(scale, magnitude) : scale;
}

struct measurer {
	const struct line_matcher *matcher;
	struct arena *arena;
	struct block *block; /* in hand */
	struct {
		VEC_OF(struct block_part);
	} parts;
	size_t *places; /* in `parts` plus 1, or 0: of the file's tolerance, and then of each rule
			 */
};

static size_t *place_of_part(const struct measurer *measurer, const struct tolerance_rule *rule)
{
	return &measurer->places[rule ? rule - measurer->matcher->rules->items + 1 : 0];
}

static void measure_number(struct measurer *measurer, const struct tolerance_rule *rule,
			   const struct decimal *number)
{
	const bool has_scale = is_scaled(rule_tolerance(measurer->matcher, rule));
	const bool has_sign = rule && rule->allows_any_sign;
	size_t *const place = place_of_part(measurer, rule);

	if (!has_scale && !has_sign)
		return;
	if (*place == 0) {
		VEC_PUSH(measurer->arena, &measurer->parts,
			 (struct block_part){
				 rule, 0, has_sign ? SIGN_UNKNOWN : SIGN_KEPT,
				 has_sign ? ARENA_NEW(measurer->arena, struct sign_evidence) :
					    NULL });
		*place = measurer->parts.len;
	}
	assert(measurer->parts.items);
	struct block_part *part = &measurer->parts.items[*place - 1];

	if (has_scale)
		part->scale = larger_scale(part->scale, number);
}

static void measure_line(struct measurer *measurer, const struct coverage *coverage,
			 struct slice line)
{
	if (coverage->count == 0 && !is_scaled(measurer->matcher->tolerance))
		return;
	struct line_reader reader = line_reader_for(measurer->matcher, line);
	struct line_tolerances tolerances;

	line_tolerances_init(&tolerances, measurer->matcher, coverage, line);
	for (struct decimal number; line_reader_next_number(&reader, &number);) {
		const struct number_rules rules = rules_of_number(&tolerances, &number);
		bool is_in_doubt = false;

		/* A number that may not belong must not widen the others' limit. */
		for (size_t i = 0; i < rules.doubts; i++)
			is_in_doubt |= !rules.in_doubt[i]->rule->keeps_tolerance;
		if (!is_in_doubt)
			measure_number(measurer, rules.sure, &number);
	}
}

static int compare_parts(const void *first, const void *second)
{
	const uintptr_t a = (uintptr_t)((const struct block_part *)first)->rule;
	const uintptr_t b = (uintptr_t)((const struct block_part *)second)->rule;

	return (a > b) - (a < b);
}

static void close_block(struct measurer *measurer)
{
	struct block *block = measurer->block;

	measurer->block = NULL;
	if (!block || measurer->parts.len == 0)
		return;
	block->count = measurer->parts.len;
	block->parts = ARENA_ARRAY(measurer->arena, struct block_part, block->count);
	for (size_t i = 0; i < block->count; i++) {
		block->parts[i] = measurer->parts.items[i];
		*place_of_part(measurer, block->parts[i].rule) = 0;
	}
	qsort(block->parts, block->count, sizeof(*block->parts), compare_parts);
	measurer->parts.len = 0;
}

/* Most differences in a line that no rule covers can then be passed without parsing. */
static void widen_shortcut(struct coverage *coverage)
{
	const struct block_part *part = block_part_of(coverage->block, NULL);
	struct shortcut *shortcut = &coverage->shortcut;

	if (coverage->count == 0 && part && shortcut->tolerance)
		shortcut->absolute = MAX(shortcut->absolute, shortcut->tolerance->scaled.value *
								     part->scale * (1 - 0x1p-40));
}

void measure_blocks(const struct coverage **coverages, const struct texts *texts,
		    const line_index *order, struct arena *arena)
{
	const struct line_matcher *matcher = texts->matcher;
	struct measurer measurer = {
		matcher, arena,
		.places = ARENA_ARRAY(arena, size_t, 1 + (matcher->rules ? matcher->rules->len : 0))
	};
	struct {
		VEC_OF(struct coverage *);
	} copies = { 0 };
	const struct coverage *original = NULL;

	for (size_t turn = 0; turn < texts->standard.count; turn++) {
		const size_t i = order ? order[turn] : turn;
		const struct slice line = line_at(&texts->standard, i);

		if (is_empty(line) || slice_starts_with(line, FILTER_GROUP_START)) {
			close_block(&measurer);
			continue;
		}
		if (!measurer.block || coverages[i] != original) {
			struct coverage *copy = ARENA_NEW(arena, struct coverage);

			measurer.block =
				measurer.block ? measurer.block : ARENA_NEW(arena, struct block);
			original = coverages[i];
			*copy = *original;
			copy->block = measurer.block;
			VEC_PUSH(NULL, &copies, copy);
		}
		measure_line(&measurer, original, line);
		coverages[i] = copies.items[copies.len - 1];
	}
	close_block(&measurer);
	for (size_t i = 0; i < copies.len; i++)
		widen_shortcut(copies.items[i]);
	free(copies.items);
}

static double signed_square(const struct decimal *number)
{
	const double value = decimal_to_double(number);

	return isfinite(value) ? value * fabs(value) : 0;
}

static void weigh_pair(struct sign_evidence *evidence, struct requirement requirement,
		       const struct decimal *standard, const struct decimal *actual)
{
	requirement.sign = SIGN_KEPT;
	evidence->fails_kept |= !requirement_admits(requirement, standard, actual, NULL);
	requirement.sign = SIGN_FLIPPED;
	evidence->fails_flipped |= !requirement_admits(requirement, standard, actual, NULL);
	evidence->standard_sum += signed_square(standard);
	evidence->actual_sum += signed_square(actual);
}

/* `actual` matches the line, signs apart, or is NULL. */
static void weigh_line(const struct texts *texts, size_t index, struct slice actual, bool has_moved)
{
	const struct coverage *coverage = coverage_at(texts, index);
	const struct slice line = line_at(&texts->standard, index);
	struct line_reader s = line_reader_for(texts->matcher, line);
	struct line_reader a = line_reader_for(texts->matcher, actual.ptr ? actual : line);
	struct line_tolerances tolerances;
	struct decimal number, partner;

	line_tolerances_init(&tolerances, texts->matcher, coverage, line);
	while (line_reader_next_number(&s, &number) && line_reader_next_number(&a, &partner)) {
		const struct tolerance_rule *rule = rules_of_number(&tolerances, &number).sure;
		const struct block_part *part = block_part_of(coverage->block, rule);

		if (!part || !part->evidence)
			continue;
		part->evidence->is_incomplete |= !actual.ptr;
		part->evidence->has_moved_lines |= has_moved;
		weigh_pair(part->evidence, requirement_of(&tolerances, rule), &number, &partner);
	}
}

/* Whether the actual text adds lines next to the partner of standard line `index`. */
static bool borders_on_new_lines(const struct texts *texts, const line_index *partners,
				 size_t index)
{
	const size_t partner = partners[index], last = texts->standard.count - 1;
	const size_t before = index > 0 ? partners[index - 1] : SIZE_MAX;
	const size_t after = index < last ? partners[index + 1] : texts->actual.count;

	return (before != NO_LINE && before + 1 != partner) ||
	       (after != NO_LINE && after != partner + 1);
}

/* A block that differs in any case keeps its sign, so that approving its changes replaces every
 * line that has flipped.  Unordered lines may have been paired with their mirror images. */
static bool is_flipped(const struct sign_evidence *evidence)
{
	return evidence->fails_kept && !evidence->is_incomplete &&
	       (!evidence->fails_flipped ||
		(evidence->has_moved_lines &&
		 (evidence->standard_sum < 0) != (evidence->actual_sum < 0)));
}

void settle_signs(const struct texts *texts, const line_index *partners, size_t ordered)
{
	for (size_t i = 0; i < texts->standard.count; i++) {
		const bool is_paired = partners[i] != NO_LINE &&
				       (i >= ordered || !borders_on_new_lines(texts, partners, i));

		if (coverage_at(texts, i)->count > 0)
			weigh_line(texts, i,
				   is_paired ? line_at(&texts->actual, partners[i]) :
					       (struct slice){ 0 },
				   i >= ordered);
	}
	for (size_t i = 0; i < texts->standard.count; i++) {
		struct block *block = coverage_at(texts, i)->block;

		for (size_t j = 0; block && !block->is_settled && j < block->count; j++) {
			struct block_part *part = &block->parts[j];

			part->sign = part->evidence && is_flipped(part->evidence) ? SIGN_FLIPPED :
										    SIGN_KEPT;
			block->has_flipped_part |= part->sign == SIGN_FLIPPED;
		}
		if (block)
			block->is_settled = true;
	}
}

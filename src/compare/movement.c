#include "compare/movement.h"

#include "base/hash.h"
#include "compare/trouble_words.h"

static const double near_zero_share = 1e-9;

/* A solver leaves errors of about this share of the scale in every value, however small. */
static const double solver_share = 1e-6;

/* Arithmetic may have moved a value by this share of it, besides the rounding of its digits. */
static const double slack_share = 4 * DBL_EPSILON;

static double unit_of(const struct decimal *number)
{
	if (number->kind != DECIMAL_FINITE || decimal_is_integer(number))
		return 0;
	const double unit = power_of_ten(number->last_place);

	return isnan(unit) ? 0 : unit;
}

struct moved_value moved_decimals(const struct decimal *standard, const struct decimal *actual)
{
	struct moved_value value = { decimal_to_double(standard), decimal_to_double(actual),
				     unit_of(standard), unit_of(actual) };

	/* 0.5 beside 0.4995 has only lost its zeros. */
	if (!standard->has_exponent && !actual->has_exponent) {
		const double both = MIN(value.standard_unit, value.actual_unit);

		value.standard_unit = value.actual_unit =
			both > 0 ? both : MAX(value.standard_unit, value.actual_unit);
	}
	return value;
}

static double error_of(const struct moved_value *value)
{
	return fabs(value->actual - value->standard);
}

static double magnitude_of(const struct moved_value *value)
{
	return MAX(fabs(value->standard), fabs(value->actual));
}

double relative_change(const struct moved_value *value)
{
	return value->standard == value->actual ? 0 : MIN(error_of(value) / magnitude_of(value), 2);
}

static const char *copy_into(char **room, const char *text)
{
	char *const copy = *room;

	if (!text)
		return NULL;
	*room = stpcpy(copy, text) + 1;
	return copy;
}

void example_describe(struct moved_example *example, const char *where, const char *standard,
		      const char *actual, struct arena *arena)
{
	const size_t size = strlen(where) + (standard ? strlen(standard) : 0) +
			    (actual ? strlen(actual) : 0) + 3;

	if (size > example->room_size) {
		example->room_size += size;
		example->room = arena_text(arena, example->room_size);
	}
	char *room = example->room;

	example->where = copy_into(&room, where);
	example->standard = copy_into(&room, standard);
	example->actual = copy_into(&room, actual);
}

static unsigned offer(struct movement *movement, enum example_kind kind,
		      const struct moved_value *value, double size)
{
	struct moved_example *const example = &movement->examples[kind];

	if (example->count++ > 0 && !(size > example->size))
		return 0;
	example->value = *value;
	example->size = size;
	example->where = NULL;
	return 1U << kind;
}

static void merge_example(struct moved_example *example, const struct moved_example *later)
{
	const size_t count = example->count + later->count;

	if (later->count > 0 && (example->count == 0 || later->size > example->size)) {
		*example = *later;
		example->room_size = 0;
	}
	example->count = count;
}

static void narrow(struct fit *fit, struct fit more)
{
	*fit = (struct fit){ MAX(fit->low, more.low), MIN(fit->high, more.high) };
}

static void narrow_fits(struct movement *movement, const struct moved_value *value)
{
	const double slack = value->actual_unit / 2 + slack_share * magnitude_of(value);

	if (movement->offset.low <= movement->offset.high) {
		const double offset = value->actual - value->standard;
		const double margin = slack + value->standard_unit / 2;

		narrow(&movement->offset, (struct fit){ offset - margin, offset + margin });
	}
	if (value->standard == 0) {
		movement->factor = (struct fit){ INFINITY, -INFINITY };
	} else if (movement->factor.low <= movement->factor.high) {
		const double factor = value->actual / value->standard;
		const double margin = (slack + fabs(factor) * value->standard_unit / 2 +
				       solver_share * movement->scale) /
				      fabs(value->standard);

		narrow(&movement->factor, (struct fit){ factor - margin, factor + margin });
	}
}

/* All that went before turns out to have been near zero. */
static void start_afresh(struct movement *movement)
{
	struct moved_example *const examples = movement->examples;

	merge_example(&examples[EXAMPLE_NEAR_ZERO], &examples[EXAMPLE_LARGEST]);
	for (enum example_kind kind = EXAMPLE_WORST; kind < EXAMPLE_KINDS; kind++)
		examples[kind] = (struct moved_example){ 0 };
}

static bool has_numbers(const struct movement *movement)
{
	return movement->examples[EXAMPLE_WORST].count > 0;
}

static void measure_places(struct movement *movement, const struct moved_value *value, double error)
{
	const double unit = MIN(value->standard_unit, value->actual_unit);

	if (unit > 0) {
		if (error > movement->most_places * unit)
			movement->most_places = error / unit;
		return;
	}
	movement->most_places = INFINITY;
	if (error >= 1 && !movement->has_integers)
		movement->has_integers = value->standard == floor(value->standard) &&
					 value->actual == floor(value->actual);
}

static unsigned add_number(struct movement *movement, const struct moved_value *value)
{
	const double error = error_of(value), magnitude = magnitude_of(value);

	if (has_numbers(movement) && movement->largest_magnitude < magnitude * near_zero_share)
		start_afresh(movement);
	if (!has_numbers(movement))
		movement->factor = movement->offset = (struct fit){ -INFINITY, INFINITY };
	narrow_fits(movement, value);
	movement->largest_magnitude = MAX(movement->largest_magnitude, magnitude);
	movement->last_error = error;
	movement->error_sum += error;
	if (movement->examples[EXAMPLE_WORST].count < EARLY_VALUES)
		movement->early_error = MAX(movement->early_error, error);
	measure_places(movement, value, error);
	const bool changes_sign = value->standard != 0 && value->actual != 0 &&
				  (value->standard < 0) != (value->actual < 0);

	return offer(movement, EXAMPLE_FIRST, value, 0) |
	       offer(movement, EXAMPLE_LARGEST, value, error) |
	       offer(movement, EXAMPLE_WORST, value, changes_sign ? -1 : relative_change(value)) |
	       (changes_sign ? offer(movement, EXAMPLE_SIGN, value, error) : 0);
}

unsigned movement_add(struct movement *movement, const struct moved_value *value)
{
	if (value->is_word)
		return offer(movement, EXAMPLE_WORD, value, 0);
	if (!isfinite(value->standard) || !isfinite(value->actual))
		return offer(movement, EXAMPLE_NON_FINITE, value, !isfinite(value->actual));
	if (value->is_noise)
		return offer(movement, EXAMPLE_NOISE, value, relative_change(value));
	movement->scale = MAX(movement->scale, magnitude_of(value));
	if (magnitude_of(value) < movement->scale * near_zero_share)
		return offer(movement, EXAMPLE_NEAR_ZERO, value, error_of(value));
	return add_number(movement, value);
}

unsigned movement_add_word(struct movement *movement, const struct moved_value *value,
			   struct slice actual)
{
	const uint64_t word = hash_bytes(actual);
	const unsigned kinds = offer(movement, EXAMPLE_WORD, value, 0);

	if (kinds)
		movement->first_word = word;
	if (word == movement->first_word)
		return kinds;
	return offer(movement, EXAMPLE_OTHER_WORD, value, tells_of_trouble(actual));
}

size_t movement_count(const struct movement *movement)
{
	size_t count = 0;

	for (enum example_kind kind = 0; kind <= EXAMPLE_WORST; kind++)
		count += kind == EXAMPLE_OTHER_WORD ? 0 : movement->examples[kind].count;
	return count;
}

struct movement *movement_named(struct movements *movements, struct slice name, struct arena *arena)
{
	struct movement *movement = map_get(&movements->by_name, name);

	if (!movement) {
		movement = ARENA_NEW(arena, struct movement);
		name = arena_slice(arena, name);
		movement->name = name.ptr;
		map_put(arena, &movements->by_name, name, movement);
		VEC_PUSH(arena, movements, movement);
	}
	return movement;
}

/* Only which example is the other word is kept right, and not how many such there are. */
static void merge_words(struct movement *movement, const struct movement *later)
{
	struct moved_example *const other = &movement->examples[EXAMPLE_OTHER_WORD];
	struct moved_example first = later->examples[EXAMPLE_WORD];

	if (movement->examples[EXAMPLE_WORD].count == 0)
		movement->first_word = later->first_word;
	merge_example(&movement->examples[EXAMPLE_WORD], &first);
	if (first.count > 0 && later->first_word != movement->first_word) {
		first.size = first.actual && tells_of_trouble(slice_of(first.actual));
		merge_example(other, &first);
	}
	merge_example(other, &later->examples[EXAMPLE_OTHER_WORD]);
}

void movements_merge(struct movements *movements, const struct movement *later, struct arena *arena)
{
	struct movement *const movement = movement_named(movements, slice_of(later->name), arena);

	if (has_numbers(later) && !has_numbers(movement)) {
		movement->factor = later->factor;
		movement->offset = later->offset;
		movement->starts_in_first_row = later->starts_in_first_row;
		movement->row_before = later->row_before;
		movement->early_error = later->early_error;
	}
	if (has_numbers(later)) {
		narrow(&movement->factor, later->factor);
		narrow(&movement->offset, later->offset);
		movement->last_error = later->last_error;
		movement->error_sum += later->error_sum;
	}
	merge_words(movement, later);
	movement->most_places = MAX(movement->most_places, later->most_places);
	movement->has_integers |= later->has_integers;
	movement->scale = MAX(movement->scale, later->scale);
	movement->largest_magnitude = MAX(movement->largest_magnitude, later->largest_magnitude);
	for (enum example_kind kind = EXAMPLE_NON_FINITE; kind < EXAMPLE_KINDS; kind++)
		merge_example(&movement->examples[kind], &later->examples[kind]);
}

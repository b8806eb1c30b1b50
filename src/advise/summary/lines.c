#include "advise/summary/lines.h"

#include <stdio.h>
#include <stdlib.h>

#include "advise/noise.h"
#include "base/buffer.h"
#include "base/plural.h"

enum {
	MAX_VALUE_BYTES = 70,
	USUAL_DIGITS = 3,
	MIN_FITTED = 3, /* fewer values have too much in common by chance */
	FEW_GRAVEST = 2,
	ROUGHLY = 2, /* times the common change */
	MAX_NAMES_LEFT_OUT = 8,
	GROWTH = 3, /* an error that ends so many times as large as it began has grown */
};

/* A value this far below the others says little about them. */
static const double small_share = 1e-3;

#define ARROW " \xe2\x86\x92 "
#define TIMES "\xc3\x97"

const char *margin_text(double error, double limit, char room[static MARGIN_SIZE])
{
	char error_text[32], limit_text[32];

	for (int digits = USUAL_DIGITS; digits <= DBL_DIG; digits++) {
		snprintf(error_text, sizeof(error_text), "%.*g", digits, error);
		snprintf(limit_text, sizeof(limit_text), "%.*g", digits, limit);
		if (strcmp(error_text, limit_text) != 0)
			break;
	}
	snprintf(room, MARGIN_SIZE, " (error %s, limit %s)", error_text, limit_text);
	return room;
}

const char *shortened_value(struct slice text, struct arena *arena)
{
	if (text.len <= MAX_VALUE_BYTES)
		return arena_string(arena, text);
	text.len = MAX_VALUE_BYTES;
	while (text.len > 0 && (text.ptr[text.len] & 0xc0) == 0x80)
		text.len--;
	return arena_printf(arena, "%.*s...", SLICE_ARG(text));
}

/* The values of tables and trees were not judged one by one.  They are all noise if one would be
 * that had both the worst relative change and the most places. */
static bool is_noise_at_worst(const struct movement *movement)
{
	const struct moved_value *const value = &movement->examples[EXAMPLE_WORST].value;
	struct noise_sample sample = sample_of_doubles(value->standard, value->actual);

	sample.unit = sample.error / movement->most_places;
	sample.has_exponent = true;
	sample.must_be_equal |= movement->has_integers;
	return is_noise(&(struct judgement){ 0 }, &sample);
}

static size_t count_of(const struct movement *movement, enum example_kind kind)
{
	return movement->examples[kind].count;
}

/* The example that stands for the finite numbers. */
static const struct moved_example *main_example(const struct movement *movement)
{
	return &movement->examples[count_of(movement, EXAMPLE_WORST) ? EXAMPLE_WORST :
				   count_of(movement, EXAMPLE_NOISE) ? EXAMPLE_NOISE :
								       EXAMPLE_NEAR_ZERO];
}

static size_t finite_count(const struct movement *movement)
{
	return count_of(movement, EXAMPLE_WORST) + count_of(movement, EXAMPLE_NOISE) +
	       count_of(movement, EXAMPLE_NEAR_ZERO);
}

static bool is_all_noise(const struct movement *movement)
{
	return count_of(movement, EXAMPLE_NEAR_ZERO) == 0 &&
	       (count_of(movement, EXAMPLE_WORST) == 0 ||
		(count_of(movement, EXAMPLE_SIGN) == 0 && is_noise_at_worst(movement)));
}

static bool has_trouble(const struct movement *movement)
{
	return movement->examples[EXAMPLE_OTHER_WORD].size > 0;
}

void lines_add(struct summary_lines *lines, struct movement *movement, struct arena *arena)
{
	const size_t words = count_of(movement, EXAMPLE_WORD);
	const size_t non_finite = count_of(movement, EXAMPLE_NON_FINITE);
	const size_t signs = count_of(movement, EXAMPLE_SIGN), finite = finite_count(movement);
	const bool has_only_signs = signs > 0 && signs == count_of(movement, EXAMPLE_WORST);

	if (finite > 0)
		VEC_PUSH(arena, lines,
			 (struct summary_line){ has_only_signs	       ? LINE_SIGN :
						is_all_noise(movement) ? LINE_NOISE :
									 LINE_NUMBERS,
						relative_change(&main_example(movement)->value) / 2,
						finite, movement });
	if (signs > 0 && !has_only_signs)
		VEC_PUSH(arena, lines, (struct summary_line){ LINE_SIGN, 0, 0, movement });
	if (non_finite > 0)
		VEC_PUSH(arena, lines,
			 (struct summary_line){ LINE_NON_FINITE, 0, non_finite, movement });
	if (words > 0)
		VEC_PUSH(arena, lines,
			 (struct summary_line){ LINE_WORDS,
						has_trouble(movement) ? 1 : 0.5 / (double)words,
						words, movement });
}

static double gravity_of(const struct summary_line *line)
{
	return (double)line->kind + line->size;
}

struct ranked_line {
	struct summary_line line;
	size_t place;
	double rank;
};

static int by_place(const void *left, const void *right)
{
	const struct ranked_line *a = left, *b = right;

	return (a->place > b->place) - (a->place < b->place);
}

static int by_rank(const void *left, const void *right)
{
	const struct ranked_line *a = left, *b = right;

	return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank) : by_place(a, b);
}

size_t lines_choose(struct summary_lines *lines, struct arena *arena)
{
	if (lines->len <= SUMMARY_LINES + 1)
		return lines->len;
	struct ranked_line *const ranked = ARENA_ARRAY(arena, struct ranked_line, lines->len);
	struct ranked_line *gravest[LINE_WORDS + 1] = { 0 };

	for (size_t i = 0; i < lines->len; i++) {
		const struct summary_line *const line = &lines->items[i];

		/* A line on a column's few changes of sign must not crowd out other columns. */
		ranked[i] = (struct ranked_line){ *line, i, line->count ? gravity_of(line) : 0.75 };
		if (!gravest[line->kind] || line->size > gravest[line->kind]->line.size)
			gravest[line->kind] = &ranked[i];
	}
	for (size_t kind = 0; kind < ARRAY_LEN(gravest); kind++)
		if (gravest[kind])
			gravest[kind]->rank = INFINITY;
	qsort(ranked, lines->len, sizeof(*ranked), by_rank);
	qsort(ranked, SUMMARY_LINES, sizeof(*ranked), by_place);
	for (size_t i = 0; i < lines->len; i++)
		lines->items[i] = ranked[i].line;
	return SUMMARY_LINES;
}

size_t lines_choose_gravest(struct summary_lines *lines)
{
	for (size_t i = 1; i < lines->len; i++) {
		const struct summary_line first = lines->items[0];

		if (gravity_of(&lines->items[i]) > gravity_of(&first)) {
			lines->items[0] = lines->items[i];
			lines->items[i] = first;
		}
	}
	return lines->len > 0;
}

bool line_stands_out(const struct summary_lines *lines, size_t index, size_t chosen)
{
	const struct summary_line *const line = &lines->items[index];
	size_t graver = 0;

	for (size_t i = 0; i < chosen; i++)
		graver += lines->items[i].kind == line->kind && lines->items[i].size > line->size;
	return line->kind >= LINE_SIGN || graver < FEW_GRAVEST;
}

struct sentence {
	struct buffer text;
	const struct movement *movement;
	struct arena *arena;
};

static void say(struct sentence *sentence, const char *words)
{
	buffer_add_string(&sentence->text, words);
}

static void say_value(struct sentence *sentence, const char *value)
{
	say(sentence, *value ? shortened_value(slice_of(value), sentence->arena) : "\"\"");
}

/* ": 1.5 -> 1.6", after the place. */
static void say_values(struct sentence *sentence, const struct moved_example *example)
{
	const struct moved_value *const value = &example->value;
	const double error = fabs(value->actual - value->standard);
	char room[MARGIN_SIZE];

	say(sentence, sentence->text.len > 0 ? ": " : "");
	if (!example->standard || !example->actual) {
		say(sentence,
		    example->standard ? "only in the standard: " : "only in the actual: ");
		say_value(sentence, example->standard ? example->standard : example->actual);
		return;
	}
	say_value(sentence, example->standard);
	say(sentence, ARROW);
	say_value(sentence, example->actual);
	if (value->limit > 0 && error > value->limit && isfinite(error))
		say(sentence, margin_text(error, value->limit, room));
}

static void say_example(struct sentence *sentence, const char *lead_in,
			const struct moved_example *example)
{
	buffer_printf(&sentence->text, "%s%s%s", lead_in, *example->where ? " at " : "",
		      example->where);
	say_values(sentence, example);
}

/* Whether the name is the place with `*` for each index, as for a tree. */
static bool is_generalised(const char *name, const char *where)
{
	for (; *name && *where; name++)
		if (*name == '*' && is_digit(*where))
			where += strspn(where, "0123456789");
		else if (*name != *where++)
			return false;
	return !*name && !*where;
}

/* "E_pair at Step 250: 1.5 -> 1.6" */
static void say_named_example(struct sentence *sentence, const struct moved_example *example)
{
	const char *const name = sentence->movement->name;

	if (*name && !is_generalised(name, example->where)) {
		say_example(sentence, name, example);
		return;
	}
	say(sentence, example->where);
	say_values(sentence, example);
}

/* The shortest number that fits, if the fit is clearly apart from `neutral`; else NULL. */
static const char *fitted_amount(struct fit fit, double neutral, const char *sign,
				 struct arena *arena)
{
	const double middle = fit.low / 2 + fit.high / 2;
	char text[32];

	if (fit.low > fit.high || !(fit.high - fit.low < fabs(middle - neutral)))
		return NULL;
	for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
		double rounded;

		snprintf(text, sizeof(text), "%.*g", digits, middle);
		if (parse_double(&rounded, slice_of(text)) && rounded >= fit.low &&
		    rounded <= fit.high)
			return arena_printf(arena, "%s%.*g",
					    rounded < 0 && *sign == '+' ? "" : sign, MAX(digits, 6),
					    rounded);
	}
	return NULL;
}

/* What all the values have in common, or NULL. */
static const char *common_change(const struct movement *movement, struct arena *arena)
{
	const struct moved_value *const first = &movement->examples[EXAMPLE_FIRST].value;
	const size_t count = count_of(movement, EXAMPLE_WORST);

	if (count > 1 && movement->factor.low <= -1 && movement->factor.high >= -1)
		return "change sign";
	if (count < MIN_FITTED || first->standard == first->actual)
		return NULL;
	const char *const factor = fitted_amount(movement->factor, 1, TIMES, arena);
	const char *const offset = fitted_amount(movement->offset, 0, "+", arena);

	return offset && (!factor || strlen(offset) < strlen(factor) - 1) ? offset : factor;
}

/* A factor leaves room for small values that have moved much further. */
static void say_common(struct sentence *sentence, const char *common)
{
	const struct moved_example *const examples = sentence->movement->examples;
	const bool is_rough = slice_starts_with(slice_of(common), TIMES) &&
			      relative_change(&examples[EXAMPLE_WORST].value) >
				      ROUGHLY * relative_change(&examples[EXAMPLE_LARGEST].value);

	buffer_printf(&sentence->text, ", all %s%s", common, is_rough ? " but for small ones" : "");
}

static void say_trend(struct sentence *sentence)
{
	const struct movement *const movement = sentence->movement;
	const struct moved_value *const start = &movement->examples[EXAMPLE_FIRST].value;
	/* Among many errors that scatter, the first may be small by chance. */
	const double first = count_of(movement, EXAMPLE_WORST) > 3UL * EARLY_VALUES ?
				     movement->early_error :
				     fabs(start->actual - start->standard);
	const double largest = movement->examples[EXAMPLE_LARGEST].size;
	const bool grows = movement->last_error >= GROWTH * first && largest > first &&
			   count_of(movement, EXAMPLE_WORST) >= MIN_FITTED &&
			   movement->last_error * 10 >= largest;

	if (movement->starts_in_first_row)
		buffer_printf(&sentence->text, "differs from the first row%s; ",
			      grows ? ", and the error grows" : "");
	else if (movement->row_before)
		buffer_printf(&sentence->text, "agrees up to %s%s; ", movement->row_before,
			      grows ? ", then the error grows" : "");
}

static void say_several(struct sentence *sentence, const struct summary_line *line)
{
	const struct movement *const movement = sentence->movement;
	const struct moved_example *const example = main_example(movement);
	const struct moved_example *const largest = &movement->examples[EXAMPLE_LARGEST];
	const bool is_noise = line->kind == LINE_NOISE;
	const char *const common = is_noise ? NULL : common_change(movement, sentence->arena);

	buffer_printf(&sentence->text, "%s%s", movement->name, *movement->name ? ": " : "");
	if (!common && !is_noise)
		say_trend(sentence);
	buffer_printf(&sentence->text, "%zu values", example->count);
	if (common) {
		say_common(sentence, common);
		if (movement->row_before)
			buffer_printf(&sentence->text, ", after %s", movement->row_before);
		say_example(sentence, "; the worst", example);
		return;
	}
	say(sentence, is_noise		      ? " differ by noise" :
		      line->kind == LINE_SIGN ? " change sign" :
						"");
	say_example(sentence, ", the worst", line->kind == LINE_SIGN ? largest : example);
	if (line->kind == LINE_NUMBERS && largest->count > 0 &&
	    MIN(fabs(example->value.standard), fabs(example->value.actual)) <
		    small_share * fabs(largest->value.standard) &&
	    fabs(example->value.actual - example->value.standard) < largest->size)
		say_example(sentence, "; the largest error", largest);
}

/* Noise or values near zero, beside others.  They get an example if they moved further. */
static void say_lesser(struct sentence *sentence, enum example_kind kind, const char *words)
{
	const struct moved_example *const example = main_example(sentence->movement);
	const struct moved_example *const lesser = &sentence->movement->examples[kind];

	if (lesser == example || lesser->count == 0)
		return;
	buffer_printf(&sentence->text, "; %zu more %s", lesser->count, words);
	if (relative_change(&lesser->value) > 2 * relative_change(&example->value))
		say_example(sentence, lesser->count > 1 ? ", as" : ",", lesser);
}

static void say_numbers(struct sentence *sentence, const struct summary_line *line)
{
	const struct moved_example *const example = main_example(line->movement);

	if (example->count > 1) {
		say_several(sentence, line);
	} else {
		say_named_example(sentence, example);
		say(sentence, line->kind == LINE_NOISE ? ", which is noise" : "");
	}
	say_lesser(sentence, EXAMPLE_NOISE, "by noise");
	say_lesser(sentence, EXAMPLE_NEAR_ZERO, "near zero");
}

static const struct moved_example *example_of(const struct summary_line *line)
{
	const struct moved_example *const examples = line->movement->examples;

	if (line->kind == LINE_WORDS && has_trouble(line->movement))
		return &examples[EXAMPLE_OTHER_WORD];
	return line->kind == LINE_WORDS	     ? &examples[EXAMPLE_WORD] :
	       line->kind == LINE_NON_FINITE ? &examples[EXAMPLE_NON_FINITE] :
	       line->kind == LINE_SIGN	     ? &examples[EXAMPLE_SIGN] :
					       main_example(line->movement);
}

static void say_two_words(struct sentence *sentence)
{
	const struct moved_example *const examples = sentence->movement->examples;
	const size_t count = examples[EXAMPLE_WORD].count;

	say_named_example(sentence, &examples[EXAMPLE_WORD]);
	say_example(sentence, "; but", &examples[EXAMPLE_OTHER_WORD]);
	if (count > 2)
		buffer_printf(&sentence->text, "; %zu differ in more than numbers", count);
}

static const char *line_text(const struct summary_line *line, struct arena *arena)
{
	static const char *const likes[] = { [LINE_SIGN] = "that change sign",
					     [LINE_NON_FINITE] = "that are not finite",
					     [LINE_WORDS] = "that differ in more than numbers" };
	struct sentence sentence = { .movement = line->movement, .arena = arena };
	const struct moved_example *const example = example_of(line);

	if (line->kind < LINE_SIGN || (line->kind == LINE_SIGN && line->count > 0)) {
		say_numbers(&sentence, line);
	} else if (line->kind == LINE_WORDS && count_of(line->movement, EXAMPLE_OTHER_WORD) > 0) {
		say_two_words(&sentence);
	} else {
		say_named_example(&sentence, example);
		if (example->count > 1)
			buffer_printf(&sentence.text, ", one of %zu %s", example->count,
				      likes[line->kind]);
	}
	return buffer_finish(&sentence.text, arena).ptr;
}

static const char *gist_of(const struct summary_line *line, size_t total, struct arena *arena)
{
	const struct movement *const movement = line->movement;
	struct sentence sentence = { .movement = movement, .arena = arena };
	struct moved_example example = *example_of(line);
	const char *const common = line->kind == LINE_NUMBERS || line->kind == LINE_SIGN ?
					   common_change(movement, arena) :
					   NULL;
	const size_t told = common ? count_of(movement, EXAMPLE_WORST) : 1;

	example.value.limit = 0;
	if (common) {
		buffer_printf(&sentence.text, "%s%s%zu values", movement->name,
			      *movement->name ? ": " : "", told);
		say_common(&sentence, common);
	} else {
		say_named_example(&sentence, &example);
	}
	if (total > told)
		buffer_printf(&sentence.text, ", and %zu more", total - told);
	say(&sentence, line->kind == LINE_NOISE ? " (noise)" : "");
	return buffer_finish(&sentence.text, arena).ptr;
}

static void count_left_out(struct summary *summary, const struct summary_lines *lines,
			   size_t chosen, struct arena *arena)
{
	struct strings names = { 0 };
	size_t count = 0;

	for (size_t i = chosen; i < lines->len; i++) {
		const char *const name = lines->items[i].movement->name;

		count += lines->items[i].count;
		if (lines->items[i].count > 0 && *name && names.len <= MAX_NAMES_LEFT_OUT)
			strings_add(arena, &names, names.len < MAX_NAMES_LEFT_OUT ? name : "...");
	}
	if (count > 0)
		strings_add(arena, &summary->lines,
			    arena_printf(arena, "and %s%s%s", counted(arena, count, "more value"),
					 names.len > 0 ? ", of " : "",
					 strings_join(arena, &names, ", ")));
}

void lines_word(struct summary *summary, const struct summary_lines *lines, size_t chosen,
		bool is_gist_enough, struct arena *arena)
{
	const struct summary_line *gravest = lines->items;
	size_t total = 0;

	if (chosen == 0)
		return;
	for (size_t i = 0; i < lines->len; i++)
		total += lines->items[i].count;
	for (size_t i = 0; i < chosen; i++) {
		if (!is_gist_enough)
			strings_add(arena, &summary->lines, line_text(&lines->items[i], arena));
		if (gravity_of(&lines->items[i]) > gravity_of(gravest))
			gravest = &lines->items[i];
	}
	if (!is_gist_enough)
		count_left_out(summary, lines, chosen, arena);
	summary->gist = gist_of(gravest, total, arena);
	summary->gravity = gravity_of(gravest);
	summary->is_noise = gravest->kind == LINE_NOISE;
}

struct summary summary_of_difference(const struct difference *difference,
				     enum summary_extent extent, struct arena *arena)
{
	struct summary summary = { 0 };
	struct summary_lines lines = { 0 };

	if (difference->text)
		summary = summary_of_hunks(text_survey_new(difference->text, arena),
					   (struct item_range){ 0, difference->text->hunks.len },
					   extent, arena);
	for (size_t i = 0; i < difference->movements.len; i++)
		lines_add(&lines, difference->movements.items[i], arena);
	lines_word(&summary, &lines, lines_choose(&lines, arena), extent == SUMMARY_GIST, arena);
	if (!summary.gist && !difference->same)
		summary.gist = difference->notes.len ? difference->notes.items[0] : "differs";
	return summary;
}

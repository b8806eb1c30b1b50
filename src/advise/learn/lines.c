#include "advise/learn/lines.h"

#include "advise/learn/nature.h"
#include "base/map.h"
#include "base/utf8.h"
#include "filter/syntax.h"

enum { MAX_JUDGED = 2000, LEAST_KINDS_OF_A_MARK = 3, LEAST_NAMES_FOR_A_RESULT = 3 };

/* Not the digits of a name, a version or a date. */
#define A_NUMBER "[\\s=:,(\\[][-+]?\\.?\\d(?!\\d*([-./])\\d+\\1\\d)"

/* The changes that one rule would hide. */
struct line_kind {
	struct judged_change judged;
	const struct changed_line *example;
	struct name_count names, names_in_one_build;
	bool depends_on_test; /* some change is not that of `example` */
};

struct line_kinds {
	VEC_OF(struct line_kind *);
};

static struct slice line_of(const struct changed_line *change)
{
	return change->first.ptr ? change->first : change->other;
}

/* A sign in the first column that starts no number, or a letter that stands alone there; else 0. */
static char mark_of(struct slice line)
{
	if (line.len < 2 || line.ptr[0] <= ' ' || line.ptr[0] > '~' || is_digit(line.ptr[0]) ||
	    is_digit(line.ptr[1]) || (is_letter(line.ptr[0]) && !is_blank(line.ptr[1])))
		return 0;
	return line.ptr[0];
}

static bool is_marked(const struct learner *learner, const struct changed_line *change)
{
	return learner->is_run_mark[(size_t)mark_of(line_of(change))];
}

static struct line_kinds kinds_of_changes(const struct learner *learner)
{
	struct arena *arena = learner->scratch;
	struct line_kinds kinds = { 0 };
	struct map by_rule = { 0 };

	for (const struct sample *sample = learner->samples;
	     sample < learner->samples + learner->pairs->len; sample++) {
		for (size_t i = 0; i < MIN(sample->changes.len, MAX_JUDGED); i++) {
			const struct changed_line *change = &sample->changes.items[i];
			struct judged_change judged = judge_change(change, arena);

			/* One rule does, whichever of the line's counts differs. */
			if (judged.nature == CHANGE_OF_RUN_COUNT && is_marked(learner, change))
				judged.rule = start_pattern(line_of(change), arena);
			if (!judged.rule || slice_equal(change->first, change->other) ||
			    (!sample->difference.text && !change->ignoring_rule))
				continue;
			struct line_kind *kind = map_get(&by_rule, slice_of(judged.rule));

			if (!kind) {
				kind = ARENA_NEW(arena, struct line_kind);
				*kind = (struct line_kind){ judged, change };
				map_put(arena, &by_rule, slice_of(judged.rule), kind);
				VEC_PUSH(arena, &kinds, kind);
			}
			kind->judged.nature = MIN(kind->judged.nature, judged.nature);
			kind->judged.is_verdict |= judged.is_verdict;
			kind->depends_on_test |=
				!slice_equal(change->first, kind->example->first) ||
				!slice_equal(change->other, kind->example->other);
			count_name(&kind->names, sample);
			if (sample->pair->is_one_build && !change->has_moved)
				count_name(&kind->names_in_one_build, sample);
		}
	}
	return kinds;
}

/* Enough for a setting that can hardly hide a result. */
static bool is_common(const struct learner *learner, struct name_count names)
{
	return names.count > 1 && 4 * names.count >= learner->name_count;
}

/* Why the lines are about the run, or NULL if they may not be. */
static const char *reason_for(const struct line_kind *kind, const struct learner *learner)
{
	const struct name_count names = kind->names, in_one_build = kind->names_in_one_build;

	switch (kind->judged.nature) {
	case CHANGE_OF_USAGE:
		return names.count > 1 || in_one_build.count ? "a duration or a use of memory" :
							       NULL;
	case CHANGE_OF_SUFFIX:
		return is_common(learner, names) ? "the same ending of a name" : NULL;
	case CHANGE_OF_RUN:
		return is_most(learner, names) ? "about the run" : NULL;
	case CHANGE_OF_RUN_COUNT:
		if (is_marked(learner, kind->example))
			return "marked as about the run";
		break;
	case CHANGE_OF_INTEGERS:
		/* A result would depend on the test's input. */
		if (is_marked(learner, kind->example) && !kind->depends_on_test &&
		    is_most(learner, names))
			return "marked as about the run, and alike in every test";
		break;
	case CHANGE_OF_WORDS:
	case CHANGE_OF_RESULT:
	case CHANGE_OF_BLANKS:
		break;
	}
	return !kind->judged.is_verdict && in_one_build.count >= LEAST_NAMES_FOR_A_RESULT &&
			       is_most(learner, in_one_build) ?
		       "varies between runs of one build" :
		       NULL;
}

int learn_lines(struct learner *learner, struct error *err)
{
	if (learner_compare(learner, err) < 0)
		return -1;
	const struct line_kinds kinds = kinds_of_changes(learner);

	for (size_t i = 0; i < kinds.len; i++) {
		const struct line_kind *kind = kinds.items[i];
		const char *reason = reason_for(kind, learner);
		const bool is_by_content = kind->example->ignoring_rule;
		const bool may_be_mostly_steady = kind->judged.nature == CHANGE_OF_SUFFIX ||
						  (kind->judged.nature == CHANGE_OF_RUN_COUNT &&
						   is_marked(learner, kind->example));
		struct hits hits = { 0 };

		if (reason && !is_by_content &&
		    learner_hits(&hits, learner, kind->judged.rule, err) < 0)
			return -1;
		if (!reason || (hits.steady.len > hits.changed && !may_be_mostly_steady))
			continue;
		learner_add(learner,
			    (struct proposal){
				    is_by_content ? PROPOSE_TOLERANCE_RULE : PROPOSE_RUN_DEPENDENT,
				    kind->judged.rule,
				    arena_printf(learner->scratch, "%s, in %zu of %zu: %.*s",
						 reason, kind->names.count, learner->name_count,
						 SLICE_ARG(trim(line_of(kind->example)))) });
	}
	return 0;
}

int learn_blanks(struct learner *learner, struct error *err)
{
	struct name_count names = { 0 };

	if (learner_compare(learner, err) < 0)
		return -1;
	for (size_t i = 0; i < learner->pairs->len; i++) {
		const struct changes *changes = &learner->samples[i].changes;

		for (size_t j = 0; j < MIN(changes->len, MAX_JUDGED); j++)
			if (!slice_equal(changes->items[j].first, changes->items[j].other) &&
			    judge_change(&changes->items[j], learner->scratch).nature ==
				    CHANGE_OF_BLANKS)
				count_name(&names, &learner->samples[i]);
	}
	if (is_common(learner, names))
		learner_add(learner,
			    (struct proposal){
				    PROPOSE_ANY_BLANKS, "true",
				    arena_printf(learner->scratch,
						 "the width of blanks differs, in %zu of %zu",
						 names.count, learner->name_count) });
	return 0;
}

static bool has_number(struct slice line)
{
	for (size_t i = 1; i < line.len; i++)
		if (is_digit(line.ptr[i]) && is_blank(line.ptr[i - 1]))
			return true;
	return false;
}

/* Lines with numbers may be results, so the rule spares them, but for amounts of memory. */
static int propose_mark(struct learner *learner, char mark, size_t count, struct error *err)
{
	struct arena *arena = learner->scratch;
	struct buffer sign = { 0 };
	struct hits hits;

	add_as_regex(&sign, (struct slice){ &mark, 1 });
	const char *start = arena_printf(arena, "^%s%s", buffer_finish(&sign, arena).ptr,
					 is_letter(mark) ? "(?=\\s)" : "(?!\\.?\\d)");
	const char *memory = arena_printf(arena, "%s.*\\d ?[kMG](i?B|bytes)\\b", start);

	if (learner_hits(&hits, learner, memory, err) < 0)
		return -1;
	learner->is_run_mark[(size_t)mark] = true;
	learner_add(learner,
		    (struct proposal){
			    PROPOSE_RUN_DEPENDENT,
			    arena_printf(arena, "%s(?!.*" A_NUMBER ")", start),
			    arena_printf(arena,
					 "%zu kinds of line about the run start with '%c', so this "
					 "drops all that do, but for those with numbers",
					 count, mark) });
	if (hits.changed > 0)
		learner_add(learner, (struct proposal){ PROPOSE_RUN_DEPENDENT, memory,
							"and those that give a use of memory" });
	return 0;
}

int learn_marks(struct learner *learner, struct error *err)
{
	struct {
		size_t kinds, lines;
		bool is_in_most, has_result;
	} marks[MARK_COUNT] = { 0 };
	size_t lines = 0;

	if (learner->pairs->len < 2 || learner_compare(learner, err) < 0)
		return learner->pairs->len < 2 ? 0 : -1;
	const struct line_kinds kinds = kinds_of_changes(learner);

	for (size_t i = 0; i < kinds.len; i++) {
		const struct line_kind *kind = kinds.items[i];
		const size_t mark = (size_t)mark_of(line_of(kind->example));

		marks[mark].kinds +=
			reason_for(kind, learner) || (kind->judged.nature == CHANGE_OF_RUN_COUNT &&
						      is_most(learner, kind->names));
		marks[mark].is_in_most |=
			reason_for(kind, learner) && is_most(learner, kind->names);
		marks[mark].has_result |=
			kind->judged.is_verdict ||
			(kind->judged.nature == CHANGE_OF_WORDS && kind->example->first.ptr &&
			 !has_number(kind->example->first) && is_most(learner, kind->names) &&
			 !reason_for(kind, learner));
	}
	for (size_t i = 0; i < learner->pairs->len; i++)
		for (struct slice line, rest = learner->samples[i].text;
		     slice_next_line(&rest, &line); lines++)
			marks[(size_t)mark_of(line)].lines++;
	/* A mark that most lines have tells none of them apart. */
	for (size_t mark = 1; mark < ARRAY_LEN(marks); mark++)
		if (marks[mark].kinds >= LEAST_KINDS_OF_A_MARK && marks[mark].is_in_most &&
		    !marks[mark].has_result && 2 * marks[mark].lines <= lines &&
		    propose_mark(learner, (char)mark, marks[mark].kinds, err) < 0)
			return -1;
	return 0;
}

static bool is_timing_heading(struct slice line)
{
	return !count_numbers(line).all &&
	       (has_word_among(line, "timing timings timers") ||
		(has_word_among(line, "time") && has_word_among(line, "cpu wall elapsed")));
}

/* A name and several numbers, laid out as in `model`, the first row. */
static bool is_timing_row(struct slice line, struct slice model)
{
	const struct number_counts numbers = count_numbers(line);
	size_t bar = 0;

	while (bar < model.len && model.ptr[bar] != '|' && model.ptr[bar] != ':')
		bar++;
	if (numbers.decimals < 2 || is_digit(trim(line).ptr[0]) || is_sign(trim(line).ptr[0]))
		return false;
	return bar == model.len ? numbers.all == count_numbers(model).all :
				  memchr(line.ptr, model.ptr[bar], line.len) != NULL;
}

/* `rest` follows the heading.  NULL if no table does. */
static const char *table_rule(struct slice heading, struct slice rest, struct arena *arena)
{
	struct slice line = { 0 }, model = { 0 }, last = { 0 };
	bool has_line;

	while ((has_line = slice_next_line(&rest, &line)) && trim(line).len > 0) {
		if (!model.ptr && !count_numbers(line).all)
			continue;
		model = model.ptr ? model : line;
		if (!is_timing_row(line, model))
			break;
		last = line;
	}
	const char *start = start_pattern(heading, arena);

	if (!start || !last.ptr || last.ptr == model.ptr)
		return NULL;
	if (has_line && trim(line).len == 0)
		return arena_printf(arena, "%s{->}^$", start);
	const char *end = start_pattern(slice_chomp(last), arena);

	return end ? arena_printf(arena, "%s{->]}%s", start, end) : NULL;
}

int learn_timing_tables(struct learner *learner, struct error *err)
{
	struct map tried = { 0 };

	if (learner_compare(learner, err) < 0)
		return -1;
	for (size_t i = 0; i < learner->pairs->len; i++) {
		const struct sample *sample = &learner->samples[i];
		struct slices lines = { 0 };

		if (sample->changes.len > 0 && sample->text.len > 0 &&
		    lines_hit(&lines, "(?i)\\btim(e|ers|ings?)\\b", sample->text, learner, err) < 0)
			return -1;
		for (size_t j = 0; j < MIN(lines.len, MAX_JUDGED); j++) {
			struct slice heading = { "", 0 },
				     rest = slice_between(lines.items[j].ptr,
							  slice_end(sample->text));
			struct hits hits;

			slice_next_line(&rest, &heading);
			const char *rule =
				is_timing_heading(heading) ?
					table_rule(lines.items[j], rest, learner->scratch) :
					NULL;

			if (!rule || !map_add(learner->scratch, &tried, slice_of(rule)))
				continue;
			if (learner_hits(&hits, learner, rule, err) < 0)
				return -1;
			if (hits.changed > 0)
				learner_add(
					learner,
					(struct proposal){
						PROPOSE_RUN_DEPENDENT, rule,
						arena_printf(learner->scratch,
							     "a table of durations, under: %.*s",
							     SLICE_ARG(trim(heading))) });
		}
	}
	return 0;
}

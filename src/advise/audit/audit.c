#include "advise/audit/audit.h"

#include "advise/audit/disturb.h"
#include "base/path.h"
#include "base/utf8.h"
#include "compare/comparer.h"
#include "compare/rules.h"
#include "filter/accident.h"
#include "table/read.h"

/* To hide most of fewer lines than this is no sign of a fault. */
enum { LEAST_LINES = 4 };

/* A rule is known by its place, as its text may hold a variable that each test sets. */
static struct audited_rule *entry_for(struct audit *audit, const struct rule_text *rule,
				      struct arena *scratch)
{
	const struct slice place = slice_of(
		rule->at.file ? path_clean(scratch, location_text(scratch, rule->at)) : rule->text);
	struct audited_rule *entry = map_get(&audit->rules_by_place, place);

	if (entry)
		return entry;
	entry = ARENA_NEW(audit->arena, struct audited_rule);
	entry->rule = (struct rule_text){ arena_strdup(audit->arena, rule->text), rule->at };
	if (rule->at.file)
		entry->rule.at.file = arena_strdup(audit->arena, rule->at.file);
	entry->accident = evident_accident(rule, audit->arena);
	map_put(audit->arena, &audit->rules_by_place, arena_slice(audit->arena, place), entry);
	VEC_PUSH(audit->arena, &audit->rules, entry);
	return entry;
}

void audit_add_rules(struct audit *audit, const struct compare_spec *spec)
{
	struct arena *scratch = arena_new();

	for (size_t i = 0; i < spec->filter.run_dependent.len; i++)
		entry_for(audit, &spec->filter.run_dependent.items[i], scratch);
	for (size_t i = 0; i < spec->filter.unordered.len; i++)
		entry_for(audit, &spec->filter.unordered.items[i], scratch);
	for (size_t i = 0; i < spec->tolerance_rules.len; i++)
		entry_for(audit, &spec->tolerance_rules.items[i], scratch)->is_tolerance = true;
	arena_free(scratch);
}

void audit_add_test(struct audit *audit, const char *id)
{
	const struct audited_test test = { arena_strdup(audit->arena, id) };

	VEC_PUSH(audit->arena, &audit->tests, test);
}

static void note_empty(struct audit *audit, const struct audited_standard *standard)
{
	struct empty_standards *empty = map_get(&audit->empty_by_stem, slice_of(standard->stem));

	if (!empty) {
		empty = ARENA_NEW(audit->arena, struct empty_standards);
		empty->stem = arena_strdup(audit->arena, standard->stem);
		map_put(audit->arena, &audit->empty_by_stem, slice_of(empty->stem), empty);
		VEC_PUSH(audit->arena, &audit->empty, empty);
	}
	strings_add(audit->arena, &empty->paths, arena_strdup(audit->arena, standard->path));
}

static void note_hiding(struct audit *audit, struct audited_rule *entry, const char *path,
			size_t hidden, size_t lines)
{
	if (lines < LEAST_LINES || 2 * hidden <= lines)
		return;
	entry->files_mostly_hidden++;
	if (entry->worst_file && hidden * entry->worst_lines <= entry->worst_hidden * lines)
		return;
	entry->worst_file = arena_strdup(audit->arena, path);
	entry->worst_hidden = hidden;
	entry->worst_lines = lines;
}

static struct audited_rule *note_use(struct audit *audit, const struct rule_text *rule,
				     const struct audited_standard *standard, struct arena *scratch)
{
	struct audited_rule *entry = entry_for(audit, rule, scratch);

	entry->files++;
	const char *accident = accident_in(rule, standard->text, scratch);

	audit->is_standard_refused |= accident != NULL;
	if (accident && !entry->accident)
		entry->accident = arena_strdup(audit->arena, accident);
	return entry;
}

static void note_rules(struct audit *audit, const struct audited_standard *standard,
		       const struct filter_trace *trace, bool are_unordered, struct arena *scratch)
{
	const struct filter_spec *spec = &standard->spec->filter;
	const struct rule_texts *rules = are_unordered ? &spec->unordered : &spec->run_dependent;
	struct effect {
		size_t acts, drops;
	} *effects = ARENA_ARRAY(scratch, struct effect, rules->len);

	for (size_t i = 0; i < trace->line_count; i++)
		for (size_t j = 0; j < trace->lines[i].act_count; j++) {
			const struct filter_act *act = &trace->lines[i].acts[j];

			if (act->is_unordered != are_unordered)
				continue;
			effects[act->rule_index].acts++;
			effects[act->rule_index].drops += act->fate == LINE_DROPPED;
		}
	for (size_t i = 0; i < rules->len; i++) {
		struct audited_rule *entry = note_use(audit, &rules->items[i], standard, scratch);

		entry->has_fired |= effects[i].acts > 0 || standard->is_stored_filtered;
		note_hiding(audit, entry, standard->path, effects[i].drops, trace->line_count);
	}
}

static int note_tolerance_rules(struct audit *audit, const struct audited_standard *standard,
				const struct comparison *with_itself, struct arena *scratch,
				struct error *err)
{
	const struct rule_texts *texts = &standard->spec->tolerance_rules;
	struct rule_reach reach = { ARENA_ARRAY(scratch, enum certainty, texts->len), texts->len };
	struct comparison request = *with_itself;
	struct difference difference;

	request.reach = &reach;
	if (compare(&difference, audit->comparer, &request, scratch, err) < 0)
		return -1;
	for (size_t i = 0; i < texts->len; i++) {
		struct audited_rule *entry = note_use(audit, &texts->items[i], standard, scratch);

		entry->is_tolerance = true;
		entry->has_fired |= reach.rules[i] != SURELY_NOT;
	}
	return 0;
}

static void note_blindness(struct audit *audit, const struct audited_standard *standard,
			   const struct filter_trace *trace)
{
	struct audited_test *test = &audit->tests.items[audit->tests.len - 1];

	if (trim(standard->text).len == 0)
		return;
	const struct blindness found =
		disturb(audit->comparer, standard->spec, standard->text, trace);

	audit->changes += found.tried;
	test->lines += trace->line_count;
	test->unnoticed_lines +=
		(double)(trace->line_count * found.unnoticed) / (double)found.tried;
	test->numbers_tried += found.numbers_tried;
	test->numbers_unnoticed += found.numbers_unnoticed;
	test->has_text_left |= trim(trace->filtered.text).len > 0;
}

/* A table or a tree is changed line by line too, unless it is binary. */
static int add_content(struct audit *audit, const struct audited_standard *standard,
		       const struct comparison *with_itself, struct arena *scratch,
		       struct error *err)
{
	const char *const format = standard->spec->format;
	const bool is_opaque = !format || is_binary_format(format_named(format));
	const struct filter *no_rules;
	struct filter_trace trace;

	audit->tests.items[audit->tests.len - 1].has_text_left = true;
	if ((!is_opaque || standard->spec->tolerance_rules.len > 0) &&
	    note_tolerance_rules(audit, standard, with_itself, scratch, err) < 0)
		return -1;
	if (is_opaque)
		return 0;
	if (comparer_filter(&no_rules, audit->comparer, &(struct filter_spec){ 0 }, err) < 0 ||
	    filter_trace(&trace, no_rules, standard->text, scratch, err) < 0)
		return -1;
	note_blindness(audit, standard, &trace);
	return 0;
}

int audit_add_standard(struct audit *audit, const struct audited_standard *standard,
		       struct arena *scratch, struct error *err)
{
	struct audited_test *test = &audit->tests.items[audit->tests.len - 1];
	const struct side side = { standard->path, standard->text };
	const struct comparison with_itself = { standard->spec, side, side, .verdict_only = true };
	const struct filter *filter;
	struct filter_trace trace;

	audit->standards++;
	if (standard->text.len == 0)
		note_empty(audit, standard);
	if (standard->spec->format ||
	    (!standard->spec->as_text && is_binary_format(format_of("", standard->text))))
		return add_content(audit, standard, &with_itself, scratch, err);
	if (comparer_filter(&filter, audit->comparer, &standard->spec->filter, err) < 0 ||
	    filter_trace(&trace, filter, standard->text, scratch, err) < 0)
		return -1;
	audit->is_standard_refused = false;
	note_rules(audit, standard, &trace, false, scratch);
	note_rules(audit, standard, &trace, true, scratch);
	if (audit->is_standard_refused) {
		test->has_text_left = true;
		return 0;
	}
	/* A bad setting would otherwise seem to notice every change. */
	if (note_tolerance_rules(audit, standard, &with_itself, scratch, err) < 0)
		return -1;
	note_blindness(audit, standard, &trace);
	return 0;
}

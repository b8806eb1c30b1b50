#include "advise/learn/learner.h"

#include "compare/comparer.h"

enum { MAX_SETTINGS = 100, MAX_EVIDENCE_LEN = 160 };

struct comparison comparison_of(const struct sample *sample)
{
	return (struct comparison){ &sample->spec, sample->pair->first, sample->pair->other,
				    .rules_may_be_idle = sample->pair->rules_may_be_idle };
}

static int take_sample(struct sample *sample, struct learner *learner, struct error *err)
{
	const struct output_pair *pair = sample->pair;
	struct difference *difference = &sample->difference;
	struct arena *scratch = learner->scratch;
	const struct comparison comparison = comparison_of(sample);
	const struct filter *filter;

	sample->spec = spec_with_proposals(pair->spec, &learner->settings, scratch);
	if (compare(difference, learner->comparer, &comparison, scratch, err) < 0) {
		/* A rule for a column, say, may not fit every file. */
		*difference = (struct difference){ SHAPE_BYTES };
		strings_add(scratch, &difference->notes, arena_strdup(scratch, err->message));
		return learner->settings.len > 0 ? 0 : -1;
	}
	if (difference->shape != SHAPE_TEXT || !pair->first.text.ptr) {
		sample->changes = changes_of_values(difference, scratch);
		return 0;
	}
	if (!difference->same) {
		sample->text = difference->text->standard;
		sample->changes = changes_paired(difference->text, scratch);
		return 0;
	}
	if (comparer_filter(&filter, learner->comparer, &sample->spec.filter, err) < 0)
		return -1;
	return filter_run_dependent(&sample->text, filter, pair->first.text, scratch, err);
}

int learner_compare(struct learner *learner, struct error *err)
{
	const struct output_pairs *pairs = learner->pairs;

	if (learner->samples && !learner->is_stale)
		return 0;
	arena_reset(learner->scratch);
	learner->samples = ARENA_ARRAY(learner->scratch, struct sample, pairs->len);
	learner->is_stale = false;
	learner->name_count = 0;
	for (size_t i = 0; i < pairs->len; i++) {
		const struct output_pair *pair = &pairs->items[i];

		learner->name_count += i == 0 || strcmp(pair->name, pair[-1].name) != 0;
		learner->samples[i] = (struct sample){ pair, learner->name_count };
		if (take_sample(&learner->samples[i], learner, err) < 0)
			return -1;
	}
	return 0;
}

void learner_add(struct learner *learner, struct proposal setting)
{
	struct proposals *settings = &learner->settings;

	if (settings->len == MAX_SETTINGS ||
	    !syntax_can_say(learner->syntax, setting.kind, learner->scratch))
		return;
	for (size_t i = 0; i < settings->len; i++)
		if (settings->items[i].kind == setting.kind &&
		    strcmp(settings->items[i].value, setting.value) == 0)
			return;
	setting.value = arena_strdup(learner->arena, setting.value);
	setting.evidence = arena_printf(learner->arena, "%.*s", MAX_EVIDENCE_LEN, setting.evidence);
	VEC_PUSH(learner->arena, settings, setting);
	learner->is_stale = true;
}

void learner_remove(struct learner *learner, size_t start, size_t end)
{
	const struct proposals all = learner->settings;

	learner->settings = (struct proposals){ 0 };
	for (size_t i = 0; i < all.len; i++)
		if (i < start || i >= end)
			VEC_PUSH(learner->arena, &learner->settings, all.items[i]);
	learner->is_stale |= start < end;
}

void count_name(struct name_count *names, const struct sample *sample)
{
	names->count += names->latest != sample->name;
	names->latest = sample->name;
}

bool is_most(const struct learner *learner, struct name_count names)
{
	return names.count > 1 && 2 * names.count > learner->name_count;
}

int lines_hit(struct slices *out, const char *rule, struct slice text, struct learner *learner,
	      struct error *err)
{
	const struct filter_spec spec = { .run_dependent = { &(struct rule_text){ rule }, 1 } };
	const bool drops = !strstr(rule, "{REPLACE");
	struct arena *arena = arena_new();
	const struct filter *filter;
	struct slice left = { 0 };
	const bool has_failed = comparer_filter(&filter, learner->comparer, &spec, err) < 0 ||
				filter_run_dependent(&left, filter, text, arena, err) < 0;

	for (struct slice line; !has_failed && slice_next_line(&text, &line);) {
		struct slice rest = left, kept = { "", 0 };
		const bool is_kept = slice_next_line(&rest, &kept) &&
				     slice_equal(slice_chomp(line), slice_chomp(kept));

		if (!is_kept)
			VEC_PUSH(learner->scratch, out, slice_chomp(line));
		if (is_kept || !drops)
			left = rest;
	}
	arena_free(arena);
	return has_failed ? -1 : 0;
}

int learner_hits(struct hits *out, struct learner *learner, const char *rule, struct error *err)
{
	*out = (struct hits){ 0 };
	for (size_t i = 0; i < learner->pairs->len; i++) {
		const struct sample *sample = &learner->samples[i];
		const struct changed_line *change = sample->changes.items;
		size_t left = sample->changes.len;
		struct slices lines = { 0 };

		if (sample->text.len > 0 && lines_hit(&lines, rule, sample->text, learner, err) < 0)
			return -1;
		for (size_t j = 0; j < lines.len; j++) {
			const struct slice line = lines.items[j];

			for (; left > 0 && change->first.ptr && change->first.ptr < line.ptr;
			     left--)
				change++;
			if (left > 0 && change->first.ptr && change->first.ptr == line.ptr &&
			    !slice_equal(change->first, change->other))
				out->changed++;
			else
				VEC_PUSH(learner->scratch, &out->steady, line);
		}
	}
	return 0;
}

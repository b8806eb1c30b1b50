#include "run/collector.h"

#include "base/machine.h"
#include "base/write.h"
#include "run/sandbox.h"

struct collector_entry {
	struct buffer line; /* kept while it waits for its turn, or for good if it is a member */
	bool has_result;
	bool is_member;
};

static void index_cases(struct collector *collector)
{
	const struct cases *cases = collector->cases;

	collector->entries = ARENA_ARRAY(collector->arena, struct collector_entry, cases->len);
	for (size_t i = 0; i < cases->len; i++)
		map_put(collector->arena, &collector->by_id, slice_of(cases->items[i]->id),
			&collector->entries[i]);
	for (size_t i = 0; i < cases->len; i++) {
		const struct needs *needs = cases->items[i]->needs;
		size_t member;

		for (size_t j = 0; needs && j < needs->members.len; j++)
			if (collector_find(collector, needs->members.items[j], &member))
				collector->entries[member].is_member = true;
	}
}

int collector_open(struct collector *out, const struct cases *cases,
		   const struct run_options *options, struct error *err)
{
	const char *directory = options->context.directory;

	*out = (struct collector){
		.cases = cases, .options = options, .fd = -1, .started = clock_seconds()
	};
	out->record = (struct record){
		.directory = directory ? directory : "",
		.is_this_run = true,
		.root = options->context.root,
		.shard = options->shard,
		.shard_count = options->shard_count,
		.selection = options->selection,
		.planned = cases->len,
		.problems = options->problems,
		.notices = options->notices,
		.request = options->request,
	};
	if (directory && (out->fd = record_create(&out->record, err)) < 0)
		return -1;
	out->arena = arena_new();
	out->scratch = arena_new();
	index_cases(out);
	return 0;
}

bool collector_find(const struct collector *collector, const char *id, size_t *index)
{
	const struct collector_entry *entry = map_get(&collector->by_id, slice_of(id));

	*index = entry ? (size_t)(entry - collector->entries) : 0;
	return entry != NULL;
}

bool collector_has_result(const struct collector *collector, size_t index)
{
	return collector->entries[index].has_result;
}

struct slice collector_line(const struct collector *collector, size_t index)
{
	return buffer_slice(&collector->entries[index].line);
}

void collector_note_start(const struct collector *collector, size_t index)
{
	const struct reporters *reporters = &collector->options->reporters;

	for (size_t i = 0; i < reporters->len; i++)
		if (reporters->items[i]->on_start)
			reporters->items[i]->on_start(reporters->items[i],
						      collector->cases->items[index]);
}

void collector_tick(const struct collector *collector)
{
	const struct reporters *reporters = &collector->options->reporters;

	for (size_t i = 0; i < reporters->len; i++)
		if (reporters->items[i]->on_tick)
			reporters->items[i]->on_tick(reporters->items[i]);
}

static void report(const struct collector *collector, size_t index, const struct result *result,
		   bool in_order)
{
	const struct reporters *reporters = &collector->options->reporters;

	for (size_t i = 0; i < reporters->len; i++) {
		struct reporter *reporter = reporters->items[i];

		if (reporter->on_result && reporter->wants_order == in_order)
			reporter->on_result(reporter, collector->cases->items[index], result);
	}
}

static void report_kept(struct collector *collector, size_t index)
{
	struct collector_entry *entry = &collector->entries[index];
	struct result *result;
	struct error ignored; /* it has been decoded once already */

	arena_reset(collector->scratch);
	if (record_decode(&result, &collector->record, collector_line(collector, index),
			  collector->scratch, &ignored) == 0)
		report(collector, index, result, true);
	if (!entry->is_member)
		buffer_release(&entry->line);
}

int collector_add(struct collector *collector, size_t index, struct slice line, struct error *err)
{
	struct collector_entry *entry = &collector->entries[index];
	const bool is_next = index == collector->reported_in_order;
	struct result *result;

	if (entry->has_result)
		return 0;
	arena_reset(collector->scratch);
	if (record_decode(&result, &collector->record, line, collector->scratch, err) < 0)
		return -1;
	if (collector->fd >= 0 && write_all(collector->fd, line) < 0)
		return error_errno(err, IN_FILE(collector->record.directory),
				   "cannot write the run record");
	entry->has_result = true;
	totals_add(&collector->totals, result);
	report(collector, index, result, false);
	if (!is_next || entry->is_member)
		buffer_add(&entry->line, line);
	if (!is_next)
		return 0;
	report(collector, index, result, true);
	while (++collector->reported_in_order < collector->cases->len &&
	       collector_has_result(collector, collector->reported_in_order))
		report_kept(collector, collector->reported_in_order);
	return 0;
}

int collector_add_verdict(struct collector *collector, size_t index, enum verdict verdict,
			  const char *reason, struct error *err)
{
	const struct test_case *test = collector->cases->items[index];
	struct finding *findings[] = { &(struct finding){ .verdict = verdict, .message = reason } };
	const struct result result = {
		.id = test->id,
		.format = test->format,
		.test_file = test->at.file,
		.verdict = verdict,
		.summary = reason,
		.attempts = verdict == VERDICT_BROKEN,
		.findings = { findings, 1, 1 },
	};
	struct buffer line = { 0 };

	record_encode(&line, &collector->record, &result);
	const int status = collector_add(collector, index, buffer_slice(&line), err);

	buffer_release(&line);
	return status;
}

bool collector_is_stopping(const struct collector *collector)
{
	return collector->options->after_failure != CARRY_ON &&
	       run_status(&collector->totals) != STATUS_SAME;
}

int collector_add_remaining(struct collector *collector, const char *reason, struct error *err)
{
	enum verdict verdict = VERDICT_BROKEN;

	if (collector_is_stopping(collector)) {
		verdict = collector->options->after_failure == FAIL_THE_REST ? VERDICT_FAIL :
									       VERDICT_SKIP;
		reason = "not run, since an earlier test failed";
	}
	for (size_t i = 0; i < collector->cases->len; i++)
		if (!collector_has_result(collector, i) &&
		    collector_add_verdict(collector, i, verdict, reason, err) < 0)
			return -1;
	return 0;
}

struct run_totals collector_close(struct collector *collector)
{
	for (size_t i = 0; i < collector->cases->len; i++) {
		if (!collector_has_result(collector, i))
			collector->totals.unfinished++;
		else if (i >= collector->reported_in_order)
			report_kept(collector, i);
		buffer_release(&collector->entries[i].line);
	}
	if (collector->fd >= 0)
		sandboxes_tidy(collector->record.directory, collector->cases);
	arena_free(collector->scratch);
	arena_free(collector->arena);
	collector->totals.seconds = clock_seconds() - collector->started;
	return collector->totals;
}

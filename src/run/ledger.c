#include "run/ledger.h"

#include "base/machine.h"
#include "base/write.h"
#include "run/sandbox.h"

struct ledger_entry {
	struct buffer line; /* kept while it waits for its turn, or for good if it is a member */
	bool has_result;
	bool is_member;
};

static void index_cases(struct ledger *ledger)
{
	const struct cases *cases = ledger->cases;

	ledger->entries = ARENA_ARRAY(ledger->arena, struct ledger_entry, cases->len);
	for (size_t i = 0; i < cases->len; i++)
		map_put(ledger->arena, &ledger->by_id, slice_of(cases->items[i]->id),
			&ledger->entries[i]);
	for (size_t i = 0; i < cases->len; i++) {
		const struct needs *needs = cases->items[i]->needs;
		size_t member;

		for (size_t j = 0; needs && j < needs->members.len; j++)
			if (ledger_find(ledger, needs->members.items[j], &member))
				ledger->entries[member].is_member = true;
	}
}

int ledger_open(struct ledger *out, const struct cases *cases, const struct run_options *options,
		struct error *err)
{
	const char *directory = options->context.directory;

	*out = (struct ledger){
		.cases = cases, .options = options, .fd = -1, .started = clock_seconds()
	};
	out->record = (struct record){
		.directory = directory ? directory : "",
		.root = options->context.root,
		.shard = options->shard,
		.shard_count = options->shard_count,
		.selection = options->selection,
		.planned = cases->len,
		.problems = options->problems,
	};
	if (directory && (out->fd = record_create(&out->record, err)) < 0)
		return -1;
	out->arena = arena_new();
	out->scratch = arena_new();
	index_cases(out);
	return 0;
}

bool ledger_find(const struct ledger *ledger, const char *id, size_t *index)
{
	const struct ledger_entry *entry = map_get(&ledger->by_id, slice_of(id));

	*index = entry ? (size_t)(entry - ledger->entries) : 0;
	return entry != NULL;
}

bool ledger_has_result(const struct ledger *ledger, size_t index)
{
	return ledger->entries[index].has_result;
}

struct slice ledger_line(const struct ledger *ledger, size_t index)
{
	return buffer_slice(&ledger->entries[index].line);
}

void ledger_note_start(const struct ledger *ledger, size_t index)
{
	const struct reporters *reporters = &ledger->options->reporters;

	for (size_t i = 0; i < reporters->len; i++)
		if (reporters->items[i]->on_start)
			reporters->items[i]->on_start(reporters->items[i],
						      ledger->cases->items[index]);
}

void ledger_tick(const struct ledger *ledger)
{
	const struct reporters *reporters = &ledger->options->reporters;

	for (size_t i = 0; i < reporters->len; i++)
		if (reporters->items[i]->on_tick)
			reporters->items[i]->on_tick(reporters->items[i]);
}

static void report(const struct ledger *ledger, size_t index, const struct result *result,
		   bool in_order)
{
	const struct reporters *reporters = &ledger->options->reporters;

	for (size_t i = 0; i < reporters->len; i++) {
		struct reporter *reporter = reporters->items[i];

		if (reporter->on_result && reporter->wants_order == in_order)
			reporter->on_result(reporter, ledger->cases->items[index], result);
	}
}

static void report_kept(struct ledger *ledger, size_t index)
{
	struct ledger_entry *entry = &ledger->entries[index];
	struct result *result;
	struct error ignored; /* it has been decoded once already */

	arena_reset(ledger->scratch);
	if (record_decode(&result, &ledger->record, ledger_line(ledger, index), ledger->scratch,
			  &ignored) == 0)
		report(ledger, index, result, true);
	if (!entry->is_member)
		buffer_release(&entry->line);
}

int ledger_add(struct ledger *ledger, size_t index, struct slice line, struct error *err)
{
	struct ledger_entry *entry = &ledger->entries[index];
	const bool is_next = index == ledger->reported_in_order;
	struct result *result;

	if (entry->has_result)
		return 0;
	arena_reset(ledger->scratch);
	if (record_decode(&result, &ledger->record, line, ledger->scratch, err) < 0)
		return -1;
	if (ledger->fd >= 0 && write_all(ledger->fd, line) < 0)
		return error_errno(err, IN_FILE(ledger->record.directory),
				   "cannot write the run record");
	entry->has_result = true;
	totals_add(&ledger->totals, result);
	report(ledger, index, result, false);
	if (!is_next || entry->is_member)
		buffer_add(&entry->line, line);
	if (!is_next)
		return 0;
	report(ledger, index, result, true);
	while (++ledger->reported_in_order < ledger->cases->len &&
	       ledger_has_result(ledger, ledger->reported_in_order))
		report_kept(ledger, ledger->reported_in_order);
	return 0;
}

int ledger_add_verdict(struct ledger *ledger, size_t index, enum verdict verdict,
		       const char *reason, struct error *err)
{
	const struct test_case *test = ledger->cases->items[index];
	struct finding *findings[] = { &(struct finding){ .verdict = verdict, .message = reason } };
	const struct result result = {
		.id = test->id,
		.format = test->format,
		.verdict = verdict,
		.summary = reason,
		.attempts = verdict == VERDICT_BROKEN,
		.findings = { findings, 1, 1 },
	};
	struct buffer line = { 0 };

	record_encode(&line, &ledger->record, &result);
	const int status = ledger_add(ledger, index, buffer_slice(&line), err);

	buffer_release(&line);
	return status;
}

bool ledger_has_given_up(const struct ledger *ledger)
{
	return ledger->options->after_failure != CARRY_ON &&
	       run_status(&ledger->totals) != STATUS_SAME;
}

int ledger_settle(struct ledger *ledger, const char *reason, struct error *err)
{
	enum verdict verdict = VERDICT_BROKEN;

	if (ledger_has_given_up(ledger)) {
		verdict = ledger->options->after_failure == FAIL_THE_REST ? VERDICT_FAIL :
									    VERDICT_SKIP;
		reason = "not run, since an earlier test failed";
	}
	for (size_t i = 0; i < ledger->cases->len; i++)
		if (!ledger_has_result(ledger, i) &&
		    ledger_add_verdict(ledger, i, verdict, reason, err) < 0)
			return -1;
	return 0;
}

struct run_totals ledger_close(struct ledger *ledger)
{
	for (size_t i = 0; i < ledger->cases->len; i++) {
		if (!ledger_has_result(ledger, i))
			ledger->totals.unfinished++;
		else if (i >= ledger->reported_in_order)
			report_kept(ledger, i);
		buffer_release(&ledger->entries[i].line);
	}
	if (ledger->fd >= 0)
		sandboxes_tidy(ledger->record.directory, ledger->cases);
	arena_free(ledger->scratch);
	arena_free(ledger->arena);
	ledger->totals.seconds = clock_seconds() - ledger->started;
	return ledger->totals;
}

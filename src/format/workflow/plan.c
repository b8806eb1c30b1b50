#include "format/workflow/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "format/workflow/builder.h"
#include "format/workflow/checks/assertion.h"
#include "format/workflow/checks/scan.h"
#include "format/workflow/variants.h"
#include "process/placeholders.h"

enum { MAX_STATUS = 255, SKIP_IF_SECONDS = 60 };

static int read_script(struct case_keys *out, struct builder *builder)
{
	const struct reading *reading = &builder->draft.reading;
	const struct tree *node = builder->entry->node;
	struct tree *expanded = tree_new(reading->arena, TREE_MAP);
	const struct field fields[] = {
		{ "configuration", .map = &out->configuration },
		{ "integration_tests", .list = &out->tests },
		{ "env", .map = &out->env },
		{ "values", .map = &out->values },
		{ "assert", .any = &out->assertions },
		{ "tally", .any = &out->tally },
		{ "exit_status", .count = &out->exit_status },
		{ "timeout", .amount = &builder->draft.timeout },
		{ 0 },
	};
	const struct field unexpanded[] = { { "preparation", .list = &out->preparation }, { 0 } };

	if (fields_pick(reading, node, "an entry", unexpanded) < 0)
		return -1;
	if (item_count(out->preparation) > 0)
		builder->expansion.prepared =
			path_join(reading->arena, builder->draft.sandbox, WORKFLOW_PREPARED);
	for (const struct field *field = fields; field->key; field++)
		if (builder_expand_key(expanded, builder, node, field->key,
				       field->map == &out->configuration ||
					       field->list == &out->tests) < 0)
			return -1;
	if (fields_pick(reading, expanded, "an entry", fields) < 0)
		return -1;
	if (out->exit_status > MAX_STATUS)
		return node_error(reading, field_node(node, "exit_status"),
				  "'exit_status' must be from 0 to %d", MAX_STATUS);
	return 0;
}

static int report_skip(const struct check *check, struct trial *trial, struct error *err)
{
	(void)err;
	trial_find(trial, VERDICT_SKIP, "%s", (const char *)check->data);
	return 0;
}

static void add_skip(struct builder *builder, const char *reason)
{
	static const struct check_type type = { .run = report_skip, .only_reads = true };

	draft_add_check(&builder->draft, &type, NULL, builder->entry->node, NULL, (void *)reason);
}

static int add_outputs(struct builder *builder, const struct trees *outputs,
		       const struct strings *own)
{
	const struct workflow_settings *settings = builder->entry->settings;
	const struct strings *asked = &settings->variants;
	struct arena *arena = builder->draft.reading.arena;

	if (!variants_overlap(asked, own) && !builder->draft.is_dry_run) {
		if (builder->judges_outputs)
			add_skip(builder,
				 arena_printf(arena, "it ran, but its outputs are for %s %s",
					      settings->variant_key,
					      strings_join(arena, own, ",")));
		return 0;
	}
	for (size_t i = 0; i < outputs->len; i++)
		if (builder_add_output(builder, outputs->items[i], asked->len ? asked : own) < 0)
			return -1;
	return 0;
}

static int add_invariants(struct builder *builder, const struct case_keys *script)
{
	struct draft *draft = &builder->draft;
	struct arena *arena = draft->reading.arena;
	struct value_scope *scope =
		scope_new(arena, builder->expansion.axes, item_count(script->values));
	const struct tree *assertions =
		script->assertions ? as_list(arena, script->assertions) : NULL;

	if (values_add(draft, scope, script->values) < 0)
		return -1;
	for (size_t i = 0; i < item_count(assertions); i++)
		if (assertion_add(draft, scope, assertions->items[i].value) < 0)
			return -1;
	return script->tally ? tally_add(draft, script->tally) : 0;
}

static int add_scans(struct builder *builder, const struct case_keys *script)
{
	const struct workflow_entry *entry = builder->entry;

	for (size_t i = 0; i < entry->markers.len; i++) {
		const struct marker *marker = entry->markers.items[i];

		if (marker->xfail_output &&
		    excuse_add(&builder->draft, entry->node, marker->xfail_output, marker->key) < 0)
			return -1;
	}
	if (script->exit_status != 0 || entry->settings->checks.scan_errors.len == 0)
		return 0;
	return scan_add(&builder->draft, entry->node);
}

static int ask_marker(struct marker *marker, const struct builder *builder)
{
	const struct reading *reading = &builder->draft.reading;
	struct command command = { .folder = builder->entry->settings->checks.root,
				   .timeout = SKIP_IF_SECONDS };
	const struct placeholder places[] = { { "{root}", command.folder }, { 0 } };
	struct outcome outcome;

	for (size_t i = 0; i < marker->skip_if.len; i++)
		strings_add(reading->arena, &command.argv,
			    placeholders_fill(reading->arena, marker->skip_if.items[i], places));
	if (process_run(&outcome, &command, reading->err) < 0)
		return error_set(reading->err, marker->at, "skip_if: %s", reading->err->message);
	if (outcome.how != ENDED_BY_EXIT)
		return error_set(reading->err, marker->at, "skip_if %s",
				 outcome_text(reading->arena, &outcome));
	marker->was_asked = true;
	marker->skips = outcome.code == 0;
	return 0;
}

/* Leaves `*out` NULL if the case is to run. */
static int find_skip_reason(const char **out, const struct builder *builder,
			    const struct strings *own)
{
	const struct workflow_entry *entry = builder->entry;

	*out = variants_skip_reason(entry, own, builder->draft.reading.arena);
	for (size_t i = 0; !*out && i < entry->markers.len; i++) {
		struct marker *marker = entry->markers.items[i];

		if (marker->skip_if.len > 0 && !marker->was_asked && !builder->starts_nothing &&
		    ask_marker(marker, builder) < 0)
			return -1;
		if (marker->skips)
			*out = marker->key;
	}
	return 0;
}

static int build(struct builder *builder)
{
	const struct reading *reading = &builder->draft.reading;
	const char *skip_reason = NULL;
	struct case_keys script = { 0 };
	struct trees outputs = { 0 };

	if (read_script(&script, builder) < 0)
		return -1;
	const struct strings own =
		variants_in(builder->entry->settings, script.configuration, reading->arena);

	if (!builder->draft.is_dry_run && find_skip_reason(&skip_reason, builder, &own) < 0)
		return -1;
	if (skip_reason) {
		add_skip(builder, skip_reason);
		return 0;
	}
	if (builder_list_outputs(&outputs, builder, script.tests) < 0 ||
	    builder_add_steps(builder, &script, &outputs) < 0)
		return -1;
	if (!builder->draft.is_dry_run && builder->expansion.used_resources &&
	    !is_folder(builder->expansion.resources))
		return node_error(
			reading, builder->entry->node,
			"there is no folder of resources at %s; set 'resources' or --resources",
			builder->expansion.resources);
	if (add_scans(builder, &script) < 0 || add_outputs(builder, &outputs, &own) < 0)
		return -1;
	return builder->judges_outputs ? add_invariants(builder, &script) : 0;
}

/* It lives in the arena, since checks look at its draft when they run. */
static struct builder *builder_new(struct plan *plan, const struct workflow_entry *entry,
				   size_t combination, const char *sandbox,
				   const char *program_root, struct arena *arena, struct error *err)
{
	struct workflow_settings *settings = entry->settings;
	struct builder *builder = ARENA_NEW(arena, struct builder);

	*builder = (struct builder){
		.draft = { .reading = { entry->file, arena, err },
			   .plan = plan,
			   .settings = &settings->checks,
			   .regexes = &settings->regexes,
			   .sandbox = sandbox,
			   .has_axes = entry->matrix.len > 0 },
		.entry = entry,
		.expansion = { .reading = &builder->draft.reading,
			       .axes = matrix_axes(&entry->matrix, combination, arena),
			       .resources = settings->resources },
		.program_root = program_root,
		.folder = settings->runs_in_root ? program_root : sandbox,
	};
	plan->expected_failure = entry->xfail;
	plan->reason = entry->reason;
	return builder;
}

int workflow_plan(struct trial *trial, const struct workflow_entry *entry, size_t combination,
		  struct error *err)
{
	struct builder *builder = builder_new(&trial->plan, entry, combination, trial->sandbox,
					      trial->run->program_root, trial->arena, err);
	struct draft_settings *own = ARENA_NEW(trial->arena, struct draft_settings);

	*own = *builder->draft.settings;
	if (own->has_rules)
		own->rules = config_for_test(own->rules, trial->test->id, trial->arena);
	builder->draft.settings = own;
	builder->starts_nothing = trial->earlier || trial->run->writes_nothing;
	builder->judges_outputs = !trial->run->has_no_standards || trial->run->lists_references;
	return build(builder);
}

int workflow_dry_plan(struct plan *out, const struct workflow_entry *entry, size_t combination,
		      struct arena *arena, struct error *err)
{
	struct builder *builder = builder_new(out, entry, combination, "/{runs}/{scratch}",
					      entry->settings->checks.root, arena, err);

	builder->draft.is_dry_run = builder->judges_outputs = true;
	return build(builder);
}

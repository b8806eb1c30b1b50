#include "format/workflow/checks/validator.h"

#include <strings.h>

#include "base/ascii.h"
#include "base/suggest.h"

static const struct validator *const built_in[] = {
	&format_validator,   &reference_validator, &data_schema_validator,   &table_validator,
	&metadata_validator, &log_validator,	   &hdf5_datasets_validator,
};

static int report_unavailable(const struct validation *validation, struct trial *trial,
			      struct error *err)
{
	const struct strings *external = &validation->draft->settings->external_types;
	struct suggestion suggestion = { .typed = validation->type };

	for (size_t i = 0; i < ARRAY_LEN(built_in); i++)
		suggestion_offer(&suggestion, built_in[i]->type);
	for (size_t i = 0; i < external->len; i++)
		suggestion_offer(&suggestion, external->items[i]);
	return error_set(
		err, NOWHERE,
		"the validator '%s' is not built in, and ttkit.ini has no [validator.%s]%s",
		validation->type, validation->type, suggestion_text(trial->arena, &suggestion));
}

static int run_validation(const struct check *check, struct trial *trial, struct error *err)
{
	const struct validation *validation = check->data;
	const struct artifact *artifact = validation->artifact;
	const struct findings *findings = &trial->result.findings;
	const size_t first = findings->len;
	enum verdict worst = VERDICT_PASS;

	if (!validation->validator)
		return report_unavailable(validation, trial, err);
	/* Its absence has been reported. */
	if (!artifact_is_present(artifact))
		return 0;
	/* A project's own validator may take a folder. */
	const char *fault =
		validation->validator == &external_validator ? NULL : artifact_fault(artifact);

	if (fault)
		trial_find(trial, VERDICT_FAIL, "%s %s", artifact->name, fault);
	else if (validation->validator->run(validation, trial, err) < 0)
		return -1;
	for (size_t i = first; i < findings->len; i++)
		worst = MAX(worst, findings->items[i]->verdict);
	if (worst != VERDICT_SKIP)
		count_assertion(trial, worst == VERDICT_PASS);
	return 0;
}

static const struct validator *validator_of(const struct draft_settings *settings, const char *type)
{
	for (size_t i = 0; i < settings->external_types.len; i++)
		if (strcasecmp(settings->external_types.items[i], type) == 0)
			return &external_validator;
	for (size_t i = 0; i < ARRAY_LEN(built_in); i++)
		if (strcmp(built_in[i]->type, type) == 0)
			return built_in[i];
	return NULL;
}

int validation_add(struct draft *draft, struct artifact *artifact, const struct tree *rule)
{
	static const struct check_type type = { .run = run_validation, .only_reads = true };
	static const struct check_type external_type = { .run = run_validation };
	struct validation *validation = ARENA_NEW(draft->reading.arena, struct validation);
	const struct field fields[] = {
		{ "type", true, .text = &validation->type },
		{ "reason", .text = &validation->reason },
		{ 0 },
	};

	*validation = (struct validation){ .artifact = artifact, .rule = rule, .draft = draft };
	if (fields_pick(&draft->reading, rule, "a validation", fields) < 0)
		return -1;
	/* One that is not available breaks the case only when it runs, so that the rest report. */
	validation->validator =
		validator_of(draft->settings, lower_case(draft->reading.arena, validation->type));
	if (validation->validator && validation->validator->read &&
	    validation->validator->read(validation, &draft->reading) < 0)
		return -1;
	draft_add_check(draft,
			validation->validator == &external_validator ? &external_type : &type,
			validation->type, rule, validation->reason, validation);
	if (validation->validator != &reference_validator)
		draft_note_settings(draft, rule);
	return 0;
}

int validations_list_standards(struct outputs *out, struct trial *trial, struct error *err)
{
	for (size_t i = 0; i < trial->plan.checks.len; i++) {
		const struct check *check = &trial->plan.checks.items[i];
		const struct validation *validation = check->data;

		if (check->type->run == run_validation && validation->validator &&
		    validation->validator->list &&
		    validation->validator->list(out, validation, trial, err) < 0)
			return -1;
	}
	return 0;
}

void findings_place(struct trial *trial, size_t first, const struct tree *node)
{
	for (size_t i = first; i < trial->result.findings.len; i++)
		trial->result.findings.items[i]->at.line = node->line;
}

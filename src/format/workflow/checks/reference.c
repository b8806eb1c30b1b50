/* The `reference` validator: the artifact against a stored file, which approval replaces. */
#include "base/file.h"
#include "base/path.h"
#include "format/rules_file.h"
#include "format/standard.h"
#include "format/workflow/checks/coverage.h"
#include "format/workflow/checks/reference_keys.h"

struct reference {
	struct output output; /* its spec lacks what depends on the format */
	struct row_filters filters;
};

static int read_reference(struct validation *validation, const struct reading *reading)
{
	struct draft *draft = validation->draft;
	struct reference *reference = ARENA_NEW(reading->arena, struct reference);
	struct output *output = &reference->output;
	const char *path;
	const struct field fields[] = { { "file", true, .text = &path }, { 0 } };

	validation->data = reference;
	output->name = validation->artifact->name;
	if ((draft->settings->has_rules && rules_file_describe(output, draft->settings->rules, NULL,
							       reading->arena, reading->err) < 0) ||
	    reference_keys_read(&output->spec, &reference->filters, validation, reading) < 0 ||
	    fields_pick(reading, validation->rule, "a reference validation", fields) < 0 ||
	    draft_need_reason(draft, validation->rule, validation->reason, "reference") < 0)
		return -1;
	output->destination =
		path_clean(reading->arena, path_join(reading->arena, draft->settings->root,
						     draft_fill_path(draft, path)));
	strings_add(reading->arena, &draft->plan->standards, output->destination);
	return 0;
}

/* Complete the output, now that the files can tell its format.  `own` is what the artifact's name
 * or start says. */
static int describe(enum format *format, const struct validation *validation, enum format own,
		    struct trial *trial, struct error *err)
{
	struct output *output = &((struct reference *)validation->data)->output;
	struct slice standard = slice_of("");

	output->standard = file_exists(output->destination) ? output->destination : NULL;
	if (output->standard &&
	    file_view_regular(&standard, output->standard, trial->arena, err) < 0)
		return -1;
	*format = output->spec.format ? format_named(output->spec.format) :
					format_of(output->destination, standard);
	if (*format == FORMAT_NONE)
		*format = own ? own : validation->artifact->format;
	if (output->spec.as_text)
		*format = FORMAT_NONE;
	output->store_whole = *format != FORMAT_NONE;
	return reference_keys_apply(&output->spec, *format, validation, err);
}

/* Approval stores the whole output, and another case may need what this one does not compare. */
static int forbid_loss(const struct validation *validation, struct trial *trial, struct error *err)
{
	struct reference *reference = validation->data;
	struct output *output = &reference->output;
	const struct table *standard_table, *actual_table;
	struct arena *arena = trial->arena;
	struct content standard;
	const int status = artifact_table(&actual_table, validation->artifact, trial, err);

	if (status <= 0)
		return status;
	if (content_read(&standard, format_named(output->spec.format), output->standard,
			 (struct slice){ 0 }, arena, err) < 0 ||
	    content_table(&standard_table, &standard, output->standard, arena, err) < 0)
		return -1;
	const char *lost = uncovered_part(standard_table, actual_table, &output->spec,
					  &reference->filters, arena);

	if (!lost)
		return 0;
	output->destination = NULL;
	output->refusal = arena_printf(
		arena,
		"cannot be approved: its reference would lose %s, which this case does not compare; edit %s by hand, or delete it first",
		lost, path_base(output->standard));
	return 0;
}

/* Add to the failure that standard_check() has just found what only a workflow can know. */
static void add_notes(const struct output *output, struct trial *trial)
{
	const struct strings *keys = &output->spec.tolerance_keys;
	struct finding *failure = trial->result.findings.items[trial->result.findings.len - 1];
	struct difference *noted = ARENA_NEW(trial->arena, struct difference);

	*noted = *failure->difference;
	failure->difference = noted;
	if (noted->shape == SHAPE_TREE && noted->values.worst.where && keys->len > 0 &&
	    !strings_contain(keys, "*"))
		strings_add(
			trial->arena, &noted->notes,
			arena_printf(
				trial->arena,
				"the tolerance holds only for keys that match tolerance_keys (%s)",
				strings_join(trial->arena, keys, ", ")));
	if (output->refusal)
		strings_add(trial->arena, &noted->notes,
			    arena_printf(trial->arena, "%s %s", output->name, output->refusal));
}

/* An output that does not parse is the program's failure, and not a test that cannot be judged. */
static int judge(const struct validation *validation, struct trial *trial, struct error *err)
{
	struct output *output = &((struct reference *)validation->data)->output;
	const struct compare_spec *spec = &output->spec;
	const struct content *content;
	int parses = 1;

	if (spec->format && !output->standard &&
	    (parses = artifact_content(&content, validation->artifact, trial, err)) <= 0)
		return parses;
	const int state = standard_check(trial, output, NULL, err);

	if (state < 0)
		return spec->format && artifact_content(&content, validation->artifact, trial,
							&(struct error){ 0 }) == 0 ?
			       0 :
			       -1;
	if (output->standard && spec->columns.len + spec->row_tests.len > 0 &&
	    (state == OUTPUT_DIFFERS || trial->run->keeps_all) &&
	    forbid_loss(validation, trial, err) < 0)
		return -1;
	if (trial->run->has_no_standards)
		return 0;
	if (state == OUTPUT_DIFFERS)
		add_notes(output, trial);
	return 0;
}

static int run_reference(const struct validation *validation, struct trial *trial,
			 struct error *err)
{
	struct output *output = &((struct reference *)validation->data)->output;
	struct artifact *artifact = validation->artifact;
	const bool has_chosen_format = output->spec.format || output->spec.as_text;
	struct slice actual;
	enum format format;

	if (artifact_text(&actual, artifact, trial, err) < 0)
		return -1;
	const enum format own = format_of(artifact->path, actual);

	if (describe(&format, validation, own, trial, err) < 0)
		return -1;
	if (!output->standard && trial->plan.expected_failure && !trial->run->has_no_standards)
		return error_set(
			err, IN_FILE(output->destination),
			"does not exist, so nothing was compared; xfail does not excuse that");
	if (own && own != format && !has_chosen_format) {
		trial_find(trial, VERDICT_FAIL, "%s is %s, but its reference is %s", artifact->name,
			   format_name(own), format_name(format));
		return 0;
	}
	if (format != FORMAT_NONE)
		artifact->format = format;
	output->actual = artifact->path;
	return judge(validation, trial, err);
}

static int list_reference(struct outputs *out, const struct validation *validation,
			  struct trial *trial, struct error *err)
{
	const struct output *output = &((struct reference *)validation->data)->output;
	enum format format;

	if (describe(&format, validation, format_of_suffix(validation->artifact->path), trial,
		     err) < 0)
		return -1;
	if (output->standard)
		VEC_PUSH(trial->arena, out, output);
	return 0;
}

const struct validator reference_validator = { "reference", read_reference, run_reference,
					       list_reference };

/* The `reference` validator: the artifact against a stored file, which approval replaces. */
#include <fnmatch.h>

#include "base/file.h"
#include "base/path.h"
#include "base/unpack.h"
#include "compare/rules.h"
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
	output->destination = path_or_compressed(output->destination, reading->arena);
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
	if (output->standard && file_view_start(&standard, output->standard, trial->arena, err) < 0)
		return -1;
	*format = output->spec.format ? format_named(output->spec.format) :
					format_of(output->destination, standard);
	if (*format == FORMAT_NONE)
		*format = own ? own : validation->artifact->format;
	if (output->spec.as_text || (output->spec.through && !output->spec.format))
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

static void note_idle(struct trial *trial, enum verdict verdict, struct location at,
		      const char *what, const struct output *output)
{
	const char *text = arena_printf(trial->arena, "%s decides no number of %s", what,
					path_base(output->standard));

	trial_find(trial, verdict, "%s", text)->at = at;
	if (verdict == VERDICT_PASS && !trial->earlier)
		warning(at, "%s", text);
}

/* A tight tolerance that was mistyped would leave a looser one in force.  format/idle.h sees to
 * those of ttkit.rules. */
static int name_idle_rules(const struct validation *validation, const struct output *output,
			   struct trial *trial, struct error *err)
{
	const struct compare_spec *spec = &output->spec;
	const struct tree *own = field_node(validation->rule, "tolerance_rules");
	const size_t count = own && own->kind != TREE_NULL ? as_list(trial->arena, own)->len : 0;
	struct rule_reach reach = { ARENA_ARRAY(trial->arena, enum certainty, count), count };
	const struct comparison with_itself = { spec,
						{ output->standard },
						{ output->standard },
						.verdict_only = true,
						.reach = &reach };
	struct difference difference;

	if (count == 0)
		return 0;
	if (compare(&difference, trial->comparer, &with_itself, trial->arena, err) < 0)
		return -1;
	for (size_t i = 0; i < count; i++)
		if (reach.rules[i] == SURELY_NOT)
			note_idle(trial,
				  validation->draft->has_axes ? VERDICT_PASS : VERDICT_BROKEN,
				  spec->tolerance_rules.items[i].at,
				  arena_printf(trial->arena, "'%s'",
					       spec->tolerance_rules.items[i].text),
				  output);
	return 0;
}

static bool has_key_among(const struct tree *tree, const struct strings *globs)
{
	for (size_t i = 0; !tree_is_scalar(tree) && i < tree->len; i++) {
		for (size_t j = 0; tree->items[i].key && j < globs->len; j++)
			if (fnmatch(globs->items[j], tree->items[i].key->text.ptr, 0) == 0)
				return true;
		if (has_key_among(tree->items[i].value, globs))
			return true;
	}
	return false;
}

/* This one leaves the comparison exact, so it is only a warning. */
static int name_idle_tolerance(const struct validation *validation, const struct output *output,
			       struct trial *trial, struct error *err)
{
	const struct strings *keys = &output->spec.tolerance_keys;
	const struct content *content;

	if (!is_tree_format(validation->artifact->format) ||
	    validation->artifact->format == FORMAT_XML || keys->len == 0 ||
	    strings_contain(keys, "*") ||
	    (!field_node(validation->rule, "tolerance") &&
	     !field_node(validation->rule, "absolute_tolerance")))
		return 0;
	const int status = artifact_content(&content, validation->artifact, trial, err);

	if (status <= 0)
		return status;
	for (size_t i = 0; i < content->documents.len; i++)
		if (has_key_among(content->documents.items[i], keys))
			return 0;
	note_idle(trial, VERDICT_PASS, trial->check->at,
		  arena_printf(trial->arena,
			       "the tolerance, which holds only for tolerance_keys (%s),",
			       strings_join(trial->arena, keys, ", ")),
		  output);
	return 0;
}

/* An output that does not parse is the program's failure, and not a test that cannot be judged. */
static int judge(const struct validation *validation, struct trial *trial, struct error *err)
{
	struct output *output = &((struct reference *)validation->data)->output;
	const struct compare_spec *spec = &output->spec;
	const struct content *content;
	const bool is_parsed = spec->format && !spec->through;
	int parses = 1;

	if (is_parsed && !output->standard &&
	    (parses = artifact_content(&content, validation->artifact, trial, err)) <= 0)
		return parses;
	const int state = standard_check(trial, output, NULL, err);

	if (state < 0)
		return is_parsed && artifact_content(&content, validation->artifact, trial,
						     &(struct error){ 0 }) == 0 ?
			       0 :
			       -1;
	if (is_parsed && output->standard && spec->columns.len + spec->row_tests.len > 0 &&
	    (state == OUTPUT_DIFFERS || trial->run->keeps_all) &&
	    forbid_loss(validation, trial, err) < 0)
		return -1;
	if (trial->run->has_no_standards)
		return 0;
	if (state == OUTPUT_DIFFERS)
		add_notes(output, trial);
	if (state != OUTPUT_SAME)
		return 0;
	return name_idle_rules(validation, output, trial, err) < 0 ?
		       -1 :
		       name_idle_tolerance(validation, output, trial, err);
}

static int run_reference(const struct validation *validation, struct trial *trial,
			 struct error *err)
{
	struct output *output = &((struct reference *)validation->data)->output;
	struct artifact *artifact = validation->artifact;
	const bool has_chosen_format =
		output->spec.format || output->spec.as_text || output->spec.through;
	struct slice actual;
	enum format format;

	if (artifact_start(&actual, artifact, trial, err) < 0)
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
	if (format != FORMAT_NONE && !output->spec.through)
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

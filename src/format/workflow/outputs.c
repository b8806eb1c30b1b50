#include "format/workflow/builder.h"
#include "format/workflow/checks/validator.h"
#include "format/workflow/variants.h"

int builder_list_outputs(struct trees *out, const struct builder *builder, const struct tree *tests)
{
	const struct reading *reading = &builder->draft.reading;

	for (size_t i = 0; i < item_count(tests); i++) {
		const struct tree *test = tests->items[i].value, *outputs;
		const struct field fields[] = { { "test_outputs", true, .list = &outputs }, { 0 } };

		if (field_node(test, "output_file"))
			return node_error(
				reading, test,
				"'output_file' is an older key that checks nothing; list the file under 'test_outputs'");
		if (fields_read(reading, test, "an integration test", fields) < 0)
			return -1;
		for (size_t j = 0; j < outputs->len; j++)
			VEC_PUSH(reading->arena, out, outputs->items[j].value);
	}
	return 0;
}

/* Leaves `*out` NULL if the output names no folder. */
static int folder_of(const char **out, const struct builder *builder, const struct tree *output,
		     const char *descriptor, const char *sub_path)
{
	const struct draft *draft = &builder->draft;
	const struct tree *base = descriptor ? tree_get(draft->configuration, descriptor) : NULL;

	if (descriptor && (!base || !tree_is_scalar(base) || base->kind == TREE_NULL))
		return node_error(&draft->reading, field_node(output, "path_descriptor"),
				  "the configuration has no path '%s'", descriptor);
	*out = NULL;
	if (base && draft_scratch_path(out, draft, base, draft->sandbox, base->text.ptr) < 0)
		return -1;
	if (!sub_path)
		return 0;
	return draft_scratch_path(out, draft, field_node(output, "output_sub_path"),
				  *out ? *out : draft->sandbox, draft_fill_path(draft, sub_path));
}

int builder_add_output(struct builder *builder, const struct tree *output,
		       const struct strings *variants)
{
	struct draft *draft = &builder->draft;
	const char *file, *descriptor = NULL, *sub_path = NULL, *reason = NULL, *folder;
	struct strings versions = { 0 };
	const struct tree *validations = NULL;
	struct artifact *artifact;
	const struct field fields[] = {
		{ "file", true, .text = &file },
		{ "path_descriptor", .text = &descriptor },
		{ "output_sub_path", .text = &sub_path },
		{ "model_versions", .texts = &versions },
		{ "validations", .list = &validations },
		{ "reason", .text = &reason },
		{ 0 },
	};
	const size_t checks_before = draft->plan->checks.len;

	if (fields_read(&draft->reading, output, "an output", fields) < 0 ||
	    folder_of(&folder, builder, output, descriptor, sub_path) < 0 ||
	    artifact_named(&artifact, draft, field_node(output, "file"), folder, file) < 0)
		return -1;
	artifact_require(draft, artifact, output, reason);
	for (size_t i = 0; builder->judges_outputs && i < item_count(validations); i++)
		if (validation_add(draft, artifact, validations->items[i].value) < 0)
			return -1;
	/* It has been read all the same, for its mistakes. */
	if (!variants_overlap(variants, &versions))
		draft->plan->checks.len = checks_before;
	return 0;
}

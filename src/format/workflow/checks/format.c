/* The `format` validator: the artifact has the format's suffix, and parses if we can read it. */
#include <strings.h>

#include "base/path.h"
#include "format/workflow/checks/validator.h"

static int read_format(struct validation *validation, const struct reading *reading)
{
	const char *name;
	const struct field fields[] = { VALIDATION_FIELDS,
					{ "format", true, .text = &name },
					{ 0 } };

	if (fields_read(reading, validation->rule, "a format validation", fields) < 0)
		return -1;
	validation->data = (void *)(name + (*name == '.'));
	validation->artifact->format = format_named(validation->data);
	return 0;
}

static bool suffix_fits(const struct artifact *artifact, const char *name)
{
	const enum format format = format_named(name);
	const char *suffix = path_suffix(artifact->path);

	if (format == FORMAT_NONE)
		return *suffix && strcasecmp(suffix + 1, name) == 0;
	return format == FORMAT_JSON || format == FORMAT_COLUMNS || artifact->is_stream ||
	       format_of_suffix(artifact->path) == format;
}

static int run_format(const struct validation *validation, struct trial *trial, struct error *err)
{
	struct artifact *artifact = validation->artifact;
	const char *name = validation->data;
	const enum format wanted = format_named(name);
	const struct content *content;
	enum format found;

	if (!suffix_fits(artifact, name)) {
		trial_find(trial, VERDICT_FAIL, "%s does not have the suffix of %s", artifact->name,
			   name);
		return 0;
	}
	if (wanted == FORMAT_NONE)
		return 0;
	if (artifact_format(&found, artifact, trial, err) < 0)
		return -1;
	if (found == wanted)
		return artifact_content(&content, artifact, trial, err);

	/* Its name or its start suggests another format, under which other checks read it. */
	struct content other;

	if (content_read(&other, wanted, artifact->name, artifact->text, trial->arena, err) < 0)
		trial_find(trial, VERDICT_FAIL, "%s", err->message);
	return 0;
}

const struct validator format_validator = { "format", read_format, run_format };

/* validator.h: the checks that a workflow lists under an artifact's `validations`. */
#ifndef FORMAT_WORKFLOW_CHECKS_VALIDATOR_H
#define FORMAT_WORKFLOW_CHECKS_VALIDATOR_H

#include "format/workflow/checks/artifact.h"

struct validation {
	const struct validator *validator;
	const char *type;
	const char *reason;
	struct artifact *artifact;
	const struct tree *rule; /* the mapping in the workflow file */
	struct draft *draft;
	void *data; /* the validator's own */
};

/* The keys that every rule may have, for the table of its fields. */
#define VALIDATION_FIELDS       \
	{ .key = "type" },      \
	{                       \
		.key = "reason" \
	}

/* One type, which is one file.  `run` adds findings; it is called only if the artifact exists. */
struct validator {
	const char *type;
	int (*read)(struct validation *validation, const struct reading *reading);
	int (*run)(const struct validation *validation, struct trial *trial, struct error *err);
	/* Optional: add the stored file that it compares with, without a run. */
	int (*list)(struct outputs *out, const struct validation *validation, struct trial *trial,
		    struct error *err);
};

extern const struct validator format_validator, reference_validator, data_schema_validator,
	table_validator, metadata_validator, log_validator, hdf5_datasets_validator,
	external_validator;

/* Read `rule`, and add its check to the draft, which must last as long as the plan. */
int validation_add(struct draft *draft, struct artifact *artifact, const struct tree *rule);

/* Add the standards of all the validations in `trial->plan`. */
int validations_list_standards(struct outputs *out, struct trial *trial, struct error *err);

/* Place the findings from the `first` on at `node`, a part of the rule. */
void findings_place(struct trial *trial, size_t first, const struct tree *node);

#endif

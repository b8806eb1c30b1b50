/* reference_keys.h: the keys of a `reference` validation, as a spec and as advice words them. */
#ifndef FORMAT_WORKFLOW_CHECKS_REFERENCE_KEYS_H
#define FORMAT_WORKFLOW_CHECKS_REFERENCE_KEYS_H

#include "advise/wording.h"
#include "format/workflow/checks/validator.h"
#include "table/select.h"

/* Lay the keys of `validation` over `spec`, which holds what ttkit.rules says.  `filters` gets the
 * row tests once more, ready for use. */
int reference_keys_read(struct compare_spec *spec, struct row_filters *filters,
			const struct validation *validation, const struct reading *reading);

/* Add the defaults for a file of this format, and refuse keys that it cannot take. */
int reference_keys_apply(struct compare_spec *spec, enum format format,
			 const struct validation *validation, struct error *err);

extern const struct syntax reference_syntax;

#endif

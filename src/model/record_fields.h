/* record_fields.h: the stored form of a run.  Released names and meanings must not change. */
#ifndef MODEL_RECORD_FIELDS_H
#define MODEL_RECORD_FIELDS_H

#include "model/codec.h"

extern const struct stored_field record_fields[]; /* of struct record */
extern const struct stored_field result_fields[]; /* of struct result */
extern const struct stored_field output_fields[]; /* of struct output */

#endif

/* record_fields.h: the stored form of a run.  Released names and meanings must not change. */
#ifndef MODEL_RECORD_FIELDS_H
#define MODEL_RECORD_FIELDS_H

#include "model/codec.h"

extern const struct field record_fields[]; /* of struct record */
extern const struct field result_fields[]; /* of struct result */

#endif

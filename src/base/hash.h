/* hash.h: the hash of some bytes.  Run records hold its values, so it must not change. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stdint.h>

#include "base/slice.h"

uint64_t hash_bytes(struct slice text);

/* The hash of `text` as it follows whatever gave `earlier`. */
uint64_t hash_more(uint64_t earlier, struct slice text);

#endif

/* alloc.h: heap memory.  Running out of it ends the program with status 2, here and only here. */
#ifndef BASE_ALLOC_H
#define BASE_ALLOC_H

#include <stddef.h>

#include "base/macros.h"

_Noreturn void out_of_memory(void);

/* For a library's allocations: returns `memory` unless it is NULL. */
void *must_have(void *memory) NEVER_NULL;

void *xmalloc(size_t size) NEVER_NULL;
void *xcalloc(size_t count, size_t size) NEVER_NULL;
void *xreallocarray(void *old, size_t count, size_t size) NEVER_NULL;
char *xstrdup(const char *text) NEVER_NULL;

#endif

/* binary.h: the one answer to whether a file is binary, and so is not shown as lines. */
#ifndef COMPARE_BINARY_H
#define COMPARE_BINARY_H

#include "base/slice.h"

/* It is if it is a PDF, or if its start has a NUL and more runs of control characters than lines.
 * So a log in which a program printed an unset string is still text. */
bool is_binary(struct slice text);

#endif

/* folders.h: comparing two folders, file by file.  For compare() alone. */
#ifndef COMPARE_FOLDERS_H
#define COMPARE_FOLDERS_H

#include "compare/compare.h"

int compare_folders(struct difference *out, struct comparer *comparer,
		    const struct comparison *request, struct arena *arena, struct error *err);

#endif

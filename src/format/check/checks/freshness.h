/* freshness.h: which data files the commands of a .check file wrote.
 *
 * Results stay beside the test, so without this an earlier run's would pass for this one's. */
#ifndef FORMAT_CHECK_CHECKS_FRESHNESS_H
#define FORMAT_CHECK_CHECKS_FRESHNESS_H

#include "format/check/checks/comparison.h"

bool is_named_as_reference(const char *file);

/* Where the stored reference is absent, and is there with .gz or the like, name that file. */
void find_compressed_reference(struct column_comparison *comparison,
			       const struct column_comparisons *comparisons, struct arena *arena);

/* Look at the files of all comparisons, before the commands run. */
void freshness_prepare(struct column_comparisons *comparisons, struct arena *arena);

/* Where a data file is: beside the test or, in a recheck, among the copies that the run kept. */
const char *data_file_path(const struct column_comparisons *comparisons, const char *name,
			   struct arena *arena);

/* Which of a comparison's files plays which part.  Some authors name the reference first. */
struct roles {
	int stored; /* the side of the stored reference; -1 if the commands wrote both files */
	bool is_stale; /* there are commands, but they did not write the other side */
	bool is_link; /* they left one file under both names, which is stale too */
	bool has_overwritten_reference; /* they wrote both, and changed what seemed to be stored */
};

struct roles roles_of(const struct column_comparisons *comparisons, size_t index,
		      struct arena *arena);

#endif

/* compare.h: the one way in to comparing two files or folders.  Prints nothing. */
#ifndef COMPARE_COMPARE_H
#define COMPARE_COMPARE_H

#include "compare/difference.h"
#include "compare/spec.h"

/* Keeps compiled rules between comparisons, so that each distinct set is compiled once. */
struct comparer;

struct comparer *comparer_new(void);
void comparer_free(struct comparer *comparer);

/* A new one that is freed with `arena`. */
struct comparer *comparer_new_in(struct arena *arena);

/* A file as it is stored.  If it is compressed, what it holds is compared. */
struct side {
	const char *path; /* read if `text.ptr` is NULL; else only a name for messages */
	struct slice text;
};

enum filtered_sides { FILTER_BOTH, FILTER_STANDARD, FILTER_NONE };

/* Two numbers of a table that have been compared.  Its text lasts only for the call. */
struct compared_cell {
	const char *part; /* the HDU or object, or NULL */
	const char *name;
	size_t column, row; /* from 0: among the compared columns, and in the actual table */
	double standard, actual;
	struct deviation deviation;
	bool is_close;
	const char *path; /* of a value in a tree, which has no name, column or row; else NULL */
	bool is_in_array; /* so `name` is none that a rule can use */
	const struct part *array; /* if `row` counts its elements, for their shape; else NULL */
	struct slice standard_text, actual_text; /* with a NULL `ptr` unless they were printed */
	const struct tolerance *tolerance; /* NULL for none */
	bool is_under_rule; /* that tolerance is not the file's */
};

/* Which files of two folders are compared.  If a file's spec has no format, its first bytes or
 * suffix choose one.  Settings that only tables can use hold for the tables, and it is an error if
 * there is none, or no file at all. */
struct folder_choice {
	/* If set, it gives the spec in place of the request's, or NULL to leave the file out.
	 * `name` is the path below the folders. */
	const struct compare_spec *(*choose)(void *context, const char *name, struct arena *arena);
	void *context;

	const struct strings *names; /* if set, only these files, and none need be compared */
};

struct rule_reach;

struct comparison {
	const struct compare_spec *spec;
	struct side standard, actual;
	enum filtered_sides filtered;
	bool verdict_only; /* only `same` is wanted */
	bool measure_tolerance; /* fill in `tolerance_used` */
	struct rule_reach
		*reach; /* if not NULL, it is raised by what decided this standard's values */
	bool rules_may_be_idle; /* a rule that cannot apply to this file is no error, as in a folder
				 */
	const struct folder_choice *folders; /* if not NULL, the sides are folders */

	/* If not NULL, this sees every pair of numbers in a table, row by row, on one thread. */
	void (*watch)(void *watcher, const struct compared_cell *cell);
	void *watcher;
};

/* Returns 0 with the verdict in `out`, or -1 if there is no verdict.  `out` may point into the
 * sides' texts. */
int compare(struct difference *out, struct comparer *comparer, const struct comparison *request,
	    struct arena *arena, struct error *err);

#endif

/* folders.h: comparing two folders, file by file.  Prints nothing. */
#ifndef COMPARE_CONTENT_FOLDERS_H
#define COMPARE_CONTENT_FOLDERS_H

#include "compare/compare.h"

struct folder_comparison {
	const char *standard, *actual; /* the folders */

	/* For every file.  If it has no format, a file's first bytes or suffix choose one, binary
	 * files are compared by their bytes, and the rest as text.  Settings that only tables can
	 * use hold for the tables, and it is an error if there is none. */
	const struct compare_spec *spec;

	/* If set, it gives the spec in place of `spec`, or NULL to leave the file out.  `name` is
	 * the path below the folders. */
	const struct compare_spec *(*choose)(void *context, const char *name, struct arena *arena);
	void *context;

	const struct strings *names; /* if set, only these files, and none need be compared */
	bool as_text; /* no format is chosen by first bytes or suffix */
	bool only_list_binary; /* a binary file is the same, with a note if it differs */
	struct strings ignored_paths; /* these two as in options.h */
	bool json_in_strings;
	enum filtered_sides filtered;
	bool verdict_only, measure_tolerance;
};

/* `out->files` gets every file that was not left out, in order of `name`.  A file on one side only
 * is a SHAPE_BYTES difference with a note.  One that could not be compared has `trouble` set and is
 * not `same`; then `out->trouble` is set too, and callers must end with STATUS_TROUBLE.  Only files
 * that differ keep more than their name, shape, notes and tolerance used.
 *
 * Fails if a folder cannot be listed, or if no file at all was compared. */
int compare_folders(struct difference *out, struct comparer *comparer,
		    const struct folder_comparison *request, struct arena *arena,
		    struct error *err);

#endif

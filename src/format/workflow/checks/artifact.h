/* artifact.h: a file that a case writes.  It is read and parsed once, whichever checks want it. */
#ifndef FORMAT_WORKFLOW_CHECKS_ARTIFACT_H
#define FORMAT_WORKFLOW_CHECKS_ARTIFACT_H

#include "format/workflow/checks/draft.h"
#include "table/read.h"

struct artifact {
	const char *path; /* absolute */
	const char *name; /* for messages: relative to the sandbox, or "stdout" or "stderr" */
	bool is_stream;
	enum format format; /* what a check says it is, if neither its name nor its start tells */

	/* Private. */
	struct slice text;
	const struct content *content;
	bool is_unreadable;
	struct column_summary *summaries; /* summary.h's, as is the next */
	struct map wanted_columns;
};

/* The artifact `file` in `folder`, which must be in the sandbox.  With a NULL `folder` that is the
 * sandbox itself, and "stdout" and "stderr" are those streams. */
int artifact_named(struct artifact **out, struct draft *draft, const struct tree *node,
		   const char *folder, const char *file);

/* Why it is no file to read, such as "was not written"; or NULL. */
const char *artifact_fault(const struct artifact *artifact);

/* Whether it is a regular file or a folder. */
bool artifact_is_present(const struct artifact *artifact);

/* Add the check that it is present. */
void artifact_require(struct draft *draft, struct artifact *artifact, const struct tree *node,
		      const char *reason);

/* These fail if it cannot be read, or its format is not known. */
int artifact_start(struct slice *out, const struct artifact *artifact, struct trial *trial,
		   struct error *err); /* enough to tell the format by */
int artifact_text(struct slice *out, struct artifact *artifact, struct trial *trial,
		  struct error *err);
int artifact_format(enum format *out, struct artifact *artifact, struct trial *trial,
		    struct error *err);

/* Its text, to be searched.  Fails too if it is of a kind in which nothing would be found. */
int artifact_lines(struct slice *out, struct artifact *artifact, struct trial *trial,
		   struct error *err);

/* These give 1; or 0 if the program wrote something else, which a failure then says; or -1. */
int artifact_content(const struct content **out, struct artifact *artifact, struct trial *trial,
		     struct error *err);
int artifact_table(const struct table **out, struct artifact *artifact, struct trial *trial,
		   struct error *err);

/* Its first document, or its table's metadata. */
int artifact_tree(const struct tree **out, struct artifact *artifact, struct trial *trial,
		  struct error *err);

/* A column of its table, or NULL after adding a failure. */
const struct column *artifact_column(const struct artifact *artifact, const struct table *table,
				     const char *name, struct trial *trial);

/* "NAME:LINE: row N", with rows counted from 1. */
const char *artifact_row(struct arena *arena, const struct artifact *artifact,
			 const struct table *table, size_t row);

#endif

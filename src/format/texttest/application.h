/* application.h: an application under one set of versions, and the tree of its tests.
 *
 * All of it lives in the suite's arena. */
#ifndef FORMAT_TEXTTEST_APPLICATION_H
#define FORMAT_TEXTTEST_APPLICATION_H

#include "config/config.h"
#include "format/suite.h"
#include "format/texttest/flags.h"
#include "format/texttest/versions.h"

/* What all the applications of a run share. */
struct site {
	struct arena *arena;
	const char *home; /* TEXTTEST_HOME */
	struct strings roots;
	const char *personal_folder;
	struct texttest_flags flags;
	const char *session; /* of -b or -bx, or NULL */
	bool has_engine;
	bool runs_nothing; /* the run that it is read for has ended, and has given the warnings */
	struct file_cache files;
	struct map warnings; /* those that were printed */
};

/* The site of a request, whose `texttest` may be NULL. */
struct site *site_new(const struct suite_request *request, struct arena *arena) NEVER_NULL;

/* Print a warning, unless another version has already led to the same one. */
void site_warn(struct site *site, struct location at, const char *format, ...) PRINTF_LIKE(3, 4);

/* A test or a suite.  There is one for every test, so it is small. */
struct node {
	const struct application *application;
	const struct node *parent; /* NULL at the top */
	const char *path; /* from the application's folder; "" at the top */
	const struct config *config;
};

struct application {
	struct site *site;
	const char *name;
	const char *folder;
	struct strings requested; /* its versions, in order */
	const char *label; /* APP[.VERSIONS] */
	struct versions versions;
	struct node top;
	const char *input_stem, *output_stem, *errors_stem;
	const char *approval_extensions; /* ".APP[.VERSIONS]" */
	struct strings environment; /* ours, and what holds for all its tests */
};

struct applications {
	VEC_OF(struct application *);
};

/* Read its config files.  Failing rejects it, and leaves in `out` the settings that could be read.
 */
int application_load(struct application **out, struct site *site, const char *folder,
		     const char *name, struct strings requested, struct error *err);

/* The folders that `extra_search_directory` adds for `name`, from general to specific. */
struct strings application_search_folders(const struct application *application,
					  const struct config *config, const char *name,
					  const struct strings *env, struct arena *arena);

/* An application-wide scalar, expanded; `fallback` if it is not set. */
const char *application_setting(const struct application *application, const char *key,
				const char *fallback);

/* Its `full_name`, else its name in capitals; and then its versions. */
const char *application_full_name(const struct application *application);

/* A setting for the batch session, from a section. */
const char *application_batch_setting(const struct application *application, const char *key,
				      const char *fallback);
struct strings application_batch_list(const struct application *application, const char *key);

#endif

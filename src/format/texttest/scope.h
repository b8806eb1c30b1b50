/* scope.h: the files and the environment that one test sees.
 *
 * What a test shares with others is read once, into the site.  Its own is in the scope's arena. */
#ifndef FORMAT_TEXTTEST_SCOPE_H
#define FORMAT_TEXTTEST_SCOPE_H

#include "format/texttest/application.h"

struct scope {
	struct arena *arena;
	const struct application *application;
	const struct node *node;
	const struct config *config;
	struct listings listings; /* from the application's folder down */
	const struct listing *own; /* the last of them */
	struct file_cache own_files;
	struct strings env; /* for expansion: a cleared variable is empty here */
	struct strings cleared;
};

/* The environment starts as the application's; variables.h makes it the test's. */
int scope_open(struct scope *out, const struct node *node, struct arena *arena, struct error *err);

/* Where the file or folder `path` belongs once it is read. */
struct file_cache *scope_cache(struct scope *scope, const char *path);

/* The candidates for `name` in the search folders and from the top down. */
int scope_find(struct candidates *out, struct scope *scope, const char *name, struct error *err);

/* Those in the test's own folder. */
struct candidates scope_find_own(const struct scope *scope, const char *name);

/* The same for a standard, which may be compressed. */
struct candidates scope_find_standards(const struct scope *scope, const char *stem);

/* A scalar, and a list, expanded. */
const char *scope_setting(const struct scope *scope, const char *key, const char *fallback);
struct strings scope_list(const struct scope *scope, const char *key);

/* The names of all test data, expanded. */
struct strings scope_data_names(const struct scope *scope);

#endif

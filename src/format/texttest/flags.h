/* flags.h: TextTest's command-line flags, which ttrun takes beside its own options. */
#ifndef FORMAT_TEXTTEST_FLAGS_H
#define FORMAT_TEXTTEST_FLAGS_H

#include "base/error.h"
#include "base/string_list.h"

/* Each is the flag's words joined by spaces: "" if it had none, and NULL if it was not given. */
struct texttest_flags {
	const char *home; /* -d */
	const char *applications; /* -a */
	const char *versions; /* -v */
	const char *copies; /* -cp */
	const char *checkout; /* -c */
	const char *vanilla;

	const char *names; /* -t */
	const char *paths; /* -ts */
	const char *exact_paths; /* -tp */
	const char *descriptions; /* -desc */
	const char *grep, *grep_file;
	const char *filter_files; /* -f */
	const char *filter_intersection, *filter_union, *filter_inverse;
	const char *only_applications; /* -app */

	const char *batch; /* -b */
	const char *batch_selection; /* -bx */
	const char *keep_sandboxes; /* -keeptmp */
	const char *replaces_program; /* --program, so the config's executable need not exist */
	const char *one_at_a_time; /* -l */
	const char *stop;
	const char *ignore_filters;
	const char *approve_failed; /* -o */
	const char *rewrite_passed; /* -n */

	bool selects_tests; /* a flag chooses among TextTest's tests, so no others are wanted */
};

/* Move TextTest's flags and their values out of `argv`, up to "--run" or "--".  What is left is for
 * options_parse(), with "-help" spelt "--help".  Fails on a flag that is refused or unknown. */
int texttest_flags_take(struct texttest_flags *out, int *argc, char **argv, struct arena *arena,
			struct error *err);

/* Read the words of a filter file, in which only flags that choose tests may stand.  Words before
 * the first flag belong to -t. */
int texttest_flags_of_filter(struct texttest_flags *out, const struct strings *words,
			     struct location at, struct arena *arena, struct error *err);

/* Of the `given` flags, those that say which applications there are and how they are set up. */
const struct texttest_flags *texttest_flags_choosing_all(const struct texttest_flags *given,
							 struct arena *arena);

/* The batch session of -b or -bx, or NULL. */
const char *texttest_session(const struct texttest_flags *given);

/* A part of --help. */
extern const char texttest_flags_help[];

/* Whether `folder` holds an application's main config file, not a test's or nested suite's own. */
bool texttest_is_home(struct arena *arena, const char *folder);

/* Whether the applications in `folder` are meant to be run from the folder above, where TextTest
 * finds them too: $TEXTTEST_HOME says so, or their config files name through it what
 * is only there. */
bool texttest_home_is_above(struct arena *arena, const char *folder);

#endif

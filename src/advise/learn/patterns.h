/* patterns.h: the well-tried patterns for values that vary, and the words that vouch for them.
 *
 * Each is a Python regex with no `$`.  Lists of words are in lower case, with a space
 * between them. */
#ifndef ADVISE_LEARN_PATTERNS_H
#define ADVISE_LEARN_PATTERNS_H

#include "base/ascii.h"

enum learned_kind {
	LEARNED_DURATION,
	LEARNED_DATE, /* with or without a time of day */
	LEARNED_TIME,
	LEARNED_ADDRESS, /* in memory, or a port */
	LEARNED_PROCESS_ID,
	LEARNED_UUID,
	LEARNED_PATH,
	LEARNED_ID, /* of a session or a request */
	LEARNED_USAGE, /* memory, or a rate */
};

/* "a duration", "a process id". */
const char *learned_kind_name(enum learned_kind kind);

/* Fortran writes an exponent with E or D. */
#define EXPONENT "[eEdD][-+]\\d+"
#define NUMBER_BYTE "[-+.\\deEdD]"

enum { MAX_BRIEFS = 3 };

struct pattern {
	enum learned_kind kind;
	bool varies_without_cue; /* texts that should be equal need none of `cues` */
	const char *placeholder;
	const char *regex;

	/* For a value that is known by its shape. */
	const char *after; /* a look-behind that holds where it starts */
	const char *bytes; /* the line holds one of these; or NULL */
	const char *cues; /* the line holds one of these words; or NULL */

	const char *briefs[MAX_BRIEFS]; /* shorter regexes for its common formats */

	/* For a value that is known by the word that names it. */
	const char *labels; /* or NULL */
	const char *weak_labels; /* enough only in texts that should be equal; or NULL */
};

enum { SHAPE_COUNT = 14 };

/* In order of precedence. */
extern const struct pattern shapes[SHAPE_COUNT];

/* Plain numbers, by their label.  A row without a regex ends them. */
extern const struct pattern labelled_numbers[];

/* A part of a temporary path. */
extern const struct pattern temporary_name;

#define CLOCK_WORDS \
	"elapsed wall walltime wallclock cpu cputime clocktime executiontime took runtime"
/* As in "setup time". */
#define WORK_WORDS \
	"run solve solver setup build compile compilation computation processing execution loop"
#define MEMORY_WORDS "memory mem rss maxrss resident maxresident"

/* Words that may stand between a label and its value. */
extern const char filler_words[];

/* In any letter case.  `list` may be NULL. */
bool word_is_among(struct slice word, const char *list);

/* The same for any run of letters in `text`. */
bool has_word_among(struct slice text, const char *list);

#endif

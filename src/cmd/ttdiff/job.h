/* job.h: one call of ttdiff, and its steps.  Steps that can fail return -1 with `err` set. */
#ifndef CMD_TTDIFF_JOB_H
#define CMD_TTDIFF_JOB_H

#include "base/map.h"
#include "cmd/ttdiff/request.h"
#include "compare/rules.h"

/* What tolerance rules have decided so far.  Private to idle_rules.c. */
struct rule_watch {
	struct map by_place;
	struct {
		VEC_OF(struct watched_rule *);
	} all, current;
	struct {
		VEC_OF(enum certainty);
	} certainties; /* of the current ones */
	struct rule_reach reach;
};

struct job {
	struct request request;
	struct arena *arena;
	struct comparer *comparer;
	struct chosen_rules rules;
	struct compare_spec spec; /* for `rules.stem` */
	struct comparison comparison; /* of two files */
	struct rule_watch watch;
	const char *command_failure; /* how the command ended, if not as it should have */
};

/* settings.c: read the config files and fill in `rules` and `spec`, refusing what is malformed. */
int load_settings(struct job *job, struct error *err);

/* The config's spec for `stem`, with the command line's settings laid over it. */
int spec_for_stem(struct compare_spec *out, const struct job *job, const char *stem,
		  struct arena *arena, struct error *err);

/* sides.c: fill in `comparison`, running the command if there is one. */
int read_sides(struct job *job, struct error *err);

/* approval.c: make the standard match, unless the actual text cannot be trusted.  `known`
 * is the difference, or NULL if there is none to be had. */
int approve_actual(const struct job *job, const struct difference *known, struct error *err);

/* advice.c: add advice to the difference of two texts, or to those in a folder; and print it. */
void add_advice(const struct job *job, struct difference *difference);
void print_advice(const struct job *job, const struct difference *difference);

/* hints.c: a --filter under which two files that differ would agree; if none, the one in force. */
enum filtered_sides sides_that_pass(const struct job *job);

/* Say what was applied to them, and suggest `better` if that is not it, or a format. */
void print_hints(const struct job *job, const struct difference *difference,
		 enum filtered_sides better);

/* The command line as typed, but with the actual text coming from a command. */
const char *command_with_run(const struct job *job);

/* idle_rules.c: name each tolerance rule and --ignore that has no effect, since a slip in one can
 * pass a change.  The first gives what the comparison is to fill in, or NULL.  The second turns it
 * to the spec of the next file in a directory. */
struct rule_reach *start_watching_rules(struct job *job);
void watch_rules_of(struct job *job, const struct compare_spec *spec);
void warn_of_idle_rules(const struct job *job);

/* output.c: print the difference and its explanation, and write the files that were asked for. */
int write_outputs(const struct job *job, const struct difference *difference, struct error *err);

#endif

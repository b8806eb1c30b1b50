/* collector.h: where the results of a run arrive, whichever engine ran them.
 *
 * It appends each to the run record, counts it, and hands it to the reporters. */
#ifndef RUN_COLLECTOR_H
#define RUN_COLLECTOR_H

#include "base/map.h"
#include "run/run.h"

struct collector {
	const struct cases *cases;
	const struct run_options *options;
	struct record record; /* without its results */
	struct run_totals totals;

	struct arena *arena;
	struct map by_id;
	struct collector_entry *entries; /* one for each case */
	size_t reported_in_order;
	struct arena *scratch;
	int fd;
	double started;
};

int collector_open(struct collector *out, const struct cases *cases,
		   const struct run_options *options, struct error *err);

/* The place among the cases of the one with this id, if it is there. */
bool collector_find(const struct collector *collector, const char *id, size_t *index);

bool collector_has_result(const struct collector *collector, size_t index);

/* The stored line of a case that has ended and is another's member. */
struct slice collector_line(const struct collector *collector, size_t index);

void collector_note_start(const struct collector *collector, size_t index);
void collector_tick(const struct collector *collector);

/* Take a case's result, as record_encode() wrote it.  A second one for a case is dropped. */
int collector_add(struct collector *collector, size_t index, struct slice line, struct error *err);

/* Take a result that no worker gave.  Only a broken one counts as attempted. */
int collector_add_verdict(struct collector *collector, size_t index, enum verdict verdict,
			  const char *reason, struct error *err);

/* Whether a failure has come, and the options say to start nothing after one. */
bool collector_is_stopping(const struct collector *collector);

/* Give a result to each case that has none: broken for `reason`, unless the run has given up. */
int collector_add_remaining(struct collector *collector, const char *reason, struct error *err);

/* Report what waited for its turn, tidy the run directory, and give the totals.  The record stays
 * open, and so safe from pruning, until the program ends: reports and approval have
 * yet to read it. */
struct run_totals collector_close(struct collector *collector);

#endif

/* session.h: the steps that ttrun's modes share: load the chosen tests, and run them. */
#ifndef CMD_TTRUN_SESSION_H
#define CMD_TTRUN_SESSION_H

#include "cmd/ttrun/settings.h"

struct session {
	struct settings settings;
	struct suite suite; /* its cases are the chosen ones */
	const char *history_folder;
	struct run_totals totals;
};

/* Load, choose, and apply the suite's preferences.  Finding no test is an error, unless --failed or
 * a shard leaves none. */
int session_load(struct session *session, struct error *err);

/* Say why some tests could not be loaded, and keep that for the record and the exit status. */
void session_set_problems(struct session *session, struct strings problems);

/* How many of the chosen cases have this format. */
size_t session_count(const struct session *session, const struct suite_format *format);

/* The root and the count of each format, on one line. */
void session_announce(const struct session *session);

/* Make the run directory. */
int session_prepare(struct session *session, struct error *err);

/* For a mode that only runs below that directory: give it a record, live until we end. */
int session_hold(const struct session *session, struct error *err);

/* Both, and then work in the subfolder `name`, where the history does not count the results. */
int session_prepare_aside(struct session *session, const char *name, struct error *err);

/* Run the cases, into `totals`, with whatever reporters the settings have by now. */
int session_run(struct session *session, struct error *err);

/* The record of that run. */
int session_record(struct record *out, const struct session *session, struct error *err);

/* That run, for the hooks of the test formats. */
struct finished_run session_finished_run(const struct session *session);

#endif

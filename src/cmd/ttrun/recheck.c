#include "cmd/ttrun/recheck.h"

#include "base/path.h"
#include "base/plural.h"
#include "cmd/ttrun/reports.h"
#include "model/history.h"
#include "run/baseline.h"
#include "run/collector.h"
#include "run/explain.h"
#include "run/recheck.h"

enum { MAX_DOUBTS_LISTED = 10 };

struct recheck {
	struct session *session;
	struct run_context context;
	struct comparer *comparer;
	struct arena *scratch;
	struct results earlier; /* of each case that is left in the suite */
	size_t unkept_count;
	struct strings doubts; /* on tests with nothing kept, whose last verdict may not hold */
};

static struct trial trial_for(const struct recheck *self, const struct test_case *test,
			      const struct result *earlier)
{
	arena_reset(self->scratch);
	return (struct trial){ .arena = self->scratch,
			       .run = &self->context,
			       .test = test,
			       .comparer = self->comparer,
			       .earlier = earlier };
}

static const char *doubt_about(const struct recheck *self, const struct test_case *test,
			       const struct result *earlier)
{
	struct trial trial = trial_for(self, test, earlier);

	if (test->skip_reason)
		return NULL;
	/* Only a test that was begun has a baseline; any other skip came from a setting. */
	if (!earlier || (earlier->verdict == VERDICT_SKIP && !earlier->baseline.standards))
		return "it has not run";
	if (earlier->verdict == VERDICT_BROKEN)
		return "it was broken";
	return recheck_unkept(&trial);
}

/* Leave in the suite the tests that have something to judge, or a failure to report again. */
static int set_unkept_apart(struct recheck *self, struct error *err)
{
	const struct settings *settings = &self->session->settings;
	struct cases *cases = &self->session->suite.cases, left = { 0 };
	struct arena *arena = settings->arena;
	struct results latest;

	if (history_of_cases(&latest, cases, settings->request.root, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < cases->len; i++) {
		struct result *earlier = latest.items[i];

		if (earlier && !cases->items[i]->skip_reason &&
		    (has_kept_outputs(earlier) || earlier->verdict == VERDICT_FAIL)) {
			VEC_PUSH(arena, &left, cases->items[i]);
			VEC_PUSH(arena, &self->earlier, earlier);
			continue;
		}
		const char *doubt = doubt_about(self, cases->items[i], earlier);

		self->unkept_count++;
		if (doubt)
			strings_add(arena, &self->doubts,
				    arena_printf(arena, "%s: nothing was kept, and %s",
						 cases->items[i]->id, doubt));
	}
	secrets_forget();
	*cases = left;
	return 0;
}

static void judge_case(struct buffer *line, const struct recheck *self, size_t index,
		       const struct record *record)
{
	struct trial trial = trial_for(self, self->session->suite.cases.items[index],
				       self->earlier.items[index]);

	if (has_kept_outputs(trial.earlier)) {
		recheck_kept(&trial);
		trial_mask_outputs(&trial);
		trial_explain(&trial);
	} else {
		trial.result = *trial.earlier;
		trial.result.id = trial.test->id;
	}
	record_encode(line, record, &trial.result);
	secrets_forget();
}

static int judge_all(struct recheck *self, struct error *err)
{
	struct session *session = self->session;
	struct collector collector;
	struct buffer line = { 0 };
	int status = 0;

	if (collector_open(&collector, &session->suite.cases, &session->settings.run, err) < 0)
		return -1;
	for (size_t i = 0; status == 0 && i < self->earlier.len; i++) {
		line.len = 0;
		collector_note_start(&collector, i);
		judge_case(&line, self, i, &collector.record);
		status = collector_add(&collector, i, buffer_slice(&line), err);
	}
	buffer_release(&line);
	session->totals = collector_close(&collector);
	return status;
}

/* In a subfolder the history does not count this run, whose outputs belong to the earlier ones. */
static int make_directory(struct recheck *self, struct error *err)
{
	struct session *session = self->session;
	struct run_context *context = &session->settings.run.context;

	if (session_prepare_aside(session, "recheck", err) < 0)
		return -1;
	self->context = *context;
	self->context.program_root = context->program_root ? context->program_root : context->root;
	self->context.keeps_all = false;
	return 0;
}

static void report_unkept(const struct recheck *self)
{
	const struct settings *settings = &self->session->settings;
	const size_t doubts = self->doubts.len;
	const char *tests = counted(settings->arena, self->unkept_count, "test");

	if (doubts)
		printf("%s had no kept output; %zu must be run again\n", tests, doubts);
	else if (self->unkept_count)
		printf("%s had no kept output; no standard has changed and no rule is stricter, so no new run is needed\n",
		       tests);
	fflush(stdout);
	for (size_t i = 0; i < doubts && (i < MAX_DOUBTS_LISTED || settings->is_verbose); i++)
		message(NOWHERE, "%s", self->doubts.items[i]);
	if (doubts > MAX_DOUBTS_LISTED && !settings->is_verbose)
		message(NOWHERE, "and %zu more, which --verbose lists", doubts - MAX_DOUBTS_LISTED);
}

static int recheck_all(struct recheck *self, struct error *err)
{
	struct session *session = self->session;
	struct settings *settings = &session->settings;
	struct reports reports;

	if (make_directory(self, err) < 0 || set_unkept_apart(self, err) < 0)
		return -1;
	/* The reports then tell that the run is not whole. */
	strings_extend(settings->arena, &settings->run.problems, &self->doubts);
	if (reports_open(&reports, session, err) < 0)
		return -1;
	session_announce(session);
	if (judge_all(self, err) < 0 || reports_close(&reports, session, err) < 0)
		return -1;
	report_unkept(self);
	history_prune(session->history_folder, settings->request.root);
	if (self->doubts.len > 0 || session->suite.problems.len > 0)
		return STATUS_TROUBLE;
	return (int)run_status(&session->totals);
}

int run_recheck(struct session *session, struct error *err)
{
	struct arena *arena = session->settings.arena;
	struct recheck self = { session, .comparer = comparer_new_in(arena),
				.scratch = arena_new() };

	arena_adopt(arena, self.scratch);
	reports_discard(&session->settings);
	session->settings.request.runs_nothing = true;
	return session_load(session, err) < 0 ? -1 : recheck_all(&self, err);
}

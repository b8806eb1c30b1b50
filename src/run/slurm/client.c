#include "run/slurm/client.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/machine.h"
#include "base/utf8.h"
#include "process/environment.h"
#include "process/supervise.h"

/* Each task loads the suite and takes a place in the queue, so more than this must be asked for. */
enum { DEFAULT_MAX_TASKS = 100, LONGEST_PAUSE = 30, COMMAND_TIMEOUT = 120 };

static bool starts_with_any(const char *entry, const char *const *prefixes)
{
	while (*prefixes && !slice_starts_with(slice_of(entry), *prefixes))
		prefixes++;
	return *prefixes;
}

/* Slurm sets only those variables that the new job has a value for.  The rest of an outer
 * allocation's would reach the tasks, and srun there would take them for options. */
static bool describes_outer_job(const char *entry)
{
	static const char *const of_job[] = { "SLURM_", "SLURMD_", "SRUN_DEBUG=",
					      "PMI_",	"PMIX_",   NULL };
	static const char *const of_site[] = { "SLURM_CONF",	  "SLURM_CLUSTERS=", "SLURM_JWT=",
					       "SLURM_MPI_TYPE=", "PMIX_MCA_",	     NULL };

	return getenv("SLURM_JOB_ID") && starts_with_any(entry, of_job) &&
	       !starts_with_any(entry, of_site);
}

/* Our environment, less those and the variables that would narrow or reword the answers. */
static struct strings client_environment(struct arena *arena)
{
	static const char *const of_clients[] = { "SQUEUE_", "SCANCEL_", "SINFO_",
						  "SBATCH_WAIT=", NULL };
	const struct strings all = environment_inherit(arena);
	struct strings kept = { 0 };

	for (size_t i = 0; i < all.len; i++)
		if (!starts_with_any(all.items[i], of_clients) &&
		    !describes_outer_job(all.items[i]))
			strings_add(arena, &kept, all.items[i]);
	return kept;
}

static int ask(const char **answer, struct strings words, struct arena *arena, struct error *err)
{
	const struct strings env = client_environment(arena);
	const struct command command = { words, &env,
					 .timeout = stop_requests() ? 0 : COMMAND_TIMEOUT };
	struct buffer output = { 0 };
	struct buffer errors = { 0 };
	struct outcome outcome;
	const int status = process_capture(&outcome, &command, &output, &errors, err);
	const struct slice complaint = trim(buffer_finish(&errors, arena));

	*answer = buffer_finish(&output, arena).ptr;
	if (status < 0 || outcome_is_success(&outcome))
		return status;
	if (complaint.len > 0)
		return error_set(err, NOWHERE, "%.*s", SLICE_ARG(complaint));
	return error_set(err, NOWHERE, "%s %s", words.items[0], outcome_text(arena, &outcome));
}

static bool says_controller_is_away(const struct error *err)
{
	static const char *const signs[] = { "Unable to contact", "timed out",
					     "Zero Bytes",	  "standby mode",
					     "Connection reset",  "missing socket" };

	for (size_t i = 0; i < ARRAY_LEN(signs); i++)
		if (strstr(err->message, signs[i]))
			return true;
	return false;
}

struct retry {
	double deadline;
	unsigned pause;
};

static struct retry retry_from_now(const struct slurm_options *slurm)
{
	return (struct retry){ clock_seconds() + slurm->patience, 1 };
}

/* Whether to ask again after `err`; if so, the pause has been made. */
static bool wait_for_controller(struct retry *retry, const struct error *err)
{
	const unsigned pause = retry->pause;

	retry->pause = MIN(pause * 2, LONGEST_PAUSE);
	return says_controller_is_away(err) && clock_seconds() <= retry->deadline &&
	       stop_requests() == 0 && sleep(pause) == 0;
}

static int ask_with_retry(const char **answer, struct strings words, struct retry retry,
			  struct arena *arena, struct error *err)
{
	while (ask(answer, words, arena, err) < 0)
		if (!wait_for_controller(&retry, err))
			return -1;
	return 0;
}

static void add_option(struct arena *arena, struct strings *words, const char *name,
		       const char *value)
{
	if (value)
		strings_add(arena, words, arena_printf(arena, "--%s=%s", name, value));
}

/* The value last given to an option among sbatch's further arguments, or NULL.  As for sbatch, a
 * long name may be cut short.  For an option without a value, only NULL or not has a meaning. */
static const char *further_option(const struct slurm_options *slurm, const char *letter,
				  const char *name)
{
	const struct strings *words = &slurm->arguments;
	const char *value = NULL;

	for (size_t i = 0; i < words->len; i++) {
		const char *word = words->items[i];
		const char *next = i + 1 < words->len ? words->items[i + 1] : "";
		const size_t length = strcspn(word, "=");

		if (slice_starts_with(slice_of(word), letter))
			value = word[2] ? word + 2 : next;
		else if (length > 2 && strncmp(word, name, length) == 0)
			value = word[length] ? word + length + 1 : next;
	}
	return value;
}

int slurm_check_options(const struct slurm_options *slurm, struct error *err)
{
	const char *for_all = getenv("SLURM_CLUSTERS");
	const char *option = further_option(slurm, "-M", "--clusters");
	const char *for_sbatch = option ? option : getenv("SBATCH_CLUSTERS");

	if (for_sbatch && !(for_all && strcmp(for_sbatch, for_all) == 0))
		return error_set(err, NOWHERE,
				 "%s would put the job where squeue and scancel do not look; "
				 "name the cluster in SLURM_CLUSTERS instead",
				 option ? "sbatch's --clusters" : "SBATCH_CLUSTERS");
	if (further_option(slurm, "-W", "--wait"))
		return error_set(err, NOWHERE,
				 "leave out sbatch's --wait: ttrun follows the job itself");
	return 0;
}

/* The number after `key` and an equals sign, or SIZE_MAX. */
static size_t setting(const char *config, const char *key)
{
	const char *found = strstr(config, key);
	const char *equals = found ? strchr(found, '=') : NULL;

	return equals ? strtoul(equals + 1, NULL, 10) : SIZE_MAX;
}

/* The one that sbatch will use, or NULL for the cluster's default. */
static const char *chosen_partition(const struct slurm_options *slurm)
{
	const char *further = further_option(slurm, "-p", "--partition");

	if (further)
		return further;
	return slurm->partition ? slurm->partition : getenv("SBATCH_PARTITION");
}

static int partition_cpus(size_t *out, const struct slurm_options *slurm, struct arena *arena,
			  struct error *err)
{
	const char *partition = chosen_partition(slurm);
	struct strings words = strings_split(arena,
					     partition ? "sinfo --noheader --format=%C" :
							 "sinfo --noheader --all --format=%P|%C",
					     " ");
	const char *answer;

	add_option(arena, &words, "partition", partition);
	if (ask_with_retry(&answer, words, retry_from_now(slurm), arena, err) < 0)
		return -1;
	/* A star ends the default partition's name.  The counts are allocated/idle/other/total. */
	const char *starred = strstr(answer, "*|");
	const struct strings counts = strings_split(arena, starred ? starred : answer, "/");

	*out = counts.len > 3 ? strtoul(counts.items[3], NULL, 10) : 0;
	return 0;
}

int slurm_task_limit(size_t *out, const struct slurm_options *slurm, struct arena *arena,
		     struct error *err)
{
	const char *config;
	size_t cpus = 0;

	if (ask_with_retry(&config, strings_split(arena, "scontrol show config", " "),
			   retry_from_now(slurm), arena, err) < 0 ||
	    (!slurm->tasks && partition_cpus(&cpus, slurm, arena, err) < 0))
		return error_set(err, NOWHERE, "cannot use Slurm: %s", err->message);
	const size_t allowed =
		MIN(setting(config, "\nMaxArraySize"), setting(config, "max_array_tasks"));
	const size_t wanted =
		slurm->tasks ? slurm->tasks : MIN(cpus / slurm->cpus, DEFAULT_MAX_TASKS);

	if (allowed == 0)
		return error_set(err, NOWHERE,
				 "this cluster allows no job arrays: its MaxArraySize is 0");
	*out = MIN(MAX(wanted, 1), allowed);
	return 0;
}

/* Set the id of an array for which sbatch gave none, if it is in the queue.  A site may rename a
 * job, but the path of its script is still ours alone. */
static int find_in_queue(struct job_array *array, struct retry retry, struct arena *arena,
			 struct error *err)
{
	struct strings words =
		strings_split(arena, "squeue --noheader --all --states=all --format=%F|%o", " ");
	const char *answer;
	struct slice line, id, script;

	add_option(arena, &words, "user", arena_printf(arena, "%lu", (unsigned long)getuid()));
	if (ask_with_retry(&answer, words, retry, arena, err) < 0)
		return -1;
	for (struct slice rest = slice_of(answer); slice_next_line(&rest, &line);)
		if (slice_cut(slice_chomp(line), '|', &id, &script) &&
		    slice_is(script, array->script))
			array->id = arena_string(arena, id);
	return 0;
}

/* From a line "ID" or "ID;CLUSTER", among whatever a site's wrapper prints; or NULL. */
static const char *submitted_id(const char *answer, struct arena *arena)
{
	const char *found = NULL;
	struct slice line, id, cluster;

	for (struct slice rest = slice_of(answer); slice_next_line(&rest, &line);) {
		slice_cut(slice_chomp(line), ';', &id, &cluster);
		if (id.len > 0 && strspn(id.ptr, "0123456789") == id.len)
			found = arena_string(arena, id);
	}
	return found;
}

static struct strings sbatch_words(struct arena *arena, const struct job_array *array,
				   const struct slurm_options *slurm)
{
	/* A requeued task starts its list again, whereas we submit only what is left of it. */
	struct strings words =
		strings_split(arena, "sbatch --parsable --export=ALL --no-requeue --ntasks=1", " ");

	add_option(arena, &words, "cpus-per-task", arena_printf(arena, "%u", slurm->cpus));
	add_option(arena, &words, "partition", slurm->partition);
	add_option(arena, &words, "time", slurm->time);
	add_option(arena, &words, "mem", slurm->memory);
	add_option(arena, &words, "account", slurm->account);
	strings_extend(arena, &words, &slurm->arguments);
	add_option(arena, &words, "job-name", array->name);
	add_option(arena, &words, "array", arena_printf(arena, "0-%zu", array->tasks - 1));
	add_option(arena, &words, "output", "/dev/null");
	strings_add(arena, &words, array->script);
	return words;
}

int slurm_submit(struct job_array *array, const struct slurm_options *slurm, struct arena *arena,
		 struct error *err)
{
	struct retry retry = retry_from_now(slurm);
	const char *answer;

	while (ask(&answer, sbatch_words(arena, array, slurm), arena, err) < 0) {
		/* It may be only the reply that was lost. */
		if (!wait_for_controller(&retry, err) ||
		    find_in_queue(array, retry, arena, err) < 0)
			return error_set(err, NOWHERE, "Slurm did not take the job: %s",
					 err->message);
		if (array->id)
			return 0;
	}
	array->id = submitted_id(answer, arena);
	if (!array->id && find_in_queue(array, retry, arena, err) < 0)
		return -1;
	return array->id ?
		       0 :
		       error_set(err, NOWHERE, "sbatch gave no job id, and squeue shows no job");
}

static void read_task(struct array_state *state, size_t count, const char *line,
		      struct arena *arena)
{
	static const char *const endings[] = { "COMPLETED",	"CANCELLED", "FAILED",
					       "TIMEOUT",	"NODE_FAIL", "BOOT_FAIL",
					       "OUT_OF_MEMORY", "PREEMPTED", "DEADLINE",
					       "REVOKED",	NULL };
	static const char *const usual[] = { "None", "Resources", "Priority", "BeginTime", NULL };
	const struct strings fields = strings_split(arena, line, "|");

	if (fields.len < 4)
		return;
	char *end;
	const size_t task = strtoul(fields.items[0], &end, 10);
	const bool has_ended = slice_is_among(slice_of(fields.items[1]), endings);

	/* Tasks cancelled while they wait may have no line, or share one that says "N/A". */
	if (*end == '\0' && task < count)
		state->endings[task] = has_ended ? fields.items[1] : NULL;
	/* A task on a lost node can be COMPLETING for ever. */
	state->unended += !has_ended && strcmp(fields.items[1], "COMPLETING") != 0;
	if (strcmp(fields.items[1], "PENDING") != 0 ||
	    slice_is_among(slice_of(fields.items[2]), usual))
		return;
	strings_add(arena, &state->wait_reasons, fields.items[2]);
	/* Given several partitions, the reason may hold for only one of them. */
	state->too_long +=
		strcmp(fields.items[2], "PartitionTimeLimit") == 0 && !strchr(fields.items[3], ',');
}

int slurm_look(struct array_state *state, const struct job_array *array, struct arena *arena,
	       struct error *err)
{
	struct strings words = strings_split(
		arena, "squeue --noheader --all --array --states=all --format=%K|%T|%r|%P", " ");
	const char *answer;

	add_option(arena, &words, "jobs", array->id);
	/* Slurm forgets a job some minutes after its end. */
	if (ask(&answer, words, arena, err) < 0 && !strstr(err->message, "Invalid job id"))
		return -1;
	const struct strings lines = strings_split(arena, answer, "\n");

	*state = (struct array_state){ .endings = state->endings };
	for (size_t i = 0; i < lines.len; i++)
		read_task(state, array->tasks, lines.items[i], arena);
	return 0;
}

void slurm_cancel(struct job_array *array, struct arena *arena)
{
	struct strings words = strings_split(arena, "scancel --quiet", " ");
	const char *answer;
	struct error err;

	if (!array->id && find_in_queue(array, (struct retry){ 0 }, arena, &err) < 0)
		warning(NOWHERE, "%s; a job that runs %s may be in the queue", err.message,
			array->script);
	if (!array->id)
		return;
	strings_add(arena, &words, array->id);
	if (ask(&answer, words, arena, &err) < 0)
		warning(NOWHERE, "%s; try 'scancel %s'", err.message, array->id);
}

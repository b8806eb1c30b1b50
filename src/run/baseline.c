#include "run/baseline.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/stamp.h"
#include "base/write.h"
#include "compare/mask.h"
#include "config/ini.h"
#include "format/standard.h"
#include "format/suite.h"
#include "model/history.h"
#include "model/record_fields.h"

enum { MIN_REMEMBERED_PROGRAM = 16 << 10 };

/* A file in the sandbox is replaced.  Any other is the user's, so it gets a masked copy. */
static const char *masked_place(const struct trial *trial, const struct output *output)
{
	struct arena *arena = trial->arena;

	if (trial->sandbox && !trial->earlier &&
	    path_below(path_real(arena, trial->sandbox), path_real(arena, output->actual)))
		return output->actual;
	return arena_printf(
		arena, "%s/ttkit-masked-%016" PRIx64, trial->run->directory,
		hash_more(hash_bytes(slice_of(trial->test->id)), slice_of(output->actual)));
}

/* Its difference would show the secret, perhaps in parts that could not be recognized later. */
static void refuse_output(struct trial *trial, struct output *output, const char *secret_name)
{
	const struct comparison request = { &output->spec,
					    { output->standard },
					    { output->actual } };
	struct error no_difference;

	output->destination = NULL;
	output->refusal = unmasked_refusal(secret_name, trial->arena);
	for (size_t i = 0; i < trial->result.findings.len; i++) {
		struct finding *finding = trial->result.findings.items[i];
		struct difference *masked = ARENA_NEW(trial->arena, struct difference);

		if (finding->output == output && finding->difference)
			finding->difference = compare(masked, trial->comparer, &request,
						      trial->arena, &no_difference) < 0 ?
						      NULL :
						      masked;
	}
}

static int mask_output(struct trial *trial, struct output *output, struct error *err)
{
	struct arena *arena = trial->arena;
	struct side file = { output->actual };
	struct slice standard = { 0 };
	struct masked masked;

	if (file_view(&file.text, file.path, arena, err) < 0 ||
	    (output->standard && file_view(&standard, output->standard, arena, err) < 0) ||
	    mask_text(&masked, trial->comparer, &output->spec, known_secrets(), file, standard,
		      arena, err) < 0)
		return -1;
	if (masked.text.ptr == file.text.ptr)
		return 0;
	const char *place = masked_place(trial, output);

	if (file_replace_unsynced(place, masked.text, err) < 0)
		return -1;
	output->actual = place;
	if (masked.unmasked_name)
		refuse_output(trial, output, masked.unmasked_name);
	return 0;
}

/* What the runner itself has written of a program's output, where no check compared it. */
static void mask_log(const struct trial *trial, const struct stream *stream)
{
	struct buffer masked = { 0 };
	struct error left_as_it_is;
	struct slice text;

	if (stream->kind != STREAM_FILE || !trial->sandbox || trial->earlier ||
	    !path_below(trial->sandbox, stream->path) || is_link(stream->path))
		return;
	for (size_t i = 0; i < trial->compared.len; i++)
		if (trial->compared.items[i]->actual &&
		    strcmp(trial->compared.items[i]->actual, stream->path) == 0)
			return;
	if (file_view_regular(&text, stream->path, trial->arena, &left_as_it_is) == 0 &&
	    secrets_find(known_secrets(), text))
		file_replace_unsynced(stream->path, secrets_mask(known_secrets(), text, &masked),
				      &left_as_it_is);
	buffer_release(&masked);
}

void trial_mask_outputs(struct trial *trial)
{
	if (!trial->run->directory)
		return;
	for (size_t i = 0; known_secrets()->len > 0 && i < trial->steps_run; i++) {
		mask_log(trial, &trial->plan.steps.items[i].command.output);
		mask_log(trial, &trial->plan.steps.items[i].command.errors);
	}
	for (size_t i = 0; i < trial->compared.len; i++) {
		struct output *output = trial->compared.items[i];
		struct error err;

		if ((known_secrets()->len > 0 || spec_count_masks(&output->spec) > 0) &&
		    output->actual && is_regular_file(output->actual) &&
		    mask_output(trial, output, &err) < 0) {
			output->destination = NULL;
			output->refusal =
				arena_printf(trial->arena, "could not be masked: %s", err.message);
		}
	}
}

static uint64_t hash_number(uint64_t earlier, uint64_t number)
{
	return hash_more(earlier, BYTES_OF(number));
}

/* Reading a large file once more would slow down a pass, so its size and time stand for it. */
static uint64_t file_fingerprint(const char *path)
{
	struct stat about;

	if (stat(path, &about) < 0 || !S_ISREG(about.st_mode))
		return 0;
	if (about.st_size <= MAX_HASHED_STANDARD)
		return content_hash(path);
	return hash_number(hash_number((uint64_t)about.st_size, (uint64_t)about.st_mtim.tv_sec),
			   (uint64_t)about.st_mtim.tv_nsec);
}

static uint64_t standard_fingerprint(const struct trial *trial, const char *path)
{
	for (size_t i = 0; i < trial->compared.len; i++) {
		const struct output *output = trial->compared.items[i];

		if (output->state == OUTPUT_SAME && !trial->run->keeps_all &&
		    output->standard_hash && strcmp(output->standard, path) == 0)
			return output->standard_hash;
	}
	return file_fingerprint(path);
}

uint64_t baseline_standards(const struct trial *trial)
{
	const struct strings *standards = &trial->plan.standards;
	uint64_t hash = 1;

	/* The order counts, since two standards may change places. */
	for (size_t i = 0; i < standards->len; i++)
		hash = hash_more(
			hash_number(hash, standard_fingerprint(trial, standards->items[i])),
			slice_of(path_base(standards->items[i])));
	return hash;
}

/* The files outside the sandbox that a plan starts, names in a command, or takes as input. */
static struct strings program_files(const struct trial *trial)
{
	const struct plan *plan = &trial->plan;
	struct strings named = { 0 }, files = { 0 };

	for (size_t i = 0; i < plan->steps.len; i++) {
		const struct command *command = &plan->steps.items[i].command;
		const char *program =
			command->argv.len ? process_find(trial->arena, command) : NULL;

		for (size_t j = 0; j < command->argv.len; j++)
			strings_add(
				trial->arena, &named,
				path_join(trial->arena, command->folder ? command->folder : "",
					  j == 0 && program ? program : command->argv.items[j]));
		if (command->input.kind == STREAM_FILE)
			strings_add(trial->arena, &named, command->input.path);
	}
	for (size_t i = 0; i < plan->placements.len; i++)
		if (plan->placements.items[i].source)
			strings_add(trial->arena, &named, plan->placements.items[i].source);
	for (size_t i = 0; i < named.len; i++)
		if (!(trial->sandbox &&
		      slice_starts_with(slice_of(named.items[i]), trial->sandbox)) &&
		    !strings_contain(&plan->standards, named.items[i]))
			strings_add(trial->arena, &files, named.items[i]);
	return files;
}

/* Many tests start one program, which a process so reads only once. */
static uint64_t program_fingerprint(const char *path)
{
	static struct stat last;
	static uint64_t fingerprint;
	struct stat about;

	if (stat(path, &about) < 0 || !(about.st_mode & S_IXUSR) ||
	    about.st_size < MIN_REMEMBERED_PROGRAM)
		return file_fingerprint(path);
	if (about.st_ino != last.st_ino || about.st_dev != last.st_dev ||
	    about.st_size != last.st_size ||
	    memcmp(&about.st_ctim, &last.st_ctim, sizeof(last.st_ctim)) != 0)
		fingerprint = file_fingerprint(path);
	last = about;
	return fingerprint;
}

static uint64_t baseline_program(const struct trial *trial)
{
	const struct strings files = program_files(trial);
	struct buffer scratch = { 0 };
	uint64_t hash = 1;

	for (size_t i = 0; i < files.len; i++)
		hash = hash_number(hash, program_fingerprint(files.items[i]));
	for (size_t i = 0; i < trial->plan.steps.len; i++) {
		const struct strings *words = &trial->plan.steps.items[i].command.argv;

		/* Words that name the run directory differ from run to run. */
		for (size_t j = 1; j < words->len; j++)
			if (!strstr(words->items[j], trial->run->directory))
				hash = hash_more(hash,
						 secrets_mask(known_secrets(),
							      slice_of(words->items[j]), &scratch));
	}
	buffer_release(&scratch);
	return hash;
}

uint64_t baseline_checks(const struct trial *trial, bool keeps_outputs)
{
	const struct plan *plan = &trial->plan;
	const struct test_case *test = trial->test;
	uint64_t sum = 1;

	for (size_t i = 0; i < plan->steps.len; i++) {
		const struct step *step = &plan->steps.items[i];

		sum += step->expect == EXPECT_STATUS ? (uint64_t)step->status : 0;
		sum += step->skip_status ? hash_number(1, (uint64_t)step->skip_status) : 0;
		sum += step->command.errors.kind == STREAM_STDOUT ? hash_number(2, i) : 0;
		sum += step->check ? step->check->settings_hash : 0;
	}
	for (size_t i = 0; i < plan->checks.len; i++) {
		const struct check *check = &plan->checks.items[i];

		if (check->settings_hash && !(keeps_outputs && check->type->only_reads))
			sum += check->settings_hash;
	}
	/* Such a test is judged by more than specs, so any edit of its files may be stricter. */
	if (!keeps_outputs && test->at.file &&
	    ((test->needs && test->needs->members.len) ||
	     !suite_format_named(test->format)->list_standards))
		sum += file_fingerprint(path_join(trial->arena, trial->run->root, test->at.file)) +
		       file_fingerprint(path_join(trial->arena, trial->run->root, INI_NAME));
	return sum;
}

struct output *baseline_spec(const struct output *output, struct arena *arena)
{
	const struct rule_texts *rules = &output->spec.filter.run_dependent;
	struct output *plain = ARENA_NEW(arena, struct output);

	*plain = (struct output){ .name = output->name, .spec = output->spec };
	plain->spec.filter.test_path = NULL;
	if (spec_count_masks(&output->spec) == 0)
		return plain;
	plain->spec.filter.run_dependent = (struct rule_texts){ 0 };
	for (size_t i = 0; i < rules->len; i++)
		VEC_PUSH(arena, &plain->spec.filter.run_dependent,
			 (struct rule_text){ rules->items[i].mask ? rules->items[i].mask :
								    rules->items[i].text,
					     rules->items[i].at });
	return plain;
}

/* They are written as the outputs of a result, and tests with equal specs share the file. */
static const char *store_specs(const struct trial *trial)
{
	const struct record record = { .directory = trial->run->directory,
				       .root = trial->run->root };
	struct result holder = { .id = "", .format = "" };
	struct buffer line = { 0 };
	struct error unwritten;
	uint64_t hash = 0;

	for (size_t i = 0; i < trial->compared.len; i++) {
		const struct output *plain = baseline_spec(trial->compared.items[i], trial->arena);

		VEC_PUSH(trial->arena, &holder.outputs, plain);
		hash = hash_number(hash, codec_hash(plain, output_fields));
	}
	const char *path =
		arena_printf(trial->arena, "%s/ttkit-specs-%016" PRIx64, record.directory, hash);

	if (!file_exists(path)) {
		record_encode(&line, &record, &holder);
		file_replace_unsynced(path, buffer_slice(&line), &unwritten);
		buffer_release(&line);
	}
	return path;
}

struct outputs baseline_read_specs(const struct result *result, struct arena *arena)
{
	struct result *holder;
	struct error unread;
	struct slice line;

	if (!result->baseline.specs ||
	    file_view(&line, result->baseline.specs, arena, &unread) < 0 ||
	    record_decode(&holder, result->run, line, arena, &unread) < 0)
		return (struct outputs){ 0 };
	return holder->outputs;
}

void baseline_note(struct trial *trial, bool keeps_outputs)
{
	struct baseline *baseline = &trial->result.baseline;

	if (!trial->run->directory || !trial->outcomes)
		return;
	baseline->checks = baseline_checks(trial, keeps_outputs);
	baseline->standards = baseline_standards(trial);
	if (!keeps_outputs) {
		baseline->limits = trial->plan.limits;
		baseline->specs = trial->compared.len ? store_specs(trial) : NULL;
		return;
	}
	baseline->program = baseline_program(trial);
	for (size_t i = 0; i < trial->compared.len; i++) {
		const struct output *output = trial->compared.items[i];

		VEC_PUSH(trial->arena, &baseline->kept,
			 (struct kept_output){ output->name, output->actual,
					       output->actual ? content_hash(output->actual) : 0,
					       spec_count_masks(&output->spec) });
	}
}

bool baseline_has_other_program(const struct trial *trial)
{
	const struct result *earlier = trial->earlier;

	if (earlier->baseline.program)
		return earlier->baseline.program != baseline_program(trial);
	/* The first records of format 1 have no baseline, so the files' times must tell. */
	const struct strings files = program_files(trial);
	struct stat about;

	for (size_t i = 0; i < files.len; i++)
		if (stat(files.items[i], &about) == 0 && S_ISREG(about.st_mode) &&
		    (double)about.st_mtim.tv_sec + (double)about.st_mtim.tv_nsec / 1e9 >
			    earlier->run_started)
			return true;
	return false;
}

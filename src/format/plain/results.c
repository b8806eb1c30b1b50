#include "format/plain/results.h"

#include <sys/stat.h>

#include "base/compression.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/stamp.h"
#include "format/plain/inputs.h"
#include "format/rules_file.h"
#include "format/standard.h"

struct stored_file {
	const char *name; /* of its output */
	const char *destination;
	const char *standard; /* NULL if it does not exist */
	struct strings alternatives;
};

/* One pair of `compare`. */
struct result_pair {
	const char *name, *actual, *standard;
	bool is_stored_as_folder;
	struct stat about_standard; /* all zero if there is none */
	struct {
		VEC_OF(struct stored_file);
	} stored; /* as they were before the program ran */

	struct strings old_files; /* of the result, if the sandbox had it at the start */
	struct file_stamp *old_stamps;
};

struct result_pairs {
	VEC_OF(struct result_pair);
	const struct strings *env;
};

/* Add the path below `top` of all but the folders, which are entered unless they are linked. */
static int list_files(struct strings *out, const char *top, const char *below, struct arena *arena,
		      struct error *err)
{
	struct entries entries;

	if (folder_list(&entries, path_join(arena, top, below), arena, err) < 0)
		return -1;
	for (size_t i = 0; i < entries.len; i++) {
		const char *path = path_join(arena, below, entries.items[i].name);

		if (slice_starts_with(slice_of(path), STREAM_PREFIX))
			continue;
		if (entries.items[i].kind != ENTRY_FOLDER)
			strings_add(arena, out, path);
		else if (list_files(out, top, path, arena, err) < 0)
			return -1;
	}
	return 0;
}

static int add_stored(struct result_pair *pair, const char *name, const char *destination,
		      const char *standard, struct trial *trial, struct error *err)
{
	const struct plain_test *test = trial->test->source;
	struct arena *arena = trial->arena;
	const char *folder = path_folder(arena, destination),
		   *base = without_compression_suffix(path_base(destination), arena);
	struct stored_file stored = { name, standard ? standard : destination, standard };
	struct entries longer;

	if (listing_find(&longer, &test->suite->listings, folder,
			 arena_printf(arena, "%s" ALTERNATIVE_MARK, base), err) < 0)
		return -1;
	for (size_t i = 0; i < longer.len; i++)
		if (is_alternative_ending(
			    without_compression_suffix(longer.items[i].name + strlen(base), arena)))
			strings_add(arena, &stored.alternatives,
				    path_join(arena, folder, longer.items[i].name));
	VEC_PUSH(arena, &pair->stored, stored);
	return 0;
}

/* A test of an unpacker has the input X.gz and the standard X, and approval must not mix them up.
 */
static const char *other_form(const char *absent, const struct trial *trial)
{
	const char *found = standard_find(trial->arena, absent);

	return found && strcmp(found, trial->test->at.file) != 0 ? found : NULL;
}

static int find_stored(struct result_pair *pair, struct trial *trial, struct error *err)
{
	struct arena *arena = trial->arena;
	struct strings files = { 0 };
	const bool exists = stat(pair->standard, &pair->about_standard) == 0;

	pair->is_stored_as_folder = exists && S_ISDIR(pair->about_standard.st_mode);
	if (exists && !pair->is_stored_as_folder && !S_ISREG(pair->about_standard.st_mode))
		return error_set(err, IN_FILE(pair->standard),
				 "a standard must be a regular file or a folder");
	if (!pair->is_stored_as_folder)
		return add_stored(pair, pair->name, pair->standard,
				  exists ? pair->standard : other_form(pair->standard, trial),
				  trial, err);
	if (list_files(&files, pair->standard, "", arena, err) < 0)
		return -1;
	for (size_t i = 0; i < files.len; i++) {
		const char *name = without_compression_suffix(files.items[i], arena);
		const char *path = path_join(arena, pair->standard, files.items[i]);

		if (!is_alternative_ending(path_suffix(name)) &&
		    add_stored(pair, path_join(arena, pair->name, name), path, path, trial, err) <
			    0)
			return -1;
	}
	return 0;
}

static int find_pairs(struct result_pairs *out, struct trial *trial, struct error *err)
{
	const struct plain_test *test = trial->test->source;

	for (size_t i = 0; i < test->results.len; i++) {
		const char *name = test->results.items[i];
		struct result_pair pair = { name, plain_result_path(trial, name),
					    test->standards.items[i] };

		if (find_stored(&pair, trial, err) < 0)
			return -1;
		VEC_PUSH(trial->arena, out, pair);
	}
	return 0;
}

static struct output *describe(const struct stored_file *stored, const struct strings *env,
			       struct trial *trial, struct error *err)
{
	const struct plain_test *test = trial->test->source;
	struct output *output = ARENA_NEW(trial->arena, struct output);

	*output = (struct output){ .name = stored->name,
				   .standard = stored->standard,
				   .destination = stored->destination };
	if (rules_file_describe(output,
				config_for_test(test->suite->rules, test->test.id, trial->arena),
				env, trial->arena, err) < 0)
		return NULL;
	output->spec.filter.test_path = test->test.sandbox;
	return output;
}

int plain_list_standards(struct outputs *out, struct trial *trial, const struct strings *env,
			 struct error *err)
{
	struct result_pairs pairs = { 0 };

	if (find_pairs(&pairs, trial, err) < 0)
		return -1;
	for (size_t i = 0; i < pairs.len; i++) {
		for (size_t j = 0; j < pairs.items[i].stored.len; j++) {
			const struct output *output =
				describe(&pairs.items[i].stored.items[j], env, trial, err);

			if (!output)
				return -1;
			if (output->standard)
				VEC_PUSH(trial->arena, out, output);
		}
	}
	return 0;
}

static int refuse_link(const char *name, struct error *err)
{
	return error_set(err, NOWHERE, "the result '%s' is a link to its own standard", name);
}

static int check_actual(const struct output *output, struct error *err)
{
	struct stat about;

	if (lstat(output->actual, &about) == 0 && S_ISREG(about.st_mode))
		return 0;
	if (!is_regular_file(output->actual))
		return error_set(err, NOWHERE, "the result '%s' is not a regular file",
				 output->name);
	if (output->standard && paths_meet(output->actual, output->standard))
		return refuse_link(output->name, err);
	return 0;
}

/* `actual` is NULL for a file that is missing from a folder.  `extent` is NULL outside a folder. */
static int compare_file(enum compared_extent *extent, const struct stored_file *stored,
			const char *actual, struct trial *trial, struct error *err)
{
	const struct result_pairs *pairs = trial->check->data;
	struct output *output = describe(stored, pairs->env, trial, err);

	if (!output)
		return -1;
	output->actual = actual;
	if (actual && check_actual(output, err) < 0)
		return -1;
	if (trial->run->has_no_standards)
		output->standard = NULL;
	const struct strings *alternatives = output->standard ? &stored->alternatives : NULL;

	return extent ? standard_check_among(extent, trial, output, alternatives, err) :
			standard_check(trial, output, alternatives, err);
}

struct folder_comparison {
	const struct result_pair *pair;
	struct map stored, used; /* by the paths of the standards */
	enum compared_extent extent;
};

static int compare_written(struct folder_comparison *self, const char *below, struct trial *trial,
			   struct error *err)
{
	const struct result_pair *pair = self->pair;
	struct arena *arena = trial->arena;
	struct stored_file file = { .destination = path_join(arena, pair->standard, below) };
	const char *standard = standard_find(arena, file.destination);
	const struct stored_file *known =
		standard ? map_get(&self->stored, slice_of(standard)) : NULL;

	if (standard && !known)
		return error_set(
			err, IN_FILE(standard),
			"this was no standard when the test started, so it proves nothing");
	if (known) {
		file = *known;
		map_add(arena, &self->used, slice_of(standard));
	}
	file.name = path_join(arena, pair->name, below);
	return compare_file(&self->extent, &file, path_join(arena, pair->actual, below), trial,
			    err);
}

static int compare_folder(const struct result_pair *pair, struct trial *trial, struct error *err)
{
	const size_t stored_count = pair->is_stored_as_folder ? pair->stored.len : 0;
	struct folder_comparison self = { pair, .extent = COMPARED_ONLY_EMPTY };
	struct strings files = { 0 };

	if (list_files(&files, pair->actual, "", trial->arena, err) < 0)
		return -1;
	if (files.len == 0) {
		trial_find(trial, VERDICT_FAIL, "%s holds no file", pair->name)->name = pair->name;
		return 0;
	}
	for (size_t i = 0; i < stored_count; i++)
		map_put(trial->arena, &self.stored, slice_of(pair->stored.items[i].destination),
			&pair->stored.items[i]);
	for (size_t i = 0; i < files.len; i++)
		if (compare_written(&self, files.items[i], trial, err) < 0)
			return -1;
	for (size_t i = 0; !trial->run->has_no_standards && i < stored_count; i++) {
		const struct stored_file *stored = &pair->stored.items[i];

		if (!map_get(&self.used, slice_of(stored->destination)) &&
		    compare_file(&self.extent, stored, NULL, trial, err) < 0)
			return -1;
	}
	if (self.extent == COMPARED_NOTHING_LEFT)
		return error_set(err, IN_FILE(pair->standard),
				 "the rules leave nothing of these standards, so %s is not checked",
				 pair->name);
	return 0;
}

/* A result that the settings name must be there.  Approval could only delete its standard, and so
 * this failure has no output. */
static int compare_pair(const struct result_pair *pair, struct trial *trial, struct error *err)
{
	struct stat about;
	const bool exists = stat(pair->actual, &about) == 0;
	const bool is_folder = exists && S_ISDIR(about.st_mode);
	const bool has_standard = pair->is_stored_as_folder || pair->stored.items[0].standard;

	if (!has_standard && trial->plan.expected_failure && !trial->run->has_no_standards)
		return error_set(
			err, IN_FILE(pair->standard),
			"does not exist, so nothing was compared; xfail does not excuse that");
	if (exists && about.st_ino == pair->about_standard.st_ino &&
	    about.st_dev == pair->about_standard.st_dev)
		return refuse_link(pair->name, err);
	if (!exists)
		trial_find(trial, VERDICT_FAIL, "%s is missing", pair->name)->name = pair->name;
	else if (has_standard && is_folder != pair->is_stored_as_folder)
		trial_find(trial, VERDICT_FAIL, "%s is %s folder, unlike its standard", pair->name,
			   is_folder ? "a" : "no")
			->name = pair->name;
	else if (is_folder)
		return compare_folder(pair, trial, err);
	else
		return compare_file(NULL, &pair->stored.items[0], pair->actual, trial, err);
	return 0;
}

static int compare_pairs(const struct check *check, struct trial *trial, struct error *err)
{
	const struct result_pairs *pairs = check->data;

	/* An old result must not be offered for approval. */
	if (trial_verdict(trial) >= VERDICT_FAIL)
		return 0;
	for (size_t i = 0; i < pairs->len; i++)
		if (compare_pair(&pairs->items[i], trial, err) < 0)
			trial_find(trial, VERDICT_BROKEN, "%s", err->message)->name =
				pairs->items[i].name;
	return 0;
}

static int files_of_result(struct strings *out, const struct result_pair *pair, struct arena *arena,
			   struct error *err)
{
	struct stat about;

	if (stat(pair->actual, &about) < 0)
		return 0;
	if (!S_ISDIR(about.st_mode))
		strings_add(arena, out, pair->actual);
	else if (list_files(out, pair->actual, "", arena, err) < 0)
		return -1;
	for (size_t i = 0; i < out->len; i++)
		out->items[i] = path_join(arena, pair->actual, out->items[i]);
	return 0;
}

/* The input itself may be a result that needs no change, as for a formatter. */
static int stamp_old_results(const struct check *check, struct trial *trial, struct error *err)
{
	const struct plain_test *test = trial->test->source;
	const struct result_pairs *pairs = check->data;

	for (size_t i = 0; i < pairs->len; i++) {
		struct result_pair *pair = &pairs->items[i];

		if (is_stream_name(pair->name) || strcmp(pair->name, test->file) == 0)
			continue;
		if (files_of_result(&pair->old_files, pair, trial->arena, err) < 0)
			return -1;
		pair->old_stamps =
			ARENA_ARRAY(trial->arena, struct file_stamp, pair->old_files.len);
		for (size_t j = 0; j < pair->old_files.len; j++)
			pair->old_stamps[j] = file_stamp(pair->old_files.items[j]);
	}
	return 0;
}

/* In a result folder, these are the input itself, and what a continued test wrote in this run. */
static bool may_stay_unwritten(const char *name, const struct trial *trial)
{
	const struct plain_test *test = trial->test->source;

	if (test->is_folder ?
		    strings_contain(&test->results, ".") &&
			    file_exists(path_join(trial->arena, test->test.at.file, name)) :
		    strcmp(name, test->file) == 0)
		return true;
	return test->predecessor && !plain_is_copied_input(trial, name);
}

static void refuse_old_result(const struct result_pair *pair, const char *name, struct trial *trial)
{
	trial_find(trial, VERDICT_FAIL,
		   "%s was there at the start, and the program did not write it", name)
		->name = pair->name;
}

static int refuse_old_results(const struct check *check, struct trial *trial, struct error *err)
{
	const struct result_pairs *pairs = check->data;
	struct arena *arena = trial->arena;

	for (size_t i = 0; i < pairs->len; i++) {
		const struct result_pair *pair = &pairs->items[i];
		struct strings files = { 0 };
		const char *stale = NULL;

		if (pair->old_files.len == 0)
			continue;
		if (files_of_result(&files, pair, arena, err) < 0)
			return -1;
		bool is_written = files.len != pair->old_files.len;

		for (size_t j = 0; j < pair->old_files.len; j++) {
			const char *path = pair->old_files.items[j];
			const char *name =
				path_relative(arena, trial->sandbox, path_clean(arena, path));

			if (file_has_changed(path, &pair->old_stamps[j]))
				is_written = true;
			else if (!stale && !may_stay_unwritten(name, trial))
				stale = name;
		}
		if (!is_written || stale)
			refuse_old_result(pair, is_written ? stale : pair->name, trial);
	}
	return 0;
}

int plain_plan_checks(struct trial *trial, const struct strings *env, struct error *err)
{
	static const struct check_type freshness = { .run = refuse_old_results,
						     .prepare = stamp_old_results };
	static const struct check_type comparison = { .run = compare_pairs, .only_reads = true };
	struct arena *arena = trial->arena;
	const struct plain_test *test = trial->test->source;
	struct result_pairs *pairs = ARENA_NEW(arena, struct result_pairs);

	pairs->env = env;
	if (find_pairs(pairs, trial, err) < 0)
		return -1;
	for (size_t i = 0; i < pairs->len; i++) {
		for (size_t j = 0; j < pairs->items[i].stored.len; j++) {
			const struct stored_file *stored = &pairs->items[i].stored.items[j];

			strings_add(arena, &trial->plan.standards, stored->destination);
			strings_extend(arena, &trial->plan.standards, &stored->alternatives);
		}
	}
	VEC_PUSH(arena, &trial->plan.checks,
		 (struct check){ &freshness, "results", .data = pairs,
				 .settings_hash = hash_bytes(
					 slice_of(strings_join(arena, &test->results, "\n"))) });
	VEC_PUSH(arena, &trial->plan.checks,
		 (struct check){ &comparison, "results", .data = pairs });
	return 0;
}

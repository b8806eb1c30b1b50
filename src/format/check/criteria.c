#include "format/check/criteria.h"

#include <sys/stat.h>

#include "base/hash.h"
#include "base/path.h"
#include "compare/spec.h"
#include "format/check/checks/freshness.h"

static uint64_t hash_text(uint64_t hash, const char *text)
{
	return hash_more(hash, slice_of(text ? text : ""));
}

uint64_t command_settings_hash(const struct check_command *command)
{
	const struct expected_output *output = &command->output;
	const double numbers[] = { command->shall_fail, output->kind, output->value,
				   output->criterion };
	uint64_t hash = hash_text(hash_more(0, BYTES_OF(numbers)), output->pattern);

	for (size_t i = 0; i < output->lines.len; i++)
		hash = hash_text(hash, output->lines.items[i]);
	return hash;
}

static uint64_t hash_column(uint64_t hash, struct column_ref column)
{
	return hash_text(hash_more(hash, BYTES_OF(column.number)), column.text);
}

static uint64_t hash_stamp(uint64_t hash, const char *path)
{
	struct stat about;

	if (stat(path, &about) < 0)
		return hash;
	return hash_more(hash_more(hash, BYTES_OF(about.st_size)), BYTES_OF(about.st_mtim));
}

static uint64_t hash_comparison(uint64_t hash, const struct column_comparison *comparison)
{
	const struct sampling *sampling = &comparison->sampling;
	const unsigned choices[] = { comparison->criterion.type, sampling->interpolates,
				     sampling->method, sampling->allows_fewer_results };

	hash = hash_column(hash_more(hash, BYTES_OF(choices)), sampling->abscissa);
	if (comparison->conversion)
		hash = hash_text(hash, comparison->conversion->through);
	for (int side = 0; side < SIDE_COUNT; side++)
		hash = hash_column(hash_text(hash, comparison->files[side]),
				   comparison->columns[side]);
	return hash;
}

uint64_t comparisons_settings_hash(const struct column_comparisons *comparisons, struct plan *plan,
				   struct arena *arena)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < comparisons->len; i++) {
		const struct column_comparison *comparison = &comparisons->items[i];
		const char *const *files = comparison->files;
		const bool has_named = is_named_as_reference(files[RESULTS]) ||
				       is_named_as_reference(files[REFERENCE]);

		hash = hash_comparison(hash, comparison);
		VEC_PUSH(arena, &plan->limits, comparison->criterion.precision);
		VEC_PUSH(arena, &plan->limits, comparison->criterion.second_precision);
		/* The plan's standards have only what is named as a reference, beside commands. */
		for (int side = 0; side < SIDE_COUNT; side++)
			if (plan->steps.len == 0 || (!has_named && side == REFERENCE))
				hash = hash_stamp(
					hash, path_join(arena, comparisons->folder, files[side]));
	}
	return hash;
}

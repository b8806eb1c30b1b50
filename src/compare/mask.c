#include "compare/mask.h"

#include "base/unpack.h"
#include "compare/binary.h"
#include "compare/comparer.h"
#include "compare/sides.h"
#include "table/read.h"

#define UNMASKED_START "holds the value of $"

struct masking {
	struct comparer *comparer;
	struct arena *arena;
	struct error *err;
};

size_t spec_count_masks(const struct compare_spec *spec)
{
	size_t count = 0;

	for (size_t i = 0; i < spec->filter.run_dependent.len; i++)
		count += spec->filter.run_dependent.items[i].mask != NULL;
	return count;
}

/* `text` after the run-dependent rules, or after the masks among them. */
static int apply_rules(struct slice *out, const struct masking *self,
		       const struct compare_spec *spec, bool only_masks, struct slice text)
{
	const struct rule_texts *rules = &spec->filter.run_dependent;
	struct filter_spec chosen = { .test_path = spec->filter.test_path };
	const struct filter *filter;

	for (size_t i = 0; i < rules->len; i++)
		if (!only_masks || rules->items[i].mask)
			VEC_PUSH(self->arena, &chosen.run_dependent, rules->items[i]);
	if (comparer_filter(&filter, self->comparer, &chosen, self->err) < 0)
		return -1;
	return filter_run_dependent(out, filter, text, self->arena, self->err);
}

static struct secrets secrets_absent_from(const struct secrets *known, struct slice text,
					  struct arena *arena)
{
	struct secrets absent = { 0 };

	for (size_t i = 0; i < known->len; i++)
		if (!slice_find(text, slice_of(known->items[i].value)))
			VEC_PUSH(arena, &absent, known->items[i]);
	return absent;
}

static struct slice without_secrets(const struct secrets *secrets, struct slice text,
				    struct arena *arena)
{
	struct buffer masked = { 0 };

	if (!secrets_find(secrets, text))
		return text;
	secrets_mask(secrets, text, &masked);
	return buffer_finish(&masked, arena);
}

static bool compares_alike(const struct masking *self, const struct compare_spec *spec,
			   struct slice masked, struct side file)
{
	const struct comparison request = { .spec = spec,
					    .standard = { file.path, masked },
					    .actual = file,
					    .verdict_only = true,
					    .rules_may_be_idle = true };
	struct difference difference;
	struct error no_verdict;

	return compare(&difference, self->comparer, &request, self->arena, &no_verdict) == 0 &&
	       difference.same;
}

/* Such a file has lengths, offsets or checksums that an edit would make wrong.  is_binary() alone
 * takes an archive of long texts for text. */
static bool cannot_be_edited(struct slice text)
{
	return text.len > 0 && (memchr(text.ptr, '\0', text.len) || is_binary(text) ||
				is_binary_format(format_of("", text)));
}

/* A copy with a star for each byte of a secret, so that all else stays in its place. */
static struct slice overwrite_secrets(const struct secrets *secrets, struct slice text,
				      struct arena *arena)
{
	char *copy = memcpy(ARENA_ARRAY(arena, char, text.len + 1), text.ptr, text.len);

	for (size_t i = 0; i < secrets->len; i++) {
		const struct slice value = slice_of(secrets->items[i].value);

		for (const char *at = text.ptr;
		     (at = slice_find(slice_between(at, slice_end(text)), value)); at += value.len)
			memset(copy + (at - text.ptr), '*', value.len);
	}
	return (struct slice){ copy, text.len };
}

static int mask_plain(struct masked *out, struct comparer *comparer,
		      const struct compare_spec *spec, const struct secrets *secrets,
		      struct side file, struct slice standard, struct arena *arena,
		      struct error *err)
{
	const struct masking self = { comparer, arena, err };
	struct slice ruled, filtered;

	*out = (struct masked){ file.text };
	if (spec_count_masks(spec) == 0 && !secrets_find(secrets, file.text))
		return 0;
	if (standard.len > 0 && apply_rules(&standard, &self, spec, false, standard) < 0)
		return -1;
	const struct secrets hidden = secrets_absent_from(secrets, standard, arena);

	if (cannot_be_edited(file.text)) {
		out->unmasked_name = secrets_find(&hidden, file.text);
		if (out->unmasked_name)
			out->text = overwrite_secrets(&hidden, file.text, arena);
		return 0;
	}
	if (apply_rules(&ruled, &self, spec, true, file.text) < 0)
		return -1;
	const struct slice masked = without_secrets(&hidden, ruled, arena);

	if (slice_equal(masked, file.text))
		return 0;
	out->text = masked;
	if (compares_alike(&self, spec, masked, file))
		return 0;
	/* A mask that is applied out of turn can keep an earlier rule from matching. */
	if (apply_rules(&filtered, &self, spec, false, file.text) < 0)
		return -1;
	if (!secrets_find(&hidden, filtered) && compares_alike(&self, spec, filtered, file)) {
		out->text = filtered;
		return 0;
	}
	out->unmasked_name = secrets_find(&hidden, file.text);
	if (!out->unmasked_name)
		out->text = file.text;
	return 0;
}

/* A file may hold a secret in a form that only the spec's command reads.  Nothing can take it out
 * of that form, so what the command prints is all that may be kept. */
static void mask_converted(struct masked *out, const struct masking *self,
			   const struct compare_spec *spec, const struct secrets *secrets,
			   const char *path, struct slice standard)
{
	struct side file = { path, out->text }, stored = { path, standard };
	struct error reported_by_the_comparison;

	if (side_convert(&file, spec, self->arena, &reported_by_the_comparison) < 0 ||
	    !secrets_find(secrets, file.text))
		return;
	if (standard.len == 0 ||
	    side_convert(&stored, spec, self->arena, &reported_by_the_comparison) < 0 ||
	    apply_rules(&stored.text, self, spec, false, stored.text) < 0)
		stored.text = slice_of("");
	const struct secrets hidden = secrets_absent_from(secrets, stored.text, self->arena);

	out->unmasked_name = secrets_find(&hidden, file.text);
	if (out->unmasked_name)
		out->text = without_secrets(&hidden, file.text, self->arena);
}

int mask_text(struct masked *out, struct comparer *comparer, const struct compare_spec *spec,
	      const struct secrets *secrets, struct side file, struct slice standard,
	      struct arena *arena, struct error *err)
{
	const struct slice stored = file.text;
	struct error damage;

	*out = (struct masked){ stored };
	/* Nothing of a damaged file is ever shown or approved. */
	if ((spec_count_masks(spec) == 0 && secrets->len == 0) ||
	    unpack_whole(&file.text, file.path, arena, &damage) < 0)
		return 0;
	if (unpack_whole(&standard, NULL, arena, &damage) < 0)
		standard = (struct slice){ 0 };
	if (mask_plain(out, comparer, spec, secrets, file, standard, arena, err) < 0)
		return -1;
	if (spec->through && secrets->len > 0 && !out->unmasked_name)
		mask_converted(out, &(struct masking){ comparer, arena, &damage }, spec, secrets,
			       file.path, standard);
	if (out->text.ptr != file.text.ptr)
		return pack_whole(&out->text, compression_of(stored), file.path, arena, err);
	out->text = stored;
	return 0;
}

const char *unmasked_refusal(const char *secret_name, struct arena *arena)
{
	return arena_printf(
		arena,
		UNMASKED_START
		"%s, and would not pass without it; add or mend a rule that masks it there, or keep it out of the file if that is binary",
		secret_name);
}

bool is_unmasked_refusal(const char *refusal)
{
	return refusal && slice_starts_with(slice_of(refusal), UNMASKED_START);
}

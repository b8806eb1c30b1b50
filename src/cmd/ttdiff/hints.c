#include "base/escape.h"
#include "cmd/ttdiff/job.h"
#include "compare/sides.h"
#include "table/read.h"

/* A text is tried as a format that its suffix does not name only up to this size. */
enum { MAX_GUESSED_BYTES = 256 * 1024 };

static const char *const filtered_in_words[] = {
	[FILTER_BOTH] = "both sides were filtered",
	[FILTER_STANDARD] = "only the standard was filtered",
	[FILTER_NONE] = "neither side was filtered",
};

/* How many of the words from `index` on are a --filter option, which may be abbreviated. */
static size_t filter_option_len(const struct strings *words, size_t index)
{
	const char *word = words->items[index];
	const size_t name_len = strcspn(word, "=");

	if (name_len < strlen("--fi") || strncmp(word, "--filter", name_len) != 0)
		return 0;
	return word[name_len] ? 1 : 2;
}

/* Append the options and operands as typed, but for --filter and `left_out`. */
static void add_typed_words(struct strings *out, const struct job *job, const char *left_out)
{
	const struct strings *words = &job->request.words;

	for (size_t i = 1; i < words->len - job->request.command.len;) {
		const size_t skipped = filter_option_len(words, i);

		if (!skipped && words->items[i] != left_out)
			strings_add(job->arena, out, words->items[i]);
		i += MAX(skipped, 1);
	}
	strings_extend(job->arena, out, &job->request.command);
}

/* The command line as typed, but with this --filter. */
static const char *command_with_filter(const struct job *job, enum filtered_sides sides)
{
	struct strings words = { 0 };

	strings_add(job->arena, &words, job->request.words.items[0]);
	strings_add(job->arena, &words,
		    arena_printf(job->arena, "--filter=%s", filtered_sides_name(sides)));
	add_typed_words(&words, job, NULL);
	return shell_command(job->arena, &words);
}

const char *command_with_run(const struct job *job)
{
	struct strings words = { 0 };

	strings_add(job->arena, &words, job->request.words.items[0]);
	add_typed_words(&words, job, job->request.actual);
	return arena_printf(job->arena, "%s%s", shell_command(job->arena, &words),
			    job->request.actual ? " --run PROGRAM..." : "");
}

static bool would_pass(const struct job *job, enum filtered_sides sides, const char *format)
{
	struct comparison comparison = job->comparison;
	struct compare_spec spec = *comparison.spec;
	struct arena *arena = arena_new();
	struct difference difference;
	struct error no_verdict;

	spec.format = format;
	comparison.spec = &spec;
	comparison.filtered = sides;
	comparison.verdict_only = true;
	const bool passes =
		compare(&difference, job->comparer, &comparison, arena, &no_verdict) == 0 &&
		difference.same;

	arena_free(arena);
	return passes;
}

static bool has_rules(const struct job *job)
{
	const struct filter_spec *filter = &job->spec.filter;

	return filter->run_dependent.len || filter->unordered.len || filter->keep.len ||
	       filter->normalize_eol;
}

enum filtered_sides sides_that_pass(const struct job *job)
{
	for (enum filtered_sides sides = FILTER_BOTH; has_rules(job) && sides <= FILTER_NONE;
	     sides++)
		if (sides != job->request.filtered && would_pass(job, sides, job->spec.format))
			return sides;
	return job->request.filtered;
}

/* Nearly any text is one string of YAML, or one column of CSV. */
static bool has_structure(enum format format, struct slice text)
{
	struct arena *arena = arena_new();
	struct content content;
	struct error other_format;
	bool has_some = content_read(&content, format, "", text, arena, &other_format) == 0;

	if (has_some && content.table)
		has_some = content.table->column_count > 1 && content.table->row_count > 0;
	else if (has_some && format != FORMAT_XML)
		has_some = content.documents.len > 0 && !tree_is_scalar(content.documents.items[0]);
	arena_free(arena);
	return has_some;
}

/* A format is worth reading only if the text has a mark that gives it structure. */
static const struct guess {
	enum format format;
	const char *marks[8];
} guesses[] = {
	{ FORMAT_JSON, { "{", "[" } },
	{ FORMAT_XML, { "<" } },
	{ FORMAT_CSV, { ",", ";", "\t", "|" } },
	{ FORMAT_YAML, { ": ", ":\n", ":\r", "- ", "-\n", "{", "[" } },
};

static bool may_be(const struct guess *guess, struct slice text)
{
	for (const char *const *mark = guess->marks; *mark; mark++)
		if (slice_find(text, slice_of(*mark)))
			return has_structure(guess->format, text);
	return false;
}

/* A format under which two texts that differ would agree, or FORMAT_NONE. */
static enum format format_that_passes(const struct job *job)
{
	struct side standard = job->comparison.standard;
	struct error unreadable;

	if (side_convert(&standard, &job->spec, job->arena, &unreadable) < 0)
		return FORMAT_NONE;
	const enum format own = format_of(standard.path, standard.text);

	if (own)
		return would_pass(job, job->request.filtered, format_name(own)) ? own : FORMAT_NONE;
	for (size_t i = 0; i < ARRAY_LEN(guesses) && standard.text.len <= MAX_GUESSED_BYTES; i++)
		if (may_be(&guesses[i], standard.text) &&
		    would_pass(job, job->request.filtered, format_name(guesses[i].format)))
			return guesses[i].format;
	return FORMAT_NONE;
}

void print_hints(const struct job *job, const struct difference *difference,
		 enum filtered_sides better)
{
	const enum format format =
		difference->text && !job->spec.as_text ? format_that_passes(job) : FORMAT_NONE;

	if (has_rules(job) || job->request.rules.configs.len)
		message(NOWHERE, "stem '%s': %s", job->rules.stem,
			has_rules(job) ? filtered_in_words[job->request.filtered] :
					 "no filter rule applies");
	if (better != job->request.filtered)
		message(NOWHERE, "hint: they agree if %s:\n  %s", filtered_in_words[better],
			command_with_filter(job, better));
	if (format)
		message(NOWHERE, "hint: they agree when compared by content, with --format %s",
			format_name(format));
}

#include "filter/accident.h"

#include <ctype.h>

#include "base/buffer.h"
#include "filter/blocks.h"
#include "filter/filter.h"
#include "filter/syntax.h"
#include "regex/prefilter.h"

/* On less than this many bytes times candidates, a prefilter takes longer to build than it saves.
 */
enum { WORTH_PREFILTER = 256 * 1024 };

/* A part of a rule's pattern that may have been meant as plain text. */
struct candidate {
	const struct rule_text *rule;
	struct slice pattern, part;
};

struct candidates {
	VEC_OF(struct candidate);
};

/* An escape or a range of characters shows that a regex is meant.  So does a lack of letters, since
 * "-+" stands in many a table's border.  A final question mark hides nothing more than the text. */
static bool looks_like_text(struct slice part)
{
	static const char *const signs[] = { "\\", "0-9", "1-9", "a-z", "A-Z", ".+", "(?" };
	bool has_letter = false, has_operator = false;

	part.len -= slice_ends_with(part, "?");
	for (size_t i = 0; i < part.len; i++) {
		has_letter |= isalpha((unsigned char)part.ptr[i]) || part.ptr[i] & 0x80;
		has_operator |= strchr("[*?|+", part.ptr[i]) != NULL;
	}
	for (size_t i = 0; has_letter && has_operator && i < ARRAY_LEN(signs); i++)
		if (slice_find(part, slice_of(signs[i])))
			return false;
	return has_letter && has_operator;
}

static void add_part(struct candidates *candidates, struct candidate candidate, struct arena *arena)
{
	candidate.part = slice_skip(candidate.part, slice_starts_with(candidate.part, "^"));
	candidate.part.len -= slice_ends_with(candidate.part, "$");
	if (looks_like_text(candidate.part))
		VEC_PUSH(arena, candidates, candidate);
}

/* The parts of a pattern are what ".*" separates, and within those each alternative. */
static void add_pattern(struct candidates *candidates, const struct rule_text *rule,
			struct slice pattern, struct arena *arena)
{
	for (struct slice rest = pattern; rest.len > 0;) {
		const char *any = slice_find(rest, slice_of(".*"));
		struct slice part = any ? slice_between(rest.ptr, any) : rest, choice;
		const bool has_choices =
			memchr(part.ptr, '|', part.len) && !slice_find(part, slice_of("(?"));

		rest = slice_skip(rest, any ? part.len + 2 : part.len);
		add_part(candidates, (struct candidate){ rule, pattern, part }, arena);
		while (has_choices && part.len > 0) {
			slice_cut(part, '|', &choice, &part);
			add_part(candidates, (struct candidate){ rule, pattern, choice }, arena);
		}
	}
}

static struct candidates candidates_of(const struct rule_text *rules, size_t count,
				       struct arena *arena)
{
	struct candidates candidates = { 0 };

	for (const struct rule_text *rule = rules; rule < rules + count; rule++) {
		struct slice rest = slice_of(rule->text), pattern, braced;

		while (rest.len > 0) {
			slice_cut(rest, '{', &pattern, &rest);
			slice_cut(rest, '}', &braced, &rest);
			/* A count of repeats shows that a regex is meant. */
			if (braced.len > 0 && isdigit((unsigned char)braced.ptr[0]))
				break;
			add_pattern(&candidates, rule, pattern, arena);
		}
	}
	return candidates;
}

/* NULL if `text` is taken as plain text, or is at fault in a way that compiling the rule reports.
 */
static const struct regex *as_regex(struct slice text, struct arena *arena)
{
	const struct regex *regex;
	struct error ignored;

	if (regex_compile_rule(&regex, arena_string(arena, text), NOWHERE, arena, &ignored) < 0)
		return NULL;
	return regex_is_literal(regex) ? NULL : regex;
}

static bool misses_itself(const struct candidate *candidate, struct arena *arena)
{
	const struct regex *regex = as_regex(candidate->part, arena);
	struct error ignored;
	struct slice match;

	return regex && as_regex(candidate->pattern, arena) &&
	       (regex_search(regex, candidate->part, &match, 1, &ignored) <= 0 ||
		!slice_equal(match, candidate->part));
}

/* The header of an unordered group quotes its rule, and does not count. */
static bool stands_in(struct slice part, struct slice text)
{
	for (const char *at; (at = slice_find(text, part));) {
		const struct slice line = slice_line_at(text, (size_t)(at - text.ptr));

		if (!slice_starts_with(line, FILTER_GROUP_START))
			return true;
		text = slice_between(slice_end(line), slice_end(text));
	}
	return false;
}

/* A bit for each candidate, set if it may stand in `text`.  One pass serves them all. */
static const uint64_t *find_possible(const struct candidates *candidates, struct slice text,
				     struct arena *arena)
{
	struct sought *sought = ARENA_ARRAY(arena, struct sought, candidates->len);
	uint64_t *bits = ARENA_ARRAY(arena, uint64_t, candidates->len / 64 + 1);
	struct slice line;

	for (size_t i = 0; i < candidates->len; i++)
		sought[i] = (struct sought){
			regex_literal(arena_string(arena, candidates->items[i].part), arena), i
		};
	struct prefilter_scan *scan =
		prefilter_scan_new(prefilter_new(sought, candidates->len, bits, arena), arena);

	for (prefilter_start(scan, text); prefilter_next(scan, &line, bits);)
		continue;
	return bits;
}

static const struct candidate *first_accident(const struct rule_text *rules, size_t count,
					      struct slice standard, struct arena *arena)
{
	const struct candidates candidates = candidates_of(rules, count, arena);
	const uint64_t *bits = candidates.len * standard.len < WORTH_PREFILTER ?
				       NULL :
				       find_possible(&candidates, standard, arena);

	for (size_t i = 0; i < candidates.len; i++)
		if ((!bits || bits[i / 64] >> i % 64 & 1) &&
		    stands_in(candidates.items[i].part, standard) &&
		    misses_itself(&candidates.items[i], arena))
			return &candidates.items[i];
	return NULL;
}

static bool may_have_accidents(const struct rule_texts *rules, struct arena *arena)
{
	const struct candidates candidates = candidates_of(rules->items, rules->len, arena);

	for (size_t i = 0; i < candidates.len; i++)
		if (misses_itself(&candidates.items[i], arena))
			return true;
	return false;
}

const char *accident_in(const struct rule_text *rule, struct slice standard, struct arena *arena)
{
	const struct candidate *found = first_accident(rule, 1, standard, arena);

	return found ? arena_string(arena, found->part) : NULL;
}

const char *evident_accident(const struct rule_text *rule, struct arena *arena)
{
	const struct candidates candidates = candidates_of(rule, 1, arena);

	for (size_t i = 0; i < candidates.len; i++) {
		const struct slice part = candidates.items[i].part;
		const char *pluses = slice_find(part, slice_of("++"));

		if (pluses && pluses > part.ptr && isalnum((unsigned char)pluses[-1]) &&
		    misses_itself(&candidates.items[i], arena))
			return arena_string(arena, part);
	}
	return NULL;
}

const char *posix_class_advice(const struct rule_text *rule, struct arena *arena)
{
	static const struct {
		const char *name, *instead;
	} classes[] = {
		{ "[:digit:]", "0-9" },	      { "[:alpha:]", "A-Za-z" },
		{ "[:alnum:]", "A-Za-z0-9" }, { "[:upper:]", "A-Z" },
		{ "[:lower:]", "a-z" },	      { "[:xdigit:]", "0-9A-Fa-f" },
		{ "[:space:]", "\\s" },	      { "[:blank:]", "\\t\\x20" },
		{ "[:graph:]", "!-~" },	      { "[:punct:]", "!-/:-@[-`\\x7b-~" },
		{ "[:print:]", "\\x20-~" },   { "[:cntrl:]", "\\x00-\\x1f\\x7f" },
	};

	if (!strstr(rule->text, "[:"))
		return NULL;
	for (size_t i = 0; i < ARRAY_LEN(classes); i++)
		if (strstr(rule->text, classes[i].name))
			return arena_printf(arena,
					    "the rule '%s' is in Python's syntax, which has no %s; "
					    "write %s in its place",
					    rule->text, classes[i].name, classes[i].instead);
	return NULL;
}

static int refuse_in_text(const struct rule_texts *rules, struct slice standard, const char *name,
			  struct arena *arena, struct error *err)
{
	const struct candidate *found =
		rules->len > 0 ? first_accident(rules->items, rules->len, standard, arena) : NULL;
	struct buffer meant = { 0 };

	for (size_t i = 0; i < rules->len; i++) {
		const char *advice = posix_class_advice(&rules->items[i], arena);

		if (advice)
			return error_set(err, rules->items[i].at, "%s", advice);
	}
	if (!found)
		return 0;
	/* Its value may be a secret. */
	if (found->rule->mask)
		return error_set(
			err, found->rule->at,
			"the pattern of '%s' stands in %s, but as a regex it matches other text",
			found->rule->mask, name);
	add_as_regex(&meant, found->part);
	return error_set(err, found->rule->at,
			 "'%.*s' stands in %s, but as a regex it matches other text; write %s for "
			 "that very text, or (?:%.*s) for the regex",
			 SLICE_ARG(found->part), name, buffer_finish(&meant, arena).ptr,
			 SLICE_ARG(found->part));
}

int refuse_accidents(const struct rule_texts *rules, struct slice standard, const char *name,
		     struct arena *arena, struct error *err)
{
	enum { BLOCK_SIZE = 1 << 20 };

	if (!compression_of(standard) || !may_have_accidents(rules, arena))
		return refuse_in_text(rules, standard, name, arena, err);
	struct text_blocks blocks = text_blocks_of(standard);
	struct arena *const scratch = arena_new();
	int status = 0;

	for (struct block block = { 0 }; status == 0 && !block.is_last; arena_reset(scratch))
		if (text_blocks_next(&block, &blocks, BLOCK_SIZE, err) < 0 ||
		    refuse_in_text(rules, block.text, name, scratch, err) < 0)
			status = -1;
	arena_free(scratch);
	text_blocks_release(&blocks);
	return status;
}

#include "regex/regex.h"

#include "base/utf8.h"
#include "regex/needle.h"
#include "regex/precheck.h"
#include "regex/program.h"
#include "regex/subject.h"

enum { QUOTED_BYTES = 60, SHORT_TEXT = 256, WORTH_BOUNDING = 2048 };

struct regex {
	struct slice pattern; /* as written, with a NUL after it */
	struct location at;
	struct regex_tree tree; /* no root unless it is in Python's syntax */
	const char *skipped; /* what to pass over where no match starts, or NULL */
	struct program_code *general; /* NULL for a literal */
	struct program_code *for_ascii; /* a faster one, or NULL */
	struct program_code *linear; /* from tree_to_linear_pcre2(), or NULL */
	bool is_linear_exact;
	struct program_code *last_part, *bounded; /* from tree_to_bounded_pcre2(), or NULL */
	struct precheck precheck;
	size_t group_count; /* the whole match included */
	bool matches_only_at_start;
};

/* What to do with the matches.  With no `found`, it is enough to know that there is one. */
struct visitor {
	bool (*found)(void *context, const struct slice *groups);
	void *context;
};

static struct regex *new_regex(const char *pattern, struct location at, struct arena *arena)
{
	struct regex *regex = ARENA_NEW(arena, struct regex);

	*regex = (struct regex){ arena_slice(arena, slice_of(pattern)), at, .group_count = 1 };
	return regex;
}

static int bad_regex(const struct regex *regex, const char *cause, struct error *err)
{
	const struct slice shown = { regex->pattern.ptr, MIN(regex->pattern.len, SHORT_TEXT) };

	return error_set(err, regex->at, "bad regex '%.*s': %s", SLICE_ARG(shown), cause);
}

static int check(struct regex *regex, struct error *err)
{
	PCRE2_UCHAR cause[128];
	int code;

	regex->group_count = program_check(regex->general, &code);
	if (regex->group_count > 0)
		return 0;
	pcre2_get_error_message(code, cause, sizeof(cause));
	return bad_regex(regex, (const char *)cause, err);
}

static uint32_t unicode_options(const struct regex_tree *tree)
{
	return tree->has_ascii_flag ? PCRE2_UTF : PCRE2_UTF | PCRE2_UCP;
}

static struct program_code *program_of(const struct regex *regex, const char *text,
				       enum regex_anchor anchor, bool for_ascii,
				       struct arena *arena)
{
	const struct regex_tree *tree = &regex->tree;
	uint32_t options = PCRE2_ALT_CIRCUMFLEX;

	if (!for_ascii)
		options |= unicode_options(tree);
	/* PCRE2 10.42 would miscount the length of (?=b)a?b, and not find it in "b". */
	if (tree->has_look_ahead)
		options |= PCRE2_NO_START_OPTIMIZE;
	/* Its shortcuts also miss (?>.+?)c in "abc", and misjudge c?(?>a+|). in "aa".  A pattern
	 * that skips is our own, and is written so that they hold. */
	if (!regex->skipped && tree_has_atomic_group(tree))
		options |= PCRE2_NO_START_OPTIMIZE | PCRE2_NO_AUTO_POSSESS;
	if (anchor != REGEX_ANYWHERE)
		text = arena_printf(arena, "\\A%s%s", text, anchor == REGEX_WHOLE ? "\\z" : "");
	if (regex->skipped)
		text = arena_printf(arena, "%s|%s(*SKIP)(*FAIL)", text, regex->skipped);
	return program_new(text, options, arena);
}

static struct program_code *translate(const struct regex *regex, enum regex_anchor anchor,
				      bool for_ascii, struct arena *arena)
{
	return program_of(regex, tree_to_pcre2(&regex->tree, for_ascii, arena), anchor, for_ascii,
			  arena);
}

static void add_shortcuts(struct regex *regex, enum regex_anchor anchor, struct arena *arena)
{
	const uint32_t options = PCRE2_ALT_CIRCUMFLEX | PCRE2_NO_START_OPTIMIZE |
				 PCRE2_NO_AUTO_POSSESS | unicode_options(&regex->tree);
	const char *linear = tree_to_linear_pcre2(&regex->tree, &regex->is_linear_exact, arena);

	regex->precheck = precheck_of(&regex->tree, arena);
	regex->linear = linear ? program_new(linear, options, arena) : NULL;
	regex->is_linear_exact &= anchor == REGEX_ANYWHERE;
	if (!linear || regex->skipped)
		return;
	const struct bounded_pcre2 bounded = tree_to_bounded_pcre2(&regex->tree, arena);

	if (bounded.whole) {
		regex->last_part = program_new(bounded.last_part, options, arena);
		regex->bounded = program_of(regex, bounded.whole, anchor, false, arena);
	}
}

static int compile_python(struct regex *regex, enum regex_anchor anchor, bool may_be_literal,
			  struct arena *arena, struct error *err)
{
	struct regex_tree tree;
	const char *cause;
	const enum tree_outcome outcome = tree_parse(&tree, regex->pattern.ptr, &cause, arena);

	if (outcome == TREE_REFUSED && may_be_literal)
		return 0;
	if (outcome != TREE_PARSED)
		return bad_regex(regex, cause, err);
	regex->tree = tree;
	regex->matches_only_at_start = tree_matches_only_at_start(&tree);
	regex->general = translate(regex, anchor, false, arena);
	if (tree.names_only_ascii)
		regex->for_ascii = translate(regex, anchor, true, arena);
	add_shortcuts(regex, anchor, arena);
	return check(regex, err);
}

int regex_compile_anchored(const struct regex **out, const char *pattern, enum regex_anchor anchor,
			   struct location at, struct arena *arena, struct error *err)
{
	struct regex *regex = new_regex(pattern, at, arena);

	*out = regex;
	return compile_python(regex, anchor, false, arena, err);
}

int regex_compile(const struct regex **out, const char *pattern, struct location at,
		  struct arena *arena, struct error *err)
{
	return regex_compile_anchored(out, pattern, REGEX_ANYWHERE, at, arena, err);
}

int regex_compile_skipping(const struct regex **out, const char *pattern, const char *skipped,
			   struct location at, struct arena *arena, struct error *err)
{
	struct regex *regex = new_regex(pattern, at, arena);

	*out = regex;
	regex->skipped = skipped;
	return compile_python(regex, REGEX_ANYWHERE, false, arena, err);
}

int regex_compile_rule(const struct regex **out, const char *pattern, struct location at,
		       struct arena *arena, struct error *err)
{
	struct regex *regex = new_regex(pattern, at, arena);

	*out = regex;
	if (!strpbrk(pattern, "^$[]{}\\*?|+"))
		return 0;
	return compile_python(regex, REGEX_ANYWHERE, true, arena, err);
}

const struct regex *regex_literal(const char *text, struct arena *arena)
{
	return new_regex(text, NOWHERE, arena);
}

int regex_compile_bytes(const struct regex **out, const char *pcre2_pattern, const char *shown,
			struct location at, struct arena *arena, struct error *err)
{
	struct regex *regex = new_regex(shown, at, arena);
	/* With no tree to go by, any choice may be one that misleads the JIT: see emit.c. */
	const uint32_t options =
		PCRE2_NEVER_UTF | (strchr(pcre2_pattern, '|') ? PCRE2_NO_START_OPTIMIZE : 0);

	*out = regex;
	regex->general = program_new(arena_strdup(arena, pcre2_pattern), options, arena);
	return check(regex, err);
}

bool regex_is_literal(const struct regex *regex)
{
	return !regex->general;
}

bool regex_ignores_final_newline(const struct regex *regex)
{
	if (regex_is_literal(regex))
		return !strchr(regex->pattern.ptr, '\n');
	return regex->tree.root && tree_ignores_final_newline(&regex->tree);
}

size_t regex_group_count(const struct regex *regex)
{
	return regex->group_count - 1;
}

size_t regex_group_number(const struct regex *regex, struct slice name)
{
	for (size_t i = 1; i < regex->tree.names.len; i++)
		if (regex->tree.names.items[i] && slice_is(name, regex->tree.names.items[i]))
			return i;
	return 0;
}

struct needles regex_needles(const struct regex *regex, struct arena *arena)
{
	if (regex_is_literal(regex))
		return needles_of_literal(regex->pattern, arena);
	return regex->tree.root ? needles_of_tree(&regex->tree, arena) : (struct needles){ 0 };
}

/* memmem() first builds a table, which costs more than it saves on one line. */
static const char *find_literal(struct slice text, struct slice literal)
{
	if (literal.len == 0)
		return text.ptr;
	if (text.len > SHORT_TEXT)
		return slice_find(text, literal);
	while (text.len >= literal.len) {
		const char *start = memchr(text.ptr, literal.ptr[0], text.len - literal.len + 1);

		if (!start || memcmp(start, literal.ptr, literal.len) == 0)
			return start;
		text = slice_between(start + 1, slice_end(text));
	}
	return NULL;
}

static int visit_literal(struct slice literal, struct slice text, struct visitor visitor)
{
	int status = 0;

	for (const char *start; (start = find_literal(text, literal));) {
		uint32_t code;

		status = 1;
		if (!visitor.found ||
		    !visitor.found(visitor.context, &(struct slice){ start, literal.len }) ||
		    text.len == 0)
			break;
		const size_t step = literal.len ? literal.len : utf8_decode(text, &code);

		text = slice_between(start + MAX(step, 1), slice_end(text));
	}
	return status;
}

static int gave_up(const struct regex *regex, int code, struct slice text, struct error *err)
{
	const struct slice shown = { regex->pattern.ptr, MIN(regex->pattern.len, SHORT_TEXT) };
	const struct slice line = slice_chomp(text);
	PCRE2_UCHAR cause[128];

	pcre2_get_error_message(code, cause, sizeof(cause));
	return error_set(err, regex->at, "the regex '%.*s' gave up (%s) on '%.*s%s'",
			 SLICE_ARG(shown), (const char *)cause, (int)MIN(line.len, QUOTED_BYTES),
			 line.ptr, line.len > QUOTED_BYTES ? "..." : "");
}

static void read_groups(struct workspace *workspace, size_t count, size_t set_count,
			struct slice text, struct subject *subject)
{
	for (size_t i = 0; i < count; i++) {
		const PCRE2_SIZE *pair = &workspace->offsets[2 * i];

		if (i >= set_count || pair[0] == PCRE2_UNSET)
			workspace->groups[i] = (struct slice){ NULL, 0 };
		else if (subject)
			workspace->groups[i] = slice_between(subject_place(subject, pair[0]),
							     subject_place(subject, pair[1]));
		else
			workspace->groups[i] =
				slice_between(text.ptr + pair[0], text.ptr + pair[1]);
	}
}

/* `text` is that of `subject`, if there is one. */
static int visit_matches(const struct regex *regex, struct program_code *program, struct slice text,
			 struct subject *subject, struct visitor visitor, struct error *err)
{
	struct workspace *workspace = workspace_get(regex->group_count);
	uint32_t options = 0;
	size_t start = 0;
	const size_t bound = workspace->callout_bound; /* a visitor may run other patterns */

	for (int status = 0;; status = 1) {
		workspace->callout_bound = bound;
		const int set_count = program_run(program, text, start, options, workspace);

		if (set_count == PCRE2_ERROR_NOMATCH)
			return status;
		if (set_count < 0)
			return gave_up(regex, set_count, text, err);
		if (!visitor.found)
			return 1;
		start = workspace->offsets[1];
		options = start == workspace->offsets[0] ? PCRE2_NOTEMPTY_ATSTART : 0;
		read_groups(workspace, regex->group_count, (size_t)set_count, text, subject);
		if (!visitor.found(visitor.context, workspace->groups) ||
		    (regex->matches_only_at_start && start > 0))
			return 1;
	}
}

/* On one long line, PCRE2 would seek each part of ".*a.*b" after every place of the part before.
 * Returns 1 or 0 if that settles whether there is a match, and -1 if it does not. */
static int try_linear(const struct regex *regex, struct slice text)
{
	struct subject subject;

	if (!regex->linear || text.len <= SHORT_TEXT || memchr(text.ptr, '\n', text.len - 1))
		return -1;
	subject_init(&subject, text);
	const int found =
		program_run(regex->linear, subject.text, 0, 0, workspace_get(regex->group_count));

	subject_release(&subject);
	if (found == PCRE2_ERROR_NOMATCH)
		return 0;
	return found >= 0 && regex->is_linear_exact ? 1 : -1;
}

/* The quickest program that finds the same matches in `text`, which is valid UTF-8. */
static struct program_code *program_for_long(const struct regex *regex, struct slice text)
{
	struct workspace *workspace = workspace_get(regex->group_count);

	if (program_run(regex->last_part, text, 0, 0, workspace) < 0)
		return regex->general;
	workspace->callout_bound = workspace->offsets[0];
	/* Callouts cost more than they save if little follows the bound. */
	return text.len - workspace->callout_bound > SHORT_TEXT ? regex->bounded : regex->general;
}

static int visit_by_program(const struct regex *regex, struct slice text, struct visitor visitor,
			    struct error *err)
{
	const int known = try_linear(regex, text);
	const bool is_long = regex->bounded && text.len > WORTH_BOUNDING;
	struct subject subject;

	if (known == 0 || (known > 0 && !visitor.found))
		return known;
	if (!regex->tree.root)
		return visit_matches(regex, regex->general, text, NULL, visitor, err);
	if (!is_long && regex->for_ascii && is_ascii(text))
		return visit_matches(regex, regex->for_ascii, text, NULL, visitor, err);
	subject_init(&subject, text);
	struct program_code *program =
		is_long ? program_for_long(regex, subject.text) : regex->general;
	const int status = visit_matches(regex, program, subject.text, &subject, visitor, err);

	subject_release(&subject);
	return status;
}

static inline int visit(const struct regex *regex, struct slice text, struct visitor visitor,
			struct error *err)
{
	if (!text.ptr)
		text = slice_of("");
	if (regex_is_literal(regex))
		return visit_literal(regex->pattern, text, visitor);
	return precheck_passes(&regex->precheck, text) ?
		       visit_by_program(regex, text, visitor, err) :
		       0;
}

int regex_test(const struct regex *regex, struct slice text, struct error *err)
{
	return visit(regex, text, (struct visitor){ 0 }, err);
}

int regex_each(const struct regex *regex, struct slice text,
	       bool (*found)(void *context, const struct slice *groups), void *context,
	       struct error *err)
{
	return visit(regex, text, (struct visitor){ found, context }, err);
}

struct wanted_groups {
	struct slice *groups;
	size_t count, available;
};

static bool keep_groups(void *context, const struct slice *groups)
{
	const struct wanted_groups *wanted = context;

	for (size_t i = 0; i < wanted->count; i++)
		wanted->groups[i] = i < wanted->available ? groups[i] : (struct slice){ NULL, 0 };
	return false;
}

int regex_search(const struct regex *regex, struct slice text, struct slice *groups, size_t count,
		 struct error *err)
{
	struct wanted_groups wanted = { groups, count, regex->group_count };

	return regex_each(regex, text, keep_groups, &wanted, err);
}

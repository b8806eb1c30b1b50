#include "advise/advice/order.h"

#include "advise/advice/label.h"
#include "advise/learn/anchor.h"
#include "advise/learn/owner.h"
#include "base/hash.h"
#include "base/utf8.h"
#include "diff/scan.h"

enum { MOST_RULES = 8, LONGEST_START = 200 };

enum which { STANDARD, ACTUAL };

/* The changed lines of one side. */
struct changed_lines {
	const struct text_difference *text;
	enum which side;
	size_t next_hunk;
	struct slice rest;
};

static bool next_changed(struct changed_lines *lines, struct slice *line)
{
	const struct text_difference *text = lines->text;

	while (!slice_next_line(&lines->rest, line)) {
		if (lines->next_hunk == text->hunks.len)
			return false;
		const struct hunk *hunk = &text->hunks.items[lines->next_hunk++];
		const struct line_range range =
			lines->side == ACTUAL ? hunk->actual : hunk->standard;

		lines->rest = line_range_text(lines->side == ACTUAL ? text->actual : text->standard,
					      range);
	}
	return true;
}

static bool is_among_changed(const struct text_difference *text, enum which side, struct slice line)
{
	struct changed_lines lines = { text, side };

	line = trim_right(line);
	for (struct slice other; next_changed(&lines, &other);)
		if (slice_equal(line, trim_right(other)))
			return true;
	return false;
}

static size_t changed_count(const struct text_difference *text, enum which side)
{
	size_t count = 0;

	for (size_t i = 0; i < text->hunks.len; i++)
		count += side == ACTUAL ? text->hunks.items[i].actual.count :
					  text->hunks.items[i].standard.count;
	return count;
}

/* The same for the same lines in any order. */
static uint64_t sum_of_hashes(const struct text_difference *text, enum which side)
{
	struct changed_lines lines = { text, side };
	uint64_t sum = 0;

	for (struct slice line; next_changed(&lines, &line);)
		sum += hash_bytes(trim_right(line));
	return sum;
}

static bool are_equally_long(const struct text_difference *text)
{
	return changed_count(text, STANDARD) == changed_count(text, ACTUAL);
}

bool is_only_reordered(const struct text_difference *text, const struct line_pair *lines)
{
	return are_equally_long(text) &&
	       (is_among_changed(text, ACTUAL, lines->standard) ||
		is_among_changed(text, STANDARD, lines->actual)) &&
	       sum_of_hashes(text, STANDARD) == sum_of_hashes(text, ACTUAL);
}

/* Whether a changed line of `side` has that owner.  A key must be that of just one. */
static bool has_line_of(const struct text_difference *text, enum which side, struct owner owner)
{
	struct changed_lines lines = { text, side };
	size_t count = 0;

	for (struct slice line; owner.type != OWNER_NONE && next_changed(&lines, &line);)
		if (slice_find(line, owner.name) && slice_equal(owner_of(line).name, owner.name) &&
		    (++count > 1 || owner.type != OWNER_KEY))
			break;
	return count == 1;
}

bool seems_moved(const struct text_difference *text, const struct line_pair *lines)
{
	const struct owner standard = owner_of(lines->standard), actual = owner_of(lines->actual);

	if (standard.type && actual.type && slice_equal(standard.name, actual.name))
		return false;
	return are_equally_long(text) &&
	       (has_line_of(text, ACTUAL, standard) || has_line_of(text, STANDARD, actual));
}

/* What the moved lines start with. */
struct starts {
	struct start {
		struct slice topic, line;
		struct slice label; /* that all the lines on the topic share, if they have one */
	} items[MOST_RULES];
	size_t len;
};

static struct slice shared_start(struct slice a, struct slice b)
{
	return label_of((struct slice){ a.ptr, common_prefix(a, b) });
}

/* False if there are too many. */
static bool note_start(struct starts *starts, struct slice line)
{
	const struct slice topic = topic_of(line), label = label_of(line);

	for (struct start *start = starts->items; start < starts->items + starts->len; start++) {
		const struct slice shared = shared_start(start->label, label);

		if (slice_equal(start->topic, topic) &&
		    (shared.len > 0 || start->label.len + label.len == 0)) {
			if (shared.len < start->label.len)
				start->label =
					slice_between(start->line.ptr, slice_end(start->topic));
			return true;
		}
	}
	if (starts->len == MOST_RULES)
		return false;
	starts->items[starts->len++] = (struct start){ topic, line, label };
	return true;
}

/* NULL if there is none. */
static const char *rule_for(const struct start *start, struct arena *arena)
{
	const struct slice line = { start->line.ptr, MIN(start->line.len, LONGEST_START) };
	const char *rule;
	struct error ignored;

	if (start->label.len > 0 && !memchr(start->label.ptr, '<', start->label.len))
		return pattern_of_label(start->label, arena);
	return order_rule(&rule, line, arena, &ignored) < 0 ? NULL : rule;
}

static bool has_owners_throughout(struct slice text)
{
	for (struct slice line; slice_next_line(&text, &line);)
		if (owner_of(line).type == OWNER_NONE)
			return false;
	return true;
}

bool hide_order(struct remedy *remedy, const struct moves *moves, struct slice standard,
		struct arena *arena)
{
	struct starts starts = { 0 };

	add_once(&remedy->kinds, learned_kind_name(LEARNED_ORDER), arena);
	for (size_t i = 0; i < moves->free_lines.len; i++)
		if (!note_start(&starts, moves->free_lines.items[i]))
			return has_owners_throughout(standard) &&
			       add_once(&remedy->unordered, "^", arena);
	for (size_t i = 0; i < starts.len; i++) {
		const char *rule = rule_for(&starts.items[i], arena);

		if (!rule)
			return false;
		add_once(&remedy->unordered, rule, arena);
	}
	return true;
}

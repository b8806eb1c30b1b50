#include "base/buffer.h"
#include "compare/text/difference.h"
#include "editing.h"

enum { ROUNDS = 1500 };

/* A standard and an output in which each line is unique, so that there is one right diff. */
struct pair {
	struct buffer standard, actual;
	struct strings untouched; /* lines of the standard that no approval may change */
};

static void add_record(struct pair *pair, size_t number, const char *eol, uint64_t *seed,
		       struct arena *arena)
{
	static const char *const kinds[] = { "row", "row", "row", "job", "at" };
	const char *kind = kinds[random_below(seed, ARRAY_LEN(kinds))];
	const size_t fate = random_below(seed, 10);
	const int stamp = strcmp(kind, "at") == 0 ? (int)random_below(seed, 1000) : 0;
	const char *stored = arena_printf(arena, "%s 0 item_%zu 1.00%s", kind, number, eol);

	if (fate != 0)
		buffer_add_string(&pair->standard, stored);
	if (fate != 1)
		buffer_printf(&pair->actual, "%s %d item_%zu %s\n", kind, stamp, number,
			      fate == 2 ? "7.00" : "1.01");
	if (fate > 2)
		strings_add(arena, &pair->untouched, stored);
}

static struct pair random_pair(uint64_t *seed, struct arena *arena)
{
	const char *eol = random_below(seed, 3) ? "\n" : "\r\n";
	struct pair pair = { 0 };

	for (size_t left = random_below(seed, 25); left > 0; left--) {
		const size_t noise = random_below(seed, 8);

		if (noise < 2) {
			const char *stored = arena_printf(arena, "pid %zu%s", left, eol);

			buffer_add_string(&pair.standard, stored);
			strings_add(arena, &pair.untouched, stored);
		}
		if (noise == 1 || noise == 2)
			buffer_add_string(&pair.actual, "pid unseen\n");
		add_record(&pair, left, eol, seed, arena);
	}
	return pair;
}

/* The changed lines of the hunks that are not approved, in sorted order, group frames apart. */
static const char *changed_lines(const struct review *review, const bool *approved,
				 struct arena *arena)
{
	const struct text_difference *text = review->difference.text;
	struct strings lines = { 0 };

	for (size_t i = 0; i < review->changes.len; i++) {
		const struct hunk *hunk = &text->hunks.items[i];
		struct slice sides[] = { line_range_text(text->standard, hunk->standard),
					 line_range_text(text->actual, hunk->actual) };

		for (int side = 0; side < 2 && !(approved && approved[i]); side++)
			for (struct slice line; slice_next_line(&sides[side], &line);)
				if (slice_find(line, slice_of("item_")))
					strings_add(arena, &lines,
						    arena_printf(arena, "%c%.*s", "-+"[side],
								 SLICE_ARG(line)));
	}
	strings_sort(&lines);
	return strings_join(arena, &lines, "");
}

static void assert_holds_in_order(struct slice text, const struct strings *lines)
{
	for (size_t i = 0; i < lines->len; i++) {
		const char *found = slice_find(text, slice_of(lines->items[i]));

		assert_non_null(found);
		text = slice_between(found + strlen(lines->items[i]), slice_end(text));
	}
}

static void approving_some_changes_leaves_the_rest_and_touches_nothing_else(void **state)
{
	const struct compare_spec spec = {
		.filter = { rules_of("^pid\n^at{WORD 2}", *state), rules_of("^job", *state) },
		.absolute.text = "0.1",
	};
	struct comparer *comparer = comparer_new_in(*state);
	struct arena *arena = arena_new();
	uint64_t seed = 1;

	for (int round = 0; round < ROUNDS; round++, arena_reset(arena)) {
		struct pair pair = random_pair(&seed, arena);
		const struct slice actual = buffer_finish(&pair.actual, arena);
		struct slice edited = buffer_finish(&pair.standard, arena);
		const struct review before =
			review_of(&spec, edited, actual, FILTER_BOTH, comparer, arena);
		bool *approved = ARENA_ARRAY(arena, bool, before.changes.len);
		struct error err;

		for (size_t i = 0; i < before.changes.len; i++)
			approved[i] = round % 2 || random_below(&seed, 2);
		assert_succeeds(
			edit_standard(&edited, &before, approved, false, comparer, arena, &err),
			&err);
		const struct review after =
			review_of(&spec, edited, actual, FILTER_BOTH, comparer, arena);

		assert_string_equal(changed_lines(&after, NULL, arena),
				    changed_lines(&before, approved, arena));
		assert_holds_in_order(edited, &pair.untouched);
		assert_null(slice_find(edited, slice_of("unseen")));
	}
	arena_free(arena);
}

static const char *random_lines(uint64_t *seed, const char *const *choices, size_t count,
				size_t most, struct arena *arena)
{
	struct buffer text = { 0 };

	for (size_t left = random_below(seed, most + 1); left > 0; left--)
		buffer_add_string(&text, choices[random_below(seed, count)]);
	return buffer_finish(&text, arena).ptr;
}

static void a_file_passes_after_it_is_approved_whatever_the_rules(void **state)
{
	static const char *const rules[] = { "^t\n",
					     "^t{WORD 2}\n",
					     "^begin{->}^end\n",
					     "^begin{[->]}^end\n",
					     "{LINE 2}\n",
					     "^a{LINES 2}\n",
					     "^end{PREVLINES 1}\n",
					     "^t{MATCH 2}\n",
					     " +{REPLACE \\n}\n",
					     "^job\n" };
	static const char *const lines[] = { "a\n",	"b\r\n", "t 1\n",     "t 2 x\n",
					     "begin\n", "end\n", "job 1.0\n", "job 1.05\n",
					     "job 3\n", "\n",	 "c\r",	      "d",
					     "\xff\n" };
	struct comparer *comparer = comparer_new_in(*state);
	uint64_t seed = 2;
	int fall_backs = 0;

	for (int round = 0; round < ROUNDS; round++) {
		struct compare_spec spec = { .absolute.text = round % 2 ? "0.1" : NULL };

		spec.filter.run_dependent =
			rules_of(random_lines(&seed, rules, ARRAY_LEN(rules), 2, *state), *state);
		spec.filter.unordered =
			rules_of(random_lines(&seed, rules, ARRAY_LEN(rules), 1, *state), *state);
		struct slice edited =
			slice_of(random_lines(&seed, lines, ARRAY_LEN(lines), 12, *state));
		const struct slice actual =
			slice_of(random_lines(&seed, lines, ARRAY_LEN(lines), 12, *state));
		const struct review before =
			review_of(&spec, edited, actual, FILTER_BOTH, comparer, *state);
		struct error err;
		const int effect =
			edit_standard(&edited, &before, NULL, false, comparer, *state, &err);

		assert_succeeds(effect, &err);
		assert_int_equal(
			review_of(&spec, edited, actual, FILTER_BOTH, comparer, *state).changes.len,
			0);
		fall_backs += effect == APPROVAL_FELL_BACK;
	}
	assert_in_range(fall_backs, 0, ROUNDS / 20);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(approving_some_changes_leaves_the_rest_and_touches_nothing_else),
		UNIT_TEST(a_file_passes_after_it_is_approved_whatever_the_rules),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

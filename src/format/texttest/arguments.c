#include "format/texttest/arguments.h"

#include "process/words.h"

#define CLEAR "{CLEAR"

static bool is_flag(const char *word)
{
	return word[0] == '-';
}

/* The place of the first `word`, or the length. */
static size_t place_of(const struct strings *words, const char *word)
{
	size_t place = 0;

	while (place < words->len && strcmp(words->items[place], word) != 0)
		place++;
	return place;
}

/* The value of the flag at `place`, or NULL. */
static const char *value_at(const struct strings *words, size_t place)
{
	const char *next = place + 1 < words->len ? words->items[place + 1] : "";

	return *next && !is_flag(next) ? next : NULL;
}

static void remove_words(struct strings *words, size_t place, size_t count)
{
	for (words->len -= count; place < words->len; place++)
		words->items[place] = words->items[place + count];
}

static void insert_word(struct arena *arena, struct strings *words, size_t place, const char *word)
{
	strings_add(arena, words, word);
	for (size_t at = words->len - 1; at > place; at--)
		words->items[at] = words->items[at - 1];
	words->items[place] = word;
}

/* Empty members count. */
static struct strings members_of(struct arena *arena, const char *list)
{
	struct strings members = { 0 };
	struct slice rest = slice_of(list), member;

	for (bool has_more = true; has_more;) {
		has_more = slice_cut(rest, ',', &member, &rest);
		strings_add(arena, &members, arena_string(arena, member));
	}
	return members;
}

static const char *list_less(struct arena *arena, const char *list, const char *unwanted)
{
	const struct strings gone = members_of(arena, unwanted);
	struct strings members = members_of(arena, list);

	for (size_t i = 0; i < gone.len; i++)
		if (strings_contain(&members, gone.items[i]))
			remove_words(&members, place_of(&members, gone.items[i]), 1);
	return strings_join(arena, &members, ",");
}

static const char *merged_value(struct arena *arena, const char *old, const char *new)
{
	if (!strchr(old, ',') && !strchr(new, ','))
		return new;
	const struct strings more = members_of(arena, new);
	struct strings members = members_of(arena, old);

	for (size_t i = 0; i < more.len; i++)
		if (!strings_contain(&members, more.items[i]))
			strings_add(arena, &members, more.items[i]);
	return strings_join(arena, &members, ",");
}

static void clear_words(struct strings *words, const struct strings *unwanted, struct arena *arena)
{
	const size_t place = unwanted->len ? place_of(words, unwanted->items[0]) : words->len;
	size_t same = 0;

	while (same < unwanted->len && place + same < words->len &&
	       strcmp(words->items[place + same], unwanted->items[same]) == 0)
		same++;
	if (same == unwanted->len)
		remove_words(words, place, same);
	else if (same == 1 && unwanted->len == 2 && is_flag(unwanted->items[0]) &&
		 value_at(unwanted, 0) && value_at(words, place))
		words->items[place + 1] =
			list_less(arena, words->items[place + 1], unwanted->items[1]);
}

/* Apply each {CLEAR} in `*text` to `words`, and take it out. */
static int apply_clears(struct strings *words, const char **text, struct location at,
			struct arena *arena, struct error *err)
{
	for (const char *from = *text, *start; (start = strstr(from, CLEAR));) {
		const char *inside = start + strlen(CLEAR), *end = strchr(inside, '}');
		struct strings unwanted = { 0 };

		from = inside;
		if (!end || (inside != end && *inside != ' '))
			continue;
		if (words_split(&unwanted, arena_string(arena, slice_between(inside, end)), at,
				arena, err) < 0)
			return -1;
		if (inside == end)
			words->len = 0;
		clear_words(words, &unwanted, arena);
		const struct slice before = slice_between(*text, start);

		*text = arena_printf(arena, "%.*s%s", SLICE_ARG(before), end + 1);
		from = *text + before.len;
	}
	return 0;
}

static void override_flag(struct strings *old, struct strings *new, const char *flag,
			  struct arena *arena)
{
	const size_t old_place = place_of(old, flag), new_place = place_of(new, flag);
	const char *old_value = value_at(old, old_place), *new_value = value_at(new, new_place);

	if (old_value && new_value)
		old->items[old_place + 1] = merged_value(arena, old_value, new_value);
	else if (new_value)
		insert_word(arena, old, old_place + 1, new_value);
	else if (old_value)
		remove_words(old, old_place + 1, 1);
	remove_words(new, new_place, new_value ? 2 : 1);
}

static void add_words(struct strings *words, const struct strings *new, struct arena *arena)
{
	size_t place = 0;

	for (size_t i = 0; i < words->len; i++)
		if (is_flag(words->items[i]))
			place = MIN(i + 2, words->len);
	for (size_t i = 0; i < new->len; i++) {
		if (!is_flag(new->items[i]) && (i == 0 || !is_flag(new->items[i - 1])))
			place = words->len;
		insert_word(arena, words, place++, new->items[i]);
	}
}

int arguments_merge(struct strings *arguments, const char *text, struct location at,
		    struct arena *arena, struct error *err)
{
	struct strings new = { 0 }, repeated = { 0 };

	if (apply_clears(arguments, &text, at, arena, err) < 0 ||
	    words_split(&new, text, at, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < new.len; i++)
		if (is_flag(new.items[i]) && strings_contain(arguments, new.items[i]))
			strings_add(arena, &repeated, new.items[i]);
	for (size_t i = 0; i < repeated.len; i++)
		override_flag(arguments, &new, repeated.items[i], arena);
	add_words(arguments, &new, arena);
	return 0;
}

#include "base/secrets.h"

#include "base/escape.h"
#include "base/utf8.h"

enum { MIN_SECRET_LEN = 4 };

static struct secrets known, lasting;
static struct arena *known_arena, *lasting_arena;

const struct secrets *known_secrets(void)
{
	return &known;
}

static void add_line(struct slice name, struct slice value)
{
	size_t place = 0;

	if (value.len < MIN_SECRET_LEN)
		return;
	for (; place < known.len && strlen(known.items[place].value) >= value.len; place++)
		if (slice_is(value, known.items[place].value))
			return;
	VEC_RESERVE(known_arena, &known, 1);
	memmove(&known.items[place + 1], &known.items[place],
		(known.len++ - place) * sizeof(*known.items));
	known.items[place] = (struct secret){ arena_string(known_arena, name),
					      arena_string(known_arena, value) };
}

void secrets_add(struct slice name, const char *value)
{
	if (!known_arena)
		known_arena = arena_new();
	for (struct slice line, rest = slice_of(value); slice_next_line(&rest, &line);)
		add_line(name, trim(line));
	/* This is how it stands in a command that is shown. */
	if (strchr(value, '\'')) {
		const struct slice quoted = slice_of(shell_word(known_arena, value));

		add_line(name, slice_between(quoted.ptr + 1, slice_end(quoted) - 1));
	}
}

void secrets_forget(void)
{
	if (known_arena)
		arena_reset(known_arena);
	known = secrets_copy(&lasting, known_arena);
}

void secrets_keep(void)
{
	if (known.len > 0 && !lasting_arena)
		lasting_arena = arena_new();
	lasting = secrets_copy(&known, lasting_arena);
}

struct secrets secrets_copy(const struct secrets *secrets, struct arena *arena)
{
	struct secrets copy = { 0 };

	for (size_t i = 0; i < secrets->len; i++)
		VEC_PUSH(arena, &copy,
			 (struct secret){ arena_strdup(arena, secrets->items[i].name),
					  arena_strdup(arena, secrets->items[i].value) });
	return copy;
}

const char *secrets_find(const struct secrets *secrets, struct slice text)
{
	for (size_t i = 0; i < secrets->len; i++)
		if (slice_find(text, slice_of(secrets->items[i].value)))
			return secrets->items[i].name;
	return NULL;
}

/* How much of the start of `text` is `value`, whole or cut short; or 0. */
static size_t secret_len(struct slice text, const char *value)
{
	size_t len = 0;

	while (value[len] && len < text.len && text.ptr[len] == value[len])
		len++;
	if (!value[len])
		return len;
	return len >= MIN_SECRET_LEN && slice_starts_with(slice_skip(text, len), "...") ? len : 0;
}

static bool may_hold_one(const struct secrets *secrets, struct slice text)
{
	for (size_t i = 0; i < secrets->len; i++)
		if (slice_find(text, (struct slice){ secrets->items[i].value, MIN_SECRET_LEN }))
			return true;
	return false;
}

struct slice secrets_mask(const struct secrets *secrets, struct slice text, struct buffer *scratch)
{
	if (!may_hold_one(secrets, text))
		return text;
	scratch->len = 0;
	while (text.len > 0) {
		size_t len = 0, which = 0;

		while (which < secrets->len &&
		       (len = secret_len(text, secrets->items[which].value)) == 0)
			which++;
		if (len > 0)
			buffer_printf(scratch, "<%s>", secrets->items[which].name);
		else
			buffer_add_char(scratch, *text.ptr);
		text = slice_skip(text, MAX(len, 1));
	}
	return buffer_slice(scratch);
}

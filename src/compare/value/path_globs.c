#include "compare/value/path_globs.h"

#include "base/macros.h"

enum { MAX_STATE_BYTES = 256 << 20 };

void path_globs_add(struct path_globs *globs, const char *glob, uint32_t number)
{
	do {
		if (glob[0] == '*' && glob[1] == '*')
			continue;
		VEC_PUSH(globs->arena, &globs->text, *glob);
		VEC_PUSH(globs->arena, &globs->owners, number);
	} while (*glob++);
}

/* Positions come in rising order, so one that is not past the last is there already. */
static void gather(struct path_globs *globs, uint32_t position)
{
	struct glob_numbers *const gathered = &globs->gathered;
	const uint32_t last = position + (globs->text.items[position] == '*');

	for (; position <= last; position++)
		if (gathered->len == 0 || gathered->items[gathered->len - 1] < position)
			VEC_PUSH(globs->arena, gathered, position);
}

static struct slice key_of(const struct glob_numbers *positions)
{
	return (struct slice){ positions->len ? (const char *)positions->items : "",
			       positions->len * sizeof(*positions->items) };
}

static struct glob_state *state_of_gathered(struct path_globs *globs)
{
	const struct glob_numbers *const gathered = &globs->gathered;
	struct glob_state *state = map_get(&globs->states, key_of(gathered));

	if (state)
		return state;
	globs->bytes += sizeof(*state) + key_of(gathered).len;
	globs->is_full |= globs->bytes > MAX_STATE_BYTES;
	if (globs->is_full)
		return NULL;
	state = ARENA_NEW(globs->arena, struct glob_state);
	VEC_RESERVE(globs->arena, &state->positions, gathered->len);
	for (size_t i = 0; i < gathered->len; i++) {
		const uint32_t position = gathered->items[i];

		VEC_PUSH(globs->arena, &state->positions, position);
		if (globs->text.items[position] == '\0')
			VEC_PUSH(globs->arena, &state->matched, globs->owners.items[position]);
	}
	map_put(globs->arena, &globs->states, key_of(&state->positions), state);
	return state;
}

struct glob_state *path_globs_start(struct path_globs *globs)
{
	if (globs->start || globs->text.len == 0)
		return globs->start;
	for (uint32_t position = 0; position < globs->text.len; position++)
		if (position == 0 || globs->text.items[position - 1] == '\0')
			gather(globs, position);
	globs->start = state_of_gathered(globs);
	return globs->start;
}

static struct glob_state *state_after(struct path_globs *globs, const struct glob_state *state,
				      char byte)
{
	globs->gathered.len = 0;
	for (size_t i = 0; i < state->positions.len && !globs->is_full; i++) {
		const uint32_t position = state->positions.items[i];
		const char wanted = globs->text.items[position];

		if (wanted == '*')
			gather(globs, position);
		else if (wanted == byte && wanted != '\0')
			gather(globs, position + 1);
	}
	return state_of_gathered(globs);
}

struct glob_state *path_globs_step(struct path_globs *globs, struct glob_state *state,
				   struct slice more)
{
	for (size_t i = 0; i < more.len && state; i++) {
		struct glob_state **const next = &state->next[(unsigned char)more.ptr[i]];

		if (!*next)
			*next = state_after(globs, state, more.ptr[i]);
		state = *next && (*next)->positions.len > 0 ? *next : NULL;
	}
	return state;
}

void add_path_glob(struct buffer *glob, const char *path)
{
	for (; *path; path++) {
		const size_t digits = *path == '[' ? strspn(path + 1, "0123456789") : 0;

		buffer_add_char(glob, *path);
		if (digits > 0 && path[digits + 1] == ']') {
			buffer_add_char(glob, '*');
			path += digits;
		}
	}
}

#include "process/environment.h"

#include <ctype.h>
#include <unistd.h>

#include "base/buffer.h"

struct strings environment_inherit(struct arena *arena)
{
	struct strings env = { 0 };

	for (char **entry = environ; *entry; entry++)
		strings_add(arena, &env, *entry);
	return env;
}

static const char *value_if_named(const char *entry, struct slice name)
{
	const bool is_named = strncmp(entry, name.ptr, name.len) == 0 && entry[name.len] == '=';

	return is_named ? entry + name.len + 1 : NULL;
}

const char *environment_get(const struct strings *env, struct slice name)
{
	for (size_t i = 0; env ? i < env->len : environ[i] != NULL; i++) {
		const char *value = value_if_named(env ? env->items[i] : environ[i], name);

		if (value)
			return value;
	}
	return NULL;
}

void environment_set(struct arena *arena, struct strings *env, const char *name, const char *value)
{
	const struct slice key = slice_of(name);
	size_t kept = 0;

	for (size_t i = 0; i < env->len; i++)
		if (!value_if_named(env->items[i], key))
			env->items[kept++] = env->items[i];
	env->len = kept;
	if (value)
		strings_add(arena, env, arena_printf(arena, "%s=%s", name, value));
}

/* The length of the `$NAME` or `${NAME}` that starts `text`, or 0. */
static size_t read_reference(const char *text, struct slice *name)
{
	const bool is_braced = text[1] == '{';
	const char *start = text + 1 + is_braced;
	const char *end = start;

	while (*end == '_' || isalpha((unsigned char)*end) ||
	       (end > start && isdigit((unsigned char)*end)))
		end++;
	*name = slice_between(start, end);
	if (end == start || (is_braced && *end != '}'))
		return 0;
	return (size_t)(end - text) + is_braced;
}

bool environment_next_name(const char **text, struct slice *name)
{
	for (const char *at = *text; (at = strchr(at, '$')); at += at[1] == '$' ? 2 : 1) {
		const size_t len = read_reference(at, name);

		if (len) {
			*text = at + len;
			return true;
		}
	}
	return false;
}

const char *environment_expand(struct arena *arena, const struct strings *env, const char *text)
{
	struct buffer expanded = { 0 };

	if (!strchr(text, '$'))
		return text;
	while (*text) {
		struct slice name;
		const size_t len = *text == '$' ? read_reference(text, &name) : 0;
		const char *value = len ? environment_get(env, name) : NULL;

		if (value) {
			buffer_add_string(&expanded, value);
			text += len;
		} else {
			buffer_add_char(&expanded, *text);
			text += text[0] == '$' && text[1] == '$' ? 2 : 1;
		}
	}
	return buffer_finish(&expanded, arena).ptr;
}

const char *environment_literal(struct arena *arena, const char *text)
{
	struct buffer out = { 0 };

	for (; *text; text++) {
		if (*text == '$')
			buffer_add_char(&out, '$');
		buffer_add_char(&out, *text);
	}
	return buffer_finish(&out, arena).ptr;
}

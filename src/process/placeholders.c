#include "process/placeholders.h"

#include "base/buffer.h"

const char *placeholders_fill(struct arena *arena, const char *word,
			      const struct placeholder *places)
{
	struct buffer filled = { 0 };

	if (!strchr(word, '{'))
		return word;
	for (const char *next = word; *next;) {
		const struct placeholder *place = places;

		while (place->name && strncmp(next, place->name, strlen(place->name)) != 0)
			place++;
		if (place->name && (next == word || next[-1] != '$')) {
			buffer_add_string(&filled, place->value);
			next += strlen(place->name);
		} else {
			buffer_add_char(&filled, *next++);
		}
	}
	return buffer_finish(&filled, arena).ptr;
}

#include "format/texttest/checks/collation_name.h"

#include "base/buffer.h"
#include "base/string_list.h"

/* One component of the pattern against one of the path, as Python's difflib aligns them. */
struct alignment {
	struct arena *arena;
	const char *pattern, *name;
	const char *unmatched; /* where the current stretch of `name` starts */
	struct strings *stretches;
};

struct block {
	const char *in_pattern, *in_name;
	size_t len;
};

static struct block longest_common(struct slice pattern, struct slice name)
{
	struct block best = { 0 };

	for (size_t i = 0; i < pattern.len; i++) {
		for (size_t j = 0; j < name.len; j++) {
			size_t len = 0;

			while (i + len < pattern.len && j + len < name.len &&
			       pattern.ptr[i + len] == name.ptr[j + len])
				len++;
			if (len > best.len)
				best = (struct block){ pattern.ptr + i, name.ptr + j, len };
		}
	}
	return best;
}

static bool is_in_brackets(const char *rest_of_pattern)
{
	return rest_of_pattern[strcspn(rest_of_pattern, "[]")] == ']';
}

static void align(struct alignment *alignment, struct slice pattern, struct slice name)
{
	const struct block block = longest_common(pattern, name);

	if (block.len == 0)
		return;
	align(alignment, slice_between(pattern.ptr, block.in_pattern),
	      slice_between(name.ptr, block.in_name));
	if (!is_in_brackets(block.in_pattern)) {
		if (block.in_pattern != alignment->pattern || block.in_name != alignment->name)
			strings_add(
				alignment->arena, alignment->stretches,
				arena_string(alignment->arena,
					     slice_between(alignment->unmatched, block.in_name)));
		alignment->unmatched = block.in_name + block.len;
	}
	align(alignment, slice_between(block.in_pattern + block.len, slice_end(pattern)),
	      slice_between(block.in_name + block.len, slice_end(name)));
}

static struct strings stretches_of(struct arena *arena, const char *pattern, const char *path)
{
	const struct strings patterns = strings_split(arena, pattern, "/"),
			     names = strings_split(arena, path, "/");
	struct strings stretches = { 0 };

	for (size_t i = MIN(patterns.len, names.len); i > 0; i--) {
		const char *name = names.items[i - 1];
		struct alignment alignment = { arena, patterns.items[i - 1], name, name,
					       &stretches };

		align(&alignment, slice_of(alignment.pattern), slice_of(name));
		if (*alignment.unmatched)
			strings_add(arena, &stretches, alignment.unmatched);
	}
	return stretches;
}

const char *collation_name(struct arena *arena, const char *stem, const char *pattern,
			   const char *path)
{
	const struct strings stretches = stretches_of(arena, pattern, path);
	struct buffer name = { 0 };

	for (size_t used = 0; *stem; stem++) {
		if (*stem != '*')
			buffer_add_char(&name, *stem);
		else
			buffer_add_string(&name, used < stretches.len ? stretches.items[used++] :
									"WILDCARD");
	}
	for (size_t i = 0; i < name.len; i++)
		if (name.data[i] == '.')
			name.data[i] = '_';
	return buffer_finish(&name, arena).ptr;
}

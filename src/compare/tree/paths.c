#include <fnmatch.h>

#include "compare/tree/walk.h"

/* What comes before a step's key, or before the index that stands for one. */
static struct slice opener_of(const struct step *step)
{
	if (step->is_xml)
		return step->key ? slice_of("/") : slice_of(" number");
	return step->key && step->before ? slice_of(".") : slice_of("");
}

static bool has_index(const struct step *step)
{
	return step->is_xml ? step->index > 0 : !step->key;
}

static struct slice index_text(char room[NUMBER_TEXT_SIZE], size_t index)
{
	char *start = room + NUMBER_TEXT_SIZE;

	*--start = ']';
	for (; index > 0 || *start == ']'; index /= 10)
		*--start = (char)('0' + index % 10);
	*--start = '[';
	return slice_between(start, room + NUMBER_TEXT_SIZE);
}

static void add_path(struct buffer *path, const struct step *step, bool is_general)
{
	char room[NUMBER_TEXT_SIZE];

	if (!step)
		return;
	add_path(path, step->before, is_general);
	buffer_add(path, opener_of(step));
	if (step->key)
		buffer_add(path, step->key->text);
	if (has_index(step))
		buffer_add(path, is_general ? slice_of("[*]") : index_text(room, step->index));
}

const char *path_of(struct walk *walk, const struct step *step)
{
	walk->path.len = 0;
	add_path(&walk->path, step, false);
	return buffer_string(&walk->path);
}

const char *general_path_of(struct walk *walk, const struct step *step)
{
	walk->path.len = 0;
	add_path(&walk->path, step, true);
	return buffer_string(&walk->path);
}

/* As "solver/steps/2", so that a glob stays within one step. */
static void add_steps(struct buffer *steps, struct slice path)
{
	for (size_t i = 0; i < path.len; i++) {
		const char byte = path.ptr[i];

		if (byte == '.' || (byte == '[' && i > 0))
			buffer_add_char(steps, '/');
		else if (byte == '/')
			buffer_add_char(steps, '\1');
		else if (byte != '[' && byte != ']')
			buffer_add_char(steps, byte);
	}
}

void ignore_paths(struct walk *walk, const struct strings *paths)
{
	for (size_t i = 0; i < paths->len; i++) {
		add_steps(&walk->ignored, slice_of(paths->items[i]));
		buffer_add_char(&walk->ignored, '\0');
	}
}

bool is_ignored_path(struct walk *walk, const struct step *step)
{
	const struct buffer *const globs = &walk->ignored;
	struct buffer steps = { 0 };
	bool matches = false;

	if (globs->len == 0)
		return false;
	add_steps(&steps, slice_of(path_of(walk, step)));
	for (size_t at = 0; at < globs->len && !matches; at += strlen(globs->data + at) + 1)
		matches = fnmatch(globs->data + at, buffer_string(&steps), FNM_PATHNAME) == 0;
	buffer_release(&steps);
	return matches;
}

const char *where_is(const struct walk *walk, const char *path)
{
	struct arena *const scratch = walk->findings->scratch;
	const char *const holder = walk->holder.name(walk->holder.context, scratch);

	if (!*holder && !*path)
		return "the whole document";
	return arena_printf(scratch, "%s%s%s", holder, *holder && *path && *path != '[' ? " " : "",
			    path);
}

void cover_step(struct covered_place *covered, struct value_rules *rules, const struct step *step)
{
	char room[NUMBER_TEXT_SIZE];

	if (!covered->printed && !covered->inner)
		return;
	place_append(covered, rules, opener_of(step));
	if (step->key) {
		place_append(covered, rules, step->key->text);
		place_settle(covered, rules);
	}
	if (!has_index(step))
		return;
	struct glob_state *const without_index = covered->inner;

	place_append(covered, rules, index_text(room, step->index));
	if (step->is_xml)
		covered->inner = without_index;
	place_settle(covered, rules);
}

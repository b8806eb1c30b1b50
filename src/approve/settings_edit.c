#include "approve/settings_edit.h"

#include "base/file.h"
#include "base/line_ends.h"
#include "base/path.h"
#include "base/utf8.h"
#include "base/write.h"

/* It starts our comments, so that one goes when its setting is replaced. */
#define EVIDENCE "# ttkit: "

/* What a file has for one proposal.  These point into it, or are NULL. */
struct found {
	const char *section_start; /* after the first heading of the proposal's kind */
	const char *section_end; /* after the last setting under such a heading */
	struct slice old; /* the last line with the same key, and our comment on it */
	struct slice old_value;
	bool has_same;
};

static struct found search(struct slice text, const char *key, const struct proposal *proposal)
{
	const char *heading = syntax_heading(&config_syntax, proposal->kind), *comment = NULL;
	struct found found = { 0 };
	bool is_inside = false;

	for (text = skip_bom(text); text.len > 0;) {
		const struct slice whole = slice_between(text.ptr, after_first_line(text));
		const struct slice line = trim(whole);
		struct slice name, value;

		text = slice_skip(text, whole.len);
		if (slice_starts_with(line, "[") && slice_ends_with(line, "]")) {
			is_inside = slice_is_any_case(line, heading);
			found.section_end = is_inside ? text.ptr : found.section_end;
			found.section_start =
				found.section_start ? found.section_start : found.section_end;
		} else if (is_inside && !slice_starts_with(line, "#") &&
			   slice_cut(line, ':', &name, &value)) {
			found.section_end = text.ptr;
			if (slice_is(trim(name), key)) {
				found.old = slice_between(comment ? comment : whole.ptr, text.ptr);
				found.old_value = trim(value);
				found.has_same |= slice_is(value, proposal->value);
			}
		}
		comment = slice_starts_with(line, EVIDENCE) ? whole.ptr : NULL;
	}
	return found;
}

static bool is_rule(enum proposal_kind kind)
{
	return kind <= PROPOSE_TOLERANCE_RULE;
}

static bool is_there(const struct found *found, const struct proposal *proposal)
{
	double old, new;

	if (is_rule(proposal->kind) || !found->old.ptr)
		return found->has_same;
	if (parse_double(&old, found->old_value) && parse_double(&new, slice_of(proposal->value)))
		return old >= new;
	return slice_is_any_case(found->old_value, proposal->value);
}

/* `text` with `lines`, which end in LF, in place of its `part`. */
static struct slice replaced(struct slice text, struct slice part, const char *lines,
			     struct arena *arena)
{
	const char *line_end = slice_find(text, slice_of("\r\n")) ? "\r\n" : "\n";
	const struct slice before = slice_between(text.ptr, part.ptr);
	struct buffer out = { 0 };

	buffer_add(&out, before);
	if (skip_bom(before).len > 0 && !slice_ends_with(before, "\n") &&
	    !slice_ends_with(before, "\r"))
		buffer_add_string(&out, line_end);
	for (; *lines; lines++)
		buffer_add(&out, *lines == '\n' ? slice_of(line_end) : (struct slice){ lines, 1 });
	buffer_add(&out, slice_between(slice_end(part), slice_end(text)));
	return buffer_finish(&out, arena);
}

static struct slice with_proposal(struct slice text, const char *key,
				  const struct proposal *proposal, bool goes_first,
				  struct arena *arena)
{
	const struct found found = search(text, key, proposal);
	const char *lines = arena_printf(
		arena, "%s\n", config_syntax.setting(proposal->kind, key, proposal->value, arena));
	struct slice part = { goes_first ? found.section_start : found.section_end };

	if (is_there(&found, proposal))
		return text;
	if (proposal->evidence)
		lines = arena_printf(arena, EVIDENCE "%.*s\n%s",
				     (int)strcspn(proposal->evidence, "\r\n"), proposal->evidence,
				     lines);
	if (!is_rule(proposal->kind) && found.old.ptr)
		part = found.old;
	if (!part.ptr) {
		part.ptr = slice_end(text);
		lines = arena_printf(arena, "%s%s\n%s%s\n", text.len > 0 ? "\n" : "",
				     syntax_heading(&config_syntax, proposal->kind), lines,
				     config_syntax.end);
	}
	return replaced(text, part, lines, arena);
}

/* Rules that go first are put in from the last, so that they keep their order. */
static void add_proposals(struct edited_file *file, const struct placed_proposals *placed,
			  struct arena *arena)
{
	const struct proposals *all = &placed->proposals;

	for (size_t i = all->len; all->overrules && i-- > 0;)
		if (all->items[i].kind == PROPOSE_TOLERANCE_RULE)
			file->after = with_proposal(file->after, placed->place.key, &all->items[i],
						    true, arena);
	for (size_t i = 0; i < all->len; i++)
		file->after =
			with_proposal(file->after, placed->place.key, &all->items[i], false, arena);
}

bool place_is_editable(const struct setting_place *place)
{
	return place->syntax == &config_syntax;
}

static struct edited_file *file_for(struct settings_edit *edit, const char *where, const char *root,
				    struct arena *arena, struct error *err)
{
	struct edited_file file = { where, path_join(arena, root, where), .after = slice_of("") };

	for (size_t i = edit->len; i-- > 0;)
		if (strcmp(edit->items[i].where, where) == 0)
			return &edit->items[i];
	if (file_exists(file.path)) {
		if (file_read(&file.before, file.path, arena, err) < 0)
			return NULL;
		file.after = file.before;
	}
	VEC_PUSH(arena, edit, file);
	return &edit->items[edit->len - 1];
}

int settings_edit_make(struct settings_edit *out, const struct proposed_settings *proposed,
		       const char *root, struct arena *arena, struct error *err)
{
	struct settings_edit all = { 0 };

	*out = all;
	for (size_t i = 0; i < proposed->len; i++) {
		const struct placed_proposals *placed = &proposed->items[i];

		if (!place_is_editable(&placed->place))
			continue;
		struct edited_file *file = file_for(&all, placed->place.where, root, arena, err);

		if (!file)
			return -1;
		add_proposals(file, placed, arena);
	}
	for (size_t i = 0; i < all.len; i++)
		if (!slice_equal(all.items[i].before, all.items[i].after))
			VEC_PUSH(arena, out, all.items[i]);
	return 0;
}

int settings_edit_undo(const struct settings_edit *edit, struct error *err)
{
	int status = 0;

	for (size_t i = 0; i < edit->len; i++) {
		const struct edited_file *file = &edit->items[i];

		status |= file_update(file->path, file_version_of(file->after), file->before, err);
	}
	return status;
}

int settings_edit_write(const struct settings_edit *edit, struct error *err)
{
	struct error later;

	for (size_t i = 0; i < edit->len; i++) {
		const struct edited_file *file = &edit->items[i];

		if (file_update(file->path, file_version_of(file->before), file->after, err) < 0) {
			settings_edit_undo(&(struct settings_edit){ edit->items, i }, &later);
			return -1;
		}
	}
	return 0;
}

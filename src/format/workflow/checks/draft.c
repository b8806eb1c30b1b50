#include "format/workflow/checks/draft.h"

#include "base/hash.h"
#include "base/path.h"
#include "process/placeholders.h"
#include "table/json.h"

void draft_add_check(struct draft *draft, const struct check_type *type, const char *name,
		     const struct tree *node, const char *reason, void *data)
{
	VEC_PUSH(draft->reading.arena, &draft->plan->checks,
		 (struct check){ .type = type,
				 .name = name,
				 .at = NODE_AT(&draft->reading, node),
				 .reason = reason,
				 .data = data });
}

void draft_note_settings(struct draft *draft, const struct tree *node)
{
	if (draft->is_dry_run)
		return;
	draft->plan->checks.items[draft->plan->checks.len - 1].settings_hash =
		hash_bytes(slice_of(json_text(draft->reading.arena, node)));
}

int draft_regex(const struct regex **out, struct draft *draft, const struct tree *pattern)
{
	struct regex_cache *cache = draft->regexes;

	if (!tree_is_scalar(pattern) || pattern->text.len == 0)
		return node_error(&draft->reading, pattern, "expected a regex, in quotes");
	*out = map_get(&cache->by_pattern, pattern->text);
	if (*out)
		return 0;
	if (regex_compile(out, pattern->text.ptr, NODE_AT(&draft->reading, pattern), cache->arena,
			  draft->reading.err) < 0)
		return -1;
	map_put(cache->arena, &cache->by_pattern, arena_slice(cache->arena, pattern->text),
		(void *)*out);
	return 0;
}

int draft_need_reason(const struct draft *draft, const struct tree *node, const char *reason,
		      const char *what)
{
	if (draft->settings->require_reason && (!reason || *reason == '\0'))
		return node_error(&draft->reading, node,
				  "'%s' needs a 'reason', as require_reason is set", what);
	return 0;
}

const char *draft_fill_folders(const struct draft *draft, const char *root, const char *text)
{
	const struct placeholder places[] = {
		{ "{root}", root },
		{ "{scratch}", draft->sandbox },
		{ 0 },
	};

	return placeholders_fill(draft->reading.arena, text, places);
}

const char *draft_fill_path(const struct draft *draft, const char *path)
{
	return draft_fill_folders(draft, draft->settings->root, path);
}

int draft_scratch_path(const char **out, const struct draft *draft, const struct tree *node,
		       const char *folder, const char *path)
{
	struct arena *arena = draft->reading.arena;

	*out = path_clean(arena, path_join(arena, folder, path));
	if (!path_below(draft->sandbox, *out))
		return node_error(&draft->reading, node, "'%s' is outside the scratch folder",
				  path);
	return 0;
}

bool count_assertion(struct trial *trial, bool holds)
{
	trial->result.assertions_passed += holds;
	trial->result.assertions_failed += !holds;
	return holds;
}

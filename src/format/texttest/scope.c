#include "format/texttest/scope.h"

#include "base/path.h"
#include "format/texttest/keys.h"

static int add_listings(struct scope *scope, const struct node *node, struct error *err)
{
	const char *folder = path_join(scope->arena, scope->application->folder, node->path);
	const bool is_shared = node != scope->node || !node->parent;

	if (node->parent && add_listings(scope, node->parent, err) < 0)
		return -1;
	if (cache_listing(&scope->own,
			  is_shared ? &scope->application->site->files : &scope->own_files, folder,
			  err) < 0)
		return -1;
	VEC_PUSH(scope->arena, &scope->listings, scope->own);
	return 0;
}

int scope_open(struct scope *out, const struct node *node, struct arena *arena, struct error *err)
{
	*out = (struct scope){ .arena = arena,
			       .application = node->application,
			       .node = node,
			       .config = node->config,
			       .own_files = { .arena = arena } };
	strings_extend(arena, &out->env, &node->application->environment);
	return add_listings(out, node, err);
}

struct file_cache *scope_cache(struct scope *scope, const char *path)
{
	return path_below(scope->own->folder, path) ? &scope->own_files :
						      &scope->application->site->files;
}

int scope_find(struct candidates *out, struct scope *scope, const char *name, struct error *err)
{
	const struct application *application = scope->application;
	const struct versions *versions = &application->versions;
	const struct strings extra = application_search_folders(application, scope->config, name,
								&scope->env, scope->arena);

	*out = (struct candidates){ 0 };
	for (size_t i = 0; i < extra.len; i++)
		if (candidates_seek(out, versions, &application->site->files, extra.items[i], name,
				    scope->arena, err) < 0)
			return -1;
	for (size_t i = 0; i < scope->listings.len; i++) {
		const struct listing *listing = scope->listings.items[i];

		if (!strchr(name, '/'))
			candidates_add(out, versions, listing, name, scope->arena);
		else if (candidates_seek(out, versions, scope_cache(scope, listing->folder),
					 listing->folder, name, scope->arena, err) < 0)
			return -1;
	}
	return 0;
}

struct candidates scope_find_own(const struct scope *scope, const char *name)
{
	struct candidates found = { 0 };

	candidates_add(&found, &scope->application->versions, scope->own, name, scope->arena);
	return found;
}

struct candidates scope_find_standards(const struct scope *scope, const char *stem)
{
	struct candidates found = { 0 };

	candidates_add_standards(&found, &scope->application->versions, scope->own, stem,
				 scope->arena);
	return found;
}

const char *scope_setting(const struct scope *scope, const char *key, const char *fallback)
{
	return config_expand(scope->arena, &scope->env, config_scalar(scope->config, key),
			     fallback);
}

struct strings scope_list(const struct scope *scope, const char *key)
{
	return config_expand_all(scope->arena, &scope->env, config_list(scope->config, key));
}

struct strings scope_data_names(const struct scope *scope)
{
	struct strings names = { 0 };

	for (const struct data_key *key = data_keys; key->name; key++) {
		const struct strings more = scope_list(scope, key->name);

		strings_extend(scope->arena, &names, &more);
	}
	return names;
}

#include "cmd/ttfilter/learn.h"

#include <unistd.h>

#include "advise/learn/learn.h"
#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/unpack.h"
#include "compare/from_config.h"
#include "table/read.h"

#define DEFAULT_KEY "default"

/* Files that are alike, and the key that their settings go under. */
struct file_group {
	const char *key;
	struct strings names;
};

struct file_groups {
	VEC_OF(struct file_group *);
	struct map by_label;
};

struct learning {
	const struct strings *paths;
	const struct rule_options *options;
	struct chosen_rules chosen;
	struct comparer *comparer;
	struct arena *arena;
	struct proposals defaults; /* what has been learned for DEFAULT_KEY so far */
	size_t file_count, unsettled_count;
	bool has_proposal;
};

static int read_side(struct side *out, const char *path, struct arena *arena, struct error *err)
{
	out->path = path;
	return strcmp(path, "-") == 0 ?
		       file_view_fd(&out->text, STDIN_FILENO, "standard input", arena, err) :
		       file_view_unpacked(&out->text, path, arena, err);
}

static int spec_for(struct compare_spec *out, const struct learning *learning, const char *stem,
		    struct error *err)
{
	if (compare_spec_from_config(out, learning->chosen.config, stem, NULL, learning->arena,
				     err) < 0)
		return -1;
	rule_options_apply(out, learning->options, learning->arena);
	return 0;
}

static int learn_from_runs(struct learning *learning, struct error *err)
{
	const struct setting_place place = { &config_syntax, learning->chosen.stem, "" };
	struct arena *arena = learning->arena;
	struct learn_request request = { .place = place };
	struct compare_spec spec;
	struct output_pair pair = { learning->paths->items[0], &spec, .is_one_build = true };
	struct learned learned;

	if (spec_for(&spec, learning, place.key, err) < 0 ||
	    read_side(&pair.first, pair.name, arena, err) < 0)
		return -1;
	for (size_t i = 1; i < learning->paths->len; i++) {
		if (read_side(&pair.other, learning->paths->items[i], arena, err) < 0)
			return -1;
		VEC_PUSH(arena, &request.pairs, pair);
	}
	if (learn(&learned, &request, learning->comparer, arena, err) < 0)
		return -1;
	proposed_settings_write(stdout,
				&(struct proposed_settings){
					&(struct placed_proposals){ place, learned.settings }, 1 },
				arena);
	outliers_write(stdout, &learned, &config_syntax, arena);
	learning->has_proposal = learned.settings.len > 0;
	learning->unsettled_count = learned.outliers.len;
	return 0;
}

static struct file_group *group_for(struct file_groups *groups, const char *label,
				    struct arena *arena)
{
	struct file_group *group = map_get(&groups->by_label, slice_of(label));

	if (!group) {
		group = ARENA_NEW(arena, struct file_group);
		map_put(arena, &groups->by_label, slice_of(label), group);
		VEC_PUSH(arena, groups, group);
	}
	return group;
}

/* A name that comes in several subfolders has its stem for a key.  The other files go by their
 * suffix, and share the default key. */
static struct file_groups group_files(const struct strings *names, const char *stem,
				      struct arena *arena)
{
	struct file_groups by_name = { 0 }, groups = { 0 };

	for (size_t i = 0; i < names->len; i++)
		strings_add(arena, &group_for(&by_name, path_base(names->items[i]), arena)->names,
			    names->items[i]);
	for (size_t i = 0; i < by_name.len; i++) {
		const struct strings *alike = &by_name.items[i]->names;
		const char *own = path_stem(arena, alike->items[0]);
		const bool has_key = !stem && by_name.len > 1 && alike->len > 1 && *own &&
				     !strpbrk(own, ":#[*?$");
		const char *suffix = path_suffix(alike->items[0]);
		struct file_group *group = group_for(
			&groups, has_key ? own : arena_printf(arena, ".%s", suffix ? suffix : ""),
			arena);

		group->key = has_key ? own : NULL;
		strings_extend(arena, &group->names, alike);
	}
	return groups;
}

/* The folders after the second are further runs of its build. */
static int add_pairs(struct output_pairs *pairs, const struct learning *learning, const char *name,
		     const struct proposals *learned, struct error *err)
{
	struct arena *arena = learning->arena;
	const char *stem =
		learning->options->stem ? learning->options->stem : path_stem(arena, name);
	struct compare_spec *spec = ARENA_NEW(arena, struct compare_spec);
	struct output_pair pair = { name, spec, .rules_may_be_idle = true };
	bool differs = false;

	if (spec_for(spec, learning, stem, err) < 0)
		return -1;
	*spec = spec_with_proposals(spec, learned, arena);
	for (size_t i = 0; i < learning->paths->len; i++) {
		const char *path = path_or_compressed(
			path_join(arena, learning->paths->items[i], name), arena);

		if (read_side(i == 0 ? &pair.first : &pair.other, path, arena, err) < 0)
			return -1;
		if (i > 0)
			VEC_PUSH(arena, pairs, pair);
		differs |= i > 0 && !slice_equal(pair.first.text, pair.other.text);
		if (i == 1)
			pair.first = pair.other;
		pair.is_one_build = i > 0;
	}
	/* Equal bytes agree even if no reader takes them. */
	if (differs && !spec->format && !spec->as_text && !spec->through)
		spec->format = format_name(format_of(name, pair.first.text));
	spec->allow_no_rows = true;
	return 0;
}

/* An amount takes the place of an earlier one, which it is above. */
static void add_default(struct learning *learning, struct proposal proposal)
{
	struct proposals *defaults = &learning->defaults;

	for (size_t i = 0; proposal.kind > PROPOSE_TOLERANCE_RULE && i < defaults->len; i++)
		if (defaults->items[i].kind == proposal.kind) {
			defaults->items[i] = proposal;
			return;
		}
	VEC_PUSH(learning->arena, defaults, proposal);
}

/* A NULL `key` stands for the default one. */
static struct setting_place place_for(const struct learning *learning, const char *key)
{
	return (struct setting_place){ &config_syntax, key ? key : learning->chosen.stem, "" };
}

static int learn_from_group(struct learned *out, struct learning *learning,
			    const struct file_group *group, struct error *err)
{
	const struct proposals none = { 0 };
	struct learn_request request = { .place = place_for(learning, group->key) };

	for (size_t i = 0; i < group->names.len; i++)
		if (add_pairs(&request.pairs, learning, group->names.items[i],
			      group->key ? &none : &learning->defaults, err) < 0)
			return -1;
	if (learn(out, &request, learning->comparer, learning->arena, err) < 0)
		return -1;
	for (size_t i = 0; !group->key && i < out->settings.len; i++)
		add_default(learning, out->settings.items[i]);
	learning->has_proposal |= out->settings.len > 0;
	learning->unsettled_count += out->outliers.len;
	return 0;
}

/* `unpaired` gets a line for each of the others. */
static int list_paired_files(struct strings *out, struct strings *unpaired,
			     struct learning *learning, struct error *err)
{
	static const struct compare_spec exact;
	const struct comparison comparison = { &exact,
					       { learning->paths->items[0] },
					       { learning->paths->items[1] },
					       .verdict_only = true,
					       .folders = &(struct folder_choice){ 0 } };
	struct arena *arena = learning->arena;
	struct difference folder;

	if (compare(&folder, learning->comparer, &comparison, arena, err) < 0)
		return -1;
	for (size_t i = 0; i < folder.files.len; i++) {
		const struct difference *file = folder.files.items[i];

		if (file->trouble || file->is_one_sided)
			strings_add(
				arena, unpaired,
				arena_printf(arena, "%s: %s", file->name,
					     file->trouble ? file->trouble : file->notes.items[0]));
		else
			strings_add(arena, out, file->name);
	}
	learning->file_count = folder.files.len;
	learning->unsettled_count = unpaired->len;
	if (unpaired->len == folder.files.len)
		return error_set(err, NOWHERE, "%s and %s have no pair of files to learn from",
				 comparison.standard.path, comparison.actual.path);
	return 0;
}

static int learn_from_folders(struct learning *learning, struct error *err)
{
	struct arena *arena = learning->arena;
	struct proposed_settings settings = { 0 };
	struct strings names = { 0 }, unpaired = { 0 };

	if (list_paired_files(&names, &unpaired, learning, err) < 0)
		return -1;
	const struct file_groups groups = group_files(&names, learning->options->stem, arena);
	struct learned *learned = ARENA_ARRAY(arena, struct learned, groups.len);

	for (size_t i = 0; i < groups.len; i++) {
		const char *key = groups.items[i]->key;

		if (learn_from_group(&learned[i], learning, groups.items[i], err) < 0)
			return -1;
		if (key)
			VEC_PUSH(arena, &settings,
				 (struct placed_proposals){ place_for(learning, key),
							    learned[i].settings });
	}
	VEC_PUSH(arena, &settings,
		 (struct placed_proposals){ place_for(learning, NULL), learning->defaults });
	proposed_settings_write(stdout, &settings, arena);
	for (size_t i = 0; i < groups.len; i++)
		outliers_write(stdout, &learned[i], &config_syntax, arena);
	for (size_t i = 0; i < unpaired.len; i++)
		write_comment(stdout, &config_syntax, unpaired.items[i]);
	printf("# %zu of %zu files agree, %s\n", learning->file_count - learning->unsettled_count,
	       learning->file_count, learning->has_proposal ? "with these lines" : "as things are");
	return 0;
}

int learn_from_files(const struct strings *paths, const struct rule_options *options,
		     struct arena *arena, struct error *err)
{
	struct learning learning = { paths, options, .comparer = comparer_new_in(arena), arena };
	const bool are_folders = is_folder(paths->items[0]);
	struct rule_options loaded = *options;

	for (size_t i = 1; i < paths->len; i++)
		if (file_exists(paths->items[i]) && is_folder(paths->items[i]) != are_folders)
			return error_set(err, IN_FILE(paths->items[i]),
					 "--learn takes files or folders, but not both");
	if (are_folders && !loaded.stem)
		loaded.stem = DEFAULT_KEY;
	if (rule_options_load(&learning.chosen, &loaded, paths->items[0], arena, err) < 0 ||
	    (are_folders ? learn_from_folders : learn_from_runs)(&learning, err) < 0)
		return -1;
	if (learning.unsettled_count > 0)
		message(NOWHERE, "the texts still differ; the comments say where");
	else if (!learning.has_proposal)
		message(NOWHERE, "the texts are equal already");
	return learning.unsettled_count > 0 ? STATUS_DIFFERENT : STATUS_SAME;
}

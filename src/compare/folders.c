#include "compare/folders.h"

#include <stdatomic.h>

#include "base/file.h"
#include "base/machine.h"
#include "base/path.h"
#include "base/plural.h"
#include "base/small_files.h"
#include "base/unpack.h"
#include "compare/binary.h"
#include "compare/damage.h"
#include "compare/folder_names.h"
#include "compare/rules.h"
#include "compare/sides.h"
#include "table/read.h"

enum { MAX_THREADS = 16, MIN_FILES_PER_THREAD = 4, MAX_FILES_PER_TURN = 64 };

/* Larger files use several threads each, and so much memory that they take turns. */
enum { MAX_SHARED_TEXT = 16 << 20, MAX_SHARED_CONTENT = 256 << 10 };

/* What compare_pair() gives for a file that must wait until the other threads have ended. */
enum { POSTPONED = 1 };

/* One name in the two folders, and what became of it. */
struct folder_file {
	struct paired_name names;
	const struct compare_spec *spec; /* NULL if it is left out */
	struct difference *difference; /* NULL until it has been compared */
};

/* What one thread works with, and has found. */
struct worker {
	struct comparer *comparer;
	struct rule_reach *reach;
	struct arena *arena; /* for what is kept */
	struct arena *scratch; /* for one file */
	struct small_files *readers[2]; /* one for each side */
	bool is_alone;
	size_t tables, texts, troubles;
	bool has_compared_values; /* the rules left something of some file */
};

struct walk {
	const struct comparison *request;
	struct folder_file *files;
	size_t file_count, files_per_turn;
	atomic_size_t next;
	struct worker workers[MAX_THREADS];
};

/* The file that is being compared. */
struct file_pair {
	const char *name;
	struct comparison comparison; /* a side with no path is missing */
	struct slice starts[2]; /* of what the sides hold */
	struct arena *arena;
	struct error err;
};

/* A compressed file that is small is unpacked at once. */
static int view_side(struct side *side, struct slice *start, struct small_files *reader,
		     struct file_pair *pair)
{
	if (!side->path)
		return 0;
	if (!small_file_read(&side->text, reader, side->path, pair->arena) &&
	    file_view_regular(&side->text, side->path, pair->arena, &pair->err) < 0) {
		if (is_regular_file(side->path))
			return -1;
		return error_set(&pair->err, IN_FILE(side->path), "%s",
				 file_exists(side->path) ? "not a regular file" :
							   "the link leads nowhere");
	}
	if (refuse_if_only_magic(side->text, side->path, &pair->err) < 0)
		return -1;
	return side_unpack_if_small(side, start, pair->arena, &pair->err);
}

static void add_note(struct difference *out, const char *note, struct arena *arena)
{
	strings_add(arena, &out->notes, note);
}

static const char *only_in(bool is_standard)
{
	return is_standard ? "only in the standard folder" : "only in the actual folder";
}

static void compare_bytes(struct difference *out, const struct file_pair *pair)
{
	const struct side *const standard = &pair->comparison.standard;
	const struct side *const actual = &pair->comparison.actual;
	const bool is_on_both = standard->path && actual->path;
	size_t alike = 0;

	*out = (struct difference){ SHAPE_BYTES,
				    is_on_both && slice_equal(standard->text, actual->text) };
	if (!is_on_both) {
		out->is_one_sided = true;
		add_note(out, only_in(standard->path), pair->arena);
	} else if (standard->text.len != actual->text.len) {
		add_note(out,
			 arena_printf(pair->arena,
				      "the standard has %zu bytes, and the actual file %zu",
				      standard->text.len, actual->text.len),
			 pair->arena);
	} else if (!slice_equal(standard->text, actual->text)) {
		while (standard->text.ptr[alike] == actual->text.ptr[alike])
			alike++;
		add_note(out,
			 arena_printf(pair->arena, "the files first differ at byte %zu of %zu",
				      alike + 1, standard->text.len),
			 pair->arena);
	}
}

/* The spec for a file of that format, or for a text. */
static const struct compare_spec *fit_spec(const struct compare_spec *given, enum format format,
					   struct worker *worker, struct arena *arena)
{
	struct compare_spec *const spec = ARENA_NEW(arena, struct compare_spec);

	*spec = *given;
	spec->allow_no_rows = true;
	spec->format = format_name(format);
	worker->texts += format == FORMAT_NONE;
	if (format != FORMAT_NONE && !is_tree_format(format)) {
		worker->tables++;
	} else {
		spec->keys = (struct strings){ 0 };
		spec->along = spec->interpolation = NULL;
		spec->allow_fewer_rows = false;
	}
	return spec;
}

/* Programs are started, and helpers too, by the main thread alone. */
static bool can_share_cores(const struct comparison *comparison, enum format format)
{
	const struct slice standard = comparison->standard.text, actual = comparison->actual.text;
	const size_t len = MAX(standard.len, actual.len);

	if (comparison->spec->through || is_binary_format(format))
		return false;
	if (compression_of(standard) || compression_of(actual))
		return false;
	return len <= (format ? MAX_SHARED_CONTENT : MAX_SHARED_TEXT);
}

/* Large compressed files are unpacked whole only if they differ. */
static int compare_binary(struct difference *out, struct file_pair *pair, struct comparer *comparer)
{
	static const struct compare_spec exact = { .as_text = true };
	struct comparison *const comparison = &pair->comparison;
	const struct comparison as_bytes = { &exact, comparison->standard, comparison->actual,
					     .verdict_only = true };

	if (compression_of(as_bytes.standard.text) || compression_of(as_bytes.actual.text)) {
		if (compare(out, comparer, &as_bytes, pair->arena, &pair->err) < 0)
			return -1;
		out->shape = SHAPE_BYTES;
		if (out->same)
			return 0;
		if (comparison_convert(comparison, pair->arena, &pair->err) < 0)
			return -1;
	}
	compare_bytes(out, pair);
	return 0;
}

/* Equal bytes agree even if no reader takes them, and are read only to find damage and to see what
 * rules reach. */
static int compare_as_format(struct difference *out, struct file_pair *pair, enum format format,
			     bool are_equal, struct comparer *comparer)
{
	struct comparison *const comparison = &pair->comparison;

	if (are_equal && !can_show_damage(format, pair->starts[1]) &&
	    unpack_verify(comparison->standard.text, comparison->standard.path, &pair->err) < 0)
		return -1;
	if (is_binary_format(format))
		comparison->standard.text = comparison->actual.text = (struct slice){ 0 };
	if (!are_equal)
		return compare(out, comparer, comparison, pair->arena, &pair->err);
	if (comparison->reach && compare(out, comparer, comparison, pair->arena, &pair->err) == 0)
		return 0;
	*out = (struct difference){ SHAPE_BYTES, .same = true };
	return refuse_if_damaged(comparison->actual, pair->starts[1], format, comparer, &pair->err);
}

/* Returns 0, -1 or POSTPONED. */
static int compare_pair(struct difference *out, struct file_pair *pair, struct worker *worker)
{
	struct comparison *const comparison = &pair->comparison;
	struct side *const standard = &comparison->standard, *const actual = &comparison->actual;
	const struct compare_spec *const spec = comparison->spec;
	enum format format = FORMAT_NONE;

	if (view_side(standard, &pair->starts[0], worker->readers[0], pair) < 0 ||
	    view_side(actual, &pair->starts[1], worker->readers[1], pair) < 0)
		return -1;
	if (spec->format &&
	    format_find(&format, spec->format, NOWHERE, pair->arena, &pair->err) < 0)
		return -1;
	if (!format && !spec->as_text && !spec->through)
		format = format_of(pair->name, pair->starts[standard->path ? 0 : 1]);
	const bool is_on_both = standard->path && actual->path;
	const bool are_equal = format && is_on_both && !spec->through &&
			       (is_tree_format(format) || !spec_pairs_rows(spec)) &&
			       slice_equal(standard->text, actual->text);
	const bool is_read = is_on_both && (!are_equal || comparison->reach ||
					    can_show_damage(format, pair->starts[1]));

	if (!worker->is_alone && is_read && !can_share_cores(comparison, format))
		return POSTPONED;
	comparison->spec = fit_spec(spec, format, worker, pair->arena);
	if (!is_on_both) {
		compare_bytes(out, pair);
		return 0;
	}
	if (!format && !spec->through && (is_binary(pair->starts[0]) || is_binary(pair->starts[1])))
		return compare_binary(out, pair, worker->comparer);
	return compare_as_format(out, pair, format, are_equal, worker->comparer);
}

/* A folder that is empty on one side differs only if the other side lacks it. */
static struct difference *compare_empty_folder(const char *name, bool in_standard,
					       const struct comparison *request,
					       struct arena *arena)
{
	if (is_folder(path_join(arena, in_standard ? request->actual.path : request->standard.path,
				name)))
		return NULL;
	struct difference *const lone = ARENA_NEW(arena, struct difference);

	*lone = (struct difference){ SHAPE_BYTES, .is_one_sided = true, .name = name };
	add_note(lone, only_in(in_standard), arena);
	return lone;
}

static struct difference *keep_difference(const struct difference *found, struct worker *worker)
{
	struct difference *const kept = ARENA_NEW(worker->arena, struct difference);

	if (!found->same) {
		*kept = *found;
		arena_adopt(worker->arena, worker->scratch);
		worker->scratch = arena_new();
		return kept;
	}
	*kept = (struct difference){ found->shape, .same = true,
				     .tolerance_used = found->tolerance_used };
	for (size_t i = 0; i < found->notes.len; i++)
		add_note(kept, arena_strdup(worker->arena, found->notes.items[i]), worker->arena);
	return kept;
}

static const char *path_in(const struct side *folder, const char *name, struct arena *arena)
{
	return name ? path_join(arena, folder->path, name) : NULL;
}

/* What a file that is the same used is given back at once. */
static void compare_file(struct folder_file *file, const struct comparison *request,
			 struct worker *worker)
{
	const char *const name = file->names.name;

	if (!file->spec || file->difference)
		return;
	if (slice_ends_with(slice_of(name), "/")) {
		file->difference =
			compare_empty_folder(name, file->names.standard, request, worker->arena);
		return;
	}
	struct file_pair pair = { name, *request, .arena = worker->scratch };
	struct difference found;

	pair.comparison.spec = file->spec;
	pair.comparison.folders = NULL;
	pair.comparison.reach = worker->reach;
	pair.comparison.rules_may_be_idle = true;
	pair.comparison.standard.path =
		path_in(&request->standard, file->names.standard, pair.arena);
	pair.comparison.actual.path = path_in(&request->actual, file->names.actual, pair.arena);
	const int status = compare_pair(&found, &pair, worker);

	if (status < 0) {
		file->difference = ARENA_NEW(worker->arena, struct difference);
		file->difference->shape = SHAPE_BYTES;
		file->difference->trouble = arena_strdup(worker->arena, pair.err.message);
		worker->troubles++;
	} else if (status != POSTPONED) {
		file->difference = keep_difference(&found, worker);
	}
	if (file->difference) {
		worker->has_compared_values |= status < 0 || !found.compared_nothing;
		file->difference->name = name;
	}
	arena_reset(worker->scratch);
}

static void compare_share(void *context, size_t index)
{
	struct walk *const walk = context;
	struct worker worker = walk->workers[index]; /* its neighbours share a cache line */

	for (size_t first;
	     (first = atomic_fetch_add(&walk->next, walk->files_per_turn)) < walk->file_count;)
		for (size_t i = first; i < MIN(first + walk->files_per_turn, walk->file_count); i++)
			compare_file(&walk->files[i], walk->request, &worker);
	walk->workers[index] = worker;
}

static struct rule_reach *empty_like(const struct rule_reach *reach, struct arena *arena)
{
	struct rule_reach *const own = ARENA_NEW(arena, struct rule_reach);

	*own = (struct rule_reach){ ARENA_ARRAY(arena, enum certainty, reach->count), reach->count,
				    ARENA_ARRAY(arena, bool, reach->ignored_count),
				    reach->ignored_count };
	return own;
}

static void raise_to(struct rule_reach *reach, const struct rule_reach *other)
{
	for (size_t i = 0; i < reach->count; i++)
		reach->rules[i] = MAX(reach->rules[i], other->rules[i]);
	for (size_t i = 0; i < reach->ignored_count; i++)
		reach->ignored[i] |= other->ignored[i];
	reach->has_other_numbers |= other->has_other_numbers;
}

/* Compare the files that can share the cores, and add up what was found in the first worker. */
static void compare_on_threads(struct walk *walk, size_t threads, struct arena *lasting)
{
	struct worker *const first = walk->workers;

	for (struct worker *worker = first + 1; worker < first + threads; worker++) {
		struct arena *const arena = arena_new();

		arena_adopt(first->arena, arena);
		*worker = (struct worker){ comparer_new_in(arena),
					   first->reach ? empty_like(first->reach, arena) : NULL,
					   arena,
					   arena_new(),
					   { small_files_new(lasting), small_files_new(lasting) } };
	}
	walk->files_per_turn = MIN(walk->file_count / (threads * MAX_FILES_PER_TURN) + 1,
				   (size_t)MAX_FILES_PER_TURN);
	run_in_parallel(compare_share, walk, threads);
	for (struct worker *worker = first + 1; worker < first + threads; worker++) {
		first->tables += worker->tables;
		first->texts += worker->texts;
		first->troubles += worker->troubles;
		first->has_compared_values |= worker->has_compared_values;
		if (first->reach)
			raise_to(first->reach, worker->reach);
		arena_free(worker->scratch);
	}
}

/* A chooser may turn the reach to each file's own rules, and a watcher wants one thread. */
static size_t threads_for(const struct comparison *request, size_t file_count)
{
	const size_t most = MIN(file_count / MIN_FILES_PER_THREAD, (size_t)MAX_THREADS);

	if (most < 2 || request->watch || (request->reach && request->folders->choose))
		return 1;
	return MIN(most, usable_cores());
}

static void choose_spec(struct folder_file *file, const struct comparison *request,
			struct arena *arena)
{
	const struct folder_choice *const choice = request->folders;

	file->spec = choice->choose ? choice->choose(choice->context, file->names.name, arena) :
				      request->spec;
}

static void compare_files(struct walk *walk)
{
	struct worker *const first = walk->workers;
	const size_t threads = threads_for(walk->request, walk->file_count);
	struct arena *const lasting = arena_new(); /* until the last file is compared */

	first->scratch = arena_new();
	for (size_t i = 0; i < ARRAY_LEN(first->readers); i++)
		first->readers[i] = small_files_new(lasting);
	if (threads > 1) {
		for (size_t i = 0; i < walk->file_count; i++)
			choose_spec(&walk->files[i], walk->request, first->arena);
		compare_on_threads(walk, threads, lasting);
	}
	first->is_alone = true;
	for (size_t i = 0; i < walk->file_count; i++) {
		if (threads == 1)
			choose_spec(&walk->files[i], walk->request, first->arena);
		compare_file(&walk->files[i], walk->request, first);
	}
	arena_free(first->scratch);
	arena_free(lasting);
}

static int check_walk(const struct walk *walk, const struct difference *out, struct error *err)
{
	const struct comparison *const request = walk->request;

	if (out->files.len == 0 && !request->folders->names)
		return error_set(err, NOWHERE, "there is no file to compare in %s or %s",
				 request->standard.path, request->actual.path);
	if (!request->folders->choose && spec_pairs_rows(request->spec) &&
	    walk->workers->tables == 0)
		return error_set(err, NOWHERE,
				 "there is no table in %s or %s to pair by key or to interpolate",
				 request->standard.path, request->actual.path);
	if (!request->folders->choose && walk->workers->texts == 0 &&
	    request->spec->filter.unordered.len + request->spec->filter.keep.len > 0)
		return error_set(
			err, NOWHERE,
			"unordered text and keep rules cannot apply: every file in %s is compared by content",
			request->standard.path);
	return 0;
}

int compare_folders(struct difference *out, struct comparer *comparer,
		    const struct comparison *request, struct arena *arena, struct error *err)
{
	struct walk walk = { request, .workers = { { comparer, request->reach, arena } } };
	const struct worker *const total = walk.workers;
	struct tolerance tolerance;
	struct paired_names names;

	*out = (struct difference){ SHAPE_FOLDER, .same = true };
	if ((!request->folders->choose && spec_tolerance(&tolerance, request->spec, err) < 0) ||
	    pair_names(&names, request->standard.path, request->actual.path,
		       request->folders->names, arena, err) < 0)
		return -1;
	walk.files = ARENA_ARRAY(arena, struct folder_file, names.len);
	for (; walk.file_count < names.len; walk.file_count++)
		walk.files[walk.file_count].names = names.items[walk.file_count];
	compare_files(&walk);
	for (size_t i = 0; i < walk.file_count; i++) {
		struct difference *const file = walk.files[i].difference;

		if (file) {
			VEC_PUSH(arena, &out->files, file);
			out->same &= file->same;
			out->tolerance_used = MAX(out->tolerance_used, file->tolerance_used);
		}
	}
	out->compared_nothing = out->files.len > 0 && !total->has_compared_values;
	if (total->troubles > 0)
		out->trouble = arena_printf(arena, "%zu file%s could not be compared",
					    total->troubles, plural(total->troubles));
	return check_walk(&walk, out, err);
}

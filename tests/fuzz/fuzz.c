#include "fuzz.h"

#include <fcntl.h>
#include <sanitizer/common_interface_defs.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/write.h"
#include "report/difference/write.h"
#include "table/json.h"

/* libFuzzer calls the first two.  tests/fuzz/run links with --wrap, which puts the others in the
 * place of the C library's. */
int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const char *data, size_t len);
int real_open(const char *path, int flags, ...) __asm__("__real_open");
int confined_open(const char *path, int flags, mode_t mode) __asm__("__wrap_open");
int refused_exec(void) __asm__("__wrap_execve");

static char *scratch;
static int first_folder; /* where libFuzzer keeps its files */

int confined_open(const char *path, int flags, mode_t mode)
{
	struct arena *arena = arena_new();
	const bool is_inside = path_below(scratch, path_absolute(arena, path));

	arena_free(arena);
	if (is_inside)
		return real_open(path, flags, mode);
	errno = EACCES;
	return -1;
}

int refused_exec(void)
{
	errno = EACCES;
	return -1;
}

void fuzz_fail(const char *file, int line, const char *condition)
{
	char text[512];

	/* Standard error may be closed, to silence the library's warnings. */
	snprintf(text, sizeof(text), "%s:%d: does not hold: %s", file, line, condition);
	__sanitizer_report_error_summary(text);
	abort();
}

static void remove_scratch(void)
{
	struct error err;

	tree_remove(scratch, &err);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	char name[] = "scratch.XXXXXX";

	(void)argc;
	(void)argv;
	REQUIRE(mkdtemp(name));
	scratch = must_have(realpath(name, NULL));
	first_folder = real_open(".", O_RDONLY | O_CLOEXEC);
	setenv("HOME", scratch, 1);
	setenv("TMPDIR", scratch, 1);
	return atexit(remove_scratch);
}

int LLVMFuzzerTestOneInput(const char *data, size_t len)
{
	struct arena *arena = arena_new();

	REQUIRE(chdir(scratch) == 0);
	fuzz((struct slice){ data, len }, arena);
	arena_free(arena);
	REQUIRE(fchdir(first_folder) == 0);
	return 0;
}

struct slice next_part(struct slice *input, struct arena *arena)
{
	struct slice part;

	slice_cut(*input, '\f', &part, input);
	if (part.len == 0)
		return slice_of("");
	char *copy = xmalloc(part.len);

	arena_defer(arena, free, copy);
	return (struct slice){ memcpy(copy, part.ptr, part.len), part.len };
}

const char *next_string(struct slice *input, struct arena *arena)
{
	return arena_string(arena, next_part(input, arena));
}

static void add_option(struct compare_spec *spec, const char *line, struct arena *arena)
{
	const struct rule_text rule = { line + 1 };

	if (*line == 'e')
		VEC_PUSH(arena, &spec->filter.run_dependent, rule);
	else if (*line == 'u')
		VEC_PUSH(arena, &spec->filter.unordered, rule);
	else if (*line == 't')
		VEC_PUSH(arena, &spec->tolerance_rules, rule);
	else if (*line == 'a')
		spec->absolute.text = rule.text;
	else if (*line == 'r')
		spec->relative.text = rule.text;
	else if (*line == 'd')
		spec->digits.text = rule.text;
	else if (*line == 's' && *rule.text)
		spec->split = rule.text;
	else if (*line == 'k')
		strings_add(arena, &spec->keys, rule.text);
	else if (*line == 'l')
		spec->along = rule.text;
	else if (*line == 'n')
		spec->filter.normalize_eol = true;
}

struct compare_spec next_spec(struct slice *input, struct arena *arena)
{
	const struct strings lines = strings_split(arena, next_string(input, arena), "\r\n");
	struct compare_spec spec = { .filter.test_path = "suite/test" };

	for (size_t i = 0; i < lines.len; i++)
		add_option(&spec, lines.items[i], arena);
	return spec;
}

const char *scratch_folder(void)
{
	return scratch;
}

void scratch_write(const char *name, struct slice text, struct arena *arena)
{
	struct error err;

	if (strchr(name, '/'))
		REQUIRE(folder_make(path_folder(arena, name), &err) == 0);
	REQUIRE(file_write(name, text, &err) == 0);
}

void show_difference(const struct difference *difference, struct arena *arena)
{
	static const struct difference_style styles[] = {
		{ .context = DEFAULT_CONTEXT },
		{ .harmless = true, .side_by_side = MIN_PAGE_WIDTH },
	};
	struct memory_stream stream;
	FILE *out = memory_stream_open(&stream);
	const struct tree *tree;
	struct error err;

	for (size_t i = 0; i < ARRAY_LEN(styles); i++)
		difference_write(out, difference, &styles[i]);
	difference_write_brief(out, difference, 5, 20);
	memory_stream_finish(&stream, arena);
	difference_write_json(memory_stream_open(&stream), difference);
	REQUIRE(json_read(&tree, memory_stream_finish(&stream, arena), NOWHERE, arena, &err) == 0);
}

#include "run/rounding.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "base/write.h"
#include "preload/rounding.h"
#include "process/environment.h"
#include "process/helper_path.h"

const char *const rounding_modes[ROUNDING_MODE_COUNT] = { "upward", "downward", "toward zero" };

int rounding_library(const char **out, struct arena *arena, struct error *err)
{
	*out = helper_path(ROUNDING_LIBRARY, arena);
	if (!is_regular_file(*out))
		return error_set(err, IN_FILE(*out), "is missing, so ttkit is not fully installed");
	if (strpbrk(*out, ":;"))
		return error_set(err, IN_FILE(*out),
				 "cannot be preloaded, since its path has a colon or a semicolon");
	return 0;
}

static const char *log_path(const char *directory, const char *id, struct arena *arena)
{
	return arena_printf(arena, "%s/ttkit-rounding.%016" PRIx64, directory,
			    hash_bytes(slice_of(id)));
}

/* The user's own entries stay first, as a sanitizer's library must. */
static void append_to_list(struct strings *env, const char *name, const char *entry,
			   struct arena *arena)
{
	const char *old = environment_get(env, slice_of(name));

	environment_set(arena, env, name,
			old && *old ? arena_printf(arena, "%s:%s", old, entry) : entry);
}

/* The library logs the programs that a test starts, and we log the first. */
static int log_start(const char *log, const char *program, struct arena *arena, struct error *err)
{
	struct slice old = slice_of("");

	if (file_exists(log) && file_view(&old, log, arena, err) < 0)
		return -1;
	return file_write(log,
			  slice_of(arena_printf(arena, "%.*s%c%s\n", SLICE_ARG(old), EVENT_STARTING,
						path_base(program))),
			  err);
}

int rounding_impose(struct strings *env, const char *mode, const struct command *command,
		    const struct trial *trial, struct error *err)
{
	struct arena *arena = trial->arena;
	const char *log = log_path(trial->run->directory, trial->test->id, arena);
	const char *library;

	if (rounding_library(&library, arena, err) < 0)
		return -1;
	/* LD_PRELOAD splits at blanks, but LD_LIBRARY_PATH does not. */
	if (strchr(library, ' ')) {
		append_to_list(env, "LD_LIBRARY_PATH", path_folder(arena, library), arena);
		library = ROUNDING_LIBRARY;
	}
	append_to_list(env, "LD_PRELOAD", library, arena);
	/* Or a program built with AddressSanitizer refuses to start beside a preloaded library. */
	append_to_list(env, "ASAN_OPTIONS", "verify_asan_link_order=0", arena);
	environment_set(arena, env, ROUNDING_MODE_VARIABLE, mode);
	environment_set(arena, env, ROUNDING_LOG_VARIABLE, log);
	/* A script that is given to sh would be logged under that name. */
	if (command->sh_fallback || command->argv.len == 0)
		return 0;
	return log_start(log, command->argv.items[0], arena, err);
}

struct program_log {
	struct slice name;
	long unloaded; /* starts that were not followed by the library's loading */
	bool has_reset;
};

struct test_log {
	VEC_OF(struct program_log *);
	bool has_loaded, has_rounded;
};

static struct test_log read_log(struct slice text, struct arena *arena)
{
	struct test_log log = { 0 };
	struct map by_name = { 0 };

	for (struct slice line; slice_next_line(&text, &line);) {
		const char event = line.ptr[0];
		const struct slice name = slice_chomp(slice_skip(line, 1));
		struct program_log *program = map_get(&by_name, name);

		if (!program) {
			program = ARENA_NEW(arena, struct program_log);
			program->name = name;
			map_put(arena, &by_name, name, program);
			VEC_PUSH(arena, &log, program);
		}
		program->unloaded += event == EVENT_STARTING;
		program->unloaded -= event == EVENT_NOT_STARTED || event == EVENT_LOADED;
		program->has_reset |= event == EVENT_RESET;
		log.has_loaded |= event == EVENT_LOADED;
		log.has_rounded |= event == EVENT_ROUNDED;
	}
	return log;
}

const char *rounding_doubt(const char *directory, const char *id, struct arena *arena)
{
	static const char unloaded[] = "is static or setuid, or was started without LD_PRELOAD";
	struct slice text;
	struct error unread;

	if (file_view(&text, log_path(directory, id, arena), arena, &unread) < 0)
		text = slice_of("");
	const struct test_log log = read_log(text, arena);

	for (size_t i = 0; i < log.len; i++) {
		const struct program_log *program = log.items[i];

		if (program->unloaded > 0 || program->has_reset)
			return arena_printf(arena, "%.*s %s", SLICE_ARG(program->name),
					    program->has_reset ? "resets the rounding mode" :
								 unloaded);
	}
	if (!log.has_loaded)
		return arena_printf(arena, "its program %s", unloaded);
	return log.has_rounded ? NULL : "none of its programs was seen to round a number";
}

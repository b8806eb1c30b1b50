#include "run/revision/old_code.h"

#include "base/file.h"
#include "base/path.h"
#include "process/environment.h"

/* Each list ends in NULL.  A version may follow a name, as in python3.12. */
static const char *const shells[] = { "sh", "bash", "dash", "ksh", "zsh", "csh", "tcsh", NULL };
static const char *const interpreters[] = { "python", "pypy",	 "pytest",  "perl",   "ruby",
					    "node",   "php",	 "lua",	    "luajit", "tclsh",
					    "R",      "Rscript", "julia",   "octave", "java",
					    "mono",   "dotnet",	 "gnuplot", "awk",    "gawk",
					    "mawk",   ".",	 "source",  NULL };
static const char *const launchers[] = { "env",	  "exec",     "time",	  "timeout", "nice",
					 "nohup", "stdbuf",   "taskset",  "mpirun",  "mpiexec",
					 "srun",  "valgrind", "xvfb-run", "if",	     "then",
					 "else",  "do",	      NULL };

struct search {
	const struct trial *trial;
	struct arena *arena;
	const char *top, *real_top;
};

static bool is_among(const char *const *names, const char *program)
{
	const char *name = path_base(program);

	for (; *names; names++)
		if (slice_starts_with(slice_of(name), *names)) {
			const char *version = name + strlen(*names);

			if (!version[strspn(version, "0123456789.")])
				return true;
		}
	return false;
}

static struct command without_words(struct command command, size_t count)
{
	command.argv.items += count;
	command.argv.len -= count;
	return command;
}

/* The file that `name` is, or will be a copy of once the sandbox is filled. */
static const char *source_of(const struct search *self, const struct command *command,
			     const char *name)
{
	const struct trial *trial = self->trial;
	struct arena *arena = self->arena;
	const char *path =
		path_clean(arena, path_join(arena, command->folder ? command->folder : "", name));

	for (size_t i = trial->plan.placements.len; trial->sandbox && i > 0; i--) {
		const struct placement *placed = &trial->plan.placements.items[i - 1];
		const char *rest = path_below(
			path_clean(arena, path_join(arena, trial->sandbox, placed->target)), path);

		if (!rest || !placed->source)
			continue;
		const char *source = path_clean(arena, path_join(arena, placed->source, rest));

		if (file_exists(source))
			return source;
	}
	return path;
}

static bool is_old(const struct search *self, const char *path)
{
	return path_below(self->real_top, path_real(self->arena, path)) != NULL;
}

/* A program that is yet to appear in the sandbox is built there, from what the plan names. */
static bool is_built_from_old(const struct search *self, const char *program)
{
	const struct plan *plan = &self->trial->plan;

	if (!self->trial->sandbox || !path_below(self->trial->sandbox, program))
		return false;
	for (size_t i = 0; i < plan->placements.len; i++)
		if (plan->placements.items[i].source &&
		    is_old(self, plan->placements.items[i].source))
			return true;
	for (size_t i = 0; i < plan->steps.len; i++)
		if (strstr(strings_join(self->arena, &plan->steps.items[i].command.argv, " "),
			   self->top))
			return true;
	return false;
}

/* Whether the #! line of `script` names `program`. */
static bool is_script_for(const struct search *self, const char *script, const char *program)
{
	struct slice text, line;
	struct error unread;

	if (file_view_regular(&text, script, self->arena, &unread) < 0 ||
	    !slice_starts_with(text, "#!") || !slice_next_line(&text, &line))
		return false;
	const struct strings words =
		strings_split(self->arena, arena_string(self->arena, line), " \t\r\n/!");

	return strings_contain(&words, path_base(program));
}

static bool has_old_module(const struct search *self, const struct command *command,
			   const char *module)
{
	struct arena *arena = self->arena;
	const char *path = environment_get(command->env, slice_of("PYTHONPATH"));
	const struct strings folders =
		strings_split(arena, arena_printf(arena, ".:%s", path ? path : ""), ":");

	for (size_t i = 0; i < folders.len; i++) {
		const char *package = path_join(arena, folders.items[i], path_stem(arena, module));
		const char *found = source_of(self, command, package);

		if (!file_exists(found))
			found = source_of(self, command, arena_printf(arena, "%s.py", package));
		if (file_exists(found))
			return is_old(self, found);
	}
	return false;
}

static bool command_is_old(const struct search *self, struct command command);

static bool shell_text_is_old(const struct search *self, struct command command, const char *text)
{
	struct arena *arena = self->arena;
	const struct strings parts =
		strings_split(arena, environment_expand(arena, command.env, text), ";&|()`\n");

	for (size_t i = 0; i < parts.len; i++) {
		command.argv = strings_split(arena, parts.items[i], " \t\"'<>");
		while (command.argv.len > 0 && strchr(command.argv.items[0], '='))
			command = without_words(command, 1);
		if (command.argv.len == 2 && strcmp(command.argv.items[0], "cd") == 0)
			command.folder = path_join(arena, command.folder ? command.folder : "",
						   command.argv.items[1]);
		else if (command.argv.len > 0 && command_is_old(self, command))
			return true;
	}
	return false;
}

/* The script is the first argument that names a file, or else the standard input. */
static bool script_is_old(const struct search *self, struct command command)
{
	const char *const *words = command.argv.items;
	const bool is_shell = is_among(shells, words[0]);
	const bool is_known = is_shell || is_among(interpreters, words[0]);

	for (size_t i = 1; i < command.argv.len; i++) {
		const char *word = words[i];
		const char *next = i + 1 < command.argv.len ? words[i + 1] : "";
		const bool is_option = word[0] == '-';

		if (is_shell && is_option && word[1] != '-' && strchr(word, 'c'))
			return shell_text_is_old(self, command, next);
		if (is_known && strcmp(word, "-m") == 0)
			return has_old_module(self, &command, next);
		if (is_known && !is_shell && strcmp(word, "-c") == 0)
			return false;
		if (is_option || !*word)
			continue;
		/* Java's class path is a list. */
		const char *script = source_of(
			self, &command,
			arena_string(self->arena, (struct slice){ word, strcspn(word, ":") }));

		if (file_exists(script))
			return is_old(self, script) &&
			       (is_known || is_script_for(self, script, words[0]));
	}
	return is_known && command.input.kind == STREAM_FILE &&
	       is_old(self, source_of(self, &command, command.input.path));
}

/* A launcher starts the first of its arguments that is a program. */
static bool launched_is_old(const struct search *self, struct command command)
{
	while (command.argv.len > 1) {
		command = without_words(command, 1);
		const char *word = command.argv.items[0];

		if (*word != '-' && !strchr(word, '=') && process_find(self->arena, &command))
			return command_is_old(self, command);
	}
	return false;
}

static bool command_is_old(const struct search *self, struct command command)
{
	const char *found = process_find(self->arena, &command);
	const char *program = found ? source_of(self, &command, found) : NULL;

	if (program && (is_old(self, program) || is_built_from_old(self, program)))
		return true;
	return is_among(launchers, command.argv.items[0]) ? launched_is_old(self, command) :
							    script_is_old(self, command);
}

bool runs_old_code(const struct trial *trial, const char *top)
{
	const struct search search = { trial, trial->arena, top, path_real(trial->arena, top) };

	for (size_t i = 0; i < trial->plan.steps.len; i++) {
		const struct step *step = &trial->plan.steps.items[i];
		const struct command *command = &step->command;

		if (step->is_setup || step->is_preparation)
			continue;
		if (command_is_old(&search, *command) ||
		    (step->program_word > 0 && step->program_word < command->argv.len &&
		     command_is_old(&search, without_words(*command, step->program_word))))
			return true;
	}
	return false;
}

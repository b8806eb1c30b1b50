#include "format/texttest/new_test.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "base/write.h"
#include "format/texttest/homes.h"
#include "format/texttest/typed_command.h"
#include "format/texttest/variables.h"

enum { INPUT_WAIT = 2 }; /* seconds */

static const char config_advice[] =
	"filename_convention_scheme:standard\n"
	"\n"
	"# See ttkit-suites(5) and ttkit-rules(5).  Some settings that are often wanted:\n"
	"#\n"
	"# kill_timeout:60\n"
	"#\n"
	"# [collate_file]\n"
	"# table:results.csv\n"
	"#\n"
	"# [run_dependent_text]\n"
	"# stdout:^Elapsed time\n"
	"#\n"
	"# [relative_float_tolerance]\n"
	"# stdout:1e-9\n";

/* A test that is about to be written. */
struct draft {
	struct arena *arena;
	const char *folder; /* the application's */
	const char *application;
	const char *input_stem;
	const char *path; /* from `folder` */
	struct test_command command;
	const char *own_settings; /* lines for the test's config file, which end any section */
	bool clears_options;
};

static const char *named_file(const struct draft *draft, const char *folder, const char *stem)
{
	return path_join(draft->arena, path_join(draft->arena, draft->folder, folder),
			 arena_printf(draft->arena, "%s.%s", stem, draft->application));
}

static int write_unless_empty(const struct draft *draft, const char *stem, struct slice text,
			      struct error *err)
{
	return text.len > 0 ? file_write(named_file(draft, draft->path, stem), text, err) : 0;
}

/* What a pipe or a redirection gives us is meant for the program.  But CI jobs, editors and ssh
 * leave a pipe open that nobody writes to. */
static int read_input(struct slice *out, struct arena *arena, struct error *err)
{
	struct pollfd input = { STDIN_FILENO, POLLIN };
	struct stat about;

	*out = slice_of("");
	if (fstat(STDIN_FILENO, &about) < 0 || !(S_ISREG(about.st_mode) || S_ISFIFO(about.st_mode)))
		return 0;
	if (poll(&input, 1, INPUT_WAIT * 1000) != 0)
		return file_view_fd(out, STDIN_FILENO, "standard input", arena, err);
	warning(NOWHERE,
		"nothing came on standard input in %d seconds, so the test gets none; to give it some, use '< FILE'",
		INPUT_WAIT);
	return 0;
}

static int add_to_list(const struct draft *draft, const char *list, const char *name,
		       struct error *err)
{
	struct definition_lines lines = { 0 };
	struct slice text = slice_of("");

	if (file_exists(list) && (definition_read(&lines, list, draft->arena, err) < 0 ||
				  file_read(&text, list, draft->arena, err) < 0))
		return -1;
	for (size_t i = 0; i < lines.len; i++)
		if (strcmp(lines.items[i].text, name) == 0)
			return 0;
	const char *newline = slice_find(text, slice_of("\r\n")) ? "\r\n" : "\n";
	const bool is_ended = text.len == 0 || slice_ends_with(text, "\n");

	return file_replace(list,
			    slice_of(arena_printf(draft->arena, "%s%s%s%s", text.ptr,
						  is_ended ? "" : newline, name, newline)),
			    err);
}

static int write_files(struct new_test *out, const struct draft *draft, struct slice input,
		       struct error *err)
{
	struct arena *arena = draft->arena;
	const struct test_command *command = &draft->command;
	const char *config = draft->own_settings;
	const char *options =
		arena_printf(arena, "%s%s%s", draft->clears_options ? "{CLEAR}\n" : "",
			     command->options, *command->options ? "\n" : "");

	out->folder = path_join(arena, draft->folder, draft->path);
	out->application = draft->application;
	out->data_names = command->data_names;
	out->data_sources = command->data_sources;
	out->input_file = input.len > 0 ? named_file(draft, draft->path, draft->input_stem) : NULL;
	out->program = command->program;
	out->config_file = named_file(draft, draft->path, "config");
	for (size_t i = 0; i < command->data.len; i++)
		config = arena_printf(arena, "%scopy_test_path:%s\n", config,
				      command->data.items[i]);
	out->config = config;
	if (folder_make(out->folder, err) < 0 ||
	    write_unless_empty(draft, "environment", slice_of(command->environment), err) < 0 ||
	    write_unless_empty(draft, "config", slice_of(config), err) < 0 ||
	    write_unless_empty(draft, "options", slice_of(options), err) < 0 ||
	    write_unless_empty(draft, draft->input_stem, input, err) < 0)
		return -1;
	for (const char *path = draft->path; strcmp(path, ".") != 0;
	     path = path_folder(arena, path))
		if (add_to_list(draft, named_file(draft, path_folder(arena, path), "testsuite"),
				path_base(path), err) < 0)
			return -1;
	return 0;
}

static int check_place(const struct draft *draft, struct error *err)
{
	struct arena *arena = draft->arena;
	const char *path = draft->path, *folder = path_join(arena, draft->folder, path);
	const struct strings names = strings_split(arena, path, "/");
	struct stat about;

	if (path_escapes(arena, path) || strpbrk(path, "\r\n"))
		return error_set(err, NOWHERE, "'%s' cannot be the name of a test", path);
	for (size_t i = 0; i < names.len; i++)
		if (names.items[i][0] == '#' ||
		    !slice_is(trim(slice_of(names.items[i])), names.items[i]))
			return error_set(err, NOWHERE, "a testsuite file cannot list '%s'",
					 names.items[i]);
	if (lstat(folder, &about) == 0)
		return error_set(err, IN_FILE(folder), "this exists already; choose another name");
	for (path = path_folder(arena, path); strcmp(path, ".") != 0;
	     path = path_folder(arena, path))
		if (file_exists(path_join(arena, draft->folder, path)) &&
		    !file_exists(named_file(draft, path, "testsuite")))
			return error_set(err, IN_FILE(path_join(arena, draft->folder, path)),
					 "this is not a suite, so it cannot hold a test");
	return 0;
}

/* Several of us may add tests at once, and each rewrites a testsuite file. */
static int write_test(struct new_test *out, const struct draft *draft, struct error *err)
{
	struct slice input;

	if (read_input(&input, draft->arena, err) < 0)
		return -1;
	const int lock = open(draft->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (lock < 0)
		return error_errno(err, IN_FILE(draft->folder), "cannot read the folder");
	flock(lock, LOCK_EX);
	const int status = check_place(draft, err) < 0 ? -1 : write_files(out, draft, input, err);

	close(lock);
	return status;
}

int new_test_init(struct new_test *out, const char *root, const struct typed_test *typed,
		  struct arena *arena, struct error *err)
{
	const char *name = typed->name;
	struct draft draft = { .arena = arena,
			       .folder = root,
			       .application = name,
			       .input_stem = "stdin",
			       .path = "first",
			       .own_settings = "" };
	const char *config = named_file(&draft, "", "config"),
		   *list = named_file(&draft, "", "testsuite");

	if (!*name || strpbrk(name, "./:,~ \t\r\n"))
		return error_set(
			err, NOWHERE,
			"'%s' cannot name an application; use letters, digits, '_' and '-'", name);
	if (file_exists(config) || file_exists(list))
		return error_set(
			err, IN_FILE(file_exists(config) ? config : list),
			"this exists already; 'ttrun --add NAME --run COMMAND...' adds a test");
	if (file_exists(path_join(arena, root, draft.path)))
		draft.path = arena_printf(arena, "%s-first", name);
	if (test_command_from(&draft.command, typed, root, name, arena, err) < 0)
		return -1;
	const char *interpreter =
		*draft.command.interpreter ?
			arena_printf(arena, "interpreter:%s\n", draft.command.interpreter) :
			"";

	*out = (struct new_test){ 0 };
	if (write_test(out, &draft, err) < 0)
		return -1;
	return file_write(
		config,
		slice_of(arena_printf(arena, "executable:%s\n%s%s", draft.command.executable,
				      interpreter, config_advice)),
		err);
}

static int choose_application(struct application **out, struct site *site, struct error *err)
{
	const char *wanted = site->flags.applications;
	struct application_homes homes;
	struct strings names = { 0 };

	if (homes_discover(&homes, site, err) < 0)
		return -1;
	for (size_t i = 0; i < homes.len; i++) {
		const struct application_home *home = &homes.items[i];

		if (wanted ? strcmp(wanted, home->name) == 0 : homes.len == 1)
			return application_load(out, site, home->folder, home->name,
						(struct strings){ 0 }, err);
		strings_add(site->arena, &names, home->name);
	}
	if (homes.len == 0)
		return error_set(
			err, IN_FILE(site->home),
			"there is no suite here; 'ttrun --init APP --run COMMAND...' starts one");
	return error_set(err, IN_FILE(site->home), "say which application with -a: %s",
			 strings_join(site->arena, &names, " or "));
}

/* The lines that make a test run its own program, where that is not the application's. */
static const char *program_settings(const struct scope *scope, const struct test_command *command)
{
	struct arena *arena = scope->arena;
	const struct config_value *named =
		config_scalar_for(scope->config, "interpreters", "interpreter");
	const bool is_same = strcmp(path_absolute(arena, scope_setting(scope, "executable", "")),
				    command->program) == 0;
	const char *settings =
		is_same ? "" : arena_printf(arena, "executable:%s\n", command->executable);

	if (strcmp(named ? named->text : "", command->interpreter) == 0)
		return settings;
	return arena_printf(arena, "%s[interpreters]\ninterpreter:%s\n[end]\n", settings,
			    command->interpreter);
}

static bool inherits_options(const struct draft *draft)
{
	for (const char *path = draft->path; strcmp(path, ".") != 0;) {
		path = path_folder(draft->arena, path);
		if (file_exists(named_file(draft, path, "options")))
			return true;
	}
	return false;
}

static struct strings collated_patterns(const struct scope *scope)
{
	const struct config_entries *entries = config_entries(scope->config, "collate_file");
	struct strings all = { 0 };

	for (size_t i = 0; i < entries->len; i++) {
		const struct strings patterns =
			config_expand_all(scope->arena, &scope->env, &entries->items[i]->values);

		strings_extend(scope->arena, &all, &patterns);
	}
	return all;
}

int new_test_add(struct new_test *out, const char *root, const struct typed_test *typed,
		 const struct texttest_flags *flags, struct arena *arena, struct error *err)
{
	struct site *site =
		site_new(&(struct suite_request){ .root = root, .texttest = flags }, arena);
	struct application *application;
	struct scope scope;

	if (choose_application(&application, site, err) < 0 ||
	    scope_open(&scope, &application->top, arena, err) < 0 ||
	    variables_apply(&scope, NULL, NULL, err) < 0)
		return -1;
	struct draft draft = { .arena = arena,
			       .folder = application->folder,
			       .application = application->name,
			       .input_stem = application->input_stem,
			       .path = path_clean(arena, typed->name) };

	if (test_command_from(&draft.command, typed, draft.folder, draft.application, arena, err) <
	    0)
		return -1;
	draft.own_settings = program_settings(&scope, &draft.command);
	draft.clears_options = inherits_options(&draft);
	*out = (struct new_test){ .collated = collated_patterns(&scope) };
	return write_test(out, &draft, err);
}

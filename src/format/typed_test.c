#include "format/typed_test.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"

static const char *hint_for(const char *name)
{
	if (is_regular_file(name))
		return strchr(name, '/') ? "; make it executable" : "; put ./ before it";
	return strchr(name, ' ') ? "; put no quotes round the whole command" : "";
}

const char *typed_program(struct arena *arena, const char *name, struct error *err)
{
	const char *search_path = strchr(name, '/') ? "." : getenv("PATH");
	const struct strings folders = strings_split(arena, search_path ? search_path : "", ":");

	for (size_t i = 0; i < folders.len; i++) {
		const char *path = path_join(arena, folders.items[i], name);

		if (is_regular_file(path) && access(path, X_OK) == 0)
			return path;
	}
	error_format(err, NOWHERE, 0, "there is no program '%s' to run%s", name, hint_for(name));
	return NULL;
}

/* A version, as in python3.11, makes no difference. */
bool is_interpreter(const char *word)
{
	static const char *const names[] = { "python", "pypy",	  "pytest", "sh",	  "bash",
					     "dash",   "ksh",	  "zsh",    "ruby",	  "perl",
					     "R",      "Rscript", "julia",  "node",	  "nodejs",
					     "lua",    "luajit",  "octave", "octave-cli", "tclsh",
					     "java",   NULL };
	const char *name = path_base(word);

	return slice_is_among((struct slice){ name, strcspn(name, "0123456789") }, names);
}

bool is_script(const char *path)
{
	static const char *const suffixes[] = { ".py", ".sh",  ".rb", ".pl",  ".R",   ".jl",
						".js", ".lua", ".m",  ".tcl", ".jar", NULL };

	return is_regular_file(path) && slice_is_among(slice_of(path_suffix(path)), suffixes);
}

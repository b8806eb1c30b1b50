/* ttfilter: print a text without what varies from run to run. */
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/unpack.h"
#include "cmd/rule_options.h"
#include "cmd/ttfilter/explain.h"
#include "cmd/ttfilter/learn.h"
#include "filter/accident.h"

struct request {
	struct rule_options rules;
	bool explain, learn;
	struct strings files;
	enum color_mode color;
	const char *path; /* NULL for standard input */
};

static struct request parse_request(int argc, char **argv, struct arena *arena)
{
	struct request request = { 0 };
	const struct option_row own[] = {
		{ .help = "Output" },
		{ "explain", 0, NULL, "show which rule does what to each line",
		  .flag = &request.explain },
		{ "learn", 0, NULL, "propose rules that make the FILEs, or two FOLDERs, agree",
		  .flag = &request.learn },
		{ 0 },
	};
	const struct option_row *const tables[] = {
		rule_options_table(&request.rules, SETTINGS_OF_FILTER, arena), own, NULL
	};
	const struct program program = {
		"ttfilter", "[OPTIONS] [FILE | --learn FILE FILE... | --learn FOLDER FOLDER...]",
		"Print FILE, or standard input, without the text that varies from run to run.",
		tables, "The rules are described in ttkit-rules(5)."
	};
	const struct command_line line = options_parse(&program, argc, argv, arena);

	if (request.learn && (request.explain || line.operands.len < 2))
		usage_error("--learn needs two or more files, and goes without --explain");
	if (!request.learn && line.operands.len > 1)
		usage_error("one file at a time, but '%s' is a second", line.operands.items[1]);
	if (line.operands.len == 1 && strcmp(line.operands.items[0], "-") != 0)
		request.path = line.operands.items[0];
	request.files = line.operands;
	request.color = line.color;
	return request;
}

static int explain_file(const struct request *request, const struct filter_spec *spec,
			const struct filter *filter, int fd, const char *name, struct arena *arena,
			struct error *err)
{
	struct filter_trace trace;
	struct slice input;

	if (file_view_fd(&input, fd, name, arena, err) < 0 ||
	    unpack_whole(&input, name, arena, err) < 0 ||
	    filter_trace(&trace, filter, input, arena, err) < 0)
		return -1;
	explain(stdout, &trace, spec, palette_for(stdout, request->color), arena);
	return 0;
}

/* A comparison refuses such rules.  Here no verdict is at stake, so they work as in TextTest. */
static void warn_of_posix_classes(const struct filter_spec *spec, struct arena *arena)
{
	const struct rule_texts lists[] = { spec->keep, spec->run_dependent, spec->unordered };

	for (const struct rule_texts *rules = lists; rules < lists + ARRAY_LEN(lists); rules++) {
		for (size_t i = 0; i < rules->len; i++) {
			const char *advice = posix_class_advice(&rules->items[i], arena);

			if (advice)
				warning(rules->items[i].at, "%s", advice);
		}
	}
}

static int run(const struct request *request, struct arena *arena, struct error *err)
{
	const char *name = request->path ? request->path : "standard input";
	struct chosen_rules chosen;
	struct filter *filter;

	if (rule_options_load(&chosen, &request->rules, request->path, arena, err) < 0 ||
	    filter_compile(&filter, &chosen.spec, arena, err) < 0)
		return -1;
	warn_of_posix_classes(&chosen.spec, arena);
	const int fd = request->path ? open(name, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;

	if (fd < 0)
		return error_errno(err, IN_FILE(name), "cannot read");
	if (request->explain)
		return explain_file(request, &chosen.spec, filter, fd, name, arena, err);
	return filter_file(filter, fd, name, STDOUT_FILENO, "standard output", err);
}

int main(int argc, char **argv)
{
	struct arena *arena = arena_new();
	const struct request request = parse_request(argc, argv, arena);
	struct error err;
	int status = request.learn ? learn_from_files(&request.files, &request.rules, arena, &err) :
				     run(&request, arena, &err);

	if (status < 0)
		status = error_report(&err);
	arena_free(arena);
	return program_finish(status);
}

#include "format/check/components.h"

#include "base/utf8.h"
#include "process/process.h"

enum { SECONDS_TO_ANSWER = 60 };

bool component_may_be_default(const char *name)
{
	return slice_starts_with(slice_of(name), "mfront::") ||
	       slice_starts_with(slice_of(name), "tfel::");
}

/* What the program prints; nothing if it is absent or fails. */
static struct slice ask(const char *program, const char *option, struct arena *arena)
{
	struct command command = { .timeout = SECONDS_TO_ANSWER };
	struct buffer output = { 0 };
	struct outcome outcome;
	struct error absent;

	strings_add(arena, &command.argv, program);
	strings_add(arena, &command.argv, option);
	if (process_capture(&outcome, &command, &output, NULL, &absent) < 0 ||
	    !outcome_is_success(&outcome))
		output.len = 0;
	return buffer_finish(&output, arena);
}

static void add_interfaces(struct strings *components, const char *kind, const char *option,
			   struct arena *arena)
{
	struct slice rest = ask("mfront", option, arena);

	for (struct slice line; slice_next_line(&rest, &line);)
		if (slice_starts_with(line, "- "))
			strings_add(arena, components,
				    arena_printf(arena, "mfront::%s::%.*s_interface", kind,
						 SLICE_ARG(trim(slice_skip(line, 2)))));
}

static bool is_supported(const char *option, struct arena *arena)
{
	return slice_is(trim(ask("tfel-config", option, arena)), "true");
}

struct strings default_components(struct arena *arena)
{
	struct strings components = { 0 };

	if (is_supported("--python-bindings-support", arena)) {
		strings_add(arena, &components, "tfel::python");
		strings_add(arena, &components, "mfront::python");
	}
	if (is_supported("--madnex-support", arena))
		strings_add(arena, &components, "tfel::madnex");
	add_interfaces(&components, "material_property", "--list-material-property-interfaces",
		       arena);
	add_interfaces(&components, "behaviour", "--list-behaviour-interfaces", arena);
	add_interfaces(&components, "model", "--list-model-interfaces", arena);
	return components;
}

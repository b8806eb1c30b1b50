/* differential.c: the settings of the differential check. */
#include <ctype.h>

#include "base/file.h"
#include "base/path.h"
#include "base/utf8.h"
#include "config/ini.h"
#include "run/revision/outputs.h"

static const char section[] = "differential";
static const char *const keys[] = { "rules", "ignore", "exclude", "tolerance", NULL };

/* Those of versions 3 and 5 are computed from a name, and so are results. */
static const char uuid_rule[] = "\\b[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[1467][0-9a-fA-F]{3}-"
				"[0-9a-fA-F]{4}-[0-9a-fA-F]{12}\\b{REPLACE <uuid>}";

static void add_escaped(struct buffer *pattern, const char *text)
{
	for (; *text; text++) {
		if (ispunct((unsigned char)*text) && *text != '/')
			buffer_add_char(pattern, '\\');
		buffer_add_char(pattern, *text);
	}
}

static void hide_paths(struct differential *how, const char *old, const char *new, const char *name,
		       struct arena *arena)
{
	const bool old_first = strlen(old) > strlen(new); /* one may start with the other */
	struct buffer rule = { 0 };

	add_escaped(&rule, old_first ? old : new);
	buffer_add_char(&rule, '|');
	add_escaped(&rule, old_first ? new : old);
	buffer_printf(&rule, "{REPLACE <%s>}", name);
	VEC_PUSH(arena, &how->path_rules, (struct rule_text){ buffer_finish(&rule, arena).ptr });
	strings_add(arena, &how->paths, old);
	strings_add(arena, &how->paths, new);
}

static int read_rules(struct rule_texts *rules, const char *path, struct arena *arena,
		      struct error *err)
{
	struct location at = IN_FILE(path);
	struct slice text;

	if (file_read_typed(&text, path, arena, err) < 0)
		return -1;
	for (struct slice line; slice_next_line(&text, &line);) {
		at.line++;
		line = trim(line);
		if (line.len > 0 && *line.ptr != '#')
			VEC_PUSH(arena, rules, (struct rule_text){ arena_string(arena, line), at });
	}
	return 0;
}

static const char *text_or(const struct ini *settings, const char *key, const char *usual)
{
	const char *text = ini_text(settings, section, key);

	return text ? text : usual;
}

int differential_check_keys(const struct ini *settings, struct error *err)
{
	return ini_check_keys(settings, section, keys, err);
}

int differential_read(struct differential *out, const struct suite_request *request,
		      const struct tree_pair *trees, struct arena *arena, struct error *err)
{
	const struct ini *settings = request->settings;
	const char *rules_file = ini_text(settings, section, "rules");
	struct rule_texts *rules = &out->spec.filter.run_dependent;
	double tolerance;

	*out = (struct differential){
		.trees = trees,
		.spec.relative = { text_or(settings, "tolerance", "1e-12"),
				   ini_location(settings, section, "tolerance") },
		.spec.exact_integers = !ini_text(settings, section, "tolerance"),
		.excluded = strings_split(arena, text_or(settings, "exclude", "*.log *.log.gz"),
					  " \t,"),
		.spec.ignored_paths = strings_split(arena, text_or(settings, "ignore", ""), " \t,"),
		.spec.json_in_strings = true,
	};
	if (ini_number(&tolerance, settings, section, "tolerance", err) < 0 ||
	    written_mark(&out->start, trees, err) < 0)
		return -1;
	hide_paths(out, trees->old.run_directory, trees->new.run_directory, "run", arena);
	hide_paths(out, trees->old.root, trees->new.root, "root", arena);
	hide_paths(out, trees->old.top, trees->new.top, "tree", arena);
	for (size_t i = 0; i < out->path_rules.len; i++)
		VEC_PUSH(arena, rules, out->path_rules.items[i]);
	VEC_PUSH(arena, rules, (struct rule_text){ uuid_rule });
	out->time_rule = rules->len;
	VEC_PUSH(arena, rules, (struct rule_text){ "" });
	return rules_file ?
		       read_rules(rules, path_join(arena, request->root, rules_file), arena, err) :
		       0;
}

/* Add a choice for each hour from `start` to `end`, as `split` shows it, with its minutes. */
static void add_minutes(struct buffer *pattern, time_t start, time_t end,
			struct tm *(*split)(const time_t *, struct tm *))
{
	enum { MINUTE = 60 };

	for (time_t at = start - start % MINUTE; at <= end;) {
		struct tm first;

		split(&at, &first);
		const int count =
			(int)MIN((time_t)(MINUTE - first.tm_min), (end - at) / MINUTE + 1);

		buffer_printf(pattern, "%04d-%02d-%02d[T ]%02d:(?:", first.tm_year + 1900,
			      first.tm_mon + 1, first.tm_mday, first.tm_hour);
		for (int i = 0; i < count && count < MINUTE; i++)
			buffer_printf(pattern, "%s%02d", i ? "|" : "", first.tm_min + i);
		buffer_add_string(pattern, count < MINUTE ? ")|" : "\\d\\d)|");
		at += (time_t)count * MINUTE;
	}
}

void differential_hide_times(struct differential *how, time_t start, struct arena *arena)
{
	const time_t end = time(NULL) + 1; /* this clock may lag the finer ones by a tick */
	struct buffer rule = { 0 };

	tzset();
	buffer_add_string(&rule, "\\b(?:");
	add_minutes(&rule, start, end, gmtime_r);
	add_minutes(&rule, start, end, localtime_r);
	rule.len--;
	buffer_add_string(&rule, "):\\d\\d(\\.\\d+)?(Z|[+-]\\d\\d:?\\d\\d)?{REPLACE <time>}");
	how->spec.filter.run_dependent.items[how->time_rule].text = buffer_finish(&rule, arena).ptr;
}

/* Apart from options.c, so that the programs that read no ttkit.ini do not load iniparser. */
#include "base/path.h"
#include "cmd/options.h"
#include "config/ini.h"
#include "process/words.h"

struct reading {
	const struct command_line *line;
	const struct ini *ini;
	const char *root;
	struct arena *arena;
};

static int check_keys(const struct reading *reading, const char *section, struct error *err)
{
	const struct option_rows *rows = &reading->line->rows;
	const size_t len = strlen(section);
	struct strings keys = { 0 };

	for (size_t i = 0; i < rows->len; i++) {
		const char *key = rows->items[i].key;

		if (key && strncmp(key, section, len) == 0 && key[len] == '.')
			strings_add(reading->arena, &keys, key + len + 1);
	}
	strings_add(reading->arena, &keys, NULL);
	return ini_check_keys(reading->ini, section, keys.items, err);
}

static int read_row(const struct reading *reading, const struct option_row *row, struct error *err)
{
	const struct ini *ini = reading->ini;
	struct arena *arena = reading->arena;
	const char *key = strchr(row->key, '.') + 1;
	const char *section = arena_string(arena, slice_between(row->key, key - 1));
	const char *text = ini_text(ini, section, key);
	/* A value that the command line replaces must still be a good one. */
	const bool is_typed = row->name && option_is_given(reading->line, row->name);
	struct strings words = { 0 };

	if (row->choices && ini_choice(&text, ini, section, key, row->choices, err) < 0)
		return -1;
	if (text && *text && row->text && !is_typed)
		*row->text = row->is_path && strcmp(text, "-") != 0 ?
				     path_join(arena, reading->root, text) :
				     text;
	if (text && row->list) {
		if (words_split(&words, text, ini_location(ini, section, key), arena, err) < 0)
			return -1;
		strings_extend(arena, &words, row->list);
		*row->list = words;
	}
	if ((row->flag &&
	     ini_flag(is_typed ? &(bool){ 0 } : row->flag, ini, section, key, err) < 0) ||
	    (row->count &&
	     ini_count(is_typed ? &(unsigned){ 0 } : row->count, ini, section, key, err) < 0) ||
	    (row->seconds &&
	     ini_number(is_typed ? &(double){ 0 } : row->seconds, ini, section, key, err) < 0))
		return -1;
	return check_keys(reading, section, err);
}

int options_read_ini(const struct command_line *line, const struct ini *ini, const char *root,
		     struct arena *arena, struct error *err)
{
	const struct reading reading = { line, ini, root, arena };

	for (size_t i = 0; i < line->rows.len; i++)
		if (line->rows.items[i].key && read_row(&reading, &line->rows.items[i], err) < 0)
			return -1;
	return 0;
}

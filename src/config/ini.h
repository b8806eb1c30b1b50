/* ini.h: the settings in ttkit.ini.  Everything lives in the arena given to ini_load().
 *
 * Sections and keys are in lower case, and are found in any case, keys also with - for _.  Errors
 * read "FILE:LINE: [section] key: what is wrong".  A getter leaves `*out` as it is if the key is
 * not set, so that it can hold the default. */
#ifndef CONFIG_INI_H
#define CONFIG_INI_H

#include "base/error.h"
#include "base/string_list.h"

#define INI_NAME "ttkit.ini"

struct ini;

/* A file that does not exist gives empty settings.  After a failure, `*out` has the lines
 * that could be read. */
int ini_load(const struct ini **out, const char *path, struct arena *arena, struct error *err);

/* The value, or NULL. */
const char *ini_text(const struct ini *ini, const char *section, const char *key);

/* The words of a command that no shell will see.  A shell's operator is an error, and so is a
 * comment after a semicolon, which may have been meant as a second command. */
int ini_command(struct strings *out, const struct ini *ini, const char *section, const char *key,
		struct error *err);

/* yes, true, on or 1; no, false, off or 0. */
int ini_flag(bool *out, const struct ini *ini, const char *section, const char *key,
	     struct error *err);

/* One of `choices`, which ends in NULL, in any letter case. */
int ini_choice(const char **out, const struct ini *ini, const char *section, const char *key,
	       const char *const *choices, struct error *err);

/* A whole number from 0; and any finite number from 0. */
int ini_count(unsigned *out, const struct ini *ini, const char *section, const char *key,
	      struct error *err);
int ini_number(double *out, const struct ini *ini, const char *section, const char *key,
	       struct error *err);

/* The whole names of the sections that start with `prefix`, in file order. */
struct strings ini_sections(const struct ini *ini, const char *prefix, struct arena *arena);

/* Refuse, with a suggestion, what matches none of the globs in `known`, which ends in NULL. */
int ini_check_sections(const struct ini *ini, const char *const *known, struct error *err);
int ini_check_keys(const struct ini *ini, const char *section, const char *const *known,
		   struct error *err);
int ini_check_keys_of_all(const struct ini *ini, const char *prefix, const char *const *known,
			  struct arena *arena, struct error *err); /* in each such section */

/* Where a key is set; or else, or for a NULL key, its section; or else only the file. */
struct location ini_location(const struct ini *ini, const char *section, const char *key);

/* Word an error about a key, or about a section if `key` is NULL, and give -1.  The arguments may
 * include `err->message`. */
#define ini_error(err, ini, section, key, ...) \
	(ini_format_error(err, ini, section, key, __VA_ARGS__), error_result())
void ini_format_error(struct error *err, const struct ini *ini, const char *section,
		      const char *key, const char *format, ...) PRINTF_LIKE(5, 6);

#endif

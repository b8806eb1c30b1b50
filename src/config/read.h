/* read.h: read TextTest config files, knowing the keys that the caller lists. */
#ifndef CONFIG_READ_H
#define CONFIG_READ_H

#include "config/config.h"

enum config_kind {
	CONFIG_SCALAR,
	CONFIG_LIST,
	CONFIG_SCALAR_SECTION,
	CONFIG_LIST_SECTION,
	CONFIG_IGNORED, /* accepted as a key or a section, shown to `check_line`, and not stored */
};

/* A row of a table of keys, which an empty row ends.  The first row that matches, in any letter
 * case, decides.
 * `import_config_file` is always known, and needs no row. */
struct config_key {
	const char *name; /* may be a glob; each key that it matches is stored under its own name */
	enum config_kind kind;
	unsigned tags; /* the caller's own bits */
	const char *aliases[2];
	bool decides_no_verdict; /* so a near miss of its name is only warned of */
};

/* A line that is about to be stored. */
struct config_line {
	const struct config_key *key;
	const char *name; /* of the setting */
	const char *entry; /* NULL outside a section */
	struct config_value value;
};

/* What is done about keys and sections that are not known.  Unless the reader is quiet, a near miss
 * of one that decides verdicts is an error. */
enum config_unknown {
	CONFIG_UNKNOWN_WARN, /* warn, with a suggestion; the header acts as [end] */
	CONFIG_UNKNOWN_QUIET, /* the same with no warning of any kind, for a first pass */
	/* Pass over them and their lines.  A line with no colon in a
	 * known section is an error. */
	CONFIG_UNKNOWN_PASS_OVER,
	CONFIG_UNKNOWN_REFUSE, /* all that the others warn of is an error */
};

struct config_reader {
	const struct config_key *const *tables; /* ends in NULL */
	unsigned required_tags; /* a key that lacks one of these is not known */
	enum config_unknown unknown;
	bool skips_faults; /* read on after a line that is an error, and do not report it */
	struct strings *warnings; /* "FILE:LINE: text", in the config's arena; NULL prints them */

	/* Set `*path` to the file that an import names (already expanded), given `config` as it is
	 * so far.  Left NULL, the import is an error for not being found; "" skips it. */
	int (*resolve)(void *context, const struct config *config, struct config_value name,
		       const char **path, struct error *err);
	/* Optional: return 1 to store the line, which may be amended, 0 to drop it, or -1 to end
	 * the reading. */
	int (*check_line)(void *context, struct config_line *line, struct error *err);
	void *context;
};

/* Add a file's settings to `config`.  Keys and imports are expanded in our own environment.  After
 * a failure `config` holds what came before it. */
int config_read(struct config *config, const struct config_reader *reader, const char *path,
		struct error *err);

/* The same for text with LF line ends, such as built-in defaults.  `name` is for messages. */
int config_read_text(struct config *config, const struct config_reader *reader, struct slice text,
		     const char *name, struct error *err);

#endif

/* settings.h: the one table of a spec's members.  It gives their options, their config keys and
 * their fields in the run record, so a new setting is a member of the spec and a row here. */
#ifndef COMPARE_SETTINGS_H
#define COMPARE_SETTINGS_H

#include "compare/spec.h"

#define ABSOLUTE_KEY "floating_point_tolerance"
#define RELATIVE_KEY "relative_float_tolerance"
#define DIGITS_KEY "last_digit_tolerance"
#define SCALED_KEY "scaled_tolerance"
#define EXACT_INTEGERS_KEY "exact_integers"
#define IGNORE_SPACE_KEY "ignore_space_change"
#define TOLERANCE_RULES_KEY "tolerance_rules"
#define THROUGH_KEY "compare_through"
#define FORMAT_KEY "compare_format"

/* A row is ROW(member, kind, ...), followed by the members of a `struct spec_setting` from `key`
 * on.  The member's name is the one in the run record, so it never changes. */

/* Members of `struct filter_spec`.  filter/from_config.h reads their config keys. */
#define FILTER_SETTINGS(ROW)                                               \
	ROW(run_dependent, RULES, NULL, "rule", 'e', "RULE",               \
	    "drop or rewrite text that varies from run to run; repeats")   \
	ROW(unordered, RULES, NULL, "unordered", 'u', "RULE",              \
	    "sort lines whose order varies; repeats")                      \
	ROW(keep, RULES, NULL, "keep", 0, "RULE",                          \
	    "keep only lines that such a rule chooses; repeats")           \
	ROW(test_path, TEXT, NULL, "test-path", 0, "PATH",                 \
	    "the test's path in its suite, for {INTERNAL writedir}", true) \
	ROW(normalize_eol, SWITCH, NULL, "normalize-eol", 0, NULL,         \
	    "turn CRLF and CR into LF even if no rule applies", true)

/* Those that have a section of their own in a config file. */
#define SECTION_SETTINGS(ROW)                                                                \
	ROW(absolute, AMOUNT, ABSOLUTE_KEY, "abs", 'a', "X", "numbers may differ by X")      \
	ROW(relative, AMOUNT, RELATIVE_KEY, "rel", 'r', "X", "or by X times the standard")   \
	ROW(digits, AMOUNT, DIGITS_KEY, "digits", 0, "N", "or by N units of the last place") \
	ROW(scaled, AMOUNT, SCALED_KEY, "scaled", 0, "X",                                    \
	    "or by X times the largest in their block, column or array")                     \
	ROW(tolerance_rules, RULES, TOLERANCE_RULES_KEY, "tolerance", 't', "RULE",           \
	    "a tolerance for some lines, columns or paths; repeats")                         \
	ROW(exact_integers, SWITCH, EXACT_INTEGERS_KEY, "exact-integers", 0, NULL,           \
	    "two integers must be equal, unless a rule covers them")                         \
	ROW(ignore_space_change, SWITCH, IGNORE_SPACE_KEY, "ignore-space-change", 'b', NULL, \
	    "the width of blanks does not count")                                            \
	ROW(through, TEXT, THROUGH_KEY, "through", 0, "COMMAND",                             \
	    "compare what this prints for each side, named by {}")                           \
	ROW(split, TEXT, "floating_point_split", NULL)

/* Those that a config file gives as words of [compare_format], each by its option's name. */
#define FORMAT_SETTINGS(ROW)                                                                              \
	ROW(format, TEXT, NULL, "format", 0, "FORMAT",                                                    \
	    "csv, tsv, ecsv, columns, json, jsonl, yaml, xml, fits, hdf5, netcdf, npy, npz, vtk or text") \
	ROW(keys, TEXTS, NULL, "key", 0, "COLUMN", "pair rows off by this column; repeats")               \
	ROW(along, TEXT, NULL, "along", 0, "COLUMN", "interpolate along this column")                     \
	ROW(interpolation, TEXT, NULL, "interpolation", 0, "METHOD",                                      \
	    "linear, spline or local-spline", true)                                                       \
	ROW(allow_fewer_rows, SWITCH, NULL, "allow-fewer-rows", 0, NULL,                                  \
	    "with --along, pass an output that has fewer rows")                                           \
	ROW(ignored, TEXTS, NULL, "ignore", 0, "NAME",                                                    \
	    "any value passes at this path or in this column; repeats")

/* Those that have neither an option nor a key: test formats set them. */
#define OTHER_SETTINGS(ROW)                \
	ROW(formula, FORMULA, NULL)        \
	ROW(through_folder, TEXT, NULL)    \
	ROW(cap_absolute, SWITCH, NULL)    \
	ROW(as_text, SWITCH, NULL)         \
	ROW(columns, TEXTS, NULL)          \
	ROW(row_tests, ROW_TESTS, NULL)    \
	ROW(allow_no_rows, SWITCH, NULL)   \
	ROW(ignore_metadata, SWITCH, NULL) \
	ROW(ignored_paths, TEXTS, NULL)    \
	ROW(tolerance_keys, TEXTS, NULL)   \
	ROW(path_anchors, TEXTS, NULL)     \
	ROW(json_in_strings, SWITCH, NULL)

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows are written in this order. */
struct spec_setting {
	enum setting_group { SETTINGS_OF_FILTER, SETTINGS_OF_SECTIONS, SETTINGS_OF_FORMAT } group;
	size_t offset; /* in a `struct compare_spec` */
	enum setting_kind {
		SETTING_SWITCH, /* bool */
		SETTING_TEXT, /* const char * */
		SETTING_TEXTS, /* struct strings */
		SETTING_AMOUNT, /* struct setting */
		SETTING_RULES, /* struct rule_texts */
	} kind;
	const char *key; /* its section, or NULL */
	const char *option; /* the long name, or NULL */
	char letter;
	const char *argument, *help;
	bool is_rare; /* only in --help-all */
};

/* The rows that users can set, group by group. */
extern const struct spec_setting spec_settings[];
extern const size_t spec_setting_count;

/* Set a member from `text`, which is borrowed, or append to it if it is a list.  A switch takes
 * true, yes, on or 1, or their opposites. */
int spec_set(struct compare_spec *spec, const struct spec_setting *setting, const char *text,
	     struct location at, struct arena *arena, struct error *err);

/* Whether two specs say the same in all those rows, wherever they were written. */
bool specs_agree(const struct compare_spec *a, const struct compare_spec *b);

#endif

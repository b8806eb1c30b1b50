#include "format/texttest/flags.h"

#include <ctype.h>
#include <stddef.h>

#include "base/suggest.h"

enum flag_kind {
	FLAG_VALUE,
	FLAG_SWITCH, /* takes no value, so the words after it are PATHs */
	FLAG_CHOOSING, /* has a value, and chooses tests */
	FLAG_FILTER, /* the same, and may stand in a filter file */
};

#define FIELD(member) offsetof(struct texttest_flags, member)

static const struct flag {
	const char *name;
	size_t field;
	enum flag_kind kind;
	bool may_be_empty;
} flags[] = {
	{ "a", FIELD(applications), FLAG_CHOOSING, false },
	{ "app", FIELD(only_applications), FLAG_FILTER, false },
	{ "b", FIELD(batch), FLAG_VALUE, true },
	{ "bx", FIELD(batch_selection), FLAG_VALUE, false },
	{ "c", FIELD(checkout), FLAG_VALUE, false },
	{ "cp", FIELD(copies), FLAG_VALUE, false },
	{ "d", FIELD(home), FLAG_VALUE, false },
	{ "desc", FIELD(descriptions), FLAG_FILTER, false },
	{ "f", FIELD(filter_files), FLAG_FILTER, false },
	{ "fintersect", FIELD(filter_intersection), FLAG_FILTER, false },
	{ "finverse", FIELD(filter_inverse), FLAG_FILTER, false },
	{ "funion", FIELD(filter_union), FLAG_FILTER, false },
	{ "grep", FIELD(grep), FLAG_FILTER, false },
	{ "grepfile", FIELD(grep_file), FLAG_FILTER, false },
	{ "ignorefilters", FIELD(ignore_filters), FLAG_SWITCH, true },
	{ "keeptmp", FIELD(keep_sandboxes), FLAG_VALUE, true },
	{ "l", FIELD(one_at_a_time), FLAG_VALUE, true },
	{ "n", FIELD(rewrite_passed), FLAG_SWITCH, true },
	{ "o", FIELD(approve_failed), FLAG_VALUE, true },
	{ "stop", FIELD(stop), FLAG_SWITCH, true },
	{ "t", FIELD(names), FLAG_FILTER, false },
	{ "tp", FIELD(exact_paths), FLAG_FILTER, false },
	{ "ts", FIELD(paths), FLAG_FILTER, false },
	{ "v", FIELD(versions), FLAG_VALUE, true },
	{ "vanilla", FIELD(vanilla), FLAG_VALUE, true },
};

/* The flags that have no place in `struct texttest_flags`. */
static const struct other_flags {
	const char *names;
	const char *refused_feature; /* NULL if they change nothing here */
} other_flags[] = {
	{ "con name zen x xr xw xs ignorecat keepslave manualarchive count fd rerun", NULL },
	{ "g gx new gui", "TextTest's graphical interface" },
	{ "delay screenshot record autoreplay", "recording and replaying use cases (StoryText)" },
	{ "rectraffic", "recording traffic (CaptureMock)" },
	{ "s", "running a Python script (to approve results, use -o or ttapprove)" },
	{ "coll collarchive", "collecting batch results into web pages" },
	{ "reconnect reconnfull", "reconnecting to a run (ttapprove reads earlier runs)" },
	{ "m home td", "running on another machine" },
	{ "r fastest slowest perf", "performance testing" },
	{ "q R slave servaddr", "TextTest's grid engines (see --engine)" },
};

const char texttest_flags_help[] =
	"TextTest's flags each take the words up to the next option, so PATHs come first:\n"
	"  -d DIR               the root of the suite\n"
	"  -a APP[.V],...       only these applications\n"
	"  -v V[.V],...         versions: a dot combines them, and a comma runs each\n"
	"  -t, -ts, -desc P,... tests whose name, path or description matches a pattern\n"
	"  -tp PATH,...         exactly these tests or suites\n"
	"  -grep P,...          tests with such a line in their output, or in -grepfile STEM\n"
	"  -f FILE,...          tests that filter files choose; also -funion, -finverse\n"
	"  -b [SESSION]         batch mode; -bx SESSION only chooses its tests\n"
	"  -o [V], -n           approve the tests that fail; rewrite those that pass\n"
	"  -c CHECKOUT, -cp N   the checkout to test; run N copies of each test\n"
	"  -l, -stop            one test at a time; start no test after a failure\n"
	"  -keeptmp [0]         keep every sandbox\n"
	"  -ignorefilters       compare without filter rules and tolerances\n"
	"  -vanilla             read no personal config file\n";

static const struct flag *find_flag(const char *name)
{
	for (size_t i = 0; i < ARRAY_LEN(flags); i++)
		if (strcmp(flags[i].name, name) == 0)
			return &flags[i];
	return NULL;
}

static const struct other_flags *find_other_flag(struct arena *arena, const char *name)
{
	static const struct other_flags database_setup = { "", "setting up dbtext databases" };

	for (size_t i = 0; i < ARRAY_LEN(other_flags); i++) {
		const struct strings names = strings_split(arena, other_flags[i].names, " ");

		if (strings_contain(&names, name))
			return &other_flags[i];
	}
	return slice_starts_with(slice_of(name), "dbtext-setup-") ? &database_setup : NULL;
}

static bool is_option(const char *word)
{
	return word[0] == '-' && word[1] != '\0';
}

static const char *flag_name(const char *word)
{
	return word + (word[1] == '-' ? 2 : 1);
}

/* Join the words from `*at` up to the next option, and move `*at` there. */
static const char *take_value(struct arena *arena, const struct strings *words, size_t *at)
{
	struct strings value = { 0 };

	for (; *at < words->len && !is_option(words->items[*at]); ++*at)
		strings_add(arena, &value, words->items[*at]);
	return strings_join(arena, &value, " ");
}

/* Take the flag at `*at` with its value, and move `*at` past them. */
static int take_flag(struct texttest_flags *out, const struct strings *words, size_t *at,
		     struct location where, struct arena *arena, struct error *err)
{
	const char *word = words->items[(*at)++];
	const struct flag *flag = find_flag(flag_name(word));
	const struct other_flags *other = find_other_flag(arena, flag_name(word));
	struct suggestion suggestion = { .typed = flag_name(word) };

	if (flag) {
		const char *value = flag->kind == FLAG_SWITCH ? "" : take_value(arena, words, at);

		if (!*value && !flag->may_be_empty)
			return error_set(err, where, "%s needs a value", word);
		memcpy((char *)out + flag->field, (const void *)&value, sizeof(value));
		out->selects_tests |= flag->kind == FLAG_CHOOSING || flag->kind == FLAG_FILTER;
		return 0;
	}
	if (other && other->refused_feature)
		return error_set(err, where, "%s is not supported: it is for %s", word,
				 other->refused_feature);
	if (other) {
		take_value(arena, words, at);
		return 0;
	}
	for (size_t i = 0; i < ARRAY_LEN(flags); i++)
		if (strlen(flags[i].name) > 2)
			suggestion_offer(&suggestion, flags[i].name);
	if (suggestion.best)
		suggestion.best = arena_printf(arena, "-%s", suggestion.best);
	else if (word[1] != '-' && !where.file)
		return error_set(
			err, where,
			"unknown flag '%s'; ttrun's own long options have two dashes, and -k a blank after it",
			word);
	return error_set(err, where, "unknown flag '%s'%s", word,
			 suggestion_text(arena, &suggestion));
}

static bool is_texttest_flag(struct arena *arena, const char *word)
{
	if (!is_option(word))
		return false;
	if (find_flag(flag_name(word)) || find_other_flag(arena, flag_name(word)))
		return true;
	/* Were -kWORD ours, a misspelt -keeptmp would choose tests. */
	if (strchr("hjk", word[1]) &&
	    (!word[2] || (word[1] == 'j' && isdigit((unsigned char)word[2]))))
		return false;
	return isalpha((unsigned char)word[1]);
}

/* Whether this option of ours may have a value that starts with a dash. */
static bool takes_any_word(const char *word)
{
	return strcmp(word, "-k") == 0 || strcmp(word, "--options") == 0 ||
	       strcmp(word, "--sbatch") == 0;
}

static int check_values(const struct texttest_flags *given, struct error *err)
{
	const char *copies = given->copies, *keep = given->keep_sandboxes;

	if (given->checkout && strchr(given->checkout, ','))
		return error_set(err, NOWHERE, "-c with several checkouts is not supported");
	if (copies && (strspn(copies, "0123456789") != strlen(copies) || strlen(copies) > 4))
		return error_set(err, NOWHERE, "-cp needs a whole number below 10000, not '%s'",
				 copies);
	if (keep && *keep && strcmp(keep, "0") != 0 && strcmp(keep, "1") != 0)
		return error_set(err, NOWHERE, "-keeptmp takes 0 or 1, not '%s'; PATHs come first",
				 keep);
	if (given->one_at_a_time &&
	    strspn(given->one_at_a_time, "012") != strlen(given->one_at_a_time))
		return error_set(err, NOWHERE, "-l does not take '%s'; PATHs come first",
				 given->one_at_a_time);
	if (given->approve_failed && strpbrk(given->approve_failed, "/ "))
		return error_set(err, NOWHERE, "-o takes a version, not '%s'; PATHs come first",
				 given->approve_failed);
	if (given->versions && strchr(given->versions, '/'))
		return error_set(err, NOWHERE, "-v takes versions, not '%s'; PATHs come first",
				 given->versions);
	return 0;
}

int texttest_flags_take(struct texttest_flags *out, int *argc, char **argv, struct arena *arena,
			struct error *err)
{
	struct strings words = { 0 };
	size_t at = 1;
	int kept = 1;

	*out = (struct texttest_flags){ 0 };
	for (int i = 0; i < *argc; i++)
		strings_add(arena, &words, argv[i]);
	while (at < words.len && strcmp(argv[at], "--run") != 0 && strcmp(argv[at], "--") != 0) {
		if (strcmp(argv[at], "-help") == 0)
			argv[at] = arena_strdup(arena, "--help");
		if (is_texttest_flag(arena, argv[at])) {
			if (take_flag(out, &words, &at, NOWHERE, arena, err) < 0)
				return -1;
			continue;
		}
		if (takes_any_word(argv[at]) && at + 1 < words.len)
			argv[kept++] = argv[at++];
		argv[kept++] = argv[at++];
	}
	while (at < words.len)
		argv[kept++] = argv[at++];
	argv[kept] = NULL;
	*argc = kept;
	return check_values(out, err);
}

int texttest_flags_of_filter(struct texttest_flags *out, const struct strings *words,
			     struct location at, struct arena *arena, struct error *err)
{
	size_t next = 0;
	const char *names = take_value(arena, words, &next);

	*out = (struct texttest_flags){ .names = *names ? names : NULL };
	while (next < words->len) {
		const struct flag *flag = find_flag(flag_name(words->items[next]));

		if (flag && flag->kind != FLAG_FILTER)
			return error_set(err, at, "%s cannot stand in a filter file",
					 words->items[next]);
		if (take_flag(out, words, &next, at, arena, err) < 0)
			return -1;
	}
	return 0;
}

const struct texttest_flags *texttest_flags_choosing_all(const struct texttest_flags *given,
							 struct arena *arena)
{
	struct texttest_flags *all = ARENA_NEW(arena, struct texttest_flags);

	*all = (struct texttest_flags){ .home = given->home,
					.applications = given->applications,
					.versions = given->versions,
					.checkout = given->checkout,
					.vanilla = given->vanilla };
	return all;
}

const char *texttest_session(const struct texttest_flags *given)
{
	if (given->batch)
		return *given->batch ? given->batch : "default";
	return given->batch_selection;
}

#include "advise/learn/patterns.h"

#include <strings.h>

#define AMOUNT "\\d+(?:[.,]\\d+)?(?:" EXPONENT ")?"
#define PLAIN_NUMBER "\\.?\\d" NUMBER_BYTE "*"
#define MINUTES "(\\d+ ?(h|m|min) ?)*"
#define HEX "[\\da-fA-F]"
/* After a comma, but for the milliseconds of a log, digits are likelier the next column. */
#define FRACTION "(?:\\.\\d+|,\\d{3}(?=[] ]))?"
#define CLOCK                                                \
	"\\d\\d?:\\d\\d(?::\\d\\d" FRACTION ")?(?: ?[AP]M)?" \
	"(?:Z| ?[-+]\\d\\d:?\\d\\d\\b| (?:UTC|GMT|[CEW]ES?T|[A-Z]{1,2}[SD]T)\\b)?"
#define WEEKDAY "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:[a-z]*day)?"
#define MONTH                                                                              \
	"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|" \
	"(?:Sep(?:tem)?|Octo?|Nov(?:em)?|Dec(?:em)?)(?:ber)?)"
#define APART "(?<![\\w.])"

const struct pattern shapes[SHAPE_COUNT] = {
	{ LEARNED_UUID, .placeholder = "<uuid>", HEX "{8}(?:-" HEX "{4}){3}-" HEX "{12}",
	  "(?<!" HEX ")", "-", .briefs = { "\\w{8}(-\\w{4}){3}-\\w{12}" } },
	{ LEARNED_DATE, .placeholder = "<date>",
	  "\\d{4}[-/]\\d\\d[-/]\\d\\d(?!\\d)(?:[T _]" CLOCK ")?", "(?<![\\d.])", "-/" },
	{ LEARNED_DATE, .placeholder = "<date>",
	  "(?:\\d\\d?[-./]\\d\\d?[-./]20|\\d\\d/\\d\\d/)\\d\\d\\b(?:,? +" CLOCK ")?", APART,
	  "-./" },
	{ LEARNED_DATE, .placeholder = "<date>",
	  "(?:" WEEKDAY ",? +)?(?:" MONTH " +\\d\\d?|\\d\\d?[-/ ]" MONTH
	  ")\\b(?:,?[-/ ]20\\d\\d\\b)?(?:[,: ]+" CLOCK "(?: 20\\d\\d\\b)?)?",
	  APART, "JFMASOND" },
	{ LEARNED_DATE, .placeholder = "<date>",
	  "20\\d\\d[01]\\d[0-3]\\d[-T_][0-2]\\d[0-5]\\d[0-5]\\d(?!\\d)", "(?<![\\d.])", "-T_" },
	{ LEARNED_TIME, .placeholder = "<time>",
	  "(?:\\d\\d?:[0-5]\\d:[0-5]\\d(?!:?\\d)" FRACTION "(?: ?[AP]M)?|\\b[0-2]?\\dh[0-5]\\d\\b)",
	  "(?<![\\d.])(?<!\\d:)", ":h" },
	{ LEARNED_DURATION, .placeholder = "<duration>", "\\d+(?::[0-5]\\d){1,2}(?!\\d)" FRACTION,
	  APART, ":", CLOCK_WORDS " duration eta", .briefs = { "(\\d+:)+[\\d.]+" } },
	{ LEARNED_USAGE, .placeholder = "<rate>",
	  AMOUNT " ?(?:[kKMG]i?B|it|iter|ops|items|req)/s(?:ec)?\\b", APART, "/",
	  .briefs = { "[\\d.]+ ?\\w+/s\\b" } },
	/* With a space before it, `m` is more often a metre. */
	{ LEARNED_DURATION, .placeholder = "<duration>",
	  "(?:\\d+(?:[dhm]| ?(?:day|hour|min|minute)s?),? ?)*(?:(?<=\\dm)\\d+,)?"
	  "(?:\\d+(?:\\.\\d+)?|\\.\\d+)(?:" EXPONENT ")?"
	  "(?: ?(?:[nu\\xb5m]?s|(?:m|milli|micro|nano)?sec(?:ond)?s?|min(?:ute)?s?|hours?)|[mh])"
	  "(?![\\w/^])",
	  APART, "smh", CLOCK_WORDS " time timing real user sys eta in passed failed ok done",
	  .briefs = { MINUTES "[\\d.]+ ?\\w?s\\b",
		      "(\\d+ (hour|min)\\w*,? )*[\\d.]+ ?[a-z]*sec\\w*",
		      MINUTES "[\\d.]+(" EXPONENT ")? ?(\\w?s|m|min|h)\\b" },
	  .varies_without_cue = true },
	{ LEARNED_ADDRESS, .placeholder = "<address>", "0x" HEX "{6,16}\\b", APART, "x",
	  "at address addr pointer ptr this", .briefs = { "0x\\w{6,}" },
	  .varies_without_cue = true },
	{ LEARNED_ADDRESS, .placeholder = "<port>", "\\d{4,5}\\b",
	  "(?:(?<=localhost:)|(?<=127\\.0\\.0\\.1:)|(?<=0\\.0\\.0\\.0:)|(?<=::1\\]:))", ":" },
	{ LEARNED_PROCESS_ID, .placeholder = "<pid>", "\\d+",
	  "(?:(?<=^==)(?=\\d+==)|(?<=\\w\\[)(?=\\d{3,}\\]: ))", "=[" },
	{ LEARNED_USAGE, .placeholder = "<memory>", AMOUNT " ?(?:[kKMG]i?[Bb]?|bytes)\\b", APART,
	  NULL, MEMORY_WORDS " heap", .briefs = { "[\\d.]+ ?[kKMG]i?[Bb]?\\b" } },
	{ LEARNED_ID, .placeholder = "<id>", HEX "{8,}\\b", APART, NULL,
	  "session request transaction container" },
};

const struct pattern labelled_numbers[] = {
	{ LEARNED_PROCESS_ID, .placeholder = "<pid>", "\\d+", .labels = "pid ppid tid",
	  .weak_labels = "process thread" },
	{ LEARNED_ADDRESS, .placeholder = "<port>", "\\d+", .weak_labels = "port" },
	{ LEARNED_TIME, .placeholder = "<time>", PLAIN_NUMBER, .labels = "timestamp",
	  .weak_labels = "started date" },
	{ LEARNED_DURATION, .placeholder = "<duration>", PLAIN_NUMBER, .labels = CLOCK_WORDS,
	  .weak_labels = "time duration real user sys system seconds secs" },
	{ LEARNED_USAGE, .placeholder = "<memory>", PLAIN_NUMBER, .labels = MEMORY_WORDS,
	  .weak_labels = "heap" },
	{ 0 },
};

const struct pattern temporary_name = { LEARNED_PATH, .placeholder = "<tmp>", "\\w+" };

const char filler_words[] =
	"s ms sec secs seconds kb mb kbytes in is was of at id used usage spent "
	"taken total";

const char *learned_kind_name(enum learned_kind kind)
{
	static const char *const names[] = {
		[LEARNED_DURATION] = "a duration",
		[LEARNED_DATE] = "a date",
		[LEARNED_TIME] = "a time",
		[LEARNED_ADDRESS] = "an address",
		[LEARNED_PROCESS_ID] = "a process id",
		[LEARNED_UUID] = "a UUID",
		[LEARNED_PATH] = "a temporary path",
		[LEARNED_ID] = "an id",
		[LEARNED_USAGE] = "the use of resources",
	};

	return names[kind];
}

bool word_is_among(struct slice word, const char *list)
{
	while (list && *list) {
		const size_t len = strcspn(list, " ");

		if (len == word.len && strncasecmp(list, word.ptr, len) == 0)
			return true;
		list += len + (list[len] == ' ');
	}
	return false;
}

bool has_word_among(struct slice text, const char *list)
{
	const char *start = text.ptr;

	for (const char *at = text.ptr; at <= slice_end(text); at++) {
		if (at < slice_end(text) && is_letter(*at))
			continue;
		if (at > start && word_is_among(slice_between(start, at), list))
			return true;
		start = at + 1;
	}
	return false;
}

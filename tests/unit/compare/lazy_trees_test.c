/* Files that are compared in pieces give what their plain twins give.  For JSON the twin is built
 * whole.  For XML it is the walk under a watcher, which skims nothing and shows expat everything.
 */
#include <stdio.h>

#include "compare/tree/trees.h"
#include "table/json.h"
#include "unit.h"

enum { ROUNDS = 6000 };

/* Both sides are written together, and now and then stray from one another. */
struct writer {
	uint64_t seed;
	size_t calm; /* they stray once in so many chances */
	struct buffer sides[2];
};

#define ANY_OF(writer, words) (words)[random_below(&(writer)->seed, ARRAY_LEN(words))]

static bool chance(struct writer *writer, size_t one_in)
{
	return random_below(&writer->seed, one_in) == 0;
}

static void put(struct writer *writer, const char *standard, const char *actual)
{
	buffer_add_string(&writer->sides[0], standard);
	buffer_add_string(&writer->sides[1], actual ? actual : standard);
}

static void put_any(struct writer *writer, const char *const *words, size_t count)
{
	const char *const word = words[random_below(&writer->seed, count)];

	put(writer, word,
	    chance(writer, writer->calm) ? words[random_below(&writer->seed, count)] : word);
}

#define PUT_ANY(writer, words) put_any(writer, words, ARRAY_LEN(words))

/* The actual number has one digit changed, at any distance from the tolerance. */
static void put_number(struct writer *writer)
{
	static const char *const starts[] = {
		"0.",  "-0.000", "1.",	     "-1.0000", "9.999",
		"10.", "1",	 "20260301", "123456.", "20260301120000."
	};
	static const char *const ends[] = { "", "", "", "e5", "E-12", "e+300", "e-320", "e999" };
	char text[64];
	const char *const start = ANY_OF(writer, starts), *const end = ANY_OF(writer, ends);
	const int len = sprintf(text, "%s%0*zu", start, 1 + (int)random_below(&writer->seed, 12),
				random_below(&writer->seed, chance(writer, 2) ? 10 : 1000000000));

	buffer_printf(&writer->sides[0], "%s%s", text, end);
	if (chance(writer, writer->calm / 4 + 1)) {
		char *const digit = &text[(size_t)len - 1 -
					  random_below(&writer->seed, (size_t)len - strlen(start))];

		*digit = (char)('0' + random_below(&writer->seed, 10));
	}
	buffer_printf(&writer->sides[1], "%s%s", text,
		      chance(writer, writer->calm) ? ANY_OF(writer, ends) : end);
}

/* Move what the actual side has from `first` to `second` behind the rest. */
static void rotate(struct writer *writer, size_t first, size_t second, char separator)
{
	struct buffer *const actual = &writer->sides[1];
	struct buffer rotated = { 0 };

	buffer_add(&rotated, slice_skip(buffer_slice(actual), second + 1));
	buffer_add_char(&rotated, separator);
	buffer_add(&rotated, (struct slice){ buffer_slice(actual).ptr + first, second - first });
	actual->len = first;
	buffer_add(actual, buffer_slice(&rotated));
	buffer_release(&rotated);
}

static void put_json(struct writer *writer, unsigned depth)
{
	static const char *const words[] = { "null",	     "true",	  "NaN",
					     "\"\"",	     "\"a b\"",	  "\"\\u0061 b\"",
					     "\"\xc3\xa9\"", "\"1 2.5\"", "\"[1.0]\"",
					     "[]",	     "{}",	  "7" };
	static const char *const keys[] = { "\"a\":", "\"b\" : ", "\"c\":", "\"d\":",
					    "\"\\u0061\":" };
	static const char *const blanks[] = { "", "", " ", "\n", "\r\n\t" };
	const bool is_map = chance(writer, 2);
	size_t starts[2] = { 0 };

	PUT_ANY(writer, blanks);
	if (depth == 0 || chance(writer, 4)) {
		if (chance(writer, 3))
			PUT_ANY(writer, words);
		else
			put_number(writer);
		return;
	}
	put(writer, is_map ? "{" : "[", NULL);
	const size_t count = 1 + random_below(&writer->seed, 4);

	for (size_t i = 0; i < count; i++) {
		if (i < 2)
			starts[i] = writer->sides[1].len;
		put(writer, i > 0 ? "," : "", NULL);
		if (is_map)
			put(writer, keys[i],
			    chance(writer, 4 * writer->calm) ? ANY_OF(writer, keys) : NULL);
		/* A long item is not skimmed. */
		for (size_t j = 0; j < 2 && chance(writer, 60); j++)
			buffer_printf(&writer->sides[j], "%*s",
				      4000 + (int)random_below(&writer->seed, 100), "");
		put_json(writer, depth - 1);
	}
	if (is_map && count > 1 && chance(writer, 8))
		rotate(writer, starts[0], starts[1], ',');
	put(writer, is_map ? "}" : "]", !is_map && chance(writer, writer->calm) ? ",0]" : NULL);
}

static void put_text(struct writer *writer)
{
	static const char *const words[] = { " ",  " ",	 ",",	     "\n",	  "\r\n",
					     "x",  ".",	 "-",	     "&lt;",	  "&#49;",
					     "]]", ">",	 "version ", "version\n", "\xc3\xa9",
					     "i",  "007" };

	for (size_t i = random_below(&writer->seed, 4); i > 0; i--) {
		if (chance(writer, 2))
			PUT_ANY(writer, words);
		put_number(writer);
		put(writer, chance(writer, 4) ? "" : " ", NULL);
	}
}

static void put_element(struct writer *writer, unsigned depth)
{
	static const char *const names[] = { "a", "b", "n:c" };
	static const char *const attributes[] = { " a=\"", " b=\"", " c=\"" };
	static const char *const asides[] = {
		"\n", "\n  ", "", "", "<!-- <a> -->", "<?p ?>", "<![CDATA[1.5<]]>"
	};
	const char *const name = ANY_OF(writer, names);
	const char *const other = chance(writer, writer->calm) ? ANY_OF(writer, names) : name;

	put(writer, "<", NULL);
	put(writer, name, other);
	for (size_t i = random_below(&writer->seed, 4); i > 0; i--) {
		put(writer, attributes[i - 1],
		    chance(writer, writer->calm) ? ANY_OF(writer, attributes) : NULL);
		put_text(writer);
		put(writer, "\"", NULL);
	}
	if (chance(writer, 4)) {
		put(writer, "/>", NULL);
		return;
	}
	put(writer, ">", NULL);
	for (size_t i = random_below(&writer->seed, 4); i > 0; i--) {
		PUT_ANY(writer, asides);
		if (depth > 0 && !chance(writer, 5))
			put_element(writer, depth - 1);
		else
			put_text(writer);
	}
	put(writer, "</", NULL);
	put(writer, name, other);
	put(writer, ">", NULL);
}

/* One byte goes wrong, perhaps in the same way on both sides. */
static void damage(struct writer *writer)
{
	static const char bytes[] = "\"\\,:]}<>/&= -.e0a\x01\xff";
	const size_t at =
		random_below(&writer->seed, MIN(writer->sides[0].len, writer->sides[1].len));
	const char byte = bytes[random_below(&writer->seed, strlen(bytes))];
	const size_t spared = random_below(&writer->seed, 4);

	for (size_t i = 0; i < 2; i++)
		if (i != spared)
			writer->sides[i].data[at] = byte;
}

static struct compare_spec any_spec(struct writer *writer, struct arena *arena)
{
	static const char *const amounts[] = {
		NULL, "1e-3", "1e-5", "1e-7", "1e-9", "1e-11", "0.5"
	};
	static const char *const rules[] = { "{PATH a}{IGNORE}",      "{PATH *b}{ABS 1e-4}",
					     "{PATH [0]}{EXACT}",     "{PATH /a/b}{IGNORE}",
					     "{PATH *c*}{ANYSIGN}",   "{PATH *a*}{REL 1e-8}",
					     "{PATH *[1]}{REL 1e-2}", "{PATH *b}{IGNORE}",
					     "{SCALED 1e-6}",	      "{REL 1e-6}" };
	struct compare_spec spec = {
		.relative = { ANY_OF(writer, amounts) },
		.absolute = { chance(writer, 3) ? ANY_OF(writer, amounts) : NULL },
		.formula = (enum tolerance_formula)(
			chance(writer, 2) ? 0 : random_below(&writer->seed, 6)),
		.cap_absolute = chance(writer, 10),
		.exact_integers = chance(writer, 4),
		.json_in_strings = chance(writer, 4)
	};

	while (chance(writer, 3))
		VEC_PUSH(arena, &spec.tolerance_rules, (struct rule_text){ ANY_OF(writer, rules) });
	if (chance(writer, 10))
		strings_add(arena, &spec.tolerance_keys, "b");
	if (chance(writer, 10))
		strings_add(arena, &spec.ignored_paths, "*.a");
	return spec;
}

static int compare_built(struct difference *out, const struct comparison *request,
			 struct arena *arena, struct error *err)
{
	struct content_job job = { request };
	struct content_findings findings = findings_begin(out, SHAPE_TREE, &job, arena, err);
	const struct tree *standard, *actual;
	int result = -1;

	if (content_job_compile(&job, request, FORMAT_JSON, comparer_new_in(arena), arena, err) ==
		    0 &&
	    json_read(&standard, request->standard.text, NOWHERE, arena, err) == 0 &&
	    json_read(&actual, request->actual.text, NOWHERE, arena, err) == 0)
		result = find_in_trees(&findings, standard, actual, holder_named(""));
	return findings_end(&findings, result);
}

static void watch_nothing(void *watcher, const struct compared_cell *cell)
{
	(void)watcher, (void)cell;
}

static int compare_watched(struct difference *out, const struct comparison *request,
			   struct arena *arena, struct error *err)
{
	struct comparison watched = *request;

	watched.watch = watch_nothing;
	return compare(out, comparer_new_in(arena), &watched, arena, err);
}

static const char *outcome(int result, const struct difference *found, struct arena *arena)
{
	struct buffer text = { 0 };

	if (result < 0)
		return "trouble";
	for (size_t i = 0; i <= found->values.len; i++) {
		const struct discrepancy value =
			i < found->values.len ? found->values.items[i] : found->values.worst;

		if (value.where)
			buffer_printf(&text, "%s: %s > %s\n", value.where,
				      value.standard ? value.standard : "",
				      value.actual ? value.actual : "");
	}
	return buffer_finish(&text, arena).ptr;
}

static void check_against_twin(const char *format, void (*put_root)(struct writer *, unsigned),
			       int (*twin)(struct difference *, const struct comparison *,
					   struct arena *, struct error *),
			       struct arena *arena)
{
	size_t same = 0, trouble = 0;

	for (uint64_t round = 0; round < ROUNDS; round++, arena_reset(arena)) {
		struct writer writer = { round * 0x9e3779b97f4a7c15, (size_t)8 << round % 6 };
		struct compare_spec spec = any_spec(&writer, arena);
		struct difference found, expected;
		struct error err;

		put_root(&writer, 3);
		if (chance(&writer, 4))
			damage(&writer);
		put(&writer, "", "\n");
		spec.format = format;
		const struct comparison request = { &spec,
						    { "a", buffer_finish(&writer.sides[0], arena) },
						    { "b", buffer_finish(&writer.sides[1], arena) },
						    .rules_may_be_idle = true };
		const int result = compare(&found, comparer_new_in(arena), &request, arena, &err);
		const char *const got = outcome(result, &found, arena);
		const char *const wanted =
			outcome(twin(&expected, &request, arena, &err), &expected, arena);

		if (strcmp(got, wanted) != 0)
			fail_msg("round %d:\n%s\nand not\n%s\nfor\n%s\n%s", (int)round, got, wanted,
				 request.standard.text.ptr, request.actual.text.ptr);
		same += result == 0 && found.same;
		trouble += result < 0;
	}
	assert_in_range(same, ROUNDS / 10, ROUNDS * 7 / 10);
	assert_in_range(trouble, ROUNDS / 20, ROUNDS / 2);
}

static void json_in_pieces_is_as_json_built_whole(void **state)
{
	check_against_twin("json", put_json, compare_built, *state);
}

static void skimmed_xml_is_as_xml_walked_whole(void **state)
{
	check_against_twin("xml", put_element, compare_watched, *state);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(json_in_pieces_is_as_json_built_whole),
		UNIT_TEST(skimmed_xml_is_as_xml_walked_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

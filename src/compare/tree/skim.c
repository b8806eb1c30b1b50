#include "compare/tree/skim.h"

#include <math.h>

#include "base/utf8.h"
#include "number/scan.h"
#include "table/json/cursor.h"
#include "table/json/scan.h"
#include "table/xml/cursor.h"

/* What is skimmed in vain is read again, so a part may be only so long. */
enum { MAX_PART = 4096, MAX_NAMES = 64, MAX_PLAIN_NUMBER = 40 };

/* The places in the standard and in the actual text. */
struct pair {
	const char *a, *a_end, *b, *b_end;
	struct skimmer *skimmer;
};

void skimmer_set_tolerance(struct skimmer *skimmer, const struct tolerance *tolerance)
{
	if (tolerance == skimmer->tolerance)
		return;
	skimmer->tolerance = tolerance;
	skimmer->enough_digits = 0;
	/* Two numbers that share n digits differ by less than 10^(1 - n) of either.  Half of the
	 * tolerance is left for rounding. */
	if (tolerance && tolerance->relative.value >= 1e-13 &&
	    tolerance->formula != TOLERANCE_RATIO_AND_ABSOLUTE)
		skimmer->enough_digits =
			(size_t)fmax(1, ceil(1 - log10(tolerance->relative.value / 2)));
}

void skimmer_release(struct skimmer *skimmer)
{
	buffer_release(&skimmer->decoded);
}

static struct pair pair_at(struct skimmer *skimmer, const struct lazy_file *standard, const char *a,
			   const struct lazy_file *actual, const char *b)
{
	return (struct pair){ a, a + MIN(slice_end(standard->text) - a, MAX_PART), b,
			      b + MIN(slice_end(actual->text) - b, MAX_PART), skimmer };
}

/* How many bytes the two sides start with alike, to at most `most`, which both have. */
static inline size_t common_len(const struct pair *pair, size_t most)
{
	const size_t room = (size_t)MIN(pair->a_end - pair->a, pair->b_end - pair->b);
	size_t len = 0;

	for (; len < most && len + WORD_BYTES <= room; len += WORD_BYTES) {
		const uint64_t differing = word_at(pair->a + len) ^ word_at(pair->b + len);

		if (differing)
			return MIN(len + first_marked(differing), most);
	}
	while (len < most && pair->a[len] == pair->b[len])
		len++;
	return MIN(len, most);
}

/* Pass the standard's next `len` bytes, if the actual text has the same. */
static inline bool pass_alike(struct pair *pair, size_t len)
{
	if ((size_t)(pair->b_end - pair->b) < len || common_len(pair, len) < len)
		return false;
	pair->a += len;
	pair->b += len;
	return true;
}

static inline bool pass_byte(struct pair *pair, char byte)
{
	if (pair->a == pair->a_end || pair->b == pair->b_end || *pair->a != byte ||
	    *pair->b != byte)
		return false;
	pair->a++;
	pair->b++;
	return true;
}

static inline void pass_space(struct pair *pair)
{
	pair->a = skip_markup_space(pair->a, pair->a_end);
	pair->b = skip_markup_space(pair->b, pair->b_end);
}

/* For two numbers that start with `common` bytes alike. */
static inline bool share_enough_digits(const struct skimmer *skimmer, const struct json_number *a,
				       const struct json_number *b, size_t common)
{
	const struct slice exponent = slice_between(a->exponent, a->end);
	const char *const shared_end = MIN(a->start + common, a->exponent);
	const char *first = a->start;

	if (skimmer->enough_digits == 0 || shared_end <= a->point ||
	    a->end - a->start > MAX_PLAIN_NUMBER ||
	    !slice_equal(exponent, slice_between(b->exponent, b->end)) ||
	    (exponent.len > 0 && exponent.len - is_sign(exponent.ptr[1]) > strlen("e99")))
		return false;
	while (first < shared_end && *first < '1')
		first++;
	return (size_t)(shared_end - first) >= skimmer->enough_digits + (first < a->point);
}

/* Pass the numbers that are next, if they are written alike or are clearly close. */
static inline bool pass_numbers(struct pair *pair, const struct json_number *a,
				const struct json_number *b)
{
	const struct slice standard = slice_between(a->start, a->end);
	const struct slice actual = slice_between(b->start, b->end);
	const size_t common = common_len(pair, MIN(standard.len, actual.len));
	const struct skimmer *const skimmer = pair->skimmer;
	struct decimal decimals[2];

	pair->a = a->end;
	pair->b = b->end;
	if (common == MAX(standard.len, actual.len) || share_enough_digits(skimmer, a, b, common))
		return true;
	return skimmer->tolerance && decimal_parse(&decimals[0], standard) &&
	       decimal_parse(&decimals[1], actual) &&
	       tolerance_surely_admits(skimmer->tolerance, &decimals[0], &decimals[1]);
}

/* The keys of a map or the attributes of an element. */
struct names {
	struct slice items[MAX_NAMES];
	size_t count;
};

/* False if it is there already, or there is no room. */
static inline bool add_name(struct names *names, struct slice name)
{
	for (size_t i = 0; i < names->count; i++)
		if (names->items[i].len == name.len &&
		    slice_end(names->items[i])[-1] == slice_end(name)[-1] &&
		    slice_equal(names->items[i], name))
			return false;
	if (names->count == MAX_NAMES)
		return false;
	names->items[names->count++] = name;
	return true;
}

/* JSON */

/* A key with an escape is not passed, since it might be another key written otherwise. */
static inline bool pass_string(struct pair *pair, bool is_key)
{
	const char *const start = pair->a, *const plain_end =
						   json_plain_end(start + 1, pair->a_end);

	if (plain_end < pair->a_end && *plain_end == '"')
		return pass_alike(pair, (size_t)(plain_end + 1 - start));
	struct error malformed;
	struct json_scanner scanner = { start, pair->a_end, start, .err = &malformed };
	struct slice text;

	return json_take_string(&text, &scanner, &pair->skimmer->decoded) == 0 &&
	       (!is_key || text.ptr == start + 1) &&
	       pass_alike(pair, (size_t)(scanner.next - start));
}

static bool pass_value(struct pair *pair, unsigned depth);

static inline bool pass_key(struct pair *pair, struct names *keys)
{
	const char *const start = pair->a;

	if (start == pair->a_end || *start != '"' || !pass_string(pair, true) ||
	    !add_name(keys, slice_between(start, pair->a - 1)))
		return false;
	pass_space(pair);
	if (!pass_byte(pair, ':'))
		return false;
	pass_space(pair);
	return true;
}

static bool pass_container(struct pair *pair, unsigned depth)
{
	const bool is_map = *pair->a == '{';
	const char closer = is_map ? '}' : ']';
	struct names keys;

	keys.count = 0;
	if (depth == TREE_MAX_DEPTH || !pass_byte(pair, *pair->a))
		return false;
	pass_space(pair);
	if (pass_byte(pair, closer))
		return true;
	do {
		pass_space(pair);
		if ((is_map && !pass_key(pair, &keys)) || !pass_value(pair, depth + 1))
			return false;
		pass_space(pair);
	} while (pass_byte(pair, ','));
	return pass_byte(pair, closer);
}

static bool pass_value(struct pair *pair, unsigned depth)
{
	struct json_number a, b;
	enum tree_kind kind;

	if (pair->a == pair->a_end)
		return false;
	if (*pair->a == '"')
		return pass_string(pair, false);
	if (*pair->a == '{' || *pair->a == '[')
		return pass_container(pair, depth);
	if (json_number_at(&a, pair->a, pair->a_end))
		return json_number_at(&b, pair->b, pair->b_end) && pass_numbers(pair, &a, &b);
	struct json_scanner word = { pair->a, pair->a_end };

	return json_take_bare_value(&word, &kind) &&
	       pass_alike(pair, (size_t)(word.next - pair->a));
}

bool skim_json_nodes(struct skimmer *skimmer, const struct tree *standard,
		     const struct tree *actual)
{
	struct lazy_node *const a = standard->lazy, *const b = actual->lazy;
	struct pair pair = pair_at(skimmer, a->file, a->start, b->file, b->start);

	if (!pass_value(&pair, a->depth))
		return false;
	a->end = pair.a;
	b->end = pair.b;
	return true;
}

int skim_json_items(struct skimmer *skimmer, struct cursor sides[2], struct error *err)
{
	const struct lazy_node *const a = sides[0].parent->lazy, *const b = sides[1].parent->lazy;

	if (cursor_pass_item(&sides[0], err) < 0 || cursor_pass_item(&sides[1], err) < 0)
		return -1;
	for (const char *in_a, *in_b;
	     (in_a = json_next_item(&sides[0])) && (in_b = json_next_item(&sides[1]));) {
		struct pair pair = pair_at(skimmer, a->file, in_a, b->file, in_b);

		/* A number may go on beyond the part. */
		if (!pass_value(&pair, a->depth + 1) || pair.a == pair.a_end ||
		    pair.b == pair.b_end)
			break;
		sides[0].next = pair.a;
		sides[1].next = pair.b;
		sides[0].count++;
		sides[1].count++;
	}
	return 0;
}

/* XML */

static inline bool pass_name(struct pair *pair, struct slice *name)
{
	const char *at = pair->a;

	if (at == pair->a_end || !(is_letter(*at) || *at == '_'))
		return false;
	while (at < pair->a_end &&
	       (is_name_character(*at) || *at == '-' || *at == '.' || *at == ':'))
		at++;
	*name = slice_between(pair->a, at);
	return pass_alike(pair, name->len);
}

static inline bool parts_numbers(char byte)
{
	return is_markup_space(byte) || byte == ',';
}

/* Whether the scanner of texts is sure to take it for one quantity, after such a byte. */
static inline bool is_plain_quantity(const struct json_number *number, const char *end, char closer)
{
	enum { MAX_WHOLE_DIGITS = 7 };

	return number->end < end && (*number->end == closer || parts_numbers(*number->end)) &&
	       number->point - number->start <= MAX_WHOLE_DIGITS &&
	       number->end - number->exponent <= DECIMAL_EXPONENT_DIGITS + 1 &&
	       number->point < number->exponent;
}

/* After a word such as "version", a short decimal is none. */
static inline bool may_be_version(const struct json_number *number, bool follows_word)
{
	return follows_word && number->exponent - number->point <= MAX_VERSION_DECIMALS + 1;
}

/* The length of a character that may stand in any text; 0 for markup and for what is in doubt. */
static inline size_t character_len(const char *at, const char *end)
{
	static const char *const references[] = { "&lt;", "&gt;", "&amp;", "&quot;", "&apos;" };
	const struct slice rest = slice_between(at, end);
	uint32_t code;

	if (*at & 0x80) {
		const size_t len = utf8_decode(rest, &code);

		return len > 0 && (code < 0xd800 || (code >= 0xe000 && code < 0xfffe)) ? len : 0;
	}
	if (*at != '&')
		return is_markup_space(*at) ||
		       (*at > ' ' && *at != '<' && !(*at == ']' && slice_starts_with(rest, "]]>")));
	for (size_t i = 0; i < ARRAY_LEN(references); i++)
		if (slice_starts_with(rest, references[i]))
			return strlen(references[i]);
	return 0;
}

/* Pass a text or an attribute's value, and its `closer`. */
static inline bool pass_text(struct pair *pair, char closer)
{
	bool may_start_number = true, follows_word = false;

	while (!pass_byte(pair, closer)) {
		struct json_number a, b;

		if (pair->a == pair->a_end || *pair->a == closer)
			return false;
		if (may_start_number && json_number_at(&a, pair->a, pair->a_end) &&
		    json_number_at(&b, pair->b, pair->b_end) &&
		    is_plain_quantity(&a, pair->a_end, closer) &&
		    is_plain_quantity(&b, pair->b_end, closer) &&
		    !may_be_version(&a, follows_word) && !may_be_version(&b, follows_word)) {
			if (!pass_numbers(pair, &a, &b))
				return false;
			continue;
		}
		const size_t len = character_len(pair->a, pair->a_end);

		may_start_number = parts_numbers(*pair->a);
		follows_word |= !may_start_number;
		if (len == 0 || !pass_alike(pair, len))
			return false;
	}
	return true;
}

/* Up to the end of the tag. */
static inline bool pass_attributes(struct pair *pair)
{
	struct names names;
	struct slice name;

	for (names.count = 0;;) {
		const struct pair before = *pair;

		pass_space(pair);
		if (pair->a == pair->a_end || *pair->a == '>' || *pair->a == '/')
			return true;
		if (pair->a == before.a || pair->b == before.b || !pass_name(pair, &name) ||
		    !add_name(&names, name) || !pass_byte(pair, '='))
			return false;
		if (!(pass_byte(pair, '"') || pass_byte(pair, '\'')) ||
		    !pass_text(pair, pair->a[-1]))
			return false;
	}
}

/* From after its first byte. */
static bool pass_element(struct pair *pair, unsigned depth)
{
	struct slice name, closing_name;

	if (depth == TREE_MAX_DEPTH || !pass_name(pair, &name) || !pass_attributes(pair))
		return false;
	if (pass_byte(pair, '/'))
		return pass_byte(pair, '>');
	if (!pass_byte(pair, '>'))
		return false;
	while (pass_text(pair, '<')) {
		if (pass_byte(pair, '/'))
			return pass_name(pair, &closing_name) && slice_equal(name, closing_name) &&
			       pass_byte(pair, '>');
		if (!pass_element(pair, depth + 1))
			return false;
	}
	return false;
}

/* An element's first text is skimmed whatever its length, since it may be a whole array. */
static const char *part_end(const struct lazy_node *element)
{
	const char *const end = slice_end(element->file->text);
	const char *const tag = memchr(element->start + 1, '<', (size_t)(end - element->start - 1));

	return tag ? tag + MIN(end - tag, MAX_PART) : end;
}

bool skim_elements(struct skimmer *skimmer, const struct tree *standard, const struct tree *actual)
{
	const struct lazy_node *const a = standard->lazy, *const b = actual->lazy;
	struct pair pair = { a->start + 1, part_end(a), b->start + 1, part_end(b), skimmer };

	if (!pass_element(&pair, a->depth))
		return false;
	xml_element_is_checked(standard, pair.a);
	xml_element_is_checked(actual, pair.b);
	return true;
}

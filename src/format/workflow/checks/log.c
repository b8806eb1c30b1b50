/* The `log` validator: phrases that a log must or must not hold, whatever their
 * case and spacing. */
#include <locale.h>
#include <wctype.h>

#include "base/utf8.h"
#include "diff/scan.h"
#include "format/workflow/checks/log_stream.h"
#include "format/workflow/checks/validator.h"

struct phrase {
	const struct tree *node;
	bool is_forbidden;
	struct slice folded;
	const char *found_at; /* NULL until it is found */
};

struct phrases {
	VEC_OF(struct phrase);
};

struct search {
	struct phrases *phrases;
	size_t longest;
	locale_t unicode; /* for lower case; without it, only ASCII has one */
	const char *log;
	unsigned long line; /* on which `raw` starts */
	struct buffer raw; /* what is not yet folded */
	struct buffer folded; /* after enough of what came before for a phrase to straddle */
	struct arena *arena;
};

static int add_phrases(struct phrases *phrases, const struct reading *reading,
		       const struct tree *list, bool is_forbidden)
{
	for (size_t i = 0; i < item_count(list); i++) {
		const struct tree *item = list->items[i].value;

		if (trim(item->text).len == 0)
			return node_error(reading, item, "a pattern is empty");
		VEC_PUSH(reading->arena, phrases,
			 (struct phrase){ .node = item, .is_forbidden = is_forbidden });
	}
	return 0;
}

static int read_log(struct validation *validation, const struct reading *reading)
{
	struct phrases *phrases = ARENA_NEW(reading->arena, struct phrases);
	const struct tree *expected, *wanted = NULL, *forbidden = NULL;
	const struct field lists[] = {
		{ "pattern", .scalars = &wanted },
		{ "forbidden_pattern", .scalars = &forbidden },
		{ 0 },
	};
	const struct field fields[] = { VALIDATION_FIELDS,
					{ "expected", true, .map = &expected },
					{ 0 } };

	validation->data = phrases;
	if (fields_read(reading, validation->rule, "a log validation", fields) < 0 ||
	    fields_read(reading, expected, "'expected'", lists) < 0 ||
	    add_phrases(phrases, reading, wanted, false) < 0 ||
	    add_phrases(phrases, reading, forbidden, true) < 0)
		return -1;
	return phrases->len ? 0 : node_error(reading, expected, "'expected' lists no pattern");
}

/* Append the first character of `text`, which is not ASCII, and give its length. */
static size_t fold_wide(struct buffer *out, struct slice text, locale_t unicode)
{
	char bytes[UTF8_MAX_BYTES];
	uint32_t code;
	const size_t len = utf8_decode(text, &code);

	if (len == 0 || is_white_space(code))
		return MAX(len, 1);
	if (unicode)
		code = towlower_l(code, unicode);
	buffer_add(out, (struct slice){ bytes, utf8_encode(code, bytes) });
	return len;
}

/* Append `text` in lower case, less its white space and its bytes that are not UTF-8. */
static void fold(struct buffer *out, struct slice text, locale_t unicode)
{
	while (text.len > 0) {
		char *next = buffer_reserve(out, text.len);
		size_t i = 0;

		for (unsigned char c; i < text.len && (c = (unsigned char)text.ptr[i]) < 0x80;
		     i++) {
			*next = (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
			next += c > ' ' || !is_white_space(c);
		}
		out->len = (size_t)(next - out->data);
		text = slice_skip(text, i);
		if (text.len > 0)
			text = slice_skip(text, fold_wide(out, text, unicode));
	}
}

/* The line of `text` that gives its first `count` folded bytes their last. */
static unsigned long line_reaching(const struct search *search, struct slice text, size_t count)
{
	struct buffer folded = { 0 };
	unsigned long number = search->line;

	for (struct slice line; slice_next_line(&text, &line); number++) {
		fold(&folded, line, search->unicode);
		if (folded.len >= count)
			break;
	}
	buffer_release(&folded);
	return number;
}

static void drop_start(struct buffer *buffer, size_t count)
{
	if (count > 0)
		memmove(buffer->data, buffer->data + count, buffer->len -= count);
}

/* The length of `text` up to a character that may go on in the next piece. */
static size_t whole_characters(struct slice text)
{
	uint32_t code;

	for (size_t back = 1; back < UTF8_MAX_BYTES && back <= text.len; back++)
		if ((unsigned char)text.ptr[text.len - back] >= 0xc0)
			return text.len -
			       (utf8_decode(slice_skip(text, text.len - back), &code) ? 0 : back);
	return text.len;
}

static void take_piece(void *context, struct slice piece)
{
	struct search *search = context;
	const size_t carried = search->folded.len;

	buffer_add(&search->raw, piece);
	struct slice text = buffer_slice(&search->raw);

	text.len = whole_characters(text);
	fold(&search->folded, text, search->unicode);
	for (size_t i = 0; i < search->phrases->len; i++) {
		struct phrase *phrase = &search->phrases->items[i];
		const struct slice folded = buffer_slice(&search->folded);
		const char *hit = phrase->found_at ? NULL : slice_find(folded, phrase->folded);

		if (!hit)
			continue;
		const size_t end = (size_t)(hit - folded.ptr) + phrase->folded.len;

		phrase->found_at = location_text(
			search->arena,
			AT_LINE(search->log, line_reaching(search, text, end - carried)));
	}
	search->line += count_newlines(text);
	drop_start(&search->raw, text.len);
	drop_start(&search->folded, search->folded.len - MIN(search->folded.len, search->longest));
}

static void start_log(void *context, const char *log)
{
	struct search *search = context;

	search->log = log;
	search->line = 1;
	search->raw.len = search->folded.len = 0;
}

/* Gives what log_stream() does. */
static int find_phrases(struct phrases *phrases, struct strings *left_out,
			const struct artifact *artifact, struct arena *arena, struct error *err)
{
	struct search search = {
		.phrases = phrases,
		.unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL),
		.arena = arena,
	};

	for (size_t i = 0; i < phrases->len; i++) {
		fold(&search.folded, phrases->items[i].node->text, search.unicode);
		search.longest = MAX(search.longest, search.folded.len);
		phrases->items[i].folded = buffer_finish(&search.folded, arena);
	}
	const int status = log_stream(
		artifact->path, artifact->name,
		&(struct log_sink){ start_log, take_piece, &search, left_out }, arena, err);

	buffer_release(&search.raw);
	buffer_release(&search.folded);
	if (search.unicode)
		freelocale(search.unicode);
	return status;
}

static int run_log(const struct validation *validation, struct trial *trial, struct error *err)
{
	struct phrases *phrases = validation->data;
	struct strings left_out = { 0 };
	const int status =
		find_phrases(phrases, &left_out, validation->artifact, trial->arena, err);

	if (status == 0)
		trial_find(trial, VERDICT_FAIL, "%s", err->message);
	if (status <= 0)
		return status;
	if (left_out.len > 0)
		trial_find(trial, VERDICT_PASS,
			   "%s: not searched, since they are not named as logs: %.500s",
			   validation->artifact->name, strings_join(trial->arena, &left_out, ", "));
	for (size_t i = 0; i < phrases->len; i++) {
		const struct phrase *phrase = &phrases->items[i];
		const size_t first = trial->result.findings.len;

		if (phrase->is_forbidden && phrase->found_at)
			trial_find(trial, VERDICT_FAIL, "%s: '%s' is forbidden", phrase->found_at,
				   phrase->node->text.ptr);
		else if (!phrase->is_forbidden && !phrase->found_at)
			trial_find(trial, VERDICT_FAIL, "%s does not hold '%s'",
				   validation->artifact->name, phrase->node->text.ptr);
		findings_place(trial, first, phrase->node);
	}
	return 0;
}

const struct validator log_validator = { "log", read_log, run_log };

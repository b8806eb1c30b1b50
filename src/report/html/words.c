#include "report/html/words.h"

#include "base/buffer.h"
#include "base/map.h"

enum { MAX_WORD_BYTES = 64 };

struct word_set {
	struct arena *arena;
	size_t max_bytes;
	struct map seen;
	struct buffer text;
};

static bool is_word_byte(char byte)
{
	return is_name_character(byte) || (byte & 0x80);
}

static void add_words(struct word_set *set, struct slice text)
{
	while (text.len > 0 && set->text.len < set->max_bytes) {
		const struct slice word = slice_leading(text, is_word_byte);

		if (word.len > 0 && word.len <= MAX_WORD_BYTES && !is_digit(*word.ptr) &&
		    map_add(set->arena, &set->seen, word)) {
			buffer_add(&set->text, word);
			buffer_add_char(&set->text, ' ');
		}
		text = slice_skip(text, MAX(word.len, (size_t)1));
	}
}

const char *changed_words(const struct text_difference *text, size_t max_bytes, struct arena *arena)
{
	struct word_set set = { arena, max_bytes };

	for (size_t i = 0; i < text->hunks.len; i++)
		add_words(&set, line_range_text(text->actual, text->hunks.items[i].actual));
	for (size_t i = 0; i < text->hunks.len; i++)
		add_words(&set, line_range_text(text->standard, text->hunks.items[i].standard));
	return buffer_finish(&set.text, arena).ptr;
}

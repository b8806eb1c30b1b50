#include "base/utf8.h"

static bool is_continuation(char byte)
{
	return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t utf8_decode(struct slice text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };

	if (text.len == 0)
		return 0;
	const unsigned char first = (unsigned char)text.ptr[0];

	*code = first;
	if (first < 0x80)
		return 1;
	const size_t len = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;

	if (first < 0xc2 || first > 0xf4 || len > text.len)
		return 0;
	uint32_t value = first & (0x7fU >> len);

	for (size_t i = 1; i < len; i++) {
		if (!is_continuation(text.ptr[i]))
			return 0;
		value = value << 6 | ((unsigned char)text.ptr[i] & 0x3fU);
	}
	if (value < least[len] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff))
		return 0;
	*code = value;
	return len;
}

size_t utf8_encode(uint32_t code, char out[UTF8_MAX_BYTES])
{
	static const unsigned char lead[] = { 0, 0, 0xc0, 0xe0, 0xf0 };
	const size_t len = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;

	for (size_t i = len - 1; i > 0; i--, code >>= 6)
		out[i] = (char)(0x80 | (code & 0x3f));
	out[0] = (char)(lead[len] | code);
	return len;
}

bool is_white_space(uint32_t code)
{
	if (code < 0x80)
		return (code >= 0x09 && code <= 0x0d) || (code >= 0x1c && code <= 0x20);
	return code == 0x85 || code == 0xa0 || code == 0x1680 ||
	       (code >= 0x2000 && code <= 0x200a) || code == 0x2028 || code == 0x2029 ||
	       code == 0x202f || code == 0x205f || code == 0x3000;
}

size_t white_space_len(struct slice text)
{
	uint32_t code = 0;
	const size_t len = utf8_decode(text, &code);

	return is_white_space(code) ? len : 0;
}

struct slice trim_left(struct slice text)
{
	for (size_t len; (len = white_space_len(text)) > 0;)
		text = slice_skip(text, len);
	return text;
}

struct slice trim_right(struct slice text)
{
	while (text.len > 0) {
		size_t len = 1;

		while (len < UTF8_MAX_BYTES && len < text.len &&
		       is_continuation(text.ptr[text.len - len]))
			len++;
		if (white_space_len(slice_skip(text, text.len - len)) != len)
			break;
		text.len -= len;
	}
	return text;
}

struct slice trim(struct slice text)
{
	return trim_right(trim_left(text));
}

struct slice skip_bom(struct slice text)
{
	return slice_starts_with(text, "\xef\xbb\xbf") ? slice_skip(text, 3) : text;
}

bool is_utf16(struct slice text)
{
	return slice_starts_with(text, "\xff\xfe") || slice_starts_with(text, "\xfe\xff");
}

#include "compare/settings.h"

#include <strings.h>

#define SETTING_ROW(group, member, kind, ...) \
	{ group, offsetof(struct compare_spec, member), SETTING_##kind, __VA_ARGS__ },
#define FILTER_ROW(member, ...) SETTING_ROW(SETTINGS_OF_FILTER, filter.member, __VA_ARGS__)
#define SECTION_ROW(...) SETTING_ROW(SETTINGS_OF_SECTIONS, __VA_ARGS__)
#define FORMAT_ROW(...) SETTING_ROW(SETTINGS_OF_FORMAT, __VA_ARGS__)

const struct spec_setting spec_settings[] = { FILTER_SETTINGS(FILTER_ROW) SECTION_SETTINGS(
	SECTION_ROW) FORMAT_SETTINGS(FORMAT_ROW) };
const size_t spec_setting_count = ARRAY_LEN(spec_settings);

static int read_switch(bool *out, const char *text, struct location at, struct error *err)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };

	for (size_t i = 0; i < ARRAY_LEN(words); i++) {
		if (strcasecmp(text, words[i]) == 0) {
			*out = i % 2 == 1;
			return 0;
		}
	}
	return error_set(err, at, "'%s' is neither true nor false", text);
}

int spec_set(struct compare_spec *spec, const struct spec_setting *setting, const char *text,
	     struct location at, struct arena *arena, struct error *err)
{
	void *const member = (char *)spec + setting->offset;

	switch (setting->kind) {
	case SETTING_SWITCH:
		return read_switch(member, text, at, err);
	case SETTING_TEXT:
		*(const char **)member = text;
		break;
	case SETTING_TEXTS:
		strings_add(arena, member, text);
		break;
	case SETTING_AMOUNT:
		*(struct setting *)member = (struct setting){ text, at };
		break;
	case SETTING_RULES:
		VEC_PUSH(arena, (struct rule_texts *)member, (struct rule_text){ text, at });
		break;
	}
	return 0;
}

/* The member's text at `index`, or NULL after the last. */
static const char *text_of(const struct compare_spec *spec, const struct spec_setting *setting,
			   size_t index)
{
	const void *const member = (const char *)spec + setting->offset;
	const struct strings *const texts = member;
	const struct rule_texts *const rules = member;

	switch (setting->kind) {
	case SETTING_SWITCH:
		return index == 0 && *(const bool *)member ? "true" : NULL;
	case SETTING_TEXT:
		return index == 0 ? *(const char *const *)member : NULL;
	case SETTING_TEXTS:
		return index < texts->len ? texts->items[index] : NULL;
	case SETTING_AMOUNT:
		return index == 0 ? ((const struct setting *)member)->text : NULL;
	default:
		return index < rules->len ? rules->items[index].text : NULL;
	}
}

static bool members_agree(const struct compare_spec *a, const struct compare_spec *b,
			  const struct spec_setting *setting)
{
	for (size_t i = 0;; i++) {
		const char *const in_a = text_of(a, setting, i), *const in_b =
									 text_of(b, setting, i);

		if (!in_a || !in_b)
			return in_a == in_b;
		if (strcmp(in_a, in_b) != 0)
			return false;
	}
}

bool specs_agree(const struct compare_spec *a, const struct compare_spec *b)
{
	struct compare_spec placed_like_a = *b;

	placed_like_a.filter.test_path = a->filter.test_path;
	for (size_t i = 0; i < spec_setting_count; i++)
		if (!members_agree(a, &placed_like_a, &spec_settings[i]))
			return false;
	return true;
}

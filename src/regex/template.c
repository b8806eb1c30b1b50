#include "regex/template.h"

#include "base/utf8.h"
#include "regex/scanner.h"

#define NO_GROUP SIZE_MAX

/* Some text, and then perhaps a group. */
struct part {
	struct slice text;
	size_t group;
};

struct regex_template {
	const struct regex *regex;
	VEC_OF(struct part);
	const char *fault;
	struct location at;
};

static size_t scan_bracketed_group(struct scanner *scan, const struct regex *regex)
{
	if (!scan_accept(scan, '<'))
		scan_refuse(scan, "\\g needs a group in <>");
	const char *name = scan_name(scan, '>');
	struct scanner digits = { name };
	size_t number;

	if (scan_decimal(&digits, &number) && !*digits.at)
		return number;
	number = regex_group_number(regex, slice_of(name));
	if (number == 0)
		scan_refuse(scan, "the pattern has no group '%s'", name);
	return number;
}

/* After a backslash: gives a group, or NO_GROUP with what it stands for added to `text`. */
static size_t scan_template_escape(struct scanner *scan, const struct regex *regex,
				   struct buffer *text)
{
	char bytes[UTF8_MAX_BYTES];
	uint32_t code = '\\';
	size_t number;

	if (scan_accept(scan, 'g'))
		return scan_bracketed_group(scan, regex);
	if (!scan_octal(scan, &code) && !scan_control(scan, &code) && !scan_accept(scan, '\\')) {
		if (scan_group_number(scan, &number))
			return number;
		if (!*scan->at)
			scan_refuse(scan, "it ends in a backslash");
		else if (is_ascii_letter((unsigned char)*scan->at))
			scan_refuse(scan, "unknown escape \\%c", *scan->at);
	}
	buffer_add(text, (struct slice){ bytes, utf8_encode(code, bytes) });
	return NO_GROUP;
}

const struct regex_template *template_compile(const struct regex *regex, const char *text,
					      struct location at, struct arena *arena)
{
	struct regex_template *template = ARENA_NEW(arena, struct regex_template);
	struct scanner scan = { text, arena };
	struct buffer plain = { 0 };

	*template = (struct regex_template){ regex, .at = at };
	while (*scan.at) {
		if (regex_is_literal(regex) || !scan_accept(&scan, '\\')) {
			buffer_add_char(&plain, *scan.at++);
			continue;
		}
		const size_t group = scan_template_escape(&scan, regex, &plain);

		if (group == NO_GROUP)
			continue;
		if (group > regex_group_count(regex))
			scan_refuse(&scan, "the pattern has no group %zu", group);
		VEC_PUSH(arena, template, (struct part){ buffer_finish(&plain, arena), group });
	}
	VEC_PUSH(arena, template, (struct part){ buffer_finish(&plain, arena), NO_GROUP });
	if (scan.refusal)
		template->fault =
			arena_printf(arena, "bad replacement '%s': %s", text, scan.refusal);
	return template;
}

bool template_is_sound(const struct regex_template *template)
{
	return !template->fault;
}

struct replacing {
	const struct regex_template *template;
	const char *copied_to;
	struct buffer *out;
};

static bool replace_match(void *context, const struct slice *groups)
{
	struct replacing *replacing = context;
	const struct regex_template *template = replacing->template;

	buffer_add(replacing->out, slice_between(replacing->copied_to, groups[0].ptr));
	replacing->copied_to = slice_end(groups[0]);
	for (size_t i = 0; i < template->len; i++) {
		buffer_add(replacing->out, template->items[i].text);
		if (template->items[i].group != NO_GROUP)
			buffer_add(replacing->out, groups[template->items[i].group]);
	}
	return true;
}

int template_replace(const struct regex_template *template, struct slice text, struct buffer *out,
		     struct error *err)
{
	if (template->fault)
		return error_set(err, template->at, "%s", template->fault);
	if (!text.ptr)
		text = slice_of("");
	struct replacing replacing = { template, text.ptr, out };
	const int status = regex_each(template->regex, text, replace_match, &replacing, err);

	buffer_add(out, slice_between(replacing.copied_to, slice_end(text)));
	return status;
}

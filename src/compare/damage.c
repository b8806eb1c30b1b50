#include "compare/damage.h"

#include "base/unpack.h"
#include "base/utf8.h"
#include "compare/content.h"
#include "compare/sides.h"

/* Most of these errors come from the helper program, which hands over nothing but their words. */
static bool is_valid_but_unsupported(const struct error *err)
{
	static const char *const phrases[] = {
		" supported",	  "never loaded",      "built without",
		"was not built ", "lacks the filter ", "cannot start ",
	};

	for (size_t i = 0; i < ARRAY_LEN(phrases); i++)
		if (strstr(err->message, phrases[i]))
			return true;
	return false;
}

/* A text that ends well, but is malformed elsewhere, is most likely a template or a dialect. */
static bool breaks_off(struct slice text, const struct error *err)
{
	return strstr(err->message, "the text ends") || !strchr("\n>]}", text.ptr[text.len - 1]);
}

static bool is_known_by_start(enum format format, struct slice start)
{
	return format_of("", start) && (is_binary_format(format) || format == FORMAT_ECSV);
}

/* The formats that are left out can end after any line. */
static bool starts_as_tree(enum format format, struct slice start)
{
	const struct slice text = trim_left(skip_bom(start));

	if (format == FORMAT_JSON || format == FORMAT_JSON_LINES)
		return slice_starts_with(text, "{") || slice_starts_with(text, "[");
	return (format == FORMAT_XML || format == FORMAT_VTK) && slice_starts_with(text, "<");
}

bool can_show_damage(enum format format, struct slice start)
{
	return is_known_by_start(format, start) || starts_as_tree(format, start);
}

/* Comparing a file with itself reads all of it, in little memory. */
static int read_through(struct side side, enum format format, struct comparer *comparer,
			struct arena *arena, struct error *err)
{
	static const struct compare_spec exact = { .allow_no_rows = true };
	const struct comparison with_itself = { &exact, side, side, .verdict_only = true };
	struct difference difference;

	return compare_content(&difference, comparer, &with_itself, format, arena, err);
}

static int check_side(struct side side, struct slice start, enum format format,
		      struct comparer *comparer, struct arena *arena, struct error *err)
{
	struct side viewed = side;

	if (side_view(&viewed, arena, err) < 0)
		return -1;
	if (compression_of(viewed.text)) {
		if (unpack_whole(&viewed.text, viewed.path, arena, err) < 0)
			return -1;
		side = viewed;
	}
	if (read_through(side, format, comparer, arena, err) == 0 || is_valid_but_unsupported(err))
		return 0;
	return is_known_by_start(format, start) || breaks_off(viewed.text, err) ? -1 : 0;
}

int refuse_if_damaged(struct side side, struct slice start, enum format format,
		      struct comparer *comparer, struct error *err)
{
	if (!can_show_damage(format, start))
		return 0;
	struct arena *const arena = arena_new();
	const int status = check_side(side, start, format, comparer, arena, err);

	arena_free(arena);
	return status;
}

#include "compare/compare.h"

#include "base/file.h"
#include "compare/binary.h"
#include "compare/content.h"
#include "compare/folders.h"
#include "compare/text/text.h"

static int view_side(struct side *side, struct arena *arena, struct error *err)
{
	return side->text.ptr ? 0 : file_view(&side->text, side->path, arena, err);
}

/* A suffix counts only on a file that is no text. */
static enum format binary_format_of(const struct side *side)
{
	const enum format format = format_of(side->path ? side->path : "", side->text);

	if (!is_binary_format(format))
		return FORMAT_NONE;
	return format_of("", side->text) || is_binary(side->text) ? format : FORMAT_NONE;
}

static bool needs_content(const struct compare_spec *spec)
{
	return spec_pairs_rows(spec) || spec->tolerance_rules.len > 0 || spec->ignored.len > 0;
}

/* Nobody asked for this format, so files that it cannot read still get the verdict of their bytes.
 * `viewed` is the request with both texts. */
static int compare_recognized(struct difference *out, struct comparer *comparer,
			      const struct comparison *request, const struct comparison *viewed,
			      enum format format, struct arena *arena, struct error *err)
{
	static const struct compare_spec exact;
	const struct comparison as_bytes = { &exact, viewed->standard, viewed->actual };

	if (!spec_pairs_rows(request->spec) && !request->reach &&
	    slice_equal(viewed->standard.text, viewed->actual.text)) {
		*out = (struct difference){ SHAPE_BYTES, .same = true };
		return 0;
	}
	const int result = compare_content(out, comparer, request, format, arena, err);

	if (result == 0 || needs_content(request->spec))
		return result;
	const char *const why =
		arena_printf(arena, "the bytes were compared, not the content: %s", err->message);

	if (compare_text(out, comparer, &as_bytes, arena, err) < 0)
		return -1;
	strings_add(arena, &out->notes, why);
	return 0;
}

static int compare_unnamed(struct difference *out, struct comparer *comparer,
			   const struct comparison *request, struct arena *arena, struct error *err)
{
	struct comparison viewed = *request;

	if (view_side(&viewed.standard, arena, err) < 0 ||
	    view_side(&viewed.actual, arena, err) < 0)
		return -1;
	const enum format format =
		request->spec->as_text ? FORMAT_NONE : binary_format_of(&viewed.standard);

	if (format && (is_binary(viewed.actual.text) || binary_format_of(&viewed.actual) == format))
		return compare_recognized(out, comparer, request, &viewed, format, arena, err);
	if (spec_check_format(request->spec, err) < 0)
		return -1;
	return compare_text(out, comparer, &viewed, arena, err);
}

int compare(struct difference *out, struct comparer *comparer, const struct comparison *request,
	    struct arena *arena, struct error *err)
{
	enum format format;

	if (request->folders)
		return compare_folders(out, comparer, request, arena, err);
	if (!request->spec->format)
		return compare_unnamed(out, comparer, request, arena, err);
	if (format_find(&format, request->spec->format, NOWHERE, arena, err) < 0)
		return -1;
	return compare_content(out, comparer, request, format, arena, err);
}

#include "compare/compare.h"

#include "base/file.h"
#include "base/unpack.h"
#include "compare/binary.h"
#include "compare/content.h"
#include "compare/damage.h"
#include "compare/folders.h"
#include "compare/sides.h"
#include "compare/text/text.h"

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

/* Nobody asked for this format, so files that it cannot read still get the verdict of their bytes,
 * unless they are damaged.  `viewed` is the request with both texts. */
static int compare_recognized(struct difference *out, struct comparer *comparer,
			      const struct comparison *request, const struct comparison *viewed,
			      enum format format, struct arena *arena, struct error *err)
{
	static const struct compare_spec exact;
	const struct comparison as_bytes = { &exact, viewed->standard, viewed->actual };

	if (!spec_pairs_rows(request->spec) && !request->reach &&
	    slice_equal(viewed->standard.text, viewed->actual.text)) {
		*out = (struct difference){ SHAPE_BYTES, .same = true };
		return refuse_if_damaged(request->actual, viewed->actual.text, format, comparer,
					 err);
	}
	const int result = compare_content(out, comparer, request, format, arena, err);

	if (result == 0 || needs_content(request->spec))
		return result;
	const char *const why =
		arena_printf(arena, "the bytes were compared, not the content: %s", err->message);

	if (refuse_if_damaged(request->standard, viewed->standard.text, format, comparer, err) <
		    0 ||
	    (binary_format_of(&viewed->actual) == format &&
	     refuse_if_damaged(request->actual, viewed->actual.text, format, comparer, err) < 0) ||
	    compare_text(out, comparer, &as_bytes, arena, err) < 0)
		return -1;
	strings_add(arena, &out->notes, why);
	return 0;
}

/* `viewed` is the request with both texts.  A reader of a binary format is given `request`, since
 * it would rather open a file by itself. */
static int compare_plain(struct difference *out, struct comparer *comparer,
			 const struct comparison *request, const struct comparison *viewed,
			 struct arena *arena, struct error *err)
{
	enum format format;

	if (request->spec->format) {
		if (format_find(&format, request->spec->format, NOWHERE, arena, err) < 0)
			return -1;
		return compare_content(out, comparer, is_binary_format(format) ? request : viewed,
				       format, arena, err);
	}
	format = request->spec->as_text ? FORMAT_NONE : binary_format_of(&viewed->standard);
	if (format &&
	    (is_binary(viewed->actual.text) || binary_format_of(&viewed->actual) == format))
		return compare_recognized(out, comparer, request, viewed, format, arena, err);
	if (spec_check_format(request->spec, err) < 0)
		return -1;
	return compare_text(out, comparer, viewed, arena, err);
}

/* Whether large compressed texts agree as they are unpacked: 1, 0 or -1.  With 1, `out` is set. */
static int match_in_pieces(struct difference *out, struct comparer *comparer,
			   const struct comparison *request, struct slice standard_start,
			   struct error *err)
{
	const struct side *const standard = &request->standard, *const actual = &request->actual;
	const bool is_text = request->spec->as_text ||
			     !binary_format_of(&(struct side){ standard->path, standard_start });

	if (spec_pairs_rows(request->spec) || !is_text)
		return 0;
	const int verdict = match_compressed_text(comparer, request, standard_start, err);

	/* These word an error in a file again, with its name. */
	if (verdict < 0 && unpack_verify(standard->text, standard->path, err) == 0)
		unpack_verify(actual->text, actual->path, err);
	*out = (struct difference){ SHAPE_TEXT, .same = true };
	return verdict;
}

/* Unpack the sides that are small, and try the others in pieces.  Returns as above. */
static int match_if_large(struct difference *out, struct comparer *comparer,
			  struct comparison *request, struct arena *arena, struct error *err)
{
	struct slice standard_start, actual_start;

	if (side_unpack_if_small(&request->standard, &standard_start, arena, err) < 0 ||
	    side_unpack_if_small(&request->actual, &actual_start, arena, err) < 0)
		return -1;
	if (!compression_of(request->standard.text) && !compression_of(request->actual.text))
		return 0;
	return match_in_pieces(out, comparer, request, standard_start, err);
}

/* The side as it was given, unless a reader could not get the same text from its path. */
static struct side for_reader(struct side given, struct side stored, struct side converted)
{
	return !given.text.ptr && stored.text.ptr == converted.text.ptr &&
			       is_regular_file(given.path) ?
		       given :
		       converted;
}

int compare(struct difference *out, struct comparer *comparer, const struct comparison *request,
	    struct arena *arena, struct error *err)
{
	const struct compare_spec *const spec = request->spec;
	struct comparison stored = *request;

	if (request->folders)
		return compare_folders(out, comparer, request, arena, err);
	if (side_view(&stored.standard, arena, err) < 0 ||
	    side_view(&stored.actual, arena, err) < 0)
		return -1;
	struct comparison viewed = stored;
	const int verdict = spec->through || spec->format ?
				    0 :
				    match_if_large(out, comparer, &viewed, arena, err);

	if (verdict != 0)
		return MIN(verdict, 0);
	if (comparison_convert(&viewed, arena, err) < 0)
		return -1;
	struct comparison lazy = viewed;

	lazy.standard = for_reader(request->standard, stored.standard, viewed.standard);
	lazy.actual = for_reader(request->actual, stored.actual, viewed.actual);
	return compare_plain(out, comparer, &lazy, &viewed, arena, err);
}

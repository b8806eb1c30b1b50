#include "compare/compare.h"

#include "compare/content.h"
#include "compare/folders.h"
#include "compare/text/text.h"

int compare(struct difference *out, struct comparer *comparer, const struct comparison *request,
	    struct arena *arena, struct error *err)
{
	enum format format;

	if (request->folders)
		return compare_folders(out, comparer, request, arena, err);
	if (spec_check_format(request->spec, err) < 0)
		return -1;
	if (!request->spec->format)
		return compare_text(out, comparer, request, arena, err);
	if (format_find(&format, request->spec->format, NOWHERE, arena, err) < 0)
		return -1;
	return compare_content(out, comparer, request, format, arena, err);
}

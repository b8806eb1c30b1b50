#include "compare/compare.h"

#include "compare/content/content.h"
#include "compare/text/text.h"

int compare(struct difference *out, struct comparer *comparer, const struct comparison *request,
	    struct arena *arena, struct error *err)
{
	if (spec_check_format(request->spec, err) < 0)
		return -1;
	if (request->spec->format)
		return compare_content(out, comparer, request, arena, err);
	return compare_text(out, comparer, request, arena, err);
}

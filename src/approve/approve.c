#include "approve/approve.h"

#include "approve/batch.h"
#include "approve/edit.h"
#include "base/file.h"
#include "base/path.h"
#include "base/write.h"
#include "compare/mask.h"

const char *approval_effect_text(enum approval_effect effect)
{
	static const char *const texts[] = {
		[APPROVAL_UNCHANGED] = "unchanged",
		[APPROVAL_EDITED] = "edited",
		[APPROVAL_CREATED] = "created",
		[APPROVAL_STORED_WHOLE] = "stored the whole output in",
		[APPROVAL_FELL_BACK] = "found no smaller edit, so stored the whole output in",
		[APPROVAL_DELETED] = "deleted",
		[APPROVAL_HIDDEN] = "marked as absent",
	};

	return texts[effect];
}

static int read_if_unread(struct side *side, struct arena *arena, struct error *err)
{
	return side->text.ptr ? 0 : file_view(&side->text, side->path, arena, err);
}

/* Returns 1 if that changed the output, 0, or -1. */
static int mask_actual(struct comparison *request, struct comparer *comparer, struct arena *arena,
		       struct error *err)
{
	const char *raw = request->actual.text.ptr;
	struct masked masked;

	if (mask_text(&masked, comparer, request->spec, known_secrets(), request->actual,
		      request->standard.text, arena, err) < 0)
		return -1;
	if (masked.unmasked_name)
		return error_set(err, IN_FILE(request->standard.path),
				 "not approved: the output %s",
				 unmasked_refusal(masked.unmasked_name, arena));
	request->actual.text = masked.text;
	return masked.text.ptr != raw;
}

int approve_file(struct comparer *comparer, const struct comparison *request,
		 const struct difference *known, bool whole, struct arena *arena, struct error *err)
{
	const char *path = request->standard.path;
	struct review review = { .request = *request, .name = path_base(path) };
	struct side *standard = &review.request.standard;
	struct slice content;

	review.request.verdict_only = false;
	if (!file_exists(path))
		standard->text = (struct slice){ 0 };
	else if (!is_regular_file(path))
		return error_set(err, IN_FILE(path), "not approved: it is not a regular file");
	else if (read_if_unread(standard, arena, err) < 0)
		return -1;
	if (read_if_unread(&review.request.actual, arena, err) < 0)
		return -1;
	const int is_masked = mask_actual(&review.request, comparer, arena, err);

	if (is_masked < 0)
		return -1;
	const bool is_known = known && !is_masked && !request->verdict_only && standard->text.ptr;

	/* With `whole` the old standard is not compared, so it may be past reading. */
	if ((is_known || whole ? review_unpack(&review, arena, err) :
				 review_compare(&review, comparer, arena, err)) < 0)
		return -1;
	if (is_known)
		review_adopt(&review, known, arena);
	const int effect = edit_standard(&content, &review, NULL, whole, comparer, arena, err);

	if (effect < 0 || effect == APPROVAL_UNCHANGED)
		return effect;
	if (standard->text.ptr && slice_equal(content, review.stored_standard))
		return APPROVAL_UNCHANGED;
	return file_update(path, file_version_of(review.stored_standard), content, err) < 0 ?
		       -1 :
		       effect;
}

struct approval_outcome approve_results(const struct results *results, bool whole,
					struct arena *arena)
{
	struct batch batch = { .arena = arena, .basis = BASIS_SUITE_OVERWRITING, .whole = whole };

	batch_add_results(&batch, results);
	batch_write(&batch);
	return batch_outcome(&batch);
}

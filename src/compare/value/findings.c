#include "compare/value/findings.h"

struct content_findings findings_begin(struct difference *out, enum shape shape,
				       const struct content_job *job, struct arena *arena,
				       struct error *err)
{
	*out = (struct difference){ shape };
	return (struct content_findings){ out,	       job, job->request->spec, NULL, arena,
					  arena_new(), err };
}

int findings_end(struct content_findings *findings, int result)
{
	findings->out->same = result == 0 && findings->out->values.total == 0;
	arena_free(findings->scratch);
	return result;
}

/* Without a tolerance every ratio is infinite, and the error decides. */
static bool is_worst_yet(const struct discrepancies *values, struct deviation deviation)
{
	const struct deviation worst = { values->worst.error, values->worst.limit };
	const double ratio = deviation_ratio(deviation), worst_ratio = deviation_ratio(worst);

	return !values->worst.is_numeric || ratio > worst_ratio ||
	       (ratio == worst_ratio && deviation.error > worst.error);
}

static struct discrepancy unworded(const struct scalar_verdict *verdict)
{
	return (struct discrepancy){ .is_numeric = verdict->is_numeric,
				     .error = verdict->deviation.error,
				     .limit = verdict->deviation.limit };
}

unsigned findings_count(struct content_findings *findings, const struct scalar_verdict *verdict)
{
	struct discrepancies *const values = &findings->out->values;
	unsigned keep = findings_has_room(findings) ? KEEP_LISTED : 0;

	values->total++;
	if (verdict->is_numeric && is_worst_yet(values, verdict->deviation)) {
		values->worst = unworded(verdict);
		keep |= KEEP_WORST;
	}
	return keep;
}

static const char *copy_of(struct arena *arena, const char *text)
{
	return text ? arena_strdup(arena, text) : NULL;
}

static const char *place_in_part(const struct content_findings *findings, const char *where,
				 struct arena *arena)
{
	return arena_printf(arena, "%s%s%s", findings->part ? findings->part : "",
			    findings->part && *where && *where != '[' ? ", " : "", where);
}

struct moved_value moved_value_of(const struct content_findings *findings,
				  const struct scalar_verdict *verdict)
{
	struct moved_value value = findings->numbers;

	value.is_word = !verdict->is_numeric;
	value.limit = verdict->deviation.limit;
	return value;
}

struct movement *findings_movement(struct content_findings *findings, const char *name)
{
	return movement_named(
		&findings->out->movements,
		slice_of(findings->part ? place_in_part(findings, name, findings->scratch) : name),
		findings->arena);
}

void findings_add_word(struct content_findings *findings, const char *name, const char *where,
		       const char *standard, const char *actual)
{
	struct movement *const movement = findings_movement(findings, name);

	if (movement_add(movement, &(struct moved_value){ .is_word = true }))
		example_describe(&movement->examples[EXAMPLE_WORD], where, standard, actual,
				 findings->arena);
}

void findings_describe(struct content_findings *findings, unsigned keep,
		       const struct scalar_verdict *verdict, const char *where,
		       const char *standard, const char *actual)
{
	struct arena *const arena = findings->arena;
	struct discrepancy found = unworded(verdict);

	if (!keep)
		return;
	found.where = place_in_part(findings, where, arena);
	found.standard = copy_of(arena, standard);
	found.actual = copy_of(arena, actual);
	if (keep & KEEP_LISTED)
		VEC_PUSH(arena, &findings->out->values, found);
	if (keep & KEEP_WORST)
		findings->out->values.worst = found;
}

void findings_add(struct content_findings *findings, const char *where, const char *standard,
		  const char *actual)
{
	const struct scalar_verdict verdict = { 0 };

	findings_describe(findings, findings_count(findings, &verdict), &verdict, where, standard,
			  actual);
	findings_add_word(findings, where, "", standard, actual);
}

void findings_note(struct content_findings *findings, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	const char *note = arena_vprintf(findings->arena, format, args);

	va_end(args);
	if (findings->part)
		note = arena_printf(findings->arena, "%s: %s", findings->part, note);
	if (findings->out->notes.len < MAX_LISTED_VALUES)
		strings_add(findings->arena, &findings->out->notes, note);
}

void findings_merge(struct content_findings *findings, const struct difference *later)
{
	struct discrepancies *const values = &findings->out->values;
	const struct discrepancy *const worst = &later->values.worst;

	for (size_t i = 0; i < later->values.len && findings_has_room(findings); i++)
		VEC_PUSH(findings->arena, values, later->values.items[i]);
	values->total += later->values.total;
	values->is_abridged |= later->values.is_abridged;
	if (worst->is_numeric &&
	    is_worst_yet(values, (struct deviation){ worst->error, worst->limit }))
		values->worst = *worst;
	for (size_t i = 0; i < later->movements.len; i++)
		movements_merge(&findings->out->movements, later->movements.items[i],
				findings->arena);
	findings->out->tolerance_used = MAX(findings->out->tolerance_used, later->tolerance_used);
	strings_extend(findings->arena, &findings->out->notes, &later->notes);
}

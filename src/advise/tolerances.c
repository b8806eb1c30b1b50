#include "advise/tolerances.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/plural.h"
#include "number/scan.h"

#define ORIGIN IN_FILE("the advice")

/* One amount does for two if it need not grow by more than this.  Likewise a site gets a rule only
 * if the rest of the file is then this much tighter. */
static const double worthwhile = 10;

static struct error_sizes amounts_for(const struct need *need, bool may_scale)
{
	const struct error_sizes *large = &need->large, *small = &need->small;
	struct error_sizes amounts = { need->other.absolute, large->relative, small->scaled };

	/* The scaled one does for all if the large numbers gain more by it than the small lose. */
	if (may_scale && small->scaled > 0 &&
	    large->scaled / small->scaled <= fmax(worthwhile, large->relative / large->scaled)) {
		amounts.scaled = MAX(large->scaled, small->scaled);
		amounts.relative = 0;
	} else if (small->relative <= large->relative * NOISE_MARGIN) {
		amounts.relative = MAX(large->relative, small->relative);
		amounts.scaled = 0;
	} else if (!may_scale) {
		amounts.absolute = MAX(amounts.absolute, small->absolute);
		amounts.scaled = 0;
	}
	if (large->absolute <= amounts.absolute && amounts.relative == large->relative &&
	    small->absolute <= amounts.absolute)
		amounts.relative = 0;
	/* Numbers that are only written differently need some tolerance to be read as numbers. */
	if (amounts.absolute + amounts.relative + amounts.scaled == 0)
		amounts.relative = DBL_EPSILON / 2;
	return amounts;
}

/* The least number of one digit that is not below `amount`, as it was before doubles rounded it. */
static const char *rounded_up(double amount, struct arena *arena)
{
	const double nearly = MAX(amount, 1e-300) * (1 - 1e-6);
	int exponent = (int)floor(log10(nearly));
	int digit = (int)ceil(nearly / pow(10, exponent));

	if (digit >= 10) {
		digit = 1;
		exponent++;
	}
	return arena_printf(arena, "%de%d", digit, exponent);
}

/* NULL if `in_force` will do. */
static const char *raised(double error, double margin, const struct bound *in_force,
			  struct arena *arena)
{
	return error * margin > in_force->value ? rounded_up(error * margin, arena) : NULL;
}

static const char *evidence_of(const struct need *need, double error, const char *measure,
			       struct arena *arena)
{
	return arena_printf(arena, "%zu difference%s, up to %.2g%s", need->count,
			    plural(need->count), error, measure);
}

static void add_amount(struct buffer *rule, const char *key, const char *amount,
		       const struct bound *in_force)
{
	if (amount)
		buffer_printf(rule, "{%s %s}", key, amount);
	else if (in_force->value > 0)
		buffer_printf(rule, "{%s %.*s}", key, SLICE_ARG(in_force->written.text));
}

/* Rounding an amount up may double it. */
static bool could_cover_integer(struct error_sizes errors, double margin)
{
	return errors.relative > 0 || errors.absolute * margin > 0.5;
}

/* A rule replaces the tolerance in force, so it repeats what it does not raise. */
static struct proposal rule_for(const struct noisy_site *noisy, double margin, struct arena *arena)
{
	const struct tolerance *have = &noisy->site.in_force;
	const struct error_sizes errors = amounts_for(&noisy->need, false);
	struct buffer rule = { 0 };

	buffer_add_string(&rule, noisy->site.selector);
	add_amount(&rule, "ABS", raised(errors.absolute, margin, &have->absolute, arena),
		   &have->absolute);
	add_amount(&rule, "REL", raised(errors.relative, margin, &have->relative, arena),
		   &have->relative);
	add_amount(&rule, "DIGITS", NULL, &have->digits);
	add_amount(&rule, "SCALED", NULL, &have->scaled);
	if (could_cover_integer(errors, margin) ||
	    (have->has_exact_integers && (have->relative.value > 0 || have->absolute.value >= 1)))
		buffer_add_string(&rule, "{EXACT INTEGERS}");
	return (struct proposal){ PROPOSE_TOLERANCE_RULE, buffer_finish(&rule, arena).ptr,
				  errors.relative > 0 ?
					  evidence_of(&noisy->need, errors.relative,
						      " of the number", arena) :
					  evidence_of(&noisy->need, errors.absolute, "", arena) };
}

double largest_integer_in(struct slice text)
{
	struct number_scanner scanner = number_scanner_for(text);
	double largest = 0;

	for (struct decimal number; scan_number(&scanner, &number);)
		if (decimal_is_integer(&number))
			largest = fmax(largest, fabs(decimal_estimate(&number)));
	return largest;
}

/* Beside a large integer that cannot be kept exact, only a small absolute tolerance is safe. */
static struct error_sizes amounts_for_file(const struct need *need,
					   struct tolerance_request request)
{
	struct error_sizes errors = amounts_for(need, !request.lacks_scaled);

	if (errors.relative * request.margin * request.largest_integer > 0.5)
		errors = (struct error_sizes){ fmax(
			errors.absolute, fmax(need->large.absolute, need->small.absolute)) };
	if (request.largest_integer > 0 && errors.absolute * request.margin > 0.5)
		errors.absolute = 0;
	return errors;
}

static void add_file_settings(struct proposals *out, const struct noisy_site *rest,
			      struct tolerance_request request, struct arena *arena)
{
	const struct tolerance *have = &rest->site.in_force;
	const struct error_sizes errors = amounts_for_file(&rest->need, request);
	const struct {
		enum proposal_kind kind;
		double error;
		const struct bound *in_force;
		const char *measure;
	} amounts[] = {
		{ PROPOSE_ABSOLUTE, errors.absolute, &have->absolute, "" },
		{ PROPOSE_RELATIVE, errors.relative, &have->relative, " of the number" },
		{ PROPOSE_SCALED, errors.scaled, &have->scaled, " of the scale" },
	};

	for (size_t i = 0; i < ARRAY_LEN(amounts); i++) {
		const char *value =
			raised(amounts[i].error, request.margin, amounts[i].in_force, arena);

		if (value)
			VEC_PUSH(arena, out,
				 (struct proposal){ amounts[i].kind, value,
						    evidence_of(&rest->need, amounts[i].error,
								amounts[i].measure, arena) });
	}
	if (!have->has_exact_integers && could_cover_integer(errors, request.margin))
		VEC_PUSH(arena, out,
			 (struct proposal){ PROPOSE_EXACT_INTEGERS, "true",
					    "no count may change under this tolerance" });
}

/* What a site would cost the other numbers of its file, if they shared its tolerance.  An absolute
 * one is taken to meet numbers near 1. */
static double looseness(const struct noisy_site *noisy)
{
	const struct error_sizes errors = amounts_for(&noisy->need, true);

	return fmax(errors.absolute, fmax(errors.relative, errors.scaled));
}

static int compare_urgency(const void *first, const void *second)
{
	const struct noisy_site *a = first, *b = second;
	const double gap = looseness(b) - looseness(a);

	if (a->site.is_under_rule != b->site.is_under_rule)
		return a->site.is_under_rule ? -1 : 1;
	return gap != 0 ? (gap > 0) - (gap < 0) : strcmp(a->site.selector, b->site.selector);
}

/* The first rule that covers a number decides, so "^energy error" goes before "^energy". */
static int compare_narrowness(const void *first, const void *second)
{
	const char *a = ((const struct noisy_site *)first)->site.selector;
	const char *b = ((const struct noisy_site *)second)->site.selector;
	const size_t a_len = strcspn(a, "{"), b_len = strcspn(b, "{");

	return a_len != b_len ? (a_len < b_len) - (a_len > b_len) : strcmp(a, b);
}

/* How many of the sorted sites get a rule. */
static size_t count_rules(const struct noisy_site *sites, size_t count, size_t max_rules)
{
	size_t forced = 0, chosen;

	while (forced < count && sites[forced].site.is_under_rule)
		forced++;
	chosen = forced;
	for (size_t i = forced; i < MIN(count, max_rules) && *sites[i].site.selector; i++)
		if (i + 1 == count ||
		    looseness(&sites[i + 1]) * worthwhile <= looseness(&sites[chosen]))
			chosen = i + 1;
	return chosen;
}

static size_t length_without_word(const char *selector)
{
	const char *word = strstr(selector, "{WORD ");

	return word ? (size_t)(word - selector) : strlen(selector);
}

/* Let the words of the lines with one label share a rule.  Returns how many sites are left. */
static size_t join_words(struct noisy_site *sites, size_t count, struct arena *arena)
{
	struct map labels = { 0 };
	size_t left = 0;

	for (const struct noisy_site *site = sites; site < sites + count; site++) {
		const struct slice label = { site->site.selector,
					     length_without_word(site->site.selector) };
		struct noisy_site *first =
			site->site.is_under_rule ? NULL : map_get(&labels, label);

		if (first) {
			first->site.selector = arena_string(arena, label);
			need_merge(&first->need, &site->need);
			continue;
		}
		sites[left++] = *site;
		if (!site->site.is_under_rule)
			map_put(arena, &labels, label, &sites[left - 1]);
	}
	return left;
}

bool propose_tolerances(struct proposals *out, const struct judgement *judgement,
			struct tolerance_request request, struct arena *arena)
{
	size_t count = judgement->sites.len;
	struct noisy_site *sites = ARENA_ARRAY(arena, struct noisy_site, count);

	*out = (struct proposals){ 0 };
	if (count == 0)
		return true;
	memcpy(sites, judgement->sites.items, count * sizeof(*sites));
	if (count > request.max_rules)
		count = join_words(sites, count, arena);
	qsort(sites, count, sizeof(*sites), compare_urgency);
	const size_t rules = count_rules(sites, count, request.max_rules);

	out->overrules = sites[0].site.is_under_rule;
	qsort(sites, rules, sizeof(*sites), compare_narrowness);
	for (size_t i = 0; i < rules; i++) {
		if (!*sites[i].site.selector)
			return false;
		VEC_PUSH(arena, out, rule_for(&sites[i], request.margin, arena));
	}
	for (size_t i = rules + 1; i < count; i++)
		need_merge(&sites[rules].need, &sites[i].need);
	if (rules < count)
		add_file_settings(out, &sites[rules], request, arena);
	return true;
}

static struct rule_texts with_rules(const struct rule_texts *rules, bool go_first,
				    const struct proposals *proposals, enum proposal_kind kind,
				    struct arena *arena)
{
	struct rule_texts all = { 0 };

	for (size_t i = 0; !go_first && i < rules->len; i++)
		VEC_PUSH(arena, &all, rules->items[i]);
	for (size_t i = 0; i < proposals->len; i++)
		if (proposals->items[i].kind == kind)
			VEC_PUSH(arena, &all,
				 (struct rule_text){ proposals->items[i].value, ORIGIN });
	for (size_t i = 0; go_first && i < rules->len; i++)
		VEC_PUSH(arena, &all, rules->items[i]);
	return all;
}

struct compare_spec spec_with_proposals(const struct compare_spec *spec,
					const struct proposals *proposals, struct arena *arena)
{
	struct compare_spec out = *spec;
	struct filter_spec *filter = &out.filter;

	filter->run_dependent =
		with_rules(&filter->run_dependent, false, proposals, PROPOSE_RUN_DEPENDENT, arena);
	filter->unordered =
		with_rules(&filter->unordered, false, proposals, PROPOSE_UNORDERED, arena);
	out.tolerance_rules = with_rules(&out.tolerance_rules, proposals->overrules, proposals,
					 PROPOSE_TOLERANCE_RULE, arena);
	for (size_t i = 0; i < proposals->len; i++) {
		const enum proposal_kind kind = proposals->items[i].kind;
		const struct setting setting = { proposals->items[i].value, ORIGIN };

		if (kind == PROPOSE_ABSOLUTE)
			out.absolute = setting;
		else if (kind == PROPOSE_RELATIVE)
			out.relative = setting;
		else if (kind == PROPOSE_SCALED)
			out.scaled = setting;
		out.exact_integers |= kind == PROPOSE_EXACT_INTEGERS;
		out.ignore_space_change |= kind == PROPOSE_ANY_BLANKS;
	}
	return out;
}

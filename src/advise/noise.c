/* Each sample gets a rank: the decade of its error as a share of its scale.  Samples of one site
 * and rank are added up, so that judging is only a matter of choosing the highest rank that is
 * noise.  The bounds were set on outputs of CalculiX, ABINIT, Quantum ESPRESSO and LAMMPS. */
#include "advise/noise.h"

#include <math.h>
#include <stdlib.h>

enum {
	MAX_UNITS = 2, /* of the last place */
	MAX_GAP = 2, /* decades from one error to the next larger that is still like it */
	OUTLIER_RARITY = 4, /* the smaller errors are at least this many times more than outliers */
	MAX_SITES = 1000,
};

/* Rank 0 is noise by itself.  Rank 1 goes up to 1e-11 of the scale, and TOP_RANK up to 1e-5. */
enum { TOP_RANK = 7, CHANGE_RANK };

static const double plain_share = 1e-12, plain_relative = 1e-10;
static const double max_drift = 1e-5; /* as a share of the number */
static const double max_small_share = 1e-6; /* of the scale, where the number has moved further */
static const double coarsest_last_digit = 1e-3; /* as a share of the number */
static const double fine_unit = 1.5e-6; /* rounding may tip such a last place in any number */
static const double coarse_unit = 1.5e-3;
static const double smallest_large = 1e-3; /* as a share of the scale */

/* What cancellation leaves is `plain_share` of the numbers that went in, within these bounds. */
static const double lowest_zero_bound = 1e-14, highest_zero_bound = 1e-9;

/* Where nothing larger is printed, a smaller number is likelier a constant than what is left of 0.
 */
static const double least_residue = 1e-18;

struct ranked_site {
	struct noise_site site;
	struct need needs[CHANGE_RANK];
	bool is_sensitive;
};

struct candidate {
	struct discrepancy found;
	int rank;
	double share;
};

struct noise {
	struct arena *arena;
	bool is_measured;
	struct map by_selector;
	struct {
		VEC_OF(struct ranked_site *);
	} sites;
	size_t counts[CHANGE_RANK + 1];
	size_t drifts[CHANGE_RANK]; /* those of `counts` that kept their leading digits */
	double plain_level; /* the error that the samples of rank 0 vouch for */
	struct candidate worst[MAX_OUTLIERS];
	size_t worst_count;
};

/* A count stays one if it is printed as 12.0. */
static bool is_count(const struct decimal *number, double value)
{
	return !number->has_exponent && value == floor(value);
}

struct noise_sample sample_of_decimals(const struct decimal *standard, const struct decimal *actual,
				       double error)
{
	struct noise_sample sample = { decimal_to_double(standard), decimal_to_double(actual),
				       error,
				       power_of_ten(MIN(standard->last_place, actual->last_place)),
				       standard->has_exponent || actual->has_exponent };

	/* 0 against -0 is round-off, but 7 against +7 is another way of writing. */
	if (error == 0)
		sample.must_be_equal = sample.standard != 0 && decimal_is_integer(standard) &&
				       decimal_is_integer(actual);
	else
		sample.must_be_equal =
			is_count(standard, sample.standard) && is_count(actual, sample.actual);
	return sample;
}

struct noise_sample sample_of_doubles(double standard, double actual)
{
	return (struct noise_sample){ standard, actual, fabs(actual - standard),
				      .must_be_equal = standard != actual &&
						       standard == floor(standard) &&
						       actual == floor(actual) };
}

static double relative_of(const struct noise_sample *sample)
{
	return sample->error == 0 ? 0 : sample->error / fabs(sample->standard);
}

static double share_of(const struct noise_sample *sample)
{
	return sample->error == 0 ? 0 : sample->error / fmax(sample->scale, fabs(sample->standard));
}

static double larger_of(const struct noise_sample *sample)
{
	return fmax(fabs(sample->standard), fabs(sample->actual));
}

static bool is_last_digit(const struct noise_sample *sample)
{
	const double units = sample->error / sample->unit;

	if (units < MAX_UNITS + 0.5 && relative_of(sample) <= coarsest_last_digit)
		return true;
	return units < 1.5 && !sample->has_exponent && sample->unit < fine_unit;
}

bool noise_needs_file_scale(const struct noise_sample *sample)
{
	return larger_of(sample) <= highest_zero_bound && share_of(sample) > plain_share &&
	       relative_of(sample) > max_drift;
}

static bool is_around_zero(const struct noise_sample *sample)
{
	const double bound = fmax(sample->file_scale * plain_share, lowest_zero_bound);

	return noise_needs_file_scale(sample) && larger_of(sample) <= bound &&
	       (larger_of(sample) >= least_residue || sample->standard == 0 || sample->actual == 0);
}

static int rank_of_share(double share)
{
	int rank = 0;

	for (double bound = plain_share * (1 + 1e-9); share > bound && rank < CHANGE_RANK; rank++)
		bound *= 10;
	return rank;
}

static int rank_of(const struct noise_sample *sample, bool is_measured)
{
	const double share = share_of(sample), relative = relative_of(sample);

	if (sample->must_be_equal || !isfinite(sample->standard) || !isfinite(sample->actual))
		return CHANGE_RANK;
	if (relative <= plain_relative || is_last_digit(sample) || is_around_zero(sample))
		return 0;
	if (!is_measured && relative > max_drift && share > max_small_share)
		return CHANGE_RANK;
	return rank_of_share(share);
}

bool is_surely_change(const struct noise_sample *sample)
{
	return rank_of(sample, false) == CHANGE_RANK;
}

size_t noise_sure_changes(const struct noise *noise)
{
	return noise->counts[CHANGE_RANK];
}

static unsigned kind_of(const struct noise_sample *sample)
{
	if (sample->error == 0)
		return sample->standard == 0 ? NOISE_AROUND_ZERO : NOISE_LAST_DIGIT;
	if (is_last_digit(sample))
		return NOISE_LAST_DIGIT;
	return relative_of(sample) > max_drift ? NOISE_AROUND_ZERO : NOISE_DRIFT;
}

static struct need need_of(const struct noise_sample *sample)
{
	const struct error_sizes sizes = { sample->error, relative_of(sample),
					   sample->is_scale_shared ? share_of(sample) : INFINITY };
	/* An absolute tolerance of such a last place would let 0.5 become 0.6. */
	const bool is_coarse = is_last_digit(sample) && sample->unit > coarse_unit;
	/* Six digits of %g can be 1e-5 apart; where more is a last digit, the point is fixed. */
	const bool keeps_digits = sizes.relative <= max_drift * MAX_UNITS ||
				  (is_last_digit(sample) && sample->has_exponent);
	const bool is_small = fabs(sample->standard) < sample->scale * smallest_large;
	struct need need = { .kinds = kind_of(sample), .count = 1 };

	if (is_coarse || (keeps_digits && !(is_small && sample->is_scale_shared)))
		need.large = sizes;
	else if (sizes.scaled <= max_drift)
		need.small = sizes;
	else
		need.other = sizes;
	return need;
}

static void sizes_merge(struct error_sizes *sizes, const struct error_sizes *more)
{
	sizes->absolute = MAX(sizes->absolute, more->absolute);
	sizes->relative = MAX(sizes->relative, more->relative);
	sizes->scaled = MAX(sizes->scaled, more->scaled);
}

void need_merge(struct need *need, const struct need *more)
{
	sizes_merge(&need->large, &more->large);
	sizes_merge(&need->small, &more->small);
	sizes_merge(&need->other, &more->other);
	need->kinds |= more->kinds;
	need->count += more->count;
}

void need_name_kinds(const struct need *need, struct strings *names, struct arena *arena)
{
	static const char *const words[] = { "last digit", "noise around zero", "general drift" };

	/* Where numbers drift, some move by just a last digit. */
	for (size_t i = need->kinds & NOISE_DRIFT ? 1 : 0; i < ARRAY_LEN(words); i++)
		if (need->kinds & 1U << i && !strings_contain(names, words[i]))
			strings_add(arena, names, words[i]);
}

static int compare_doubles(const void *first, const void *second)
{
	const double a = *(const double *)first, b = *(const double *)second;

	return (a > b) - (a < b);
}

double median_error(double *errors, size_t count)
{
	qsort(errors, count, sizeof(*errors), compare_doubles);
	return count ? errors[(count - 1) / 2] : 0;
}

struct noise *noise_new(bool is_measured, struct arena *arena)
{
	struct noise *noise = ARENA_NEW(arena, struct noise);

	noise->arena = arena;
	noise->is_measured = is_measured;
	return noise;
}

static struct ranked_site *site_for(struct noise *noise, struct noise_site site)
{
	struct ranked_site *found = map_get(&noise->by_selector, slice_of(site.selector));

	if (!found && noise->sites.len >= MAX_SITES && *site.selector) {
		site.selector = "";
		return site_for(noise, site);
	}
	if (!found) {
		found = ARENA_NEW(noise->arena, struct ranked_site);
		found->site = site;
		found->site.selector = arena_strdup(noise->arena, site.selector);
		map_put(noise->arena, &noise->by_selector, slice_of(found->site.selector), found);
		VEC_PUSH(noise->arena, &noise->sites, found);
	}
	found->site.is_under_rule |= site.is_under_rule;
	return found;
}

/* To pass a candidate takes twice its error, so that few samples need to be described. */
static struct discrepancy *keep_if_among_worst(struct noise *noise, struct candidate candidate)
{
	size_t place = noise->worst_count;

	while (place > 0 && (candidate.rank > noise->worst[place - 1].rank ||
			     (candidate.rank == noise->worst[place - 1].rank &&
			      candidate.share > 2 * noise->worst[place - 1].share)))
		place--;
	if (place == MAX_OUTLIERS)
		return NULL;
	noise->worst_count = MIN(noise->worst_count + 1, MAX_OUTLIERS);
	memmove(noise->worst + place + 1, noise->worst + place,
		(noise->worst_count - place - 1) * sizeof(*noise->worst));
	noise->worst[place] = candidate;
	return &noise->worst[place].found;
}

struct discrepancy *noise_add(struct noise *noise, const struct noise_site *site,
			      const struct noise_sample *sample)
{
	const int rank = rank_of(sample, noise->is_measured);
	const double share = share_of(sample);
	const struct discrepancy found = { .is_numeric = true, .error = sample->error };

	noise->counts[rank]++;
	if (rank < CHANGE_RANK) {
		const struct need need = need_of(sample);

		need_merge(&site_for(noise, *site)->needs[rank], &need);
		noise->drifts[rank] += relative_of(sample) <= max_drift;
	}
	if (rank == CHANGE_RANK && noise->is_measured)
		site_for(noise, *site)->is_sensitive = true;
	if (rank > 0)
		return keep_if_among_worst(
			noise, (struct candidate){ found, rank, isnan(share) ? INFINITY : share });
	/* A far smaller error can tip a last digit. */
	if (!is_around_zero(sample))
		noise->plain_level = MAX(noise->plain_level, share / 10);
	return NULL;
}

/* Whether the errors from `rank` on, which are far above the `below` smaller ones, are a drift of
 * their own and no outliers. */
static bool starts_group(const struct noise *noise, int rank, size_t below)
{
	size_t count = 0;

	for (int i = rank; i <= MIN(rank + MAX_GAP, TOP_RANK); i++)
		count += noise->drifts[i];
	return count * OUTLIER_RARITY > below;
}

static int cutoff_of(const struct noise *noise)
{
	size_t below = noise->counts[0];
	int cutoff = 0;
	int reach = noise->plain_level * 100 < plain_share ?
			    0 :
			    rank_of_share(noise->plain_level * 100);

	for (int rank = 1; rank <= TOP_RANK; rank++) {
		if (noise->counts[rank] == 0)
			continue;
		if (!noise->is_measured && rank > reach && !starts_group(noise, rank, below))
			break;
		cutoff = rank;
		reach = MAX(reach, rank + MAX_GAP);
		below += noise->counts[rank];
	}
	return cutoff;
}

struct judgement noise_judge(const struct noise *noise)
{
	struct judgement out = { .cutoff = cutoff_of(noise) };

	for (size_t i = 0; i < noise->sites.len; i++) {
		struct noisy_site noisy = { noise->sites.items[i]->site };

		for (int rank = 0; rank <= out.cutoff && !noise->sites.items[i]->is_sensitive;
		     rank++)
			need_merge(&noisy.need, &noise->sites.items[i]->needs[rank]);
		need_merge(&out.need, &noisy.need);
		if (noisy.need.count > 0)
			VEC_PUSH(noise->arena, &out.sites, noisy);
	}
	for (int rank = out.cutoff + 1; rank <= CHANGE_RANK; rank++)
		out.change_count += noise->counts[rank];
	for (size_t i = 0; i < noise->worst_count && noise->worst[i].rank > out.cutoff; i++)
		out.outliers[out.outlier_count++] = noise->worst[i].found;
	return out;
}

bool is_noise(const struct judgement *judgement, const struct noise_sample *sample)
{
	return rank_of(sample, false) <= judgement->cutoff;
}

static const char *copy_of(const char *text, struct arena *arena)
{
	return text ? arena_strdup(arena, text) : NULL;
}

static void merge_site(struct judgement *all, struct noisy_site more, struct arena *arena)
{
	for (size_t i = 0; i < all->sites.len; i++) {
		struct noisy_site *known = &all->sites.items[i];

		if (strcmp(known->site.selector, more.site.selector) == 0) {
			known->site.is_under_rule |= more.site.is_under_rule;
			need_merge(&known->need, &more.need);
			return;
		}
	}
	more.site.selector = arena_strdup(arena, more.site.selector);
	VEC_PUSH(arena, &all->sites, more);
}

void judgement_merge(struct judgement *all, const struct judgement *one, struct arena *arena)
{
	for (size_t i = 0; i < one->sites.len; i++)
		merge_site(all, one->sites.items[i], arena);
	need_merge(&all->need, &one->need);
	all->change_count += one->change_count;
	for (size_t i = 0; i < one->outlier_count && all->outlier_count < MAX_OUTLIERS; i++) {
		struct discrepancy *copy = &all->outliers[all->outlier_count++];

		*copy = one->outliers[i];
		copy->where = copy_of(copy->where, arena);
		copy->standard = copy_of(copy->standard, arena);
		copy->actual = copy_of(copy->actual, arena);
	}
}

/* units.h: physical units, spelt as astropy and FITS write them.
 *
 * Angles are a dimension of their own.  An unknown symbol is one too, so equal spellings always
 * match.  "" and "dimensionless" mean no unit. */
#ifndef TABLE_UNITS_H
#define TABLE_UNITS_H

#include "base/arena.h"

/* The power of ten is kept apart, so that 500 TeV comes out as exactly 500000 GeV. */
struct conversion {
	double times, over;
	int power_of_ten;
};

/* False if a value in `from` cannot be given in `to`. */
bool unit_conversion(struct conversion *out, const char *from, const char *to);

/* A change of prefix shifts the point of the value's shortest decimal, as a person would.  That is
 * slow: to test a column against a bound, convert the bound. */
double unit_convert(struct conversion conversion, double value);

/* Whether two spellings mean one unit, as "cm2" and "cm**2" do. */
bool units_equal(const char *a, const char *b);

#endif

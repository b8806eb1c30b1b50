#include "table/unit_names.h"

#include "base/macros.h"

/* The SI, CODATA 2018 and the IAU's nominal values.  The base of angles is the arcsecond, so that
 * the usual ones are whole multiples. */
static const struct unit_name names[] = {
	{ "dimensionless", "", 1 },
	{ "%", "", 1, -2 },
	{ "pct", "%", 1 },
	{ "percent", "%", 1 },

	{ "m", NULL, 1, 0, true },
	{ "meter", "m", 1, 0, true },
	{ "micron", "um", 1 },
	{ "Angstrom", "m", 1, -10 },
	{ "angstrom", "Angstrom", 1 },
	{ "AA", "Angstrom", 1 },
	{ "AU", "m", 1495978707, 2 },
	{ "au", "AU", 1 },
	{ "pc", "m", 3.0856775814913673, 16, true },
	{ "parsec", "pc", 1, 0, true },
	{ "lyr", "m", 94607304725808, 2, true },
	{ "solRad", "m", 6957, 5 },
	{ "barn", "m2", 1, -28, true },
	{ "l", "dm3", 1, 0, true },
	{ "L", "l", 1, 0, true },

	{ "s", NULL, 1, 0, true },
	{ "second", "s", 1, 0, true },
	{ "min", "s", 60 },
	{ "minute", "min", 1 },
	{ "h", "s", 3600 },
	{ "hr", "h", 1 },
	{ "hour", "h", 1 },
	{ "d", "s", 86400 },
	{ "day", "d", 1 },
	{ "yr", "s", 31557600, 0, true },
	{ "year", "yr", 1 },
	{ "Hz", "1/s", 1, 0, true },
	{ "Bq", "1/s", 1, 0, true },

	{ "g", NULL, 1, 0, true },
	{ "gram", "g", 1, 0, true },
	{ "t", "Mg", 1 },
	{ "u", "kg", 1.6605390666, -27 },
	{ "solMass", "kg", 1.988409870698051, 30 },
	{ "Msun", "solMass", 1 },
	{ "M_sun", "solMass", 1 },

	{ "arcsec", NULL, 1, 0, true },
	{ "mas", "marcsec", 1 },
	{ "uas", "uarcsec", 1 },
	{ "arcmin", "arcsec", 60 },
	{ "deg", "arcsec", 3600, 0, true },
	{ "degree", "deg", 1 },
	{ "hourangle", "deg", 15 },
	{ "rad", "arcsec", 206264.80624709636, 0, true },
	{ "radian", "rad", 1, 0, true },
	{ "sr", "rad2", 1, 0, true },
	{ "steradian", "sr", 1 },

	{ "K", NULL, 1, 0, true },
	{ "Kelvin", "K", 1 },
	{ "mol", NULL, 1, 0, true },
	{ "cd", NULL, 1, 0, true },
	{ "mag", NULL, 1, 0, true },
	{ "ct", NULL, 1, 0, true },
	{ "count", "ct", 1 },
	{ "ph", NULL, 1, 0, true },
	{ "photon", "ph", 1 },
	{ "pix", NULL, 1, 0, true },
	{ "pixel", "pix", 1 },
	{ "bit", NULL, 1, 0, true },
	{ "byte", "bit", 8, 0, true },

	{ "N", "kg m / s2", 1, 0, true },
	{ "dyn", "N", 1, -5, true },
	{ "Pa", "N / m2", 1, 0, true },
	{ "bar", "Pa", 1, 5, true },
	{ "J", "N m", 1, 0, true },
	{ "erg", "J", 1, -7, true },
	{ "eV", "J", 1.602176634, -19, true },
	{ "W", "J / s", 1, 0, true },
	{ "solLum", "W", 3828, 23 },
	{ "Jy", "W / (m2 Hz)", 1, -26, true },

	{ "A", NULL, 1, 0, true },
	{ "C", "A s", 1, 0, true },
	{ "V", "W / A", 1, 0, true },
	{ "Ohm", "V / A", 1, 0, true },
	{ "ohm", "Ohm", 1, 0, true },
	{ "S", "A / V", 1, 0, true },
	{ "F", "C / V", 1, 0, true },
	{ "Wb", "V s", 1, 0, true },
	{ "H", "Wb / A", 1, 0, true },
	{ "T", "Wb / m2", 1, 0, true },
	{ "G", "T", 1, -4, true },
};

static const struct {
	const char *text;
	int power_of_ten;
} prefixes[] = {
	{ "", 0 },	    { "Y", 24 },	{ "Z", 21 },	{ "E", 18 },   { "P", 15 },
	{ "T", 12 },	    { "G", 9 },		{ "M", 6 },	{ "k", 3 },    { "h", 2 },
	{ "da", 1 },	    { "d", -1 },	{ "c", -2 },	{ "m", -3 },   { "u", -6 },
	{ "\xc2\xb5", -6 }, { "\xce\xbc", -6 }, { "n", -9 },	{ "p", -12 },  { "f", -15 },
	{ "a", -18 },	    { "z", -21 },	{ "y", -24 },	{ "kilo", 3 }, { "centi", -2 },
	{ "milli", -3 },    { "micro", -6 },	{ "nano", -9 },
};

const struct unit_name *unit_name_find(struct slice word, int *prefix)
{
	for (size_t p = 0; p < ARRAY_LEN(prefixes); p++) {
		if (!slice_starts_with(word, prefixes[p].text))
			continue;
		const struct slice symbol = slice_skip(word, strlen(prefixes[p].text));

		for (size_t i = 0; i < ARRAY_LEN(names); i++) {
			if ((p == 0 || names[i].takes_prefix) &&
			    slice_is(symbol, names[i].symbol)) {
				*prefix = prefixes[p].power_of_ten;
				return &names[i];
			}
		}
	}
	return NULL;
}

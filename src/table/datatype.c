#include "table/datatype.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/macros.h"

static const struct {
	const char *name;
	size_t size;
} datatypes[] = {
	[DATATYPE_ANY] = { "untyped", 0 },	 [DATATYPE_STRING] = { "string", 0 },
	[DATATYPE_BOOL] = { "bool", 1 },	 [DATATYPE_INT8] = { "int8", 1 },
	[DATATYPE_INT16] = { "int16", 2 },	 [DATATYPE_INT32] = { "int32", 4 },
	[DATATYPE_INT64] = { "int64", 8 },	 [DATATYPE_UINT8] = { "uint8", 1 },
	[DATATYPE_UINT16] = { "uint16", 2 },	 [DATATYPE_UINT32] = { "uint32", 4 },
	[DATATYPE_UINT64] = { "uint64", 8 },	 [DATATYPE_FLOAT16] = { "float16", 4 },
	[DATATYPE_FLOAT32] = { "float32", 4 },	 [DATATYPE_FLOAT64] = { "float64", 8 },
	[DATATYPE_FLOAT128] = { "float128", 0 },
};

const char *datatype_name(enum datatype type)
{
	return datatypes[type].name;
}

bool datatype_named(enum datatype *out, const char *name)
{
	for (size_t type = DATATYPE_STRING; type < ARRAY_LEN(datatypes); type++) {
		if (strcmp(datatypes[type].name, name) == 0) {
			*out = (enum datatype)type;
			return true;
		}
	}
	return false;
}

size_t datatype_size(enum datatype type)
{
	return datatypes[type].size;
}

/* IEEE 754's binary16, which C11 lacks. */
static double round_to_half(double value)
{
	enum { PRECISION = 11, LEAST_PLACE = -24, LARGEST = 65504 };
	int exponent;

	if (!isfinite(value))
		return value;
	frexp(value, &exponent);
	const int place = MAX(exponent - PRECISION, LEAST_PLACE);
	const double rounded = ldexp(nearbyint(ldexp(value, -place)), place);

	return fabs(rounded) > LARGEST ? copysign(INFINITY, value) : rounded;
}

double datatype_round(enum datatype type, double value)
{
	if (type == DATATYPE_FLOAT32)
		return (float)value;
	return type == DATATYPE_FLOAT16 ? round_to_half(value) : value;
}

char *shortest_text(char out[NUMBER_TEXT_SIZE], enum datatype type, double value)
{
	const bool is_narrow = type == DATATYPE_FLOAT16 || type == DATATYPE_FLOAT32;

	if (isnan(value))
		return strcpy(out, "nan");
	for (int digits = is_narrow ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
		snprintf(out, NUMBER_TEXT_SIZE, "%.*g", digits, value);
		if (datatype_round(type, strtod(out, NULL)) == value)
			break;
	}
	return out;
}

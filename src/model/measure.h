/* measure.h: the values that a listed case's result has, by the names that reports look for. */
#ifndef MODEL_MEASURE_H
#define MODEL_MEASURE_H

#define VALUE_EXPECTED_OBJECTIVE "expected_objective"
#define VALUE_PEAK_KILOBYTES "peak_kilobytes"

/* What a target may know how to measure. */
enum measure {
	MEASURE_OBJECTIVE,
	MEASURE_STATUS,
	MEASURE_MESSAGE,
	MEASURE_VARIABLES,
	MEASURE_INT_VARIABLES,
	MEASURE_CONSTRAINTS,
	MEASURE_NONZEROS,
	MEASURE_COUNT
};

/* Also the keys of a target's section. */
extern const char *const measure_names[MEASURE_COUNT];

#endif

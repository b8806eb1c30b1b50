#include "model/measure.h"

const char *const measure_names[MEASURE_COUNT] = { "objective", "status",	 "message",
						   "variables", "int_variables", "constraints",
						   "nonzeros" };

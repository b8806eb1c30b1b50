#include "model/result.h"

const char *const verdict_names[VERDICT_COUNT + 1] = { "pass", "skip", "known", "fail", "broken" };

const char *verdict_name(enum verdict verdict)
{
	return verdict_names[verdict];
}

enum status verdict_status(enum verdict verdict)
{
	if (verdict == VERDICT_BROKEN)
		return STATUS_TROUBLE;
	return verdict == VERDICT_FAIL ? STATUS_DIFFERENT : STATUS_SAME;
}

const struct value *result_value(const struct result *result, const char *name)
{
	for (size_t i = 0; i < result->values.len; i++)
		if (strcmp(result->values.items[i].name, name) == 0)
			return &result->values.items[i];
	return NULL;
}

#include "model/result.h"

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		[VERDICT_PASS] = "pass", [VERDICT_SKIP] = "skip",     [VERDICT_KNOWN] = "known",
		[VERDICT_FAIL] = "fail", [VERDICT_BROKEN] = "broken",
	};

	return names[verdict];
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

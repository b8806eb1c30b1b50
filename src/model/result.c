#include "model/result.h"

#include <stdlib.h>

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

const struct output *result_written(const struct result *result, const char *name)
{
	for (size_t i = 0; result && i < result->outputs.len; i++)
		if (result->outputs.items[i]->actual &&
		    strcmp(result->outputs.items[i]->name, name) == 0)
			return result->outputs.items[i];
	return NULL;
}

static int by_id(const void *a, const void *b)
{
	return strcmp((*(struct result *const *)a)->id, (*(struct result *const *)b)->id);
}

void results_sort(const struct results *results)
{
	if (results->len > 1)
		qsort(results->items, results->len, sizeof(*results->items), by_id);
}

bool results_contain(const struct results *sorted, const char *id)
{
	const struct result *key = &(struct result){ .id = id };

	return sorted->len > 0 &&
	       bsearch(&key, sorted->items, sorted->len, sizeof(*sorted->items), by_id);
}

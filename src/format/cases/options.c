#include "format/cases/options.h"

const char *solver_options_of(const struct listed *listed, const struct target *target)
{
	const struct tree *chosen = tree_get(listed->options, target->options_key);

	for (size_t i = 0; !chosen && listed->options && i < listed->options->len; i++)
		if (slice_ends_with(listed->options->items[i].key->text, "SOLVER_options"))
			chosen = listed->options->items[i].value;
	return chosen ? chosen->text.ptr : "";
}

bool is_system_option(const struct target *target, struct slice key)
{
	if (slice_starts_with(key, "comment") || slice_is(key, target->options_key))
		return false;
	/* Every solver built on MP reads mp_options, so that one is not another solver's. */
	return !slice_ends_with(key, "_options") || slice_is(key, "mp_options");
}

#include "advise/wording.h"

#include "compare/from_config.h"

static const char *config_heading(enum proposal_kind kind)
{
	static const char *const headings[] = {
		[PROPOSE_RUN_DEPENDENT] = "[" RUN_DEPENDENT_KEY "]",
		[PROPOSE_UNORDERED] = "[" UNORDERED_KEY "]",
		[PROPOSE_TOLERANCE_RULE] = "[" TOLERANCE_RULES_KEY "]",
		[PROPOSE_ABSOLUTE] = "[" ABSOLUTE_KEY "]",
		[PROPOSE_RELATIVE] = "[" RELATIVE_KEY "]",
		[PROPOSE_DIGITS] = "[" DIGITS_KEY "]",
		[PROPOSE_SCALED] = "[" SCALED_KEY "]",
		[PROPOSE_EXACT_INTEGERS] = "[" EXACT_INTEGERS_KEY "]",
		[PROPOSE_ANY_BLANKS] = "[" IGNORE_SPACE_KEY "]",
	};

	return headings[kind];
}

static const char *config_setting(enum proposal_kind kind, const char *key, const char *value,
				  struct arena *arena)
{
	(void)kind;
	return arena_printf(arena, "%s:%s", key, value);
}

const struct syntax config_syntax = { "#", "[end]", config_heading, config_setting };

const char *syntax_heading(const struct syntax *syntax, enum proposal_kind kind)
{
	return syntax->heading ? syntax->heading(kind) : NULL;
}

bool syntax_can_say(const struct syntax *syntax, enum proposal_kind kind, struct arena *arena)
{
	return syntax->setting(kind, "output", "1", arena) != NULL;
}

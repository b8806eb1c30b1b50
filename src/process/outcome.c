/* outcome.c: say how a program ended. */
#include <signal.h>

#include "process/process.h"

/* A shell exits with this plus the number of the signal that its last program died by. */
enum { SHELL_SIGNAL_BASE = 128 };

#define NAMED(signal) signal, #signal

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows are written in this order. */
static const struct known_signal {
	int number;
	const char *name;
	bool is_crash; /* the program's own doing */
} known_signals[] = {
	{ NAMED(SIGSEGV), true }, { NAMED(SIGABRT), true }, { NAMED(SIGFPE), true },
	{ NAMED(SIGBUS), true },  { NAMED(SIGILL), true },  { NAMED(SIGTRAP), true },
	{ NAMED(SIGSYS), true },  { NAMED(SIGKILL) },	    { NAMED(SIGTERM) },
	{ NAMED(SIGINT) },	  { NAMED(SIGHUP) },	    { NAMED(SIGQUIT) },
	{ NAMED(SIGPIPE) },	  { NAMED(SIGALRM) },	    { NAMED(SIGUSR1) },
	{ NAMED(SIGUSR2) },	  { NAMED(SIGXCPU) },	    { NAMED(SIGXFSZ) },
};

static const struct known_signal *find_signal(int number)
{
	for (size_t i = 0; i < ARRAY_LEN(known_signals); i++)
		if (known_signals[i].number == number)
			return &known_signals[i];
	return NULL;
}

int outcome_signal(const struct outcome *outcome)
{
	if (outcome->how == ENDED_BY_SIGNAL)
		return outcome->code;
	if (outcome->how == ENDED_BY_EXIT && find_signal(outcome->code - SHELL_SIGNAL_BASE))
		return outcome->code - SHELL_SIGNAL_BASE;
	return 0;
}

static const char *death_text(struct arena *arena, int number)
{
	const struct known_signal *known = find_signal(number);

	if (!known)
		return arena_printf(arena, "was killed by signal %d (%s)", number,
				    strsignal(number));
	return arena_printf(arena, "%s %s (%s)", known->is_crash ? "crashed with" : "was killed by",
			    known->name, strsignal(number));
}

const char *outcome_text(struct arena *arena, const struct outcome *outcome)
{
	switch (outcome->how) {
	case ENDED_UNSTARTED:
		return arena_printf(arena, "could not start: %s", strerror(outcome->code));
	case ENDED_BY_EXIT:
		if (outcome_signal(outcome))
			return arena_printf(
				arena, "exited with status %d (a shell's way to report %s)",
				outcome->code, find_signal(outcome_signal(outcome))->name);
		return arena_printf(arena, "exited with status %d", outcome->code);
	case ENDED_BY_SIGNAL:
		return death_text(arena, outcome->code);
	case ENDED_BY_TIMEOUT:
		return arena_printf(arena, "timed out after %.1f s", outcome->seconds);
	case ENDED_BY_OUTPUT_LIMIT:
		return "was ended for passing the limit on its output";
	case ENDED_BY_LOST_OUTPUT:
		return arena_printf(arena, "wrote output that could not be stored: %s",
				    strerror(outcome->code));
	default:
		return "was interrupted";
	}
}

/* ttkit-rounding.so: run a program under another rounding mode, and log whether that took effect.
 *
 * This runs inside other people's programs, perhaps before main() or after vfork().  So it
 * allocates nothing, holds no descriptor and leaves errno alone. */
#undef _FORTIFY_SOURCE
#include "preload/rounding.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

static int mode = FE_TONEAREST;
static char log_path[PATH_MAX], own_name[NAME_MAX + 1];

static const char *base_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

static void log_event(enum rounding_event event, const char *program)
{
	const int saved = errno;
	const int fd = open(log_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
	char letter = (char)event, newline = '\n';
	const char *name = base_name(program);
	const struct iovec parts[] = { { &letter, 1 },
				       { (char *)name, strcspn(name, "\n") },
				       { &newline, 1 } };

	if (fd >= 0) {
		(void)!writev(fd, parts, 3);
		close(fd);
	}
	errno = saved;
}

__attribute__((constructor)) static void set_mode(void)
{
	static atomic_flag is_set = ATOMIC_FLAG_INIT;
	const char *name = getenv(ROUNDING_MODE_VARIABLE), *log = getenv(ROUNDING_LOG_VARIABLE);
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the name that was given to execve() */
	const char *program = (const char *)getauxval(AT_EXECFN);

	if (!name || !log || atomic_flag_test_and_set(&is_set))
		return;
	strncpy(log_path, log, sizeof(log_path) - 1);
	strncpy(own_name, program ? base_name(program) : "", sizeof(own_name) - 1);
	mode = *name == 'u' ? FE_UPWARD : *name == 'd' ? FE_DOWNWARD : FE_TOWARDZERO;
	feclearexcept(FE_INEXACT);
	if (fesetround(mode) == 0)
		log_event(EVENT_LOADED, own_name);
}

/* On x86, fegetround() reads the x87 unit, but doubles follow SSE, which can be set apart. */
static bool has_mode(void)
{
#ifdef __SSE2_MATH__
	enum { SSE_SHIFT = 3, MODE_BITS = FE_TOWARDZERO };

	if ((int)(__builtin_ia32_stmxcsr() >> SSE_SHIFT & MODE_BITS) != mode)
		return false;
#endif
	return fegetround() == mode;
}

/* Conversions call this too, since a process may end without running destructors. */
static void log_rounding(void)
{
	static atomic_bool is_logged;

	if (!is_logged && fetestexcept(FE_INEXACT) && !atomic_exchange(&is_logged, true))
		log_event(EVENT_ROUNDED, own_name);
}

/* Another mode counts only here, since Fortran's input and output change it for a moment. */
__attribute__((destructor)) static void log_ending(void)
{
	if (mode == FE_TONEAREST)
		return;
	if (has_mode())
		log_rounding();
	else
		log_event(EVENT_RESET, own_name);
}

/* Define the C library's function `name` anew, with the real one in `real`.  The label keeps the
 * headers from renaming it, as they do sscanf(). */
#define REPLACE(type, name, parameters, ...)                                              \
	__attribute__((visibility("default"))) type our_##name parameters __asm__(#name); \
	type our_##name parameters                                                        \
	{                                                                                 \
		static void *_Atomic found;                                               \
		__typeof__(our_##name) *real;                                             \
                                                                                          \
		if (!found)                                                               \
			found = dlsym(RTLD_NEXT, #name);                                  \
		*(void **)&real = found;                                                  \
		__VA_ARGS__                                                               \
	}

/* A thread inherits the mode, and a library may start its threads before our constructor runs. */
REPLACE(int, pthread_create,
	(pthread_t * thread, const pthread_attr_t *how, void *(*run)(void *), void *data),
	set_mode();
	return real(thread, how, run, data);)

/* A program that is started but never logs EVENT_LOADED is static or setuid, or lost our
 * variables.  All of these return 0 on success, if at all. */
#define STARTS(name, parameters, ...)                                   \
	REPLACE(int, name, parameters, log_event(EVENT_STARTING, path); \
		const int status = real(__VA_ARGS__);                   \
		if (status) log_event(EVENT_NOT_STARTED, path); return status;)
#define SPAWNS(name)                                                                      \
	STARTS(name,                                                                      \
	       (pid_t * pid, const char *path, const posix_spawn_file_actions_t *actions, \
		const posix_spawnattr_t *how, char *const *argv, char *const *env),       \
	       pid, path, actions, how, argv, env)

/* clang-format off */
STARTS(execve, (const char *path, char *const *argv, char *const *env), path, argv, env)
STARTS(execvpe, (const char *path, char *const *argv, char *const *env), path, argv, env)
STARTS(execv, (const char *path, char *const *argv), path, argv)
STARTS(execvp, (const char *path, char *const *argv), path, argv)
SPAWNS(posix_spawn)
SPAWNS(posix_spawnp)

/* Reading and printing follow the mode too, so that 0.1 would print as 0.11 under "%.2f".  That is
 * not noise of the program, so conversions round to nearest. */
static bool suspend_mode(void)
{
	if (mode == FE_TONEAREST || !has_mode())
		return false;
	log_rounding();
	return fesetround(FE_TONEAREST) == 0;
}

static void resume_mode(bool had_rounded)
{
	fesetround(mode);
	if (!had_rounded)
		feclearexcept(FE_INEXACT);
}

#define LIST(...) __VA_ARGS__

#define CONVERTS(type, name, parameters, ...)                       \
	REPLACE(type, name, parameters,                             \
		const bool had_rounded = fetestexcept(FE_INEXACT);  \
		const bool is_suspended = suspend_mode();           \
		type result = real(__VA_ARGS__);                    \
		if (is_suspended)                                   \
			resume_mode(had_rounded);                   \
		return result;)

/* A function with "..." after its `format`, and its twin that takes a va_list. */
#define FORMATS(name, twin, parameters, ...)                                                  \
	CONVERTS(int, twin, (LIST parameters, va_list rest), __VA_ARGS__, rest)               \
	__attribute__((visibility("default"))) int our_##name(LIST parameters, ...) __asm__(#name); \
	int our_##name(LIST parameters, ...)                                                  \
	{                                                                                     \
		va_list rest;                                                                 \
		va_start(rest, format);                                                       \
		const int result = our_##twin(__VA_ARGS__, rest);                             \
		va_end(rest);                                                                 \
		return result;                                                                \
	}

#define PRINTS(name, target)                                                            \
	FORMATS(name, v##name, (target to, const void *format), to, format)             \
	FORMATS(__##name##_chk, __v##name##_chk, (target to, int flag, const void *format), \
		to, flag, format)
#define PRINTS_OUT(name)                                                                \
	FORMATS(name, v##name, (const void *format), format)                            \
	FORMATS(__##name##_chk, __v##name##_chk, (int flag, const void *format), flag, format)
#define PRINTS_AT_MOST(name)                                                            \
	FORMATS(name, v##name, (void *to, size_t most, const void *format), to, most, format) \
	FORMATS(__##name##_chk, __v##name##_chk,                                        \
		(void *to, size_t most, int flag, size_t size, const void *format),     \
		to, most, flag, size, format)

PRINTS_OUT(printf)
PRINTS_OUT(wprintf)
PRINTS(fprintf, FILE *)
PRINTS(fwprintf, FILE *)
PRINTS(dprintf, int)
PRINTS(asprintf, char **)
PRINTS_AT_MOST(snprintf)
PRINTS_AT_MOST(swprintf)
FORMATS(sprintf, vsprintf, (char *to, const char *format), to, format)
FORMATS(__sprintf_chk, __vsprintf_chk, (char *to, int flag, size_t size, const char *format),
	to, flag, size, format)
CONVERTS(char *, gcvt, (double value, int digits, char *to), value, digits, to)
CONVERTS(int, strfromd, (char *to, size_t most, const char *format, double value),
	 to, most, format, value)

#define SCANS(prefix)                                                                          \
	FORMATS(prefix##scanf, prefix##vscanf, (const char *format), format)                   \
	FORMATS(prefix##fscanf, prefix##vfscanf, (FILE *from, const char *format), from, format) \
	FORMATS(prefix##sscanf, prefix##vsscanf, (const char *from, const char *format), from, format)

SCANS()
SCANS(__isoc99_)
SCANS(__isoc23_)

#define READS(type, name)                                                                      \
	CONVERTS(type, name, (const char *from, char **end), from, end)                        \
	CONVERTS(type, name##_l, (const char *from, char **end, locale_t in), from, end, in)   \
	CONVERTS(type, __##name##_l, (const char *from, char **end, locale_t in), from, end, in)

READS(float, strtof)
READS(double, strtod)
READS(long double, strtold)
CONVERTS(double, atof, (const char *from), from)
CONVERTS(double, wcstod, (const wchar_t *from, wchar_t **end), from, end)
/* clang-format on */

#include "regex/program.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"

/* A match may backtrack this often, and more on a long text.  It takes under a second. */
enum { MATCH_LIMIT = 50 * 1000 * 1000, LONG_TEXT = 1 << 20, STEPS_PER_BYTE = 50 };

/* Only what a match uses takes memory, but address space may be limited too. */
enum { STACK_START = 1 << 20, STACK_GROWTH = 4, STACK_LIMIT = 1 << 30 };

struct program_code {
	const char *pattern;
	uint32_t options;
	pcre2_code *code;
	int error_code;
	bool has_jit;
	atomic_bool is_ready;
};

static pthread_mutex_t compiling = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t workspace_once = PTHREAD_ONCE_INIT;
static pthread_key_t workspace_key;
static _Thread_local struct workspace own_workspace;

static void program_release(void *object)
{
	const struct program_code *program = object;

	pcre2_code_free(program->code);
}

struct program_code *program_new(const char *pattern, uint32_t options, struct arena *arena)
{
	struct program_code *program = ARENA_NEW(arena, struct program_code);

	program->pattern = pattern;
	program->options = options;
	arena_defer(arena, program_release, program);
	return program;
}

static void compile(struct program_code *program)
{
	pcre2_compile_context *context = must_have(pcre2_compile_context_create(NULL));
	PCRE2_SIZE offset;

	pcre2_set_newline(context, PCRE2_NEWLINE_LF);
	program->code = pcre2_compile((PCRE2_SPTR)program->pattern, PCRE2_ZERO_TERMINATED,
				      program->options, &program->error_code, &offset, context);
	pcre2_compile_context_free(context);
}

size_t program_check(struct program_code *program, int *error_code)
{
	uint32_t captures = 0;

	compile(program);
	*error_code = program->error_code;
	if (!program->code)
		return 0;
	pcre2_pattern_info(program->code, PCRE2_INFO_CAPTURECOUNT, &captures);
	return (size_t)captures + 1;
}

static void make_ready(struct program_code *program)
{
	pthread_mutex_lock(&compiling);
	if (!atomic_load(&program->is_ready)) {
		if (!program->code)
			compile(program);
		program->has_jit = pcre2_jit_compile(program->code, PCRE2_JIT_COMPLETE) == 0;
		atomic_store(&program->is_ready, true);
	}
	pthread_mutex_unlock(&compiling);
}

static void workspace_release(void *object)
{
	const struct workspace *workspace = object;

	pcre2_match_data_free(workspace->match);
	pcre2_match_context_free(workspace->context);
	pcre2_jit_stack_free(workspace->stack);
	free(workspace->groups);
}

static void make_workspace_key(void)
{
	if (pthread_key_create(&workspace_key, workspace_release) != 0)
		out_of_memory();
}

static int is_beyond_bound(pcre2_callout_block *callout, void *bound)
{
	return callout->current_position > *(const size_t *)bound;
}

struct workspace *workspace_get(size_t group_count)
{
	struct workspace *workspace = &own_workspace;

	if (group_count <= workspace->group_capacity)
		return workspace;
	if (!workspace->context) {
		pthread_once(&workspace_once, make_workspace_key);
		pthread_setspecific(workspace_key, workspace);
		workspace->context = must_have(pcre2_match_context_create(NULL));
		pcre2_set_callout(workspace->context, is_beyond_bound, &workspace->callout_bound);
	}
	pcre2_match_data_free(workspace->match);
	workspace->match = must_have(pcre2_match_data_create((uint32_t)group_count, NULL));
	workspace->offsets = pcre2_get_ovector_pointer(workspace->match);
	workspace->groups = xreallocarray(workspace->groups, group_count, sizeof(struct slice));
	workspace->group_capacity = group_count;
	return workspace;
}

static void limit_work(struct workspace *workspace, size_t len)
{
	const uint64_t wanted = len < LONG_TEXT ? MATCH_LIMIT : (uint64_t)len * STEPS_PER_BYTE;
	const uint32_t limit = (uint32_t)MIN(wanted, UINT32_MAX);

	if (limit != workspace->match_limit)
		pcre2_set_match_limit(workspace->context, limit);
	workspace->match_limit = limit;
}

/* Most threads never need more than the little of their own stack that PCRE2 starts with. */
static bool grow_stack(struct workspace *workspace)
{
	if (workspace->stack_size >= STACK_LIMIT)
		return false;
	const size_t size = MAX(workspace->stack_size, (size_t)STACK_START) * STACK_GROWTH;

	pcre2_jit_stack_free(workspace->stack);
	workspace->stack = pcre2_jit_stack_create(STACK_START, size, NULL);
	workspace->stack_size = workspace->stack ? size : 0;
	pcre2_jit_stack_assign(workspace->context, NULL, workspace->stack);
	return workspace->stack;
}

int program_run(struct program_code *program, struct slice text, size_t start, uint32_t options,
		struct workspace *workspace)
{
	const PCRE2_SPTR bytes = (PCRE2_SPTR)text.ptr;
	int status;

	if (!atomic_load_explicit(&program->is_ready, memory_order_acquire))
		make_ready(program);
	if (!program->code)
		return PCRE2_ERROR_NOMEMORY;
	limit_work(workspace, text.len);
	if (!program->has_jit)
		return pcre2_match(program->code, bytes, text.len, start,
				   options | PCRE2_NO_UTF_CHECK, workspace->match,
				   workspace->context);
	do
		status = pcre2_jit_match(program->code, bytes, text.len, start, options,
					 workspace->match, workspace->context);
	while (status == PCRE2_ERROR_JIT_STACKLIMIT && grow_stack(workspace));
	return status;
}

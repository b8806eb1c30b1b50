#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/write.h"
#include "files.h"

static struct error err;

static void put(const char *path, const char *text)
{
	assert_succeeds(file_write(path, slice_of(text), &err), &err);
}

static const char *get(struct arena *arena, const char *path)
{
	struct slice text;

	assert_succeeds(file_read(&text, path, arena, &err), &err);
	return text.ptr;
}

static void replacing_keeps_the_mode_and_follows_a_link(void **state)
{
	struct stat about;

	put("real", "old");
	assert_int_equal(chmod("real", 0640) | symlink("real", "link"), 0);
	assert_succeeds(file_replace("link", slice_of("new"), &err), &err);
	assert_string_equal(get(*state, "real"), "new");
	assert_int_equal(lstat("real", &about), 0);
	assert_int_equal(about.st_mode & 0777, 0640);
	assert_int_equal(mkfifo("pipe", 0600), 0);
	assert_int_equal(file_replace("pipe", slice_of(""), &err), -1);
	assert_int_equal(file_replace("absent/file", slice_of(""), &err), -1);
	assert_string_equal(err.message, "absent/file: cannot write: No such file or directory");
}

static void removing_never_follows_a_link(void **state)
{
	assert_succeeds(folder_make("kept", &err) | folder_make("doomed/deep", &err), &err);
	put("kept/file", "safe");
	assert_int_equal(symlink("../../kept", "doomed/deep/link") | symlink("kept", "top"), 0);
	assert_int_equal(chmod("doomed/deep", 0500), 0);
	assert_succeeds(tree_remove("doomed", &err) | tree_remove("top/", &err), &err);
	assert_false(file_exists("doomed") || file_exists("top"));
	assert_string_equal(get(*state, "kept/file"), "safe");
}

static void an_overlay_never_writes_through_a_link(void **state)
{
	assert_succeeds(folder_make("first", &err) | folder_make("second", &err), &err);
	put("outside", "safe");
	put("second/name", "new");
	assert_int_equal(symlink("../outside", "first/name"), 0);
	assert_succeeds(tree_copy("first", "copy", &err), &err);
	assert_succeeds(tree_copy("second", "copy", &err), &err);
	assert_string_equal(get(*state, "copy/name"), "new");
	assert_string_equal(get(*state, "outside"), "safe");
}

static void typed_files_read_alike(void **state)
{
	struct slice text;

	put("typed", "\xef\xbb\xbfone\r\ntwo\rthree\r");
	assert_succeeds(file_read_typed(&text, "typed", *state, &err), &err);
	assert_slice_is(text, "one\ntwo\nthree\n");
	put("wide", "\xff\xfeo");
	assert_int_equal(file_read_typed(&text, "wide", *state, &err), -1);
	assert_string_equal(err.message, "wide: is in UTF-16; save it as UTF-8");
}

static void a_pipe_of_any_size_is_viewed_whole(void **state)
{
	static const size_t sizes[] = { 0, 1, 256 * 1024 - 1, 256 * 1024, 3 * 1024 * 1024 + 5 };
	uint64_t seed = 1;

	for (size_t i = 0; i < ARRAY_LEN(sizes); i++) {
		char *bytes = arena_text(*state, sizes[i]);
		const struct slice sent = { bytes, sizes[i] };
		struct slice text;
		int ends[2];

		for (size_t at = 0; at < sent.len; at++)
			bytes[at] = (char)random_below(&seed, 256);
		assert_int_equal(pipe(ends), 0);
		if (fork() == 0)
			_exit(write_all(ends[1], sent));
		close(ends[1]);
		assert_succeeds(file_view_fd(&text, ends[0], "pipe", *state, &err), &err);
		assert_true(slice_equal(text, sent));
		close(ends[0]);
		wait(NULL);
	}
}

static void a_file_that_shrinks_is_trouble(void **state)
{
	struct slice text;
	int status;

	put("large", "");
	assert_int_equal(truncate("large", 1 << 20), 0);
	if (fork() == 0) {
		if (file_view(&text, "large", *state, &err) < 0 || truncate("large", 0) < 0)
			_exit(0);
		_exit(text.ptr[text.len - 1]);
	}
	wait(&status);
	assert_true(WIFEXITED(status));
	assert_int_equal(WEXITSTATUS(status), STATUS_TROUBLE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		UNIT_TEST(replacing_keeps_the_mode_and_follows_a_link),
		UNIT_TEST(removing_never_follows_a_link),
		UNIT_TEST(an_overlay_never_writes_through_a_link),
		UNIT_TEST(typed_files_read_alike),
		UNIT_TEST(a_pipe_of_any_size_is_viewed_whole),
		UNIT_TEST(a_file_that_shrinks_is_trouble),
	};
	struct arena *arena = arena_new();

	enter_scratch_folder(arena);
	const int failures = cmocka_run_group_tests(tests, NULL, NULL);

	arena_free(arena);
	return failures;
}

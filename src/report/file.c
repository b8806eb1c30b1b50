#include "report/file.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/write.h"

enum { START_BYTES = 8192 };

static const char *const report_starts[] = {
	"{\"id\": \"*\", \"result\": \"*\", \"seconds\": *, \"attempts\": *",
	"{\"shape\":\"*\",\"same\":*",
	"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"ttrun\" *",
	"<!DOCTYPE html>\n<!-- ttrun *",
	"Name,Expected_Obj,Variables,Int_Variables,Constraints,Nnz*",
	"<!-- ttrun -->\n## *",
	"1..*\n# ttrun\n*",
	"# Output differences\n\n- Standard: *",
};

/* Our own stream of that name, or NULL.  Opening it anew would cut off what it holds. */
static FILE *standard_stream(const char *path)
{
	if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
		return stdout;
	return strcmp(path, "/dev/stderr") == 0 ? stderr : NULL;
}

static bool has_content(const char *path)
{
	struct stat status;

	return !standard_stream(path) && stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	       status.st_size > 0;
}

/* Git's own patches have one of these lines after "diff --git", and ttapprove writes none. */
static bool is_gits_patch(const char *start)
{
	static const char *const lines[] = { "\nindex ", "\nold mode ", "\nsimilarity index " };

	for (size_t i = 0; i < ARRAY_LEN(lines); i++)
		if (strstr(start, lines[i]))
			return true;
	return false;
}

static bool is_replaceable(const char *path, const char *also)
{
	char start[START_BYTES + 1] = "";
	const int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return false;
	read_some(fd, start, START_BYTES);
	close(fd);
	for (size_t i = 0; i < ARRAY_LEN(report_starts); i++)
		if (fnmatch(report_starts[i], start, 0) == 0)
			return true;
	if (strcmp(also, OR_PATCHES) == 0 && is_gits_patch(start))
		return false;
	return *also && fnmatch(also, start, 0) == 0;
}

int report_check(const char *path, const char *also, struct error *err)
{
	if (has_content(path) && !is_replaceable(path, also))
		return error_set(
			err, IN_FILE(path),
			"will not be overwritten, since it is not an earlier %s of ttkit's; "
			"name another file, or remove this one",
			strcmp(also, OR_PATCHES) == 0 ? "patch" : "report");
	return 0;
}

/* A reserved name says nothing about the file that a link of that name leads to. */
static int detach_if_reserved(const char *path, const char *also)
{
	return strcmp(also, OR_ANY_FILE) == 0 ? file_detach(path) : 0;
}

void report_discard(const char *path, const char *also)
{
	if (detach_if_reserved(path, also) < 0 ||
	    (has_content(path) && is_replaceable(path, also) && truncate(path, 0) < 0))
		warning(IN_FILE(path), "cannot empty the earlier report: %s", strerror(errno));
}

/* A report may be written long before it is closed, and stdio forgets why a write failed. */
struct report_file {
	int fd;
	int cause; /* the errno of the first failure, or 0 */
};

static ssize_t write_report(void *cookie, const char *bytes, size_t len)
{
	struct report_file *file = cookie;

	if (!file->cause && write_all(file->fd, (struct slice){ bytes, len }) < 0)
		file->cause = errno;
	return (ssize_t)len;
}

static int close_report(void *cookie)
{
	const struct report_file file = *(struct report_file *)cookie;

	free(cookie);
	if (close(file.fd) == 0 && !file.cause)
		return 0;
	errno = file.cause ? file.cause : errno;
	return -1;
}

FILE *report_open(const char *path, const char *also, struct error *err)
{
	FILE *standard = standard_stream(path);

	if (standard == stdout)
		return stdout;
	if (detach_if_reserved(path, also) < 0) {
		error_errno(err, IN_FILE(path), "cannot replace the link");
		return NULL;
	}
	if (report_check(path, also, err) < 0)
		return NULL;
	const int fd = standard ? fcntl(fileno(standard), F_DUPFD_CLOEXEC, 0) :
				  open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	if (fd < 0) {
		error_errno(err, IN_FILE(path), "cannot write");
		return NULL;
	}
	struct report_file *file = must_have(malloc(sizeof(*file)));

	*file = (struct report_file){ fd };
	return must_have(fopencookie(
		file, "w",
		(cookie_io_functions_t){ .write = write_report, .close = close_report }));
}

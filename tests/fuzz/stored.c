/* Files that programs write.  The whole input is read as a run record, and as a log: plain,
 * gzipped, or a tar file of those. */
#include "fuzz.h"

#include <zlib.h>

#include "format/workflow/checks/log_stream.h"
#include "model/record.h"

/* What is written of a result reads back the same, whether in full or at a header. */
static void check_result(const struct record *record, const struct result *result,
			 struct arena *arena)
{
	struct buffer buffer = { 0 };
	struct result *again;
	struct result_header header;
	struct error err;

	record_encode(&buffer, record, result);
	const struct slice line = buffer_finish(&buffer, arena);

	REQUIRE(record_decode(&again, record, line, arena, &err) == 0);
	REQUIRE(strcmp(again->id, result->id) == 0 && again->verdict == result->verdict);
	REQUIRE(again->findings.len == result->findings.len);
	REQUIRE(again->outputs.len == result->outputs.len);
	REQUIRE(record_peek(&header, line) && header.verdict == result->verdict);
}

static void check_record(struct slice text, struct arena *arena)
{
	struct record record;
	struct result_header header;
	struct error err;

	scratch_write(RECORD_NAME, text, arena);
	for (struct slice line; slice_next_line(&text, &line);)
		record_peek(&header, line);
	if (record_read(&record, scratch_folder(), NULL, arena, &err) < 0)
		return;
	for (size_t i = 0; i < record.results.len; i++)
		check_result(&record, record.results.items[i], arena);
}

static void start_log(void *text, const char *member)
{
	buffer_add_string(text, member ? member : "");
}

static void take_log(void *text, struct slice piece)
{
	buffer_add(text, piece);
}

/* The names and texts of the logs in a file; NULL if it is refused. */
static struct slice logs_in(const char *path, struct arena *arena)
{
	struct buffer text = { 0 };
	const struct log_sink sink = { start_log, take_log, &text };
	struct error err;
	const int status = log_stream(path, path, &sink, arena, &err);
	const struct slice logs = buffer_finish(&text, arena);

	return status < 0 ? (struct slice){ 0 } : logs;
}

/* Compressing a log or an archive changes nothing. */
static void check_log(struct slice text, struct arena *arena)
{
	const struct slice plain = logs_in(RECORD_NAME, arena);

	if (!plain.ptr || slice_starts_with(text, "\x1f\x8b"))
		return;
	gzFile file = gzopen("log.gz", "wb0");

	REQUIRE(file && gzfwrite(text.ptr, 1, text.len, file) == text.len);
	REQUIRE(gzclose(file) == Z_OK);
	REQUIRE(slice_equal(plain, logs_in("log.gz", arena)));
}

void fuzz(struct slice input, struct arena *arena)
{
	check_record(input, arena);
	check_log(input, arena);
}

/* ttkit-read: serve the parts of a FITS, HDF5 or NetCDF-4 file, as table/binary/messages.h has it.
 * It is a program of its own so that the others start without those libraries, and outlive a crash
 * in them. */
#include <malloc.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/write.h"
#include "cmd/ttkit-read/readers.h"

/* Values that take no more come with their part's description. */
enum { FEW_BYTES = 1 << 14 };

/* The libraries take and free their buffers for each box, and fresh pages cost more than the work.
 */
enum { KEPT_BYTES = 1 << 23 };

static const struct job {
	const char *name;
	struct file_reader *(*open)(const struct input *input, struct arena *arena,
				    struct error *err);
} jobs[] = {
	{ "fits", fits_reader },
	{ "hdf5", hdf5_reader },
	{ "hdf5-list", hdf5_lister },
	{ "netcdf", netcdf4_reader },
};

struct server {
	int socket;
	struct file_reader *reader;
	struct opened_part opened;
	struct arena *arena; /* of that part */
	bool needs_part; /* requests for its values may follow */
	struct piece piece;
	struct buffer reply;
};

static void reply_with_error(struct server *server, const struct error *err)
{
	reply_begin(&server->reply, REPLY_ERROR);
	reply_add_text(&server->reply, err->message);
}

static int add_values(struct server *server, const struct box *box, struct error *err)
{
	const struct part *const part = &server->opened.part;

	if (piece_read(&server->piece, &part->table, part->shape, box, err) < 0)
		return -1;
	reply_add_values(&server->reply, &server->piece.table);
	return 0;
}

static int describe_part(struct server *server, size_t index, struct error *err)
{
	struct opened_part *const opened = &server->opened;
	const struct table *const table = &opened->part.table;

	arena_reset(server->piece.arena);
	arena_reset(server->arena);
	*opened = (struct opened_part){ 0 };
	server->needs_part = false;
	if (server->reader->open(server->reader, opened, index, server->arena, err) < 0)
		return -1;
	if (table->source) {
		opened->storage.row_size = table->source->row_size;
		opened->storage.takes_any_box = table->source->takes_any_box;
		server->needs_part = table->row_count * MAX(table->source->row_size, 1) > FEW_BYTES;
	}
	reply_begin(&server->reply, REPLY_PART);
	reply_add_part(&server->reply, &opened->part, &opened->storage, server->arena);
	if (!table->source || table->row_count == 0 || server->needs_part)
		return 0;
	const struct box whole = whole_box(opened->part.shape, opened->part.rank);

	return add_values(server, &whole, err);
}

static int read_box(struct server *server, const struct box *box, struct error *err)
{
	const struct opened_part *const opened = &server->opened;

	if (!server->needs_part)
		return error_set(err, NOWHERE, "its values were asked for too late");
	reply_begin(&server->reply, REPLY_CHUNKS);
	if (opened->add_chunks &&
	    opened->add_chunks(&server->reply, opened->part.table.source, box))
		return 0;
	reply_begin(&server->reply, REPLY_VALUES);
	return add_values(server, box, err);
}

static void prepare_reply(struct server *server, const struct request *request)
{
	struct error err;

	if (request->kind == REQUEST_PART ? describe_part(server, request->index, &err) < 0 :
					    read_box(server, &request->box, &err) < 0)
		reply_with_error(server, &err);
}

static bool send_reply(struct server *server)
{
	return write_all(server->socket, reply_end(&server->reply)) == 0;
}

/* While the program is busy with a small part, the next is made ready. */
static void serve(struct server *server)
{
	struct request request = { 0 }, next = { REQUEST_PART };

	reply_begin(&server->reply, REPLY_NAMES);
	for (size_t i = 0; i < server->reader->names.len; i++)
		reply_add_text(&server->reply, server->reader->names.items[i]);
	while (send_reply(server)) {
		const bool is_ahead = !server->needs_part && next.index < server->reader->names.len;

		if (is_ahead)
			prepare_reply(server, &next);
		if (recv(server->socket, &request, sizeof(request), MSG_WAITALL) != sizeof(request))
			return;
		if (!is_ahead || request.kind != REQUEST_PART || request.index != next.index)
			prepare_reply(server, &request);
		if (request.kind == REQUEST_PART)
			next.index = request.index + 1;
	}
}

static int run(const struct job *job, const char *path)
{
	struct input input = { path ? path : "/proc/self/fd/0", .is_descriptor = !path };
	struct server server = { dup(STDOUT_FILENO), .arena = arena_new() };
	struct arena *const arena = arena_new();
	struct stat about;
	struct error err;

#ifdef M_TRIM_THRESHOLD
	mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 2);
	mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
#endif
	/* A library's plugin might print. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	if (stat(input.path, &about) == 0)
		input.size = (size_t)about.st_size;
	piece_init(&server.piece);
	server.reader = job->open(&input, arena, &err);
	if (server.reader) {
		serve(&server);
	} else {
		reply_with_error(&server, &err);
		send_reply(&server);
		error_report(&err);
	}
	piece_release(&server.piece);
	buffer_release(&server.reply);
	arena_free(server.arena);
	arena_free(arena);
	return server.reader ? STATUS_SAME : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
	for (size_t i = 0; (argc == 2 || argc == 3) && i < ARRAY_LEN(jobs); i++)
		if (strcmp(jobs[i].name, argv[1]) == 0)
			return run(&jobs[i], argv[2]);
	message(NOWHERE, "the other ttkit programs run this as: "
			 "ttkit-read fits|hdf5|hdf5-list|netcdf [FILE]");
	return STATUS_TROUBLE;
}

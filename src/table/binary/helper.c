#include "table/binary/helper.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/write.h"
#include "process/helper_path.h"
#include "process/process.h"
#include "process/supervise.h"
#include "table/binary/chunks.h"
#include "table/binary/messages.h"
#include "table/binary/packing.h"
#include "table/binary/records.h"

#define HELPER "ttkit-read"

struct helper {
	struct part_reader reader;
	const char *job;
	struct slice file;
	struct arena *arena;
	struct command command;
	struct process process;
	pthread_mutex_t lock; /* held from a request to its reply; it guards the rest */
	int socket; /* -1 once the helper has ended */
	struct outcome outcome;
};

static void end_helper(struct helper *helper)
{
	if (helper->socket < 0)
		return;
	kill(helper->process.pid, SIGKILL);
	close(helper->socket);
	helper->socket = -1;
	helper->outcome = process_wait(&helper->process);
}

/* The socket times out now and then, since a library may loop for ever on a damaged file. */
static bool receive(const struct helper *helper, void *into, size_t size)
{
	for (size_t done = 0; done < size;) {
		const ssize_t got = recv(helper->socket, (char *)into + done, size - done, 0);

		if (got > 0)
			done += (size_t)got;
		else if (got == 0 || (errno != EAGAIN && errno != EINTR) || stop_requests() > 0)
			return false;
	}
	return true;
}

static bool exchange(struct helper *helper, const struct request *request, struct buffer *into)
{
	uint64_t size;

	if (helper->socket < 0 ||
	    (request && send(helper->socket, request, sizeof(*request), MSG_NOSIGNAL) < 0) ||
	    !receive(helper, &size, sizeof(size)))
		return false;
	into->len = 0;
	buffer_reserve(into, size);
	into->len = size;
	return receive(helper, into->data, size);
}

static int malformed(struct error *err)
{
	return error_set(err, NOWHERE, HELPER " gave an answer that cannot be read");
}

/* Gives the reply's kind, or -1.  The rest of it is in `reply`, which points into `room`. */
static int ask(struct slice *reply, struct helper *helper, const struct request *request,
	       struct buffer *room, struct error *err)
{
	enum reply_kind kind;
	struct slice message;

	pthread_mutex_lock(&helper->lock);
	const bool has_answered = exchange(helper, request, room);

	if (!has_answered) {
		end_helper(helper);
		(void)error_set(err, NOWHERE, "cannot be read: " HELPER " %s",
				outcome_text(helper->arena, &helper->outcome));
	}
	pthread_mutex_unlock(&helper->lock);
	if (!has_answered)
		return -1;
	*reply = buffer_slice(room);
	if (!reply_take_into(&kind, sizeof(kind), reply))
		return malformed(err);
	if (kind != REPLY_ERROR)
		return (int)kind;
	return reply_take(&message, reply) ? error_set(err, NOWHERE, "%s", message.ptr) :
					     malformed(err);
}

static void release_buffer(void *buffer)
{
	buffer_release(buffer);
}

static struct buffer *buffer_in(struct arena *arena)
{
	struct buffer *const buffer = ARENA_NEW(arena, struct buffer);

	arena_defer(arena, release_buffer, buffer);
	return buffer;
}

static int list_parts(struct part_reader *reader, struct parts *out, struct error *err)
{
	struct helper *const helper = (struct helper *)reader;
	struct slice reply, name;

	if (ask(&reply, helper, NULL, buffer_in(helper->arena), err) < 0)
		return -1;
	size_t count = 0;

	for (struct slice rest = reply; reply_take(&name, &rest);)
		count++;
	VEC_RESERVE(helper->arena, out, count);
	while (reply_take(&name, &reply))
		VEC_PUSH(helper->arena, out, (struct part){ name.ptr });
	return 0;
}

/* The values of the open part, as the helper gives them. */
struct served {
	struct source source;
	struct helper *helper;
	struct storage storage;
	const struct value_type *type; /* of plain numbers */
};

static bool lies_in_file(const struct helper *helper, uint64_t offset, uint64_t size)
{
	return offset <= helper->file.len && size <= helper->file.len - offset;
}

static int cut_short(struct error *err)
{
	return error_set(err, NOWHERE, "the file is cut short");
}

static int take_chunks(const struct served *served, const struct box *box, struct slice reply,
		       struct piece *piece, struct error *err)
{
	const struct box chunks = chunks_touching(box, served->storage.chunk);
	const char *elements = NULL;

	for (size_t i = 0; i < box_count(&chunks); i++) {
		struct chunk_place place;
		struct stored_chunk chunk;

		if (!reply_take_into(&place, sizeof(place), &reply) ||
		    !reply_take(&chunk.bytes, &reply))
			return malformed(err);
		if (!lies_in_file(served->helper, place.offset, place.size))
			return cut_short(err);
		if (place.size > 0)
			chunk.bytes = (struct slice){ served->helper->file.ptr + place.offset,
						      place.size };
		chunk.is_shuffled = place.is_shuffled;
		chunk.is_deflated = place.is_deflated;
		chunk_start(chunk.start, &chunks, served->storage.chunk, i);
		elements =
			chunk_decode(piece, box, &chunk, served->storage.chunk, served->type->size);
		if (!elements)
			return error_set(err, NOWHERE, "a chunk of the values is damaged");
	}
	records_to_columns(piece, served->type, elements);
	return 0;
}

static int read_served(const struct source *source, const struct box *box, struct piece *piece,
		       struct error *err)
{
	const struct served *const served = (const struct served *)source;
	const struct request request = { REQUEST_BOX, .box = *box };
	struct slice reply;
	const int kind = ask(&reply, served->helper, &request, &piece->received, err);

	if (kind < 0)
		return -1;
	if (kind == REPLY_CHUNKS)
		return take_chunks(served, box, reply, piece, err);
	return reply_take_values(&piece->table, &reply) ? 0 : malformed(err);
}

static int attach_source(struct part *part, struct served *served, struct arena *arena,
			 struct error *err)
{
	const struct storage *const storage = &served->storage;
	struct table *const table = &part->table;

	served->type = number_type(table->columns->datatype, storage->is_swapped, arena);
	served->source = (struct source){ read_served,
					  part->shape,
					  part->rank,
					  storage->row_size,
					  storage->is_chunked ? storage->chunk : NULL,
					  storage->takes_any_box };
	table->source = &served->source;
	if (!storage->is_contiguous)
		return 0;
	if (!lies_in_file(served->helper, storage->offset, table->row_count * served->type->size))
		return cut_short(err);
	table->source = records_source(served->type, served->helper->file.ptr + storage->offset,
				       part->shape, NULL, part->rank, arena);
	return 0;
}

static int open_part(struct part_reader *reader, struct part *out, size_t index,
		     struct arena *arena, struct error *err)
{
	struct helper *const helper = (struct helper *)reader;
	struct served *const served = ARENA_NEW(arena, struct served);
	const struct request request = { REQUEST_PART, index };
	const bool is_netcdf = strcmp(helper->job, "netcdf") == 0;
	struct slice reply;

	served->helper = helper;
	if (ask(&reply, helper, &request, buffer_in(arena), err) < 0)
		return -1;
	if (!reply_take_part(out, &served->storage, &reply, arena))
		return malformed(err);
	if (out->table.column_count == 0)
		return 0;
	if (reply.len > 0 && !reply_take_values(&out->table, &reply))
		return malformed(err);
	if (!out->table.columns->values && out->table.row_count > 0 &&
	    attach_source(out, served, arena, err) < 0)
		return -1;
	if (is_netcdf || strcmp(helper->job, "hdf5") == 0)
		apply_packing(out, is_netcdf, arena);
	return 0;
}

static void close_helper(struct part_reader *reader)
{
	end_helper((struct helper *)reader);
}

static void release_helper(void *helper)
{
	end_helper(helper);
}

/* The libraries open files by name.  A text is given to them as standard input. */
static int file_of_text(struct slice text, struct error *err)
{
	enum { MAX_HELD_IN_MEMORY = 16 << 20 };
	const int fd = text.len > MAX_HELD_IN_MEMORY ? file_scratch(err) :
						       memfd_create(HELPER, MFD_CLOEXEC);

	if (fd >= 0 && write_all(fd, text) == 0)
		return fd;
	(void)error_errno(err, NOWHERE, "cannot hand a file to " HELPER);
	if (fd >= 0)
		close(fd);
	return -1;
}

static int start_helper(struct helper *helper, struct error *err)
{
	static const struct timeval tick = { .tv_usec = 200000 };
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
		return error_errno(err, NOWHERE, "cannot start " HELPER);
	setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &tick, sizeof(tick));
	helper->command.output = STREAM_DESCRIPTOR(ends[1]);
	const int result = process_start(&helper->process, &helper->command, err);

	close(ends[1]);
	if (result < 0) {
		close(ends[0]);
		return -1;
	}
	helper->socket = ends[0];
	arena_defer(helper->arena, release_helper, helper);
	return 0;
}

int helper_open(struct parts *out, const char *job, const char *path, struct slice text,
		struct arena *arena, struct error *err)
{
	struct helper *const helper = ARENA_NEW(arena, struct helper);
	struct strings *const argv = &helper->command.argv;

	*helper = (struct helper){ { open_part, list_parts, close_helper },
				   job,
				   text,
				   arena,
				   .lock = PTHREAD_MUTEX_INITIALIZER };
	*out = (struct parts){ .path = path, .reader = &helper->reader };
	strings_add(arena, argv, helper_path(HELPER, arena));
	strings_add(arena, argv, job);
	if (!text.ptr) {
		/* So that no library takes it for a URL, or for "-". */
		strings_add(arena, argv, path_join(arena, ".", path));
		return file_view(&helper->file, path, arena, err) < 0 ? -1 :
									start_helper(helper, err);
	}
	const int input = file_of_text(text, err);

	if (input < 0)
		return -1;
	helper->command.input = STREAM_DESCRIPTOR(input);
	const int result = start_helper(helper, err);

	close(input);
	return result;
}

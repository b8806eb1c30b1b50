/* readers.h: the readers that need a large library.  One file is open, and in it one part.
 *
 * Whatever cannot be represented is an error, which names neither the file nor the part.  A reader
 * whose library was left out of the build says so. */
#ifndef CMD_TTKIT_READ_READERS_H
#define CMD_TTKIT_READ_READERS_H

#include "base/string_list.h"
#include "table/binary/messages.h"

struct opened_part {
	struct part part; /* with no name; its table has a source if it has columns */
	struct storage storage; /* the server fills in what the source says */

	/* If not NULL, this may add to a REPLY_CHUNKS.  False if the box is to be read instead. */
	bool (*add_chunks)(struct buffer *reply, const struct source *source,
			   const struct box *box);
};

struct file_reader {
	struct strings names;
	int (*open)(struct file_reader *reader, struct opened_part *out, size_t index,
		    struct arena *arena, struct error *err);
};

struct input {
	const char *path;
	size_t size;
	bool is_descriptor; /* the path is a link in /proc to a file that has no name */
};

/* They give NULL if they fail. */
struct file_reader *fits_reader(const struct input *input, struct arena *arena, struct error *err);
struct file_reader *hdf5_reader(const struct input *input, struct arena *arena, struct error *err);
struct file_reader *netcdf4_reader(const struct input *input, struct arena *arena,
				   struct error *err);

/* Its parts have only their kinds and shapes. */
struct file_reader *hdf5_lister(const struct input *input, struct arena *arena, struct error *err);

#endif

/* ttkit-read: turn a FITS or HDF5 file into the stream of table/stored.h.  It is a program of its
 * own so that the others start without those libraries, and outlive a crash in them. */
#include "base/write.h"
#include "cmd/ttkit-read/readers.h"
#include "table/stored.h"

static const struct job {
	const char *name;
	int (*run)(FILE *out, const char *path, struct error *err);
} jobs[] = {
	{ "fits", read_fits },
	{ "hdf5", read_hdf5 },
	{ "hdf5-list", list_hdf5 },
};

int main(int argc, char **argv)
{
	struct error err;

	for (const struct job *job = jobs; argc == 3 && job < jobs + ARRAY_LEN(jobs); job++) {
		if (strcmp(job->name, argv[1]) != 0)
			continue;
		if (job->run(stdout, argv[2], &err) < 0)
			return error_report(&err);
		stored_write_end(stdout);
		return stream_close(stdout, "-", &err) < 0 ? error_report(&err) : STATUS_SAME;
	}
	message(NOWHERE,
		"the other ttkit programs run this as: ttkit-read fits|hdf5|hdf5-list FILE");
	return STATUS_TROUBLE;
}

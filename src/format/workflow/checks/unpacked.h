/* unpacked.h: what ttkit-unpack writes: a series of headers, each followed by `len` bytes. */
#ifndef FORMAT_WORKFLOW_CHECKS_UNPACKED_H
#define FORMAT_WORKFLOW_CHECKS_UNPACKED_H

#include <stdint.h>

enum { UNPACKED_MAX_LEN = 1 << 16 };

enum unpacked_kind {
	UNPACKED_FILE, /* a file starts; its name, which is empty unless it is in an archive */
	UNPACKED_DATA, /* more of that file */
	UNPACKED_DAMAGE, /* what is wrong with the input, to follow its name; nothing comes after */
	UNPACKED_END,
};

struct unpacked_header {
	uint32_t kind, len;
};

#endif

/* relay.h: carry programs' output through pipes into files.  Only for this folder.
 *
 * A program that is given the file itself empties it each time it opens /dev/stdout or /dev/stderr
 * again.  A relay lasts until the last process has closed its pipe, which may be long after the
 * program has ended, so they belong to this process as a whole and every wait serves them all. */
#ifndef PROCESS_RELAY_H
#define PROCESS_RELAY_H

#include <stdbool.h>
#include <stddef.h>

/* Names the relays of one program. */
typedef unsigned long relay_owner;

enum { RELAY_ANY_OWNER };

relay_owner relay_new_owner(void);

/* Start a relay into `file`, which it takes over even on failure.  Returns the end that the program
 * writes to, which the caller closes; or -1 with errno set. */
int relay_open(relay_owner owner, int file);

/* Copy what is in the pipes now, and return how many bytes that was. */
size_t relays_copy(void);

/* Sleep until there is something to copy, `other` is readable or the time is over.  `other` may be
 * -1. */
void relays_wait(int other, double seconds);

/* Whether some process still holds a pipe of `owner`. */
bool relays_are_open(relay_owner owner);

/* The first loss of output since relays_take_loss(): 0 for none, RELAY_FLOODED for output beyond
 * the limit of process_supervise(), or else the errno of a file that could not be written. */
enum { RELAY_FLOODED = -1 };
int relays_loss(void);
int relays_take_loss(void);

/* Copy what is in the pipes, and end every relay. */
void relays_close(void);

#endif

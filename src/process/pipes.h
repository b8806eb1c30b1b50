/* pipes.h: carry programs' output through pipes into files.  Only for this folder.
 *
 * A program that is given the file itself empties it each time it opens /dev/stdout or /dev/stderr
 * again.  A pipe lasts until the last process has closed it, which may be long after the
 * program has ended, so they belong to this process as a whole and every wait serves them all. */
#ifndef PROCESS_PIPES_H
#define PROCESS_PIPES_H

#include <stdbool.h>
#include <stddef.h>

/* Names the pipes of one program. */
typedef unsigned long pipe_owner;

enum { ANY_PIPE_OWNER };

pipe_owner pipe_new_owner(void);

/* Start a pipe into `file`, which it takes over even on failure.  Returns the end that the program
 * writes to, which the caller closes; or -1 with errno set. */
int pipe_open(pipe_owner owner, int file);

/* Copy what is in the pipes now, and return how many bytes that was. */
size_t pipes_copy(void);

/* Sleep until there is something to copy, `other` is readable or the time is over.  `other` may be
 * -1. */
void pipes_wait(int other, double seconds);

/* Whether some process still holds a pipe of `owner`. */
bool pipes_are_open(pipe_owner owner);

/* The first loss of output since pipes_take_loss(): 0 for none, LOSS_BEYOND_LIMIT for output beyond
 * the limit of process_supervise(), or else the errno of a file that could not be written. */
enum { LOSS_BEYOND_LIMIT = -1 };
int pipes_loss(void);
int pipes_take_loss(void);

/* Copy what is in the pipes, and end them all. */
void pipes_close(void);

#endif

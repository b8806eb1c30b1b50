/* retry.h: advice from the attempts of a flaky test. */
#ifndef RUN_RETRY_H
#define RUN_RETRY_H

#include "model/trial.h"

/* The texts that failed in an attempt.  Start with it zeroed. */
struct failed_texts {
	VEC_OF(struct failed_text);
};

/* Take those of `trial`, into its arena, before the next attempt empties the sandbox. */
void retry_remember(struct failed_texts *out, const struct trial *trial);

/* Give a trial that passed a note for each, with the rules that make the two attempts agree. */
void retry_advise(struct trial *trial, const struct failed_texts *failed);

#endif

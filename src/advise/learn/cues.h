/* cues.h: what the words around a value say that it is.
 *
 * "10.5 s" is a clock's after "took", and a result after "simulation time". */
#ifndef ADVISE_LEARN_CUES_H
#define ADVISE_LEARN_CUES_H

#include "advise/learn/tokens.h"

enum cue { CUE_NONE, CUE_VARIES, CUE_RESULT };

/* For token `index`, taken as a value of `pattern`. */
enum cue cue_for(const struct line_tokens *line, size_t index, const struct pattern *pattern);

#endif

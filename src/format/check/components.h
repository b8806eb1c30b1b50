/* components.h: the components that an installed TFEL provides. */
#ifndef FORMAT_CHECK_COMPONENTS_H
#define FORMAT_CHECK_COMPONENTS_H

#include "base/string_list.h"

/* Whether asking TFEL could give this component. */
bool component_may_be_default(const char *name);

/* Ask mfront and tfel-config, as found on PATH.  There are none without them. */
struct strings default_components(struct arena *arena);

#endif

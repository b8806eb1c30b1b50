/* check.h: what expat does for us.  It judges whether a text is XML, and rewrites one that has
 * another encoding or declares entities, so that cursors need know neither.
 *
 * Nothing outside the text is ever loaded. */
#ifndef TABLE_XML_CHECK_H
#define TABLE_XML_CHECK_H

#include "base/arena.h"
#include "base/error.h"

struct XML_ParserStruct;

/* Make `text` one in UTF-8 that declares nothing, if it is not, and find its root element. */
int xml_simplify(struct slice *text, const char **root, const char *path, struct arena *arena,
		 struct error *err);

/* The check of a text, from which elements that are known to be well formed are left out. */
struct xml_check {
	struct slice text;
	const char *next; /* what is not checked yet */
	struct XML_ParserStruct *parser;
	bool has_failed;
};

struct xml_check xml_check_begin(struct slice text, struct arena *arena);

/* Elements must come in the order of the text; one that does not is checked after all. */
void xml_check_leave_out(struct xml_check *check, struct slice element);

int xml_check_end(struct xml_check *check, const char *path, struct error *err);

#endif

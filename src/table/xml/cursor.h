/* cursor.h: XML, read in pieces.
 *
 * An element is a lazy map, which a cursor reads in two rounds.  The first gives its attributes,
 * with keys such as "@id".  The second gives its content in order: each element under its name, and
 * each text under "text()".  Values are strings.  Comments, processing instructions and texts of
 * nothing but white space are left out. */
#ifndef TABLE_XML_CURSOR_H
#define TABLE_XML_CURSOR_H

#include "table/cursor.h"

/* `text` must outlive the file, which lives in the arena. */
int xml_open(struct lazy_file **out, struct slice text, const char *path, struct arena *arena,
	     struct error *err);

static inline bool is_xml_element(const struct tree *node)
{
	return node->is_lazy && node->lazy->file->syntax == LAZY_XML;
}

/* It points into the file's text. */
struct slice xml_name(const struct tree *element);

/* The name of the element that directly follows one, or nothing. */
struct slice xml_next_name(const struct tree *element);

/* Start the second round, once the first is over. */
static inline void xml_enter_content(struct cursor *cursor)
{
	cursor->is_done = false;
}

/* Record that an element is well formed, and where it ends. */
void xml_element_is_checked(const struct tree *element, const char *end);

#endif

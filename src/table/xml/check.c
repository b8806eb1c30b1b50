#include "table/xml/check.h"

#include <expat.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/utf8.h"
#include "table/json/scan.h"

/* expat copies what it is given.  Past the first megabyte, entities may make a text ten times as
 * long. */
enum { FIRST_PIECE = 4 << 10, MAX_PIECE = 4 << 20, FREE_EXPANSION = 1 << 20, MAX_EXPANSION = 10 };

static void free_parser(void *parser)
{
	XML_ParserFree(parser);
}

/* A parser that is freed with the arena. */
static XML_Parser xml_parser_new(struct arena *arena)
{
	XML_Parser parser = must_have(XML_ParserCreate(NULL));

	arena_defer(arena, free_parser, parser);
	return parser;
}

/* False if the parser has failed, or a handler has stopped it.  The pieces grow, since expat starts
 * a long token anew with each. */
static bool xml_feed(XML_Parser parser, struct slice piece, bool is_last)
{
	for (size_t size = FIRST_PIECE; piece.len > size; size = MIN(2 * size, (size_t)MAX_PIECE)) {
		if (XML_Parse(parser, piece.ptr, (int)size, false) != XML_STATUS_OK)
			return false;
		piece = slice_skip(piece, size);
	}
	return XML_Parse(parser, piece.ptr, (int)piece.len, is_last) == XML_STATUS_OK;
}

static int xml_failure(XML_Parser parser, const char *path, struct error *err)
{
	const struct location at = AT_LINE(path, XML_GetCurrentLineNumber(parser));

	switch (XML_GetErrorCode(parser)) {
	case XML_ERROR_NO_MEMORY:
		out_of_memory();
	case XML_ERROR_EXTERNAL_ENTITY_HANDLING:
		return error_set(err, at, "an external entity is used, and those are never loaded");
	case XML_ERROR_NOT_STANDALONE:
		return error_set(
			err, at,
			"the DTD may go on outside the file, and nothing there is ever loaded");
	case XML_ERROR_NO_ELEMENTS:
		return error_set(err, at, "not XML: the text ends before its root element does");
	default:
		return error_set(err, at, "not XML: %s", XML_ErrorString(XML_GetErrorCode(parser)));
	}
}

/* What stands before the root element. */
struct prolog {
	XML_Parser parser;
	XML_Index root; /* -1 until it is found */
	bool has_declarations, has_other_encoding;
};

static void on_xml_declaration(void *context, const char *version, const char *encoding,
			       int standalone)
{
	(void)version, (void)standalone;
	((struct prolog *)context)->has_other_encoding =
		encoding && strcasecmp(encoding, "UTF-8") != 0;
}

/* What comes after this could be costly, and is read with the rest. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
		       int has_internal_subset)
{
	struct prolog *const prolog = context;

	(void)name, (void)system, (void)public;
	prolog->has_declarations = has_internal_subset;
	if (has_internal_subset)
		XML_StopParser(prolog->parser, false);
}

static void on_root(void *context, const char *name, const char **attributes)
{
	struct prolog *const prolog = context;

	(void)name, (void)attributes;
	prolog->root = XML_GetCurrentByteIndex(prolog->parser);
	XML_StopParser(prolog->parser, false);
}

struct rewriting {
	FILE *out;
	XML_Parser parser;
	size_t room; /* how many more bytes may be written */
	bool is_full;
};

static void write_text(struct rewriting *rewriting, struct slice text)
{
	if (text.len > rewriting->room) {
		rewriting->is_full = true;
		XML_StopParser(rewriting->parser, false);
		return;
	}
	rewriting->room -= text.len;
	for (const char *at = text.ptr; at < slice_end(text); at++) {
		if (*at == '<' || *at == '>' || *at == '&' || *at == '"' ||
		    (unsigned char)*at < ' ')
			fprintf(rewriting->out, "&#%d;", *at);
		else
			putc_unlocked(*at, rewriting->out);
	}
}

static void write_start(void *context, const char *name, const char **attributes)
{
	struct rewriting *const rewriting = context;

	fputc('<', rewriting->out);
	write_text(rewriting, slice_of(name));
	for (; *attributes; attributes += 2) {
		fputc(' ', rewriting->out);
		write_text(rewriting, slice_of(attributes[0]));
		fputs("=\"", rewriting->out);
		write_text(rewriting, slice_of(attributes[1]));
		fputc('"', rewriting->out);
	}
	fputc('>', rewriting->out);
}

static void write_end(void *context, const char *name)
{
	fprintf(((struct rewriting *)context)->out, "</%s>", name);
}

static void write_characters(void *context, const char *text, int len)
{
	write_text(context, (struct slice){ text, (size_t)len });
}

static int refuse_entity(XML_Parser parser, const char *context, const char *base,
			 const char *system, const char *public)
{
	(void)parser, (void)context, (void)base, (void)system, (void)public;
	return XML_STATUS_ERROR;
}

/* expat would leave an entity that it does not know out of an attribute, and not say so. */
static int refuse_outer_dtd(void *context)
{
	(void)context;
	return XML_STATUS_ERROR;
}

static int write_simply(FILE *out, struct slice text, const char *path, struct arena *arena,
			struct error *err)
{
	XML_Parser parser = xml_parser_new(arena);
	struct rewriting rewriting = { out, parser, FREE_EXPANSION + MAX_EXPANSION * text.len };

	XML_SetUserData(parser, &rewriting);
	XML_SetElementHandler(parser, write_start, write_end);
	XML_SetCharacterDataHandler(parser, write_characters);
	XML_SetExternalEntityRefHandler(parser, refuse_entity);
	XML_SetNotStandaloneHandler(parser, refuse_outer_dtd);
	if (xml_feed(parser, text, true))
		return 0;
	if (!rewriting.is_full)
		return xml_failure(parser, path, err);
	return error_set(err, AT_LINE(path, XML_GetCurrentLineNumber(parser)),
			 "entities make the text more than %d times as long", MAX_EXPANSION);
}

/* By way of a scratch file, which takes no private memory. */
static int rewrite(struct slice *text, const char *path, struct arena *arena, struct error *err)
{
	const int fd = file_scratch(err);

	if (fd < 0)
		return -1;
	FILE *const out = must_have(fdopen(fd, "w"));
	int status = write_simply(out, *text, path, arena, err);

	if (status == 0 && (fflush(out) != 0 || ferror(out) || lseek(fd, 0, SEEK_SET) < 0))
		status = error_errno(err, IN_FILE(path), "cannot copy to a temporary file");
	if (status == 0)
		status = file_view_fd(text, fd, path, arena, err);
	fclose(out);
	return status;
}

static bool is_ascii(struct slice text)
{
	unsigned char bits = 0;

	for (size_t i = 0; i < text.len; i++)
		bits |= (unsigned char)text.ptr[i];
	return bits < 0x80;
}

int xml_simplify(struct slice *text, const char **root, const char *path, struct arena *arena,
		 struct error *err)
{
	struct prolog prolog = { xml_parser_new(arena), -1 };

	XML_SetUserData(prolog.parser, &prolog);
	XML_SetXmlDeclHandler(prolog.parser, on_xml_declaration);
	XML_SetStartDoctypeDeclHandler(prolog.parser, on_doctype);
	XML_SetStartElementHandler(prolog.parser, on_root);
	xml_feed(prolog.parser, *text, true);
	if (prolog.root < 0 && !prolog.has_declarations)
		return xml_failure(prolog.parser, path, err);
	const bool is_wide = is_utf16(*text) || memchr(text->ptr, '\0', MIN(text->len, (size_t)2));

	if (prolog.has_declarations || is_wide || (prolog.has_other_encoding && !is_ascii(*text))) {
		if (rewrite(text, path, arena, err) < 0)
			return -1;
		prolog.root = 0;
	}
	*root = text->ptr + prolog.root;
	return 0;
}

struct xml_check xml_check_begin(struct slice text, struct arena *arena)
{
	return (struct xml_check){ text, text.ptr, xml_parser_new(arena) };
}

/* An empty element stands in for those that are left out, with the blanks between them. */
void xml_check_leave_out(struct xml_check *check, struct slice element)
{
	if (element.ptr < check->next)
		return;
	if (check->next == check->text.ptr ||
	    skip_markup_space(check->next, element.ptr) < element.ptr)
		check->has_failed |=
			!xml_feed(check->parser, slice_between(check->next, element.ptr), false) ||
			!xml_feed(check->parser, slice_of("<a/>"), false);
	check->next = slice_end(element);
}

int xml_check_end(struct xml_check *check, const char *path, struct error *err)
{
	if (!check->has_failed &&
	    xml_feed(check->parser, slice_between(check->next, slice_end(check->text)), true))
		return 0;
	/* Only the whole text gives the right line. */
	XML_ParserReset(check->parser, NULL);
	return xml_feed(check->parser, check->text, true) ? 0 :
							    xml_failure(check->parser, path, err);
}

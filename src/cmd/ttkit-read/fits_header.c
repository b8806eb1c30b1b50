#include "cmd/ttkit-read/readers.h"

#ifdef HAVE_CFITSIO

#include "base/utf8.h"
#include "cmd/ttkit-read/fits.h"

enum { CARD_LEN = FLEN_CARD - 1, KEYWORD_LEN = 8 };

/* These are compared as the data's shape, types, names and values, or only follow from those.  A #
 * stands for the number of an axis or a column. */
static const char *const layout_keywords[] = {
	"SIMPLE", "XTENSION", "EXTEND", "BITPIX",   "NAXIS",   "NAXIS#",
	"PCOUNT", "GCOUNT",   "END",	"CHECKSUM", "DATASUM", NULL,
};
static const char *const image_keywords[] = { "BSCALE", "BZERO", "BLANK", NULL };
static const char *const table_keywords[] = {
	"TFIELDS", "THEAP",  "TTYPE#", "TFORM#", "TBCOL#",
	"TUNIT#",  "TSCAL#", "TZERO#", "TNULL#", NULL,
};

/* What the HDU is, as far as that gives keywords their meaning. */
struct layout {
	bool is_table;
	int axes, columns;
};

static bool is_among(const char *keyword, const char *const *patterns, int highest)
{
	for (; *patterns; patterns++) {
		const size_t len = strcspn(*patterns, "#");
		char *end;

		if (strncmp(keyword, *patterns, len) != 0)
			continue;
		if ((*patterns)[len] ? is_digit(keyword[len]) && keyword[len] != '0' &&
					       strtol(keyword + len, &end, 10) <= highest && !*end :
				       !keyword[len])
			return true;
	}
	return false;
}

static bool is_layout_keyword(const char *keyword, struct layout layout)
{
	return is_among(keyword, layout_keywords, layout.axes) ||
	       is_among(keyword, layout.is_table ? table_keywords : image_keywords, layout.columns);
}

struct card {
	char keyword[FLEN_KEYWORD], value[FLEN_VALUE], comment[FLEN_COMMENT];
	bool is_commentary;
};

static int take_card(struct card *out, struct slice *cards, struct error *err)
{
	char text[FLEN_CARD] = "";
	int status = 0, len;

	memcpy(text, cards->ptr, CARD_LEN);
	*cards = slice_skip(*cards, CARD_LEN);
	fits_get_keyname(text, out->keyword, &len, &status);

	/* cfitsio finds a value only after an equals sign. */
	if (slice_starts_with(slice_of(text), "CONTINUE  '"))
		memcpy(text, "MORE    =", KEYWORD_LEN + 1);
	fits_parse_value(text, out->value, out->comment, &status);
	out->is_commentary = !*out->value && text[KEYWORD_LEN] != '=';
	if (status != 0)
		return error_set(err, NOWHERE, "a header card cannot be read: %s", text);
	return 0;
}

/* Less its quotes and final blanks, and with one quote for two. */
static void add_unquoted(struct buffer *text, const char *value)
{
	const size_t start = text->len;

	for (const char *at = value + 1; *at && (*at != '\'' || *++at == '\''); at++)
		buffer_add_char(text, *at);
	while (text->len > start && text->data[text->len - 1] == ' ')
		text->len--;
}

/* A string goes on in CONTINUE cards while it ends in an ampersand. */
static int take_string(struct buffer *text, struct buffer *comment, const struct card *first,
		       struct slice *cards, struct error *err)
{
	add_unquoted(text, first->value);
	while (slice_ends_with(buffer_slice(text), "&") &&
	       slice_starts_with(*cards, "CONTINUE  '")) {
		struct card card;

		if (take_card(&card, cards, err) < 0)
			return -1;
		text->len--;
		add_unquoted(text, card.value);
		buffer_add_string(comment, card.comment);
	}
	return 0;
}

static const struct tree *plain_value(const char *value, struct arena *arena)
{
	char *const number = arena_strdup(arena, value);
	char *const exponent = strpbrk(number, "Dd");

	if (!*value)
		return tree_new_scalar(arena, TREE_NULL, slice_of("null"));
	if (strcmp(value, "T") == 0 || strcmp(value, "F") == 0)
		return tree_new_scalar(arena, TREE_BOOL,
				       slice_of(*value == 'T' ? "true" : "false"));
	if (exponent)
		*exponent = 'E';
	const enum tree_kind kind = tree_plain_kind(slice_of(number));

	if (kind == TREE_INTEGER || kind == TREE_FLOAT)
		return tree_new_scalar(arena, kind, slice_of(number));
	return string_tree(arena, slice_of(value));
}

/* A map in which a key that is given again gets a list of its values. */
struct gathering {
	struct tree *map;
	struct map lists;
};

static void gather(struct gathering *into, const char *key, const struct tree *value,
		   bool is_always_list, struct arena *arena)
{
	const struct tree *const earlier = tree_get(into->map, key);
	struct tree *list = map_get(&into->lists, slice_of(key));

	if (!earlier && !is_always_list) {
		tree_set(arena, into->map, key, value);
		return;
	}
	if (!list) {
		list = tree_new(arena, TREE_LIST);
		if (earlier)
			tree_append(arena, list, earlier);
		tree_set(arena, into->map, key, list);
		map_put(arena, &into->lists, slice_of(key), list);
	}
	tree_append(arena, list, value);
}

static int read_keyword(struct gathering *values, struct gathering *comments, struct slice *cards,
			struct layout layout, struct arena *arena, struct error *err)
{
	struct buffer text = { 0 }, comment = { 0 };
	struct card card;

	if (take_card(&card, cards, err) < 0)
		return -1;
	const char *const key =
		*card.keyword ? valid_text(arena, slice_of(card.keyword)) : "COMMENT";
	const bool is_string = *card.value == '\'';

	buffer_add_string(&comment, card.comment);
	const int result = is_string ? take_string(&text, &comment, &card, cards, err) : 0;
	const struct tree *const remark = string_tree(arena, trim_right(buffer_slice(&comment)));

	if (card.is_commentary) {
		if (remark->text.len > 0 || (*card.keyword && !is_layout_keyword(key, layout)))
			gather(values, key, remark, true, arena);
	} else if (!is_layout_keyword(key, layout)) {
		gather(values, key,
		       is_string ? string_tree(arena, buffer_slice(&text)) :
				   plain_value(card.value, arena),
		       false, arena);
		if (remark->text.len > 0)
			gather(comments, key, remark, false, arena);
	}
	buffer_release(&text);
	buffer_release(&comment);
	return result;
}

/* The keywords of a compressed image's table, and those that say how it is compressed. */
static bool is_compression_keyword(const char *keyword)
{
	static const char *const patterns[] = {
		"ZIMAGE",   "ZCMPTYPE", "ZBITPIX",  "ZNAXIS",	"ZNAXIS#",  "ZTILE#",
		"ZNAME#",   "ZVAL#",	"ZMASKCMP", "ZQUANTIZ", "ZDITHER0", "ZSIMPLE",
		"ZTENSION", "ZEXTEND",	"ZBLOCKED", "ZPCOUNT",	"ZGCOUNT",  "ZHECKSUM",
		"ZDATASUM", "ZSCALE",	"ZZERO",    "ZBLANK",	"NAXIS2",   NULL,
	};

	return is_among(keyword, patterns, INT_MAX) || is_among(keyword, table_keywords, INT_MAX);
}

/* Leave the header that a compressed image would have if it were not.  cfitsio does that only if
 * the cards come in the order that it writes them in. */
static struct slice without_compression(struct slice cards, struct arena *arena)
{
	struct buffer kept = { 0 };

	for (; cards.len >= CARD_LEN; cards = slice_skip(cards, CARD_LEN)) {
		const char *const keyword =
			arena_string(arena, trim_right((struct slice){ cards.ptr, KEYWORD_LEN }));

		if (!is_compression_keyword(keyword) &&
		    !slice_starts_with(cards, "EXTNAME = 'COMPRESSED_IMAGE'"))
			buffer_add(&kept, (struct slice){ cards.ptr, CARD_LEN });
	}
	return buffer_finish(&kept, arena);
}

static struct layout layout_of(fitsfile *file, int *status)
{
	struct layout layout = { .axes = 2 };
	int type = IMAGE_HDU;

	fits_get_hdu_type(file, &type, status);
	layout.is_table = type != IMAGE_HDU;
	if (layout.is_table)
		fits_get_num_cols(file, &layout.columns, status);
	else
		fits_get_img_dim(file, &layout.axes, status);
	return layout;
}

int fits_read_meta(const struct tree **out, fitsfile *file, struct arena *arena, struct error *err)
{
	struct gathering values = { tree_new(arena, TREE_MAP) };
	struct gathering comments = { tree_new(arena, TREE_MAP) };
	char *header = NULL;
	int status = 0, count;
	const struct layout layout = layout_of(file, &status);

	fits_hdr2str(file, 0, NULL, 0, &header, &count, &status);
	if (fits_check(status, err) < 0)
		return -1;
	struct slice cards = arena_slice(arena, slice_of(header));

	fits_free_memory(header, &status);
	if (fits_is_compressed_image(file, &status))
		cards = without_compression(cards, arena);
	while (cards.len >= CARD_LEN)
		if (read_keyword(&values, &comments, &cards, layout, arena, err) < 0)
			return -1;
	tree_set(arena, values.map, "comments", comments.map);
	*out = values.map;
	return 0;
}

#endif

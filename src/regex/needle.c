/* A pattern is walked in order.  Characters that must follow one another make a run, and the rarest
 * run is the needle; a choice gives one needle for each branch.
 *
 * A class such as \d has members of several lengths, which would shift the rest of the run.  So a
 * run holds only the usual form of each character, and the first bytes of the other forms make one
 * more needle, the `exceptions`. */
#include "regex/needle.h"

#include "base/utf8.h"
#include "regex/scanner.h"

/* By the chance of a find at any one place in a text. */
static const double rare_enough = 1e-6, too_common = 0.05;

/* Exceptions cost nothing in most texts, and much in a few. */
static const double exception_weight = 0.01;

struct option {
	struct needles needles;
	struct byte_set exceptions;
	double chance;
};

struct walk {
	struct arena *arena;
	bool allows_exceptions, has_ascii_flag;
	struct byte_set run[NEEDLE_MAX_LEN];
	size_t run_len;
	struct byte_set run_exceptions;
	struct option best;
};

bool byte_set_seek(const struct byte_set *set, unsigned *byte)
{
	for (; *byte < 256; *byte = (*byte | 63) + 1) {
		const uint64_t later = set->bits[*byte / 64] >> *byte % 64;

		if (later) {
			*byte += (unsigned)__builtin_ctzll(later);
			return true;
		}
	}
	return false;
}

double byte_chance(unsigned byte)
{
	if (byte >= 'a' && byte <= 'z')
		return strchr("aeinorst", (int)byte) ? 0.04 : 0.015;
	if (byte >= '0' && byte <= '9')
		return 0.02;
	if (byte == ' ')
		return 0.12;
	if (byte == '.' || byte == '\n')
		return 0.015;
	if (byte < ' ')
		return byte == '\t' ? 0.004 : 0.0001;
	if (byte >= 0x80)
		return 0.0003;
	return strchr("-:,=_/\"+", (int)byte) ? 0.005 : 0.001;
}

double byte_set_chance(const struct byte_set *set)
{
	double chance = 0;

	for (unsigned byte = 0; byte_set_seek(set, &byte); byte++)
		chance += byte_chance(byte);
	return MIN(chance, 1);
}

static void add_range(struct byte_set *set, unsigned first, unsigned last)
{
	for (unsigned byte = first; byte <= last; byte++)
		byte_set_add(set, byte);
}

static void add_bytes(struct byte_set *set, const char *bytes)
{
	for (; *bytes; bytes++)
		byte_set_add(set, (unsigned char)*bytes);
}

static void add_set(struct byte_set *set, const struct byte_set *more)
{
	for (size_t i = 0; i < ARRAY_LEN(set->bits); i++)
		set->bits[i] |= more->bits[i];
}

static bool is_empty(const struct byte_set *set)
{
	return !byte_set_seek(set, &(unsigned){ 0 });
}

static struct needle new_needle(struct arena *arena, const struct byte_set *sets, size_t len)
{
	struct byte_set *copy = ARENA_ARRAY(arena, struct byte_set, len);

	memcpy(copy, sets, len * sizeof(*sets));
	return (struct needle){ copy, len };
}

static void end_run(struct walk *walk)
{
	double chance = 1;

	for (size_t i = 0; i < walk->run_len; i++)
		chance *= byte_set_chance(&walk->run[i]);
	chance += byte_set_chance(&walk->run_exceptions) * exception_weight;
	if (walk->run_len > 0 && chance < walk->best.chance) {
		walk->best =
			(struct option){ .exceptions = walk->run_exceptions, .chance = chance };
		VEC_PUSH(walk->arena, &walk->best.needles,
			 new_needle(walk->arena, walk->run, walk->run_len));
	}
	walk->run_len = 0;
	walk->run_exceptions = (struct byte_set){ 0 };
}

static void extend_run(struct walk *walk, struct byte_set usual, struct byte_set exceptions)
{
	if (!walk->allows_exceptions && !is_empty(&exceptions)) {
		end_run(walk);
		return;
	}
	if (walk->run_len == NEEDLE_MAX_LEN)
		end_run(walk);
	walk->run[walk->run_len++] = usual;
	add_set(&walk->run_exceptions, &exceptions);
}

static void extend_run_by_text(struct walk *walk, struct slice text, struct byte_set exceptions)
{
	for (size_t i = 0; i < text.len; i++) {
		struct byte_set usual = { 0 };

		byte_set_add(&usual, (unsigned char)text.ptr[i]);
		extend_run(walk, usual, exceptions);
	}
}

/* Add the ASCII members of a category, and the bytes that its other members can start with. */
static void add_category(struct byte_set *set, char category, bool has_ascii_flag)
{
	const char kind = (char)(category | 0x20);
	struct byte_set members = { 0 };

	if (kind == 's') {
		add_bytes(&members, "\t\n\v\f\r ");
		if (!has_ascii_flag)
			add_bytes(&members, "\x1c\x1d\x1e\x1f\x85\xa0\xc2\xe1\xe2\xe3");
	} else {
		add_range(&members, '0', '9');
		if (!has_ascii_flag)
			add_bytes(&members, "\xd9\xdb\xdf\xe0\xe1\xea\xef\xf0");
	}
	if (kind == 'w') {
		add_range(&members, 'a', 'z');
		add_range(&members, 'A', 'Z');
		byte_set_add(&members, '_');
	}
	if (category != kind) {
		members.bits[0] = ~members.bits[0];
		members.bits[1] = ~members.bits[1];
	}
	if (category != kind || (kind == 'w' && !has_ascii_flag))
		members.bits[2] = members.bits[3] = UINT64_MAX;
	add_set(set, &members);
}

static void add_other_cases(struct byte_set *set)
{
	for (unsigned small = 'a'; small <= 'z'; small++) {
		if (byte_set_has(set, small) || byte_set_has(set, small - 0x20)) {
			byte_set_add(set, small);
			byte_set_add(set, small - 0x20);
		}
	}
	/* U+212A, the Kelvin sign, and U+017F, the long s. */
	if (byte_set_has(set, 'k'))
		byte_set_add(set, 0xe2);
	if (byte_set_has(set, 's'))
		byte_set_add(set, 0xc5);
}

struct byte_set first_bytes_of(const struct regex_node *node, bool has_ascii_flag)
{
	const struct class_item own = { node->code, node->code };
	const struct class_item *items = node->kind == NODE_CLASS ? node->class.items : &own;
	const size_t count = node->kind == NODE_CLASS ? node->class.len : 1;
	struct byte_set set = { 0 };

	for (const struct class_item *item = items; item < items + count; item++) {
		if (item->category) {
			add_category(&set, item->category, has_ascii_flag);
			continue;
		}
		add_range(&set, item->first, MIN(item->last, 0x7f));
		if (item->last > 0x7f)
			set.bits[2] = set.bits[3] = UINT64_MAX;
		if (item->last > 0x7f && node->ignores_case && !node->is_negated)
			add_bytes(&set, "ks");
	}
	if (node->is_negated)
		set = (struct byte_set){ { ~set.bits[0], ~set.bits[1], UINT64_MAX, UINT64_MAX } };
	else if (node->ignores_case)
		add_other_cases(&set);
	return set;
}

static void walk_class(struct walk *walk, const struct regex_node *node)
{
	const struct byte_set set = first_bytes_of(node, walk->has_ascii_flag);

	extend_run(walk, (struct byte_set){ { set.bits[0], set.bits[1] } },
		   (struct byte_set){ { 0, 0, set.bits[2], set.bits[3] } });
}

static void walk_character(struct walk *walk, const struct regex_node *node)
{
	struct byte_set stray = { 0 };
	char bytes[UTF8_MAX_BYTES];

	if (node->ignores_case) {
		walk_class(walk, node);
		return;
	}
	if (node->code >= 0x80 && node->code <= 0xff)
		byte_set_add(&stray, node->code);
	extend_run_by_text(walk, (struct slice){ bytes, utf8_encode(node->code, bytes) }, stray);
}

static struct option best_option(const struct walk *outer, const struct regex_node *node);
static void walk_node(struct walk *walk, const struct regex_node *node);

static void offer(struct walk *walk, struct option option)
{
	if (option.chance < walk->best.chance)
		walk->best = option;
}

static void walk_choice(struct walk *walk, const struct regex_node *node)
{
	struct option any = { 0 };

	end_run(walk);
	for (const struct regex_node *branch = node->child; branch; branch = branch->next) {
		const struct option option = best_option(walk, branch);

		for (size_t i = 0; i < option.needles.len; i++)
			VEC_PUSH(walk->arena, &any.needles, option.needles.items[i]);
		add_set(&any.exceptions, &option.exceptions);
		any.chance += option.chance;
	}
	offer(walk, any);
}

/* In `ax+b`, an x follows the a, and an x comes before the b. */
static void walk_repeat(struct walk *walk, const struct regex_node *node)
{
	const size_t times = MIN(node->count.min, NEEDLE_MAX_LEN);

	if (node->child->kind != NODE_CHARACTER && node->child->kind != NODE_CLASS) {
		end_run(walk);
		if (times > 0)
			offer(walk, best_option(walk, node->child));
		return;
	}
	for (size_t i = 0; i < times; i++)
		walk_node(walk, node->child);
	if (node->count.max == times)
		return;
	end_run(walk);
	for (size_t i = 0; i < times; i++)
		walk_node(walk, node->child);
}

static void walk_node(struct walk *walk, const struct regex_node *node)
{
	switch (node->kind) {
	case NODE_CHARACTER:
		walk_character(walk, node);
		break;
	case NODE_CLASS:
		walk_class(walk, node);
		break;
	case NODE_ANCHOR:
		break;
	case NODE_LOOK:
		if (!node->is_negated)
			offer(walk, best_option(walk, node->child));
		break;
	case NODE_SEQUENCE:
	case NODE_GROUP:
		for (const struct regex_node *part = node->child; part; part = part->next)
			walk_node(walk, part);
		break;
	case NODE_CHOICE:
		walk_choice(walk, node);
		break;
	case NODE_REPEAT:
		walk_repeat(walk, node);
		break;
	case NODE_DOT:
	case NODE_REFERENCE:
	case NODE_CONDITION:
		end_run(walk);
		break;
	}
}

/* Its chance is 1 if there is none. */
static struct option best_option(const struct walk *outer, const struct regex_node *node)
{
	struct walk walk = { outer->arena, outer->allows_exceptions, outer->has_ascii_flag,
			     .best.chance = 1 };

	walk_node(&walk, node);
	end_run(&walk);
	return walk.best;
}

static struct needles needles_of(struct option option, struct arena *arena)
{
	if (option.chance > too_common)
		return (struct needles){ 0 };
	if (!is_empty(&option.exceptions))
		VEC_PUSH(arena, &option.needles, new_needle(arena, &option.exceptions, 1));
	return option.needles;
}

struct needles needles_of_literal(struct slice text, struct arena *arena)
{
	struct walk walk = { arena, .best.chance = 1 };

	extend_run_by_text(&walk, text, (struct byte_set){ 0 });
	end_run(&walk);
	return needles_of(walk.best, arena);
}

struct needles needles_of_tree(const struct regex_tree *tree, struct arena *arena)
{
	struct walk walk = { arena, .has_ascii_flag = tree->has_ascii_flag };

	walk.best = best_option(&walk, tree->root);
	if (walk.best.chance > rare_enough) {
		walk.allows_exceptions = true;
		offer(&walk, best_option(&walk, tree->root));
	}
	return needles_of(walk.best, arena);
}

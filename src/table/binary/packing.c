#include "table/binary/packing.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/string_list.h"
#include "table/binary/values.h"

/* What libnetcdf leaves where nothing was written.  Its manual says not to assume one for bytes. */
static const union stored_number default_fills[] = {
	[DATATYPE_INT16] = { .bits16 = (uint16_t)-32767 },
	[DATATYPE_INT32] = { .bits32 = (uint32_t)-2147483647 },
	[DATATYPE_INT64] = { .bits64 = (uint64_t)-9223372036854775806 },
	[DATATYPE_UINT16] = { .bits16 = 65535 },
	[DATATYPE_UINT32] = { .bits32 = 4294967295 },
	[DATATYPE_UINT64] = { .bits64 = 18446744073709551614U },
	[DATATYPE_FLOAT32] = { .float32 = 9.9692099683868690e+36F },
	[DATATYPE_FLOAT64] = { .float64 = 9.9692099683868690e+36 },
};

struct unpacking {
	const struct tree *attributes;
	struct packing *packing;
	struct strings applied;
	struct arena *arena;
};

static const struct tree *lone_number(const struct unpacking *unpacking, const char *name)
{
	const struct tree *value = tree_get(unpacking->attributes, name);

	if (value && value->kind == TREE_LIST && value->len == 1)
		value = value->items[0].value;
	return value && tree_is_number(value) ? value : NULL;
}

/* False if the type cannot hold it. */
static bool store_integer(union stored_number *out, const struct tree *number, enum datatype type)
{
	const size_t size = datatype_size(type);
	const double range = ldexp(1, (int)size * CHAR_BIT);
	const double least = datatype_is_unsigned(type) ? 0 : -range / 2;
	const bool is_exact = number->kind == TREE_INTEGER;

	/* The largest integers of 64 bits round up to the end of their range. */
	if (!(number->number >= least) || number->number != floor(number->number) ||
	    number->number > least + range - 1 || (!is_exact && is_beyond_doubles(number->number)))
		return false;
	const uint64_t bits =
		is_exact ? strtoull(number->text.ptr, NULL, 10) : (uint64_t)(int64_t)number->number;

	if (size == sizeof(out->bits8))
		out->bits8 = (uint8_t)bits;
	else if (size == sizeof(out->bits16))
		out->bits16 = (uint16_t)bits;
	else if (size == sizeof(out->bits32))
		out->bits32 = (uint32_t)bits;
	else
		out->bits64 = bits;
	return true;
}

/* A NaN needs no mask: it matches only a NaN, and has no magnitude. */
static void add_fill(struct unpacking *unpacking, const char *name)
{
	const struct tree *const number = lone_number(unpacking, name);
	struct packing *const packing = unpacking->packing;
	union stored_number *const fill = &packing->fills[packing->fill_count];

	if (!number)
		return;
	if (packing->stored == DATATYPE_FLOAT64)
		fill->float64 = number->number;
	else if (datatype_is_float(packing->stored))
		fill->float32 = (float)datatype_round(packing->stored, number->number);
	else if (!store_integer(fill, number, packing->stored))
		return;
	if (!isnan(number->number))
		packing->fill_count++;
	strings_add(unpacking->arena, &unpacking->applied, name);
}

/* A factor of 0 or one that is not finite would make all values alike. */
static void add_scaling(struct unpacking *unpacking)
{
	const struct tree *const scale = lone_number(unpacking, "scale_factor");
	const struct tree *const offset = lone_number(unpacking, "add_offset");

	if ((scale && !isnormal(scale->number)) || (offset && !isfinite(offset->number)))
		return;
	if (scale) {
		unpacking->packing->scale = scale->number;
		strings_add(unpacking->arena, &unpacking->applied, "scale_factor");
	}
	if (offset) {
		unpacking->packing->offset = offset->number;
		strings_add(unpacking->arena, &unpacking->applied, "add_offset");
	}
}

static bool is_said_to_be_unsigned(const struct unpacking *unpacking)
{
	const struct tree *const word = tree_get(unpacking->attributes, "_Unsigned");

	return datatype_is_integer(unpacking->packing->stored) && word &&
	       word->kind == TREE_STRING && strcasecmp(word->text.ptr, "true") == 0;
}

static const struct tree *other_attributes(const struct unpacking *unpacking)
{
	const struct tree *const all = unpacking->attributes;
	struct tree *const others = tree_new(unpacking->arena, TREE_MAP);

	for (size_t i = 0; i < all->len; i++)
		if (!strings_contain(&unpacking->applied, all->items[i].key->text.ptr))
			tree_put(unpacking->arena, others, all->items[i].key, all->items[i].value);
	return others;
}

void apply_packing(struct part *part, bool is_netcdf, struct arena *arena)
{
	struct column *const column = part->table.columns;

	if (part->kind != PART_ARRAY || column->datatype < DATATYPE_INT8 ||
	    column->datatype > DATATYPE_FLOAT64)
		return;
	struct packing *const packing = ARENA_NEW(arena, struct packing);
	struct unpacking unpacking = { part->table.meta, packing, .arena = arena };

	*packing = (struct packing){ column->datatype, .scale = 1 };
	add_fill(&unpacking, "_FillValue");
	add_fill(&unpacking, "missing_value");
	if (is_said_to_be_unsigned(&unpacking)) {
		integer_datatype(&packing->stored, datatype_size(packing->stored), false);
		strings_add(arena, &unpacking.applied, "_Unsigned");
	} else if (is_netcdf && !tree_get(part->table.meta, "_FillValue") &&
		   default_fills[packing->stored].bits64 != 0) {
		packing->fills[packing->fill_count++] = default_fills[packing->stored];
	}
	if (is_netcdf || datatype_is_integer(packing->stored))
		add_scaling(&unpacking);
	column->datatype = packing_scales(packing) ? DATATYPE_FLOAT64 : packing->stored;
	if (packing_scales(packing) || packing->fill_count > 0)
		column->packing = packing;
	if (is_netcdf)
		part->table.meta = other_attributes(&unpacking);
}

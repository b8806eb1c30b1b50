#include "advise/advice/remedy.h"

#include "base/buffer.h"
#include "compare/from_config.h"

#define ORIGIN IN_FILE("the advice")

/* Any rule evens out line ends, and no key does that for one stem.  This one does nothing else. */
#define LINE_ENDS_RULE "\\r{REPLACE }"

bool add_once(struct strings *list, const char *text, struct arena *arena)
{
	if (strings_contain(list, text))
		return false;
	strings_add(arena, list, text);
	return true;
}

static struct rule_texts with_rules_at(const struct rule_texts *rules, size_t place,
				       const struct strings *more, struct arena *arena)
{
	struct rule_texts all = { 0 };

	for (size_t i = 0; i < place; i++)
		VEC_PUSH(arena, &all, rules->items[i]);
	for (size_t i = 0; i < more->len; i++)
		VEC_PUSH(arena, &all, (struct rule_text){ more->items[i], ORIGIN });
	for (size_t i = place; i < rules->len; i++)
		VEC_PUSH(arena, &all, rules->items[i]);
	return all;
}

struct filter_spec remedy_filter(const struct remedy *remedy, const struct filter_spec *filter,
				 struct arena *arena)
{
	struct filter_spec spec = filter ? *filter : (struct filter_spec){ 0 };

	spec.run_dependent = with_rules_at(&spec.run_dependent, spec.run_dependent.len,
					   &remedy->run_dependent, arena);
	spec.unordered =
		with_rules_at(&spec.unordered, spec.unordered.len, &remedy->unordered, arena);
	spec.normalize_eol |= remedy->normalize_eol;
	return spec;
}

static bool has_filter_rules(const struct remedy *remedy)
{
	return remedy->run_dependent.len > 0 || remedy->unordered.len > 0;
}

static enum filtered_sides sides_for(const struct remedy *remedy, const struct comparison *base)
{
	return has_filter_rules(remedy) || remedy->normalize_eol ? FILTER_BOTH : base->filtered;
}

static struct setting raised(struct setting setting, const char *amount)
{
	return amount ? (struct setting){ amount, ORIGIN } : setting;
}

static struct compare_spec with_amounts(struct compare_spec spec, const struct amounts *amounts)
{
	spec.absolute = raised(spec.absolute, amounts->absolute);
	spec.relative = raised(spec.relative, amounts->relative);
	spec.digits = raised(spec.digits, amounts->digits);
	return spec;
}

struct comparison remedy_as_options(const struct remedy *remedy, const struct comparison *base,
				    const struct spec_origin *origin, struct arena *arena)
{
	struct compare_spec *spec = ARENA_NEW(arena, struct compare_spec);

	*spec = with_amounts(*base->spec, &remedy->tolerance);
	spec->filter = remedy_filter(remedy, &spec->filter, arena);
	spec->tolerance_rules = with_rules_at(&spec->tolerance_rules,
					      remedy->overrules ? 0 : origin->typed_tolerance_rules,
					      &remedy->tolerance_rules, arena);
	return (struct comparison){ spec, base->standard, base->actual, sides_for(remedy, base) };
}

static void add_option(struct strings *words, const char *option, const char *value,
		       struct arena *arena)
{
	if (!value)
		return;
	strings_add(arena, words, option);
	strings_add(arena, words, value);
}

static void add_options(struct strings *words, const char *option, const struct strings *values,
			struct arena *arena)
{
	for (size_t i = 0; i < values->len; i++)
		add_option(words, option, values->items[i], arena);
}

struct strings remedy_options(const struct remedy *remedy, const struct comparison *base,
			      struct arena *arena)
{
	const struct amounts *amounts = &remedy->tolerance;
	struct strings words = { 0 };

	if (sides_for(remedy, base) != base->filtered)
		strings_add(arena, &words, "--filter=both");
	if (remedy->normalize_eol && !has_filter_rules(remedy))
		strings_add(arena, &words, "--normalize-eol");
	add_options(&words, "-e", &remedy->run_dependent, arena);
	add_options(&words, "-u", &remedy->unordered, arena);
	/* One of these sets aside all four of the config's, so those are said again. */
	if (amounts->absolute || amounts->relative || amounts->digits) {
		const struct compare_spec spec = with_amounts(*base->spec, amounts);

		add_option(&words, "-a", spec.absolute.text, arena);
		add_option(&words, "-r", spec.relative.text, arena);
		add_option(&words, "--digits", spec.digits.text, arena);
		add_option(&words, "--scaled", spec.scaled.text, arena);
	}
	add_options(&words, "-t", &remedy->tolerance_rules, arena);
	return words;
}

struct config_writer {
	struct strings lines;
	const char *stem, *section;
	struct arena *arena;
};

/* `text` as a config must hold it, since variables are expanded there. */
static const char *protected(const char *text, struct arena *arena)
{
	struct buffer out = { 0 };

	for (; *text; text++) {
		if (*text == '$' && text[1])
			buffer_add_char(&out, '$');
		buffer_add_char(&out, *text);
	}
	return buffer_finish(&out, arena).ptr;
}

static void write_entry(struct config_writer *writer, const char *section, const char *value)
{
	struct arena *arena = writer->arena;

	if (!value)
		return;
	if (strcmp(section, writer->section) != 0)
		strings_add(arena, &writer->lines, arena_printf(arena, "[%s]", section));
	writer->section = section;
	strings_add(arena, &writer->lines, arena_printf(arena, "%s:%s", writer->stem, value));
}

static void write_rules(struct config_writer *writer, const char *section,
			const struct strings *rules)
{
	for (size_t i = 0; i < rules->len; i++)
		write_entry(writer, section, protected(rules->items[i], writer->arena));
}

/* The tolerance rules under the stem's own key. */
static struct config_values own_rules(const struct spec_origin *origin)
{
	const struct config_entries *entries = config_entries(origin->config, TOLERANCE_RULES_KEY);

	for (size_t i = 0; i < entries->len; i++)
		if (strcmp(entries->items[i]->name, origin->stem) == 0)
			return entries->items[i]->values;
	return (struct config_values){ 0 };
}

struct strings remedy_config(const struct remedy *remedy, const struct spec_origin *origin,
			     struct arena *arena)
{
	struct config_writer writer = { .stem = protected(origin->stem, arena),
					.section = "",
					.arena = arena };
	const struct config_values overruled =
		remedy->overrules ? own_rules(origin) : (struct config_values){ 0 };

	if (remedy->normalize_eol && !has_filter_rules(remedy))
		write_entry(&writer, RUN_DEPENDENT_KEY, LINE_ENDS_RULE);
	write_rules(&writer, RUN_DEPENDENT_KEY, &remedy->run_dependent);
	write_rules(&writer, UNORDERED_KEY, &remedy->unordered);
	write_entry(&writer, ABSOLUTE_KEY, remedy->tolerance.absolute);
	write_entry(&writer, RELATIVE_KEY, remedy->tolerance.relative);
	write_entry(&writer, DIGITS_KEY, remedy->tolerance.digits);
	if (overruled.len > 0)
		write_entry(&writer, TOLERANCE_RULES_KEY, "{CLEAR LIST}");
	write_rules(&writer, TOLERANCE_RULES_KEY, &remedy->tolerance_rules);
	for (size_t i = 0; i < overruled.len; i++)
		write_entry(&writer, TOLERANCE_RULES_KEY, overruled.items[i].text);
	return writer.lines;
}

/* The reader takes a stem called import_config_file for an import. */
static int refuse_import(void *context, const struct config *config, struct config_value name,
			 const char **path, struct error *err)
{
	(void)context, (void)config, (void)path;
	return error_set(err, name.at, "this stem cannot be a key");
}

int spec_with_lines(struct compare_spec *out, const struct strings *lines,
		    const struct spec_origin *origin, struct arena *arena, struct error *err)
{
	const struct config_key *const tables[] = { filter_config_keys, compare_config_keys, NULL };
	const struct config_reader reader = { .tables = tables,
					      .unknown = CONFIG_UNKNOWN_QUIET,
					      .resolve = refuse_import };
	struct config *config = config_copy(origin->config, arena);

	if (config_read_text(config, &reader, slice_of(strings_join(arena, lines, "\n")),
			     ORIGIN.file, err) < 0)
		return -1;
	if (origin->spec_under)
		return origin->spec_under(out, origin, config, arena, err);
	return compare_spec_from_config(out, config, origin->stem, origin->env, arena, err);
}

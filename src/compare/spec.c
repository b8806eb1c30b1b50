#include "compare/spec.h"

static int read_bound(struct bound *out, const struct setting *setting, const char *name,
		      struct error *err)
{
	return setting->text ? bound_parse(out, slice_of(setting->text), name, setting->at, err) :
			       0;
}

int spec_tolerance(struct tolerance *out, const struct compare_spec *spec, struct error *err)
{
	*out = (struct tolerance){ .formula = spec->formula,
				   .has_exact_integers = spec->exact_integers };
	if (read_bound(&out->absolute, &spec->absolute, "absolute tolerance", err) < 0 ||
	    read_bound(&out->relative, &spec->relative, "relative tolerance", err) < 0 ||
	    read_bound(&out->scaled, &spec->scaled, "scaled tolerance", err) < 0)
		return -1;
	return read_bound(&out->digits, &spec->digits, "last-digit tolerance", err);
}

bool spec_pairs_rows(const struct compare_spec *spec)
{
	return spec->keys.len > 0 || spec->along || spec->interpolation || spec->allow_fewer_rows;
}

int spec_check_format(const struct compare_spec *spec, struct error *err)
{
	if (spec->format || !spec_pairs_rows(spec))
		return 0;
	return error_set(err, NOWHERE, "%s the --format of a table",
			 spec->allow_fewer_rows && !spec->along ?
				 "--allow-fewer-rows needs --along and" :
				 "--key, --along and --interpolation need");
}

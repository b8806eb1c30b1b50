#include "cmd/ttfilter/learn.h"

#include <unistd.h>

#include "advise/learn/write.h"
#include "base/file.h"
#include "compare/from_config.h"

static int read_text(struct slice *out, const char *path, struct arena *arena, struct error *err)
{
	return strcmp(path, "-") == 0 ?
		       file_view_fd(out, STDIN_FILENO, "standard input", arena, err) :
		       file_view(out, path, arena, err);
}

int learn_from_files(const struct strings *paths, const struct rule_options *options,
		     struct arena *arena, struct error *err)
{
	struct slice *texts = ARENA_ARRAY(arena, struct slice, paths->len);
	struct compare_spec spec;
	struct chosen_rules chosen;
	struct lesson lesson;

	if (rule_options_load(&chosen, options, paths->items[0], arena, err) < 0 ||
	    compare_spec_from_config(&spec, chosen.config, chosen.stem, NULL, arena, err) < 0)
		return -1;
	spec.filter = chosen.spec;
	spec.format = NULL;
	for (size_t i = 0; i < paths->len; i++)
		if (read_text(&texts[i], paths->items[i], arena, err) < 0)
			return -1;
	struct comparer *comparer = comparer_new();
	const int status = learn(&lesson, comparer,
				 &(struct learn_request){ &spec, texts, paths->len }, arena, err);

	comparer_free(comparer);
	if (status < 0)
		return -1;
	const struct setting_place place = { &config_syntax, chosen.stem };

	lesson_write(stdout, &lesson, &place, arena);
	lesson_write_leftovers(stdout, &lesson, &place, arena);
	if (!lesson.is_complete)
		message(NOWHERE, "the texts still differ; the comments say where");
	else if (!lesson_has_proposal(&lesson))
		message(NOWHERE, "the texts are equal already");
	return lesson.is_complete ? STATUS_SAME : STATUS_DIFFERENT;
}

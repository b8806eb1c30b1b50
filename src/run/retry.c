#include "run/retry.h"

#include <sys/stat.h>

#include "advise/learn/learn.h"
#include "base/file.h"
#include "base/write.h"
#include "format/suite.h"

enum { MAX_BYTES = 16 * 1024 * 1024 };

struct failed_text {
	const struct output *output;
	struct slice text;
};

void retry_remember(struct failed_texts *out, const struct trial *trial)
{
	out->len = 0;
	for (size_t i = 0; i < trial->result.outputs.len; i++) {
		struct failed_text failed = { trial->result.outputs.items[i] };
		const struct output *output = failed.output;
		struct error ignored;
		struct stat file;

		if (output->state == OUTPUT_DIFFERS && stat(output->actual, &file) == 0 &&
		    file.st_size <= MAX_BYTES &&
		    file_read(&failed.text, output->actual, trial->arena, &ignored) == 0)
			VEC_PUSH(trial->arena, out, failed);
	}
}

/* Advice changes no verdict, so an error only means that there is none. */
static void advise_on(struct trial *trial, const struct failed_text *failed)
{
	const struct output *output = failed->output;
	const struct setting_place place =
		suite_place_of(trial->test, output, trial->run->root, trial->arena);
	struct output_pair pair = { output->name,
				    &output->spec,
				    { output->actual },
				    { output->actual, failed->text },
				    .is_one_build = true };
	const struct learn_request request = { { &pair, 1 }, place };
	struct memory_stream advice;
	struct learned learned;
	struct error ignored;

	if (!place.syntax ||
	    learn(&learned, &request, trial->comparer, trial->arena, &ignored) < 0 ||
	    learned.outliers.len + learned.settings.len == 0)
		return;
	struct finding *finding = trial_find(
		trial, VERDICT_PASS, "%s differed in an earlier attempt%s", output->name,
		learned.outliers.len == 0 ?
			arena_printf(trial->arena, "; these lines in %s make the two agree",
				     place.where) :
			"");

	memory_stream_open(&advice);
	struct placed_proposals placed = { place, learned.settings };

	placed.place.where = "";
	proposed_settings_write(advice.file, &(struct proposed_settings){ &placed, 1 },
				trial->arena);
	outliers_write(advice.file, &learned, place.syntax, trial->arena);
	finding->name = output->name;
	finding->advice = memory_stream_finish(&advice, trial->arena).ptr;
}

void retry_advise(struct trial *trial, const struct failed_texts *failed)
{
	for (size_t i = 0; i < failed->len; i++)
		advise_on(trial, &failed->items[i]);
}

#include "cmd/ttapprove/prompt.h"

#include <stdlib.h>
#include <strings.h>

#include "base/utf8.h"
#include "cmd/ttapprove/choose.h"

enum answer {
	ANSWER_YES,
	ANSWER_NO,
	ANSWER_RULE,
	ANSWER_EACH,
	ANSWER_VIEW,
	ANSWER_ALL,
	ANSWER_QUIT,
	ANSWER_COUNT
};

static const struct {
	const char *word, *meaning;
} answers[ANSWER_COUNT] = {
	[ANSWER_YES] = { "yes", "approve it, in every test that has it" },
	[ANSWER_NO] = { "no", "leave it" },
	[ANSWER_RULE] = { "rule", "keep the standard, and add the rule that passes this noise" },
	[ANSWER_EACH] = { "each", "ask about these changes one by one" },
	[ANSWER_VIEW] = { "view", "show it in full, with all its tests" },
	[ANSWER_ALL] = { "all", "approve it and all that follow" },
	[ANSWER_QUIT] = { "quit",
			  "ask no more, and write what was approved (Ctrl-C writes nothing)" },
};

struct dialogue {
	struct change_ids *chosen;
	struct rule_offers *offers;
	struct viewer *viewer;
	size_t number, total; /* of families */
	enum answer standing; /* ANSWER_ALL or ANSWER_QUIT once it is given; else 0 */
};

/* A word, or any start of it.  ANSWER_COUNT for anything else. */
static enum answer read_answer(void)
{
	char *line = NULL;
	size_t size = 0;
	enum answer answer = 0;

	if (getline(&line, &size, stdin) < 0) {
		putchar('\n');
		answer = ANSWER_QUIT;
	} else {
		const struct slice typed = trim(slice_of(line));

		while (answer < ANSWER_COUNT &&
		       (typed.len == 0 ||
			strncasecmp(answers[answer].word, typed.ptr, typed.len) != 0))
			answer++;
	}
	free(line);
	return answer;
}

static bool is_open(enum answer answer, bool is_several, bool has_rule)
{
	return answer != ANSWER_COUNT && (is_several || answer != ANSWER_EACH) &&
	       (has_rule || answer != ANSWER_RULE);
}

static enum answer ask(const struct dialogue *dialogue, bool is_several, bool has_rule)
{
	const struct palette *palette = dialogue->viewer->palette;

	for (;;) {
		printf("%s(%zu/%zu) Approve %s [y,n,%s%sv,a,q,?]?%s ", palette->strong,
		       dialogue->number, dialogue->total,
		       is_several ? "these changes" : "this change", has_rule ? "r," : "",
		       is_several ? "e," : "", palette->reset);
		fflush(stdout);
		const enum answer answer = read_answer();

		if (is_open(answer, is_several, has_rule))
			return answer;
		for (enum answer i = 0; i < ANSWER_COUNT; i++)
			if (is_open(i, is_several, has_rule))
				printf("%-4s  %s\n", answers[i].word, answers[i].meaning);
	}
}

/* Returns an answer other than ANSWER_VIEW, or -1. */
static int show_and_ask(struct dialogue *dialogue, const struct change_family *family,
			const struct proposed_settings *offer, struct error *err)
{
	struct viewer *viewer = dialogue->viewer;
	const bool showed_all = viewer->shows_all;
	enum answer answer;

	do {
		if (show_family(viewer, family, err) < 0)
			return -1;
		if (offer->len > 0)
			rule_offer_show(offer, viewer->arena);
		answer = ask(dialogue, family->len > 1, offer->len > 0);
		viewer->shows_all = showed_all || answer == ANSWER_VIEW;
		putchar('\n');
	} while (answer == ANSWER_VIEW);
	if (answer == ANSWER_ALL || answer == ANSWER_QUIT)
		dialogue->standing = answer;
	return (int)answer;
}

static int settle(struct dialogue *dialogue, const struct change_family *family, struct error *err)
{
	struct rule_offers *offers = dialogue->offers;
	struct proposed_settings offer = { 0 };
	const bool is_noise = (!dialogue->standing || offers->accepted.len > 0) &&
			      rule_offer_find(&offer, offers, family);
	int answer = (int)dialogue->standing;

	/* A rule that was accepted earlier may pass this change too. */
	if (is_noise && offer.len == 0 && offers->accepted.len > 0)
		answer = ANSWER_RULE;
	else if (!dialogue->standing)
		answer = show_and_ask(dialogue, family, &offer, err);
	if (answer == ANSWER_RULE)
		rule_offer_accept(offers, &offer, family);
	if (answer == ANSWER_YES || answer == ANSWER_ALL)
		choose_family(dialogue->chosen, family, dialogue->viewer->arena);
	for (size_t i = 0; answer == ANSWER_EACH && i < family->len; i++) {
		const struct change_family single = { .items = &family->items[i], .len = 1 };

		if (settle(dialogue, &single, err) < 0)
			return -1;
	}
	return MIN(answer, 0);
}

int prompt_for_changes(struct change_ids *chosen, struct rule_offers *offers,
		       const struct catalog *catalog, struct viewer *viewer, struct error *err)
{
	struct dialogue dialogue = { chosen, offers, viewer, .total = catalog->families.len };

	while (dialogue.number < dialogue.total)
		if (settle(&dialogue, catalog->families.items[dialogue.number++], err) < 0)
			return -1;
	return 0;
}

#include "cmd/ttapprove/prompt.h"

#include <strings.h>

#include "base/ascii.h"
#include "cmd/ttapprove/choose.h"
#include "cmd/ttapprove/keys.h"

enum answer {
	ANSWER_YES,
	ANSWER_NO,
	ANSWER_RULE,
	ANSWER_EACH,
	ANSWER_BACK,
	ANSWER_VIEW,
	ANSWER_ALL,
	ANSWER_QUIT,
	ANSWER_COUNT
};

/* The key is the first letter. */
static const struct {
	const char *word, *meaning;
} answers[ANSWER_COUNT] = {
	[ANSWER_YES] = { "yes", "approve it, in every test that has it" },
	[ANSWER_NO] = { "no", "leave it" },
	[ANSWER_RULE] = { "rule", "keep the standard, and add the rule that passes this noise" },
	[ANSWER_EACH] = { "each", "ask about these changes one by one" },
	[ANSWER_BACK] = { "back", "take back the last answer, and ask that again" },
	[ANSWER_VIEW] = { "view", "show it in full, with all its tests" },
	[ANSWER_ALL] = { "all", "approve it, and show and approve all that follow" },
	[ANSWER_QUIT] = { "quit",
			  "ask no more, and write what was approved (Ctrl-C writes nothing)" },
};

/* About a whole family, or about one of its changes. */
struct question {
	size_t family;
	size_t member; /* from 1, or 0 for them all */
	struct proposed_settings offer;
	enum answer answer;
	bool was_asked;
};

struct dialogue {
	const struct catalog *catalog;
	struct rule_offers *offers;
	struct viewer *viewer;
	struct keyboard keyboard;
	struct {
		VEC_OF(struct question);
	} answered;
	bool takes_all;
	bool may_be_in_word; /* the last key may have been the start of "each", "back" or "what" */
};

static struct change_family subject_of(const struct dialogue *dialogue, struct question question)
{
	const struct change_family *const family =
		dialogue->catalog->families.items[question.family];

	return question.member ? family_of_one(&family->items[question.member - 1]) : *family;
}

static bool is_open(const struct dialogue *dialogue, const struct question *question,
		    enum answer answer)
{
	switch (answer) {
	case ANSWER_RULE:
		return question->offer.len > 0;
	case ANSWER_EACH:
		return subject_of(dialogue, *question).len > 1;
	case ANSWER_BACK:
		return dialogue->answered.len > 0;
	default:
		return answer != ANSWER_COUNT;
	}
}

/* ANSWER_COUNT for any other key. */
static enum answer read_answer(struct dialogue *dialogue, const char *question)
{
	const int key = key_read(&dialogue->keyboard, question);
	const bool may_be_in_word = dialogue->may_be_in_word;
	enum answer answer = 0;

	dialogue->may_be_in_word = false;
	if (key == KEY_END || key == KEY_BACK)
		return key == KEY_END ? ANSWER_QUIT : ANSWER_BACK;
	if (key < 0 || !is_letter((char)key))
		return ANSWER_COUNT;
	const struct slice rest = key_rest_of_word(&dialogue->keyboard);

	while (answer < ANSWER_COUNT &&
	       ((key | 0x20) != answers[answer].word[0] ||
		strncasecmp(answers[answer].word + 1, rest.ptr, rest.len) != 0))
		answer++;
	/* Whoever types such a word must not approve all by its second or third letter. */
	if (answer == ANSWER_ALL && may_be_in_word && rest.len == 0) {
		fputs("\nTo approve all, press a again.", stdout);
		return ANSWER_COUNT;
	}
	dialogue->may_be_in_word =
		answer == ANSWER_EACH || answer == ANSWER_BACK || answer == ANSWER_COUNT;
	return answer;
}

static const char *question_text(const struct dialogue *dialogue, const struct question *question)
{
	const struct viewer *const viewer = dialogue->viewer;
	char keys[2 * ANSWER_COUNT + 1] = "", *end = keys;

	for (enum answer answer = 0; answer < ANSWER_COUNT; answer++) {
		if (is_open(dialogue, question, answer)) {
			*end++ = answers[answer].word[0];
			*end++ = ',';
		}
	}
	return arena_printf(
		viewer->arena, "%s(%zu/%zu) Approve %s [%s?]?%s ", viewer->palette->strong,
		question->family + 1, dialogue->catalog->families.len,
		is_open(dialogue, question, ANSWER_EACH) ? "these changes" : "this change", keys,
		viewer->palette->reset);
}

static enum answer ask(struct dialogue *dialogue, const struct question *question)
{
	const char *const text = question_text(dialogue, question);

	for (;;) {
		const enum answer answer = read_answer(dialogue, text);

		if (is_open(dialogue, question, answer)) {
			printf("%s\n\n", answers[answer].word);
			return answer;
		}
		putchar('\n');
		for (enum answer i = 0; i < ANSWER_COUNT; i++)
			if (is_open(dialogue, question, i))
				printf("%-4s  %s\n", answers[i].word, answers[i].meaning);
	}
}

static int show_and_ask(struct dialogue *dialogue, struct question *question,
			const struct change_family *subject, struct error *err)
{
	struct viewer *const viewer = dialogue->viewer;
	const bool showed_all = viewer->shows_all;

	do {
		if (show_family(viewer, subject, err) < 0)
			return -1;
		if (question->offer.len > 0)
			rule_offer_show(&question->offer, viewer->arena);
		question->answer = ask(dialogue, question);
		viewer->shows_all = showed_all || question->answer == ANSWER_VIEW;
	} while (question->answer == ANSWER_VIEW);
	question->was_asked = true;
	dialogue->takes_all = question->answer == ANSWER_ALL;
	return 0;
}

/* Give it an answer other than ANSWER_VIEW. */
static int settle(struct dialogue *dialogue, struct question *question, struct error *err)
{
	const struct change_family subject = subject_of(dialogue, *question);
	const bool has_rules = dialogue->offers->accepted.len > 0;
	const bool is_noise = (!dialogue->takes_all || has_rules) &&
			      rule_offer_find(&question->offer, dialogue->offers, &subject);

	/* A rule that was accepted earlier may pass this change too. */
	if (is_noise && has_rules && question->offer.len == 0) {
		question->answer = ANSWER_RULE;
		return 0;
	}
	if (!dialogue->takes_all)
		return show_and_ask(dialogue, question, &subject, err);
	question->answer = ANSWER_ALL;
	if (show_family(dialogue->viewer, &subject, err) < 0)
		return -1;
	putchar('\n');
	return 0;
}

static void accept_rule(struct dialogue *dialogue, const struct question *question)
{
	const struct change_family subject = subject_of(dialogue, *question);

	if (question->answer == ANSWER_RULE)
		rule_offer_accept(dialogue->offers, &question->offer, &subject);
}

/* The last question that was asked, with all that followed from its answer taken back. */
static struct question take_back(struct dialogue *dialogue)
{
	struct question last;

	do
		last = dialogue->answered.items[--dialogue->answered.len];
	while (!last.was_asked);
	dialogue->offers->accepted.len = 0;
	dialogue->offers->passed = (struct change_ids){ 0 };
	for (size_t i = 0; i < dialogue->answered.len; i++)
		accept_rule(dialogue, &dialogue->answered.items[i]);
	return (struct question){ last.family, last.member };
}

static struct question question_after(const struct dialogue *dialogue, struct question question)
{
	const size_t members = dialogue->catalog->families.items[question.family]->len;

	if (question.answer == ANSWER_EACH || (question.member > 0 && question.member < members))
		return (struct question){ question.family, question.member + 1 };
	return (struct question){ question.family + 1 };
}

int prompt_for_changes(struct change_ids *chosen, struct rule_offers *offers,
		       const struct catalog *catalog, struct viewer *viewer, struct error *err)
{
	struct dialogue dialogue = { catalog, offers, viewer };
	struct question question = { 0 };

	while (question.family < catalog->families.len) {
		if (settle(&dialogue, &question, err) < 0)
			return -1;
		if (question.answer == ANSWER_QUIT)
			break;
		if (question.answer == ANSWER_BACK) {
			question = take_back(&dialogue);
			continue;
		}
		accept_rule(&dialogue, &question);
		VEC_PUSH(viewer->arena, &dialogue.answered, question);
		question = question_after(&dialogue, question);
	}
	for (size_t i = 0; i < dialogue.answered.len; i++) {
		const struct question answered = dialogue.answered.items[i];
		const struct change_family subject = subject_of(&dialogue, answered);

		if (answered.answer == ANSWER_YES || answered.answer == ANSWER_ALL)
			choose_family(chosen, &subject, viewer->arena);
	}
	return 0;
}

/* walk.h: what the files of this folder share.
 *
 * There is one walk, for built trees and lazy ones (table/cursor.h) alike.  trees.c pairs the items
 * of lists and maps, elements.c those of XML, and values.c compares the scalars.  paths.c words
 * places and finds their rules, and report.c records what differs.  Before the walk enters a lazy
 * node, skim.h may show that it need not. */
#ifndef COMPARE_TREE_WALK_H
#define COMPARE_TREE_WALK_H

#include "compare/tree/blocks.h"
#include "compare/tree/skim.h"
#include "compare/tree/trees.h"
#include "compare/value/scalars.h"

/* A step from the root to the node that is being compared. */
struct step {
	const struct step *before; /* NULL for the first */
	const struct tree *key; /* NULL in a list, and for a number in a text of XML */
	size_t index; /* in XML it counts from 1, and is not written if it is 0 */
	bool is_xml;
};

struct place {
	const struct step *step; /* NULL at the root */
	struct covered_place covered; /* in XML, `inner` follows the path without its indices */
	struct blocks *blocks; /* of the array that this is in, or NULL */
	uint64_t column; /* in that array */
	const struct tolerance *tolerance; /* the file's, as it holds here */
	bool is_capped; /* by the list that this is in */
	bool is_in_scratch; /* this node was made in the findings' scratch arena, or may have been
			     */
	unsigned strings_deep; /* how many strings holding JSON this is in */
};

struct walk {
	struct content_findings *findings;
	const struct compare_spec *spec;
	struct value_rules *rules;
	struct tree_holder holder;
	bool is_xml;
	bool sees_all; /* even values that are written alike must be visited */
	bool allows_repeated_keys;

	/* If the rules have blocks, an array is walked for its scales, then for its signs, and only
	 * then compared. */
	enum pass { COMPARING, FINDING_SCALES, FINDING_SIGNS } pass;
	bool has_signs; /* in the array whose scales were found last */
	struct buffer path;
	struct buffer ignored; /* the spec's ignored paths as globs, each with its NUL */
	struct skimmer skimmer;
	size_t settled_count; /* of the first rules, which are known to have applied */
	struct tolerance strictest; /* once all are */

	/* The worst number so far, which is worded only at the end. */
	struct buffer worst_path, worst_standard, worst_actual;
	struct scalar_verdict worst;
};

typedef int walk_function(struct walk *walk, const struct place *place, const struct tree *standard,
			  const struct tree *actual);

/* trees.c */

/* Compare two nodes at `place`, or one step below `parent`.  Either may be missing. */
int walk_nodes(struct walk *walk, struct place place, const struct tree *standard,
	       const struct tree *actual);
int walk_step(struct walk *walk, const struct place *parent, struct step step,
	      const struct tree *standard, const struct tree *actual);

/* Pair off by key all that two cursors have yet to give. */
int walk_members(struct walk *walk, const struct place *place, struct cursor sides[2]);

/* Fill in `place->blocks` by the passes that come before comparing. */
int survey_array(struct walk *walk, const struct place *place, walk_function *visit,
		 const struct tree *standard, const struct tree *actual);

/* The same for an array that starts at `place`, and then compare it. */
int walk_array(struct walk *walk, struct place place, walk_function *visit,
	       const struct tree *standard, const struct tree *actual);

/* Whether what is below `place` may be skimmed.  If so, the skimmer is made ready for it. */
bool prepare_skimmer(struct walk *walk, const struct place *place);

/* elements.c */

/* Two root elements, two elements of one name, and two texts or attributes' values. */
walk_function walk_root_elements, walk_elements, walk_texts;

/* values.c */

bool are_written_alike(const struct tree *standard, const struct tree *actual);

/* Whether two nodes have one YAML tag, among those that count. */
bool have_one_tag(const struct walk *walk, const struct tree *standard, const struct tree *actual);
bool is_ordered_map(const struct walk *walk, const struct tree *map);

/* Put what two strings hold in their place, if the spec says that it counts. */
void open_strings(const struct walk *walk, struct place *place, const struct tree **standard,
		  const struct tree **actual);

/* Record that the rule of `place` has the say on `node`, which may be NULL. */
void record_decision(const struct walk *walk, const struct place *place, const struct tree *node);

walk_function walk_scalars;

/* paths.c */

/* As "solver.steps[2]" or "/run/step[3]/@dt".  It is valid until the next call of these three. */
const char *path_of(struct walk *walk, const struct step *step);

/* The same with [*] for each index: the quantity that all the items of a list share. */
const char *general_path_of(struct walk *walk, const struct step *step);

/* Whether the spec's `ignored_paths` choose it, once ignore_paths() has been called. */
bool is_ignored_path(struct walk *walk, const struct step *step);
void ignore_paths(struct walk *walk, const struct strings *paths);

/* A path as the user sees it, with what the trees are in. */
const char *where_is(const struct walk *walk, const char *path);

/* Take `covered` one step on. */
void cover_step(struct covered_place *covered, struct value_rules *rules, const struct step *step);

/* report.c */

/* Record that two nodes differ, of which either may be missing.  `verdict` is NULL unless they are
 * scalars that have been compared. */
void report_nodes(struct walk *walk, const struct scalar_verdict *verdict, const struct step *step,
		  const struct tree *standard, const struct tree *actual);

/* Once, at the end. */
void report_worst(struct walk *walk);

#endif

#include "format/workflow/checks/artifact.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/unpack.h"
#include "format/workflow/checks/opaque.h"

enum { NEIGHBOURS_SHOWN = 12 };

int artifact_named(struct artifact **out, struct draft *draft, const struct tree *node,
		   const char *folder, const char *file)
{
	const bool is_stdout = !folder && strcmp(file, "stdout") == 0;
	const bool is_stream = is_stdout || (!folder && strcmp(file, "stderr") == 0);
	const char *path = is_stdout ? draft->stdout_path : draft->stderr_path;

	if (*file == '\0')
		return node_error(&draft->reading, node, "'file' is empty");
	if (!is_stream && draft_scratch_path(&path, draft, node, folder ? folder : draft->sandbox,
					     draft_fill_path(draft, file)) < 0)
		return -1;
	*out = map_get(&draft->artifacts, slice_of(path));
	if (*out)
		return 0;
	*out = ARENA_NEW(draft->reading.arena, struct artifact);
	(*out)->path = path;
	(*out)->name = is_stream ? file : path_below(draft->sandbox, path);
	(*out)->is_stream = is_stream;
	map_put(draft->reading.arena, &draft->artifacts, slice_of(path), *out);
	return 0;
}

static const char *neighbours_of(struct arena *arena, const char *path)
{
	struct entries entries = { 0 };
	struct strings names = { 0 };
	struct error ignored;

	if (folder_list(&entries, path_folder(arena, path), arena, &ignored) < 0)
		return "its folder does not exist\n";
	for (size_t i = 0; i < entries.len && names.len < NEIGHBOURS_SHOWN; i++)
		if (strcmp(entries.items[i].name, WORKFLOW_PRIVATE) != 0)
			strings_add(arena, &names, entries.items[i].name);
	if (names.len == 0)
		return "its folder is empty\n";
	return arena_printf(arena, "its folder holds %s%s\n", strings_join(arena, &names, ", "),
			    entries.len > names.len + 1 ? " and more" : "");
}

/* Opening a FIFO would wait for ever, and a device may never end. */
const char *artifact_fault(const struct artifact *artifact)
{
	if (is_regular_file(artifact->path))
		return NULL;
	if (is_folder(artifact->path))
		return "is a folder, not a file";
	return file_exists(artifact->path) ? "is not a regular file" : "was not written";
}

bool artifact_is_present(const struct artifact *artifact)
{
	return is_regular_file(artifact->path) || is_folder(artifact->path);
}

static int check_presence(const struct check *check, struct trial *trial, struct error *err)
{
	const struct artifact *artifact = check->data;

	(void)err;
	if (!count_assertion(trial, artifact_is_present(artifact)))
		trial_find(trial, VERDICT_FAIL, "%s %s", artifact->name, artifact_fault(artifact))
			->detail = neighbours_of(trial->arena, artifact->path);
	return 0;
}

void artifact_require(struct draft *draft, struct artifact *artifact, const struct tree *node,
		      const char *reason)
{
	static const struct check_type presence = { .run = check_presence, .only_reads = true };

	draft_add_check(draft, &presence, "artifact", node, reason, artifact);
	draft_note_settings(draft, tree_new_string(draft->reading.arena, artifact->name));
}

static int refuse_fault(const struct artifact *artifact, struct error *err)
{
	const char *fault = artifact_fault(artifact);

	return fault ? error_set(err, NOWHERE, "%s %s", artifact->name, fault) : 0;
}

int artifact_start(struct slice *out, const struct artifact *artifact, struct trial *trial,
		   struct error *err)
{
	*out = artifact->text;
	if (out->ptr)
		return 0;
	return refuse_fault(artifact, err) < 0 ?
		       -1 :
		       file_view_start(out, artifact->path, trial->arena, err);
}

int artifact_text(struct slice *out, struct artifact *artifact, struct trial *trial,
		  struct error *err)
{
	*out = artifact->text;
	if (!out->ptr && (refuse_fault(artifact, err) < 0 ||
			  file_view_unpacked(out, artifact->path, trial->arena, err) < 0))
		return -1;
	artifact->text = *out;
	return 0;
}

int artifact_lines(struct slice *out, struct artifact *artifact, struct trial *trial,
		   struct error *err)
{
	if (artifact_text(out, artifact, trial, err) < 0)
		return -1;
	/* A stream may carry a program's binary output between its messages. */
	return (artifact->is_stream ? refuse_wide_text : refuse_opaque)(*out, artifact->name, err);
}

int artifact_format(enum format *out, struct artifact *artifact, struct trial *trial,
		    struct error *err)
{
	struct slice text;

	if (artifact_text(&text, artifact, trial, err) < 0)
		return -1;
	*out = format_of(artifact->path, text);
	if (*out == FORMAT_NONE)
		*out = artifact->format;
	if (*out == FORMAT_NONE)
		return error_set(
			err, NOWHERE,
			"the format of %s is not known; name it with a 'format' validation",
			artifact->name);
	return 0;
}

static int parse(struct artifact *artifact, struct trial *trial, struct error *err)
{
	struct content *content = ARENA_NEW(trial->arena, struct content);
	enum format format;

	if (artifact_format(&format, artifact, trial, err) < 0)
		return -1;
	/* A helper program reads these, by their path.  It may be what is at fault. */
	const bool is_binary = is_binary_format(format);

	if (content_read(content, format, is_binary ? artifact->path : artifact->name,
			 artifact->text, trial->arena, err) == 0) {
		artifact->content = content;
		return 0;
	}
	if (is_binary && format_of("", artifact->text) == format)
		return -1;
	artifact->is_unreadable = true;
	trial_find(trial, VERDICT_FAIL, "%s", err->message);
	return 0;
}

int artifact_content(const struct content **out, struct artifact *artifact, struct trial *trial,
		     struct error *err)
{
	if (artifact->is_unreadable)
		trial_find(trial, VERDICT_FAIL, "%s could not be parsed", artifact->name);
	else if (!artifact->content && parse(artifact, trial, err) < 0)
		return -1;
	*out = artifact->content;
	return artifact->content != NULL;
}

int artifact_table(const struct table **out, struct artifact *artifact, struct trial *trial,
		   struct error *err)
{
	const struct content *content;
	const int status = artifact_content(&content, artifact, trial, err);

	if (status <= 0)
		return status;
	return content_table(out, content, artifact->name, trial->arena, err) < 0 ? -1 : 1;
}

int artifact_tree(const struct tree **out, struct artifact *artifact, struct trial *trial,
		  struct error *err)
{
	const struct content *content;
	const struct table *table;
	const int status = artifact_content(&content, artifact, trial, err);

	if (status <= 0)
		return status;
	if (content->format == FORMAT_XML)
		return error_set(err, NOWHERE,
				 "%s is XML, which can be compared but has no keys to look up",
				 artifact->name);
	if (is_tree_format(content->format)) {
		*out = content->documents.len ? content->documents.items[0] :
						tree_new(trial->arena, TREE_MAP);
		return 1;
	}
	if (content_table(&table, content, artifact->name, trial->arena, err) < 0)
		return -1;
	*out = table->meta;
	return 1;
}

const struct column *artifact_column(const struct artifact *artifact, const struct table *table,
				     const char *name, struct trial *trial)
{
	const struct column *column = table_find(table, name);
	struct suggestion suggestion = { .typed = name };

	if (column)
		return column;
	for (size_t i = 0; i < table->column_count; i++)
		suggestion_offer(&suggestion, table->columns[i].name);
	trial_find(trial, VERDICT_FAIL, "%s has no column '%s'%s", artifact->name, name,
		   suggestion_text(trial->arena, &suggestion));
	return NULL;
}

const char *artifact_row(struct arena *arena, const struct artifact *artifact,
			 const struct table *table, size_t row)
{
	const struct location at = AT_LINE(artifact->name, table_row_location(table, row).line);

	return arena_printf(arena, "%s: row %zu", location_text(arena, at), row + 1);
}

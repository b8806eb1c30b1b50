# The sources of the library and of each program.

libttkit_a_SOURCES = \
	src/base/alloc.c \
	src/base/alloc.h \
	src/base/arena.c \
	src/base/arena.h \
	src/base/buffer.c \
	src/base/buffer.h \
	src/base/color.c \
	src/base/color.h \
	src/base/error.c \
	src/base/error.h \
	src/base/escape.c \
	src/base/escape.h \
	src/base/file.c \
	src/base/file.h \
	src/base/folder.c \
	src/base/folder.h \
	src/base/hash.c \
	src/base/hash.h \
	src/base/machine.c \
	src/base/machine.h \
	src/base/macros.h \
	src/base/map.c \
	src/base/map.h \
	src/base/path.c \
	src/base/path.h \
	src/base/slice.c \
	src/base/slice.h \
	src/base/string_list.c \
	src/base/string_list.h \
	src/base/suggest.c \
	src/base/suggest.h \
	src/base/utf8.c \
	src/base/utf8.h \
	src/base/vec.c \
	src/base/vec.h \
	src/base/write.c \
	src/base/write.h \
	src/cmd/options.c \
	src/cmd/options.h \
	src/compare/compare.h \
	src/compare/difference.h \
	src/compare/spec.h \
	src/diff/diff.h \
	src/diff/scan.h \
	src/filter/spec.h \
	src/model/case.h \
	src/model/history.h \
	src/model/plan.h \
	src/model/record.h \
	src/model/result.c \
	src/model/result.h \
	src/model/trial.c \
	src/model/trial.h \
	src/process/environment.c \
	src/process/environment.h \
	src/process/process.h \
	src/process/words.c \
	src/process/words.h \
	src/report/difference/write.h \
	src/suite/suite.h \
	src/table/json.h \
	src/table/tree.h \
	src/table/yaml.h \
	src/validate/standard.h

ttfilter_SOURCES =

ttdiff_SOURCES =

ttrun_SOURCES =

ttapprove_SOURCES =

ttcheck_SOURCES =

ttkit_read_SOURCES =

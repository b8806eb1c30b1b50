include src/files.mk
include man/files.mk
include data/files.mk
include tests/files.mk

AM_CPPFLAGS = -include build-config.h -I$(srcdir)/src -I$(srcdir)/tests/unit \
	-DBINDIR='"$(bindir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	$(PCRE2_CFLAGS) $(YAML_CFLAGS) $(JSON_CFLAGS) $(ARCHIVE_CFLAGS) $(XXHASH_CFLAGS) \
	$(DEFLATE_CFLAGS) \
	$(ZLIB_CFLAGS) $(LZMA_CFLAGS) $(ZSTD_CFLAGS) $(EXPAT_CFLAGS) $(LZ4_CFLAGS) \
	$(CFITSIO_CFLAGS) $(HDF5_CFLAGS) $(CMOCKA_CFLAGS)
# Hidden, or our file_read() would take the place of the one inside cfitsio.
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden \
	-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wvla \
	-Wno-missing-field-initializers $(EXTRA_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

noinst_LIBRARIES = libttkit.a
bin_PROGRAMS = ttfilter ttdiff ttrun ttapprove ttcheck
pkglibexec_PROGRAMS = ttkit-read
if HAVE_ARCHIVE
pkglibexec_PROGRAMS += ttkit-unpack
endif
program_libs = libttkit.a $(CORE_LIBS) -lm
LDADD = $(program_libs) $(CMOCKA_LIBS)
ttfilter_LDADD = $(program_libs)
ttdiff_LDADD = $(program_libs)
ttrun_LDADD = $(program_libs)
ttapprove_LDADD = $(program_libs)
ttcheck_LDADD = $(program_libs)
ttkit_read_LDADD = $(program_libs) $(CFITSIO_LIBS) $(HDF5_LIBS)
ttkit_unpack_LDADD = $(program_libs) $(ARCHIVE_LIBS)

EXTRA_DIST = README.md bootstrap dist-bin.sh src/README $(example_files) $(program_tests) $(test_files)

# ttrun --calibrate preloads this into other people's programs, so it never has sanitizers.
preloaddir = $(pkglibexecdir)
preload_DATA = ttkit-rounding.so
preload_files = src/preload/rounding.c src/preload/rounding.h
EXTRA_DIST += $(preload_files)
MOSTLYCLEANFILES = $(preload_DATA)
ttkit-rounding.so: $(preload_files) Makefile
	$(AM_V_CCLD)$(COMPILE) $(LDFLAGS) -fno-sanitize=all -fPIC -shared -o $@ \
		$(srcdir)/src/preload/rounding.c -ldl -lm

# The HTML report's assets are compiled in.
BUILT_SOURCES = report-assets.h
CLEANFILES = report-assets.h
EXTRA_DIST += src/report/html/embed $(report_assets)
report-assets.h: src/report/html/embed $(report_assets) Makefile
	$(AM_V_GEN)(cd $(srcdir) && sh src/report/html/embed $(report_assets)) >$@.tmp && mv $@.tmp $@

cmakedir = $(datadir)/cmake/ttkit
dist_cmake_DATA = data/cmake/ttkit-config.cmake data/cmake/ttkit-ctest.cmake

zshdir = $(datadir)/zsh/site-functions
dist_zsh_DATA = data/completions/_ttkit
bashdir = $(datadir)/bash-completion/completions
EXTRA_DIST += data/completions/ttkit.bash

# Bash seeks a completion under each program's name.  The examples keep their folders, and their
# scripts stay executable.
install-data-local:
	$(MKDIR_P) "$(DESTDIR)$(bashdir)"
	for program in $(bin_PROGRAMS); do \
		$(INSTALL_DATA) $(srcdir)/data/completions/ttkit.bash "$(DESTDIR)$(bashdir)/$$program" \
			|| exit 1; \
	done
	for file in $(example_files); do \
		target="$(DESTDIR)$(pkgdatadir)/$${file#data/}"; \
		$(MKDIR_P) "$${target%/*}" || exit 1; \
		if test -x "$(srcdir)/$$file"; then $(INSTALL_SCRIPT) "$(srcdir)/$$file" "$$target"; \
		else $(INSTALL_DATA) "$(srcdir)/$$file" "$$target"; fi || exit 1; \
	done

uninstall-local:
	for program in $(bin_PROGRAMS); do rm -f "$(DESTDIR)$(bashdir)/$$program"; done
	for file in $(example_files); do rm -f "$(DESTDIR)$(pkgdatadir)/$${file#data/}"; done

check_PROGRAMS = $(unit_tests)
TESTS = $(unit_tests) $(program_tests) \
	tests/conformance/filter.jsonl \
	tests/conformance/verdict.jsonl \
	tests/conformance/reported.jsonl \
	tests/conformance/suites.jsonl \
	tests/conformance/check.jsonl
TEST_EXTENSIONS = .py .jsonl
AM_TESTS_ENVIRONMENT = export TTKIT_BIN="$(abs_builddir)" PYTHONDONTWRITEBYTECODE=1;
PY_LOG_COMPILER = python3 $(srcdir)/tests/e2e/run
JSONL_LOG_COMPILER = python3 $(srcdir)/tests/conformance/run --bin .

bench: all
	python3 $(srcdir)/tests/bench/run --bin . $(BENCH_FLAGS)

dist-bin:
	CC="$(CC)" $(abs_srcdir)/dist-bin.sh $(distdir)-linux-$$(uname -m)

fuzz:
	$(srcdir)/tests/fuzz/run $(FUZZ_TARGETS)

lint_flags = $(DEFS) -I. $(AM_CPPFLAGS) $(AM_CFLAGS)
lint: $(BUILT_SOURCES)
	$(srcdir)/tests/lint/run $(lint_flags)
	$(srcdir)/tests/lint/analyze $(lint_flags)

analyzed: lint
	git -C $(srcdir) diff --exit-code --stat HEAD
	git -C $(srcdir) rev-parse HEAD >$(srcdir)/tests/lint/analyzed

.PHONY: analyzed bench dist-bin fuzz lint

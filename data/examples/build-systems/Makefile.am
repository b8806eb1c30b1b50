# "make check" counts each of ttrun's tests.
bin_PROGRAMS = square

TESTS = golden.suite
TEST_EXTENSIONS = .suite
SUITE_LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/tap-driver.sh
SUITE_LOG_COMPILER = $(SHELL)
AM_TESTS_ENVIRONMENT = export program='$(abs_builddir)/square';
EXTRA_DIST = tests $(TESTS)

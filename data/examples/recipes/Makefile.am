# Automake: each .expected file is a test, which passes if the program prints it for the .in file
# beside it.  "make check AM_EXPECTED_LOG_FLAGS=--approve" stores what the program prints now.
TESTS = square.expected
TEST_EXTENSIONS = .expected
EXPECTED_LOG_COMPILER = $(srcdir)/compare
EXTRA_DIST = compare square square.in $(TESTS)

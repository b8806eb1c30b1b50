"""Input beyond each limit in the manual is refused, within a cap on memory and processor time."""

import json

from harness import BIN, ProgramTest

IS_SANITIZED = b"__asan_init" in (BIN / "ttdiff").read_bytes()
CAPS = "ulimit -t 60" if IS_SANITIZED else "ulimit -t 15; ulimit -d 400000"
MANY = 20000
SUITE = {"config.app": "executable:/bin/true\nfilename_convention_scheme:standard\n",
         "testsuite.app": "t\n", "t/stdout.app": "", "t/stderr.app": ""}


def lines(pattern, count):
    """Repeat PATTERN, in which {0} counts from 0 and {1} from 1."""
    return "".join(pattern.format(index, index + 1) + "\n" for index in range(count))


class LimitTest(ProgramTest):
    def refused(self, command, message, files=None, status=2):
        with self.subTest(command=command[:60], message=message):
            self.write(files or {})
            done = self.call("sh", "-c", f"{CAPS}; {command}", status=status)
            self.assertIn(message, done.stdout + done.stderr)


class Rules(LimitTest):
    def test_regexes(self):
        for regex, message in (("(" * MANY + "a+" + ")" * MANY, "nested more than 200 deep"),
                               ("a{65536}", "number too big"),
                               ("((a{1000}){1000}){1000}", "too large"),
                               ("^(a|aa)+$", "match limit exceeded")):
            self.refused("ttfilter -c config -s s text", message,
                         {"config": f"[run_dependent_text]\ns:{regex}", "text": "a" * 80 + "b\n"})

    def test_tolerance_rules(self):
        self.refused("ttdiff -c config s s", "more than 1000 tolerance rules",
                     {"config": "[tolerance_rules]\n" + lines("s:a{0}{{ABS 1}}", 1001), "s": "1"})

    def test_imports(self):
        self.refused("ttfilter -c c0", "nested more than 100 deep",
                     {f"c{index}": f"import_config_file:c{index + 1}" for index in range(102)})
        self.refused("ttfilter -c c0", "more than 10000 imports",
                     {f"c{index}": f"import_config_file:c{index + 1}\n" * 2 * (index < 60)
                      for index in range(61)})


class Content(LimitTest):
    def test_trees(self):
        for kind, text, message in (
                ("json", "[" * MANY, "nested more than 256 deep"),
                ("yaml", "[" * MANY, "nested more than 256 deep"),
                ("yaml", "- " * MANY, "nested more than 256 deep"),
                ("yaml", "- &a0 1\n" + lines("- &a{1} [*a{0}]", 300), "nested more than 256 deep"),
                ("yaml", "- &a0 1\n" + lines("- &a{1} [*a{0}, *a{0}]", 60), "1000000 nodes")):
            self.refused(f"ttdiff --format {kind} x x", message, {"x": text})

    def test_folders_without_end(self):
        self.refused("ln -s . a/again; ln -s . b/again; ttdiff a b", "leads back to a folder",
                     {"a/x": "", "b/x": ""})


class Suites(LimitTest):
    def setUp(self):
        super().setUp()
        self.write(SUITE)

    def test_the_command_line(self):
        self.refused("ttrun -v " + ".".join(f"v{index}" for index in range(64)), "63 versions")
        self.refused("ttrun -cp 10000", "below 10000")
        self.refused("echo -f $PWD/f >f; ttrun -f $PWD/f", "more than 20 deep")
        self.refused(f"ttrun -k '{'(' * MANY}a'", "more than 200 levels")
        self.refused(f"ttrun -k '{'a or ' * 5001}a'", "more than 5000 operators")

    def test_variables_that_double(self):
        self.refused("ttrun", "grows without end",
                     {"environment": "A0:x\n" + lines("A{1}:$A{0}$A{0}", 60)})

    def test_a_suite_that_holds_itself(self):
        self.refused("ln -s . a; ln -s . b; ttrun", "holds itself", {"testsuite.app": "a\nb\n"})

    def test_a_test_outside_its_suite(self):
        self.refused("echo $PWD/other >>testsuite.app; ttrun", "pass   other/a.check",
                     {"other/a.check": "@Command 'true';"})

    def test_settings(self):
        for text, message in ((f"[run]\nexclude = {'a' * 1000}", "longer than 1000 bytes"),
                              (f"[{'a' * 1001}]", "longer than 1000 bytes"),
                              (lines("[target.t{0}]", MANY), "more than 10000 lines")):
            self.refused("ttrun", message, {"ttkit.ini": text})


class CheckFiles(LimitTest):
    def test_columns_and_formulas(self):
        self.write({"d": "1 2\n"})
        self.refused("ttrun", "from 1 to 1000000", {"a.check": "@Test 'd' 'd' 1000001;"})
        for formula, message in (("(" * MANY + "$1", "more than 200 levels"),
                                 ("-" * MANY + "$1", "more than 200 levels"),
                                 ("$1>0?1:" * MANY + "1", "more than 200 levels"),
                                 ("$1" + "**1" * MANY, "more than 5000 operators")):
            self.refused("ttrun", message, {"a.check": f"@Test 'd' 'd' '{formula}';"}, status=None)

    def test_a_line_of_data(self):
        self.refused("ttrun", "longer than 64 MB",
                     {"a.check": "@Test '/dev/zero' 'd' 1;", "d": "1\n"}, status=None)

    def test_substitutions(self):
        self.refused("ttrun", "16 MB", {
            "a.check": f"@Command '{'@a@ ' * 1000}';",
            "tfel-check.config": f"substitutions: {{'a': '{'x' * MANY}'}};"})


class Workflows(LimitTest):
    def entries(self, *entries):
        return {"a.yml": "applications:\n" + "".join(
            f"- {json.dumps({'command': 'true', 'test_name': 'a', **entry})}\n"
            for entry in entries)}

    def test_the_number_of_cases(self):
        self.refused("ttrun", "100000",
                     self.entries({"matrix": {f"k{index}": [1, 2] for index in range(70)}}))
        matrix = {f"k{index}": list(range(10)) for index in range(5)}
        self.refused("ttrun", "more than 1000000 cases", self.entries(*[{"matrix": matrix}] * 11))

    def test_assertions(self):
        self.refused("ttrun", "more than 200 levels",
                     self.entries({"assert": ["not " * MANY + "1 < 2"]}))

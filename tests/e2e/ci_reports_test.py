"""The reports for CI services and build systems: Markdown, annotations, JUnit classes and TAP."""

import xml.etree.ElementTree as ElementTree

from scripts import ScriptSuiteTest

OK = "echo ok"
WORKFLOW = """\
applications:
- {test_name: heat, matrix: {n: [a/b]}, command: "echo ${n}"}
- {test_name: later, command: "true", skip_integration_test: not yet}
- {test_name: known, command: "false", xfail: a bug}
"""


class CiReportsTest(ScriptSuiteTest):
    def test_markdown_keeps_output_as_text(self):
        self.suite({"a`@b": "echo '```'; echo '<b>'", "c": OK})
        self.call("ttrun", "--markdown", "out.md", status=1)
        text = self.read("out.md")
        self.assertTrue(text.startswith("<!-- ttrun -->\n## 1 passed, 1 failed\n\n"
                                        "**fail** `` app:a`@b ``: `stdout differs`\n\n````diff\n"),
                        text)
        self.assertIn("\n-ok\n+```\n+<b>\n", text)
        self.assertTrue(text.endswith("\n````\n"))

    def test_markdown_says_that_a_run_did_not_start(self):
        self.assertEqual(self.call("ttrun", "--markdown", "-", status=2).stdout,
                         "<!-- ttrun -->\n## Incomplete run: 0 passed, 0 failed\n\n"
                         f"`not all tests could be loaded: {self.folder}: found no test`\n")

    def test_many_failures_fit_into_a_comment_and_ten_annotations(self):
        self.suite({f"{'t' * 200}{n}": f"seq -f {n}x%0150g 40" for n in range(120)})
        done = self.call("ttrun", "--markdown", "out.md", "--annotations", status=1)
        text = self.read("out.md")
        self.assertLess(len(text.encode()), 65000)
        self.assertTrue(text.endswith(f"Not listed: {120 - text.count('**fail**')} more tests.\n"))
        errors = [line for line in done.stdout.splitlines() if line.startswith("::")]
        self.assertEqual(errors[9:], ["::error title=More failures::111 more tests did not pass; "
                                      "the log lists them"])

    def test_annotations_name_the_file_from_the_workspace(self):
        self.suite({"a,b": "echo 100%"}, folder="tests")
        self.write({"tests/ttkit.ini": "", "tests/x/a.check": '\n@Command "false";\n'})
        shown = self.call("ttrun", "--annotations", cwd="tests", status=1,
                          env={"GITHUB_WORKSPACE": str(self.folder)}).stdout
        first, second = [line for line in shown.splitlines() if line.startswith("::")]
        self.assertRegex(first, "^::error title=app%3Aa%2Cb,file=tests/a%2Cb/stdout.app::"
                                "stdout differs%0A.*%0A-ok%0A[+]100%25%0A")
        self.assertRegex(second, "^::error title=x/a.check,file=tests/x/a.check,line=2::")

    def test_junit_classes_group_by_suite(self):
        self.suite({"a": OK})
        self.write({"t.yml": WORKFLOW, "x/y/a.check": '@Command "true";\n'})
        report = ElementTree.fromstring(self.call("ttrun", "--junit", "-").stdout)
        self.assertEqual(sorted(case.get("classname") for case in report),
                         ["app", "heat", "workflow", "workflow", "x.y"])

    def test_tap_has_standard_output_to_itself(self):
        self.suite({"a": OK})
        self.write({"t.yml": WORKFLOW, "b # TODO.check": '@Command "false";\n'})
        lines = self.call("ttrun", "--tap", "--stream", status=1).stdout.splitlines()
        self.assertEqual([line.split(" # ")[0] for line in lines if not line.startswith("# ")],
                         ["1..5", "ok 1 - app:a", r"not ok 2 - b \x23 TODO.check",
                          "ok 3 - heat[n=a/b]", "ok 4 - later", "not ok 5 - known"])
        self.assertRegex(lines[-2], " # SKIP .*not yet")
        self.assertRegex(lines[-1], " # TODO .*a bug")

    def test_tap_fails_if_the_run_cannot_start(self):
        self.assertEqual(self.call("ttrun", "--tap", status=2).stdout,
                         "1..1\n# ttrun\nnot ok 1 - (tests that were not loaded)\n"
                         f"# {self.folder}: found no test\n")

    def test_two_reports_cannot_share_standard_output(self):
        self.suite({"a": OK})
        self.assertEqual(self.call("ttrun", "--tap", "--json", "-", status=2).stderr,
                         "ttrun: --json and --tap cannot share standard output\n")

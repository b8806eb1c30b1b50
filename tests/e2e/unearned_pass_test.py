"""Old files, links and changed settings earn no pass, and no log is written through a link."""

import os

from harness import ProgramTest

CHECK = '@Command "{}";\n@TestType Absolute;\n@Precision 1e-9;\n@Test "a.res" "a.ref" 1;\n'


class OldFilesInAFolder(ProgramTest):
    def suite(self, lines, script):
        self.write({"ttkit.ini": f"[tests.t]\neach = *.in\nrun = ./go {{name}}\n{lines}\n",
                    "go": f"#!/bin/sh\nmkdir -p out\n{script}\n", "a.in": "", "out/x": "1\n",
                    "out/y": "2\n", "a.ref/x": "1\n", "a.ref/y": "2\n"})

    def test_each_must_be_written_again(self):
        lines = "inputs = out\ncompare = out={name}.ref"
        self.suite(lines, "echo 1 > out/x")
        self.assertIn("out/y was there at the start, and the program did not write it",
                      self.call("ttrun", status=1).stdout)
        self.call("ttrun", "--recheck", status=1)
        self.suite(lines, "echo 1 > out/x; echo 2 > out/y")
        self.call("ttrun")

    def test_only_those_that_a_continued_test_wrote_may_stay(self):
        lines = ("compare = out={name}.ref\n[override.first]\nmatch = b\ninputs = out\n"
                 "compare = stdout={name}.txt\n[override.second]\nmatch = a\ncontinues = b")
        self.write({"b.in": "", "b.txt": ""})
        self.suite(lines, "test $1 = b || echo 1 > out/x")
        self.assertEqual(self.ttrun(status=1).results, {"t:a": "fail", "t:b": "pass"})
        self.suite(lines, "if test $1 = b; then echo 2 > out/y; else echo 1 > out/x; fi")
        self.call("ttrun")


class Recheck(ProgramTest):
    def needs_a_run(self, script, before, after):
        start = "[tests.t]\neach = *.in\nrun = ./go\n"
        for options in [[], ["--keep"]]:
            with self.subTest(options):
                self.write({"ttkit.ini": start + before, "go": f"#!/bin/sh\n{script}\n",
                            "a.in": "", "a.expected": ""})
                self.call("ttrun", *options)
                self.call("ttrun", "--recheck")
                self.write({"ttkit.ini": start + after})
                done = self.call("ttrun", "--recheck", status=2)
                self.assertRegex(done.stdout + done.stderr,
                                 "its checks have changed|needs the program has changed")

    def test_a_removed_skip_status(self):
        self.write({"b.in": "", "b.expected": ""})
        self.needs_a_run("test -f b.in || exit 77", "skip_status = 77\n", "")

    def test_a_skip_holds_for_the_test_that_continues(self):
        self.write({"ttkit.ini": "[tests.t]\neach = *.in\nrun = test {name} = c\nskip_status = 1\n"
                                 "[override.o]\nmatch = b\ncontinues = a\n",
                    **{name + end: "" for name in "abc" for end in [".in", ".expected"]}})
        self.assertEqual(self.ttrun().results, {"t:a": "skip", "t:b": "skip", "t:c": "pass"})
        self.call("ttrun", "--recheck")

    def test_a_new_merge_stderr(self):
        self.needs_a_run("echo noise >&2", "", "merge_stderr = yes\n")


class Links(ProgramTest):
    def test_results_that_are_a_link_to_the_reference(self):
        self.write({"a.check": CHECK.format("ln -sf a.ref a.res"), "a.ref": "1\n"})
        done = self.ttrun(status=2)
        self.assertEqual(done.results, {"a.check": "broken"})
        self.assertIn("'a.res' and its reference 'a.ref' are links to one file", done.stdout)
        self.call("ttrun", "--recheck", status=2)
        (self.folder / "a.res").unlink()
        self.assertNotEqual(self.call("ttcheck", status=None).returncode, 0)

    def test_no_log_is_written_through_a_link(self):
        self.write({"a.check": CHECK.format("cp a.ref a.res"), "a.ref": "1\n", "notes": "mine\n"})
        for name in ["a.checklog", "TEST-a.xml", "a-Exec-1.out", "tfel-check.log"]:
            for link in [os.symlink, os.link]:
                with self.subTest(name=name, link=link.__name__):
                    (self.folder / name).unlink(missing_ok=True)
                    link(self.folder / "notes", self.folder / name)
                    self.call("ttcheck")
                    self.assertEqual(self.read("notes"), "mine\n")
                    self.assertNotEqual(self.read(name), "mine\n")

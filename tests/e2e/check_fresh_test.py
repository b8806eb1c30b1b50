"""A .check file passes only on results that this run's commands wrote, and ended well with."""

from harness import ProgramTest

TABLE = "t force\n0 0\n1 2.5\n"
STALE = "Compare-1: no command wrote 'beam.res' in this run, so it holds the results of an " \
    "earlier one"


class FreshTest(ProgramTest):
    def verdict(self, script, test="@Test 'beam.res' 'beam.ref' 'force';", options=""):
        """The result and the summary under ttrun, once ttcheck has been seen to agree."""
        self.write({"solve": f"#!/bin/sh\nulimit -c 0\n{script}\n", "data": TABLE,
                    "beam.ref": TABLE, "beam.check": f"@Command './solve' {options};\n{test}\n"})
        row = self.ttrun(status=None).rows["beam.check"]
        status = self.call("ttcheck", "--discard-commands-failure=true", status=None).returncode
        self.assertEqual(status == 0, row["result"] == "pass")
        return row["result"], row.get("summary")

    def test_old_results_never_pass_and_are_not_deleted(self):
        for test in "@Test 'beam.res' 'beam.ref' 2;", "@Test 'beam.ref' 'beam.res' 2;":
            for _ in range(2):
                self.assertEqual(self.verdict("cp data beam.res", test), ("pass", None))
            for script in "echo cannot open the mesh", "chmod g+w beam.res":
                self.assertEqual(self.verdict(script, test), ("fail", STALE))
            self.assertEqual(self.read("beam.res"), TABLE)

    def test_a_file_that_is_cleaned_up_is_no_stored_reference(self):
        for pair in "'beam.res' 'other.res'", "'other.res' 'beam.res'":
            self.write({"beam.res": TABLE})
            test = f"@CleanFiles {{'beam.res'}}; @Test {pair} 2;"
            self.assertEqual(self.verdict("cp data other.res", test), ("fail", STALE))

    def test_two_runs_of_one_file_take_turns(self):
        self.write({"solve": "#!/bin/sh\nmkdir busy || touch overlapped\nsleep 0.3\n"
                             "cp data beam.res; rmdir busy\n", "data": TABLE, "beam.ref": TABLE,
                    "beam.check": "@Command './solve';\n@Test 'beam.res' 'beam.ref' 2;\n"})
        self.call("sh", "-ec", "ttrun & ttcheck; wait $!")
        self.assertFalse((self.folder / "overlapped").exists())

    def test_without_a_command_what_is_there_is_compared(self):
        self.write({"a.res": TABLE, "a.ref": TABLE, "a.check": "@Test 'a.res' 'a.ref';"})
        self.call("ttcheck")

    def test_only_a_plain_exit_is_forgiven(self):
        self.assertEqual(self.verdict("cp data beam.res; exit 3"), (
            "pass", "warning: Exec-1 failed, but is forgiven since the comparisons pass"))
        for ending in "kill -SEGV $$", "sh -c 'kill -SEGV $$'", "./absent":
            with self.subTest(ending):
                result, summary = self.verdict(f"cp data beam.res; {ending}")
                self.assertEqual(result, "fail")
                self.assertRegex(summary, "^Exec-1: the command .*(SIGSEGV|status 127)")

    def test_shall_fail_takes_an_abort_but_no_other_crash(self):
        for script, result in (("exit 1", "pass"), ("kill -ABRT $$", "pass"),
                               ("kill -SEGV $$", "fail"), ("./absent", "fail")):
            self.assertEqual(self.verdict(script, "", "{shall_fail: true}")[0], result)

    def test_a_command_may_not_write_its_reference(self):
        both = "echo 0 9 >beam.res; cp beam.res "
        self.assertEqual(self.verdict(both + "beam.ref", "@Test 'beam.res' 'beam.ref' 2;"), (
            "broken", "the standard beam.ref changed while the test ran, so it proves nothing"))
        self.write({"wanted": "0 1\n", "solve": f"#!/bin/sh\n{both} wanted",
                    "beam.check": "@Command './solve'; @Test 'beam.res' 'wanted' 2;"})
        self.assertEqual(self.ttrun(status=2).rows["beam.check"]["summary"],
                         "Compare-1: a command changed the reference 'wanted', so it proves "
                         "nothing; if the test is meant to write it, list it in @CleanFiles")
        self.assertEqual(self.verdict(both + "made.ref", "@Test 'beam.res' 'made.ref' 2;"
                                      "@CleanFiles {'made.ref'};"), ("pass", None))

    def test_mistakes_in_the_file(self):
        self.write({"r": "0 1e-12\n", "s": "0 -7e-9\n"})
        idle = "applies to nothing, since no @Test follows; put it above the @Test that it is for"
        shell = ("would be one of its arguments; write a @Command for each program, or put them in "
                 "a script")
        for text, result, summary in [
                ("@Test 'r' 's' 2;\n@TestType Relative;", "broken",
                 f"a.check:2:1: @TestType {idle}"),
                ("@Precision 1; @Test 'r' 's' 2; @Precision 0;", "pass",
                 f"warning: @Precision {idle}"),
                ("@Precision 1 1e-20; @Test 'r' 's' 2;", "pass", "warning: the second precision "
                 "applies to nothing: only RelativeAndAbsolute and Mixed use it"),
                *((f"@Command 'echo a {word} b';", "broken",
                   f"a.check:1:1: no shell sees this command, so '{word}' {shell}")
                  for word in ("&&", "|", ">out", "x;"))]:
            with self.subTest(text):
                self.write({"a.check": text})
                row = self.ttrun(status=None).rows["a.check"]
                self.assertEqual((row["result"], row.get("summary")), (result, summary))

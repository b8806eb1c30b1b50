"""What ttapprove and --recheck do with the results of a .check file."""

from harness import ProgramTest

OLD, NEW = "t u v\n0 1.5 7\n1 2.5 8\n", "t u v\n0 1.5 7\n1 3.5 8\n"


class ApprovalTest(ProgramTest):
    def fail_with(self, test, new=NEW, **files):
        self.write({"a.ref": OLD, "new": new, **files,
                    "a.check": f"@Command 'cp new a.res';\n{test}\n"})
        return self.ttrun(status=1)

    def test_the_reference_is_replaced_whichever_is_named_first(self):
        for test in ("@Test 'a.res' 'a.ref' 2;", "@Test 'a.ref' 'a.res' 'u' 'v';",
                     "@Test 'a.res' 'a.ref' '2*$2';", "@Test 'a.res' 'a.ref';",
                     "@Interpolation Linear using 't'; @Test 'a.res' 'a.ref' 'u';",
                     "@TestType Area interpolation Linear using 1; @Test 'a.res' 'a.ref' 2;"):
            with self.subTest(test):
                self.fail_with(test)
                self.write({"a.res": "what a later run left\n"})
                self.assertIn("3.5", self.call("ttapprove", status=None).stdout)
                self.call("ttapprove", "--all")
                self.assertEqual(self.read("a.ref"), NEW)
                self.ttrun(status=0)

    def test_a_missing_reference_is_made(self):
        self.fail_with("@Test 'a.res' 'first.ref' 2;")
        self.call("ttapprove", "--all")
        self.assertEqual(self.read("first.ref"), NEW)

    def test_nothing_is_lost(self):
        for test, new, cause in [
                ("@Test 'a.res' 'a.ref' 'u';", "t u\n0 1.5\n1 3.5\n", "would lose columns"),
                ("@Test {'a.res': 2} {'a.ref': 3};", NEW,
                 "is compared by other columns than its own"),
                ("@Command 'cp new b.res'; @Test 'a.res' 'a.ref' 2; @Test 'b.res' 'a.ref' 3;", NEW,
                 "is compared with other results too")]:
            with self.subTest(test):
                self.fail_with(test, new)
                done = self.call("ttapprove", "--all", status=None)
                self.assertIn(f"a.res cannot be approved: a.ref {cause}; edit it by hand",
                              done.stdout + done.stderr)
                self.assertEqual(self.read("a.ref"), OLD)

    def test_old_results_are_never_approved(self):
        self.fail_with("@Test 'old.res' 'a.ref' 2;", **{"old.res": NEW})
        self.call("ttapprove", "--all", status=None)
        self.assertEqual(self.read("a.ref"), OLD)

    def test_a_recheck_judges_the_kept_results_by_today_s_file(self):
        tests = "@Command 'cp new b.res'; @Test 'a.res' 'a.ref' 2; @Test 'a.res' 'b.res' 2;"
        self.fail_with(tests)
        self.write({"a.res": OLD})
        self.ttrun("--recheck", status=1)
        for more, status in ("", 0), ("@Test 'new' 'a.ref' 2;", 1):
            self.write({"a.check": f"@Command 'cp new a.res'; @Precision 2; {tests} {more}"})
            self.ttrun("--recheck", status=status)

    def test_advice_lets_no_count_change(self):
        test = "@Test 'a.res' 'a.ref' 2;"
        self.write({"a.ref": "0 5000000000\n1 2.5\n", "a.res": "0 5000000000\n1 2.50000001\n",
                    "a.check": "@Precision 1e-20;" + test})
        self.assertIn("\n      @Precision 2e-8;\n", self.ttrun(status=1).stdout)
        self.assertIn("\n@Precision 0 1e-7;\n// These hold for any later @Test too",
                      self.call("ttrun", "--learn", "--from-standards").stdout)

    def test_advice_keeps_the_precision_in_force(self):
        for settings, value, lines in [
                ("@TestType Relative; @Precision 1e-12;", "2.5000000001", "@Precision 8e-11;"),
                ("@Precision 1e-20;", "2.5000000001",
                 "@TestType RelativeAndAbsolute; @Precision 8e-11 1e-20;")]:
            with self.subTest(settings):
                test = "@Test 'a.res' 'a.ref' 2;"
                shown = self.fail_with(settings + test, OLD.replace("2.5", value)).stdout
                self.assertIn("it passes with these lines above the @Test at a.check:2:\n"
                              "      // the tolerance is twice the largest error, rounded up\n"
                              f"      {lines}\n      // and below it, for any later @Test: "
                              "@TestType ", shown)
                self.assertIn(f" {settings}\n", shown)
                self.write({"a.check": f"@Command 'cp new a.res'; {settings} {lines} {test}"})
                self.ttrun(status=0)

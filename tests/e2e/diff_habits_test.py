"""What people try because diff takes it gets a useful answer."""

from harness import ProgramTest


class Habits(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write({"a": "1\n", "b": "", "d1/x": "r1\nr2\n", "d2/x": "r2\nr1\n"})

    def refusal(self, *arguments):
        return self.call("ttdiff", *arguments, status=2).stderr.splitlines()[0]

    def test_u(self):
        for arguments, taken in (("-u a b", "a"), ("-ur d1 d2", "r"), ("-qurN d1 d2", "rN")):
            self.assertEqual(self.refusal(*arguments.split()),
                             f"ttdiff: -u took '{taken}' as a rule for unordered lines; the diff "
                             "is always unified, so leave -u out, or write --unordered for that "
                             "rule")
        self.call("ttdiff", "-u", "r", "d1", "d2")
        self.call("ttdiff", "-u", "a", "b", "b")
        self.call("ttdiff", "--unordered", "a", "b")

    def test_r(self):
        for arguments, taken in (("-r d1 d2", "d1"), ("-ru d1 d2", "u"), ("-rq d1 d2", "q")):
            self.assertEqual(self.refusal(*arguments.split()),
                             f"ttdiff: -r took '{taken}' as a relative tolerance; directories are "
                             "always compared recursively, so leave -r out")

    def test_a_device_that_never_ends(self):
        for arguments in ("a", "/dev/zero"), ("-c", "/dev/zero", "a", "b"):
            self.assertEqual(self.refusal(*arguments),
                             "ttdiff: /dev/zero: is a device that may never end, not a file")
        self.call("ttdiff", "b", "/dev/null")

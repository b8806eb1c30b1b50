"""What the command lines of all programs share."""

from harness import ProgramTest

PROGRAMS = ("ttfilter", "ttdiff", "ttrun", "ttapprove", "ttcheck")


class OptionsTest(ProgramTest):
    def test_each_program_knows_its_name(self):
        for program in PROGRAMS:
            self.assertRegex(self.call(program, "--version").stdout, rf"^{program} \(ttkit\) \d")
            self.assertIn(program, self.call(program, "--help").stdout.splitlines()[0])
            self.assertNotIn("::", self.call(program, "--help-all").stdout)

    def test_bad_usage_is_trouble_and_says_why(self):
        self.write({"a": "1\n"})
        for command, complaint in [
                ("ttdiff --aprove a a", "unknown option '--aprove'; did you mean '--approve'?"),
                ("ttdiff -Z a a", "unknown option '-Z'"),
                ("ttdiff --approve=no a a", "--approve takes no value"),
                ("ttdiff a a --abs", "--abs needs a value"),
                ("ttdiff a --run", "--run needs COMMAND..."),
                ("ttdiff --status 256 a --run true", "--status needs a number from 0 to 255"),
                ("ttfilter --color=red a", "--color is auto, always or never, not 'red'"),
                ("ttrun --shard 3/2", "--shard needs I/N, with I from 1 to N, not '3/2'"),
                ("ttrun --accept-changes", "--accept-changes and --report go with --against"),
                ("ttrun --merge", "--merge needs the folders of the runs"),
                ("ttrun --init app", "--init and --add end with --run COMMAND..."),
                ("ttrun --run true", "--run goes with --init or --add"),
                ("ttapprove --all --change 1234", "--all and --change exclude each other"),
                ("ttapprove --patch p --dry-run", "--patch and --dry-run exclude each other")]:
            with self.subTest(command):
                done = self.call(*command.split(), status=2)
                self.assertEqual(done.stderr.splitlines()[0], f"{command.split()[0]}: {complaint}")
                self.assertEqual(done.stdout, "")

    def test_an_unknown_option_gets_a_suggestion_only_if_it_is_likely(self):
        for option, complaint in [
                ("--gdb", "unknown option '--gdb'; did you mean '--debug'?"),
                ("--xml", "unknown option '--xml'; did you mean '--junit'?"),
                ("--jbos", "unknown option '--jbos'; did you mean '--jobs'?"),
                ("--zed", "unknown option '--zed'"),
                ("--fail", "'--fail' could be --failed, --fail-fast or --fails-on")]:
            self.assertEqual(self.call("ttrun", option, status=2).stderr.splitlines()[0],
                             f"ttrun: {complaint}")

    def test_help_is_short_and_help_all_is_whole(self):
        short, whole = (self.call("ttrun", option).stdout for option in ("--help", "--help-all"))
        self.assertLess(len(short.splitlines()), 56)
        for rare in "--partition", "Case lists:", "-keeptmp":
            self.assertNotIn(rare, short)
            self.assertIn(rare, whole)

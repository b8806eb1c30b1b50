"""ttrun --init and --add."""

from harness import ProgramTest

SOLVER = "#!/bin/sh\nprintf '<%s>\\n' \"$@\"\n"


class Starting(ProgramTest):
    def test_a_new_suite_passes_until_the_program_changes_and_can_be_moved(self):
        self.write({"build/solver": SOLVER})
        words = ["a b", "$HOME", "it's", "#x", "", "-t"]
        done = self.call("ttrun", "--init", "calc", "--run", "build/solver", *words)
        self.assertIn("first/stdout.calc", done.stdout)
        self.assertEqual(self.read("first/stdout.calc"), "".join(f"<{word}>\n" for word in words))
        self.folder = self.folder.rename(self.home / "moved elsewhere")
        self.assertEqual(self.ttrun().results, {"calc:first": "pass"})
        self.write({"build/solver": SOLVER + "echo more\n"})
        self.assertEqual(self.ttrun(status=1).results, {"calc:first": "fail"})

    def test_a_script_is_run_where_it_is(self):
        self.write({"solve.sh": '. "${0%/*}/part"\n', "part": "echo 1\n"})
        self.call("ttrun", "--init", "calc", "--run", "sh", "solve.sh")
        self.assertEqual(self.read("first/stdout.calc"), "1\n")
        self.write({"part": "echo 2\n"})
        self.ttrun(status=1)

    def test_the_hash_bang_line_outranks_the_suffix(self):
        self.write({"solve.py": SOLVER})
        self.call("ttrun", "--init", "calc", "--run", "./solve.py", "x")
        self.assertEqual(self.read("first/stdout.calc"), "<x>\n")

    def test_input_and_named_files_reach_the_sandbox(self):
        self.write({"data/in.txt": "file\n",
                    "solver": '#!/bin/sh\ncat - "${1#*=}"; : > "${1#*=}"; : > out.csv; exit 3\n'})
        done = self.call("ttrun", "--init", "calc", "--run", "./solver", "--in=data/in.txt",
                         stdin="piped\n")
        self.assertEqual(self.read("first/stdout.calc"), "piped\nfile\n")
        self.assertEqual(self.read("data/in.txt"), "file\n")
        self.assertRegex(done.stdout, r"did not exit with status 0(.|\n)*also holds out\.csv")
        self.ttrun()

    def test_the_run_that_makes_the_standards_is_no_failure(self):
        self.call("ttrun", "--init", "calc", "--run", "echo", "1")
        self.assertEqual(self.ttrun("--failed").results, {})

    def test_a_pipe_that_nobody_writes_to_is_not_waited_for(self):
        done = self.call("sh", "-c", "mkfifo idle; ttrun --init calc --run cat <>idle")
        self.assertIn("nothing came on standard input", done.stderr)
        self.assertEqual(self.read("first/stdout.calc"), "")

    def test_added_tests_run_just_what_was_typed(self):
        self.write({"solver.py": SOLVER, "config.app": "executable:$TEXTTEST_ROOT/solver.py\n"
                    "interpreter:sh\n", "options.app": "--shared\n", "testsuite.app": "# mine"})
        self.call("ttrun", "--add", "deep/er/one", "--run", "sh", "solver.py", "1")
        self.call("ttrun", "--add", "deep/two", "--run", "echo", "2")
        self.assertEqual([self.read("deep/er/one/output.app"), self.read("deep/two/output.app")],
                         ["<1>\n", "2\n"])
        self.assertFalse((self.folder / "deep/er/one/config.app").exists())
        self.assertEqual(self.read("testsuite.app"), "# mine\ndeep\n")
        self.assertEqual(self.ttrun().results, {"app:deep/er/one": "pass", "app:deep/two": "pass"})

    def test_mistakes_change_nothing(self):
        self.assertIn("--init", self.call("ttrun", "--add", "t", "--run", "true", status=2).stderr)
        self.call("ttrun", "--init", "one", "--run", "true")
        self.call("ttrun", "--init", "two", "--run", "true")
        before = {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}
        for arguments, message in [
                ("--init one --run true", "exists already"),
                ("--init a.b --run true", "cannot name an application"),
                ("--init three --run ./absent", "no program './absent'"),
                ("--add t --run true", "with -a: one or two"),
                ("-a one --add first --run true", "exists already"),
                ("-a one --add first/inner --run true", "not a suite"),
                ("-a one --add ../out --run true", "cannot be the name"),
                ("-a one --add #t --run true", "cannot list")]:
            with self.subTest(arguments):
                self.assertIn(message, self.call("ttrun", *arguments.split(), status=2).stderr)
        self.assertEqual({path: path.is_file() and path.read_bytes()
                          for path in self.folder.rglob("*")}, before)

"""ttrun --init and --add."""

import re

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
        self.assertRegex(done.stdout,
                         r"did not exit with status 0(.|\n)*out\.csv is compared as out_csv")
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

    def test_written_files_are_tested_and_shown(self):
        program = ('#!/bin/sh\necho sum,1 >"$2"; mkdir d; echo 2 >"d/[a] \\$HOME"\n'
                   "echo 3 >options; : >part$$; : >.cache\n")
        self.write({"prog": program, "result.csv": "sum,1\n"})
        shown = self.call("ttrun", "--init", "app", "--run", "./prog", "-o", "result.csv").stdout
        self.assertIn("first/result_csv.app:\n\tsum,1\n", shown)
        self.assertRegex(shown, r"\npart\d+ is not compared, since the second run did not write it")
        self.assertEqual(self.read("first/config.app").partition("[collate_file]\n")[2],
                         "d__a___HOME_file:d/[[]a] $$HOME\noptions_file:options\n"
                         "result_csv:result.csv\n")
        self.ttrun()
        for old, new in ("sum,1", "sum,2"), ('>"$2"', ">&-"), ("echo 2", "echo 4"):
            self.write({"prog": program.replace(old, new)})
            self.ttrun(status=1)

    def test_what_the_application_collates_is_not_collated_again(self):
        self.write({"config.app": "executable:/bin/sh\n[collate_file]\ntable:*.csv\n",
                    "testsuite.app": ""})
        self.call("ttrun", "--add", "t", "--run", "/bin/sh", "-c", "echo 1 >a.csv")
        self.assertEqual(self.read("t/table.app"), "1\n")
        self.assertFalse((self.folder / "t/config.app").exists())

    def test_inputs_and_variables(self):
        self.write({"data/mesh": "cells\n", "prog": '#!/bin/sh\ncat mesh; echo "$MODE"\n'})
        self.call("ttrun", "--init", "app", "--input", "data/mesh", "--env", "MODE=a:$b=c",
                  "--run", "./prog")
        self.assertEqual(self.read("first/stdout.app"), "cells\na:$b=c\n")
        self.write({"data/mesh": "other\n"})
        self.ttrun(status=1)

    def test_an_untouched_input_that_is_named_like_a_result_is_none(self):
        self.write({"sum.calc": "1 + 2\n"})
        self.call("ttrun", "--init", "calc", "--run", "head", "-n1", "sum.calc")
        self.write({"sum.calc": "1 + 2\n# a remark\n"})
        self.ttrun()

    def test_stored_input_is_shown(self):
        self.assertIn("add '</dev/null'.\nfirst/stdin.app:\n\tb\n\tc\n",
                      self.call("ttrun", "--init", "app", "--run", "true", stdin="b\nc\n").stdout)

    def test_the_offered_rules_pass_what_varies(self):
        self.write({"prog": '#!/bin/sh\necho "started at $(date +%T)" >log\n'
                            'echo "process id $$"\n'})
        shown = self.call("ttrun", "--init", "app", "--run", "./prog").stdout
        offers = re.findall(r"at the end of config\.app:\n((?:[#[].*\n|\w+:.*\n)+)", shown)
        self.assertEqual(len(offers), 2, shown)
        self.ttrun(status=1)
        self.write({"config.app": self.read("config.app") + "".join(offers)})
        self.ttrun()

    def test_a_stored_path_of_the_program_is_named_with_a_rule(self):
        self.write({"prog": '#!/bin/sh\necho "usage: $0 FILE"\n', "tests/.keep": ""})
        shown = self.call("ttrun", "--init", "app", "--run", "../prog", cwd="tests").stdout
        rule = re.search(r"stdout\.app holds the absolute path .*another clone.*\n(.*\n)", shown)[1]
        self.write({"tests/config.app":
                    f"{self.read('tests/config.app')}[run_dependent_text]\n{rule}"})
        self.folder = self.folder.rename(self.home / "clone")
        self.ttrun(cwd="tests")

    def test_mistakes_change_nothing(self):
        self.assertIn("--init", self.call("ttrun", "--add", "t", "--run", "true", status=2).stderr)
        self.call("ttrun", "--init", "one", "--run", "true")
        self.call("ttrun", "--init", "two", "--run", "true")
        before = {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}
        for arguments, message in [
                ("--init one --run true", "exists already"),
                ("--init a.b --run true", "cannot name an application"),
                ("--init three --run ./absent", "no program './absent'"),
                ("--init three --input absent --run true", "no file or folder 'absent'"),
                ("--init three --input . --run true", "this folder holds the suite"),
                ("--init three --env A --run true", "--env needs NAME=VALUE"),
                ("--add t --run true", "with -a: one or two"),
                ("-a one --add first --run true", "exists already"),
                ("-a one --add first/inner --run true", "not a suite"),
                ("-a one --add ../out --run true", "cannot be the name"),
                ("-a one --add #t --run true", "cannot list")]:
            with self.subTest(arguments):
                self.assertIn(message, self.call("ttrun", *arguments.split(), status=2).stderr)
        self.assertEqual({path: path.is_file() and path.read_bytes()
                          for path in self.folder.rglob("*")}, before)

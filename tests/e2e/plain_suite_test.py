"""Plain suites: a folder of inputs and expected files."""

import gzip
import random
import re
import shutil

from harness import ProgramTest

LISTING = "#!/bin/sh\nfind . -type f ! -name '.ttkit-*' ! -name \"$1\" | LC_ALL=C sort\n"


class PlainTest(ProgramTest):
    def suite(self, lines, files=None, each="*.in"):
        self.write({"ttkit.ini": f"[tests.t]\neach = {each}\n{lines}\n", **(files or {})})

    def summaries(self, *arguments, status):
        return {name: (row["result"], row.get("summary"))
                for name, row in self.ttrun(*arguments, status=status).rows.items()}


class Finding(PlainTest):
    def test_globs(self):
        self.write(dict.fromkeys(["a.in", "B.IN", ".h.in", "x/b.c.in", "x/y/c.in", ".git/d.in"],
                                 ""))
        (self.folder / "x/loop").symlink_to("..")
        for each, found in [("*.in", "B a"), ("*.[i]n", "a"), ("x/*.in", "x/b.c"),
                            ("**.in", "B a x/b.c x/y/c"), ("x/**/*.in", "x/b.c x/y/c"),
                            ("x**c.in", "x/b.c x/y/c"), ("./a.in, a.*", "a"), ("*/", "x")]:
            with self.subTest(each):
                self.suite("run = true", each=each)
                self.assertEqual(self.list_ids(), [f"t:{name}" for name in found.split()])

    def test_each_and_match_agree_with_a_regular_expression(self):
        rng = random.Random(1)
        paths = {"/".join(rng.choices(("a", "b", "ab", "ba"), k=rng.randint(1, 4))) + ".x"
                 for _ in range(60)}
        self.write(dict.fromkeys(paths, ""))
        meanings = {"/**/": "/(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]", "/": "/", "a": "a"}
        for _ in range(60):
            parts = [part for _ in range(rng.randint(1, 3))
                     for part in (rng.choice(list(meanings)), rng.choice("ab"))]
            glob = "b" + "".join(parts) + ".x"
            pattern = "b" + "".join(meanings.get(part, part) for part in parts) + r"\.x"
            wanted = sorted(f"t:{path[:-2]}" for path in paths if re.fullmatch(pattern, path))
            self.suite("run = true", each=glob)
            self.assertEqual(sorted(self.list_ids(status=None)), wanted, glob)
            self.suite(f"run = true\n[override.o]\nmatch = {glob}\ncores = 7", each="**.x")
            needs = self.call("ttrun", "--list-needs", status=None).stdout
            self.assertEqual(sorted(re.findall(r"^7 \d+ (.*)", needs, re.M)), wanted, glob)

    def test_standards_settings_and_excluded_files_are_no_inputs(self):
        self.suite("run = true\n[run]\nexclude = README", each="*", files=dict.fromkeys(
            ["a.in", "a.expected", "a.expected.or-arm", "ttkit.rules", "README"], ""))
        self.assertEqual(self.list_ids(), ["t:a"])

    def test_a_path_or_an_id_chooses(self):
        self.suite("run = true", dict.fromkeys(["a.in", "a.expected", "x/b.in"], ""), "**.in")
        for word, found in ("a.in", "t:a"), ("a.expected", "t:a"), ("x", "t:x/b"), ("t:a", "t:a"):
            self.assertEqual(self.list_ids(word), [found])
        self.assertEqual(self.list_ids(cwd="x"), ["t:x/b"])

    def test_the_audit_names_a_standard_that_has_no_input(self):
        self.suite("run = true", dict.fromkeys(["a.in", "a.expected", "b.im", "b.expected"], "1\n"))
        shown = self.call("ttrun", "--audit", status=1).stdout
        self.assertEqual(("a.expected" in shown, "b.expected" in shown), (False, True), shown)

    def test_two_inputs_with_one_id(self):
        self.suite("run = true", dict.fromkeys(["a.c", "a.f", "a.expected"], ""), "*.c *.f")
        self.assertIn("ttkit.ini:2: [tests.t] each: a.c and a.f have the same id",
                      self.ttrun(status=2).stdout)

    def test_an_ini_as_people_save_it(self):
        self.write({"ttkit.ini": "\ufeff; mine\r\n[Tests.T]\r\nEach=*.in\r\n"
                                 "RUN = cat {file} # all\r\nMerge-Stderr = Yes",
                    "a.in": "1\n", "a.expected": "1\n"})
        self.assertEqual(self.ttrun().results, {"t:a": "pass"})

    def test_mistakes_are_named(self):
        self.write({"a.in": "", "a.expected": ""})
        override = "run = true\n[override.o]\nmatch = a\n"
        for lines, message in [
                ("", ":1: [tests.t]: needs the key 'run'"),
                ("run =", ":3: [tests.t] run: needs a command"),
                ("run = true\nstaus = 1", "staus: unknown key; did you mean 'status'?"),
                ("run = true\nskip = why", "skip: belongs in a section [override.NAME]"),
                ("run = true | false", "no shell sees this command, so '|'"),
                ("run = true ; false", "run: what follows ';' would never run"),
                ("run = true {fiel}", "{fiel} is none of {file}, {name}, {dir} or {root}; did you"),
                ("run = true\ncompare = stdout={stem}.out", "compare: {stem} is none of"),
                ("run = true\ncompare =", "compare: needs a value"),
                ("run = true\ncompare = stdout = a", "'stdout' is not of the form RESULT=STANDARD"),
                ("run = true\ncompare = ../a=b", "the result '../a' is not inside the sandbox"),
                ("run = true\ncompare = *.dat=ref", "'*.dat=ref' has a glob"),
                ("run = true\ncompare = a=x b=x", "'b=x' repeats a result or a standard"),
                ("run = true\ncompare = stderr=x\nmerge_stderr = yes", "leaves no stderr"),
                ("run = true\nstatus = 256", "it is from 0 to 255, not 256"),
                ("run = true\nstatus = 1\nskip_status = 1", "1 is also the status of a pass"),
                ("run = true\nenv = A B", "'A' is not of the form NAME=VALUE"),
                ("run = true\ninputs = {name}.msh", ":4: inputs: 'a.msh' matches nothing"),
                ("run = true\n[tests.u]\nrun = true\neach = *.inn", "'*.inn' matches nothing"),
                ("run = true\n[tests.u]\nrun = true\neach = ../*", "is not below the root"),
                ("run = true\ninputs = " + "**a" * 5, "has more than 4 of **"),
                ("run = true\n[tests.u]\nrun = true\neach = **/../*", "is not below the root"),
                ("run = true\n[overide.o]", "did you mean 'override.o'?"),
                ("run = true\n[override.o]\nskip = x", "needs the key 'match'"),
                (override.replace("= a", "= a a.im"),
                 "'a.im' matches no test; did you mean 'a.in'?"),
                (override + "xfail =", "xfail: needs a value"),
                (override + "continues = b", ":6: continues: there is no test 'b'"),
                (override + "continues = a", "t:a would have to run before itself")]:
            with self.subTest(lines):
                self.suite(lines)
                done = self.ttrun(status=2)
                self.assertIn(message, done.stdout + done.stderr)


class Sandbox(PlainTest):
    def test_it_gets_the_input_its_namesakes_and_what_is_named(self):
        self.suite("run = ./list {name}.dat\ninputs = common {dir}/*.msh {dir}/*.dat\n"
                   "compare = stdout={dir}/{name}.log {name}.dat={dir}/{name}.dat.ref",
                   {"list": LISTING + ': >"$1"\n', "x/a.dat.ref": "",
                    "x/a.log": "./a.in\n./a.mat\n./common/c\n./m.msh\n",
                    **dict.fromkeys(["x/a.in", "x/a.mat", "x/ab.mat", "x/a.dat", "x/m.msh",
                                     "x/a.log.or-arm", "common/c"], "old")}, "x/*.in")
        self.ttrun()

    def test_a_folder_gives_its_content_less_standards_and_old_results(self):
        self.suite("run = ./list r {file}\n"
                   "compare = stdout={dir}/{name}/ref/log out={dir}/{name}/ref/out",
                   {"list": LISTING + "mkdir out; echo $2 >out/r\n", "c/v1.2/ref/out/r": ".\n",
                    "c/v1.2/ref/log": "./deep/mesh\n./ref/notes\n", "c/v1.2/ref/notes": "",
                    "c/v1.2/deep/mesh": "", "c/v1.2/out/old": ""}, "c/*")
        self.assertEqual(self.ttrun().results, {"t:c/v1.2": "pass"})

    def test_the_program_cannot_change_its_input(self):
        self.suite("run = sh -c 'echo new >{file}'\ncompare = {file}={name}.expected",
                   {"data": "old\n", "a.expected": "new\n"})
        (self.folder / "a.in").symlink_to("data")
        self.ttrun()
        self.assertEqual(self.read("data"), "old\n")

    def test_an_input_may_be_its_own_unchanged_result(self):
        self.suite("run = true\ncompare = {file}={name}.expected", {"a.in": "1", "a.expected": "1"})
        self.ttrun()

    def test_an_old_result_that_inputs_names_must_be_written(self):
        self.suite("run = true\ncompare = out=ref\ninputs = out",
                   {"a.in": "", "out": "1", "ref": "1"})
        self.assertEqual(self.summaries(status=1), {
            "t:a": ("fail", "out was there at the start, and the program did not write it")})

    def test_a_recheck_does_not_take_an_old_file_for_a_result(self):
        files = {"a.in": "", "a.dat": "1\n", "a.ref": "1\n", "a.expected": "2\n"}
        self.suite("run = true", files)
        self.ttrun(status=1)
        self.suite("run = true\ncompare = {name}.dat={name}.ref")
        self.assertIn("run the test again", self.ttrun("--recheck", status=2).stdout)

    def test_a_folder_may_be_its_own_result(self):
        self.suite("run = sed -i s/1/2/ p\ncompare = {file}={name}.ref", {"a/p": "1", "a/q": "1"},
                   "*")
        self.ttrun("--approve")
        self.assertEqual({path.name: path.read_text() for path in self.folder.glob("a.ref/*")},
                         {"p": "2", "q": "1"})
        self.assertEqual(self.ttrun().results, {"t:a": "pass"})

    def test_standard_input_may_come_from_the_suite(self):
        self.suite("run = cat\nstdin = {dir}/keys",
                   {"x/a.in": "", "x/keys": "1", "x/a.expected": "1"},
                   "x/*.in")
        self.ttrun()

    def test_two_inputs_with_one_name(self):
        self.suite("run = true\ninputs = */m", dict.fromkeys(["a.in", "x/m", "y/m"], ""))
        self.assertIn("x/m and y/m would both be 'm' in the sandbox", self.ttrun(status=2).stdout)

    def test_odd_names_stay_words(self):
        names = ["a b", "it's", 'q"r', "$(touch x)", "[1]*", "{dir}", "\udcff", "a;b"]
        script = r"cat {file} \"{file}\" '{file}' $NAME.more"
        for name in names:
            self.write({f"{name}.in": "1\n", f"more/{name}.more": "2\n",
                        f"{name}.expected": "1\n1\n1\n2\n"})
        for command in ("cat {file} {file} - {name}.more",
                        'sh -c "IFS=\\"\\" && set -f && %s"' % script):
            self.suite(f"run = {command}\nstdin = {{file}}\ninputs = more/{{name}}.more\n"
                       "env = NAME={name}")
            self.assertEqual(list(self.ttrun().results.values()), ["pass"] * len(names))

    def test_a_rule_hides_its_path(self):
        self.suite("run = pwd", {"x/a b.in": "", "x/a b.expected": "here\n", "ttkit.rules":
                                 "[run_dependent_text]\n"
                                 "stdout:{INTERNAL writedir}{REPLACE here}\n"},
                   "x/*.in")
        self.ttrun()


class Judging(PlainTest):
    def scripts(self, lines="", **scripts):
        self.suite(f"run = sh {{file}}\n{lines}")
        for name, script in scripts.items():
            self.write({f"{name}.in": script, f"{name}.expected": "ok\n"})

    def test_statuses(self):
        self.scripts("status = 3\nskip_status = 9", a="echo ok; exit 3", b="echo ok",
                     c="echo no licence >&2; exit 9", d="exit 77")
        self.assertEqual(self.summaries(status=1), {
            "t:a": ("pass", None), "t:c": ("skip", "no licence"),
            "t:b": ("fail", "the program exited with status 0, but status 3 is expected"),
            "t:d": ("fail", "the program exited with status 77, but status 3 is expected")})
        self.call("ttapprove", "--all", status=None)
        self.assertEqual(self.read("d.expected"), "ok\n")

    def test_standard_error_is_shown_or_merged(self):
        self.scripts(a="echo ok >&2")
        self.assertRegex(self.ttrun(status=1).stdout, r"-ok\n(.*\n)* +its errors end:\n +ok\n")
        self.scripts("merge_stderr = yes")
        self.ttrun()
        self.scripts("compare = stderr={name}.expected")
        self.ttrun()

    def test_overrides(self):
        self.scripts("""env = A=o B=x
[override.1]
match = t:a b.in
env = B=k
[override.2]
match = [bc]
skip = too slow
[override.3]
match = b
skip = no
[override.4]
match = d e f g
xfail = bug 7
[override.5]
match = h
timeout = 0.1
cores = 2""", a="echo $A$B", b="echo $A$B", c="", d="", e="echo ok", f="kill -SEGV $$", g="",
                     h="exec sleep 60")
        (self.folder / "g.expected").unlink()
        found = self.summaries(status=2)
        self.assertEqual([found[name][0] for name in sorted(found)],
                         "pass pass skip known pass fail broken fail".split())
        self.assertIn("t:e: passed, though expected to fail: bug 7", self.ttrun("t:e").stdout)
        self.assertIn("2 7 t:h", self.call("ttrun", "--list-needs").stdout)

    def test_approval_creates_a_standard_and_can_be_undone(self):
        self.suite("run = cat {file}\ncompare = stdout=expected/{name}.out", {"a.in": "1\n"})
        self.ttrun(status=1)
        self.call("ttapprove", "--all", "a.in")
        self.assertEqual(self.read("expected/a.out"), "1\n")
        self.ttrun()
        self.call("ttapprove", "--undo")
        self.ttrun(status=1)

    def test_approval_never_drops_a_named_result(self):
        self.suite("run = true\ncompare = out=ref", {"a.in": "", "ref": "1\n"})
        self.assertIn("out is missing", self.ttrun("--approve", status=1).stdout)
        self.assertEqual(self.read("ref"), "1\n")

    def test_alternatives(self):
        self.scripts(a="echo arm")
        self.write({"a.expected.or-arm": "arm\n", "a.expected.or-x~": "new\n"})
        self.ttrun()
        self.write({"a.in": "echo new"})
        self.ttrun(status=1)
        self.ttrun("--approve")
        self.assertEqual((self.read("a.expected"), self.read("a.expected.or-arm")),
                         ("new\n", "arm\n"))

    def test_a_folder_of_results(self):
        self.scripts("compare = out=ref/{name}", a="mkdir -p out/x; echo 1 >out/x/p; echo 2 >out/q")
        self.ttrun("--approve")
        self.ttrun()
        self.write({"a.in": "mkdir -p out/x; echo 3 >out/x/p; echo 2 >out/r"})
        shown = self.ttrun(status=1).stdout
        for line in "out/r is new", "out/x/p differs", "out/q is missing":
            self.assertIn(line, shown)
        self.call("ttapprove", "--all")
        self.assertEqual(sorted(path.name for path in (self.folder / "ref/a").iterdir()),
                         ["r", "x"])
        self.ttrun()
        for script, message in [
                ("mkdir out", "out holds no file"), (": >out", "out is no folder, unlike its"),
                (f"ln -s {self.folder}/ref/a out", "is a link to its own standard"),
                ("mkdir out; mkfifo out/r", "the result 'out/r' is not a regular file"),
                (f"mkdir out; tee out/s >{self.folder}/ref/a/s",
                 "no standard when the test started")]:
            self.write({"a.in": script})
            done = self.ttrun(status=None)
            self.assertIn(message, done.stdout)
            self.assertNotEqual(done.returncode, 0)

    def test_compressed_standards(self):
        self.suite("run = sh {file}\ncompare = stdout={name}.log out=ref",
                   {"a.in": "ls; mkdir out; echo 1 >out/p", "a.log.gz": gzip.compress(b"a.in\n"),
                    "ref/p.gz": gzip.compress(b"1\n")})
        self.ttrun()
        self.write({"a.in": "ls; mkdir out; echo 2 >out/p"})
        self.ttrun("--approve")
        self.assertEqual(gzip.decompress((self.folder / "ref/p.gz").read_bytes()), b"2\n")

    def test_a_compressed_input_is_not_taken_for_its_standard(self):
        self.suite("run = zcat {file}\ncompare = stdout={name}", {"a.gz": gzip.compress(b"1\n")},
                   "*.gz")
        self.assertIn("stdout is new", self.ttrun("--approve").stdout)
        self.assertEqual((self.read("a"), self.ttrun().results), ("1\n", {"t:a": "pass"}))

    def test_what_is_learned_covers_the_result_of_every_test(self):
        self.scripts("compare = {name}.dat={name}.expected", a="echo process id $$ >a.dat")
        self.assertRegex(self.call("ttrun", "--learn").stdout, r"ttkit\.rules(.*\n)+\*\.dat:")

    def test_a_masked_variable_is_not_shown(self):
        self.scripts("env = TOKEN=x$SEED", a="echo $TOKEN; echo $TOKEN >&2")
        self.write({"ttkit.rules": "[run_dependent_text]\nstdout:$TOKEN{REPLACE <token>}\n"})
        self.assertNotIn("sesame", self.ttrun("--approve", env={"SEED": "sesame"}).stdout)
        self.assertEqual(self.read("a.expected"), "<token>\n")


class Continuing(PlainTest):
    def setUp(self):
        super().setUp()
        self.suite("run = sh {file}\ncompare = out={name}.ref\n"
                   "[override.restart]\nmatch = read\ncontinues = write",
                   {"write.in": "echo 1 >state; echo 1 >out", "write.ref": "1\n",
                    "read.in": "cat state state >out", "read.ref": "1\n1\n"})

    def test_the_other_test_runs_first_however_it_is_chosen(self):
        for arguments in [], ["read.in"], ["t:read"], ["-k", "read"], ["-j2"], ["--recheck"]:
            self.assertEqual(self.ttrun(*arguments).results.get("t:write", "pass"), "pass")
        self.assertEqual(self.list_ids("t:read"), ["t:write", "t:read"])
        self.assertEqual(sorted(len(self.list_ids("--shard", f"{part}/3")) for part in (1, 2, 3)),
                         [0, 0, 2])

    def test_both_changes_are_approved_at_once(self):
        self.write({"write.in": "echo 2 >state; echo 2 >out"})
        self.ttrun(status=1)
        self.call("ttapprove", "--all")
        self.assertEqual(self.read("read.ref"), "2\n2\n")

    def test_the_other_test_s_result_is_not_its_own(self):
        self.write({"read.in": "", "read.ref": "1\n"})
        self.assertEqual(self.ttrun(status=1).results, {"t:write": "pass", "t:read": "fail"})

    def test_it_does_not_follow_a_crash_or_a_skip(self):
        self.write({"write.in": self.read("write.in") + "; kill -SEGV $$"})
        self.assertEqual(self.summaries(status=2)["t:read"],
                         ("broken", "it continues t:write, which did not finish"))
        self.write({"ttkit.ini": self.read("ttkit.ini")
                    + "[override.s]\nmatch = write\nskip = x\n"})
        self.assertEqual(self.ttrun(status=2).results, {"t:write": "skip", "t:read": "skip"})

    def test_a_shell_opens_in_the_continued_sandbox(self):
        self.assertTrue(self.call("ttrun", "--shell", "t:read", stdin="ls").stdout
                        .endswith("out\nread.in\nstate\nwrite.in\n"))


class Revisions(PlainTest):
    def test_against_and_fails_on(self):
        self.suite("run = ./solver {file}", {"solver": "#!/bin/sh\ncat $1\n", "a.in": "1\n"})
        shutil.copytree(self.folder, self.home / "old")
        self.call("ttrun", "--against", "../old")
        self.write({"solver": "#!/bin/sh\ncat $1 $1\n", "a.expected": "1\n1\n"})
        self.assertIn("changed t:a/stdout",
                      self.call("ttrun", "--against", "../old", status=1).stdout)
        self.assertIn("t:a passes now, and fails on the old tree",
                      self.call("ttrun", "--fails-on", "../old").stdout)


class Adopting(PlainTest):
    def test_one_command_writes_the_section_and_touches_nothing_else(self):
        self.write({"a.inp": "1\n", "a.dat.ref": "1\n", "b.inp": "2\n", "b.dat.ref": "3\n",
                    "bin/ccx": "#!/bin/sh\ncp $1.inp $1.dat\n"})
        before = self.file_contents()
        done = self.ttrun("--init", "ccx", "--each", "*.inp", "--compare",
                          "{name}.dat={name}.dat.ref",
                          "--run", "bin/ccx", "{name}", status=1)
        self.assertEqual(done.results, {"ccx:a": "pass", "ccx:b": "fail"})
        self.assertEqual(self.file_contents(), {**before, self.folder / "ttkit.ini": (
            b"[tests.ccx]\neach = *.inp\nrun = bin/ccx {name}\n"
            b"compare = {name}.dat={name}.dat.ref\n")})

    def test_the_command_reaches_the_program_as_typed(self):
        self.write({"ttkit.ini": "[run]\r\njobs = 1", "x/a.in": "in\n", "x/data/mesh": "mesh\n",
                    "more": "more\n",
                    "x/s.sh": 'cat - more "$1"; shift; printf "<%s>" "$@" "$V" >&2; exit 3'})
        words = ["a b", "", "x;y", "#", "$HOME", 'q"r', "\\"]
        self.ttrun("--add", "t", "--each", "*.in", "--stdin", "{file}", "--status", 3,
                   "--merge-stderr",
                   "--input", "../more", "--env", "V=v w", "--approve", "--run", "sh", "s.sh",
                   "data/mesh", *words, cwd="x")
        self.assertEqual(self.read("x/a.expected"),
                         "in\nmore\nmesh\n" + "".join(f"<{word}>" for word in [*words, "v w"]))
        self.assertIn("jobs = 1\r\n\r\n[tests.t]\r\neach = x/*.in\r\n", self.read("ttkit.ini"))
        self.folder = self.folder.rename(self.home / "moved")
        self.ttrun()

    def test_only_the_first_script_is_left_in_the_suite(self):
        self.write({"a.in": "", "format.sh": 'echo new >"$1"', "data.sh": "mine"})
        self.ttrun("--init", "t", "--each", "*.in", "--approve", "--run", "sh", "format.sh",
                   "data.sh")
        self.assertIn("run = sh {root}/format.sh data.sh\n", self.read("ttkit.ini"))
        self.assertEqual(self.read("data.sh"), "mine")

    def test_mistakes_change_nothing(self):
        self.suite("run = true", {"a.in": "", "b.in": ""})
        before = self.file_contents()
        for arguments, message in [
                ("--init t --each *.in --run true", "[tests.t]: exists already"),
                ("--init u:v --each *.in --run true", "cannot start an id"),
                ("--init u --each *.inn --run true",
                 "'*.inn' matches nothing; so nothing was written"),
                ("--init u --each a.in b.in --run true", "put the glob in quotes"),
                ("--init u --each *.in --compare out --run true",
                 "not of the form RESULT=STANDARD"),
                ("--init u --each *.in --run ./absent", "no program './absent'"),
                ("--init u --each *.in --run ./a.in", "'./a.in' to run; make it executable"),
                ("--init u --each *.in --run cat < {file}", "no shell sees this command"),
                ("--init u --each *.in --run echo ';\"", "cannot hold the value of 'run'"),
                ("--init u --compare a=b --run true", "go with --each"),
                ("--each *.in", "go with --init or --add")]:
            with self.subTest(arguments):
                self.assertIn(message, self.call("ttrun", *arguments.split(), status=2).stderr)
        quoted = self.call("ttrun", "--init", "u", "--each", "*.in", "--run", "cat {file}",
                           status=2)
        self.assertEqual(quoted.stderr, "ttrun: there is no program 'cat {file}' to run; "
                                        "put no quotes round the whole command\n")
        self.assertEqual(self.file_contents(), before)

"""TextTest suites: what the recorded cases in conformance/suites.jsonl leave out."""

import struct
import xml.etree.ElementTree as XML

from suites import HELLO, SuiteTest


class Settings(SuiteTest):
    def test_what_would_change_verdicts_is_refused_by_name(self):
        for line, feature in [
                ("config_module:mine", "Python config modules"),
                ("queue_system_module:SGE", "--engine"),
                ("default_machine:far", "another machine"),
                ("performance_test_machine:any", "performance testing"),
                ("catalogue_process_string:x", "processes"),
                ("collect_traffic_python:os", "CaptureMock"),
                ("batch_timelimit:5", "times"),
                ("batch_external_format:trx", "junit"),
                ("filename_convention_scheme:modern", "'classic' or 'standard'")]:
            with self.subTest(line):
                self.suite(HELLO, line + "\n")
                done = self.ttrun("-b", "night", status=2)
                self.assertRegex(done.stderr, f"config.app:2: .*{feature}")
                self.assertEqual(done.results, {})

    def test_what_a_collate_script_complains_of_is_shown_unless_suppressed(self):
        self.suite({"t": ("echo raw >data", "")},
                   f"suppress_stderr_text:harmless\n[collate_file]\nlog:data\n"
                   f"[collate_script]\nlog:{self.folder}/tidy\n",
                   {"tidy": "#!/bin/sh\necho harmless >&2; echo odd >&2; echo tidy\n",
                    "t/log.app": "tidy\n"})
        [finding] = self.ttrun().rows["app:t"]["findings"]
        self.assertEqual((finding["result"], finding["detail"]), ("pass", "odd"))

    def test_a_lone_star_collates_no_result_a_second_time(self):
        self.suite({"t": ("echo hello; echo raw >data", "hello\n")}, "[collate_file]\n*:*\n",
                   {"t/data.app": "raw\n"})
        self.assertEqual(self.ttrun().results, {"app:t": "pass"})
        self.write({"t/data.app": "cooked\n"})
        self.assertIn("-cooked\n+raw\n", self.ttrun(status=1).stdout.replace(" ", ""))

    def test_a_refusal_in_a_test_breaks_only_that_test(self):
        names = ["fine", "config", "use_case", "python", "trigger"]
        self.suite({name: HELLO["t"] for name in names}, files={
            "config/config.app": "default_machine:far\n", "use_case/usecase.app": "",
            "python/testcustomize.py": "", "trigger/knownbugs.app": "[a]\ncustom_trigger:m.f\n"})
        self.assertEqual(self.ttrun(status=2).results,
                         {f"app:{name}": "pass" if name == "fine" else "broken" for name in names})

    def test_mistakes_are_warned_of_once(self):
        self.suite(HELLO, "full_nme:5\nextra_version:x\n[collate_file]\ndiscard_file:errors\n",
                   {"t/config.app": "base_version:y\n"})
        warnings = self.ttrun().stderr
        for text in ["config.app:2: unknown key 'full_nme'; did you mean 'full_name'?",
                     "discard_file has no effect inside [collate_file]; put [end] before it",
                     "base_version is ignored here"]:
            self.assertEqual(warnings.count(text), 1, warnings)

    def test_a_rule_that_an_environment_file_empties_is_skipped_with_a_warning(self):
        self.suite({"t": ("echo new", "old\n")}, "[run_dependent_text]\noutput:$NOISE\n",
                   {"t/environment.app": "NOISE:\n"})
        self.assertIn("config.app:3: warning: an empty rule is skipped",
                      self.ttrun(status=1).stderr)

    def test_one_rejected_application_leaves_the_others_running(self):
        self.suite(HELLO, files={"config.other": "executable:$UNSET\n", "testsuite.other": "t\n"})
        done = self.ttrun(status=2)
        self.assertEqual(done.results, {"app:t": "pass"})
        self.assertIn("'$UNSET' does not exist (is the variable set?)", done.stderr)
        self.assertIn("did you mean 'app'?", self.ttrun("-a", "ap", status=2).stderr)

    def test_other_tools_config_files_are_no_applications(self):
        self.suite(HELLO, files={"config.h": "#define X 1\n", "ci/config.yml": "binary: x\n"})
        self.assertEqual(self.ttrun().results, {"app:t": "pass"})

    def test_files_saved_on_windows(self):
        files = {"config.app": "executable:/bin/sh\n", "testsuite.app": "t\n",
                 "environment.app": "WORD:glitch\n", "t/options.app": "-c\n'echo $WORD'\n",
                 "filter_files/f": "t\n", "knownbugs.app":
                 "[a]\nsearch_string:glitch$\nsearch_file:output\nbrief_description:old\n"}
        self.suite(HELLO, files={name: "\ufeff" + text.replace("\n", "\r\n")
                                 for name, text in files.items()})
        self.assertEqual(self.ttrun("-f", "f").results, {"app:t": "known"})

    def test_bad_values_break_the_test_and_say_where(self):
        for name, text, message in [
                ("config", "kill_timeout:soon", "config.app:1: kill_timeout needs a number"),
                ("config", "test_cores:0", "config.app:1: test_cores must be"),
                ("config", "run_alone:yes", "config.app:1: run_alone is 'true' or 'false'"),
                ("config", "run_after:nobody", "config.app:1: run_after needs a test's path"),
                ("environment", "A:x$B\nB:y$C\nC:z$B", "grows without end")]:
            with self.subTest(text):
                self.suite(HELLO, files={f"t/{name}.app": text})
                done = self.ttrun(status=2)
                (self.folder / f"t/{name}.app").unlink()
                self.assertIn(message, done.stdout)

    def test_entries_that_lead_outside_or_in_a_circle_are_broken(self):
        self.suite(HELLO, files={"testsuite.app": "t/\n..\n.\nloop\n"})
        (self.folder / "loop").symlink_to(".")
        self.assertEqual(self.ttrun(status=2).results, {
            "app:t": "pass", "app:..": "broken", "app:.": "broken", "app:loop": "broken"})


class Choosing(SuiteTest):
    def setUp(self):
        super().setUp()
        self.suite({path: HELLO["t"] for path in ["a/x", "a/y", "b/x", "c"]}, files={
            "a/config.app": "kill_timeout:9\n", "filter_files/in_a": "-ts ^a/\n",
            "filter_files/xs": "x\n", "filter_files/loop": "-f loop\n"})

    def test_paths_choose_within_the_root_above_them(self):
        self.assertEqual(self.chosen(cwd="a"), ["a/x", "a/y"])
        self.assertEqual(self.chosen("c", "a/y/output.app"), ["a/y", "c"])

    def test_filter_files_combine(self):
        self.assertEqual(self.chosen("-f", "in_a,xs"), ["a/x"])
        self.assertEqual(self.chosen("-funion", "in_a,xs"), ["a/x", "a/y", "b/x"])
        self.assertEqual(self.chosen("-finverse", "xs"), ["a/y", "c"])
        self.assertEqual(self.chosen("-ts", "b", "x"), ["b/x"])
        self.assertIn("no filter file 'none'", self.ttrun("-f", "none", status=2).stderr)
        self.assertIn("20 deep", self.ttrun("-f", "loop", status=2).stderr)

    def test_exact_paths_take_the_heading_that_fits_best(self):
        saved = "appdata=app,c,appdata=app.v,b,appdata=app.v.w,a"
        self.assertEqual(self.chosen("-tp", saved), ["c"])
        self.assertEqual(self.chosen("-tp", saved, "-v", "v"), ["b/x"])

    def test_copies_and_unregistered_versions(self):
        self.assertEqual(set(self.ttrun("-t", "c", "-cp", 2).results), {"app:c", "app.copy_1:c"})
        self.write({"config.app": "executable:/bin/sh\nbatch_use_version_filtering:true\n"
                                  "[batch_version]\nnight:v\n"})
        self.assertEqual(set(self.ttrun("-t", "c", "-v", "v,w", "-b", "night").results),
                         {"app.v:c"})

    def test_a_search_path_adds_roots(self):
        self.write({"../far/config.far": "executable:/bin/true\n", "../far/testsuite.far": "t\n",
                    "../far/t/output.far": "", "../far/t/errors.far": ""})
        done = self.ttrun("-t", "t,c", env={"TEXTTEST_PATH": f"{self.folder}:{self.home}/far"})
        self.assertEqual(done.results, {"app:c": "pass", "far:t": "pass"})

    def test_a_large_suite_keeps_its_order(self):
        names = [f"t{number}" for number in range(600, 0, -1)]
        for name in names:
            (self.folder / name).mkdir()
        self.write({"testsuite.app": "\n".join(names + ["a"])})
        self.assertEqual(self.chosen(), names + ["a/x", "a/y"])


class Needs(SuiteTest):
    def test_a_test_runs_after_the_one_that_its_suite_names(self):
        self.suite({"s/user": ('cat "$TEXTTEST_SANDBOX_ROOT/made"', "ready\n"),
                    "s/maker": ('sleep 0.2; echo ready > "$TEXTTEST_SANDBOX_ROOT/made"', "")},
                   files={"s/config.app": "run_after:s/maker\n"})
        self.assertEqual(set(self.ttrun("--jobs", 2).results.values()), {"pass"})

    def test_tests_that_wait_for_each_other_are_not_passed(self):
        self.suite({"a": HELLO["t"], "b": HELLO["t"]},
                   files={"a/config.app": "run_after:b\n", "b/config.app": "run_after:a\n"})
        self.assertNotIn("pass", self.ttrun(status=2).results.values())

    def test_tests_that_need_the_machine_do_not_overlap(self):
        script = 'cd "$TEXTTEST_SANDBOX_ROOT"; mkdir busy && sleep 0.1 && rmdir busy'
        for line in ["run_alone:true\n", "test_cores:2\n"]:
            self.suite({name: (script, "") for name in "abc"}, line)
            self.assertEqual(set(self.ttrun("--jobs", 2).results.values()), {"pass"})


class Results(SuiteTest):
    def test_any_alternative_of_the_winning_standard_passes(self):
        self.suite({name: ("echo arm", "x86\n") for name in ["has", "lacks", "versioned"]}, files={
            "has/output.app.or-ppc": "ppc\n", "has/output.app.or-arm": "arm\n",
            "lacks/output.app.or-ppc": "ppc\n", "lacks/output.app.or-arm.orig": "arm\n",
            "versioned/output.app.v": "v\n", "versioned/output.app.or-arm": "arm\n"})
        self.assertEqual(self.ttrun("-v", "v", "-n", status=1).results,
                         {"app.v:has": "pass", "app.v:lacks": "fail", "app.v:versioned": "fail"})
        self.assertEqual(self.read("has/output.app"), "x86\n")

    def test_a_result_is_compared_by_content(self):
        self.suite({"t": (r"printf 'a,b\n1,2.0\n' > t.csv", "")},
                   "[collate_file]\ntable:t.csv\n[compare_format]\ntable:csv\n",
                   {"t/table.app": "a,b\n1,2\n"})
        self.ttrun()

    def test_ignoring_filters(self):
        self.suite({"t": ("echo pid $$", "pid 0\n")}, "[run_dependent_text]\noutput:pid\n")
        self.ttrun()
        self.ttrun("-ignorefilters", status=1)

    def test_a_core_dump_fails_the_test(self):
        dump = b"\x7fELF" + bytes(12) + struct.pack("=H", 4) + bytes(46)
        self.suite({"t": ('cp "$TEXTTEST_ROOT/dump" core.12', "")}, files={"dump": dump})
        self.assertIn("core dump 'core.12'", self.ttrun(status=1).stdout)

    def test_collation_never_writes_through_a_link(self):
        self.suite({"t": ("echo new > made", "")},
                   "link_test_path:kept.app\n[collate_file]\nkept:made\n", {"kept.app": "old\n"})
        self.ttrun(status=1)
        self.assertEqual(self.read("kept.app"), "old\n")

    def test_a_script_copies_the_data(self):
        self.suite({"t": ("cat in.txt", "SEED\n")},
                   "copy_test_path:in.txt\n[copy_test_path_script]\n*.txt:$TEXTTEST_ROOT/up\n",
                   {"in.txt": "seed\n", "up": '#!/bin/sh\ntr a-z A-Z < "$1" > "$2"\n'})
        self.ttrun()

    def test_the_catalogue_leaves_out_what_is_ignored(self):
        self.suite({"t": ("touch d/junk.tmp; ln -s d link", "")},
                   "create_catalogues:true\ncopy_test_path:d\n[test_data_ignore]\nd:*.tmp\n",
                   {"d/kept": "", "t/catalogue.app": "The following new files/directories were "
                                                     "created:\n<Test Directory>\n----link\n"})
        self.ttrun()

    def test_known_bugs(self):
        def bug(pattern, *more, name="a", stem="output"):
            return "\n".join([f"[{name}]", f"search_string = {pattern}", f"search_file:{stem}",
                              *more, ""])
        brief = "brief_description:seen"
        for verdict, text in [
                ("known", bug(r"one\nthree", brief)),
                ("known", bug("one\n  three", brief)),
                ("fail", bug(r"three\none", brief)),
                ("known", bug(r"one\ntwo\nthree", brief, "trigger_on_identical:1")),
                ("fail", bug(r"one\nthree", brief, "trigger_on_identical:1")),
                ("known", bug(r"^1a2,3$\n^> two", brief, stem="free_text")),
                ("known", bug("^output different$", brief, stem="brief_text")),
                ("known", bug("two", "bug_system:trac", "bug_id:7")),
                ("known", bug("two", brief) + bug("three", name="b")),
                ("fail", bug("two", brief) + bug("one", name="b")),
                ("fail", bug("one", brief) + bug("two", brief, "internal_error:1", name="b")),
                ("known", bug("two", brief, "rerun_count:1", "allow_all_reruns_fail:1")),
                ("fail", bug("two", brief, "execution_hosts:elsewhere")),
                ("fail", bug("two", brief) * 2),
                ("broken", bug("two", brief, "priority:high"))]:
            with self.subTest(text):
                self.suite({"t": ("echo one; echo two; echo three", "one\n")},
                           files={"knownbugs.app": text})
                self.assertEqual(self.ttrun(status=None).results, {"app:t": verdict})


class Approval(SuiteTest):
    STAMPED = "[run_dependent_text]\noutput:stamp\n"

    def test_o_edits_creates_and_deletes(self):
        self.suite({"t": ("echo stamp 2; echo new; exit 3", "stamp 1\nold\n")}, self.STAMPED,
                   {"t/gone.app": "x\n"})
        self.assertEqual(self.ttrun("-o", status=1).results, {"app:t": "fail"})
        self.assertEqual(self.read("t/output.app"), "stamp 1\nnew\n")
        self.assertEqual(self.read("t/exitcode.app"), "3\n")
        self.assertFalse((self.folder / "t/gone.app").exists())
        self.ttrun()

    def test_n_rewrites_only_what_passes(self):
        self.suite({"same": ("echo stamp 2", "stamp 1\n"), "other": ("echo new", "old\n")},
                   self.STAMPED)
        self.ttrun("-n", status=1)
        self.assertEqual([self.read("same/output.app"), self.read("other/output.app")],
                         ["stamp 2\n", "old\n"])

    def test_a_version_gets_its_own_files(self):
        self.suite({"t": ("echo new", "old\n")}, "unsaveable_version:debug\n", {"t/log.app": "x\n"})
        self.ttrun("-v", "v.debug", "-o", status=1)
        self.assertEqual([self.read("t/output.app"), self.read("t/output.app.v"),
                          self.read("t/log.app")], ["old\n", "new\n", "x\n"])
        self.ttrun("-v", "v")
        self.write({"t/input.app": "echo new; echo back > log.app\n"})
        self.ttrun("-v", "v", "-o", status=1)
        self.assertEqual(self.read("t/log.app.v"), "back\n")

    def test_the_file_that_wins_is_written_unless_o_names_a_version(self):
        self.suite({"t": ("echo new", "general\n")}, "base_version:b\n", {"t/output.app.b": "b\n"})
        self.ttrun("-o", "w", status=1)
        self.assertEqual([self.read("t/output.app.w"), self.read("t/output.app.b")],
                         ["new\n", "b\n"])
        self.ttrun("-o", status=1)
        self.assertEqual([self.read("t/output.app"), self.read("t/output.app.b")],
                         ["general\n", "new\n"])

    def test_timeouts_known_bugs_and_batch_runs_are_never_approved(self):
        self.suite({"slow": ("echo part; sleep 60", "good\n"), "bug": ("echo glitch", "good\n")},
                   files={"slow/config.app": "kill_timeout:0.2\n", "bug/knownbugs.app":
                          "[a]\nsearch_string:glitch\nsearch_file:output\nbrief_description:x\n"})
        self.ttrun("-o", status=1)
        (self.folder / "bug/knownbugs.app").unlink()
        self.ttrun("-t", "bug", "-b", "-o", status=1)
        self.assertEqual({self.read("slow/output.app"), self.read("bug/output.app")}, {"good\n"})

    def test_a_result_that_could_not_be_collated_keeps_its_standard(self):
        self.suite({"t": ("echo 1 > r", "")},
                   "[collate_file]\nres:r\n[collate_script]\nres:/absent\n", {"t/res.app": "1\n"})
        self.assertIn("collate_script cannot start", self.ttrun("-o", status=2).stdout)
        self.assertEqual(self.read("t/res.app"), "1\n")


class Batch(SuiteTest):
    def test_each_test_gets_a_valid_junit_file_of_its_own(self):
        self.suite({"a/b": (r"printf '<&\001\377\n'; exit 1", "x\n"), "a.b": HELLO["t"]},
                   'full_name:R&"D"\n[batch_external_format]\nci:junit\n'
                   "[batch_external_folder]\nci:$TEXTTEST_HOME/out/deep\n")
        self.ttrun("-b", "ci", "-v", "v", status=1)
        folder = self.folder / "out/deep/app.v"
        self.assertEqual(sorted(path.name for path in folder.iterdir()), ["a.b.xml", "a.b~2.xml"])
        suite = XML.parse(folder / "a.b~2.xml").getroot()
        self.assertEqual((suite.get("name"), suite.get("tests"), suite.get("failures")),
                         ('R&"D".v.a.b', "1", "1"))
        self.assertEqual(suite.find("testcase").get("name"), "b")
        self.assertEqual(suite.find("testcase/failure").attrib,
                         {"type": "differences", "message": "output different(+)"})
        self.assertEqual(XML.parse(folder / "a.b.xml").getroot().get("failures"), "0")

    def test_sandboxes_are_kept_under_the_name_of_the_session(self):
        self.suite(HELLO)
        self.ttrun("-b", "night", "-v", "a,b")
        self.assertEqual(len(list(self.home.glob("runs/ttkit-night.a++b.*/app.?/t/output.app"))), 2)

"""Finding the root and choosing tests; the history of runs; shards and merging them."""

import json
import shutil

from scripts import ScriptSuiteTest

OK = "echo ok"
WRONG = "echo wrong"
CHECK = '@Command "true";\n'


class ChoosingTest(ScriptSuiteTest):
    def test_the_root_is_found_from_below_and_the_path_only_selects(self):
        self.suite({"a": OK, "b": OK})
        self.assertEqual(self.list_ids(cwd="b"), ["app:b"])
        self.assertEqual(self.list_ids("a"), ["app:a"])
        self.assertEqual(self.list_ids(cwd="/", env={"TEXTTEST_HOME": str(self.folder)}),
                         ["app:a", "app:b"])
        self.assertIn("nowhere: no such file", self.ttrun("nowhere", status=2).stderr)

    def test_a_suite_that_is_written_for_the_folder_above_has_that_root(self):
        self.suite({"a": OK}, "executable:${TEXTTEST_HOME}/bin/prog\n", folder="tests")
        self.write({"bin/prog": "#!/bin/sh\necho outer\n", "other.check": CHECK})
        done = self.ttrun("tests", status=1)
        self.assertEqual(done.stdout.splitlines()[0],
                         f"{self.folder}: 1 test in the texttest format")
        self.call("ttapprove", "--all", cwd="tests")
        self.assertEqual(self.ttrun(cwd="tests/a").results, {"app:a": "pass"})
        self.write({"tests/bin/prog": "#!/bin/sh\necho inner\n"})
        self.assertIn("+inner", self.ttrun("tests", status=1).stdout)
        self.ttrun("tests", env={"TEXTTEST_HOME": str(self.folder)})

    def test_other_formats_are_not_sought_where_they_do_not_belong(self):
        self.suite({"a": OK})
        self.write({name: CHECK for name in
                    ("a/data.check", ".hidden/x.check", "build/x.check", "more/x.check")})
        self.write({"ttkit.ini": "[run]\nexclude = build/\n"})
        self.assertEqual(self.call("ttrun", "--list").stdout, "app:a\nmore/x.check\n")
        self.write({"ttkit.ini": "[run]\nformats = texttest\n"})
        self.assertEqual(self.list_ids(), ["app:a"])

    def test_choosing_nothing_is_trouble(self):
        self.assertIn("found no test", self.ttrun(status=2).stderr)
        self.suite({"alpha": OK, "beta": OK})
        self.assertEqual(self.list_ids("-k", "not ALPHA"), ["app:beta"])
        self.assertIn("none of its 2 tests", self.ttrun("-k", "gamma", status=2).stderr)
        self.assertIn("no test has the id", self.ttrun("--id", "app:bet", status=2).stderr)

    def test_a_refusal_is_the_only_message(self):
        self.write({"ttkit.ini": "[tests.t]\neach = *.in\nrun = cat\n"})
        self.assertEqual(
            self.ttrun(status=2).stderr,
            f"ttrun: {self.folder}/ttkit.ini:2: [tests.t] each: '*.in' matches nothing\n")

    def test_a_mistyped_option_is_not_taken_for_another(self):
        self.suite({"a": OK})
        for words, complaint in (("-keeptemp", "did you mean '-keeptmp'"),
                                 ("-junit x", "two dashes"), ("--time 5", "--timeout"),
                                 ("--sbatch -N1", "need --engine slurm")):
            self.assertIn(complaint, self.ttrun(*words.split(), status=2).stderr)
        self.assertEqual(self.list_ids("-j2", "-k", "a"), ["app:a"])

    def test_failed_goes_by_the_latest_result_of_each_test(self):
        self.suite({"a": WRONG, "b": WRONG, "c": OK})
        self.assertEqual(self.ttrun("--failed").results, {})
        self.ttrun(status=1)
        self.write({"a/script": OK})
        self.ttrun("a")
        self.assertEqual(self.ttrun("--failed", status=1).results, {"app:b": "fail"})


class HistoryTest(ScriptSuiteTest):
    def test_pruning_keeps_ten_runs_failures_live_runs_and_strangers(self):
        self.suite({"bad": WRONG, "good": OK, "slow": 'echo up >"$NOTES/up"; sleep 600'})
        self.ttrun("bad", status=1)
        self.start("slow")
        self.note("up")
        (self.home / "runs/console.01Jan000000.1").mkdir()
        kept = self.runs()
        for _ in range(12):
            self.ttrun("good")
        self.assertEqual(len(self.runs()), 13)
        self.assertLessEqual(set(kept), set(self.runs()))
        self.write({"bad/script": OK})
        self.ttrun("bad")
        self.assertEqual(len(self.runs()), 12)

    def test_pruning_brings_back_no_failure_that_was_fixed(self):
        for options in ((), ("--run-dir", "out")):
            self.suite({"fixed": WRONG, "bad": WRONG, "good": OK})
            self.ttrun(status=1)
            self.write({"fixed/script": OK})
            self.ttrun("fixed", *options)
            for _ in range(12):
                self.ttrun("good", *options)
            self.assertEqual(self.call("ttrun", "--failed", "--list").stdout.split("\n"),
                             ["app:bad", ""])
        self.assertEqual(len(list((self.folder / "out").iterdir())), 11)

    def test_a_run_that_ten_others_overtook_still_writes_its_reports(self):
        self.suite({"good": OK, "slow": 'echo up >"$NOTES/up"; '
                    'until [ -e "$NOTES/go" ]; do sleep 0.05; done; echo ok'})
        slow = self.start("slow", "--junit", "slow.xml")
        self.note("up")
        for _ in range(10):
            self.ttrun("good")
        (self.notes / "go").touch()
        self.assertEqual(slow.wait(60), 0, slow.stdout.read())
        self.assertIn('name="app:slow"', self.read("slow.xml"))

    def test_a_suite_has_one_history_by_whatever_path_it_is_reached(self):
        self.suite({"bad": WRONG, "good": OK}, folder="real")
        (self.folder / "link").symlink_to("real")
        self.ttrun("link", status=1)
        self.assertEqual(self.ttrun("real", "--failed", status=1).results, {"app:bad": "fail"})
        self.call("ttapprove", "-d", "link", "--all")
        self.ttrun("real")

    def test_pruning_spares_a_renamed_run_and_the_shards_of_a_recent_one(self):
        self.suite({"good": OK})
        self.ttrun()
        renamed = self.runs()[0].rename(self.home / "runs" / f"best-{self.runs()[0].name}")
        for index in (1, 2, *range(1, 13)):
            self.ttrun("--shard", f"{index}/12")
        self.assertTrue(renamed.exists())
        shards = set(self.runs()) - {renamed}
        self.assertEqual(self.ttrun("--merge", *shards).results, {"app:good": "pass"})

    def test_only_sandboxes_of_tests_that_did_not_pass_stay(self):
        self.suite({"bad": WRONG, "good": OK})
        self.ttrun(status=1)
        self.assertEqual([path.name for path in (self.runs()[0] / "app").iterdir()], ["bad"])

    def test_a_run_elsewhere_matches_writedir_and_can_be_approved(self):
        self.suite({"a": "pwd; echo ok", "b": WRONG},
                   "[run_dependent_text]\nstdout:{INTERNAL writedir}\n")
        self.assertEqual(self.ttrun("--run-dir", "out", status=1).results["app:a"], "pass")
        self.call("ttapprove", "--all")
        self.ttrun()


class ShardTest(ScriptSuiteTest):
    def setUp(self):
        super().setUp()
        self.suite({"bad": WRONG, **{f"t{index}": OK for index in range(20)}}, folder="ci")
        self.shards = [self.ttrun("--shard", f"{index}/3", "--run-dir", f"../shard{index}",
                                  cwd="ci", status=None).results for index in (1, 2, 3)]

    def test_shards_share_the_tests_out_by_id_alone(self):
        ids = [name for shard in self.shards for name in shard]
        self.assertEqual((len(ids), len(set(ids))), (21, 21))
        self.assertTrue(all(self.shards))
        fewer = self.ttrun("--shard", "1/3", "-k", "t1", cwd="ci").results
        self.assertEqual(set(fewer), {name for name in self.shards[0] if "t1" in name})
        self.ttrun("--shard", "1/1000", "-k", "t19", cwd="ci")

    def test_tests_that_depend_on_each_other_stay_in_one_shard(self):
        self.suite({name: OK for name in "abcdefgh"}, folder="chain")
        self.write({f"chain/{name}/config.app": f"run_after:{earlier}\n"
                    for earlier, name in zip("abcdefg", "bcdefgh")})
        shards = [self.ttrun("--shard", f"{index}/3", cwd="chain").results for index in (1, 2, 3)]
        self.assertEqual(sorted(map(len, shards)), [0, 0, 8])

    def test_a_record_that_cannot_be_understood_is_refused(self):
        record = next((self.folder / "shard2").glob("*/ttkit-record.jsonl"))
        header, results = record.read_text().split("\n", 1)
        shutil.copytree(record.parent, self.folder / "shard2/readable")
        later = json.dumps({**json.loads(header), "version": 999})
        for text, complaint in ((later, "the record has format 999, which needs a later ttkit"),
                                ("{}", "not a run record"), ("<html>", "not a run record")):
            record.write_text(f"{text}\n{results}")
            self.assertIn(f"ttkit-record.jsonl:1: {complaint}",
                          self.ttrun("--merge", "shard1", "shard2", "shard3", status=2).stderr)

    def test_a_failure_cannot_be_merged_away_by_another_run_of_its_test(self):
        self.suite({"t": WRONG}, folder="twice")
        self.ttrun("--run-dir", "../first", cwd="twice", status=1)
        self.suite({"t": OK}, folder="twice")
        self.ttrun("--run-dir", "../second", cwd="twice")
        self.assertIn("an earlier run has the test 'app:t' too",
                      self.ttrun("--merge", "first", "second", status=2).stderr)

    def test_merged_shards_are_reported_and_approved_in_another_clone(self):
        (self.folder / "ci").rename(self.folder / "clone")
        done = self.ttrun("--merge", "../shard1", "../shard2", "../shard3", cwd="clone", status=1)
        self.assertEqual(len(done.results), 21)
        self.assertIn("+wrong", done.stdout)
        for index in (1, 2, 3):
            shutil.rmtree(self.folder / f"shard{index}")
        self.call("ttapprove", "--all", cwd="clone")
        self.ttrun(cwd="clone")

    def test_tests_that_no_shard_could_load_are_not_forgotten(self):
        self.write({"ci/bad/script": OK, "ci/config.other": "executable:/absent\n"})
        for index in (1, 2):
            self.ttrun("--shard", f"{index}/2", "--run-dir", f"../{index}", cwd="ci", status=2)
        done = self.ttrun("--merge", "1", "2", "--junit", "all.xml", status=2)
        self.assertEqual(set(done.results.values()), {"pass"})
        self.assertIn("the application 'other' cannot run", done.stderr)
        self.assertRegex(self.read("all.xml"), r'errors="1"(.|\n)*<error .*/absent')

    def test_a_shard_that_cannot_load_is_not_taken_for_its_earlier_run(self):
        self.ttrun("--shard", "2/3", "--junit", "../2.xml", cwd="ci", status=None)
        self.write({"ci/ttkit.ini": "[run]\nformats = check\n"})
        self.ttrun("--shard", "2/3", "--run-dir", "../shard2", "--junit", "../2.xml", cwd="ci",
                   status=2)
        self.assertRegex(self.read("2.xml"), r'tests="1" failures="0" errors="1"')
        done = self.ttrun("--merge", "shard1", "shard2", "shard3", "--junit", "2.xml", status=2)
        self.assertIn("the run could not load its tests", done.stderr)
        self.assertIn("the run could not load its tests", self.read("2.xml"))

    def test_shards_of_the_failed_tests_can_be_merged(self):
        self.suite({name: WRONG for name in "abcdef"}, folder="six")
        self.ttrun(cwd="six", status=1)
        self.suite({name: OK for name in "abcdef"}, folder="six")
        for index in (1, 2):
            self.ttrun("--failed", "--shard", f"{index}/2", "--run-dir", f"../{index}", cwd="six")
        self.assertEqual(len(self.ttrun("--merge", "1", "2").results), 6)

    def test_merging_refuses_flags_that_it_would_ignore(self):
        for flags in ("-o", "-b ci", "-k t1", "-t t1", "--failed"):
            self.assertIn("--merge joins whole runs",
                          self.ttrun("--merge", "shard1", *flags.split(), status=2).stderr)

    def test_a_wrong_set_of_shards_is_an_error(self):
        self.ttrun("--shard", "3/3", "-k", "t", "--run-dir", "../other", cwd="ci")
        for folders, complaint in (("shard1 shard3", "shard 2/3 is missing"),
                                   ("shard1 shard2 shard2 shard3", "shard 2/3 is given twice"),
                                   ("shard1 shard2 other", "is not a shard of the same tests")):
            self.assertIn(complaint, self.ttrun("--merge", *folders.split(), status=2).stderr)
        record = next((self.folder / "shard2").glob("*/ttkit-record.jsonl"))
        record.write_bytes(record.read_bytes()[:-5])
        self.assertIn("unfinished",
                      self.ttrun("--merge", "shard1", "shard2", "shard3", status=2).stderr)

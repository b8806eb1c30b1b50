"""ttfilter --learn on folders, where the evidence comes from many pairs."""

import json
import re

from harness import ProgramTest

TESTS = range(1, 9)


class LearnFromFolders(ProgramTest):
    def learn(self, *texts, name="t{}.out", status=0):
        """Each of `texts` gives a folder's file for a test's number.  Gives the settings."""
        for index, text in enumerate(texts):
            self.write({f"{index}/{name.format(n)}": text(n) for n in TESTS})
        self.said = self.call("ttfilter", "--learn", *range(len(texts)), status=status).stdout
        self.write({"learned": self.said})
        return [line for line in self.said.splitlines() if line[0] not in "#["]

    def passes(self, standard, actual):
        self.write({"a.out": standard, "b.out": actual})
        return self.call("ttdiff", "-c", "learned", "a.out", "b.out", status=None).returncode == 0

    def test_a_line_that_differs_in_most_pairs_is_about_the_run(self):
        rules = self.learn(lambda n: f"host: tern\nmethod cg\nenergy {n}.5\n",
                           lambda n: f"host: node {n}\nA new release is out\n"
                                     f"method {'lu' if n < 3 else 'cg'}\nenergy {n}.5\n", status=1)
        self.assertEqual(rules, [r"default:^(host:)(?!\S).*{REPLACE \1 <text>}",
                                 r"default:^A\s+new\s+release\s+is"])
        self.assertEqual(re.findall(r"# (\S+): 1 difference not", self.said), ["t1.out", "t2.out"])
        self.assertTrue(self.said.endswith("# 6 of 8 files agree, with these lines\n"))

    def test_a_bug_that_moves_a_result_in_every_pair_is_not_learned_away(self):
        for before, after in (("energy {}.50", "energy {}.51"), ("steps 1{}", "steps 2{}"),
                              ("period {}.5 s", "period {}.9 s"), ("time {}.25", "time {}.75"),
                              ("x {}.5", "x nan"), ("state converged", "state stalled"),
                              ("mesh is valid", "mesh is not valid"), ("a\nforce {}.5", "a"),
                              ("a\nFinished normally", "a"), ("a", "a\nERROR in solver"),
                              ("cg gave {}.5", "lu gave {}.6"), ("x 1.{}000", "x 1.{}001"),
                              ("phase solid", "phase liquid"), ("group C2v", "group C3v"),
                              ("mode linear", "mode linear-fallback"), ("a\nmesh refined", "a"),
                              ("job a took 1{} steps", "job b took 2{} steps"),
                              ("e -{}.250000000", "e -{}.250001000")):
            with self.subTest(before):
                self.learn(lambda n: f"{before}\n".format(n), lambda n: f"{after}\n".format(n),
                           status=None)
                self.assertFalse(self.passes(f"{before}\n".format(4), f"{after}\n".format(4)))

    def test_a_number_that_varies_within_one_build_gets_a_rule(self):
        runs = [lambda n, run=run: f"seed {n * 77 + run}\ne {n}.5\n" for run in range(3)]
        self.assertEqual(self.learn(*runs[:2], status=1), [])
        self.assertEqual(self.learn(*runs), [r"default:^(seed)(?!\S).*{REPLACE \1 <text>}"])

    def test_a_duration_needs_a_clocks_words_or_its_scatter(self):
        text = "assembly: {} s\n{} % CPU load\nneeds {} MB\n".format
        self.learn(lambda n: text(5.5, 9.5, 1.5), lambda n: text(n + 0.25, 8.5, 1.75))
        self.assertTrue(self.passes(text(1.5, 1.5, 1.5), text(2.5, 2.5, 2.5)))

    def test_the_time_of_some_work_may_fall_in_every_pair(self):
        self.learn(lambda n: f"solver time {n}.5 for 7 steps\n",
                   lambda n: f"solver time 0.{n} for 7 steps\n")
        self.assertFalse(self.passes("solver time 1.5 for 7 steps", "solver time 1.5 for 8 steps"))

    def test_a_mark_is_one_rule_that_spares_results(self):
        text = "% host {0}\n% user {0}\n% file {0}\n% title {1}\n% total {2}\n".format
        body = "line\n" * 9
        rules = self.learn(lambda n: text("a", "x", 1.5) + body,
                           lambda n: text("b", "x", 1.5) + body)
        self.assertEqual(len(rules), 1)
        self.assertTrue(self.passes(text("a", "x", 1.5), text("c", "y", 1.5)))
        self.assertFalse(self.passes(text("a", "x", 1.5), text("a", "x", 1.6)))

    def test_a_mark_hides_no_count_and_no_word_that_changed(self):
        text = ("% host {0}\n% user {0}\n% file {0}\n% {1}\n" + "line\n" * 9).format
        for before, after in ("steps 1{}", "steps 2{}"), ("phase solid", "phase liquid"):
            with self.subTest(before):
                self.learn(lambda n: text("a", before.format(n)),
                           lambda n: text("b", after.format(n)), status=1)
                self.assertFalse(self.passes(text("a", before.format(1)),
                                             text("a", after.format(1))))
        self.learn(lambda n: text("a", "steps 12"), lambda n: text("b", "steps 12"))
        self.assertFalse(self.passes(text("a", "steps 12"), text("a", "steps 13")))

    def test_a_marked_setting_of_the_build_is_shown_in_a_rule_of_its_own(self):
        text = ("% host {0}\n% user {0}\n% file {0}\n% lanes {1}\n" + "line\n" * 9).format
        self.learn(lambda n: text("a", 4), lambda n: text("b", 8))
        self.assertIn("alike in every test, in 8 of 8: % lanes 4\n", self.said)

    def test_a_timing_table_is_dropped_with_rows_that_were_not_seen(self):
        text = "Timing summary\nsolve | {0} | {0}\n{1} | 0.5 | {0}\n\nenergy {2}\n".format
        self.learn(lambda n: text(1.5, "io", 2.5), lambda n: text(1.75, "io", 2.5))
        self.assertTrue(self.passes(text(1.5, "io", 2.5), text(9.5, "mesh", 2.5)))
        self.assertFalse(self.passes(text(1.5, "io", 2.5), text(1.5, "io", 2.6)))

    def test_harmless_changes_need_only_some_pairs(self):
        self.assertEqual(
            self.learn(lambda n: f"style s{n}x\n a  b\n",
                       lambda n: f"style s{n}x-omp\n a b\n" if n < 3 else f"style s{n}x\n a  b\n"),
            [r"default:(\w)-omp\b{REPLACE \1}", "default:true"])

    def test_the_tolerance_is_not_loosened_for_an_outlier(self):
        def values(error):
            return "".join(f"x {value * (1 + error):.15f}\n" for value in (1.1, 2.2, 3.3))
        self.learn(lambda n: values(0), lambda n: values(1e-6 if n == 5 else 1e-12), status=1)
        self.assertEqual(re.findall(r"# (\S+): 3 differences not", self.said), ["t5.out"])
        self.assertTrue(self.passes(values(0), values(3e-12)))
        self.assertFalse(self.passes(values(0), values(1e-9)))

    def test_a_tree_has_its_paths_ignored(self):
        def tree(run, energy=1.5):
            return lambda n: json.dumps({"host": f"node {'ab'[run]}", "energy": energy, "steps": [
                {"elapsed": n + step + 0.25 * run + 0.125} for step in range(2)]})
        self.assertEqual(self.learn(tree(0), tree(1, 1.6), name="t{}.json", status=1),
                         ["default:{PATH steps[*].elapsed}{IGNORE}", "default:{PATH host}{IGNORE}"])

    def test_a_table_has_its_columns_ignored_and_its_noise_passed(self):
        self.learn(lambda n: f"x,cpu\n{n}.500000000001,0.25\n",
                   lambda n: f"x,cpu\n{n}.500000000002,0.75\n", name="t{}.csv")
        self.assertIn("\ndefault:{COLUMN cpu}{IGNORE}\n", self.said)
        self.call("ttdiff", "-c", "learned", "0", "1")

    def test_a_name_in_several_subfolders_has_its_own_key(self):
        self.write({f"{side}/t{n}/stderr.app": "" for n in TESTS for side in (0, 1)})
        rules = self.learn(lambda n: "host tern\n", lambda n: "host kite\n", name="t{}/log.app")
        self.assertEqual(rules, [r"log:^(host)(?!\S).*{REPLACE \1 <text>}"])

    def test_a_file_without_a_partner_is_named(self):
        self.write({"0/lone": "a\n"})
        self.learn(str, str, status=1)
        self.assertEqual(self.said, "# lone: only in the standard folder\n"
                                    "# 8 of 9 files agree, as things are\n")
        self.assertIn("--learn takes files or folders, but not both",
                      self.call("ttfilter", "--learn", "0", "0/lone", status=2).stderr)

"""The HTML report, opened and worked in headless Chromium."""

import json
import math
import random
import re
import shutil
import signal
import subprocess
import time
import unittest

from harness import SOURCE
from page import TEST_IDS, PageTest, needs_devtools, table

MARKUP = "</script><!-- <script>document.title='x'</script><img src=x onerror=alert(1)>{{run}}&lt;"
OPEN = "[open] > summary .title"


class ReportTest(PageTest):
    def test_summary_search_and_filters(self):
        self.mixed_suite()
        self.report()
        everything = ["app:one", "app:three", "app:two", "app:fine"]
        self.assertEqual(self.texts("header.fail h1"), ["3 failed, 1 passed"])
        self.assertEqual(self.texts(TEST_IDS), everything)
        self.assertEqual(self.texts("#filters button"), ["fail 3", "pass 1"])
        self.browser.click("#filters .pass")
        self.assertEqual((self.texts(TEST_IDS), self.texts(".change")), (["app:fine"], []))
        self.browser.click("#filters .fail")
        self.assertEqual(self.texts(TEST_IDS), everything)
        self.assertEqual(self.search("THREE"), ["app:three"])
        self.assertEqual(self.texts("#tests h2"), ["Tests 1 of 4"])
        self.assertEqual(self.search("new name"), ["app:one", "app:two"])
        self.assertEqual(self.search("name 1.5"), ["app:one"])
        self.assertEqual(self.search("verdict"), [])
        self.assertEqual(self.search(""), everything)

    def test_keyboard_and_theme(self):
        self.mixed_suite()
        self.report()
        self.browser.press("j", "Enter", "j", "j")
        self.assertEqual((self.texts(".diff"), self.focused()), ([], "app:one"))
        self.browser.press("Tab", "Tab", "k", "Enter")
        self.assertEqual(self.focused(), "app:three")
        self.assertEqual(self.texts("mark"), ["5.8", "9.0"])
        self.browser.press("/", "t", "w", "o", "Enter")
        self.assertEqual((self.texts(TEST_IDS), self.focused()), (["app:two"], "stdout"))

        def background():
            return self.browser.evaluate("getComputedStyle(document.body).backgroundColor")
        light = background()
        self.browser.press("t")
        dark = background()
        self.assertNotEqual(dark, light)
        self.browser.click("#theme")
        self.assertEqual(background(), light)

    @needs_devtools
    def test_a_phone_in_dark_mode(self):
        self.mixed_suite()
        self.report()
        self.browser.open(self.page, width=360, scheme="dark")
        self.assertEqual(self.browser.evaluate("getComputedStyle(document.body).colorScheme"),
                         "dark")
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)

    def test_each_command_approves_just_what_it_is_shown_with(self):
        root = "it's a $suite"
        self.mixed_suite(root=root)
        self.report(cwd=root)
        self.write({f"{root}/three/stdin.app": "same\nx 77.0\n"})
        self.ttrun(cwd=root, status=1)  # a later run, which the page does not show
        names = [f"{root}/{name}" for name in ("one", "two", "three")]
        self.assertEqual(self.texts(".change > summary .gist"),
                         ["line 1: old name → new name", "x at line 2: 5.8 → 9.0"])
        self.browser.click(".change:nth-child(2) > summary")
        self.assertEqual(self.texts(".change:nth-child(2) .test .title"), ["app:one", "app:three"])
        self.obey(".change:nth-child(2)")
        self.assertEqual(self.standards(*names), ["old name\nsame\nx 1.5\n",
                                                  "old name\nsame\nx 2.0\n", "same\nx 9.0\n"])
        self.browser.click("#tests .test:nth-child(3) > summary")
        self.obey("#tests .test:nth-child(3)")
        self.assertEqual([text[:3] for text in self.standards(*names)], ["old", "new", "sam"])
        self.obey(".change:nth-child(1)")
        self.assertEqual(self.standards(names[0]), ["new name\nsame\nx 1.5\n"])

    def test_markup_and_controls_stay_text(self):
        name, root = "<b>'x\"&amp;", "<i>{{run}}"
        self.make_suite({name: ("a\nb\n", f"{MARKUP}\n\x1b[1m\u202e\udcff\n"),
                         "new": (None, MARKUP)}, root=root)
        self.report(cwd=root)
        self.open_tests()
        self.assertEqual(self.texts(TEST_IDS), [f"app:{name}", "app:new"])
        self.assertEqual(self.texts("#tests .line.actual"), [MARKUP, "\\x1b[1m<U+202E>\\xff"])
        self.assertIn(MARKUP, self.texts("#tests .detail")[0])
        self.assertEqual(self.browser.evaluate("document.title"), f"2 failed · {root}")
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('img, b, i').length"), 0)
        self.obey("#tests .test:nth-child(1)")
        self.assertEqual(self.search("<img"), [f"app:{name}", "app:new"])
        self.assertEqual(self.ttrun(cwd=root, status=1).results[f"app:{name}"], "pass")

    def test_only_offending_numbers_are_marked_and_their_column_is_plotted(self):
        self.make_suite({"t": (table([1.0, 2.0, 3.0, 4.0]) + "a 1.000 b 5.0\n",
                               table([1.0, 2.005, 3.5, 4.0]) + "a 1.001 b 6.0\n")})
        self.report()
        self.open_tests()
        self.assertEqual(self.texts("#tests mark"), ["3.0", "3.5", "5.0", "6.0"])
        self.assertEqual(self.texts("#tests .legend strong"), ["energy", "error"])
        self.assertEqual(self.texts("#tests circle.offends"),
                         ["line 4: standard 3, actual 3.5, error 0.5, limit 0.01"])
        (plot,) = self.plots()
        self.assertEqual((plot["abscissa"], plot["points"]), ("step", [
            [2, 0, 1, 1, 0, 0.01, 0], [3, 2, 2, 2.005, 0.005, 0.01, 0],
            [4, 4, 3, 3.5, 0.5, 0.01, 1], [5, 6, 4, 4, 0, 0.01, 0]]))

    def test_advice_is_shown_as_the_run_gave_it(self):
        self.make_suite({"t": ("x 1234567.25\n", "x 1234567.27\n")})
        done = self.ttrun("--html", self.page, status=1)
        self.browser.open(self.page)
        self.open_tests()
        (advice,) = [found["advice"] for found in done.rows["app:t"]["findings"]]
        self.assertIn("tolerance", advice)
        self.assertEqual(self.texts(".advice pre"), [advice.rstrip()] * 2)

    def test_rows_carry_the_numbers_of_their_lines(self):
        chance = random.Random(7)
        pairs = {}
        for index in range(20):
            standard = [f"{chance.choice('ab')} {chance.randrange(9)}" for _ in range(40)]
            actual = [*standard, "end"]
            for _ in range(chance.randrange(6)):
                at = chance.randrange(len(actual))
                actual[at:at + chance.randrange(3)] = chance.choices(["", "a 9", "c"],
                                                                     k=chance.randrange(4))
            pairs[f"t{index}"] = (standard, actual)
        self.make_suite({name: ["\n".join(side) + "\n" for side in pair]
                         for name, pair in pairs.items()})
        self.report()
        self.open_tests()
        for place, pair in enumerate(pairs.values(), 1):
            kept = []
            for side, lines in zip(("standard", "actual"), pair):
                cells = self.texts(f"#tests .test:nth-child({place}) td.{side}:not(.absent)")
                self.assertEqual(cells[1::2], [lines[int(number) - 1] for number in cells[::2]])
                changed = self.texts(f"#tests .test:nth-child({place}) .number.{side}.changed")
                kept.append([line for at, line in enumerate(lines, 1) if str(at) not in changed])
            self.assertEqual(*kept)

    def test_numbers_that_no_axis_holds(self):
        self.make_suite({"t": (table([0, "inf", "nan", 1e308, -1e308, 1]),
                               table(["nan", "inf", 2, -1e308, 1e308, 1]))})
        self.report()
        self.open_tests()
        self.assertEqual(len(self.texts("#tests .panel:first-child path.unplaced")), 4)
        self.assertEqual(self.texts("#tests .key.unplaced"), ["NaN or huge"])
        self.assertIn("not finite", self.texts("#tests figcaption")[0])

    def test_what_is_cut_is_counted_and_the_worst_stays(self):
        standard = [round(math.sin(row / 900), 6) for row in range(30000)]
        actual = [round(value + 0.5, 6) for value in standard]
        actual[23456] -= 0.25
        actual[23457] += 0.125
        line = "w" * 5000
        self.make_suite({"t": (f"{line} 1.0 {line}\n{table(standard)}",
                               f"{line} 1.1 {line}\n{table(actual)}")})
        self.report()
        self.open_tests()
        marks = self.texts("#tests .actual mark")
        left_out = [int(re.sub(r"\D", "", gap)) for gap in self.texts("#tests .gap")]
        self.assertEqual(marks[0], "1.1")
        self.assertIn(str(actual[23457]), marks)
        self.assertEqual(len(marks) + sum(left_out), 30001)
        self.assertIn("23460", self.texts("#tests .number.actual"))
        self.assertRegex(self.texts("#tests .line")[0], "^…w+ 1.0 w+…$")
        self.assertIn("line 23460:", self.texts("#tests circle.worst")[0])
        self.assertIn("Thinned", self.texts("#tests figcaption")[0])
        kept = [point[3] for point in self.plots()[0]["points"]]
        self.assertEqual((min(kept), max(kept)), (min(actual), max(actual)))
        self.assertLess(self.page.stat().st_size, 400000)

    def test_tables_by_content_are_plotted_as_their_rows_were_paired(self):
        standard = "step,energy\n0,1.0\n2,2.0\n4,3.0\n"
        for how, actual, points in [
            ("csv", "0,1.0\n2,2.5\n4,3.0\n", [[0, 1, 1], [2, 2, 2.5], [4, 3, 3]]),
            ("csv key=step", "4,3.0\n0,1.0\n2,2.5\n", [[0, 1, 1], [2, 2, 2.5], [4, 3, 3]]),
            ("csv along=step", "0,1.0\n1,2.5\n4,3.0\n", [[0, 1, 1], [1, 1.5, 2.5], [4, 3, 3]]),
        ]:
            with self.subTest(how):
                self.make_suite({"t": (standard, f"step,energy\n{actual}")},
                                config=f"[compare_format]\nstdout:{how}\n")
                self.report()
                (plot,) = self.plots()
                self.assertEqual([point[1:4] for point in plot["points"]], points)
                self.assertEqual({point[5] for point in plot["points"]}, {0.01})
                self.assertEqual(self.texts(".change .values td")[2], "2.5")
                self.assertEqual(len(self.texts(".change circle.offends")), 1)

    def test_workflows_with_convergence_and_a_reference(self):
        script = ("#!/bin/sh\nprintf 'step,energy\\n0,1\\n1,2\\n2,3\\n' >out.csv\n"
                  "echo e=$((6400 / $1))\n")
        self.write({"solve": script, "ttkit.ini": "[run]\nhtml = ../report.html\n",
                    "ref.csv": "step,energy\n0,1\n1,2\n2,4\n", "a.workflow.yml": json.dumps({
                        "applications": [
                            {"test_name": "grid", "command": "./solve ${n}",
                             "matrix": {"n": [1, 8, 64]}, "values": {"e": {"pattern": r"e=(\d+)"}},
                             "across": [{"value": "e", "over": "n", "expect": "shrinks",
                                         "order": 2, "reason": "second order"}]},
                            {"test_name": "./ref", "command": "./solve 1", "integration_tests": [
                                {"test_outputs": [{"file": "out.csv", "validations": [
                                    {"type": "reference", "file": "ref.csv"}]}]}]}]})})
        self.ttrun(status=1)
        self.browser.open(self.page)
        self.open_tests()
        self.assertEqual(self.texts(".convergence .key"), ["measured", "order 2"])
        (x0, y0), (x1, y1), (x2, y2) = self.browser.evaluate(
            "[...document.querySelectorAll('.convergence circle')]"
            ".map(dot => [dot.cx.baseVal.value, dot.cy.baseVal.value])")
        self.assertAlmostEqual(x1 - x0, x2 - x1, places=2)
        self.assertAlmostEqual(y1 - y0, y2 - y1, places=2)
        self.assertIn("standard 4, actual 3", self.texts(".change .detail")[0])
        self.assertEqual(len(self.texts(".change circle.offends")), 1)
        self.obey("#tests .test")
        self.assertEqual(self.read("ref.csv"), "step,energy\n0,1\n1,2\n2,3\n")

    def test_check_files(self):
        self.write({"a.check": "@Test 'r' 's' 'y';", "bad.check": "\n@Foo;",
                    "r": "t y\n0 1\n1 2\n", "s": "t y\n0 1\n1 3\n"})
        self.report(status=2)
        self.open_tests()
        self.assertEqual(self.texts("header.broken h1"), ["1 broken, 1 failed"])
        self.assertIn("@Foo", self.texts(".finding.broken")[0])
        self.assertEqual(self.texts(".finding.fail .place"), ["a.check:1:1"])
        self.obey(".change:nth-child(1)")
        self.assertEqual(self.read("s"), self.read("r"))

    @unittest.skipUnless(shutil.which("glpsol"), "glpsol is not installed")
    def test_case_lists_show_what_was_measured(self):
        self.report("-d", SOURCE / "data/examples/targets", "--target", "glpsol", status=0)
        self.open_tests()
        self.assertIn("objective", self.texts(".values td"))

    def test_merged_shards(self):
        self.mixed_suite()
        for shard in (1, 2):
            self.ttrun("--shard", f"{shard}/2", "--run-dir", self.home / f"s{shard}", status=None)
        self.report("--merge", self.home / "s1", self.home / "s2")
        self.assertEqual(self.texts("h1"), ["3 failed, 1 passed"])
        self.obey(".change:nth-child(1)")
        self.assertEqual([text[:3] for text in self.standards("one", "two")], ["new", "new"])

    def test_long_lists_come_a_page_at_a_time(self):
        self.make_suite({f"t{index}": ("", "") for index in range(130)})
        self.report(status=0)
        self.assertEqual(self.texts("header.pass h1"), ["130 passed"])
        self.assertEqual(len(self.texts(TEST_IDS)), 100)
        self.browser.click(".more")
        self.assertEqual(self.texts(TEST_IDS), [f"app:t{index}" for index in range(130)])
        self.assertEqual(self.focused(), "app:t100")

    def test_every_failure_gets_a_share_of_the_room_and_its_rerun_command(self):
        def text(index, side):
            return "".join(f"{side} in row {row} of t{index} {'w' * 300}\n" for row in range(300))
        self.make_suite({f"t{index}": (text(index, "old"), text(index, "new").replace(
            "row 200 ", "overflow ")) for index in range(100)})
        self.report()
        self.assertLess(self.page.stat().st_size, 13 << 20)
        shown = [len(findings[0]["rows"]) for findings in self.data().values()]
        self.assertGreater(min(shown), max(40, max(shown) / 3))
        self.search("overflow")
        self.assertEqual(self.texts("#tests h2"), ["Tests 100"])
        self.search("app:t99")
        (command,) = self.texts(".rerun code")
        self.assertRegex(self.call("sh", "-c", command, status=1).stdout, r"(?s)app:t99.*1 failed")

    def test_the_address_keeps_what_is_open_the_filters_and_the_theme(self):
        self.mixed_suite()
        self.report()

        def send():
            address = self.browser.evaluate("location.hash")
            self.browser.open(self.page, address=address)
            return address
        self.browser.click("#tests .test:nth-child(2) > summary")
        self.assertEqual(send(), "#test=app:three")
        self.assertEqual((self.texts(OPEN), self.focused()), (["app:three"], "app:three"))
        self.browser.click("#filters .fail")
        self.browser.press("t", "/", "x")
        self.browser.click(".change:nth-child(2) > summary")
        change = self.texts(".change > summary .aside")[1]
        self.assertEqual(send(), f"#show=fail&theme=dark&search=x&change={change}")
        self.assertEqual(self.texts("[open] > summary .aside"), [change])
        self.assertEqual(self.texts("[aria-pressed=true], #theme"), ["Light theme", "fail 3"])
        self.assertEqual(self.browser.evaluate("document.querySelector('input').value"), "x")
        self.browser.press("Enter")
        self.assertEqual(send(), "#show=fail&theme=dark&search=x")
        self.browser.evaluate("new Promise(done => { addEventListener('hashchange', () => done());"
                              " location.hash = 'test=app:fine' })")
        self.assertEqual(self.texts(OPEN), ["app:fine"])

    def test_search_by_the_id_of_a_test_or_a_change(self):
        self.make_suite({name: ("old\n", "new\n") for name in ("a", "t1", "t10")}
                        | {"other": ("x\n", "y\n")})
        self.report()
        change = self.texts(".change > summary .aside")[0]
        self.assertEqual(self.search(change[:6]), ["app:a", "app:t1", "app:t10"])
        self.assertEqual(self.texts(".change > summary .aside"), [change])
        for words, test in [("app:t1", "app:t1"), ("t10", "app:t10")]:
            self.assertEqual((self.search(words), self.texts(OPEN)), ([test], [test]))
            (command,) = self.texts(".approve code")
            self.assertTrue(command.endswith(f" {test}"), command)

    def test_escape_leaves_the_search_box(self):
        self.mixed_suite()
        self.report()
        for typed in ("", "two"):
            self.browser.press("/", *typed, "Escape", "j")
            self.assertEqual(self.browser.evaluate("document.querySelector('input').value"), "")
            self.assertEqual((len(self.texts(TEST_IDS)), self.focused()), (4, "stdout"))

    def test_differences_that_would_not_show_are_spelled_and_named(self):
        cases = {
            "bytes": ("caf\udce9\n", "caf\udce8\n", "caf\\xe8",
                      "\\xe9 or \\xe8 is a byte that is not UTF-8."),
            "space": ("a b\n", "a\xa0b\n", "a<U+00A0>b", "<U+00A0> is a no-break space."),
            "joiner": ("ab\n", "a\u200db\n", "a<U+200D>b", "<U+200D> is a zero-width joiner."),
            "crlf": ("ab\n", "ab\r\n", "ab\\x0d",
                     "\\x0d is a carriage return, as in a CRLF line end."),
            "accent": ("\xe9\n", "e\u0301\n", "e\u0301",
                       "Some differ only in how Unicode composes their letters."),
        }
        self.write({"ttkit.ini": "[tests.app]\neach = *.in\nrun = cat {file}\n"})
        for name, (standard, actual, _, _) in cases.items():
            self.write({f"{name}.expected": standard, f"{name}.in": actual})
        self.report()
        for name, (_, _, line, sentence) in cases.items():
            with self.subTest(name):
                self.search(f"app:{name}")
                self.assertEqual(self.texts(".line.actual, .unseen"), [line, sentence])

    @needs_devtools
    def test_a_narrow_page_has_room_for_the_reason_beside_a_long_id(self):
        self.make_suite({"a_long_name_" * 8: ("energy 1.0\n", "energy 2.0\n")})
        self.report()
        self.browser.open(self.page, width=400)
        self.assertEqual(self.browser.evaluate(
            "[...document.querySelectorAll('.gist, html')].map(node =>"
            " node.clientWidth > 250 && node.scrollWidth <= node.clientWidth)"), [True] * 4)

    @needs_devtools
    def test_copy_puts_the_command_on_the_clipboard_or_selects_it(self):
        self.mixed_suite()
        self.report()
        (command,) = self.texts(".change .command code")
        self.browser.click(".copy")
        deadline = time.monotonic() + 30
        while self.texts(".copy") == ["Copy"] and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(self.texts(".copy"), ["Copied"])
        self.browser.press("/")
        self.browser.send("Input.dispatchKeyEvent", type="keyDown", commands=["paste"])
        self.assertEqual(self.browser.evaluate("document.activeElement.value"), command)
        self.browser.open(self.page)
        self.browser.evaluate("delete Navigator.prototype.clipboard")  # as on a page sent by HTTP
        self.browser.click(".copy")
        self.assertEqual((self.texts(".copy"), self.browser.evaluate("getSelection().toString()")),
                         (["Selected"], command))

    def test_an_interrupted_run_is_not_a_good_one(self):
        self.make_suite({name: ("", "") for name in "abc"})
        self.write({"b/options.app": f"-c 'echo half; touch {self.home}/begun; sleep 600'"})
        with subprocess.Popen(["ttrun", "--jobs", "1", "--html", self.page], cwd=self.folder,
                              env=self.env, stdout=subprocess.DEVNULL) as child:
            while child.poll() is None and not (self.home / "begun").exists():
                time.sleep(0.01)
            child.send_signal(signal.SIGINT)
        self.browser.open(self.page)
        self.open_tests()
        self.assertEqual(self.texts("header.broken h1"), ["Incomplete run: 1 broken, 1 passed"])
        self.assertEqual(self.texts("#troubles li"), ["The run was interrupted.",
                                                      "There is no result for 1 of its 3 tests."])
        self.assertEqual(self.texts(".approve"), [])

    def test_nor_is_one_that_checked_nothing(self):
        self.write({"skip.check": "@Requires {'absent'};"})
        self.report(status=2)
        self.assertEqual(self.texts("header.skip h1"), ["Nothing was checked: 1 skipped"])

"""One scenario in every test format. A further format is one more entry in FORMATS.

The program prints a table whose column `force` has a tolerance of its own. The table in ttkit(7)
says what works where; a format's `gaps` are the cells in which it says no.
"""

import json
import re
import textwrap
from dataclasses import dataclass
from typing import Callable

from harness import SOURCE, ProgramTest


def table(energy="2.2500000", force="8.0000000", separator=" "):
    rows = [("step", "energy", "force"), ("1", "1.1250000", "4.0000000"), ("2", energy, force),
            ("3", "3.3750000", "12.0000000"), ("4", "4.5000000", "16.0000000")]
    return "".join(separator.join(row) + "\n" for row in rows)


@dataclass
class Format:
    """`files(lines, limit)` gives the suite, with the lines that ttkit has proposed in place."""

    heading: str
    files: Callable
    standard: str
    separator: str = " "
    gaps: tuple = ()


def plain(lines, limit):
    return {"ttkit.ini": "[tests.t]\neach = *.in\nrun = ./program\n", "t.in": "",
            "ttkit.rules": f"[tolerance_rules]\nstdout:{{COLUMN force}}{{ABS {limit}}}\n[end]\n"
                           + lines}


def texttest(lines, limit):
    return {"config.app": "executable:$TEXTTEST_ROOT/program\n"
                          "filename_convention_scheme:standard\n"
                          f"[tolerance_rules]\nstdout:{{COLUMN force}}{{ABS {limit}}}\n[end]\n"
                          + lines,
            "testsuite.app": "t\n", "t/stderr.app": ""}


def workflow(reference):
    def files(lines, limit):
        return {"ttkit.rules": f"[tolerance_rules]\nstdout:{{COLUMN force}}{{ABS {limit}}}\n",
                "t.yml": "applications:\n- test_name: t\n  command: ./program\n"
                         "  integration_tests:\n  - test_outputs:\n    - file: stdout\n"
                         "      validations:\n      - type: reference\n"
                         f"        file: {reference}\n        exact_integers: true\n"
                         + ("" if "tolerance:" in lines else "        tolerance: 0\n")
                         + textwrap.indent(lines, " " * 8)}
    return files


def check(lines, limit):
    test = "@Test 't-Exec-1.out' 't.ref'"
    return {"t.check": f"@Command './program';\n{lines}\n{test} 'step' 'energy';\n"
                       f"@TestType Absolute; @Precision {limit}; {test} 'force';\n"}


def case_list(_, limit):
    return {"ttkit.ini": "[target.shell]\nsuffixes = .sh\ncommand = sh {files} {root}\n"
                         f"tolerance = 0\nabsolute_tolerance = {limit}\n",
            "t.sh": "$1/program | awk '$1 == 2 {print \"force = \" $3}'\n",
            "modellist.json": json.dumps([{"name": "t", "values": {"force": 8}}])}


FORMATS = [
    Format("Plain", plain, "t.expected"),
    Format("TextTest", texttest, "t/stdout.app"),
    Format("Workflow", workflow("t.ref"), "t.ref"),
    Format("Workflow", workflow("t.csv"), "t.csv", ","),
    Format(".check", check, "t.ref"),
    Format("Case list", case_list, "unused",
           gaps=("own tolerance", "advice", "plot", "approval", "learn", "audit")),
]


def needs(feature):
    def mark(test):
        test.feature = feature
        return test
    return mark


class Scenario:
    format: Format

    def setUp(self):
        super().setUp()
        self.write({self.format.standard: table(separator=self.format.separator)})
        self.settings()
        self.prints()

    def settings(self, lines="", limit=0.5):
        self.write(self.format.files(lines, limit))

    def prints(self, before="", **numbers):
        text = table(separator=self.format.separator, **numbers)
        self.write({"program": f"#!/bin/sh\n{before}\ncat <<END\n{text}END\n"})

    def run_it(self, *arguments, status):
        target = ["--target", "shell"] if self.format.files is case_list else []
        return self.ttrun(*target, *arguments, status=status)

    @needs("own tolerance")
    def test_a_column_has_its_own_tolerance(self):
        self.prints(force="8.2500000")
        self.run_it(status=0)
        self.prints(energy="2.5000000")
        self.run_it(status=1)

    def test_a_failure_gives_both_values_and_the_limit(self):
        self.prints(force="9.7500000")
        shown = self.run_it(status=1).stdout
        for part in r"9\.75", r"\b8\b", r"1\.75", r"\b0\.5\b", "force":
            self.assertRegex(shown, part)

    def test_tolerance_used(self):
        self.prints(force="8.2500000")
        self.assertIn("uses 50% of its tolerance", self.run_it("--tolerance-used", status=0).stdout)

    @needs("advice")
    def test_advice_passes_noise_and_no_more(self):
        self.prints(energy="2.2500001")
        row, = self.run_it(status=1).rows.values()
        advice, = (finding["advice"] for finding in row["findings"] if "advice" in finding)
        kind, _, lines = advice.split("\n", 2)
        self.assertEqual(kind, "this looks like noise: last digit")
        self.settings(textwrap.dedent(lines) + "\n")
        self.run_it(status=0)
        self.prints(energy="2.2600000")
        self.assertIn("this looks like a real change", self.run_it(status=1).stdout)

    @needs("plot")
    def test_the_page_plots_the_column(self):
        self.prints(force="9.7500000")
        self.run_it("--html", self.home / "page.html", status=1)
        page = (self.home / "page.html").read_text()
        plots = json.JSONDecoder().raw_decode(page.partition('"plots":')[2])[0]
        plot, = (plot for plot in plots if plot["offences"])
        self.assertEqual((plot["name"], plot["count"], plot["offences"]), ("force", 4, 1))

    @needs("approval")
    def test_approval_shows_and_stores_the_change(self):
        self.prints(force="9.7500000")
        self.run_it(status=1)
        self.assertIn("9.75", self.call("ttapprove", status=None).stdout)
        self.call("ttapprove", "--all")
        self.assertEqual(self.read(self.format.standard),
                         table(force="9.7500000", separator=self.format.separator))
        self.run_it(status=0)

    @needs("approval")
    def test_approval_leaves_what_a_wider_tolerance_has_settled(self):
        self.prints(force="9.7500000")
        self.run_it(status=1)
        self.settings(limit=2)
        self.call("ttapprove", "--all", status=None)
        self.assertEqual(self.read(self.format.standard), table(separator=self.format.separator))

    @needs("learn")
    def test_what_is_learned_passes_the_noise(self):
        count = self.home / "count"
        self.prints(f"echo >>{count}", energy=f"2.250000$(wc -l <{count})00000001")
        self.run_it(status=1)
        self.settings(self.call("ttrun", "--learn").stdout.rpartition("\n#")[0] + "\n")
        self.run_it(status=0)
        self.prints(energy="2.2600000")
        self.run_it(status=1)

    @needs("learn")
    def test_what_is_learned_from_the_standard_passes_the_noise(self):
        self.prints(energy="2.2500001")
        self.run_it(status=1)
        learned = self.call("ttrun", "--learn", "--from-standards").stdout
        self.settings(learned.rpartition("\n#")[0] + "\n")
        self.run_it(status=0)
        self.prints(energy="2.2600000")
        self.run_it(status=1)
        self.call("ttrun", "--learn", "--from-standards", status=1)

    @needs("audit")
    def test_the_audit_sees_what_a_tolerance_hides(self):
        def share(limit):
            self.settings(limit=limit)
            report = self.call("ttrun", "--audit", status=None).stdout
            return int(re.search(r"[1-9]\d* standard.*\n.*would pass (\d+)%", report)[1])
        self.assertEqual(share(1e-6), 0)
        self.assertGreater(share(100), 0)


for number, entry in enumerate(FORMATS):
    name = f"{entry.heading.title().strip('.').replace(' ', '')}{number}Test"
    left_out = {test: None for test, body in vars(Scenario).items()
                if getattr(body, "feature", None) in entry.gaps}
    globals()[name] = type(name, (Scenario, ProgramTest), {"format": entry, **left_out})


class ManualTest(ProgramTest):
    def test_the_manual_s_table_has_the_same_gaps(self):
        text = (SOURCE / "man/ttkit.7").read_text().partition("\n.TS\n")[2].partition("\n.TE")[0]
        headings, *rows = (line.replace("\\&", "").split("\t")
                           for line in text.splitlines() if "\t" in line)
        for feature in "own tolerance", "advice", "plot", "approval", "learn", "audit":
            row, = (row for row in rows if feature in row[0].lower())
            for heading, cell in zip(headings[1:], row[1:]):
                has_gap = [feature in entry.gaps for entry in FORMATS if entry.heading == heading]
                self.assertEqual((cell.startswith("no"), cell.startswith("text")),
                                 (all(has_gap), any(has_gap) and not all(has_gap)),
                                 (feature, heading))

"""ttdiff on two directories, and its report."""

import json
import os

from harness import ProgramTest


class Folders(ProgramTest):
    def diff(self, files, *options, status):
        """FILES gives the two contents of each name, or None for a side that lacks it."""
        for side, folder in enumerate(("old", "new")):
            (self.folder / folder).mkdir(exist_ok=True)
            self.write({f"{folder}/{name}": pair[side] for name, pair in files.items()
                        if pair[side] is not None})
        done = self.call("ttdiff", "--report", "report.md", *options, "old", "new", status=status)
        done.report = self.read("report.md") if (self.folder / "report.md").exists() else None
        return done

    def test_json_gives_each_file_and_its_trouble(self):
        self.diff({"a.txt": ("1\n", "2\n"), "b.json": ("[1]", "[1")}, "--json", "d.json", status=2)
        files = {file["name"]: file for file in json.loads(self.read("d.json"))["files"]}
        self.assertFalse(files["a.txt"]["same"])
        self.assertFalse(files["b.json"]["same"])
        self.assertIn("b.json:1", files["b.json"]["trouble"])

    def test_a_file_is_binary_or_not_whether_it_is_alone_or_in_a_folder(self):
        for content, is_binary in (("name: \0\nsteps\nx 1\n", False), ("\0a\1b\2 x 1\n", True),
                                   ("%PDF-1.4\nx 1\n", True)):
            self.write({"one/file": content, "two/file": content.replace("x 1", "x 2")})
            for sides in (("one", "two"), ("one/file", "two/file")):
                with self.subTest(content=content, sides=sides):
                    shown = self.call("ttdiff", *sides, status=1).stdout
                    self.assertEqual("\n-x 1\n+x 2\n" not in shown, is_binary, shown)

    def test_each_file_is_compared_as_its_suffix_says(self):
        files = {"a.csv": ("x\n1\n", "x\r\n1.0\r\n"), "in/b.JSON": ('{"a": 1}', '{ "a":1 }'),
                 "c.txt": ("e = 1\n", "e = 1\n"), "d.bin": (b"\0a", b"\0a")}
        done = self.diff(files, status=0)
        self.assertEqual(done.stdout, "")
        self.assertIn("4 unchanged, 0 changed, 0 not compared", done.report)

    def test_the_report_has_a_section_for_each_change(self):
        done = self.diff({"a.csv": ("x\n1\n", "x\n3\n"), "b.bin": (b"\0ab", b"\0ac"),
                          "gone": ("", None), "in/.new": (None, "x"),
                          "t.txt": ("one\n", "two\n")}, status=1)
        for expected in ["0 unchanged, 5 changed",
                         "| `row 1 (line 2), column x` | `1` | `3` | 2 | 0 |",
                         "## `b.bin`\n\n- `the files first differ at byte 3 of 3`",
                         "## `gone`\n\n- `only in the standard folder`",
                         "## `in/.new`\n\n- `only in the actual folder`", "-one\n+two\n```\n"]:
            self.assertIn(expected, done.report)

    def test_a_tolerance_holds_for_text_and_content_but_not_for_bytes(self):
        self.diff({"a.yml": ("a: 1.0", "a: 1.1"), "t": ("1.0\n", "1.1\n")}, "-a", "0.2", status=0)
        self.diff({"b": (b"\0 \1 1.0\n", b"\0 \1 1.1\n")}, "-a", "0.2", status=1)

    def test_keys_hold_for_the_tables_and_need_one(self):
        done = self.diff({"t.json": ("[1]", "[1.0]")}, "--key", "k", status=2)
        self.assertIn("there is no table", done.stderr)
        self.diff({"a.csv": ("k\n1\n2\n", "k\n2\n1\n")}, "--key", "k", status=0)

    def test_trouble_with_one_file_does_not_hide_the_others(self):
        self.write({"old/link": "x", "new/keep": "", "old/keep": "", "old/pipe": ""})
        (self.folder / "new/link").symlink_to("nowhere")
        os.mkfifo(self.folder / "new/pipe")
        done = self.diff({"a.json": ("[1]", "[1"), "b.json": ("[1]", "[2]")}, status=2)
        self.assertIn("1 unchanged, 1 changed, 3 not compared", done.report)
        for cause in ("new/a.json:1", "the link leads nowhere", "not a regular file"):
            self.assertIn(cause, done.report)
            self.assertIn(cause, done.stderr)

    def test_no_file_at_all_is_trouble(self):
        self.assertIn("no file to compare", self.diff({}, status=2).stderr)

    def test_linked_folders_are_entered_but_not_in_circles(self):
        self.write({"elsewhere/f": "1", "old/d/f": "2", "new/x": "", "old/x": ""})
        (self.folder / "new/d").symlink_to("../elsewhere")
        self.assertIn("## `d/f`", self.diff({}, status=1).report)
        (self.folder / "new/loop").symlink_to(".")
        self.assertIn("leads back", self.diff({}, status=2).stderr)

    def test_at_most_twenty_differences_are_listed(self):
        done = self.diff({"a.json": (str([0] * 30), str([1] * 30))}, status=1)
        self.assertIn("30 differences, of which the first 20 are", done.report)
        self.assertEqual(done.report.count("| `0` | `1` |"), 20)

    def test_text_stays_text_in_the_report(self):
        done = self.diff({"<b>`\n# x.csv": ("x\na\n", 'x\n"`|\n<i>\x1b"\n'),
                          "t": ("", "```\n")}, status=1)
        self.assertIn("## `` <b>`\\n# x.csv ``\n", done.report)
        self.assertIn("| `` `\\|\\n<i>\\x1b `` |", done.report.replace("x1B", "x1b"))
        self.assertIn("````diff\n", done.report)

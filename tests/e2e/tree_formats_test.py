"""ttdiff on YAML's tags and versions, JSON Lines, XML, and trees too large to be built."""

import json
import os
import unittest
from xml.dom import minidom
from xml.etree import ElementTree

from content_rules_test import RulesTest
from harness import BIN
from workflows import WorkflowTest

IS_SANITIZED = b"__asan_init" in (BIN / "ttdiff").read_bytes()


class TreeTest(RulesTest):
    def lines(self, *arguments):
        return self.diff(*arguments, status=1).stdout.splitlines()[2:]


class Yaml(TreeTest):
    format = "yaml"

    def test_what_some_version_tells_apart_differs(self):
        new = "%YAML 1.2\n---\n"
        for standard, actual, *lines in [
                (new + "country: NO", new + "country: off", 'country: standard "NO", actual "off"'),
                ("country: NO", "country: off", "country: standard NO, actual off"),
                ("a: yes", "a: true", "a: standard yes, actual true"),
                ("a: yes", "a: 'yes'", 'a: standard yes, actual "yes"'),
                *((f"a: {text}", f"a: '{text}'", f'a: standard {text}, actual "{text}"')
                  for text in ("0x10", "-0o17", "010", "1_000", "1:30")),
                ("a: 12", "a: ! 12", 'a: standard 12, actual ! "12"'),
                ("1: a", '"1": a',
                 '1: only in the standard: "a"', '1: only in the actual: "a"'),
                ("a: !!omap [x: 1, y: 1]", "a: !!omap [y: 1, x: 1]",
                 'a: standard !!omap {"x": 1, "y": 1}, actual !!omap {"y": 1, "x": 1}'),
                ("a: !Converged {n: 4}", "a: !Diverged {n: 4}",
                 'a: standard !Converged {"n": 4}, actual !Diverged {"n": 4}'),
                ("a: !m 4", "a: 4", "a: standard !m 4, actual 4"),
                ("!A [1]", "!B [1]", "the whole document: standard !A [1], actual !B [1]")]:
            with self.subTest(actual):
                self.assertEqual(self.lines(standard, actual), lines)

    def test_what_means_the_same_agrees(self):
        old, new = "%YAML 1.1\n---\n", "%YAML 1.2\n---\n"
        for standard, actual in [
                (old + "a: yes", old + "a: true"), (new + "a: NO", new + "a: 'NO'"),
                ("a: True", "a: true"), ("a: !!float 1", "a: 1.0"), ("a: !!str 1", "a: '1'"),
                ("!!map {a: 1.2.3}", "a: '1.2.3'"), ("{a: !m 1, b: off}", "{b: off, a: !m 1.0}")]:
            with self.subTest(actual):
                self.diff(standard, actual, status=0)
        self.diff("{a: !!omap [x: 1, y: 1], b: !A 1, c: 1}",
                  "{a: !!omap [y: 1, x: 1], b: !B 1, c: 1}", "--ignore=a", "--ignore=b", status=0)


class JsonLines(TreeTest):
    format = "jsonl"
    RECORDS = '{"t": 1, "e": 2.5}\n{"t": 2, "e": 3.5}\n7\n'

    def test_the_records_are_a_list(self):
        self.diff(self.RECORDS, '\ufeff{"e":2.50,"t":1}\r\n\r\n{"t":2,"e":3.5} \r\n7', status=0)
        changed = self.RECORDS.replace("3.5", "3.6")
        self.assertEqual(self.places(self.RECORDS, changed), ["[1].e"])
        self.diff(self.RECORDS, changed, "-t", "{PATH [*].e}{ABS 0.2}", status=0)
        self.assertEqual(self.places(self.RECORDS, self.RECORDS[:-2]), ["[2]"])
        self.assertEqual(self.places(self.RECORDS, ""), ["[0]", "[1]", "[2]"])

    def test_a_malformed_file_does_not_even_equal_itself(self):
        for text, message in [
                ('1\n{"t": 2', "a:2: not JSON: expected ',' or '}', but the text ends"),
                ("1\n2 3\n", "a:2: not JSON: expected the end of the line at '3'"),
                ("[1],\n[2]\n", "a:1: not JSON: expected the end of the line at ','"),
                ("\n", "a: nothing to compare: neither file has a record")]:
            self.refused(message, text, text)

    def test_a_folder_knows_the_suffixes(self):
        self.write({"a/x.jsonl": "1.0\n", "b/x.jsonl": "1\n",
                    "a/y.ndjson": "[1]", "b/y.ndjson": "[ 1]"})
        self.call("ttdiff", "a", "b")


class Xml(TreeTest):
    format = "xml"
    RUN = ('<run code="x &amp; y" xmlns:u="urn:units"><date>May 1</date>'
           '<step n="1" dt="0.5" shape="1.5,2.5 3.5,4.5">E = 1.25 eV<u:mark/>é &lt;end&gt;</step>'
           '<step n="2" dt="0.25"><v>1.0 -200.0\n3.0</v></step></run>')

    def test_a_space_between_a_letter_and_a_number_counts(self):
        for standard, actual, status in (("C 2", "C2", 1), ("2 p", "2p", 1), ("C 2", "C  2", 0),
                                         ("x= 2", "x=2", 0), ("x -2", "x-2", 0)):
            self.diff(f"<a>{standard}</a>", f"<a>{actual}</a>", status=status)

    def test_how_it_is_written_does_not_count(self):
        root = ElementTree.fromstring(self.RUN)
        ElementTree.register_namespace("u", "urn:units")
        copies = [ElementTree.tostring(root, encoding=name, xml_declaration=True)
                  for name in ("utf-8", "utf-16", "iso-8859-1", "us-ascii")]
        copies += [minidom.parseString(self.RUN).toxml().encode(),
                   ElementTree.canonicalize(self.RUN).replace("<run", '<run xmlns:u="urn:units"')
                   .replace('mark xmlns:u="urn:units"', "mark").encode()]
        copies += [text.encode() for text in (
            "\ufeff<!-- made today -->" + self.RUN.replace("><step", ">\r\n  <step") + "<?end?>",
            self.RUN.replace("\n", "\r\n").replace('"', "'").replace("May", "M<!-- -->&#x61;y"),
            self.RUN.replace("&lt;end&gt;", "<![CDATA[<end>]]>").replace("1.0 -200.0", " 1  -2e2"),
            '<!DOCTYPE run SYSTEM "run.dtd">' + self.RUN,
            '<!DOCTYPE run [<!ENTITY d "<date>May 1</date>"><!ATTLIST step dt CDATA "0.5">]>'
            + self.RUN.replace("<date>May 1</date>", "&d;").replace('dt="0.5"', ""))]
        for copy in copies:
            with self.subTest(copy):
                self.write({"a": self.RUN, "b": copy})
                self.call("ttdiff", "--format=xml", "a", "b")
                self.call("ttdiff", "--format=xml", "b", "b")

    def test_any_one_change_is_found_at_its_place(self):
        first = "/run/step[1]"
        for old, new, *places in [
                ("x &amp; y", "x &amp;  y", "/run/@code"), ("urn:units", "urn:u", "/run/@xmlns:u"),
                ("May", "June", "/run/date[1]/text()"), ('n="2"', 'n="3"', "/run/step[2]/@n"),
                ('n="2"', "", "/run/step[2]/@n"), ("3.5,", "3.6,", f"{first}/@shape number[3]"),
                (",4.5", "", f"{first}/@shape"), ("1.25", "1.26", f"{first}/text() number[1]"),
                ("eV", "keV", f"{first}/text()"), ("é", "e", f"{first}/text()[2]"),
                ("u:mark", "mark", f"{first}/u:mark[1]", f"{first}/mark[1]"),
                ("<date>", "<new/><date>", "/run/new[1]"),
                ("<date>May 1</date>", "", "/run/date[1]"),
                ("<v>", "x<v>", "/run/step[2]/text()"), ("run", "nur", "the whole document")]:
            with self.subTest(old):
                self.assertEqual(self.places(self.RUN, self.RUN.replace(old, new)), places)
        self.assertEqual(self.lines("<a><b/><c/></a>", "<a><c/><b/></a>"),
                         ["/a/c[1]: only in the actual: <c>",
                          "/a/c[1]: only in the standard: <c>"])

    def test_digits_that_are_no_quantity_get_no_tolerance(self):
        for text in ("version 1.{}", "1.2.{}", "00{}", "20260301120000.{}0000", "run_1.{}000"):
            self.diff(*(f"<a>{text.format(digit)}</a>" for digit in "12"), "-r1", status=1)

    def test_a_hint_names_the_format(self):
        self.write({"a": '<a x="1" y="2"/>', "b": '<a y="2" x="1"/>'})
        self.assertIn("--format xml", self.call("ttdiff", "a", "b", status=1).stderr)

    def test_a_long_text_is_shown_where_it_differs(self):
        self.assertEqual(self.lines(f"<a>{'1 ' * 99}yes</a>", f"<a>{'1 ' * 99}no</a>"),
                         ['/a/text(): standard "...yes", actual "...no"'])

    def test_rules_take_a_path_with_its_indices_or_without(self):
        changed = self.RUN.replace("0.25", "0.26")
        for path in ("/run/step[2]/@dt", "/run/step[*]/@dt", "/run/step/@dt", "*/@dt", "/run/step"):
            self.diff(self.RUN, changed, "-t", f"{{PATH {path}}}{{ABS 0.1}}", status=0)
        self.diff(self.RUN, changed, "-t", "{PATH /run/step[1]}{ABS 0.1}", status=1)
        undated = self.RUN.replace("<date>May 1</date>", "")
        for sides in ((self.RUN, undated), (undated, self.RUN)):
            self.diff(*sides, "--ignore", "/run/date", status=0)
        self.assertEqual(self.places(self.RUN, undated, "-t", "{PATH */date/text()}{EXACT}",
                                     "--ignore=/x", "-t", "{PATH /run/date}{IGNORE}"),
                         ["/run/date[1]/text()"])

    def test_a_filter_leaves_the_other_numbers_their_tolerance(self):
        sides = "<a>on alpha: 1.000</a>", "<a>on beta: 1.001</a>"
        self.diff(*sides, "-e", r"on \w+{REPLACE on}", "-r", "0.01", status=0)
        self.diff(*sides, "-e", r"on \w+{REPLACE on}", status=1)

    def test_a_block_is_a_text_or_one_value_of_like_siblings(self):
        text = ('<a><g><c x="100.0" y="1.0"/><c x="{}" y="{}"/></g>'
                '<g><c x="{}"/></g><v>100.0 {}</v></a>')
        self.assertEqual(self.places(text.format(*["0.0"] * 4), text.format(*["0.5"] * 4),
                                     "--scaled=0.01"),
                         ["/a/g[1]/c[2]/@y", "/a/g[2]/c[1]/@x"])
        self.assertEqual(self.places("<a><v>1 2</v><v>3 4</v><v>5 6 7</v></a>",
                                     "<a><v>-1 -2</v><v>3 4</v><v>-5 6 -7</v></a>",
                                     "-t", "{ANYSIGN}"),
                         ["/a/v[3]/text() number[2]"])

    def test_a_malformed_file_does_not_even_equal_itself(self):
        rows = "<a>\n" + '<b x="1.5"/>\n' * 1000
        for text, message in [
                ("", "a:1: not XML: the text ends before its root element does"),
                (rows, "a:1002: not XML: the text ends before its root element does"),
                (rows + "<b></c></a>", "a:1002: not XML: mismatched tag"),
                (rows + "</c>", "a:1002: not XML: mismatched tag"),
                (rows + '<b x="1" x="1"/></a>', "a:1002: not XML: duplicate attribute"),
                (rows + "&x;</a>", "a:1002: not XML: undefined entity"),
                (rows + "\udcff</a>", "a:1002: not XML: not well-formed (invalid token)"),
                ("<a/><a/>", "a:1: not XML: junk after document element"),
                ("<a>" * 257 + "</a>" * 257, "a:1: nested more than 256 deep")]:
            with self.subTest(message):
                self.refused(message, text, text)
        for length in range(len(self.RUN)):
            self.diff(self.RUN, self.RUN[:length], status=2)

    def test_nothing_outside_the_file_is_loaded(self):
        os.mkfifo(self.folder / "outer")  # Opening it would wait for ever.
        outer_dtd = "the DTD may go on outside the file, and nothing there is ever loaded"
        for text, message in [
                ('<!DOCTYPE a [<!ENTITY x SYSTEM "outer">]><a>&x;</a>',
                 "an external entity is used, and those are never loaded"),
                ('<!DOCTYPE a [<!ENTITY % x SYSTEM "outer">%x;]><a b="&y;"/>', outer_dtd),
                ('<!DOCTYPE a SYSTEM "outer" []><a b="&y;"/>', outer_dtd),
                ('<!DOCTYPE a SYSTEM "outer"><a b="&y;"/>',
                 "an entity of an external DTD is used, and that is never loaded")]:
            self.refused(f"a:1: {message}", text, text)

    def test_nested_entities_are_refused(self):
        for leaf, use in (("lol", "<a>&e12;</a>"), ("", "<a>&e12;</a>"), ("lol", '<a b="&e12;"/>')):
            text = (f'<!DOCTYPE a [<!ENTITY e0 "{leaf}">'
                    + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
                    + "]>" + use)
            self.assertRegex(self.diff(text, text, status=2).stderr,
                             "^ttdiff: a:1: (entities make the text more than 10|.* amplif)")


class InWorkflows(WorkflowTest):
    def test_a_reference_has_the_tolerance_of_a_text_and_can_be_approved(self):
        for name, stored, actual in [("a.xml", '<a n="1" e="1.0"/>', '<a e="1.000001" n="1"/>'),
                                     ("a.jsonl", '{"n":1,"e":1.0}', '{"e":1.000001,"n":1}')]:
            self.write({f"ref/{name}": stored, f"new/{name}": actual})
            for keys, status in ({"tolerance": 0.01}, 0), ({}, 1):
                rule = {"type": "reference", "file": f"ref/{name}", **keys}
                self.run_entries([{"test_name": "t", "command": f"cp {{root}}/new/{name} .",
                                   "integration_tests": [{"test_outputs": [
                                       {"file": name, "validations": [rule]}]}]}], status=status)
            self.call("ttapprove", "--all")
            self.assertEqual(self.read(f"ref/{name}"), actual)


class LargeTrees(TreeTest):
    @unittest.skipIf(IS_SANITIZED, "the sanitizer reserves terabytes")
    def test_memory_does_not_grow_with_the_files(self):
        """Each pair would take over 100 MB if it were built."""
        for form, text, record, swapped in [
                ("json", '{{"n": 1, "all": [{}0]}}', '{"a":1.5,"b":[2]},',
                 '{{"all": [{}0], "n": 1}}'),
                ("jsonl", "{}", '{"a":1.5,"b":[2]}\n', "{}"),
                ("xml", '<r m="1" n="1">{}</r>', '<c a="1.5">2</c>', '<r n="1" m="1">{}</r>')]:
            self.write({"a": text.format(record * 200000),
                        "b": swapped.format(record.replace("1.5", "1.6") * 200000)})
            for rule in ("-a0.2", "-t{PATH *a}{SCALED 0.1}"):
                self.call("sh", "-c", 'ulimit -d 20000; exec "$@"', "-",
                          "ttdiff", "--format", form, rule, "a", "b")

    @unittest.skipIf(IS_SANITIZED, "the sanitizer reserves terabytes")
    def test_yaml_that_is_in_step_is_not_built(self):
        self.write({"a": "- {a: 1.5, b: [2]}\n" * 100000, "b": "- {a: 1.6, b: [2]}\n" * 100000})
        self.call("sh", "-c", "ulimit -d 20000; exec ttdiff --format yaml -a0.2 a b")

    def test_large_yaml_gets_the_verdicts_of_small(self):
        self.format = "yaml"
        comment = f"# {'x' * 1000}\n" * 1100
        for standard, actual, status in [
                ("a: 1.5", "a: 1.6", 0), ("a: 1.5", "a: 1.8", 1), ("a: 1.5", "a: '1.5'", 1),
                ("a: '1.5'", "a: '1.6'", 1), ("1.5: a", "1.6: a", 1), ("a: 010", "a: 10", 1),
                ("a: !x 1", "a: !y 1", 1), ("!x {a: 1}", "!y {a: 1}", 1), ("!x [1]", "[1]", 1),
                ("!!str 1.5", "!!str 1.6", 1), ("[1]", "[1, 2]", 1), ("1", "1\n---\n1", 1),
                ("[&x 1, &y 2, *x]", "[&y 1, &x 2, *x]", 1), ("{a: 1, b: 2}", "{b: 2, a: 1}", 0),
                ("%YAML 1.1\n--- no", "%YAML 1.2\n--- no", 1), ("[1.5", "[1.5", 2),
                ("{a: 1, a: 1.5}", "{a: 1, a: 1.6}", 2), ("<<: 1", "<<: 1", 2), ("", "", 2)]:
            for start in "", comment:
                self.diff(start + standard, start + actual, "-a0.2", status=status)

    def test_a_key_is_not_repeated_unseen_in_a_large_map(self):
        self.format = "json"
        members = json.dumps({f"k{n}": n for n in range(2000)})[:-1]
        twice = members + ',\n"k900": 900}'
        self.refused("the actual file has the key 'k900' twice in one map, on line 2",
                     members + "}", twice)
        self.refused("the standard has the key 'k900' twice in one map, on line 2",
                     twice, twice + "\n")
        self.diff(twice, twice, status=0)

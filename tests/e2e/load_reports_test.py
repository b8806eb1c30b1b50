"""What happens while a TextTest suite is loaded reaches its reports."""

from harness import ProgramTest

BATCH = ("executable:/bin/true\nextra_version:v\n[batch_external_format]\ndefault:junit\n"
         "[batch_external_folder]\ndefault:$TEXTTEST_TMP/../j\n")


class LoadReports(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write({"config.app": "executable:/bin/true\n", "testsuite.app": "a\nb\n",
                    **{f"{test}/{stem}.app": "" for test in "ab" for stem in ("output", "errors")}})

    def test_a_config_that_cannot_be_read_leaves_no_earlier_junit_file(self):
        self.write({"../j/app/mine.xml": "<mine/>"})
        for fault in ("executabel:x\n", "import_config_file:absent\n",
                      "filename_convention_scheme:odd\n", "default_checkout:/absent\n",
                      "[version_priority]\napp:high\n[end]\n"):
            self.write({"config.app": BATCH})
            self.call("ttrun", "-b")
            reports = ["../j/app/a.xml", "../j/app.v/a.xml"]
            self.write({"config.app": fault + BATCH})
            self.call("ttrun", status=2)
            for report in reports:
                self.assertIn("<testcase", self.read(report))
            self.call("ttrun", "-b", status=2)
            self.assertEqual([self.read(report) for report in reports], ["", ""], fault)
        self.assertEqual(self.read("../j/app/mine.xml"), "<mine/>")

    def test_a_merge_counts_each_unlisted_folder_once(self):
        self.write({"c/output.app": "", "d/output.app": ""})
        for shard in "12":
            self.call("ttrun", "--shard", f"{shard}/2", "--run-dir", self.home / shard)
        count = "2 test folders are in no testsuite file, and did not run"
        self.assertIn(count, self.call("ttrun", "--merge", "../1", "../2",
                                       "--run-dir", self.home / "all").stdout)
        self.assertRegex(self.call("ttrun", "--merge", "../all", "--verbose").stdout,
                         count + r"\n +\S*c\n +\S*d\n")

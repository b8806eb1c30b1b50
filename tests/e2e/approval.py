"""What the tests of ttapprove share: a suite whose program prints each test's input."""

import re

from harness import ProgramTest

CONFIG = """executable:/bin/sh
filename_convention_scheme:standard
[run_dependent_text]
stdout:^pid
[floating_point_tolerance]
stdout:0.01
[collate_file]
data:data.bin
[end]
"""


class ApprovalTest(ProgramTest):
    def make_suite(self, tests, root=".", config=""):
        """Write a test for each NAME: (standard, output). A standard of None is left out."""
        files = {"config.app": CONFIG + config, "options.app": "-c cat",
                 "testsuite.app": "\n".join(tests)}
        for name, (standard, output) in tests.items():
            files.update({f"{name}/stdin.app": output, f"{name}/stderr.app": ""})
            if standard is not None:
                files[f"{name}/stdout.app"] = standard
        self.write({f"{root}/{name}": text for name, text in files.items()})

    def failing_suite(self, tests, **options):
        self.make_suite(tests, **options)
        self.ttrun(status=1, cwd=options.get("root", "."))

    def approve(self, *arguments, **options):
        return self.call("ttapprove", *arguments, **options)

    def change_ids(self):
        return re.findall(r"^change (\w+):", self.approve(status=1).stdout, re.MULTILINE)

    def standards(self, *names):
        return [self.read(f"{name}/stdout.app") for name in names]

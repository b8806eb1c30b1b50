"""What the tests of TextTest suites share."""

from harness import ProgramTest

HELLO = {"t": ("echo hello", "hello\n")}


class SuiteTest(ProgramTest):
    def suite(self, tests, config="", files=None):
        """Write the application `app`, whose tests are {path: (shell script, standard)}."""
        lists = {}
        for path, (script, output) in tests.items():
            self.write({f"{path}/input.app": script + "\n", f"{path}/output.app": output,
                        f"{path}/errors.app": ""})
            parts = path.split("/")
            for depth, name in enumerate(parts):
                lists.setdefault("/".join(parts[:depth] + ["testsuite.app"]), {})[name] = True
        self.write({name: "\n".join(entries) + "\n" for name, entries in lists.items()})
        self.write({"config.app": "executable:/bin/sh\n" + config, **(files or {})})

    def chosen(self, *arguments, **options):
        listing = self.call("ttrun", "--list", *arguments, **options).stdout
        return [line.split(":")[1] for line in listing.splitlines() if line.startswith("app")]

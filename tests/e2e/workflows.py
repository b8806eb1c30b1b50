"""What the tests of workflow files share."""

import json

from harness import ProgramTest


def problems(row):
    """The messages of a result's findings that are not mere notes."""
    return [finding["message"] for finding in row.get("findings", [])
            if finding["result"] != "pass"]


class WorkflowTest(ProgramTest):
    def run_text(self, text, *arguments, status=None, **options):
        self.write({"t.yml": "applications:\n" + text})
        return self.ttrun(*arguments, status=status, **options)

    def run_entries(self, entries, *arguments, **options):
        """Run entries, given as dictionaries, one on each line from the second."""
        return self.run_text("".join(f"- {json.dumps(entry)}\n" for entry in entries),
                             *arguments, **options)

    def expect(self, cases, *arguments):
        """Each case is an entry, its result and then all its messages."""
        done = self.run_entries([{"test_name": f"t{number}", **case[0]}
                                 for number, case in enumerate(cases)], *arguments)
        for number, (entry, *expected) in enumerate(cases):
            with self.subTest(entry=entry):
                self.assertIn(f"t{number}", done.rows, done.stderr)
                row = done.rows[f"t{number}"]
                prefixes = (f"t.yml:{number + 2}: ", f"{self.folder}/")
                messages = problems(row)
                for prefix in prefixes:
                    messages = [message.replace(prefix, "") for message in messages]
                self.assertEqual([row["result"], *messages], expected)
        return done

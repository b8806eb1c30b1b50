"""The order in which tests start, once a run has measured them."""

import json

from scripts import ScriptSuiteTest

NAMES = ["a", "b", "c", "d", "slow"]


class StartOrderTest(ScriptSuiteTest):
    def setUp(self):
        super().setUp()
        self.suite({name: f'echo {name} >>"$NOTES/order"\n'
                          'until [ "$(wc -l <"$NOTES/order")" -ge "$TOGETHER" ]\n'
                          "do sleep 0.01; done; echo ok" for name in NAMES})
        self.order(1)
        record = self.runs()[0] / "ttkit-record.jsonl"
        header, *results = record.read_text().splitlines()
        results = [json.dumps({**row, "seconds": {"app:slow": 60, "app:c": 5}.get(row["id"], 0)},
                              separators=(",", ":")) for row in map(json.loads, results)]
        record.write_text("\n".join([header, *results, ""]))

    def order(self, jobs):
        (self.notes / "order").unlink(missing_ok=True)
        self.output = self.ttrun("--jobs", jobs, env={"TOGETHER": str(jobs)}).stdout
        return self.note("order")

    def test_the_longest_start_first_and_the_report_keeps_its_order(self):
        self.assertEqual(sorted(self.order(2)[:2]), ["c", "slow"])
        self.assertEqual(self.output.splitlines()[1:6], [f"pass   app:{name}" for name in NAMES])

    def test_one_job_keeps_the_order_of_the_suite(self):
        self.assertEqual(self.order(1), NAMES)

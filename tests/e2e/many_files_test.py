"""The files of two folders are compared on several threads, with the result of one."""

import gzip
import os

from harness import ProgramTest


class ManyFiles(ProgramTest):
    def test_every_file_is_compared_and_reported_in_order(self):
        for i in range(300):
            self.write({f"s/{i % 7}/{i}.txt": f"x {i}.0\n", f"s/{i}.json": f'{{"x": {i}}}',
                        f"a/{i % 7}/{i}.txt.gz": gzip.compress(b"x %d.%d\n" % (i, i % 50 == 0)),
                        f"a/{i}.json": f'{{ "x": {i + (i == 299)}.0 }}'})
        self.write({"s/last": "rare 1.0\n", "a/last": "rare 1.5\n", "s/lone": ""})
        command = ("ttdiff", "-t", "rare{ABS 1}", "-t", "absent{ABS 1}", "s", "a")
        done = self.call(*command, status=1)
        self.assertEqual(done.stdout.count("\n@@"), 6)
        self.assertIn("299.json", done.stdout)
        self.assertEqual([line for line in done.stderr.splitlines() if "warning" in line],
                         ["ttdiff: -t:2: warning: 'absent{ABS 1}' decides no number of the "
                          "standard"])
        alone = self.call("taskset", "-c", min(os.sched_getaffinity(0)), *command, status=1)
        self.assertEqual((done.stdout, done.stderr), (alone.stdout, alone.stderr))

    def test_a_change_in_the_last_byte_is_seen_at_any_size(self):
        sizes = [1, 511, 512, 513, 4096, 16383, 16384, 16385, 262143, 262144]
        for size in sizes:
            self.write({f"s/{size}": "x" * size, f"a/{size}": "x" * (size - 1) + "y"})
        done = self.call("ttdiff", "-q", "s", "a", status=1)
        self.assertEqual(len(done.stdout.splitlines()), len(sizes))

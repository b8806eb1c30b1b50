"""An external validator: the rule's `column` of an ECSV table must rise from row to row.

ttrun calls it with the file and the rule, as JSON.  Exit status 0 passes and 1 fails.
"""

import json
import sys
from pathlib import Path

name = json.loads(Path(sys.argv[2]).read_text())["column"]
header, *rows = (line.split() for line in Path(sys.argv[1]).read_text().splitlines()
                 if not line.startswith("#"))
if name not in header:
    sys.exit(f"there is no column {name}")
values = [float(row[header.index(name)]) for row in rows]
for number, (before, after) in enumerate(zip(values, values[1:]), start=2):
    if not after > before:
        sys.exit(f"row {number}: {name} goes from {before} to {after}")

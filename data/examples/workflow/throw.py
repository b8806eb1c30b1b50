#!/usr/bin/env python3
"""Write the flight of a thrown ball as a table, with a summary beside it."""

import argparse
import json
import math
from pathlib import Path

GRAVITY = 9.81
HEADER = """\
# %ECSV 1.0
# ---
# datatype:
# - {{name: step, datatype: int64}}
# - {{name: time, unit: s, datatype: float64}}
# - {{name: distance, unit: m, datatype: float64}}
# - {{name: height, unit: m, datatype: float64}}
# meta:
#   flight: {{points: {points}}}
step time distance height
"""

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--speed", type=float, required=True, help="in m/s")
parser.add_argument("--angle", type=float, required=True, help="in degrees")
parser.add_argument("--steps", type=int, default=8)
parser.add_argument("--output_path", type=Path, default=Path("."))
args = parser.parse_args()

forward = args.speed * math.cos(math.radians(args.angle))
upward = args.speed * math.sin(math.radians(args.angle))
duration = 2 * upward / GRAVITY

args.output_path.mkdir(exist_ok=True)
with open(args.output_path / "flight.ecsv", "w") as table:
    table.write(HEADER.format(points=args.steps + 1))
    for step in range(args.steps + 1):
        time = duration * (step / args.steps)
        print(step, time, forward * time, GRAVITY / 2 * time * (duration - time), file=table)
(args.output_path / "summary.json").write_text(json.dumps({"reach": forward * duration}))
print(f"Landed after {duration:.3f} s")

"""Hand one validation to simtools' own validators: validate.py FILE RULE.json CONFIG.json

Untried against an installed simtools.
"""

import json
import sys
import traceback
from pathlib import Path

PASSED, FAILED, BROKEN = 0, 1, 2


def validate(file, rule, configuration):
    from simtools.testing.output_validation.artifacts import OutputArtifact
    from simtools.testing.output_validation.registry import run_validator

    run_validator(OutputArtifact(path=Path(file), descriptor={}),
                  json.loads(Path(rule).read_text()),
                  {"configuration": json.loads(Path(configuration).read_text())})


def main():
    try:
        validate(*sys.argv[1:])
    except AssertionError as failure:
        print(failure)
        return FAILED
    except Exception:
        traceback.print_exc()
        return BROKEN
    return PASSED


sys.exit(main())

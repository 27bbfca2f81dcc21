"""The default two-sample test's processor time, against that of another checkout.

python -m measurements.two_sample_speed OTHER_CHECKOUT
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

_TIMED = """
import time, numpy as np, hdiv_core
x, y = np.random.default_rng(0).normal(size=(2, 20_000, 10))
began = time.process_time()
hdiv_core.two_sample_test(x, y)
print(time.process_time() - began)
"""


def seconds(checkout: Path) -> float:
    settings = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONPATH": str(checkout.resolve())}
    command = [sys.executable, "-c", _TIMED]
    return float(subprocess.check_output(command, cwd=checkout, env=settings))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    theirs, ours = seconds(parser.parse_args().other), seconds(Path(__file__).parents[1])
    print(f"{ours:.1f} s against {theirs:.1f} s: {theirs / ours:.1f} times faster")

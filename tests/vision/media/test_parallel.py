import subprocess
import sys

UNFINISHED = """
import time
from fifthcard.vision.media.parallel import ahead

def items():
    yield 1
    time.sleep(0.3)
    print("out of the library")
    yield 2

left_open = ahead(items(), 2)
next(left_open)
time.sleep(0.1)
"""


def test_a_program_that_ends_midway_waits_for_the_item_in_hand():
    done = subprocess.run([sys.executable, "-P", "-c", UNFINISHED], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "out of the library\n", "")

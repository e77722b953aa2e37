import platform
import subprocess
import sys

import pytest

PROGRAM = """
import psutil
from toolkeep.cli.allocator import return_large_buffers

return_large_buffers()
before = psutil.Process().memory_info().rss
for _ in range(3):
    len(b"x" * (30 << 20))
print(psutil.Process().memory_info().rss - before >> 20)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc is told.")
def test_the_memory_of_a_large_file_is_given_back():
    assert int(subprocess.check_output([sys.executable, "-c", PROGRAM])) < 10

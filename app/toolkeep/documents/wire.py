"""What the service, the launcher and a worker say to each other."""

import struct

LIMITS = struct.Struct("!QI")
"""Asks the launcher for a worker with this much memory and processor time. Two sockets come with it."""
LENGTHS = struct.Struct("!IQ")
"""Starts a task and its answer. JSON of the first length follows, and then bytes of the second."""
OUT_OF_MEMORY = 99
"""The exit status of a worker that met its limit on memory."""

"""Real servers on loopback, and a small client, for the tests and the benchmarks."""

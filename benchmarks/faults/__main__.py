import argparse
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.faults.trial import NETWORK_FAULTS, PROCESS_FAULTS, S3_FAULTS, Trial
from tests.support.s3 import S3Server


def listed(counts):
    return ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in sorted(counts.items()))


def main():
    parser = argparse.ArgumentParser(prog="make faults", description="Everything runs on loopback, and is removed.")
    parser.add_argument("--seconds", type=float, default=60, help="after this, no fault that has had a turn begins")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clients", type=int, default=4, choices=range(1, 33), metavar="N", help="for each backend")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        S3Server(Path(folder)) as s3,
        Trial(s3, options.seed, options.clients) as trial,
    ):
        began = time.monotonic()
        trial.exports.start()
        for eraser in trial.erasers:
            eraser.start()
        trial.run(options.seconds, PROCESS_FAULTS, NETWORK_FAULTS + S3_FAULTS)
        print(f"{time.monotonic() - began:.0f} s of load, seed {options.seed}")
        print(f"Faults: {listed(trial.faults)}\nSetbacks: {listed(trial.setbacks)}")
        for backend in ("postgres", "s3"):
            clients = [client for client in trial.clients if client.name.startswith(backend)]
            outcomes = [change.acknowledged for client in clients for change in client.changes]
            print(
                f"On {backend}: {outcomes.count(True):,} changes acknowledged, {outcomes.count(False):,} given up on, "
                f"{sum(client.replayed for client in clients):,} replayed"
            )
        print(f"Merges and restores: {sum(merger.made.total() for merger in trial.mergers):,} acknowledged")
        problems = trial.erasure_discrepancies() + trial.move_discrepancies() + trial.problems()
        print(f"Exports: {listed(trial.exports.outcomes)}")
        print(f"Erasures: {sum(len(eraser.marks) for eraser in trial.erasers):,}")
        arrived = [event["id"] for receiver in trial.receivers.values() for event in receiver.events]
        print(f"Events: {len(set(arrived)):,} received, and {len(arrived) - len(set(arrived)):,} repeats")
    print(
        "\n".join(problems[:50])
        or "Files, history, log and events agree. toolkeep check and toolkeep audit verify pass."
    )
    sys.exit(f"{len(problems):,} problems" if problems else 0)


main()

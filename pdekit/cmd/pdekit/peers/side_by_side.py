"""Times pdekit and its peers in turn, and prints a Markdown table of both sides and the ratio.

    side_by_side.py PDEKIT [targets|untuned|gpu]...

Each job runs for some rounds, one side after the other, and each side keeps its best round.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

PEERS = [sys.executable, str(Path(__file__).with_name("peers.py"))]
SUITES = {
    "targets": [
        *(f"train --per-core --width {width} --grid {grid}" for grid in (64, 512) for width in (8, 32, 128)),
        "solve --per-core --grid 64 --batch 64",
        "solve --per-core --grid 1024 --batch 16",
    ],
    "untuned": [
        *(f"train --per-core --{size}" for size in ("width 20", "width 48", "grid 75", "grid 200", "batch 7", "batch 256", "grid 8192 --batch 8")),
        *(f"solve --per-core --{size}" for size in ("grid 75", "grid 200", "batch 7", "batch 256", "grid 8192 --batch 8")),
    ],
    "gpu": ["train --members 30", "train --members 90"],
}


def ms(command: list[str]) -> float:
    # These settings slow a current OpenBLAS, and so would flatter us.
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    return float(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=env).stdout)["ms"])


def peers_for(job: str) -> list[str]:
    if job.startswith("solve"):
        return ["jax-fft"]
    return ["jax-dft", "jax-fft"] + ([] if "--members" in job else ["torch"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdekit")
    parser.add_argument("suites", nargs="+", choices=list(SUITES))
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seconds", default="3")
    a = parser.parse_args()
    print("| Job | pdekit, ms | Fastest peer | Its ms | Ratio |\n|---|--:|---|--:|--:|")
    for job in (job for suite in a.suites for job in SUITES[suite]):
        flags = [*job.split(), "--seconds", a.seconds]
        commands = {peer: [*PEERS, *flags, "--peer", peer] for peer in peers_for(job)} | {"": [a.pdekit, "bench", "--json", *flags]}
        rounds = [{name: ms(command) for name, command in commands.items()} for _ in range(a.rounds)]
        best = {name: min(times[name] for times in rounds) for name in commands}
        ours = best.pop("")
        peer = min(best, key=lambda name: best[name])
        print(f"| `{job}` | {ours:.3g} | {peer} | {best[peer]:.3g} | {best[peer] / ours:.2f} |", flush=True)


if __name__ == "__main__":
    main()

"""Times pdekit and its peers in turn, and prints a Markdown table of both sides and the ratio.

    side_by_side.py PDEKIT [targets|untuned|models|boost|boost-untuned|gpu]... [--csv FiresRu.csv]

Each job runs for some rounds, one side after the other, and each side keeps its best round.
A boosting job also gives each side's held-out log loss, on the same rows.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

PEERS = [sys.executable, str(Path(__file__).with_name("peers.py"))]
PLANES = "--grid 64", "--width 8 --grid 32 --batch 8", "--width 20 --grid 48 --batch 12"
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
    "models": [
        *(f"train --per-core --model {model} {size}" for model in ("unet", "film", "transformer") for size in ("--grid 64", "--width 20 --grid 200 --batch 24")),
        *(f"train --per-core --model {model} {size}" for model in ("fno2d", "cnn2d") for size in PLANES),
    ],
    "boost": ["boost --per-core", "boost --rows 1000000 --columns 50"],
    "boost-untuned": [
        *(f"boost --per-core --rows {rows} --columns {columns}" for rows, columns in ((500, 3), (3000, 20), (5000, 300), (266810, 6))),
        *(f"boost --rows {rows} --columns {columns}" for rows, columns in ((26681, 6), (100000, 15))),
    ],
    "gpu": ["train --members 30", "train --members 90"],
}


def run(command: list[str]) -> dict[str, float]:
    # These settings slow a current OpenBLAS, and so would flatter us.
    env = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    result: dict[str, float] = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=env).stdout)
    return result


def figure(ms: float) -> str:
    return f"{float(f'{ms:.3g}'):,g}"


def peers_for(job: str) -> list[str]:
    if job.startswith("boost"):
        return ["lightgbm"]
    if job.startswith("solve"):
        return ["jax-fft"]
    if "--model" in job:
        return ["torch", "torch-tuned", "torch-compile"]
    return ["jax-dft", "jax-fft"] + ([] if "--members" in job else ["torch"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdekit")
    parser.add_argument("suites", nargs="+", choices=list(SUITES))
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seconds", default="3")
    parser.add_argument("--csv", help="the wildfire table, which adds its job to the suite boost")
    a = parser.parse_args()
    if a.csv:
        SUITES["boost"].insert(0, f"boost --per-core --csv {shlex.quote(a.csv)}")
    elif "boost" in a.suites:
        print("The wildfire job is left out. Fetch its table with `pdekit data get wildfire`, and give the path as WILDFIRE to make.", file=sys.stderr)
    print("| Job | pdekit, ms | Fastest peer | Its ms | Ratio | pdekit's loss | Its loss | Excess |\n|---|--:|---|--:|--:|--:|--:|--:|")
    for job in (job for suite in a.suites for job in SUITES[suite]):
        flags, loss = [*shlex.split(job), "--seconds", a.seconds], ["--loss"] if job.startswith("boost") else []
        commands = {peer: [*PEERS, *flags, "--peer", peer] for peer in peers_for(job)} | {"": [a.pdekit, "bench", "--json", *flags]}
        rounds = [{name: run(command + (loss if i == 0 else [])) for name, command in commands.items()} for i in range(a.rounds)]
        best = {name: min(results[name]["ms"] for results in rounds) for name in commands}
        ours = best.pop("")
        peer = min(best, key=lambda name: best[name])
        losses = "| |"
        if loss:
            our_loss, its_loss = rounds[0][""]["loss"], rounds[0][peer]["loss"]
            losses = f"{our_loss:.4f} | {its_loss:.4f} | {our_loss / its_loss - 1:+.2%}"
        print(f"| `{job}` | {figure(ours)} | {peer} | {figure(best[peer])} | {best[peer] / ours:.2f} | {losses} |", flush=True)


if __name__ == "__main__":
    main()

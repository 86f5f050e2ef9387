#!/usr/bin/env python3
"""Times the workloads on ccs and on other language implementations, side by side.

Prints the CPU seconds of each whole process, the least of several runs, and then each
engine's geometric mean relative to the first engine's. Every run's output is checked.
"""
import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import chart

WORKLOADS = Path(__file__).resolve().parent / "workloads"
CCS_ENGINES = ("tiered", "jit", "interpreter", "reference")
LUA_COMMANDS = {"lua": ["lua5.4"], "luajit-off": ["luajit", "-joff"], "luajit": ["luajit"]}
ENGINES = (*CCS_ENGINES, *LUA_COMMANDS, "c")

# For each engine, its seconds on each workload.
Times = dict[str, list[float]]


@dataclass
class Target:
    """The greatest ratio of one engine's time to another's that will do."""

    engine: str
    rival: str
    limit: float


def target(text: str) -> Target:
    engine, rival, limit = re.split("[/=]", text)
    return Target(engine, rival, float(limit))


def peer(text: str) -> tuple[str, list[str]]:
    name, words = text.split("=", 1)
    return name, shlex.split(words)


def command(engine: str, args: argparse.Namespace, workload: Path, scratch: Path) -> list[str]:
    main = workload / workload.name
    if engine in CCS_ENGINES:
        scripts = [*workload.glob("lib.asc"), main.with_suffix(".asc")]
        return [args.ccs, "run", "--engine", engine, *map(str, scripts)]
    if engine in args.lua_commands:
        return [*args.lua_commands[engine], str(main.with_suffix(".lua"))]
    program = str(scratch / workload.name)
    subprocess.run(["cc", "-O2", main.with_suffix(".c"), "-lm", "-o", program], check=True)
    return [program]


def cpu_seconds(argv: list[str], expected: bytes) -> float:
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(argv, stdout=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        if child.returncode != 0 or output.read() != expected:
            sys.exit(f"wrong output, or exit status {child.returncode}, from: {' '.join(argv)}")
    return float(usage.ru_utime + usage.ru_stime)


def print_row(title: str, cells: list[str]) -> None:
    print(f"{title:14}" + "".join(f"{cell:>13}" for cell in cells), flush=True)


def measure(args: argparse.Namespace) -> Times:
    times: Times = {engine: [] for engine in args.engines}
    print_row("seconds", list(times))
    with tempfile.TemporaryDirectory() as scratch:
        for workload in (WORKLOADS / name for name in args.workloads):
            expected = (workload / f"{workload.name}.out").read_bytes()
            commands = [command(engine, args, workload, Path(scratch)) for engine in times]
            # The engines take turns, so that a busy moment does not fall on one alone.
            rounds = [[cpu_seconds(argv, expected) for argv in commands] for _ in range(args.runs)]
            for column, seconds in zip(times.values(), zip(*rounds)):
                column.append(min(seconds))
            print_row(workload.name, [f"{column[-1]:.3f}" for column in times.values()])
    means = [geometric_mean(column) for column in times.values()]
    print_row("geometric mean", [f"{mean:.3f}" for mean in means])
    print_row("relative", [f"{mean / means[0]:.2f}" for mean in means])
    return times


def is_met(goal: Target, times: Times, on_each: bool) -> bool:
    ratios = [ours / theirs for ours, theirs in zip(times[goal.engine], times[goal.rival])]
    ratio = max(ratios) if on_each else geometric_mean(ratios)
    verdict = "met" if ratio <= goal.limit else "MISSED"
    kind = "worst" if on_each else "mean"
    print(f"{kind} {goal.engine}/{goal.rival} is {ratio:.3f}; at most {goal.limit}: {verdict}")
    return ratio <= goal.limit


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ccs", help="the ccs command")
    parser.add_argument("workloads", nargs="*", help="names in bench/workloads; default all")
    parser.add_argument(
        "--engines",
        default="lua,tiered,interpreter,luajit-off,luajit",
        type=lambda text: text.split(","),
        help=f"any of {','.join(ENGINES)}; default %(default)s",
    )
    parser.add_argument(
        "--peer",
        action="append",
        default=[],
        type=peer,
        metavar="NAME=COMMAND",
        help="another engine that runs the Lua ports, as in luau='/opt/luau -O2'",
    )
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the table as an SVG")
    parser.add_argument("--runs", type=int, default=3, help="default %(default)s")
    for option, what in (("--need", "the geometric mean"), ("--worst", "every workload")):
        parser.add_argument(
            option,
            action="append",
            default=[],
            type=target,
            metavar="A/B=R",
            help=f"fail unless A's time over B's is at most R, for {what}",
        )
    args = parser.parse_intermixed_args()

    args.lua_commands = LUA_COMMANDS | dict(args.peer)
    args.engines += [name for name, _ in args.peer if name not in args.engines]
    port = "c" if "c" in args.engines else "lua"
    known_workloads = sorted(file.stem for file in WORKLOADS.glob(f"*/*.{port}"))
    args.workloads = args.workloads or known_workloads
    compared = [name for goal in args.need + args.worst for name in (goal.engine, goal.rival)]
    for given, known in (
        (args.workloads, known_workloads),
        (args.engines, [*ENGINES, *dict(args.peer)]),
        (compared, args.engines),
    ):
        for name in set(given) - set(known):
            parser.error(f"'{name}' is not one of {', '.join(known)}")
    if args.chart and len(args.engines) < 2:
        parser.error("--chart needs two engines")
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    return args


def main() -> int:
    args = parse_arguments()
    try:
        times = measure(args)
        if args.chart:
            args.chart.write_text(chart.draw(args.workloads, times, args.engines[0]))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    verdicts = [is_met(goal, times, on_each=False) for goal in args.need]
    verdicts += [is_met(goal, times, on_each=True) for goal in args.worst]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times each frame of the workloads in frames/, beside LuaJIT and Lua 5.4.

Prints the mean and the worst frame in CPU ms, each the least of three runs.
"""
import argparse
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

WORKLOADS = Path(__file__).resolve().parent / "frames"
FRAMES = 1500
LUA_HOST = f"""dofile(arg[1]) setup() local times, sum = {{}}, 0
for i = 1, {FRAMES} do times[i] = 0 end
for i = 1, {FRAMES} do
  local start = os.clock() sum = frame() times[i] = (os.clock() - start) * 1000
end
print(table.concat(times, " "), sum)
"""


@dataclass
class Figures:
    mean: float
    worst: float
    checksum: float


def measure(command: list[str], folder: str) -> Figures:
    outputs = [subprocess.check_output(command, cwd=folder) for _ in range(3)]
    runs = [[float(word) for word in output.split()] for output in outputs]
    return Figures(
        min(mean(run[:-1]) for run in runs), min(max(run[:-1]) for run in runs), runs[0][-1]
    )


def compare(host: Path, name: str, options: list[str]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(WORKLOADS / name, folder, dirs_exist_ok=True)
        Path(folder, "host.lua").write_text(LUA_HOST)
        if Path(folder, "generate.py").exists():
            subprocess.run([sys.executable, "generate.py"], cwd=folder, check=True)
        ours = measure([str(host), f"{name}.asc", str(FRAMES), *options], folder)
        peers = [measure([lua, "host.lua", f"{name}.lua"], folder) for lua in ("luajit", "lua5.4")]
    if any(peer.checksum != ours.checksum for peer in peers):
        sys.exit(f"{name}: the checksum {ours.checksum} is not Lua's")
    pairs = [(each.mean, each.worst) for each in (ours, *peers)]
    pairs.append((ours.mean / min(p.mean for p in peers), ours.worst / min(p.worst for p in peers)))
    return f"{name:12}" + "".join(f"{average:9.3f}{worst:9.2f}" for average, worst in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host", type=Path, help="the program frame_host")
    parser.add_argument("--precompile", action="store_true", help="translate before the frames")
    args = parser.parse_args()
    columns = ("ccscript", "LuaJIT", "Lua 5.4", "/ quicker Lua")
    print("mean, worst " + "".join(f"{column:>18}" for column in columns))
    for folder in sorted(WORKLOADS.iterdir()):
        options = ["--precompile"] if args.precompile else []
        print(compare(args.host.resolve(), folder.name, options), flush=True)


if __name__ == "__main__":
    main()

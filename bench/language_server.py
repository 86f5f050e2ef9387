#!/usr/bin/env python3
"""Times `ccs lsp` after a keystroke in a game of 100,000 lines, beside a full build of that game.

The game is timed as an AGS project and as loose scripts. Each time runs from sending the edit to
reading the whole answer. It fails unless every median is at most a twentieth of the build's.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

MODULES, FUNCTIONS = 100, 66
MOST = 1 / 20
PAUSE = 0.26  # Before every fourth key, so that it comes while the whole game is being checked.
FUNCTION = """int m{m}_f{f}(int a, int b) {{
  int total = {callee};
  for (int i = 0; i < a; i++) {{
    if (items{m}[i % 16].weight > b && i != {f}) {{
      total += items{m}[i % 16].count * (i + {f});
    }} else {{
      items{m}[i % 16].scale = IntToFloat(total) * 0.5;
    }}
  }}
  String note = String.Format("m{m} f{f} %d", total);
  if (note.Length > 40) Display(note);
  while (total > 1000) total -= b + 1;
  return total;
}}

"""
API_HEADER = """internalstring autoptr builtin managed struct String {
  import static String Format(const string format, ...);
  readonly import attribute int Length;
};
import void Display(const string message, ...);
import float IntToFloat(int value);
"""
# Typed into the last module, which sees all the headers.
TYPED = "total += m98_f3(items99[a].weight, note.Length);"

Json = dict[str, Any]


def write_modules(folder: Path) -> list[Path]:
    files = []
    for m in range(MODULES):
        header = f"struct Item{m} {{ int weight; int count; float scale; }};\n"
        header += "".join(f"import int m{m}_f{f}(int a, int b);\n" for f in range(0, FUNCTIONS, 3))
        script = f"Item{m} items{m}[16];\n"
        for f in range(FUNCTIONS):
            callee = f"m{m - 1}_f{f - f % 3}(a - 1, b)" if m else "a"
            script += FUNCTION.format(m=m, f=f, callee=callee)
        for suffix, text in ((".ash", header), (".asc", script)):
            files.append(folder / f"m{m:03}{suffix}")
            files[-1].write_text(text)
    return files


def write_project(folder: Path, files: list[Path], api_header: str) -> None:
    scripts = "".join(f"<Script><FileName>{file.name}</FileName></Script>\n" for file in files)
    (folder / "Game.agf").write_text(
        '<AGSEditorDocument EditorVersion="3.6.3.13"><Game><Settings/>'
        f"<Scripts>\n{scripts}</Scripts></Game></AGSEditorDocument>\n"
    )
    (folder / "agsdefns.sh").write_text(api_header)


class Client:
    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.last_id = 0
        self.published: dict[int, list[Json]] = {}  # By the version of the document.

    def send(self, method: str, params: Json, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            message: Json = json.loads(self.process.stdout.read(length + 2))
            if "version" in message.get("params", {}):
                self.published[message["params"]["version"]] = message["params"]["diagnostics"]
            if is_wanted(message):
                return message

    def request(self, method: str, params: Json) -> Json:
        self.last_id += 1
        self.send(method, params, id=self.last_id)
        return self.wait_for(
            lambda reply: reply.get("id") == self.last_id and "method" not in reply
        )

    def diagnostics(self, version: int) -> list[Json]:
        if version not in self.published:
            self.wait_for(lambda _: version in self.published)
        return self.published[version]

    def close(self) -> None:
        self.request("shutdown", {})
        self.send("exit", {})
        self.process.wait()


def time_build(command: list[str]) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_typing(ccs: str, script: Path, completes: bool) -> list[float]:
    client = Client([ccs, "lsp"])
    client.request("initialize", {"rootUri": script.parent.as_uri(), "capabilities": {}})
    lines = script.read_text().split("\n")
    line = lines.index("  return total;", len(lines) // 2)
    lines.insert(line, "")
    document = {"uri": script.as_uri()}
    opened = {**document, "version": 0, "text": "\n".join(lines)}
    client.send("textDocument/didOpen", {"textDocument": opened})
    client.diagnostics(0)

    times = []
    for column, key in enumerate(TYPED):
        at = {"line": line, "character": column}
        change = {"range": {"start": at, "end": at}, "text": key}
        time.sleep(PAUSE if column % 4 == 0 else 0)
        start = time.perf_counter()
        client.send(
            "textDocument/didChange",
            {"textDocument": {**document, "version": column + 1}, "contentChanges": [change]},
        )
        if completes:
            after = {"textDocument": document, "position": {**at, "character": column + 1}}
            items = client.request("textDocument/completion", after)["result"]["items"]
            times.append(time.perf_counter() - start)
            if TYPED[: column + 1].endswith("]."):
                assert [item["label"] for item in items] == ["count", "scale", "weight"]
        errors = client.diagnostics(column + 1)
        if not completes:
            times.append(time.perf_counter() - start)
        assert bool(errors) == (key != ";"), errors
    client.close()
    return times


def measure(name: str, ccs: str, build: list[str], script: Path) -> bool:
    whole = time_build([ccs, *build])
    print(f"{name}: a full build takes {whole * 1000:.0f} ms")
    is_quick = True
    for what, completes in (("completion", True), ("diagnostics", False)):
        times = time_typing(ccs, script, completes)
        median, worst = statistics.median(times), max(times)
        print(
            f"  {what:12} median {median * 1000:6.1f} ms (1/{whole / median:.0f}),"
            f" worst {worst * 1000:6.1f} ms (1/{whole / worst:.0f})"
        )
        is_quick = is_quick and median <= whole * MOST
    return is_quick


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ccs", default="build/release/bin/ccs", help="the command to time")
    parser.add_argument("--api-header", type=Path, help="AGS 3's agsdefns.sh, for the project")
    options = parser.parse_args()
    api_header = (
        options.api_header.read_text(errors="replace") if options.api_header else API_HEADER
    )
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files = write_modules(folder)
        loose = measure("loose scripts", options.ccs, ["link", *map(str, files)], files[-1])
        write_project(folder, files, api_header)
        project = measure("AGS project", options.ccs, ["check", temporary], files[-1])
    return 0 if loose and project else 1


if __name__ == "__main__":
    sys.exit(main())

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import manifest from "../package.json";

void test("the problem matcher reads what ccs prints", () => {
  const pattern = new RegExp(manifest.contributes.problemMatchers[0]?.pattern.regexp ?? "");
  const parts = (line: string) => pattern.exec(line)?.slice(1);
  assert.deepEqual(parts("C:\\My Game\\a.asc:3:7: error[undeclared-name]: 'x': no"), [
    "C:\\My Game\\a.asc",
    "3",
    "7",
    "error",
    "undeclared-name",
    "'x': no",
  ]);
  assert.deepEqual(parts("Game.agf:9: warning[missing-handler]: m"), [
    "Game.agf",
    "9",
    undefined,
    "warning",
    "missing-handler",
    "m",
  ]);
  assert.equal(parts("a.asc:3:7: note: it is declared here"), undefined);
  assert.equal(parts('    3 | Display("a.asc:1: error[x]: y");'), undefined);
});

void test("the matcher for tests reads only their failures", () => {
  const pattern = new RegExp(manifest.contributes.problemMatchers[1]?.pattern.regexp ?? "");
  const failure = "tests/a_test.asc:17: error[assertion-failed]: no";
  assert.deepEqual(pattern.exec(`     ${failure}`)?.slice(1, 3), ["tests/a_test.asc", "17"]);
  assert.doesNotMatch(failure, pattern);
  assert.doesNotMatch(`   13 | // ${failure}`, pattern);
});

void test("the version is that of ccscript", () => {
  const project = readFileSync("../../CMakeLists.txt", "utf8");
  assert.equal(manifest.version, /project\(ccscript VERSION (\S+)/.exec(project)?.[1]);
});

void test("the lock file names no registry", () => {
  assert.doesNotMatch(readFileSync("package-lock.json", "utf8"), /"resolved":/);
});

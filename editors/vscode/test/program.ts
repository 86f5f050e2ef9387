import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { findProgram } from "../src/program";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "ccs-"));
const program = path.join(folder, "ccs");
fs.writeFileSync(program, "", { mode: 0o755 });
after(() => {
  fs.rmSync(folder, { recursive: true });
});

void test("a name is looked for on the search path, and never in the workspace", () => {
  assert.equal(findProgram("ccs", undefined, [os.homedir(), folder].join(path.delimiter)), program);
  const relative = ["", ".", path.relative(".", folder)].join(path.delimiter);
  assert.equal(findProgram("ccs", folder, relative), undefined);
});

void test("a path starts at the workspace, and must lead to a file", () => {
  assert.equal(findProgram(program, undefined, ""), program);
  assert.equal(findProgram("./ccs", folder, ""), program);
  assert.equal(findProgram("./ccs", undefined, folder), undefined);
  assert.equal(findProgram(folder, undefined, ""), undefined);
});

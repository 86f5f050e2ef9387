import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, test } from "node:test";
import { encodingsOf, launchFor } from "../src/game";

const root = fs.mkdtempSync(path.join(os.tmpdir(), "ccs-"));
after(() => {
  fs.rmSync(root, { recursive: true });
});

function makeGame(declared: string, chosen = "", ini = ""): string {
  const folder = fs.mkdtempSync(path.join(root, "game"));
  const game = path.join(folder, "Game.agf");
  const setting = chosen && `<GameTextEncoding>${chosen}</GameTextEncoding>`;
  fs.writeFileSync(game, `<?xml version="1.0" encoding="${declared}"?>\r\n<a>${setting}</a>`);
  if (ini) fs.writeFileSync(path.join(folder, "ccs.ini"), ini);
  return game;
}

void test("a game's encodings are those of a build, by VS Code's names", () => {
  const of = (...game: Parameters<typeof makeGame>) => {
    const { ags, agf } = encodingsOf(makeGame(...game));
    return `${ags} ${agf}`;
  };
  assert.equal(of("utf-8", "utf-8"), "utf8 utf8");
  assert.equal(of("Windows-1252"), "windows1252 windows1252");
  assert.equal(of("windows-1251", "ANSI"), "windows1251 windows1251");
  assert.equal(of("Windows-1252", "utf-8"), "utf8 windows1252");
  assert.equal(of("utf-8", "shift_jis"), "shiftjis utf8");
  assert.equal(of("ks_c_5601-1987"), "euckr euckr");
  const ini = "# encoding = big5\r\nencoding = CP1250  # Polish\r\n";
  assert.equal(of("Windows-1252", "", ini), "windows1250 windows1252");
});

void test("F5 runs a test or a loose script itself, and otherwise its game", () => {
  const game = makeGame("utf-8");
  assert.deepEqual(launchFor(path.join(game, "../Rooms/1/room1.asc")), {
    program: game,
    args: ["--frames", "2400"],
  });
  for (const file of [path.join(game, "../tests/a_test.asc"), path.join(root, "a.asc")]) {
    assert.deepEqual(launchFor(file), { program: file });
  }
});

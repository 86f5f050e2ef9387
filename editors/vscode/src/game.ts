// The little that the extension must know of a game before the server sees its files.
import * as fs from "node:fs";
import * as path from "node:path";

/** The Game.agf in or above the folder of `file`. */
export function findGame(file: string): string | undefined {
  const folder = path.dirname(file);
  if (folder === file) return undefined;
  const game = path.join(folder, "Game.agf");
  return fs.existsSync(game) ? game : findGame(folder);
}

/** What F5 runs. A game's script does nothing by itself, so there it is the game. */
export function launchFor(file: string): { program: string; args?: string[] } {
  const game = file.endsWith("_test.asc") ? undefined : findGame(file);
  // Without frames, the run would end before the first repeatedly_execute.
  return game ? { program: game, args: ["--frames", "2400"] } : { program: file };
}

// Where VS Code's name is more than the usual one without its punctuation.
const otherNames: Partial<Record<string, string>> = {
  big5: "cp950",
  cp932: "shiftjis",
  cp936: "gbk",
  cp949: "euckr",
  gb2312: "gbk",
  ksc56011987: "euckr",
};

function editorName(encoding: string): string {
  const name = encoding.toLowerCase().replace(/[^a-z0-9]/g, "");
  return otherNames[name] ?? name.replace(/^cp(?=125\d$|874$)/, "windows");
}

const isCodePage = (name: string | undefined) => name !== undefined && !/^utf/i.test(name);

/** VS Code's names for the encodings of a game's files, by language, as `ccs build` reads them. */
export function encodingsOf(game: string): { ags: string; agf: string } {
  const project = fs.readFileSync(game, "latin1");
  const ini = path.join(path.dirname(game), "ccs.ini");
  const settings = fs.existsSync(ini) ? fs.readFileSync(ini, "utf8") : "";
  const set = /^\s*encoding\s*=\s*([\w-]+)/m.exec(settings)?.[1];
  const declared = /^[^>]*\bencoding\s*=\s*["']([\w-]+)/.exec(project)?.[1];
  const chosen = /<GameTextEncoding>([\w-]+)/.exec(project)?.[1] ?? declared;
  const page = isCodePage(chosen) ? [declared, chosen].find(isCodePage) : undefined;
  return { ags: editorName(set ?? page ?? "utf8"), agf: editorName(declared ?? set ?? "utf8") };
}

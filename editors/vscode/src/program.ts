// Finds the file that a setting names. The system's own search will not do, as on Windows it starts
// in the current folder, where a downloaded game could have a ccs.exe of its own.
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function candidates(name: string, folder: string | undefined, searchPath: string): string[] {
  if (name.startsWith("~/")) return [path.join(os.homedir(), name.slice(2))];
  if (path.isAbsolute(name)) return [name];
  if (path.basename(name) !== name) return folder === undefined ? [] : [path.resolve(folder, name)];
  return searchPath
    .split(path.delimiter)
    .filter((entry) => path.isAbsolute(entry))
    .map((entry) => path.join(entry, name));
}

/** `name` is on the search path, or is a path that may start at `folder`. */
export function findProgram(
  name: string,
  folder: string | undefined,
  searchPath: string,
): string | undefined {
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  return candidates(name, folder, searchPath)
    .flatMap((file) => suffixes.map((suffix) => file + suffix))
    .find(isProgram);
}

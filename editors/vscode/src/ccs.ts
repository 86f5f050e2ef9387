// The one way in which the extension gets at ccs.
import * as vscode from "vscode";
import { findProgram } from "./program";

export const pathSetting = "ccscript.path";

/** Throws an Error whose message is meant for the user. */
export function findCcs(): string {
  if (!vscode.workspace.isTrusted) throw new Error("ccs runs only in a trusted workspace.");
  const name = vscode.workspace.getConfiguration().get<string>(pathSetting)?.trim() || "ccs";
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const program = findProgram(name, folder, process.env.PATH ?? "");
  if (program !== undefined) return program;
  throw new Error(`Cannot find the program "${name}". Install ccscript, or set ${pathSetting}.`);
}

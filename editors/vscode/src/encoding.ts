// VS Code assumes UTF-8, and so would destroy the accents of a game in a code page when it saves.
// A folder's setting also covers files that are changed unseen, as by Replace in Files. Where one
// setting cannot be right, as for several games, each file is opened again in its own encoding.
import * as vscode from "vscode";
import { encodingsOf, findGame } from "./game";

const languages = ["ags", "agf"] as const;

async function setEncodings(folder: vscode.WorkspaceFolder): Promise<void> {
  const below = await vscode.workspace.findFiles(new vscode.RelativePattern(folder, "**/Game.agf"));
  const own = findGame(vscode.Uri.joinPath(folder.uri, "Game.agf").fsPath);
  const games = (own ? [own] : below.map((uri) => uri.fsPath)).map(encodingsOf);
  for (const languageId of languages) {
    const [wanted, ...others] = new Set(games.map((game) => game[languageId]));
    const files = vscode.workspace.getConfiguration("files", { uri: folder.uri, languageId });
    if (!wanted || others.length > 0 || files.get("encoding") === wanted) continue;
    await files.update("encoding", wanted, vscode.ConfigurationTarget.WorkspaceFolder, true);
    if (languageId !== "ags") continue;
    void vscode.window.showInformationMessage(
      `Set files.encoding to ${wanted} for the scripts of ${folder.name}, as the game has it.`,
    );
  }
}

/** Corrects the encoding of a game's file, unless a byte order mark or the user has chosen one. */
export async function reopen(document: vscode.TextDocument): Promise<void> {
  const language = languages.find((id) => id === document.languageId);
  if (!language || document.uri.scheme !== "file") return;
  const usual = vscode.workspace.getConfiguration("files", document).get("encoding");
  const game = findGame(document.fileName);
  if (!game || (document.encoding !== "utf8" && document.encoding !== usual)) return;
  const encoding = encodingsOf(game)[language];
  if (encoding === document.encoding) return;
  if (!document.isDirty) await vscode.workspace.openTextDocument(document.uri, { encoding });
  else if (document.getText().includes("\uFFFD")) {
    throw new Error(`${document.fileName} is in ${encoding}. Revert it, as saving loses accents.`);
  }
}

export function warn(error: unknown): void {
  void vscode.window.showWarningMessage(error instanceof Error ? error.message : String(error));
}

/** Never fails, but warns. */
export async function followEncodings(): Promise<void> {
  for (const document of vscode.workspace.textDocuments) await reopen(document).catch(warn);
  const folders = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  for (const folder of folders) await setEncodings(folder).catch(warn);
}

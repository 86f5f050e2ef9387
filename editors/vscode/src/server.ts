// Runs `ccs lsp`.
import * as vscode from "vscode";
import { LanguageClient, type Middleware } from "vscode-languageclient/node";
import { findCcs, pathSetting } from "./ccs";
import { followEncodings, reopen } from "./encoding";

async function showFailure(error: unknown): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", pathSetting);
  }
}

const middleware: Middleware = {
  // Or the server would warn of a wrong encoding that is just being corrected.
  async didOpen(document, next) {
    await reopen(document).catch(() => undefined);
    return next(document);
  },
  // The server has the user confirm each edit to a closed file in a code page, and half a rename
  // breaks the game. So open the files in their encodings, and ask again.
  async provideRenameEdits(document, position, name, token, next) {
    const edit = await next(document, position, name, token);
    if (!edit) return edit;
    for (const [uri] of edit.entries()) await reopen(await vscode.workspace.openTextDocument(uri));
    return next(document, position, name, token);
  },
};

export class Server {
  private client: LanguageClient | undefined;
  // Starts and stops take time, and must not overlap.
  private pending = Promise.resolve();

  constructor(
    private readonly output: vscode.OutputChannel,
    private readonly watcher: vscode.FileSystemWatcher,
  ) {}

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stopClient();
      await followEncodings();
      if (!vscode.workspace.isTrusted) return;
      this.client = new LanguageClient(
        "ccscript",
        "ccscript",
        { command: findCcs(), args: ["lsp"] },
        {
          documentSelector: ["ags", "agf"].map((language) => ({ scheme: "file", language })),
          middleware,
          synchronize: { fileEvents: this.watcher },
          outputChannel: this.output,
        },
      );
      await this.client.start();
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.stopClient());
  }

  private async stopClient(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that hangs is killed after this, and must not keep the next from starting.
    await client?.dispose().catch(() => undefined);
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.pending = this.pending.then(step).catch((error: unknown) => void showFailure(error));
    return this.pending;
  }
}

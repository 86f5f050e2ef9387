// Runs `ccs lsp`.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findCcs, pathSetting } from "./ccs";

async function showFailure(error: unknown): Promise<void> {
  const message = error instanceof Error ? error.message : String(error);
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", pathSetting);
  }
}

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
      if (!vscode.workspace.isTrusted) return;
      this.client = new LanguageClient(
        "ccscript",
        "ccscript",
        { command: findCcs(), args: ["lsp"] },
        {
          documentSelector: [{ scheme: "file", language: "ags" }],
          synchronize: { fileEvents: this.watcher },
          outputChannel: this.output,
          // The problem matcher's too, so that an error is not listed twice.
          diagnosticCollectionName: "ccs",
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

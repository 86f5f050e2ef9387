// Connects VS Code to ccs, which does all the work.
import * as vscode from "vscode";
import { pathSetting } from "./ccs";
import { adapterFactory, configurationProvider } from "./debugging";
import { followEncodings, reopen, warn } from "./encoding";
import { Server } from "./server";
import { taskProvider } from "./tasks";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("ccscript");
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{asc,ash,sh,agf,crm,xml,ini}");
  server = new Server(output, watcher);
  const restart = (): void => void server?.restart();
  context.subscriptions.push(
    output,
    watcher,
    vscode.commands.registerCommand("ccscript.restartServer", restart),
    vscode.workspace.onDidOpenTextDocument((document) => reopen(document).catch(warn)),
    vscode.workspace.onDidChangeWorkspaceFolders(followEncodings),
    watcher.onDidChange(async (uri) => {
      if (/\/(Game\.agf|ccs\.ini)$/.test(uri.path)) await followEncodings();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(pathSetting)) restart();
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory("ccs", adapterFactory),
    vscode.debug.registerDebugConfigurationProvider("ccs", configurationProvider),
    vscode.tasks.registerTaskProvider("ccs", taskProvider),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

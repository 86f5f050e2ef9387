// Runs `ccs debug`.
import * as path from "node:path";
import * as vscode from "vscode";
import { findCcs } from "./ccs";
import { launchFor } from "./game";

export const adapterFactory: vscode.DebugAdapterDescriptorFactory = {
  createDebugAdapterDescriptor: () => new vscode.DebugAdapterExecutable(findCcs(), ["debug"]),
};

export const configurationProvider: vscode.DebugConfigurationProvider = {
  resolveDebugConfiguration(folder, given) {
    const document = vscode.window.activeTextEditor?.document;
    const cwd = folder?.uri.fsPath ?? (document && path.dirname(document.fileName));
    if (given.type) return { cwd, ...given };
    // Without a launch.json, F5 gives an empty configuration.
    if (!document || !["ags", "agf"].includes(document.languageId)) return null;
    const launch = launchFor(document.fileName);
    const name = path.basename(launch.program);
    return { ...given, type: "ccs", request: "launch", name, cwd, ...launch };
  },
};

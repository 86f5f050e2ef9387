// The commands of ccs as tasks. No shell comes between, so arguments need no quotes.
import * as vscode from "vscode";
import { findCcs } from "./ccs";

interface Definition extends vscode.TaskDefinition {
  command: string;
  args?: string[];
}

const offered: { definition: Definition; group?: vscode.TaskGroup }[] = [
  { definition: { type: "ccs", command: "check" }, group: vscode.TaskGroup.Build },
  { definition: { type: "ccs", command: "build" }, group: vscode.TaskGroup.Build },
  { definition: { type: "ccs", command: "test" }, group: vscode.TaskGroup.Test },
  { definition: { type: "ccs", command: "play" } },
  { definition: { type: "ccs", command: "fmt", args: ["."] } },
];

function makeTask(
  definition: Definition,
  scope: vscode.WorkspaceFolder | vscode.TaskScope,
): vscode.Task {
  const args = [definition.command, ...(definition.args ?? [])];
  // A line of progress would end up in front of the next message, where the matcher wants a file.
  const execution = new vscode.ProcessExecution(findCcs(), args, { env: { TERM: "dumb" } });
  // The server lists all problems but failed tests. A matcher with its owner would erase its list.
  const matchers = definition.command === "test" ? ["$ccs-test"] : [];
  return new vscode.Task(definition, scope, args.join(" "), "ccs", execution, matchers);
}

export const taskProvider: vscode.TaskProvider = {
  provideTasks: () =>
    (vscode.workspace.workspaceFolders ?? []).flatMap((folder) =>
      offered.map(({ definition, group }) =>
        Object.assign(makeTask(definition, folder), { group }),
      ),
    ),
  resolveTask: (task) =>
    makeTask(task.definition as Definition, task.scope ?? vscode.TaskScope.Workspace),
};

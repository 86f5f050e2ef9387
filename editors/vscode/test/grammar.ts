import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import manifest from "../package.json";

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(
    () => ({ createOnigScanner, createOnigString }),
  ),
  loadGrammar: (scope) => {
    const file = manifest.contributes.grammars.find((each) => each.scopeName === scope)?.path;
    return Promise.resolve(file ? parseRawGrammar(readFileSync(file, "utf8"), file) : null);
  },
});

/** The innermost scope of each token, by its text. */
async function scopesIn(
  source: string,
  language = "source.ags",
): Promise<Map<string, string | undefined>> {
  const grammar = await registry.loadGrammar(language);
  assert.ok(grammar);
  const scopes = new Map<string, string | undefined>();
  let state = INITIAL;
  for (const line of source.split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) {
      const text = line.slice(token.startIndex, token.endIndex).trim();
      scopes.set(text, token.scopes.at(-1)?.replace(/\.ags$/, ""));
    }
    state = ruleStack;
  }
  return scopes;
}

const cases: Record<string, Record<string, string>> = {
  "managed struct Door extends Thing": {
    managed: "storage.modifier",
    Door: "entity.name.type",
    Thing: "entity.name.type",
  },
  "void Door::Open(this Key*) { if (eBlock) }": {
    void: "storage.type",
    Door: "entity.name.type",
    Open: "entity.name.function",
    this: "variable.language.this",
    if: "keyword.control",
    eBlock: "variable.other.enummember",
  },
  "1'000 + 0x1e+2.5e-3 + a1 + '\\''": {
    "1'000": "constant.numeric",
    "0x1e": "constant.numeric",
    "2.5e-3": "constant.numeric",
    a1: "source",
    "\\'": "constant.character.escape",
  },
  '"%03d// a\\"b" null': {
    "%03d": "constant.other.placeholder",
    "// a": "string.quoted.double",
    b: "string.quoted.double",
    null: "constant.language",
  },
  '"open\nreturn /* a\nif */ while': {
    return: "keyword.control",
    if: "comment.block",
    while: "keyword.control",
  },
  "/// Doc\n// $AUTOCOMPLETEIGNORE$": {
    Doc: "comment.line.documentation",
    $AUTOCOMPLETEIGNORE$: "keyword.other.marker",
  },
  "  #define MOST 8\n#ifver 3.6.1\n#region if so // why": {
    "#define": "keyword.control.directive",
    MOST: "entity.name.function.preprocessor",
    "3.6.1": "constant.numeric",
    "if so": "string.unquoted",
    why: "comment.line.double-slash",
  },
};

for (const [source, expected] of Object.entries(cases)) {
  void test(`colours ${JSON.stringify(source)}`, async () => {
    const scopes = await scopesIn(source);
    for (const [text, scope] of Object.entries(expected)) {
      assert.equal(scopes.get(text), scope, text);
    }
  });
}

void test("colours a dialog, and no further than its end", async () => {
  const source = "<Script><![CDATA[@S\nada: Hi // why\n  if (a) /* open]]></Script>\nstop";
  const scopes = await scopesIn(source, "text.xml.agf");
  assert.deepEqual(
    ["@S", "Hi", "if", "stop"].map((text) => scopes.get(text)),
    ["keyword.control", "string.unquoted", "keyword.control", "text.xml.agf"],
  );
});

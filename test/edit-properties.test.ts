import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import {
  applyOperation,
  formatKeepingLineEnds,
  getValues,
  jsonValue,
  openModule,
  parseAddress,
} from "../src/config/edit/index.ts";
import { hasErrors, Source } from "../src/core/diagnostics/index.ts";
import { parseHcl } from "../src/core/hcl/index.ts";
import { printDocument } from "../src/core/json/index.ts";
import { convert } from "../src/entries/index.ts";
import { decodeOptions } from "../src/files/trees/index.ts";
import { ROOT } from "./support/files.ts";

// For a longer run on other modules: EDIT_RUNS=10000 EDIT_FILES=DIR
const { EDIT_RUNS = "1000", EDIT_FILES = join(ROOT, "test/cases") } = process.env;
const settings = decodeOptions({});
const open = (name, text) => openModule({ files: [new Source(name, text)] }, settings);
const paths = readdirSync(EDIT_FILES, { recursive: true, encoding: "utf8" })
  .filter((name) => /\.(?:tf|tfvars)(?:\.json)?$/.test(name))
  .sort();

/** Everything at a depth, by address. */
function valuesAt(module, depth) {
  const { matches } = getValues(module, parseAddress(Array(depth).fill("*").join(".")), true);
  return new Map(matches.map(({ address, value }) => [address, printDocument(value)]));
}

const text = fc.oneof(fc.string(), fc.constantFrom("${a}", "%{b}", "$${c}", "a\nb\n", "x\r", '"\\', "-1", "EOT\n\n"));
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 2 },
    text,
    fc.integer(),
    fc.boolean(),
    fc.array(tie("data"), { maxLength: 3 }),
    fc.dictionary(text, tie("data"), { maxKeys: 2 }),
  ),
}));
const choices = fc.record({
  path: fc.constantFrom(...paths),
  form: fc.constantFrom("as written", "CRLF", "JSON"),
  depth: fc.integer({ min: 1, max: 7 }),
  pick: fc.nat(),
  kind: fc.constantFrom("set", "add", "append", "unset"),
  value: data,
});

function variant(path, form) {
  const written = readFileSync(join(EDIT_FILES, path), "utf8");
  if (form === "CRLF") return [path, written.replace(/\r?\n/g, "\r\n")];
  const json =
    form === "JSON" && !path.endsWith(".json") ? convert(written, { to: "json", filename: path }) : undefined;
  return json?.text ? [json.filename, json.text] : [path, written];
}

const commentsOf = (source) => parseHcl(source).file.comments.map(({ start, end }) => source.slice(start, end).trim());

test("an edit changes what it addresses, and nothing else", () => {
  let made = 0;
  const property = fc.property(choices, ({ path, form, depth: most, pick, kind, value }) => {
    const [name, before] = variant(path, form);
    const module = open(name, before);
    if (hasErrors(module.decoded().files[0].diagnostics)) return;
    let depth = most;
    while (depth > 1 && valuesAt(module, depth).size === 0) depth--;
    const old = valuesAt(module, depth);
    const address = [...old.keys()][pick % old.size];
    // A provider with another alias has another address.
    if (!address || address.endsWith(".alias")) return;
    const steps = [...parseAddress(address), ...(kind === "add" ? ["new key"] : [])];
    const operation = { kind: kind === "add" ? "set" : kind, steps, value: jsonValue(JSON.stringify(value)) };
    const { module: result, tally, diagnostics } = applyOperation(module, operation);
    for (const { summary, detail } of diagnostics)
      assert.ok(!summary.includes("would be wrong") || detail.includes("engine would reject"), `${address}: ${detail}`);
    if (tally.changed === 0) return;
    made++;
    const after = result.files[0].source.text;
    const fresh = valuesAt(result, depth);
    // Removing an item renumbers the others, and a second block gives the first an index.
    const touched = kind === "unset" ? address.replace(/\[\d+\]$/, "") : address;
    const isOther = ([each]) => !each.startsWith(touched) && !touched.startsWith(each);
    assert.deepEqual([...fresh].filter(isOther).sort(), [...old].filter(isOther).sort(), address);
    if (kind === "set") assert.equal(applyOperation(result, operation).tally.changed, 0);
    if (form === "CRLF" && before.includes("\n")) assert.doesNotMatch(after, /(?<!\r)\n/);
    if (result.files[0].syntax === "json") return;
    if (formatKeepingLineEnds(before) === before) assert.equal(formatKeepingLineEnds(after), after);
    if (kind === "add" || kind === "append") assert.deepEqual(commentsOf(after), commentsOf(before));
  });
  fc.assert(property, { seed: 15, numRuns: Number(EDIT_RUNS), endOnFailure: true });
  assert.ok(made > Number(EDIT_RUNS) / 5, `only ${made} edits were made`);
});

// Generated YAML documents and glob patterns, beside the real engines.
import assert from "node:assert/strict";
import { test } from "node:test";
import { evaluate } from "../src/entries/resolve.ts";
import { needsEngine, run } from "./support/engine.ts";
import { cli, directory } from "./support/files.ts";
import { seeded } from "./support/json-edits.ts";

const COUNT = 300 * Number(process.env.TERRAJSON_EFFORT ?? 1);

function yamlDocument(random) {
  const pick = (items) => items[random(items.length)];
  const wrapped = () => `${pick(["", "", " # c", "\n"])}\n${" ".repeat(random(6))}`;
  const gap = () => (random(3) === 0 ? wrapped() : " ");
  const word = () => pick(["a", "b c", "1", "1.50", "yes", "~", "0x1F", "2026-01-02", "a#b", "é"]);
  const quoted = () => {
    const mark = pick(['"', "'"]);
    return `${mark}${pick(["x", "[", "a: b", "# d"])}${gap()}${pick(["y", "- z", "k: ]", ""])}${mark}`;
  };
  const flow = (depth) => {
    if (depth === 0 || random(3) === 0) return random(2) === 0 ? word() : quoted();
    const isMap = random(2) === 0;
    const items = Array.from({ length: random(3) }, (_, at) => `${isMap ? `k${at}: ` : ""}${flow(depth - 1)}`);
    return `${isMap ? "{" : "["}${gap()}${items.join(`,${gap()}`)}${gap()}${isMap ? "}" : "]"}`;
  };
  const blockScalar = (indent) => {
    const lines = Array.from({ length: random(3) }, () => pick(["y", "", '"open', "[ z", "  deeper", " ", "# no"]));
    return `${pick(["|", "|", ">", "|-", "|+", ">+"])}${["x", ...lines].map((line) => `\n${line && `${indent}  `}${line}`).join("")}`;
  };
  const block = (indent, depth) => {
    const isList = random(3) === 0;
    const value = () =>
      depth > 0 && random(3) === 0
        ? `\n${block(`${indent}  `, depth - 1)}`
        : ` ${random(3) === 0 ? blockScalar(indent) : flow(2)}`;
    return Array.from({ length: 1 + random(3) }, (_, at) => `${indent}${isList ? "-" : `k${at}:`}${value()}`).join(
      "\n",
    );
  };
  const text = block("", 2) + pick(["", "", "\n", "\n\n", "\n "]);
  return random(8) === 0 ? text.replaceAll("\n", "\r\n") : text;
}

const NAMES = ["a", "b", "!", "^", "-", "ab", "a.txt", "b.txt", ".hidden", "d/a", "d/b.txt", "d/e/a.txt", "e/!"];
const GLOB_PARTS = ["*", "*", "?", "a", "b", ".txt", "[!a]", "[^a]", "[a-c]", "[!a-b]", "[a!]", "{a,b}", "{ab,*.txt}"];

function globPattern(random) {
  const pick = (items) => items[random(items.length)];
  const name = () => pick(GLOB_PARTS) + (random(2) === 0 ? pick(GLOB_PARTS.slice(2)) : "");
  return pick(["", "", "d/", "*/", "**/", "[!d]/", "{d,e}/", "d/**/"]) + name();
}

/** Each input that the two sides read differently. */
async function disagreements(engine, call, inputs) {
  const cwd = directory({
    "inputs.json": JSON.stringify(inputs),
    ...Object.fromEntries(NAMES.map((name) => [`files/${name}`, ""])),
  });
  const expression = `base64encode(jsonencode([for x in jsondecode(file("inputs.json")) : try([${call}], "error")]))`;
  const read = (output) => JSON.parse(Buffer.from(JSON.parse(output), "base64").toString());
  const theirs = read((await run(engine, cwd, ["console"], expression)).stdout);
  const ours = read(
    evaluate(expression, { directory: cwd, env: {}, engine: engine === "tofu" ? "opentofu" : engine }).text,
  );
  assert.ok(theirs.filter((each) => each !== "error").length > inputs.length / 2, "most inputs are valid");
  return inputs
    .map((input, at) => ({ input, ours: JSON.stringify(ours[at]), theirs: JSON.stringify(theirs[at]) }))
    .filter((each) => each.ours !== each.theirs);
}

for (const engine of ["terraform", "tofu"])
  for (const [call, generate] of [
    ["yamldecode(x)", yamlDocument],
    ['fileset("files", x)', globPattern],
  ])
    test(`${call} is ${engine}'s for generated input`, needsEngine, async () => {
      const random = seeded(1);
      const inputs = Array.from({ length: COUNT }, () => generate(random));
      const found = await disagreements(engine, call, inputs);
      assert.deepEqual(found.sort((left, right) => left.input.length - right.input.length).slice(0, 5), []);
    });

test("json diff reads YAML as the engines do", () => {
  const cwd = directory({
    "a.yaml": 'k:\n  a: [\n  1,\n  2\n  ]\n  d: "long text\n  continued"\nlast: |\n  x',
    "b.json": '{"k": {"a": [1, 2], "d": "long text continued"}, "last": "x"}',
    "c.json": '{"k": {"a": [1, 2], "d": "long text continued"}, "last": "x\\n"}',
  });
  assert.deepEqual(
    ["b.json", "c.json"].map((other) => cli(["json", "diff", "a.yaml", other], { cwd }).status),
    [0, 1],
  );
});

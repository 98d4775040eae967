// Runs the specsuite of a hashicorp/hcl checkout: npm run specsuite -- PATH/TO/hcl
// Each case has an input, a decoding spec (.hcldec) and the expected value or errors (.t), all in HCL.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type Attribute,
  type Block,
  type Body,
  evaluate,
  jsonMembers,
  parseHcl,
  readTypeConstraint,
  type Scope,
} from "../src/core/hcl/index.ts";
import { parseJson } from "../src/core/json/index.ts";
import {
  convertValue,
  DYNAMIC,
  equalTypes,
  equalValues,
  NULL,
  type Type,
  typeOf,
  type Value,
} from "../src/core/value/index.ts";

class Invalid extends Error {}

const attribute = (body: Body, name: string): Attribute | undefined =>
  body.items.find((item): item is Attribute => item.kind === "attribute" && item.name === name);
const blocks = (body: Body, type?: string): Block[] =>
  body.items.filter((item): item is Block => item.kind === "block" && (type ?? item.type) === item.type);

function evaluated(item: Attribute | undefined, scope?: Scope): Value {
  const { value, problems } = item ? evaluate(item.value, scope) : { value: NULL, problems: [] };
  if (problems.length > 0) throw new Invalid();
  return value;
}

function converted(value: Value, type: Type): Value {
  const result = convertValue(value, type);
  if (result.kind === "mismatch") throw new Invalid();
  return result;
}

/** Decodes a body by one block of a spec. `used` collects the items that the spec accounts for. */
function decode(spec: Block, body: Body, used: Set<unknown>, scope: Scope, specText: string): Value {
  const named = evaluated(attribute(spec.body, "block_type"));
  const name = spec.labels[0]?.value ?? (named.kind === "string" ? named.value : "");
  const found = blocks(body, name);
  const inner = (block: Block): Value => {
    used.add(block);
    return decodeWhole(blocks(spec.body)[0] as Block, block.body, scope, specText);
  };
  switch (spec.type) {
    case "literal":
      return evaluated(attribute(spec.body, "value"));
    case "object":
      return {
        kind: "object",
        entries: new Map(
          blocks(spec.body).map((each) => [each.labels[0]?.value ?? "", decode(each, body, used, scope, specText)]),
        ),
      };
    case "attr": {
      const type = attribute(spec.body, "type");
      used.add(attribute(body, name));
      return converted(
        evaluated(attribute(body, name), scope),
        type ? readTypeConstraint(type.value, specText).type : DYNAMIC,
      );
    }
    case "block":
      return found[0] ? inner(found[0]) : NULL;
    case "block_list":
      return converted({ kind: "tuple", items: found.map(inner) }, { kind: "list", element: DYNAMIC });
    case "block_map":
      return converted(
        { kind: "object", entries: new Map(found.map((block) => [block.labels[0]?.value ?? "", inner(block)])) },
        { kind: "map", element: DYNAMIC },
      );
    default:
      throw new Error(`This script does not know the spec block ${spec.type}.`);
  }
}

function decodeWhole(spec: Block, body: Body, scope: Scope, specText: string): Value {
  const used = new Set<unknown>();
  const value = decode(spec, body, used, scope, specText);
  if (!body.items.every((item) => used.has(item))) throw new Invalid();
  return value;
}

function readInput(path: string): Body {
  const text = readFileSync(path, "utf8");
  if (!path.endsWith(".json")) {
    const { file, diagnostics } = parseHcl(text);
    if (diagnostics.length > 0) throw new Invalid();
    return file.body;
  }
  const { root, source } = parseJson(text);
  if (!root) throw new Invalid();
  if (jsonMembers(root, { source, diagnostics: [] }).length > 0)
    throw new Error("This script decodes only empty JSON inputs.");
  return { start: 0, end: 0, items: [] };
}

function agrees(stem: string, input: string): boolean {
  const [spec, expected] = [".hcldec", ".t"].map((ending) => parseHcl(readFileSync(stem + ending, "utf8")).file);
  if (!spec || !expected) return false;
  const variables = blocks(spec.body, "variables")[0]?.body;
  const scope: Scope = (name) =>
    variables && attribute(variables, name) ? evaluated(attribute(variables, name)) : undefined;
  const isInvalid = blocks(expected.body, "diagnostics").length > 0;
  try {
    const value = decodeWhole(
      blocks(spec.body).find(({ type }) => type !== "variables") as Block,
      readInput(input),
      scope,
      spec.text,
    );
    const [result, resultType] = [attribute(expected.body, "result"), attribute(expected.body, "result_type")];
    const type = resultType ? readTypeConstraint(resultType.value, expected.text).type : DYNAMIC;
    const hasType = !resultType || equalTypes(typeOf(value), type);
    return !isInvalid && hasType && (!result || equalValues(value, converted(evaluated(result), type)) === true);
  } catch (thrown) {
    if (thrown instanceof Invalid) return isInvalid;
    throw thrown;
  }
}

const root = join(process.argv[2] ?? ".", "specsuite/tests");
if (!existsSync(root)) {
  console.error("Usage: npm run specsuite -- PATH/TO/A/CHECKOUT/OF/hashicorp/hcl");
  process.exit(2);
}
const inputs = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((name) => /\.hcl(\.json)?$/.test(name));
const failed = inputs.filter((name) => !agrees(join(root, name.replace(/\.hcl(\.json)?$/, "")), join(root, name)));
for (const name of failed) console.log(`disagrees: ${name}`);
console.log(`${inputs.length - failed.length} passed, ${failed.length} failed`);
process.exitCode = failed.length > 0 || inputs.length === 0 ? 1 : 0;

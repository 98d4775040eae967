// The library reads the structure. What a scalar means is the engine's own mix of YAML 1.1 and 1.2.
import { isAlias, isMap, isScalar, isSeq, parseAllDocuments, type Scalar } from "yaml";
import { MAX_DEPTH } from "../diagnostics/index.ts";
import type { Evaluation } from "../hcl/index.ts";
import { fromWhole, parseNumber } from "../number/index.ts";
import { boolValue, NULL, numberValue, STRING, sizeOf, stringValue, type Value } from "../value/index.ts";
import { keepLastLineOpen, withFlowIndented } from "../yaml/index.ts";
import { fromBase64 } from "./bytes.ts";
import { converted, giveUp, refuse, textOf } from "./define.ts";
import { formatInstant, instantOf } from "./instant.ts";

const TAG = "tag:yaml.org,2002:";
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt](\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?(Z|[+-]\d\d:\d\d)| (\d\d?):(\d\d?):(\d\d?)(?:\.\d+)?)?$/;

function numberIn(text: string): Value | undefined {
  if (/^[-+]?\.(?:inf|Inf|INF)$/.test(text)) return numberValue(text.startsWith("-") ? -Infinity : Infinity);
  if (/^\.(?:nan|NaN|NAN)$/.test(text)) refuse("the engine has no NaN");
  if (/^0(?:o[0-7]+|x[\da-fA-F]+)$/.test(text)) return numberValue(fromWhole(BigInt(text)));
  if (!/^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/.test(text)) return undefined;
  return numberValue(parseNumber(text) ?? giveUp("a number has too many digits"));
}

function plainValue(text: string): Value {
  if (/^(?:|~|null|Null|NULL)$/.test(text)) return NULL;
  if (/^(?:y|Y|yes|Yes|YES|true|True|TRUE|on|On|ON)$/.test(text)) return boolValue(true);
  if (/^(?:n|N|no|No|NO|false|False|FALSE|off|Off|OFF)$/.test(text)) return boolValue(false);
  const [, year, month, day, ...time] = TIMESTAMP.exec(text) ?? [];
  const clock = time[0] === undefined ? time.slice(4) : time.slice(0, 3);
  const instant = year
    ? instantOf(
        [year, month, day, ...clock].map((part) => Number(part ?? 0)),
        0n,
        time[3] ?? "Z",
      )
    : undefined;
  return numberIn(text) ?? stringValue(instant ? formatInstant(instant) : text);
}

function scalarValue({ source = "", type, tag }: Scalar): Value {
  const name = tag?.replace(TAG, "");
  if (name === "str" || name === "!" || type?.startsWith("QUOTE") || (!name && type !== "PLAIN"))
    return stringValue(source);
  if (name === "binary") return fromBase64(source) && stringValue(source);
  const value = plainValue(source);
  const kinds: Readonly<Record<string, Value["kind"]>> = {
    int: "number",
    float: "number",
    bool: "bool",
    null: "null",
    timestamp: "string",
  };
  return !name || (Object.hasOwn(kinds, name) && kinds[name] === value.kind)
    ? value
    : refuse("it has a tag that is not supported, or that its value does not fit");
}

export function decodeYaml(written: string, run: Evaluation): Value {
  const text = withFlowIndented(written);
  const [document, extra] = parseAllDocuments(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  const [problem] = document?.errors ?? [];
  if (problem?.code === "RESOURCE_EXHAUSTION") giveUp(`it nests deeper than ${MAX_DEPTH} levels`);
  if (problem) refuse(`line ${text.slice(0, problem.pos[0]).split("\n").length} is not valid YAML`);
  if (!document || extra) refuse("it takes exactly one document");
  keepLastLineOpen(document, text);
  const anchors = new Map<string, Value>();
  const visit = (node: unknown, depth: number): Value => {
    if (depth > MAX_DEPTH) giveUp(`it nests deeper than ${MAX_DEPTH} levels`);
    if (isAlias(node)) return anchors.get(node.source) ?? refuse("an alias has no anchor before it, or is within it");
    if (!isScalar(node) && !isSeq(node) && !isMap(node)) return NULL;
    if (!isScalar(node) && node.tag && node.tag !== TAG + (isSeq(node) ? "seq" : "map"))
      refuse("it has a tag that is not supported");
    const entries = new Map<string, Value>();
    for (const { key, value } of isMap(node) ? node.items : []) {
      const isMerge = isScalar(key) && key.type === "PLAIN" && key.source === "<<";
      const [name, inner] = [visit(key, depth + 1), visit(value, depth + 1)];
      if (!isMerge) entries.set(textOf(converted(name, STRING)), inner);
      else
        for (const [at, part] of "entries" in inner ? inner.entries : refuse("only one mapping can be merged"))
          entries.set(at, part);
    }
    const result: Value = isScalar(node)
      ? scalarValue(node)
      : isSeq(node)
        ? { kind: "tuple", items: node.items.map((item) => visit(item, depth + 1)) }
        : { kind: "object", entries };
    run.allow(sizeOf(result));
    if (node.anchor) anchors.set(node.anchor, result);
    return result;
  };
  return visit(document.contents, 0);
}

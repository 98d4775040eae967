// The mistakes that only JSON allows.

import { loneInterpolation, parseTemplate } from "../../src/core/hcl/index.ts";
import { type JsonMember, type JsonNode, parseJson } from "../../src/core/json/index.ts";
import { type Chooser, type Edit, replace } from "./edit.ts";

function membersWithin(node: JsonNode | undefined): JsonMember[] {
  if (node?.kind === "array") return node.items.flatMap(membersWithin);
  return node?.kind === "object" ? node.members.flatMap((member) => [member, ...membersWithin(member.value)]) : [];
}

/** Makes one change of its kind, if the file has a place for one. */
export type JsonMutation = (text: string, choose: Chooser) => Edit | undefined;

function atMember(change: (member: JsonMember, text: string, choose: Chooser) => Edit | undefined): JsonMutation {
  return (text, choose) => {
    const edits = membersWithin(parseJson(text).root).flatMap((member) => change(member, text, choose) ?? []);
    return edits.length > 0 ? choose.pick(edits) : undefined;
  };
}

/** The `x` of a string that is `"${x}"`. */
function interpolated(value: JsonNode): string | undefined {
  if (value.kind !== "string") return undefined;
  const { expression } = parseTemplate(value.value);
  const inner = expression && loneInterpolation(expression);
  return inner && value.value.slice(inner.start, inner.end);
}

export const JSON_KINDS: Readonly<Record<string, JsonMutation>> = {
  "json-misspell-key": atMember((member, _text, choose) =>
    replace(member, JSON.stringify(choose.misspell(member.key))),
  ),
  "json-wrap-in-array": atMember(({ value }, text) => replace(value, `[${text.slice(value.start, value.end)}]`)),
  "json-drop-braces": atMember(({ value }) => {
    const inner = interpolated(value);
    return inner === undefined ? undefined : replace(value, JSON.stringify(inner));
  }),
  "json-add-braces": atMember(({ value }) =>
    value.kind === "string" && interpolated(value) === undefined
      ? replace(value, JSON.stringify(`\${${value.value}}`))
      : undefined,
  ),
};

// `api_data` as Mastercard's provider fills it: each value as Go prints it. Other text would change what depends on it.
import { compareStrings, type Json, membersOf } from "../../core/json/index.ts";
import { formatNumber, fromDouble } from "../../core/number/index.ts";

export function apiData(document: Json): Record<string, string> {
  return Object.fromEntries(membersOf(document).map(({ key, value }) => [key, goText(value)]));
}

function goText(node: Json): string {
  if (node.kind === "array") return `[${node.items.map(goText).join(" ")}]`;
  if (node.kind === "object") {
    const members = node.members.toSorted((left, right) => compareStrings(left.key, right.key));
    return `map[${members.map(({ key, value }) => `${key}:${goText(value)}`).join(" ")}]`;
  }
  if (node.kind !== "number") return "value" in node ? String(node.value) : "<nil>";
  return formatNumber(fromDouble(Number(node.text)), "g");
}

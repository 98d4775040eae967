import { itemsAt, type Json, membersOf, stringAt } from "../../core/json/index.ts";

/** What the expressions in a part of `configuration` refer to. */
export function referencesIn(node: Json | undefined): string[] {
  const parts = membersOf(node).flatMap(({ key, value }) => (key === "constant_value" ? [] : [value]));
  return [
    ...itemsAt(node, "references").map((each) => stringAt(each) ?? ""),
    ...[...itemsAt(node), ...parts].flatMap(referencesIn),
  ];
}

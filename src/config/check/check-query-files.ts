// Query files, which the engine reads together and on top of their module.
import type { Diagnostic } from "../../core/diagnostics/index.ts";
import { blockAddress, findArgument, type Item } from "../decode/index.ts";
import { describeDuplicate } from "../modules/index.ts";
import { checkProviderForm } from "./check-providers.ts";
import type { CheckContext } from "./context.ts";
import { findRepeats } from "./repeats.ts";

export function checkQueryFiles({ index }: CheckContext): Diagnostic[] {
  const blocks = index.module.files
    .flatMap(({ role, body }) => (role.kind === "query" ? body.items : []))
    .filter((item) => item.kind === "block");
  const declared = blocks.flatMap((block): readonly Item[] => (block.type === "locals" ? block.body.items : [block]));
  const repeats = findRepeats(declared, (item) => (item.kind === "block" ? blockAddress(item) : `local.${item.name}`));
  return [
    ...repeats.map(({ item, first }) => describeDuplicate(item, first)),
    ...blocks.flatMap(({ type, body }) => {
      const provider = type === "list" ? findArgument(body, "provider") : undefined;
      return provider ? checkProviderForm(provider.expression, provider) : [];
    }),
  ];
}

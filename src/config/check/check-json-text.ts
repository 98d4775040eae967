// JSON strings that the engine accepts, and reads otherwise than their author likely meant.

import { type Diagnostic, locate, type Source, warning } from "../../core/diagnostics/index.ts";
import { children, type Expression, hasTemplateSyntax } from "../../core/hcl/index.ts";
import { type Argument, blockAddress, isTemplate, itemName, type Module } from "../decode/index.ts";

const REFERENCE = /^((?:data\.|ephemeral\.)?[\w-]+\.[\w-]+)(?:[.[]\S+)?$/;

/** How references to what a module declares begin, as in `var.a` or `data.b.c`. */
export function referableNames({ files }: Module): Set<string> {
  const declared = files
    .flatMap(({ body }) => body.items)
    .flatMap((item) => {
      if (item.kind !== "block") return [];
      if (item.type === "locals") return item.body.items.map((each) => `local.${itemName(each)}`);
      if (!["variable", "module", "resource", "data", "ephemeral"].includes(item.type)) return [];
      return blockAddress(item)
        .replace(/^variable\./, "var.")
        .replace(/^resource\./, "");
    });
  return new Set([...declared, "each.key", "each.value", "count.index", "path.module", "path.root"]);
}

/** The first node that passes `test`, among those that are written as JSON and not within a string. */
function find(node: Expression, test: (node: Expression) => boolean): Expression | undefined {
  if (test(node)) return node;
  for (const child of node.kind === "embedded" ? [] : children(node)) {
    const found = find(child, test);
    if (found) return found;
  }
  return undefined;
}

export function checkJsonText(argument: Argument, referable: ReadonlySet<string>, source: Source): Diagnostic[] {
  const { name, rule, expression } = argument;
  const findings: Diagnostic[] = [];
  const warn = (node: Expression | undefined, code: Diagnostic["code"], summary: string, detail: string): void => {
    if (node) findings.push(warning(code, summary, detail, locate(source, node)));
  };
  const text = (test: (text: string) => boolean): Expression | undefined =>
    find(expression, (node) => node.kind === "string" && test(node.value));
  if (!isTemplate(rule) && !rule.dependsOnEngine)
    warn(
      text(hasTemplateSyntax),
      "check/template-in-literal",
      `"${name}" is not read as a template`,
      'The engine takes this string as it stands: "${...}" is not evaluated, and "$${" keeps both dollar signs. If text is meant, nothing is wrong.',
    );
  if (rule.reading === "template" && rule.holds !== "instances" && rule.holds !== "collection")
    warn(
      text((value) => referable.has(REFERENCE.exec(value)?.[1] ?? "")),
      "check/reference-as-text",
      `"${name}" has text that looks like a reference`,
      'To refer to the value, put "${" and "}" around it. If text is meant, nothing is wrong.',
    );
  const isComment = ({ key }: { readonly key: Expression }): boolean => key.kind === "string" && key.value === "//";
  const commented = find(expression, (node) => node.kind === "object" && node.entries.some(isComment));
  warn(
    commented?.kind === "object" ? commented.entries.find(isComment)?.key : undefined,
    "check/comment-as-data",
    `"//" within "${name}" is no comment`,
    "Within a value it is a key like any other. Only in a block's body is it a comment.",
  );
  return findings;
}

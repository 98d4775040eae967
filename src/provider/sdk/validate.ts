import { printDocument } from "../../core/json/index.ts";
import { innerValues, isWhollyKnown, type Path } from "../../core/value/index.ts";
import { findWritten } from "./document.ts";
import { type Fields, nestedFields } from "./fields.ts";
import type { DocumentLayout, Layout } from "./layout.ts";
import type { Operation } from "./operation.ts";
import { type Attributes, attributeOf, attributesOf, toAuthor } from "./plain.ts";

/** Reports every problem that the schema's own flags find in a configuration. */
export function validateConfig(
  layout: Layout,
  config: Attributes,
  operation: Operation,
  allowsWriteOnly: boolean,
): void {
  const visit = (fields: Fields, attributes: Attributes | undefined, above: Path): void => {
    for (const [name, field] of attributes ? Object.entries(fields) : []) {
      const value = attributeOf(attributes, name);
      const { deprecated, writeOnly, required } = field.flags;
      const path = [...above, name];
      if (value.kind === "null" && required)
        operation.error("Missing required argument", `"${name}" cannot be null.`, path);
      if ("type" in value || (field.block && innerValues(value).length === 0 && value.kind !== "object")) continue;
      if (deprecated !== undefined) operation.warn("Deprecated attribute", deprecated, path);
      if (writeOnly && !allowsWriteOnly)
        operation.error("Write-only attributes need a newer engine", "Use Terraform or OpenTofu 1.11 or later.", path);
      const inner = "items" in value ? [...value.items.entries()] : value.kind === "map" ? [...value.entries] : [];
      // The types that an author sees have no null in a collection.
      if ("element" in field.shape)
        for (const [step, item] of inner)
          if (item.kind === "null") operation.error("Null in a collection", "Leave this item out.", [...path, step]);
      const nested = nestedFields(field);
      if (nested && value.kind === "object") visit(nested, value.entries, path);
      if (nested) for (const [step, item] of inner) visit(nested, attributesOf(item), [...path, step]);
      const problem =
        field.flags.validate && isWhollyKnown(value) ? field.flags.validate(toAuthor(field, value, path)) : undefined;
      if (problem) operation.error("Invalid value", problem, path);
    }
  };
  visit(layout.fields, config, []);
  for (const document of layout.documents) validateDocument(document, config, operation);
}

function validateDocument(document: DocumentLayout, config: Attributes, operation: Operation): void {
  const { name, twin, flags, isLone } = document;
  const written = findWritten(document, config);
  if (twin && [name, twin].every((each) => !("type" in attributeOf(config, each))))
    operation.error("Conflicting arguments", `Give either "${name}" or "${twin}", and not both.`, [twin]);
  if (!written && twin && flags.required)
    operation.error("Missing required argument", `Give either "${name}" or "${twin}".`);
  if (!written || !flags.validate || !isWhollyKnown(written.value)) return;
  const problem = flags.validate(
    isLone && written.value.kind === "string" ? written.value.value : printDocument(written.json),
  );
  if (problem) operation.error("Invalid value", problem, [written.name]);
}

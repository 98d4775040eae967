import { type Code, type Diagnostic, hasErrors, inert } from "../src/core/diagnostics/index.ts";
import { create, find } from "./elements.ts";
import type { Progress } from "./follower.ts";
import type { Pack } from "./pack-shelf.ts";
import type { Pane } from "./pane.ts";
import { count } from "./plural.ts";

const MOST_LISTED = 100;

/** Buttons that carry out the remedy of a diagnostic, by its code. */
export type Actions = Partial<Record<Code, { readonly label: string; readonly run: () => void }>>;

/** Writes the status line, and underlines and lists the diagnostics, whose places are in `source`. */
export function showProgress(progress: Progress, source: Pane, actions: Actions): void {
  const diagnostics = diagnosticsOf(progress);
  source.underline(diagnostics);
  const status = find("#status");
  status.dataset.kind = progress.kind;
  status.classList.toggle("error", progress.kind === "failed" || hasErrors(diagnostics));
  status.textContent = describe(progress);
  const items = diagnostics.slice(0, MOST_LISTED).map((diagnostic) => listItem(diagnostic, source, actions));
  if (diagnostics.length > MOST_LISTED) items.push(create("li", "", `And ${diagnostics.length - MOST_LISTED} more.`));
  find("#diagnostics").replaceChildren(...items);
}

/** Errors come first, so that warnings do not push them out of sight. */
function diagnosticsOf(progress: Progress): Diagnostic[] {
  if (progress.kind === "loading") return [];
  const all = [...progress.diagnostics, ...(progress.kind === "converted" ? progress.findings : [])];
  return all.sort((left, right) => Number(right.severity === "error") - Number(left.severity === "error"));
}

function describe(progress: Progress): string {
  const name = ({ address, version }: Pack): string => `${address} ${version}`;
  switch (progress.kind) {
    case "loading":
      return `Loading the schema of ${name(progress.pack)}…`;
    case "converted": {
      const { used, diagnostics, findings } = progress;
      const warnings = diagnostics.length > 0 ? ` with ${tally(diagnostics)}` : "";
      const packs = used.length > 0 ? `, using ${used.map(name).join(", ")}` : "";
      return `Converted${warnings}${packs}. The check found ${tally(findings) || "nothing"}.`;
    }
    case "failed":
      return `Not converted: ${tally(progress.diagnostics) || "a bug in terrajson, which the console shows"}.`;
  }
}

/** Such as "1 error and 2 warnings". Empty if there are no diagnostics. */
function tally(diagnostics: readonly Diagnostic[]): string {
  return ["error", "warning"]
    .flatMap((severity) => {
      const { length } = diagnostics.filter((each) => each.severity === severity);
      return length > 0 ? count(length, severity) : [];
    })
    .join(" and ");
}

function listItem(
  { severity, code, summary, detail, subject }: Diagnostic,
  source: Pane,
  actions: Actions,
): HTMLElement {
  const heading = create("p", "", create("code", "", `${severity}[${code}]`), create("strong", "", inert(summary)));
  if (subject?.span) {
    const { span } = subject;
    const { line, column } = subject.source.position(span.start);
    heading.append(button("place", `${subject.source.name}:${line}:${column}`, () => source.reveal(span)));
  }
  const remedy = create("p", "detail", inert(detail));
  const action = actions[code];
  if (action) remedy.append(button("link", action.label, action.run));
  return create("li", severity, heading, remedy);
}

function button(className: string, label: string, onClick: () => void): HTMLButtonElement {
  const element = create("button", className, label);
  element.addEventListener("click", onClick);
  return element;
}

import { type Diagnostic, inert } from "../src/core/diagnostics/index.ts";
import { create, find } from "./elements.ts";
import type { Progress } from "./follower.ts";
import type { Pack } from "./pack-shelf.ts";
import type { Pane } from "./pane.ts";

const MOST_LISTED = 100;

/** Writes the status line and the list of diagnostics, whose places are in `source`. */
export function showProgress(progress: Progress, source: Pane): void {
  const diagnostics = progress.kind === "loading" ? [] : progress.diagnostics;
  const status = find("#status");
  status.dataset.kind = progress.kind;
  status.textContent = describe(progress);
  const items = diagnostics.slice(0, MOST_LISTED).map((diagnostic) => listItem(diagnostic, source));
  if (diagnostics.length > MOST_LISTED) items.push(create("li", "", `And ${diagnostics.length - MOST_LISTED} more.`));
  find("#diagnostics").replaceChildren(...items);
}

function describe(progress: Progress): string {
  const name = ({ address, version }: Pack): string => `${address} ${version}`;
  const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;
  switch (progress.kind) {
    case "loading":
      return `Loading the schema of ${name(progress.pack)}…`;
    case "converted": {
      const { used, diagnostics } = progress;
      const warnings = diagnostics.length > 0 ? ` with ${count(diagnostics.length, "warning")}` : "";
      return `Converted${warnings}${used.length > 0 ? `, using ${used.map(name).join(", ")}` : ""}.`;
    }
    case "failed": {
      const errors = progress.diagnostics.filter(({ severity }) => severity === "error").length;
      return `Not converted: ${errors > 0 ? count(errors, "error") : "a bug in terrajson, which the console shows"}.`;
    }
  }
}

function listItem({ severity, code, summary, detail, subject }: Diagnostic, source: Pane): HTMLElement {
  const heading = create("p", "", create("code", "", `${severity}[${code}]`), create("strong", "", inert(summary)));
  if (subject?.span) {
    const { span } = subject;
    const { line, column } = subject.source.position(span.start);
    const place = create("button", "place", `${subject.source.name}:${line}:${column}`);
    place.addEventListener("click", () => source.reveal(span));
    heading.append(place);
  }
  return create("li", severity, heading, create("p", "detail", inert(detail)));
}

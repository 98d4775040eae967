// One page with everything in it. The script only shows and hides what is already there.
import { appendTo } from "../../core/collections/index.ts";
import { inert } from "../../core/diagnostics/index.ts";
import { type Entry, isDestructive, isForcing, KINDS, type Kind, type PlanReport, type Row } from "./model.ts";
import { PAGE_SCRIPT, PAGE_SIZE } from "./page-script.ts";
import { PAGE_STYLE } from "./page-style.ts";
import {
  countText,
  headline,
  instanceTexts,
  LABELS,
  moduleName,
  otherDriftText,
  planLine,
  plural,
  SIGNS,
  totalCounts,
} from "./wording.ts";

const POLICY =
  "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
const CLASSES = { "+": "add", "-": "remove", "~": "change", " ": "context" } as const;
const BARS = 10;
const NAMED = 12;
/** In a report of more entries, only the destructive ones start open. */
const OPEN = 40;

function html(text: string): string {
  return inert(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

function printRow(row: Row): string {
  const { sign, depth, label, before, after, note, isText } = row;
  const values =
    before !== undefined && after !== undefined
      ? `<del>${html(before)}</del> → <ins>${html(after)}</ins>`
      : html(before ?? after ?? "");
  const remark = note ? ` <i${isForcing(row) ? ' class="forces"' : ""}>${html(note)}</i>` : "";
  const text = isText
    ? html(label.replaceAll("\t", "→   "))
    : `<b>${html(label)}</b>${label && values && " = "}${values}`;
  return `<div class="row ${CLASSES[sign]}${isText ? " text" : ""}"${depth > 0 ? ` style="--depth:${depth}"` : ""}>${text}${remark}</div>`;
}

function printEntry(entry: Entry, kind: string, isOpen: boolean, isHidden: boolean): string {
  const { title, instances, notes, rows, module, type } = entry;
  const body = [
    ...notes.map((note) => `<p>${html(note)}</p>`),
    rows.length > 0 ? `<div class="rows">${rows.map(printRow).join("")}</div>` : "",
    instances.length > 1
      ? `<ul>${instanceTexts(instances)
          .map((text) => `<li>${html(text)}`)
          .join("")}</ul>`
      : "",
  ].join("");
  const also = new Set(instances.flatMap((instance) => instance.also ?? []));
  const data = `data-kind="${[kind, ...also].join(" ")}" data-module="${html(moduleName(module))}" data-type="${html(type)}" data-count="${instances.length}"`;
  return `<details class="entry ${entry.kind}" ${data}${isOpen ? " open" : ""}${isHidden ? " hidden" : ""}><summary><span class="sign">${SIGNS[entry.kind]}</span><code>${html(title)}</code> <span class="verb">${html(headline(entry))}</span></summary>${body}</details>`;
}

/** A bar for each module, or with few of those, for each type. */
function printPicture(entries: readonly Entry[]): string {
  const field = new Set(entries.map(({ module }) => module)).size > 2 ? "module" : "type";
  const groups = new Map<string, Map<Kind, number>>();
  for (const entry of entries) {
    const name = field === "module" ? moduleName(entry.module) : entry.type;
    const counts = groups.get(name) ?? new Map<Kind, number>();
    groups.set(name, counts.set(entry.kind, (counts.get(entry.kind) ?? 0) + entry.instances.length));
  }
  const sum = (counts: Map<Kind, number>, test: (kind: Kind) => boolean = () => true): number =>
    [...counts].reduce((all, [kind, count]) => all + (test(kind) ? count : 0), 0);
  const grave = (counts: Map<Kind, number>): number => sum(counts, (kind) => isDestructive({ kind }));
  const shown = [...groups]
    .sort(([, left], [, right]) => grave(right) - grave(left) || sum(right) - sum(left))
    .slice(0, BARS);
  const largest = Math.max(...shown.map(([, counts]) => sum(counts)));
  const bars = shown.map(([name, counts]) => {
    const kinds = KINDS.filter((kind) => counts.has(kind));
    const parts = kinds.map(
      (kind) =>
        `<span class="${kind}" style="width:${(((counts.get(kind) ?? 0) / largest) * 100).toFixed(1)}%"></span>`,
    );
    const words = kinds.map((kind) => `${counts.get(kind)} to ${LABELS[kind]}`).join(", ");
    return `<button class="bar" data-${field}="${html(name)}" aria-pressed="false" title="${words}"><code>${html(name)}</code><span class="track" role="img" aria-label="${words}">${parts.join("")}</span><span>${sum(counts)}</span></button>`;
  });
  const rest = groups.size > BARS ? `<p class="faint">and ${plural(groups.size - BARS, `more ${field}`)}</p>` : "";
  return entries.length > 0
    ? `<figure><figcaption>Changes by ${field}</figcaption>${bars.join("")}${rest}</figure>`
    : "";
}

function printHeader(reports: readonly PlanReport[], entries: readonly Entry[]): string {
  const counts = totalCounts(reports);
  const within = (name: string): string => (reports.length > 1 ? `${html(name)}: ` : "");
  const origin = (instances: Entry["instances"]): string =>
    reports.length > 1
      ? ` <span class="faint">in ${html(reports.find((each) => each.entries.some((entry) => entry.instances === instances))?.name ?? "")}</span>`
      : "";
  const grave = KINDS.flatMap((kind) => entries.filter((entry) => entry.kind === kind && isDestructive(entry)));
  const named = grave
    .slice(0, NAMED)
    .map(
      ({ kind, title, instances }) =>
        `<li class="${kind}"><span class="sign">${SIGNS[kind]}</span><code>${html(title)}</code>${instances.length > 1 ? ` × ${instances.length}` : ""}${instances.every(({ isDeposed }) => isDeposed) ? " (deposed)" : ""}${origin(instances)}`,
    );
  const failed = reports.flatMap(({ name, failedChecks }) =>
    failedChecks.map(
      ({ address, problems }) =>
        `<p class="notice">${within(name)}Check <code>${html(address)}</code> failed. ${problems.map((each) => html(each.replace(/\s+/g, " "))).join(" ")}</p>`,
    ),
  );
  return [
    `<header><h1>${planLine(counts)}</h1><button id="theme" title="Light or dark (t)">Theme</button></header>`,
    `<p class="faint">${reports.length > 1 ? plural(reports.length, "plan") : html(reports[0]?.name ?? "")}</p>`,
    ...reports.flatMap(({ name, notices }) =>
      notices.map((notice) => `<p class="notice">${within(name)}${html(notice)}</p>`),
    ),
    ...failed,
    '<div class="overview">',
    named.length > 0
      ? `<figure class="grave"><figcaption>Destroyed or replaced</figcaption><ul>${named.join("")}</ul>${grave.length > NAMED ? `<p class="faint">and ${grave.length - NAMED} more</p>` : ""}</figure>`
      : "",
    printPicture(entries),
    "</div>",
  ].join("\n");
}

function printControls(reports: readonly PlanReport[]): string {
  const counts = totalCounts(reports);
  const chip = (kind: string, text: string): string =>
    `<button class="chip ${kind}" data-kind="${kind}" aria-pressed="false">${text}</button>`;
  const modules = [
    ...new Set(reports.flatMap(({ entries, drift }) => [...entries, ...drift].map(({ module }) => module))),
  ]
    .sort()
    .map(moduleName);
  return [
    '<nav aria-label="Filters"><div class="chips">',
    ...KINDS.filter((kind) => counts[kind] > 0).map((kind) => chip(kind, `${SIGNS[kind]} ${countText(counts, kind)}`)),
    counts.drift > 0 ? chip("drift", `${counts.drift} drifted`) : "",
    counts.outputs > 0 ? chip("output", plural(counts.outputs, "output")) : "",
    '</div><div class="fields"><input id="search" type="search" placeholder="Search addresses and values" aria-label="Search">',
    `<select id="module" aria-label="Module"><option value="">All modules${modules.map((name) => `<option value="${html(name)}">${html(name)}`).join("")}</select>`,
    '<button id="expand" title="Open or close all (e)">Open all</button></div></nav>',
  ].join("");
}

export function printHtml(reports: readonly PlanReport[]): string {
  const all = reports.flatMap(({ entries }) => entries);
  let count = 0;
  const section = (heading: string, entries: readonly Entry[], kind?: string): string => {
    const isHidden = count >= PAGE_SIZE;
    const printed = entries.map((entry) =>
      printEntry(entry, kind ?? entry.kind, all.length <= OPEN || isDestructive(entry), count++ >= PAGE_SIZE),
    );
    return entries.length > 0
      ? `<section${isHidden ? " hidden" : ""}><h2>${html(heading)}</h2>\n${printed.join("\n")}</section>`
      : "";
  };
  const sections = reports.flatMap((report) => {
    const prefix = reports.length > 1 ? `${report.name} › ` : "";
    const modules = new Map<string, Entry[]>();
    for (const entry of report.entries) appendTo(modules, entry.module, entry);
    const outputs: Entry = {
      kind: "read",
      title: plural(report.counts.outputs, "output"),
      verb: "will change",
      module: "",
      type: "",
      instances: [{ address: "", remark: "" }],
      notes: [],
      rows: report.outputs,
      block: "",
      isCosmetic: false,
    };
    return [
      ...[...modules].map(([module, entries]) => section(prefix + moduleName(module), entries)),
      section(`${prefix}Outputs`, report.outputs.length > 0 ? [outputs] : [], "output"),
      section(`${prefix}Drift: changed outside the engine`, report.drift, "drift"),
      report.otherDrift > 0 ? `<p class="faint">${html(prefix + otherDriftText(report))}</p>` : "",
    ];
  });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${planLine(totalCounts(reports))}</title>
<link rel="icon" href="data:,">
<style>${PAGE_STYLE}</style>
<noscript><style>main [hidden] { display: block !important } nav, #theme, #more { display: none !important }</style></noscript>
${printHeader(reports, all)}
${printControls(reports)}
<main>${sections.filter(Boolean).join("\n")}</main>
<footer><p id="status" role="status"></p><button id="more" hidden>Show more</button>
<p class="faint"><kbd>/</kbd> search · <kbd>j</kbd> <kbd>k</kbd> next and previous · <kbd>Enter</kbd> open · <kbd>e</kbd> open all · <kbd>t</kbd> theme · <kbd>Esc</kbd> clear</p></footer>
<script>${PAGE_SCRIPT}</script>
</html>
`;
}

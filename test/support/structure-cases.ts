// Reads test/cases/structure.txt, whose first lines explain its form.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./files.ts";

const MARK = "»";
const HEADER = /^(.*?)(?:: (\w+\/[\w-]+))?(?: \((terraform|opentofu)( alone)?\))?(?: \[(plan|warning)\])?$/;

/** One entry for each case and engine. `expected` has a line for each finding, with its file and offset. */
export function structureCases() {
  const [, ...sections] = readFileSync(join(ROOT, "test/cases/structure.txt"), "utf8").split(/^== /m);
  return sections.flatMap((section) => {
    const [header, ...lines] = section.split("\n");
    const [, name, code, only, isAlone, tag] = HEADER.exec(header);
    const [main, ...others] = lines.join("\n").split(/^-- (.*)\n/m);
    const marked = new Map(others.includes("main.tf.json") ? [] : [["main.tf", main]]);
    for (let at = 0; at < others.length; at += 2) marked.set(others[at], others[at + 1]);
    const files = Object.fromEntries([...marked].map(([path, text]) => [path, text.replaceAll(MARK, "")]));
    const severity = tag ? "warning" : "error";
    const expected = [...marked].flatMap(([path, text]) =>
      [...text.matchAll(new RegExp(MARK, "g"))].map(
        ({ index }, before) => `${severity} ${code} ${path}:${index - before}`,
      ),
    );
    return (isAlone ? [only] : ["terraform", "opentofu"]).map((engine) => ({
      name,
      engine,
      files,
      failsAtPlan: tag === "plan",
      isWarning: tag !== undefined,
      expected: only && only !== engine ? [] : expected,
    }));
  });
}

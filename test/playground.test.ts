import assert from "node:assert/strict";
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import type { Browser, BrowserContext, Page, Route } from "playwright-core";
import type { Draft } from "../playground/draft-format.ts";
import { EXAMPLES } from "../playground/examples.ts";
import { check, convert } from "../src/entries/index.ts";
import { launchBrowser, needsBrowser, watch } from "./support/browser.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SCRIPT = ["--import", "tsx", "scripts/playground.mjs"];
const DRAFT_KEY = "terrajson-playground/draft/";
const PET = 'resource "random_pet" "a" { length = 2 }';
const BROKEN = "locals {\n  unfinished = \n";

type PaneName = "hcl" | "json";

/** A tab of the playground, and what a user does in it. */
function drive(page: Page) {
  const watched = watch(page);
  const read = async (pane: PaneName): Promise<string> =>
    (await page.locator(`#${pane} .cm-line`).allTextContents()).join("\n");
  const selectAll = (pane: PaneName): Promise<void> => page.press(`#${pane} .cm-content`, "ControlOrMeta+a");
  const clipboard = (): Promise<string> => page.evaluate(() => navigator.clipboard.readText());
  return {
    ...watched,
    read,
    selectAll,
    clipboard,
    reaches: (pane: PaneName, state: string) => page.waitForSelector(`#${pane}[data-state="${state}"]`),
    says: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    press: (name: string) => page.getByRole("button", { name }).click(),
    async write(pane: PaneName, text: string): Promise<void> {
      await selectAll(pane);
      await page.keyboard.insertText(text);
      await page.waitForSelector(`#${pane}[data-state="source"]`);
      await page.waitForSelector("#text:has(#drafts option:checked)");
    },
    async paste(text: string): Promise<void> {
      await page.evaluate((each) => navigator.clipboard.writeText(each), text);
      await page.keyboard.press("ControlOrMeta+v");
    },
    /** What the pane's Copy button gives, once the pane is up to date. */
    async copy(pane: PaneName): Promise<string> {
      await page.click(`#${pane} .copy`);
      return clipboard();
    },
    async openDraft(beginning: string): Promise<void> {
      const id = await page.locator("#drafts option", { hasText: beginning }).getAttribute("value");
      await page.selectOption("#text", id);
    },
    listed: async (): Promise<string> => (await page.textContent("#diagnostics")) ?? "",
    stored: (): Promise<Draft[]> => page.evaluate(() => Object.values(localStorage).map((text) => JSON.parse(text))),
    packs: (): string[] => watched.requests.flatMap((url) => /packs\/(.*)\/[^/]*$/.exec(url)?.[1] ?? []),
  };
}

describe("the playground", needsBrowser, () => {
  let server: ChildProcess;
  let site: string;
  let origin: string;
  let browser: Browser;

  before(async () => {
    site = mkdtempSync(join(tmpdir(), "terrajson-playground-"));
    server = spawn(process.execPath, [...SCRIPT, "--out", site], { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"] });
    const started = Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    browser = await launchBrowser();
    const [line] = await started;
    [origin] = /http:\/\/127\.0\.0\.1:\d+\//.exec(line) ?? assert.fail("The server did not start");
  });
  afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
  after(async () => {
    server.kill();
    await browser?.close();
    rmSync(site, { recursive: true, force: true });
  });

  /** A browser profile with nothing stored. */
  async function profile(viewport = { width: 1280, height: 1000 }): Promise<BrowserContext> {
    const context = await browser.newContext({ viewport, permissions: ["clipboard-read", "clipboard-write"] });
    context.setDefaultTimeout(15_000);
    return context;
  }

  /** Opens the page in a new tab, by default of a new profile. */
  async function open(context?: BrowserContext): Promise<ReturnType<typeof drive>> {
    const tab = drive(await (context ?? (await profile())).newPage());
    await tab.page.goto(origin);
    await tab.says("The check found");
    return tab;
  }

  test("converts both ways as the library does, and leaves the typed pane alone", async () => {
    const { page, errors, reaches, read, write } = await open();
    for (const { title, syntax, text } of EXAMPLES) {
      const to = syntax === "hcl" ? "json" : "hcl";
      const expected = convert(text, { to }).text;
      await page.selectOption("#text", title);
      await reaches(to, expected ? "current" : "stale");
      assert.equal(await read(to), expected ?? "");
    }
    await page.check("#guess");
    await reaches("hcl", "current");
    assert.match(await page.textContent("#diagnostics"), /warning\[convert\/guess\]/);

    const json = '{"locals":   {"a": 1}}';
    await write("json", json);
    await reaches("hcl", "current");
    assert.deepEqual([await read("hcl"), await read("json")], ["locals {\n  a = 1\n}\n", json]);
    await write("hcl", "locals {b=");
    await page.keyboard.type("2}");
    await reaches("json", "current");
    assert.equal(await read("hcl"), "locals {b=2}");
    await page.click("#json .copy");
    await page.getByText("Copied").waitFor();
    assert.deepEqual(JSON.parse(await page.evaluate(() => navigator.clipboard.readText())), { locals: { b: 2 } });

    await write("json", "{}");
    await reaches("hcl", "current");
    await page.press("#hcl .cm-content", "ControlOrMeta+z");
    await reaches("json", "current");
    assert.equal(await read("hcl"), "locals {b=2}");
    assert.deepEqual(errors, []);
  });

  test("underlines and lists a diagnostic, and marks the other pane until it is mended", async () => {
    const { page, reaches, write } = await open(await profile({ width: 360, height: 740 }));
    await page.selectOption("#engine", "terraform");
    await write("hcl", "terraform {\n  encryption {}\n}\n");
    await reaches("json", "stale");
    assert.equal(await page.textContent("#hcl .cm-lintRange-error"), "encryption");
    assert.ok(await page.isVisible("#json .notice"));
    assert.ok(await page.isDisabled("#json .copy"));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.getByRole("button", { name: "main.tf:2:3" }).press("Enter");
    assert.match(await page.textContent("#hcl .cm-focused .cm-activeLine"), /encryption/);
    await page.keyboard.press("F8");
    await page.waitForFunction(() => getSelection().toString() === "encryption");
    await page.keyboard.press("Tab");
    assert.equal(await page.evaluate(() => document.activeElement.closest(".pane").id), "json");

    await page.selectOption("#engine", "opentofu");
    await reaches("json", "current");
    assert.equal(await page.locator(".cm-lintRange, #diagnostics li").count(), 0);
  });

  test("loads a pack when the text needs it, survives a failure, and lets no late result win", async () => {
    const { page, reaches, read, write, packs } = await open();
    assert.deepEqual(packs(), ["hashicorp/aws"]);
    await page.route("**/random/*", (route) => route.fulfill({ status: 404, body: "Not found" }), { times: 1 });
    await write("hcl", PET);
    await reaches("json", "stale");
    assert.match(await page.textContent("#diagnostics"), /Cannot load the schema of hashicorp\/random/);

    const held: Route[] = [];
    await page.route("**/random/*", (route) => held.push(route));
    await write("hcl", `${PET}\n`);
    await page.getByText("Loading the schema of hashicorp/random").waitFor();
    const typed = '{"locals": {"newer": 1}}';
    await page.click("#json .unlock");
    await write("json", typed);
    await reaches("hcl", "current");
    await Promise.all([page.waitForEvent("requestfinished"), held[0].continue()]);
    await page.waitForTimeout(300);
    assert.deepEqual([await read("hcl"), await read("json")], ["locals {\n  newer = 1\n}\n", typed]);

    await write("hcl", PET);
    await page.getByText("using hashicorp/random").waitFor();
    assert.deepEqual(packs(), ["hashicorp/aws", "hashicorp/random", "hashicorp/random"]);
  });

  test("keeps typed text in the page, and as text", async () => {
    const { page, requests, errors, reaches, read, write } = await open();
    const loaded = [...requests];
    const markup = "<img src=private id=made>";
    await write("json", JSON.stringify({ resource: { private_thing: { a: { [markup]: {} } } } }));
    await reaches("hcl", "stale");
    assert.ok((await page.textContent("#diagnostics")).includes(markup));
    await page.hover("#json .cm-lintRange");
    assert.ok((await page.textContent(".cm-tooltip-lint")).includes(markup));
    assert.equal(await page.locator("#made").count(), 0);
    await page.click("#hcl .unlock");
    await write("hcl", `resource "private_thing" "a" { b = "${markup}" }`);
    await reaches("json", "current");
    assert.ok((await read("json")).includes(markup));
    assert.equal(await page.locator("#made").count(), 0);
    assert.deepEqual([requests, errors, page.url()], [loaded, [], origin]);
    for (const url of requests)
      assert.match(url.replace(origin, "/"), /^\/(?:|main\.js|style\.css|packs\/hashicorp\/aws\/[\d.]+\.bin)$/);
    assert.equal(await page.evaluate(() => document.cookie.length), 0);

    // The same server under another name is another origin.
    const refused = await page.evaluate(
      (url) =>
        new Promise((resolve) => {
          document.addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
          fetch(url, { mode: "no-cors" }).then(
            () => resolve("allowed"),
            () => setTimeout(resolve, 1000, "no violation"),
          );
        }),
      origin.replace("127.0.0.1", "localhost"),
    );
    assert.equal(refused, "connect-src");
  });

  test("brings back both panes and the settings after a reload, and in a new tab", async () => {
    const { page, errors, reaches, read, write, stored } = await open();
    assert.deepEqual(await stored(), []);
    await page.selectOption("#engine", "opentofu");
    await page.check("#guess");
    await write("hcl", "locals { a = 1 }");
    await reaches("json", "current");
    const json = await read("json");
    await write("hcl", BROKEN);
    await page.reload();
    await reaches("json", "stale");
    assert.deepEqual([await read("hcl"), await read("json")], [BROKEN, json]);
    assert.deepEqual([await page.inputValue("#engine"), await page.isChecked("#guess")], ["opentofu", true]);
    assert.equal((await stored()).length, 1);

    const next = drive(await page.context().newPage());
    await page.close();
    await next.page.goto(origin);
    await next.reaches("json", "stale");
    assert.equal(await next.read("hcl"), BROKEN);
    assert.deepEqual(errors, []);
  });

  test("keeps a draft when an example is chosen and edited, until it is deleted", async () => {
    const { page, read, write, says, press, openDraft, stored } = await open();
    await write("hcl", "# first");
    await page.selectOption("#text", "Expressions");
    await page.reload();
    await says("The Text list has your draft.");
    assert.equal(await page.inputValue("#text"), "Expressions");
    await write("hcl", "# second");
    await page.selectOption("#text", "Expressions");
    await write("hcl", "# third");
    await openDraft("# first");
    assert.equal(await read("hcl"), "# first");

    page.once("dialog", (dialog) => dialog.dismiss());
    await press("Delete all drafts");
    page.on("dialog", (dialog) => dialog.accept());
    await press("Delete this draft");
    assert.deepEqual((await stored()).map(({ hcl }) => hcl).sort(), ["# second", "# third"]);
    await page.evaluate(() => localStorage.setItem("another-page", "1"));
    await press("Delete all drafts");
    await says("using hashicorp/aws");
    assert.equal(await read("hcl"), EXAMPLES[0].text);
    assert.deepEqual(await page.evaluate(() => Object.keys(localStorage)), ["another-page"]);
  });

  test("takes no key, undo or paste in the out-of-date pane, and keeps the other text when it is unlocked", async () => {
    const { page, reaches, read, write, paste, press, openDraft } = await open();
    await write("hcl", "locals { a = 1 }");
    await reaches("json", "current");
    const json = await read("json");
    await write("hcl", BROKEN);
    await reaches("json", "stale");
    for (const key of ["Space", "Enter", "Delete", "ControlOrMeta+z"]) await page.press("#json .cm-content", key);
    await paste(" ");
    await reaches("hcl", "source");
    assert.deepEqual([await read("hcl"), await read("json")], [BROKEN, json]);

    await press("Edit here");
    await reaches("hcl", "current");
    assert.match(await read("hcl"), /a = 1/);
    await page.reload();
    await openDraft("unfinished");
    assert.equal(await read("hcl"), BROKEN);
  });

  test("lets no tab overwrite another's text, or bring back what another deleted", async () => {
    const one = await open();
    await one.write("hcl", "# one");
    await one.reaches("json", "current");
    const two = await open(one.page.context());
    assert.equal(await two.read("hcl"), "# one");
    await two.write("hcl", "# two");
    for (const { page } of [one, two])
      await page.waitForFunction(() => document.querySelectorAll("#drafts option").length === 2);
    for (const { page } of [one, two]) await page.reload();
    assert.deepEqual([await one.read("hcl"), await two.read("hcl")], ["# one", "# two"]);

    await one.says("The check found");
    two.page.on("dialog", (dialog) => dialog.accept());
    await two.press("Delete all drafts");
    await one.says("Another tab deleted a draft");
    assert.deepEqual([await one.read("hcl"), await one.stored()], ["# one", []]);
    await one.write("hcl", "# again");
    await one.says("This draft is stored");
  });

  test("opens a stored draft of version 1, and leaves alone those that it cannot read", async () => {
    const { page, says, read, write } = await open();
    const first = readFileSync(join(ROOT, "test/cases/stored/playground-draft-1.json"), "utf8");
    const unreadable = [first.replace('"version": 1', '"version": 999'), '{"version": 1}', "{", "null"];
    await page.evaluate(({ key, texts }) => texts.map((text, id) => localStorage.setItem(key + id, text)), {
      key: DRAFT_KEY,
      texts: [first, ...unreadable],
    });
    const next = await open(page.context());
    await next.says("cannot read 4 stored drafts");
    assert.equal(await next.read("json"), JSON.parse(first).json);
    assert.equal(await next.read("hcl"), "locals {\n  port = 8080 # plain HTTP\n}\n");
    assert.deepEqual(
      [await next.page.inputValue("#engine"), await next.page.isChecked("#whole-module")],
      ["opentofu", false],
    );
    await page.reload();
    await says("The check found");
    assert.equal(await read("hcl"), EXAMPLES[0].text);
    await write("hcl", "# new");
    const kept = await page.evaluate(() => Object.values(localStorage));
    assert.deepEqual(
      unreadable.filter((text) => !kept.includes(text)),
      [],
    );
  });

  test("works without storage, says so, and asks before a reload", async () => {
    const context = await profile();
    // This is what a browser does when it blocks a site's data.
    await context.addInitScript(
      'Object.defineProperty(window, "localStorage", { get() { throw new DOMException("", "SecurityError"); } })',
    );
    const { page, errors, read, write, says, openDraft } = await open(context);
    await write("hcl", "# mine");
    await says("lets the page store nothing");
    await page.selectOption("#text", "Expressions");
    await openDraft("# mine");
    const asked = page.waitForEvent("dialog");
    await page.evaluate(() => void setTimeout(() => location.reload()));
    assert.equal((await asked).type(), "beforeunload");
    await (await asked).dismiss();
    assert.deepEqual([await read("hcl"), errors], ["# mine", []]);
  });

  test("says when the storage is full, and stores the draft once another is deleted", async () => {
    const { page, reaches, write, says, press, openDraft } = await open();
    await write("hcl", `# old ${"x".repeat(300)}`);
    await reaches("json", "current");
    await page.selectOption("#text", "Expressions");
    await page.evaluate(() => {
      for (let size = 2 ** 23; size >= 1; size /= 2)
        try {
          localStorage.setItem(`filler ${size}`, "x".repeat(size));
        } catch {
          // A smaller one may still fit.
        }
    });
    await write("hcl", "# new");
    await reaches("json", "current");
    await says("storage is full");
    await openDraft("# old");
    page.on("dialog", (dialog) => dialog.accept());
    await press("Delete this draft");
    await says("This draft is stored");
    await page.reload();
    assert.equal(await page.textContent("#hcl .cm-line"), "# new");
  });

  test("gives a heredoc the value that its line ends make, through edits, undo and a reload", async () => {
    const { page, reaches, selectAll, paste, copy, clipboard, says } = await open();
    const converts = async (hcl: string): Promise<void> => {
      await reaches("json", "current");
      assert.deepEqual([await copy("json"), await copy("hcl")], [convert(hcl, { to: "json" }).text, hcl]);
    };
    const mixed = "locals {\r\n  a = <<EOT\r\none\r\ntwo\nEOT\r\n  b = var.nope\r\n}\r\n";
    await selectAll("hcl");
    await paste(mixed);
    await converts(mixed);
    assert.equal(JSON.parse(await copy("json")).locals.a, "one\r\ntwo\n");
    await says("The check found 1 error");
    assert.equal(await page.textContent("#hcl .cm-lintRange-error"), "var.nope");
    assert.ok(await page.isVisible("#hcl .line-ends"));

    await page.locator("#hcl .cm-line", { hasText: "one" }).click();
    await page.keyboard.press("Home");
    await page.keyboard.press("Enter");
    const edited = mixed.replace("one", "\r\none");
    await converts(edited);
    await selectAll("hcl");
    await page.keyboard.press("ControlOrMeta+x");
    assert.equal(await clipboard(), edited);
    await page.keyboard.press("ControlOrMeta+z");
    await converts(edited);
    await page.reload();
    await converts(edited);

    const plain = edited.replaceAll("\r", "");
    await selectAll("hcl");
    await paste(plain);
    await converts(plain);
    assert.ok(await page.isHidden("#hcl .line-ends"));
  });

  test("keeps the HCL's layout when the JSON is edited, also after a reload", async () => {
    const { page, reaches, selectAll, paste, write, copy, says } = await open();
    const hcl = [
      'resource "acme_widget" "a" {',
      "  ports = [",
      "    80, # REMOVE after audit",
      "    443,",
      "  ]",
      "",
      "",
      "  rule { port = 1 }",
      "}",
      "/* last */",
      "locals { size = 1 }",
      "",
    ].join("\r\n");
    await selectAll("hcl");
    await paste(hcl);
    await reaches("json", "current");
    const json = await copy("json");
    await write("json", json.replace('"size": 1', '"size": 2'));
    assert.equal(await copy("hcl"), hcl.replace("size = 1", "size = 2"));
    await write("json", json.replace("80,", ""));
    assert.doesNotMatch(await copy("hcl"), /REMOVE/);
    await write("json", "");
    await reaches("hcl", "stale");
    await says("main.tf.json:1:1");
    await page.reload();
    await write("json", json);
    assert.equal(await copy("hcl"), hcl);
  });

  test("prints the HCL anew, and says so, if the JSON cannot be written onto it", async () => {
    const { page, reaches, read, write, says } = await open();
    await write("hcl", "terraform {\n  encryption {}\n}\n");
    await reaches("json", "current");
    await write("json", '{"locals": {"a": 1}}');
    await page.selectOption("#engine", "terraform");
    await says("layout and comments were not kept");
    assert.equal(await read("hcl"), "locals {\n  a = 1\n}\n");
  });

  test("lists what check finds, in either syntax, and converts all the same", async () => {
    const { page, reaches, write, says, listed } = await open();
    const hcl = `resource "random_pet" "a" {
  lenght = var.size
}
module "elsewhere" {
  source = "./elsewhere"
}
output "silenced" {
  value = local.nope # terrajson-ignore: check/undeclared
}
`;
    const { diagnostics } = check([{ filename: "main.tf", text: hcl }], { wholeModule: true });
    await write("hcl", hcl);
    await says("The check found 2 errors");
    await reaches("json", "current");
    assert.deepEqual(
      await page.locator("#diagnostics strong").allTextContents(),
      diagnostics.map(({ summary }) => summary),
    );
    await page.uncheck("#whole-module");
    await says("The check found 1 error");
    assert.match(await listed(), /Did you mean "length"/);
    await write("json", '{"resource": {"random_pet": {"a": {"prefx": "a"}}}}');
    await says('Unknown name "prefx"');
    assert.match(await page.textContent("#json .cm-lintRange-error"), /prefx/);
  });

  test("advises the page's own controls, and never the command's", async () => {
    const { page, write, says } = await open();
    await write("hcl", "terraform {\n  qqqqqqqq {}\n}\n");
    await says("choose that in the Engine list");
    await write("hcl", 'resource "acme_widget" "a" {}');
    await says("This page has only the bundled schemas");
    await write("json", '{"terraform": {"backend": {"local": {"path": "${x}"}}}}');
    await says("Choose yours in the Engine list");
    await page.selectOption("#text", "No schema");
    await says("With Guess on, conversion carries on");
    // No other message can name these either, since the page's script does not hold them.
    const script = readFileSync(join(site, "main.js"), "utf8");
    assert.deepEqual(script.match(/.{0,60}(?:--(?:guess|schema|pull|engine)\b|schema pull)/g), null);
  });

  test("shows a remedy whole on a phone, and opens usable search fields", async () => {
    const { page, reaches, press, says, write } = await open(await profile({ width: 390, height: 844 }));
    await page.selectOption("#text", "No schema");
    await reaches("hcl", "stale");
    const remedy = await page.locator("#diagnostics .detail").boundingBox();
    const list = await page.locator(".problems").boundingBox();
    assert.ok(remedy.y + remedy.height <= Math.min(list.y + list.height, 844));
    await press("Turn on Guess");
    await reaches("hcl", "current");
    assert.ok(await page.isChecked("#guess"));
    await page.press("#hcl .cm-content", "ControlOrMeta+f");
    for (const name of ["Find", "Replace"]) {
      const { width, height } = await page.getByRole("textbox", { name, exact: true }).boundingBox();
      assert.ok(width > 100 && height > 18, `${name} is ${width} by ${height}`);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
    assert.ok((await page.locator("#text").boundingBox()).x >= 0);

    await write("json", "{}");
    await says("The check found nothing");
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    const { y } = await page.locator("#json").boundingBox();
    await page.keyboard.type("x");
    await says("Not converted");
    assert.ok(Math.abs((await page.locator("#json").boundingBox()).y - y) <= 2, "The typed pane moved");
  });

  test("gives up a download that hangs, and tries again when asked", async () => {
    const context = await profile();
    await context.clock.install();
    const { page, reaches, write, says, press } = await open(context);
    await page.route("**/random/*", () => {}, { times: 1 });
    await Promise.all([page.waitForRequest("**/random/*"), write("hcl", PET)]);
    await context.clock.fastForward(15_000);
    await says("Nothing arrived for 15 seconds");
    await reaches("json", "stale");
    await press("Try again");
    await reaches("json", "current");
  });

  test("explains a port that is taken or is no port", () => {
    for (const [port, expected] of [
      [new URL(origin).port, /^Cannot serve the playground: .*\nChoose another --port.*\n$/],
      ["http", /^--port takes a number .*\n$/],
    ] as const) {
      const { status, stderr } = spawnSync(process.execPath, [...SCRIPT, "--out", site, "--port", port], {
        cwd: ROOT,
        encoding: "utf8",
        timeout: 60_000,
      });
      assert.match(stderr, expected);
      assert.equal(status, 2);
    }
  });
});

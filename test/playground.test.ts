import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { EXAMPLES } from "../playground/examples.ts";
import { convert } from "../src/entries/index.ts";
import { needsBrowser, watchedPage } from "./support/browser.ts";

const PET = 'resource "random_pet" "a" { length = 2 }';

describe("the playground", needsBrowser, () => {
  const closers: (() => Promise<void>)[] = [];
  let server: ChildProcess;
  let site: string;
  let origin: string;
  let watched: Awaited<ReturnType<typeof watchedPage>>;

  before(async () => {
    site = mkdtempSync(join(tmpdir(), "terrajson-playground-"));
    server = spawn(process.execPath, ["--import", "tsx", "scripts/playground.mjs", "--out", site], {
      cwd: fileURLToPath(new URL("..", import.meta.url)),
      stdio: ["ignore", "pipe", "inherit"],
    });
    const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    [origin] = /http:\/\/127\.0\.0\.1:\d+\//.exec(line) ?? assert.fail("The server did not start");
    watched = await watchedPage(
      { after: (close) => closers.push(close) },
      { permissions: ["clipboard-read", "clipboard-write"] },
    );
  });
  after(async () => {
    server.kill();
    for (const close of closers) await close();
    rmSync(site, { recursive: true, force: true });
  });

  /** Loads the page afresh. The tests share one browser, which is slow to start. */
  async function open(viewport = { width: 1280, height: 1000 }) {
    const { page, requests, errors } = watched;
    await page.unrouteAll();
    await page.setViewportSize(viewport);
    requests.length = errors.length = 0;
    const reaches = (pane, state) => page.waitForSelector(`#${pane}[data-state="${state}"]`);
    page.setDefaultTimeout(10_000);
    await page.goto(origin);
    await reaches("json", "current");
    return {
      ...watched,
      reaches,
      read: async (pane) => (await page.locator(`#${pane} .cm-line`).allTextContents()).join("\n"),
      write: async (pane, text) => {
        await page.focus(`#${pane} .cm-content`);
        await page.keyboard.press("ControlOrMeta+a");
        await page.keyboard.insertText(text);
        await page.waitForSelector("#example:has(option[hidden]:checked)");
      },
      packs: () => requests.flatMap((url) => /packs\/(.*)\/[^/]*$/.exec(url)?.[1] ?? []),
    };
  }

  test("converts both ways as the library does, and leaves the typed pane alone", async () => {
    const { page, errors, reaches, read, write } = await open();
    for (const { title, syntax, text } of EXAMPLES) {
      const to = syntax === "hcl" ? "json" : "hcl";
      const expected = convert(text, { to }).text;
      await page.selectOption("#example", title);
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
    await page.click("#json button");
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
    const { page, reaches, write } = await open({ width: 360, height: 740 });
    await page.selectOption("#engine", "terraform");
    await write("hcl", "terraform {\n  encryption {}\n}\n");
    await reaches("json", "stale");
    assert.equal(await page.textContent("#hcl .cm-lintRange-error"), "encryption");
    assert.ok(await page.isVisible("#json .notice"));
    assert.ok(await page.isDisabled("#json button"));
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

    const held = [];
    await page.route("**/random/*", (route) => held.push(route));
    await write("hcl", `${PET}\n`);
    await page.getByText("Loading the schema of hashicorp/random").waitFor();
    const typed = '{"locals": {"newer": 1}}';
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
    await write("hcl", `resource "private_thing" "a" { b = "${markup}" }`);
    await reaches("json", "current");
    assert.ok((await read("json")).includes(markup));
    assert.equal(await page.locator("#made").count(), 0);
    assert.deepEqual([requests, errors, page.url()], [loaded, [], origin]);
    for (const url of requests)
      assert.match(url.replace(origin, "/"), /^\/(?:|main\.js|style\.css|packs\/hashicorp\/aws\/[\d.]+\.bin)$/);
    assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length + document.cookie.length), 0);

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
});

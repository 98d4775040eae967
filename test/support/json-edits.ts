// Seeded edits of a file's JSON form, and what must hold when each is written back onto the file.
import assert from "node:assert/strict";
import { convertOne } from "../../src/config/convert/index.ts";
import { decodeModule } from "../../src/config/decode/index.ts";
import { convertOnto, editsBetween, formatKeepingLineEnds } from "../../src/config/edit/index.ts";
import { Source } from "../../src/core/diagnostics/index.ts";
import { parseHcl, unwrap } from "../../src/core/hcl/index.ts";
import { parseJson, printDocument } from "../../src/core/json/index.ts";

/** A generator of whole numbers below a limit. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

const VALUES = [
  '"new"',
  "12.5",
  "true",
  '"${terraform.workspace}"',
  '"a \\"b\\" $${c} # d\\\\"',
  '"one\\n  two\\nEOT\\n"',
  '["x", ["y"], {"k": "l\\nm\\n"}]',
  '{"a b": 1, "long_name": {"for": []}}',
  '"${1 > 2 ? upper(\\"a\\") : \\"b\\"}"',
].map((text) => parseJson(text).root);

const childrenOf = (node) => (node.kind === "array" ? node.items : node.kind === "object" ? node.members : []);
const withChildren = (node, children) => ({ ...node, [node.kind === "array" ? "items" : "members"]: children });

function replaced(node, target, change) {
  if (node === target) return change(node);
  if (target.start < node.start || target.end > node.end) return node;
  const inner = (child) =>
    node.kind === "array"
      ? replaced(child, target, change)
      : { ...child, value: replaced(child.value, target, change) };
  return withChildren(node, childrenOf(node).map(inner));
}

/** The node at a span, and the nodes around it. */
function nodesTo(root, { start, end }) {
  const chain = [root];
  for (let node = root; node.start !== start || node.end !== end; chain.push(node)) {
    node = childrenOf(node)
      .map((child) => (node.kind === "array" ? child : child.value))
      .find((child) => child.start <= start && end <= child.end);
    if (!node) return undefined;
  }
  return chain;
}

/** As a tool would leave it that sorts keys and drops comments. `values` has the starts of values, and is absent within one, where "//" is a key. */
export function sortedAndBare(node, values) {
  if (node.kind === "array")
    return withChildren(
      node,
      node.items.map((item) => sortedAndBare(item, values)),
    );
  if (node.kind !== "object") return node;
  const isValue = (member) => !values || values.has(member.value.start);
  const members = node.members
    .filter(({ key }) => key !== "//" || !values)
    .map((member) => ({ ...member, value: sortedAndBare(member.value, isValue(member) ? undefined : values) }));
  return withChildren(
    node,
    members.sort((left, right) => (left.key < right.key ? -1 : 1)),
  );
}

/** Each item of a decoded JSON body, with the item of the HCL that it came from. */
function pairs(json, native) {
  const seen = new Map();
  const keyOf = (item) => JSON.stringify(item.kind === "argument" ? item.name : [item.type, item.labels]);
  const byKey = new Map();
  for (const item of native?.items ?? []) byKey.set(keyOf(item), [...(byKey.get(keyOf(item)) ?? []), item]);
  return json.items.flatMap((item) => {
    const at = seen.get(keyOf(item)) ?? 0;
    seen.set(keyOf(item), at + 1);
    // Blocks that stand for an attribute change their form in JSON, so their places cannot be told by counting.
    const origin = item.kind === "block" && item.slot.isAttribute ? undefined : byKey.get(keyOf(item))?.[at];
    return [{ item, origin }, ...(item.kind === "block" ? pairs(item.body, origin?.body) : [])];
  });
}

/** A file with its JSON form, or `undefined` if it has none. `input` is its module, with the file as the only one of `files`. */
export function prepare(input, catalog) {
  const [source] = input.files;
  const { text, filename } = convertOne(input, { catalog, to: "json" });
  if (text === undefined) return undefined;
  const [native] = decodeModule(input, { catalog }).files;
  const [json] = decodeModule({ ...input, files: [new Source(filename, text)] }, { catalog, guess: true }).files;
  const all = pairs(json.body, native.body);
  const values = new Set(all.flatMap(({ item }) => (item.kind === "argument" ? item.written.start : [])));
  const onto = (edited) => convertOnto(input, new Source(filename, edited), { catalog, verify: true });
  return {
    source,
    text,
    root: parseJson(text).root,
    pairs: all,
    values,
    onto,
    isFormatted: formatKeepingLineEnds(source.text) === source.text,
  };
}

export function assertUnchanged({ source, text, root, values, onto }) {
  for (const edited of [text, printDocument(sortedAndBare(root, values))])
    assert.equal(onto(edited).text, source.text, source.name);
}

/** One edit: the JSON after it, the span of the HCL that it may change, and whether comments may go with it. */
function randomEdit({ root, pairs: all }, random) {
  const pick = (items) => items[random(items.length)];
  const collections = all.filter(
    ({ item }) => item.kind === "argument" && ["tuple", "object"].includes(item.written.kind),
  );
  const { item, origin } = pick(collections.length > 0 && random(2) === 0 ? collections : all);
  if (!origin) return undefined;
  const edit = (kind, target, change, span, removes = false) => ({
    kind,
    json: replaced(root, target, change),
    span,
    removes,
  });
  if (item.kind === "block") return blockEdit(root, item, origin, random);
  const chain = nodesTo(root, item.written);
  const isFree = item.rule.reading === "template" || item.rule.keepsType;
  if (!chain || !isFree || !origin) return undefined;
  if (random(6) === 0 && !item.rule.required) {
    const body = chain.at(-2);
    return edit(
      "remove argument",
      body,
      (node) =>
        withChildren(
          node,
          node.members.filter(({ value }) => value !== chain.at(-1)),
        ),
      origin.extent,
      true,
    );
  }
  let [node, written] = [chain.at(-1), origin.written];
  for (
    let inner = unwrap(written);
    childrenOf(node).length > 0 && random(3) > 0 && ["tuple", "object"].includes(inner.kind);
    inner = unwrap(written)
  ) {
    const at = random(childrenOf(node).length);
    [node, written] =
      node.kind === "array" ? [node.items[at], inner.items[at]] : [node.members[at].value, inner.entries[at].value];
  }
  const children = childrenOf(node);
  const at = random(children.length);
  // A schema would have an object with fields left out filled in, and a wrapped one unwrapped.
  const value = pick(item.schema || item.rule.keepsType ? VALUES.slice(0, 6) : VALUES);
  const { expression } = item;
  if (node === chain.at(-1) && expression.kind === "embedded" && random(2) === 0) {
    const names = [...node.value.matchAll(/(?<=[ ({[]var\.)\w+/g)];
    const name = pick(names);
    const renamed = name && `${node.value.slice(0, name.index)}renamed${node.value.slice(name.index + name[0].length)}`;
    if (renamed) return edit("change within an expression", node, () => ({ ...node, value: renamed }), written);
  }
  const choice = node.kind === "array" || node.kind === "object" ? random(4) : 0;
  if (choice === 0) return edit("set", node, () => value, written, true);
  if (choice === 1 || children.length === 0) {
    const added = node.kind === "array" ? value : { key: pick(["added", "a long added key"]), value };
    return edit(
      "add",
      node,
      () => withChildren(node, children.toSpliced(random(children.length + 1), 0, added)),
      written,
    );
  }
  if (choice === 2) return edit("remove", node, () => withChildren(node, children.toSpliced(at, 1)), written, true);
  return edit(
    "reorder",
    node,
    () => withChildren(node, children.toSpliced(at, 1).toSpliced(random(children.length), 0, children[at])),
    written,
  );
}

function blockEdit(root, block, origin, random) {
  const find = (node, around) => {
    if (node.kind === "object" && node.end === block.extent.end) return [...around, node];
    const child = childrenOf(node)
      .map((each) => (node.kind === "array" ? each : each.value))
      .find((each) => each.start < block.extent.end && block.extent.end <= each.end);
    return child && find(child, [...around, node]);
  };
  const chain = origin && find(root, []);
  if (!chain) return undefined;
  const [body, holder] = [chain.at(-1), chain.at(-2)];
  const { rule } = block.body.shape;
  if (
    random(2) === 0 &&
    rule.rest?.reading === "template" &&
    block.body.items.every(({ name }) => name !== "added_argument")
  ) {
    const json = replaced(root, body, (node) =>
      withChildren(node, [...node.members, { key: "added_argument", value: VALUES[random(6)] }]),
    );
    return { kind: "add argument", json, span: origin.extent, removes: false, onlyAdds: true };
  }
  if (childrenOf(holder).length < 2 || block.type === "content") return undefined;
  if (holder.kind === "object" && block.labels.length > 0 && random(2) === 0) {
    const json = replaced(root, holder, (node) =>
      withChildren(node, [...node.members, { key: "added_block", value: body }]),
    );
    return block.slot.rule?.isNamed
      ? { kind: "add block", json, span: { start: 0, end: 0 }, removes: false }
      : undefined;
  }
  const json = replaced(root, holder, (node) =>
    withChildren(
      node,
      childrenOf(node).filter((each) => (each.value ?? each) !== body),
    ),
  );
  return { kind: "remove block", json, span: origin.extent, removes: true };
}

const withoutAlignment = (text) => text.replace(/(?<=\S)[ ]+(?==|#|\/\/)/g, " ");

/** Makes one edit and checks its result. Gives its kind, the JSON and the HCL, or `undefined` if the draw was no edit. */
export function checkRandomEdit(file, random) {
  const edit = file.pairs.length > 0 ? randomEdit(file, random) : undefined;
  if (!edit) return undefined;
  const { source } = file;
  const json = printDocument(edit.json);
  const { text, diagnostics } = file.onto(json);
  const where = `${edit.kind} at ${source.name}:${source.position(edit.span.start).line}`;
  assert.ok(text !== undefined, `${where}: ${diagnostics.map(({ summary }) => summary).join("; ")}`);

  // The item's own lines are those of its span and, if it goes, of the comments directly above it.
  const lines = source.text.split("\n");
  let first = source.position(edit.span.start).line - 1;
  const last = source.position(edit.span.end).line - 1;
  const { comments } = parseHcl(source.text).file;
  const isComment = (line) =>
    comments.some(
      ({ start, end }) => source.position(start).line - 1 <= line && line <= source.position(end).line - 1,
    ) && lines[line].trim() !== "";
  while (edit.kind.startsWith("remove ") && first > 0 && isComment(first - 1)) first--;
  const before = new Source("", withoutAlignment(source.text));
  for (const { start, end } of editsBetween(before.text, withoutAlignment(text))) {
    const gone = before.text.slice(start, end).split("\n").slice(0, -1);
    const own = lines.slice(first, last + 1).map(withoutAlignment);
    const isOwn = (line) => line.trim() === "" || (own.includes(line) && (!edit.onlyAdds || own.length === 1));
    assert.ok(gone.every(isOwn), `${where} changed other lines:\n${gone.join("\n")}`);
  }
  const after = parseHcl(text).file.comments.map(({ start, end }) => text.slice(start, end).trim());
  for (const { start, end } of comments) {
    const line = source.position(start).line - 1;
    if (edit.removes && first <= line && line <= last && (edit.kind !== "set" || start < edit.span.end)) continue;
    const at = after.indexOf(source.text.slice(start, end).trim());
    assert.ok(at !== -1, `${where} lost the comment on line ${line + 1}`);
    after.splice(at, 1);
  }
  if (file.isFormatted) assert.equal(formatKeepingLineEnds(text), text, `${where} is no longer formatted`);
  return { kind: edit.kind, json, text };
}

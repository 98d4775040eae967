// A policy service that rewrites what it stores, as IAM does. Run it with: node service.mjs [PORT]
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const policies = new Map();

function rewrite(policy, name) {
  const list = (value) => [value].flat().sort().reverse();
  const statements = list(policy.Statement).map((each) => ({ ...each, Action: list(each.Action) }));
  return { Statement: statements, Id: `policy-${name}`, Version: policy.Version ?? "2008-10-17" };
}

const server = createServer(async (request, response) => {
  const name = request.url.split("/").at(-1);
  if (request.method === "PUT") policies.set(name, rewrite(JSON.parse(await text(request)), name));
  response.statusCode = policies.has(name) ? 200 : 404;
  response.end(JSON.stringify(policies.get(name), undefined, 4));
  if (request.method === "DELETE") policies.delete(name);
});
server.listen(process.argv[2] ?? 8080, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));

import { Provider, ProviderError, t } from "terrajson/provider";

const provider = new Provider({
  schema: {
    endpoint: t.string({ required: true }),
    token: t.string({ sensitive: true }),
  },
  // What this returns is `client` below. A 404 gives null.
  configure:
    ({ endpoint, token }) =>
    async (method: string, name: string, body?: string) => {
      const response = await fetch(`${endpoint}/policies/${encodeURIComponent(name)}`, {
        method,
        headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }) },
        body: body ?? null,
      });
      if (response.status === 404 && method !== "PUT") return null;
      if (!response.ok) throw new ProviderError("The policy service refused", `It answered ${response.status}.`);
      return response.text();
    },
});

provider.resource("acme_policy", {
  schema: {
    name: t.string({
      required: true,
      forceNew: true,
      validate: (name) => (/^[\w-]+$/.test(name) ? undefined : "Use only letters, digits and hyphens."),
    }),
    // This gives `policy`, `policy_json`, `object` and `response`.
    policy: t.document({
      required: true,
      rules: ["iam-policy", { "/Id": { computed: true } }],
      // A condition that someone adds on the server is drift.
      undeclared: false,
    }),
    arn: t.string({ computed: true }),
  },
  async create({ name, policy }, { client }) {
    return { policy: await client("PUT", name, policy.text), arn: `arn:acme:policy/${name}` };
  },
  async read({ name }, { client }) {
    const policy = await client("GET", name);
    return policy === null ? null : { policy, arn: `arn:acme:policy/${name}` };
  },
  async update({ name, policy }, { client }) {
    return { policy: await client("PUT", name, policy.text) };
  },
  async delete({ name }, { client }) {
    await client("DELETE", name);
  },
  import: (name) => ({ name }),
});

provider.serve();

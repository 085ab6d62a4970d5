import { deepEqual, equal, match, ok, throws } from "node:assert/strict";
import { possibleHomes } from "../../lib/base/homes.ts";
import { classify } from "../../lib/classify/classify.ts";
import { HOUR } from "../../lib/base/duration.ts";
import { mask } from "../../lib/base/masking/records.ts";
import { charge, type Ledger } from "../../lib/policy/budget.ts";
import { decide } from "../../lib/policy/decide.ts";
import { withOperators } from "../../lib/policy/operator_blocks.ts";
import { parsePolicy } from "../../lib/policy/parse.ts";
import { classifyEffects } from "../../lib/policy/parts.ts";
import { combine, type Layer, type Policy } from "../../lib/policy/policy.ts";
import { hostContexts } from "../../lib/policy/host_context.ts";
import { STARTER_POLICY } from "../../rules/default_policy.ts";
import { CLASSES, type RiskClass } from "../../schemas/classes.ts";
import type { Host } from "../../schemas/host.ts";
import type { PolicyFile } from "../../schemas/policy_file.ts";
import { fc } from "../support/deps.ts";

const HOSTS = [
  { name: "web1", host: "web1.example", port: 22, tags: ["web"] },
  { name: "web2", host: "web2.example", port: 22, tags: ["web"] },
  { name: "db1", host: "db1.example", port: 22, tags: ["PRODUCTION"] },
  { name: "by-address", host: "DB1.example.", port: 22, tags: ["lab"] },
  { name: "other-port", host: "db1.example", port: 2222, tags: [] },
] as Host[];

const layer = (layer: Layer["layer"], settings: PolicyFile): Layer => ({
  layer,
  path: layer,
  settings,
});
const policyOf = (text: string) => combine([layer("store", parsePolicy(text, "policy.toml"))]);
const hostContext = (name: string, policy: Policy, pins = new Map()) =>
  hostContexts(HOSTS, pins, policy)(HOSTS.find((host) => host.name === name)!);

function verdict(what: string, name: string, policy = combine([]), operation = "exec"): string {
  const isClass = CLASSES.includes(what as RiskClass);
  const part = isClass ? { ...classify("true"), class: what as RiskClass } : classify(what);
  return decide({ operation, parts: [part], hosts: [hostContext(name, policy)], policy }).verdict;
}

Deno.test("the default table", () => {
  const column = (name: string) => CLASSES.map((risk) => verdict(risk, name)).join(" ");
  equal(column("web1"), "allow allow allow approve approve approve");
  equal(column("db1"), "allow approve approve approve approve approve");
});

Deno.test("an alias by address or by host key is protected too", () => {
  const policy = combine([]);
  equal(verdict("write", "by-address"), "approve");
  equal(verdict("write", "other-port"), "allow");
  const pins = new Map([["db1.example:22", "K"], ["web1.example:22", "K"], [
    "web2.example:22",
    "L",
  ]]);
  const guarded = HOSTS.filter(({ name }) => hostContext(name, policy, pins).protected);
  deepEqual(guarded.map(({ name }) => name), ["web1", "db1", "by-address"]);
});

Deno.test("an allow rule covers only commands whose every program it lists", () => {
  const policy = policyOf(
    `[[rules]]\nverdict = "allow"\nclass = "write"\nprograms = ["systemctl"]`,
  );
  equal(verdict("systemctl restart app", "db1", policy), "allow");
  equal(verdict("systemctl restart app; touch /srv/x", "db1", policy), "approve");
  equal(verdict("systemctl status > /etc/passwd", "db1", policy), "approve");
});

Deno.test("deny wins, covers stricter classes, and follows aliases; allow does not follow them", () => {
  const policy = policyOf(`rules = [
    { verdict = "allow", class = "destructive", tags = ["web", "lab"] },
    { verdict = "deny", class = "opaque", hosts = ["db*", "web2"] },
    { verdict = "approve", operations = ["scp-*"] },
  ]`);
  equal(verdict("destructive", "web1", policy), "allow");
  equal(verdict("destructive", "web2", policy), "deny");
  equal(verdict("destructive", "by-address", policy), "deny");
  equal(verdict("write", "by-address", policy), "approve");
  equal(verdict("read", "web1", policy, "scp-download"), "approve");
});

Deno.test("a lower layer or an overlay never loosens a verdict", async () => {
  const some = (...words: string[]) => fc.subarray(words, { minLength: 1 });
  const limits = fc.record({
    protected_tags: some("web", "lab"),
    protected_hosts: some("web1", "*port"),
    rules: fc.array(
      fc.record({
        verdict: fc.constantFrom("allow" as const, "approve" as const, "deny" as const),
        class: fc.constantFrom(...CLASSES),
        hosts: some("web*", "db1", "by-address"),
        tags: some("web", "lab", "production"),
        protected: fc.boolean(),
      }, { requiredKeys: ["verdict", "class"] })
        .filter((rule) => rule.protected !== (rule.verdict === "allow")),
      { maxLength: 3 },
    ),
  }, { requiredKeys: [] });
  const strictness = (it: string) => ["allow", "approve", "deny"].indexOf(it);
  await fc.assert(
    fc.property(limits, limits, fc.constantFrom(...CLASSES), (top, lower, risk) => {
      const system = layer("system", top);
      const below = combine([system, layer("store", lower)]);
      const overlaid = combine([layer("system", { ...top, agents: { a: lower } })], "a");
      for (const { name } of HOSTS) {
        const least = strictness(verdict(risk, name, combine([system])));
        for (const policy of [below, overlaid]) {
          ok(strictness(verdict(risk, name, policy)) >= least, name);
        }
        ok(
          strictness(verdict(risk, name, combine([layer("workspace", lower)]))) >=
            strictness(verdict(risk, name)),
        );
      }
    }),
    { seed: 4, numRuns: 600 },
  );
});

Deno.test("only the baseline can teach a harmless program or add a scratch path", async () => {
  const settings = parsePolicy(
    `scratch_paths = ["/srv/x"]\n[programs.appctl]\nread = "status"\ndestructive = "purge"`,
    "p",
  );
  const classes = async (name: Layer["layer"]) => {
    const effects = ["appctl status", "appctl purge", "rm -rf /srv/x/a"]
      .map((command) => ({ kind: "command" as const, command }));
    return (await classifyEffects(effects, combine([layer(name, settings)]))).map((part) =>
      part.class
    );
  };
  deepEqual(await classes("store"), ["read", "destructive", "write"]);
  deepEqual(await classes("workspace"), ["unknown", "destructive", "destructive"]);
});

Deno.test("a protected path is known from each home that an account may have", async () => {
  const classOf = async (pattern, login, as?) => {
    const policy = combine([layer("store", { protected_paths: [pattern] })]);
    const effects = [{ kind: "command" as const, command: "echo 1 >d/x" }];
    return (await classifyEffects(effects, policy, possibleHomes([login], as)))[0].class;
  };
  for (const pattern of ["/var/lib/postgresql/d", "/var/lib/postgresql", "/var/*/pgsql/**/x"]) {
    equal(await classOf(pattern, "deploy", "postgres"), "protected", pattern);
    equal(await classOf(pattern, "deploy"), "write", pattern);
  }
  equal(await classOf("/var/lib/postgresql/e", "postgres"), "write");
  equal(await classOf("/home/deploy", "deploy"), "protected");
  deepEqual([await classOf("/srv/app", "app"), await classOf("/srv/app", "a", "app")], [
    "write",
    "protected",
  ]);
});

Deno.test("where overlays exist, a change needs a known agent", () => {
  const layers = [layer("store", { agents: { builder: {} } })];
  equal(verdict("write", "web1", combine(layers, "builder")), "allow");
  for (const agent of [undefined, "other", "constructor"]) {
    equal(verdict("write", "web1", combine(layers, agent)), "deny");
    equal(verdict("read", "web1", combine(layers, agent)), "allow");
  }
});

Deno.test("budgets count hosts in a sliding window, and changes and time by task", () => {
  const policy = policyOf(`budgets = [
    { hosts = 1, window = "1h", tags = ["web"] },
    { per_task = true, changes = 3, time = "4h" },
  ]`);
  let kept: Ledger = {};
  const attempt = (name: string, hours: number, task?: string) => {
    const spending = { hosts: [hostContext(name, policy)], task, now: hours * HOUR };
    const { ledger, objections } = charge(kept, policy.budgets, spending);
    if (objections.length === 0) kept = ledger;
    return objections.map(({ summary }) => summary).join();
  };
  equal(attempt("web1", 0, "a") + attempt("web1", 0.5, "a") + attempt("db1", 0.5, "b"), "");
  match(attempt("web2", 1.4, "a"), /2 changed hosts in 1h/);
  equal(attempt("web2", 1.6, "a"), "");
  match(attempt("web2", 1.7, "a"), /4 changes/);
  match(attempt("db1", 5, "b"), /used up its 4h/);
  match(attempt("db1", 5), /no --task/);
  equal(attempt("db1", 100, "c"), "");
  equal(Object.keys(kept).length, 1);
});

Deno.test("a broken policy names its line", () => {
  const rule = '[[rules]]\nverdict = "deny"\n';
  const cases: [string, number][] = [
    ["format_version = 1\n\nprotected_tags = prod\n", 3],
    [`${rule}\n${rule}class = "scary"\n`, 6],
    [`${rule}${rule}host = ["db1"]\n`.replaceAll("\n", "\r\n"), 5],
    [`${rule}[[rules]] # no class\nverdict = "allow"\n`, 3],
    ['# one\n[[budgets]]\nhosts = 1\nwindow = "soon"\n', 4],
    ['[[agents.a.rules]]\nverdict = "deny"\n[[agents.a.rules]]\nverdict = "no"\n', 4],
    [`\n${rule}protected = false\n`, 2],
    ['\n\nprotected_host = ["db1"]\n', 3],
  ];
  for (const [text, line] of cases) {
    throws(() => parsePolicy(text, "p.toml"), {
      code: "config",
      message: new RegExp(`^p.toml:${line}:`),
    });
  }
  throws(() => parsePolicy("format_version = 2", "p"), { code: "schema_incompatible" });
});

Deno.test("the starter policy changes nothing, and each of its examples is valid", () => {
  deepEqual(parsePolicy(STARTER_POLICY, "p"), { format_version: 1 });
  const live = parsePolicy(STARTER_POLICY.replace(/^# (?=\[\[|\w+ = )/gm, ""), "p");
  deepEqual([live.rules?.length, live.budgets?.length, Object.keys(live.agents!)], [2, 2, [
    "reviewer",
  ]]);
});

Deno.test("changing the operators keeps the rest of the file", () => {
  const [oncall, deputy] = ["oncall", "deputy"].map((name) => ({ name, key: "ssh-ed25519 AAAAx" }));
  const text = `${
    withOperators("# mine", [oncall, deputy], "p")
  }# why\n[[rules]]\nverdict = "deny"\n`;
  const after = withOperators(text, [deputy], "p");
  match(after, /# mine[^]*# why/);
  deepEqual(parsePolicy(after, "p"), { rules: [{ verdict: "deny" }], operators: [deputy] });
  throws(() => withOperators(`operators = [{ name = "a", key = "ssh-rsa AAAAx" }]`, [], "p"), {
    code: "config",
  });
});

Deno.test("the usual password arguments are masked, and little else", () => {
  const secret = [
    "mysqldump -u root -pS3cr3t shop",
    "PGPASSWORD='S3cr3t x' psql",
    "app --api-key S3cr3t --db-password=S3cr3t",
    "git clone https://me:S3cr3t@git.example/x",
    `curl -H 'Authorization: Bearer S3cr3t' -u me:S3cr3t -d '{"password": "S3cr3t"}' x`,
    "echo ops:S3cr3t | sudo chpasswd",
    "echo S3cr3t | sudo -S id",
    "redis-cli -h x -a S3cr3t ping",
    "sshpass -p S3cr3t ssh x",
    `mysql -e "alter user a identified by 'S3cr3t'"`,
    "echo '-----BEGIN RSA PRIVATE KEY-----\nS3cr3t\n-----END RSA PRIVATE KEY-----'",
  ];
  for (const command of secret) ok(!mask(command, []).includes("S3cr3t"), command);
  for (
    const command of ["mkdir -p /srv/keys", "passwd -l ops", "mysql --port 3306 -e 'select 1'"]
  ) {
    equal(mask(command, []), command);
  }
  equal(mask(`echo 'it'\\''s mine'`, ["it's mine"]), "echo '***'");
});

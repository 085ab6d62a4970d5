import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { type Matchable, matchRules, type Situation } from "../../lib/rules/match.ts";
import { fc, picomatch } from "../support/deps.ts";

const applies = (rule: Matchable, situation: Situation) => matchRules([rule], situation).length > 0;

/** Each row: a pattern, the paths that it matches, and those that it does not. */
function table(rows: string[][], how: object = {}, rule: Matchable = {}): void {
  for (const [pattern, ...lists] of rows) {
    lists.forEach((list, column) => {
      for (const path of list.split(" ").filter(Boolean)) {
        const found = applies({ paths: [pattern], ...rule }, { paths: [{ path, ...how }] });
        equal(found, column === 0, `${pattern} against ${path}`);
      }
    });
  }
}

Deno.test("globs match by their anchor", () =>
  table([
    ["*.go", "main.go auth/jwt.go /srv/app/a.go .x/.y.go", "main.GO main.gox go"],
    ["./*.go", "main.go ./main.go a/../main.go", "auth/jwt.go /main.go ../main.go"],
    ["*_test.go", "auth/handler_test.go", "auth/handler.go"],
    ["*.{ts,tsx}", "a.ts ui/b.tsx", "a.js"],
    ["Dockerfile*", "Dockerfile deploy/Dockerfile.prod", "dockerfile"],
    ["src/**", String.raw`src src/a src//b/.c src\win\d.ts`, "srcs/a lib/src/a /src/a ~/src/a"],
    ["src/", "src/a/b", "lib/src/a"],
    ["migrations/*.sql", "migrations/1.sql", "migrations/old/1.sql db/migrations/1.sql"],
    ["**/middleware/auth*", "middleware/auth.go a/b/middleware/authz", "middleware/log.go"],
    ["a/**/**/b/**/c", "a/b/c a/x/y/b/z/c", "a/c"],
    ["/etc/nginx/**", "/etc/nginx /etc/nginx/ //etc/x/../nginx/a", "/etc /etc/nginx2 etc/nginx/a"],
    ["/etc/nginx", "/etc/nginx/sites/a", "/etc/nginx/../hosts"],
    ["~/.ssh/**", "~/.ssh/config /home/ops/.ssh/x /root/.ssh", "/.ssh/x .ssh/x /home/.ssh"],
    ["app/(auth)/[id]/*.tsx", "app/(auth)/[id]/page.tsx", "app/auth/[id]/page.tsx"],
    ["/dev/sd[!a]", "/dev/sdb", "/dev/sda"],
    ["/srv/web{01..03}/**", "/srv/web02/a", "/srv/web04/a /srv/web2/a"],
    ["*.@(yml|yaml)", "a.yml b.yaml", "a.y"],
    ["*.(js|ts)", "a.js b.ts", "a.(js"],
    ["*.+(js|jsx)", "a.js b.jsx", "a.ts"],
    ["src/!(*.test).ts", "src/a.ts", "src/a.test.ts"],
    ["*.{ts}", "a.ts a.{ts}", "a.t"],
    ["t/{{name}}/*", "t/{{name}}/a", "t/x/a"],
    [String.raw`/srv/\*/\[id\]`, "/srv/*/[id]/a", "/srv/a/[id] /srv/b/i"],
    [String.raw`src\ui\*.ts`, "src/ui/a.ts", "src/a.ts"],
    ["/srv/caf\u00e9/**", "/srv/cafe\u0301/a", "/srv/cafe/a"],
  ]));

Deno.test("a recursive operation reaches the rules below it", () =>
  table([
    ["/etc/nginx/**", "/ /etc /e* /etc/nginx/a", "/var /etc/ssh ~"],
    ["/etc/**/*.pem", "/etc/ssl", "/srv"],
    ["~/.ssh/**", "~ / /home /home/ops /root", "/etc ~/app"],
    ["**/db/migrations/**", "/srv/db", "/srv/www"],
    ["*.go", "", "/srv"],
  ], { recursive: true, side: "remote" }));

Deno.test("a shell glob matches the rules that it could expand into", () => {
  table([
    ["/etc/nginx/**", "/etc/ng*/a /etc/* /e?c/[mn]ginx/a", "/etc/ss*/a /etc/*.conf /**/a"],
    ["/etc/*.conf", "/etc/a* /etc/a.con? /etc/*f", "/etc/*.log /etc/a?"],
    ["*.pem", "/srv/*.pem /srv/*.p*", "/srv/* /srv/*.log"],
  ], { side: "remote" });
  table([["/etc/nginx/**", "/**/a.conf", "/var/**/a"]], { side: "remote" }, { effect: "deny" });
});

Deno.test("local paths meet the workspace's patterns, and not the server's", () => {
  table(
    [
      ["auth/**", "/w/app/auth/a.go", "/w/auth/a.go /w/app2/auth/a.go"],
      ["/w/**", "", "/w/app/a"],
      ["**/app/**", "/elsewhere/app/a", "/w/app/a"],
    ],
    { side: "local" },
    { root: "/w/app" },
  );
  const rule = { paths: ["auth/**"], root: "/w" };
  equal(applies(rule, { paths: ["jwt.go"], cwd: "/w/auth" }), true);
  equal(applies(rule, { paths: ["auth/jwt.go"], cwd: "/w/lib" }), false);
  equal(applies(rule, { paths: [{ path: "/", side: "local", recursive: true }] }), true);
  equal(applies(rule, { paths: [{ path: "/w/auth/a", side: "remote" }] }), false);
  equal(applies({ ...rule, root: "C:\\w" }, { paths: ["c:\\w\\auth\\a.go"] }), true);
});

Deno.test("~ is the home of the account that logs in", () => {
  const as = (username: string) => ({
    paths: ["~/app/a"],
    hosts: [{ name: "a", tags: [], username }],
  });
  equal(applies({ paths: ["/home/ops/app/**"] }, as("ops")), true);
  equal(applies({ paths: ["/home/ops/app/**"] }, as("tester")), false);
  equal(applies({ paths: ["/root/**"] }, { ...as("tester"), elevation: "sudo" }), true);
});

Deno.test("! takes out only what lies wholly inside it", () => {
  const paths = ["/etc/**", "!/etc/motd.d/**", "!*.bak"];
  table([["", "/etc/hosts /etc/mot*/a", "/etc/motd.d/a /etc/a.bak"]], {}, { paths });
  table([["", "/etc /etc/a.bak", "/etc/motd.d"]], { recursive: true }, { paths });
});

Deno.test("any value of a key will do, and every key must hold", () => {
  const hosts = [{ name: "web1", tags: ["Prod"] }, { name: "db1", tags: ["eu"] }];
  equal(applies({}, {}), true);
  equal(applies({ manual: true }, {}), false);
  equal(applies({ hosts: ["x", "web*"], tags: ["prod"] }, { hosts }), true);
  equal(applies({ hosts: ["web*"], tags: ["eu"] }, { hosts }), false);
  equal(applies({ tags: ["prod"] }, {}), false);
  equal(applies({ tags: ["prod"], paths: ["/a"] }, { hosts, paths: ["/b"] }), false);
});

Deno.test("ops narrows by operation, and by what is done to the matching path", () => {
  const copy: Situation = {
    operation: "sudo-exec",
    changes: true,
    paths: [{ path: "/etc/a", access: "read" }, { path: "/srv/a", access: "delete" }],
  };
  const on = (path: string, op: string) => applies({ paths: [path], ops: [op] }, copy);
  deepEqual(["read", "write", "exec", "sudo", "su", "upload"].map((op) => on("/etc", op)), [
    ...[true, false, true, true, false, false],
  ]);
  deepEqual(["read", "write", "delete"].map((op) => on("/srv", op)), [false, true, true]);
  equal(applies({ ops: ["write"] }, { operation: "exec", changes: false }), false);
  equal(applies({ ops: ["write"], paths: ["/a"] }, { paths: ["/a"] }), true);
  equal(applies({ ops: ["tunnel"] }, { paths: ["/a"] }), false);
});

Deno.test("commands names a program that is run, and words that follow it", () => {
  const runs = (command: string, ...programs: string[]) =>
    applies({ commands: ["systemctl {stop,restart} ng*"] }, { commands: [command], programs });
  equal(runs(`sudo sh -c '/bin/systemctl -q restart "nginx"'`, "sh", "systemctl"), true);
  equal(runs("systemctl status x; echo restart nginx", "systemctl", "echo"), false);
  equal(runs("echo systemctl restart nginx", "echo"), false);
});

Deno.test("pathological globs are refused, and long paths are no trouble", () => {
  for (
    const pattern of ["{a,b}".repeat(40), "+(a|+(b))", "[z-a]", "a/".repeat(40), "{1..999}"]
  ) {
    throws(() => applies({ paths: [pattern] }, {}), RangeError, pattern);
  }
  const paths = ["a".repeat(30_000), "a".repeat(255), "a/".repeat(10_000)];
  equal(
    applies({ paths: ["*a".repeat(30) + "b", "+(a|aa)+(*a)b", "!(*a*a*)b"] }, { paths }),
    false,
  );
  equal(
    applies({ paths: ["*a*a*a*a*a*a*b", "*[a]*[a]*b", "**/a/".repeat(12) + "b"] }, { paths }),
    false,
  );
});

const joined = (names: string[]) =>
  fc.array(fc.constantFrom(...names), { minLength: 1, maxLength: 4 }).map((all) => all.join("/"));
const somePath = joined(["abc", "abd", ".abc", "c.go", "b"]);
const someGlob = joined([
  "abc",
  "ab?",
  "*",
  "**",
  "*.go",
  "a*c",
  "{b,abd}",
  "ab[cx]",
  "+(ab|c)",
  "a\\*",
  "*[^c]",
  "[[:lower:]]*[b-c]*",
]);

Deno.test("name by name gives what picomatch gives for the whole pattern", () =>
  fc.assert(
    fc.property(someGlob, somePath, (glob, path) => {
      const expected = picomatch(`r/${glob}/e*`, { dot: true })(`r/${path}/end`);
      return applies({ paths: [`r/${glob}/e*`] }, { paths: [`r/${path}/end`] }) === expected;
    }),
    { seed: 5, numRuns: 2000 },
  ));

Deno.test("a name fits what picomatch says that it fits, or its pattern is refused", async () => {
  const glob = fc.array(
    fc.constantFrom(
      ...[..."ab.*?-+@$^é", "[ab]", "[!a]", "[^.]", "[a-c]", "[[:alpha:]]", "{a,b}", "{,a}"],
      ...["{a,{b,.}}", "{a..c}", "{1..3}", "@(a|b)", "?(a)", "(a|bb)", "+(a|b)", "*(ab)"],
      ...["\\*", "\\?", "\\[", "\\{", "\\(", "\\,"],
    ),
    { minLength: 1, maxLength: 4 },
  ).map((all) => `x${all.join("")}`)
    // picomatch lets these signs through to its regular expression, where they mean more.
    .filter((text) => !/[\])}]\+(?!\()|\)\?(?!\()|\*\*|\..*\.\./.test(text));
  const name = fc.string({ unit: fc.constantFrom(..."aaabbb.2*?[{(,-+é"), maxLength: 3 });
  let matched = 0;
  await fc.assert(
    fc.property(glob, fc.array(name, { minLength: 20, maxLength: 20 }), (glob, names) => {
      const fits = picomatch(`r/${glob}`, { dot: true, posix: true });
      for (const path of names.map((name) => `r/x${name}`)) {
        const found = applies({ paths: [`r/${glob}`] }, { paths: [{ path, side: "local" }] });
        equal(found, fits(path), `${glob} against ${path}`);
        matched += Number(found);
      }
    }),
    { seed: 5, numRuns: 1500 },
  );
  ok(matched > 300);
});

Deno.test("the index of many paths loses no match", async () => {
  const lead = fc.constantFrom("", "/", "~/", "/root/");
  const led = (rest: fc.Arbitrary<string>) => fc.tuple(lead, rest).map((two) => two.join(""));
  const many = fc.uniqueArray(led(somePath), { minLength: 9, maxLength: 20 });
  const hosts = [{ name: "a", tags: [], username: "root" }];
  await fc.assert(
    fc.property(led(someGlob), many, fc.boolean(), (glob, paths, recursive) => {
      const uses = paths.map((path, at) => ({ path, recursive: recursive && at % 2 === 0 }));
      const rule = { paths: [glob], root: "/abc" };
      const place = { hosts, cwd: "/abc/b" };
      const oneByOne = paths.filter((_, at) => applies(rule, { ...place, paths: [uses[at]] }));
      deepEqual(matchRules([rule], { ...place, paths: uses })[0]?.matched ?? [], oneByOne);
    }),
    { seed: 5, numRuns: 500 },
  );
});

Deno.test("a path from ~ is matched below the homes that a service's account may have", () => {
  const rules = [{ paths: ["/var/lib/postgresql/**"] }, { paths: ["/srv/app/**"] }];
  const hosts = [{ name: "db", tags: [], username: "deploy" }];
  const matched = (as) =>
    matchRules(rules, { paths: ["~/d/x"], hosts, elevation: "sudo", as }).map(({ rule }) => rule);
  deepEqual(["postgres", "app", undefined].map(matched), [[rules[0]], [rules[1]], []]);
  rules.splice(0, 2, { paths: ["/**", "!/opt/**"] }, { paths: ["/**", "!~/d/**"] });
  deepEqual(matched("app"), [rules[0]]);
});

import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { fits } from "../../../lib/base/glob/path_set.ts";
import { wholeFolders } from "../../../lib/ops/changes/backups.ts";
import { differenceOf } from "../../../lib/ops/changes/writes/difference.ts";
import { render } from "../../../lib/ops/changes/writes/template.ts";
import { declarationOf } from "../../../lib/rules/operations.ts";
import { temporaryName } from "../../../lib/ssh/files/shared/names.ts";

const HOST = { name: "web1", vars: { port: "80", odd: "$& {{ port }}" } };

Deno.test("a template knows only plain names", () => {
  const kept = '\uFEFFlog "%{Host}i" {"a":{"b":1}} ${x}\r\n';
  equal(
    render(`${kept}{{port}} {{{ port }}} {{ odd }}`, "t", HOST),
    `${kept}80 {80} $& {{ port }}`,
  );
  for (const name of ["Port", "constructor"]) {
    throws(
      () => render(`\n{{ ${name} }}`, "t", HOST),
      /web1 has no variable \w+, which line 2 of t/,
    );
  }
  for (
    const tag of ["{{ port | int }}", "{{ a.b }}", "{{}}", "{% if port %}", "{%- for a in b %}"]
  ) {
    throws(() => render(tag, "t", HOST), /not a plain/);
  }
});

Deno.test("a sync refuses what it could not do safely", () => {
  const compare = (kind, listing, sync = {}) =>
    differenceOf(
      { from: "build", to: "/srv/app", ...sync },
      { mode: 0o755, entries: [{ path: "a", kind, mode: 0o644 }], excludes: () => false },
      listing,
    );
  throws(() => compare("dir", "81a4:0:0 ./a\n"), /is a file, where the source has a folder/);
  equal(compare("dir", "81a4:0:0 ./a\n", { delete: true }).before.length, 1);
  throws(() => compare("dir", "a1ff:0:0 ./a\n", { delete: true }), /is a symlink/);
  throws(() => compare("symlink", "41ed:0:0 ./a\n", { delete: true }), /is a folder/);
  throws(() => compare("file", "41c0:0:0 ./.ssh\n", { delete: true }), /would remove .*\.ssh/);
  throws(() => compare("file", "unlisted .\n", { delete: true }), /control character/);
  deepEqual(compare("file", "41c0:0:0 ./.ssh\n").after, []);
});

Deno.test("a synced folder is backed up whole when something else may write in it", () => {
  const whole = (exec, files = []) =>
    wholeFolders({ files, steps: [{ sync: { from: "a", to: "/srv/a/" } }, { exec }] }).has(
      "/srv/a",
    );
  deepEqual(
    [
      whole("systemctl reload app"),
      whole("chown app /srv/a"),
      whole("chown -R app /srv/a"),
      whole("mkdir /srv/a/tmp"),
      whole("./build", ["/srv/a"]),
    ],
    [false, false, true, true, true],
  );
});

Deno.test("the journal's pattern for what a change may leave fits a sync's staging folder", () => {
  for (const operation of ["change-apply", "change-resume"]) {
    ok(fits(temporaryName(), declarationOf(operation).temporary), operation);
  }
});

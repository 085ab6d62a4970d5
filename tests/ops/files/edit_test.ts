import { deepEqual, equal, match, ok, rejects } from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { diffFile } from "../../../lib/ops/files/compare.ts";
import { editFile } from "../../../lib/ops/files/edit.ts";
import { readFile } from "../../../lib/ops/files/read.ts";
import { writeFile } from "../../../lib/ops/files/write.ts";
import { editHost } from "../../../lib/ops/hosts/manage.ts";
import { faultOf } from "../../support/faults.ts";
import { startBusyBox, startFleet } from "../../support/fleet.ts";
import { startSshd } from "../../support/servers.ts";
import { eventually } from "../../support/temp.ts";

const RAISE = { path: "app.conf", old: "workers=2", new: "workers=8" };

for (const start of [startSshd, startBusyBox]) {
  Deno.test(`${start.name}: a failed validation puts the old file back`, async () => {
    await using fleet = await startFleet(1, start);
    const [web1] = fleet.hosts;
    const edit = (validate, more = {}) =>
      editFile({ vps: "web1", ...RAISE, validate, ...more }, fleet.context);
    Deno.chmodSync(web1.path("app.conf"), 0o640);

    const { details } = await faultOf(
      "validation_failed",
      edit("cat app.conf; grep -q workers=9 app.conf"),
    );
    deepEqual([details.restored, details.output], [true, "workers=8\n"]);
    deepEqual([web1.read("app.conf"), details.changed], ["workers=2\n", []]);
    equal(Deno.statSync(web1.path("app.conf")).mode & 0o777, 0o640);

    const created = { vps: "web1", path: "new.conf", content: "x", validate: "test ! -e new.conf" };
    await rejects(writeFile(created, fleet.context), { code: "validation_failed" });
    equal(web1.read("new.conf"), undefined);
    await rejects(edit("grep -c x app.conf | head -1"), { code: "invalid_argument" });

    const { replacements, changed, undoable } = await edit("grep -q workers=8 app.conf");
    deepEqual([replacements, undoable, web1.read("app.conf")], [1, true, "workers=8\n"]);
    match(changed[0].diff, /^-workers=2\n\+workers=8$/m);
  });
}

Deno.test("a failed validation that reloads says that the service may run the rejected file", async () => {
  await using fleet = await startFleet(1);
  const failure = (validate) =>
    faultOf("validation_failed", editFile({ vps: "web1", ...RAISE, validate }, fleet.context));
  mkdirSync(fleet.hosts[0].path("bin"));
  writeFileSync(fleet.hosts[0].path("bin/nginx"), "#!/bin/sh\n", { mode: 0o755 });
  const { message, suggestion } = await failure("bin/nginx -s reload && test -e healthy");
  match(message, /may still run the rejected file/);
  match(suggestion, /repeat that reload/);
  match((await failure("test -e healthy")).message, /is as it was$/);
});

Deno.test("a validation that is cut off leaves the old file", async () => {
  await using fleet = await startFleet(1);
  const [web1] = fleet.hosts;
  web1.write("hold-check");
  const stop = new AbortController();
  const input = { vps: "web1", ...RAISE, validate: "./mark check" };
  const cancelled = faultOf(
    "interrupted",
    editFile(input, { ...fleet.context, signal: stop.signal }),
  );
  await eventually(() => equal(web1.read("steps"), "check\n"));
  stop.abort();
  await cancelled;
  await eventually(() => equal(web1.read("app.conf"), "workers=2\n"));
});

Deno.test("a fleet is previewed, edited and compared, host by host", async () => {
  await using fleet = await startFleet(4);
  const { cli, hosts, context } = fleet;
  hosts[2].write("app.conf", "workers = 2\n");
  hosts[3].remove("app.conf");
  const args = [
    "file",
    "edit",
    "--tags",
    "web",
    "app.conf",
    "--old",
    RAISE.old,
    "--new",
    RAISE.new,
  ];

  const preview = await editFile({ tags: ["web"], ...RAISE, preview: true }, context);
  match(preview.results[0].diff, /^\+workers=8$/m);
  equal(hosts[0].read("app.conf"), "workers=2\n");

  const { results } = (await cli.fails("partial_failure", args)).json;
  deepEqual(results.map((row) => row.error_code), [
    undefined,
    undefined,
    "no_match",
    "file_not_found",
  ]);
  deepEqual(results[2].nearest, [{ line: 1, text: "workers = 2" }]);

  const { identical, groups } = await cli.ok(["file", "diff", "--tags", "web", "app.conf"]);
  deepEqual([identical, ...groups.map((it) => `${it.hosts} ${it.size}`)], [
    false,
    "web1,web2 10",
    "web3 12",
    "web4 null",
  ]);
  match(groups[1].diff, /^-workers=8\n\+workers = 2$/m);
  ok((await diffFile({ hosts: ["web1", "web2"], path: "app.conf" }, context)).identical);
  await rejects(diffFile({ all: true, path: "nowhere" }, context), { code: "file_not_found" });

  const read = (await cli.fails("partial_failure", ["file", "read", "--all", "app.conf"])).json;
  deepEqual(read.results.map((row) => row.content?.length), [10, 10, 12, undefined]);
});

Deno.test("on a protected host a preview is a read, and an edit waits for approval", async () => {
  await using fleet = await startFleet(1);
  await editHost({ name: "web1", tag: ["prod"] }, fleet.context);
  const edit = (more) => editFile({ vps: "web1", ...RAISE, ...more }, fleet.context);
  equal((await edit({ preview: true, validate: "./mark check" })).event, "file-preview");
  await rejects(edit({}), { code: "approval_required" });
  deepEqual([fleet.hosts[0].read("app.conf"), fleet.hosts[0].read("steps")], [
    "workers=2\n",
    undefined,
  ]);
});

Deno.test("reading, editing and writing back keeps a secret, and never shows it", async () => {
  await using fleet = await startFleet(1);
  const { hosts: [web1], context } = fleet;
  const file = { vps: "web1", path: "app.conf" };
  web1.write("app.conf", "a=1\nDB_PASSWORD=hunter2$&x\nb=2\n");
  const shown = [];
  const seen = async (call) => shown[shown.push(await call) - 1];

  const { content, sha256, redacted } = await seen(readFile(file, context));
  const [mask] = content.match(/\[redacted:\w+\]/);
  equal(redacted, 1);
  for (const part of [{ offset: 17 }, { max_bytes: 20 }, { lines: "2" }]) {
    ok((await seen(readFile({ ...file, ...part }, context))).content.includes(mask));
  }
  const changed = { ...file, content: content.replace("a=1", "a=3"), if_match: sha256 };
  await seen(writeFile({ ...changed, preview: true }, context));
  await seen(writeFile(changed, context));
  await seen(
    editFile({ ...file, old: `DB_PASSWORD=${mask}\nb=2`, new: `X=${mask}\nb=4` }, context),
  );
  equal(web1.read("app.conf"), "a=3\nX=hunter2$&x\nb=4\n");
  ok(!/hunt|er2/.test(JSON.stringify(shown)));

  await rejects(writeFile({ ...file, path: "copy", content }, context), {
    code: "invalid_argument",
  });
  await rejects(editFile({ ...file, old: "b=4", new: "[redacted:000000000000]" }, context), {
    code: "invalid_argument",
  });
});

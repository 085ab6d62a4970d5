import { deepEqual, doesNotMatch, equal, match, ok } from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import * as ssh from "../../../mod.ts";
import { assertFits } from "../../support/cli.ts";
import { faultOf } from "../../support/faults.ts";
import { startFleet } from "../../support/fleet.ts";
import { writePolicy } from "../../support/operator.ts";
import { snapshot, startUndoHost } from "../../support/undo.ts";

const kinds = ({ changed }) =>
  changed.map(({ path, kind }) => `${kind} ${path.split("/home/")[1]}`);

Deno.test("a command's writes are shown and undone", async (t) => {
  await using host = await startUndoHost();
  const { run, undo, path, read, write, context } = host;
  const sessions = () => readdirSync(path(".ssh-cli-state/undo")).length;

  await t.step("a read keeps nothing on the host, and has nothing to undo", async () => {
    const result = await run("cat app.conf");
    deepEqual([result.changed, result.undoable], [undefined, undefined]);
    ok(!existsSync(path(".ssh-cli-state")));
    await faultOf("not_undoable", undo(result));
  });

  await t.step("an edit has its diff, a private backup, and is undone once", async () => {
    const result = await run("sed -i s/2/8/ app.conf");
    deepEqual([kinds(result), result.undoable], [["modified app.conf"], true]);
    match(result.changed[0].diff, /\n-workers=2\n\+workers=8\n$/);
    equal(statSync(path(".ssh-cli-state")).mode & 0o777, 0o700);
    const undone = await undo(result);
    assertFits(JSON.parse(JSON.stringify(undone)), "undo");
    match(undone.note, /service/);
    deepEqual([undone.results[0].state, read("app.conf")], ["undone", "workers=2\n"]);
    write("app.conf", "workers=8\n");
    deepEqual([(await undo(result)).results[0].state, read("app.conf")], [
      "already_undone",
      "workers=8\n",
    ]);
  });

  await t.step("a folder's entries have their modes, and an undo counts them all", async () => {
    mkdirSync(path("many"));
    for (let at = 10; at < 70; at++) {
      write(`many/f ${at}`, "\0");
      chmodSync(path(`many/f ${at}`), 0o640);
    }
    const result = await run("find many -type f -exec chmod 4754 {} +");
    for (const { diff } of result.changed) {
      match(diff, /^old mode -rw-r----- (\d+:\d+)\nnew mode -rwsr-xr-- \1\n$/);
    }
    const [{ restored, restored_omitted }] = (await undo(result, { partial: true })).results;
    deepEqual([restored.length, restored_omitted], [50, 10]);
  });

  await t.step("a command that changes nothing leaves no backup", async () => {
    const before = sessions();
    const result = await run("sed -i s/absent/x/ app.conf");
    deepEqual([result.changed, result.undoable, sessions()], [[], true, before]);
    equal((await undo(result)).results[0].state, "nothing_changed");
  });

  await t.step("later work is a conflict, and then nothing is touched", async () => {
    const result = await run("mkdir -p new/sub && echo a >new/sub/a && echo b >>app.conf");
    for (const name of ["new/sub/later", "new/later", "new/sub/a"]) {
      const old = read(name);
      write(name, "later\n");
      const before = [snapshot(path("new")), read("app.conf")];
      const { ok, results: [row] } = await undo(result);
      deepEqual([ok, row.state, row.error_code, row.conflicts], [false, "conflict", "conflict", [
        path(name),
      ]]);
      deepEqual([snapshot(path("new")), read("app.conf")], before);
      old ? write(name, old) : host.remove(name);
    }
    ok((await undo(result)).ok);
    ok(!existsSync(path("new")));
  });

  await t.step("later work beside the changed files is left alone", async () => {
    mkdirSync(path("site"));
    write("site/a", "a");
    const result = await run("chmod -R go-rwx site/a && cp -r site/. site2 && rm -r site/a");
    write("site/later", "later");
    ok((await undo(result)).ok);
    deepEqual([read("site/a"), read("site/later"), existsSync(path("site2"))], [
      "a",
      "later",
      false,
    ]);
  });

  await t.step("steps, a failure halfway and a timeout are covered", async () => {
    const result = await run("echo 1 >one; false", {
      step: ["echo 2 >two; sleep 60"],
      timeout: 3000,
    });
    deepEqual([result.outcome, result.undoable], ["timed_out", true]);
    deepEqual(kinds(result), ["created one", "created two"]);
    ok((await undo(result)).ok);
    deepEqual([read("one"), read("two")], [undefined, undefined]);
  });

  await t.step("an interrupted command is sealed too", async () => {
    const stop = new AbortController();
    const input = { vps: "web1", command: "echo 1 >one; echo go; sleep 60" };
    const result = await ssh.exec({ ...input, on_output: () => stop.abort() }, {
      ...context,
      signal: stop.signal,
    });
    deepEqual([result.outcome, result.undoable], ["cancelled", true]);
    ok((await undo(result)).ok);
    equal(read("one"), undefined);
  });

  await t.step("names that are made at run time, and writes through symlinks", async () => {
    mkdirSync(path("etc"));
    write("etc/real", "old\n");
    symlinkSync("real", path("etc/link"));
    symlinkSync("nowhere", path("etc/dangling"));
    const before = snapshot(path("etc"));
    const result = await run(
      "cd etc && cp real real.$(date +%s) && echo x >>link && echo y >dangling && rm link",
    );
    equal(result.undoable, true, result.undoable_reason);
    match(kinds(result).join(), /created etc\/nowhere/);
    ok((await undo(result)).ok);
    deepEqual(snapshot(path("etc")), before);
  });

  await t.step("a command that may write more is undone only in part, when asked", async () => {
    const result = await run("echo 1 >one; ./mark ran");
    deepEqual([kinds(result), result.undoable], [["created one"], false]);
    match((await faultOf("not_undoable", undo(result))).suggestion, /--partial/);
    ok((await undo(result, { partial: true })).ok);
    deepEqual([read("one"), read("steps")], [undefined, "ran\n"]);
  });

  await t.step("a large file is not backed up, and the command runs", async () => {
    write("big");
    Deno.truncateSync(path("big"), 100 * 2 ** 20);
    const result = await run("rm big");
    deepEqual([result.exit_code, result.undoable, existsSync(path("big"))], [0, false, false]);
    match(result.undoable_reason, /larger than 64 MiB/);
  });

  await t.step("old backups are pruned", async () => {
    const old = await run("echo 1 >one");
    const dir = path(".ssh-cli-state/undo");
    for (const name of readdirSync(dir)) utimesSync(`${dir}/${name}`, 1e9, 1e9);
    await run("echo 2 >two");
    equal(sessions(), 1);
    equal((await undo(old)).results[0].error_code, "not_undoable");
  });

  await t.step("a diff is masked, and absent where the file may not be read", async () => {
    write("db.conf", "password = correct-horse-9\n");
    const masked = await run("echo port=1 >>db.conf");
    match(masked.changed[0].diff, /password = \[redacted:.*\n\+port=1/);
    mkdirSync(`${host.cli.store}/rules`);
    Deno.writeTextFileSync(
      `${host.cli.store}/rules/a.md`,
      "---\npaths: [db.conf]\nops: [read]\neffect: deny\n---\nNo.\n",
    );
    const withheld = await run("echo port=2 >>db.conf");
    deepEqual(withheld.changed, [{ path: path("db.conf"), kind: "modified" }]);
    doesNotMatch(JSON.stringify(ssh.showAudit(masked, context)), /correct-horse/);
  });

  await t.step("an undo passes a halt, and not a rule", async () => {
    const result = await run("echo 3 >three");
    await ssh.halt({ reason: "trouble" }, context);
    await writePolicy(host.cli, '[[rules]]\nverdict = "deny"\noperations = ["undo"]\n');
    await faultOf("policy_denied", undo(result));
    await writePolicy(host.cli, '[[rules]]\nverdict = "allow"\nclass = "write"\n');
    ok((await undo(result)).ok);
  });
});

Deno.test("a fleet's call is shown, reported and undone host by host", async () => {
  await using fleet = await startFleet(2);
  const { cli, hosts, context } = fleet;
  const edit = {
    tags: ["web"],
    command: "sed -i s/2/8/ app.conf; echo done",
    idempotency_key: "k",
  };
  const { call_id } = await ssh.exec(edit, context);
  const repeat = await ssh.exec(edit, context);
  deepEqual([repeat.call_id, repeat.results[0].undoable], [call_id, true]);

  const shown = await cli.ok(["audit", "show", call_id]);
  deepEqual([shown.undo, shown.results[1].stdout], [`ssh-cli undo ${call_id}`, "done\n"]);
  match(shown.results[0].changed[0].diff, /\+workers=8/);
  const { stdout: page } = await cli.run(["report", "--output-format", "text"]);
  match(page, new RegExp(`\\+workers=8\\n[^]*ssh-cli undo ${call_id}`));

  await cli.ok(["undo", ` ${call_id.toUpperCase()}`, "--hosts", "web2"]);
  deepEqual(hosts.map((host) => host.read("app.conf")), ["workers=8\n", "workers=2\n"]);
  hosts[0].write("app.conf", "later\n");
  await cli.fails("conflict", ["undo", call_id, "--hosts", "web1"]);
  await faultOf("invalid_argument", ssh.undo({ call_id, hosts: ["db1"] }, context));
  const [{ writes: [write] }] = (await ssh.report({}, context)).changes;
  deepEqual([write.call_id, write.undone], [call_id, ["web2"]]);
});

Deno.test("a change whose records have no room is not sent", async () => {
  await using host = await startUndoHost();
  await Deno.mkdir(`${host.cli.store}/journal`, { recursive: true });
  await Deno.writeTextFile(`${host.cli.store}/journal/details`, "in the way");
  const { details } = await faultOf("cannot_write", host.run("echo a >new"));
  deepEqual([details.dispatched, host.read("new")], [false, undefined]);
});

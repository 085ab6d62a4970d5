import { deepEqual, doesNotMatch, equal, match, notEqual, ok } from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { sha256 } from "../../lib/base/bytes.ts";
import { planOf } from "../../lib/gate/dry_run.ts";
import { showRequest } from "../../lib/ops/approvals/requests.ts";
import { changeApply, changeRollback } from "../../lib/ops/changes/operations.ts";
import { exec } from "../../lib/ops/exec/exec.ts";
import { editFile } from "../../lib/ops/files/edit.ts";
import { scpUpload, sftpUpload } from "../../lib/ops/files/transfer/copy.ts";
import { writeFile } from "../../lib/ops/files/write.ts";
import { editHost } from "../../lib/ops/hosts/manage.ts";
import { undo } from "../../lib/ops/undo/undo.ts";
import { faultOf } from "../support/faults.ts";
import { CHANGE, startFleet, states } from "../support/fleet.ts";
import { requestOf } from "../support/gate.ts";
import { readJournal } from "../support/journal.ts";
import { enrol, writePolicy } from "../support/operator.ts";

const PROTECTED = 'protected_tags = ["web"]\n';
const EDIT = { path: "app.conf", old: "workers=2", new: "workers=8" };

/** Real servers, on which every change needs the approval of `oncall`. */
async function startProtected(size) {
  const fleet = await startFleet(size);
  for (const { name } of fleet.hosts) {
    await editHost({ name, vars: { site: name } }, fleet.context);
  }
  await writePolicy(fleet.cli, PROTECTED);
  return {
    ...fleet,
    oncall: await enrol(fleet.cli),
    async ask(call) {
      const id = await requestOf(call);
      return { id, text: showRequest({ id }, fleet.context).payload };
    },
    local(name, text) {
      writeFileSync(`${fleet.cli.cwd}/${name}`, text);
      return `${fleet.cli.cwd}/${name}`;
    },
    operations: () =>
      readJournal({}, fleet.context).filter(({ kind }) => kind === "call")
        .map(({ operation }) => operation),
  };
}

Deno.test("a fleet's edit shows folded diffs, and skips the host whose file changed since", async () => {
  await using fleet = await startProtected(3);
  const { hosts, context } = fleet;
  hosts[2].write("app.conf", "db_password=hunter2hunter2\nworkers=2\n");
  const edit = () => editFile({ ...EDIT, tags: ["web"] }, context);
  equal(
    (await planOf((context) => editFile({ ...EDIT, all: true }, context), context)).verdict,
    "approve",
  );
  deepEqual(fleet.operations(), []);

  const { id, text } = await fleet.ask(edit());
  match(text, /on web1, web2\n@ -1,1 \+1,1\n- workers=2\n\+ workers=8\n/);
  match(text, /on web3\n@.*\n\| db_password=\[masked 1\]\n- workers=2\n/);
  match(text, /^Can it be undone\? Yes$/m);
  doesNotMatch(readFileSync(`${fleet.cli.store}/approvals/${id}.json`, "utf8"), /hunter2/);
  equal(await requestOf(edit()), id);
  deepEqual(fleet.operations(), ["file-read"]);

  await fleet.oncall.approve(id);
  hosts[1].write("app.conf", "workers=2\nlater=1\n");
  const { results } = await edit();
  deepEqual(results.map(({ error_code }) => error_code), [undefined, "conflict", undefined]);
  deepEqual([0, 1].map((at) => hosts[at].read("app.conf")), [
    "workers=8\n",
    "workers=2\nlater=1\n",
  ]);
});

Deno.test("a write that cannot work asks nobody, and one that is denied dials nothing", async () => {
  await using fleet = await startProtected(1);
  const { context } = fleet;
  const write = (if_match) =>
    writeFile({ vps: "web1", path: "app.conf", content: "a\n", if_match }, context);
  await faultOf("conflict", write("0".repeat(64)));
  const { id, text } = await fleet.ask(write(await sha256("workers=2\n")));
  match(text, /^- workers=2\n\+ a$/m);
  await fleet.oncall.approve(id);
  await write(await sha256("workers=2\n"));

  const before = fleet.operations();
  await writePolicy(fleet.cli, '[[rules]]\nverdict = "deny"\nclass = "write"');
  await faultOf("policy_denied", write(await sha256("a\n")));
  deepEqual(fleet.operations(), before);
});

Deno.test("without a diff the text says why, and shows the new content", async () => {
  await using fleet = await startProtected(1);
  const { context } = fleet;
  const upload = (remote, text) =>
    scpUpload({ vps: "web1", local: fleet.local("f", text), remote }, context);
  const secret = await fleet.ask(upload(".pgpass", "swordfish\n"));
  match(secret.text, /^\+ \[masked 1\]$/m);

  await writePolicy(
    fleet.cli,
    `${PROTECTED}[[rules]]\nverdict = "deny"\noperations = ["file-read"]`,
  );
  const forbidden = await fleet.ask(upload("app.conf", "workers=9\n"));
  match(
    forbidden.text,
    /! No diff could be had for 1 file\.[^]*policy does not let[^]*^\+ workers=9$/m,
  );
  doesNotMatch(forbidden.text, /workers=2/);
  deepEqual(fleet.operations(), []);
  await fleet.oncall.approve(forbidden.id);
  await upload("app.conf", "workers=9\n");

  await writePolicy(fleet.cli, PROTECTED);
  await fleet.hosts[0][Symbol.asyncDispose]();
  const down = await fleet.ask(editFile({ ...EDIT, vps: "web1" }, context));
  match(down.text, /could not be read[^]*^- workers=2\n\+ workers=8$/m);
});

Deno.test("an upload is bound to the file that it replaces, up to the moment of replacing", async () => {
  await using fleet = await startProtected(1);
  const { hosts: [host], context, oncall } = fleet;
  const input = { vps: "web1", local: fleet.local("app.conf", "workers=8\n"), remote: host.home };
  const first = await fleet.ask(scpUpload(input, context));
  ok(first.text.includes("- workers=2\n+ workers=8"));
  await oncall.approve(first.id);
  host.write("app.conf", "workers=3\n");
  await faultOf("conflict", scpUpload(input, context));

  const second = await fleet.ask(scpUpload(input, context));
  ok(second.text.includes("- workers=3\n+ workers=8"));
  await oncall.approve(second.id);
  const progress = ({ done }) => done > 0 && host.write("app.conf", "workers=4\n");
  await faultOf("conflict", scpUpload(input, { ...context, progress }));
  equal(host.read("app.conf"), "workers=4\n");
  deepEqual(readdirSync(host.home).filter((name) => /^\.ssh-cli(?!-state)/.test(name)), []);

  mkdirSync(`${fleet.cli.cwd}/tree`);
  fleet.local("tree/app.conf", "workers=4\n");
  fleet.local("tree/new.conf", "fresh\n");
  const tree = { vps: "web1", local: `${fleet.cli.cwd}/tree`, remote: "~", recursive: true };
  const third = await fleet.ask(sftpUpload(tree, context));
  match(third.text, /File 1 of 1: created[^]*\+ fresh[^]*stay as they are\n {2}~\/app\.conf/);
  await oncall.approve(third.id);
  await sftpUpload(tree, context);
  equal(host.read("new.conf"), "fresh\n");
});

Deno.test("a request whose stored diff or steps were edited lets nothing through", async () => {
  await using fleet = await startProtected(1);
  const { context } = fleet;
  const signForged = async (id, forge) => {
    const path = `${fleet.cli.store}/approvals/${id}.json`;
    const record = JSON.parse(readFileSync(path, "utf8"));
    forge(record.state.outline);
    writeFileSync(path, JSON.stringify(record));
    await fleet.oncall.approve(id);
  };
  const edit = () => editFile({ ...EDIT, vps: "web1" }, context);
  for (
    const forge of [({ files }) => files[0].lines[2] = "+workers=3", ({ files }) => files.pop()]
  ) {
    await signForged(await requestOf(edit()), forge);
    await faultOf("conflict", edit());
  }
  const remove = () => exec({ vps: "web1", command: "rm app.conf" }, context);
  const id = await requestOf(remove());
  await signForged(id, ({ steps }) => steps[0].text = "uptime");
  notEqual(await requestOf(remove()), id);
  equal(fleet.hosts[0].read("app.conf"), "workers=2\n");
});

Deno.test("a change shows every step and diff, and asks again for a file that changed", async () => {
  await using fleet = await startProtected(2);
  const { hosts, context, oncall } = fleet;
  const from = fleet.local("site.conf", "name={{ site }}\n");
  const steps = [
    { edit: { ...EDIT, path: "~/app.conf" } },
    { upload: { from, to: "~/site.conf", template: true } },
    { exec: "./mark reload" },
  ];
  const apply = () => changeApply({ file: { ...CHANGE, steps } }, context);
  const { id, text } = await fleet.ask(apply());
  match(
    text,
    /\| Raise the worker count[^]*Edit ~\/app[^]*Upload[^]*mark reload[^]*mark verify[^]*mark undo/,
  );
  match(text, /on web1, web2\n.*\n- workers=2\n\+ workers=8[^]*\+ name=web1[^]*\+ name=web2/);
  match(text, /^Can it be undone\? In part$/m);
  const reloads = { ...CHANGE, steps: [steps[0], { exec: "systemctl reload app" }] };
  match((await fleet.ask(changeApply({ file: reloads }, context))).text, /undone\? Yes$/m);
  await oncall.approve(id);
  hosts[1].write("app.conf", "# tuned\nworkers=2\n");
  const stopped = await apply();
  deepEqual([states(stopped), stopped.results[1].error_code], ["verified pending", "conflict"]);

  const again = await fleet.ask(apply());
  match(again.text, /\| # tuned/);
  await oncall.approve(again.id);
  equal(states(await apply()), "verified verified");
  equal(
    states(await changeRollback({ change_id: stopped.change_id }, context)),
    "rolled_back rolled_back",
  );
});

Deno.test("what a tree's delete removes is listed, and nothing else goes under that signature", async () => {
  await using fleet = await startProtected(1);
  const { hosts: [host], context, oncall } = fleet;
  mkdirSync(`${fleet.cli.cwd}/site`);
  fleet.local("site/index.html", "new\n");
  const tree = { delete: true, exclude: ["*.log"] };
  const local = `${fleet.cli.cwd}/site`;
  const steps = [
    { sync: { ...tree, from: local, to: "~/site" } },
    { link: { path: "~/current", target: "site" } },
  ];
  const change = { ...CHANGE, files: undefined, steps, verify: "test -s ~/current/index.html" };
  for (
    const copy of [
      () => sftpUpload({ ...tree, vps: "web1", local, remote: "~/site", recursive: true }, context),
      () => changeApply({ file: change }, context),
    ]
  ) {
    mkdirSync(host.path("site/old"), { recursive: true });
    for (const name of ["index.html", "old/a\u202e.txt", "kept.log"]) {
      host.write(`site/${name}`, "x\n");
    }
    const first = await fleet.ask(copy());
    match(first.text, /^ {2}1 file removed$/m);
    ok(first.text.includes("Removed: 1 file\n  from ~/site\n  on web1\n- old/a\\u{202e}.txt\n\n"));
    doesNotMatch(first.text, /^!/m);
    await oncall.approve(first.id);
    host.write("site/upload.jpg", "precious");
    await copy().catch(() => {});
    equal(host.read("site/upload.jpg"), "precious");

    const second = await fleet.ask(copy());
    match(second.text, /^- upload\.jpg$/m);
    await oncall.approve(second.id);
    await copy();
    deepEqual(readdirSync(host.path("site")).sort(), ["index.html", "kept.log"]);
  }
});

Deno.test("the list of requests shows a validated edit by its file, and then its check", async () => {
  await using fleet = await startProtected(1);
  await fleet.ask(editFile({ ...EDIT, vps: "web1", validate: "./check" }, fleet.context));
  const { stdout } = await fleet.cli.run(["approvals", "list", "--output-format", "text"]);
  match(stdout, /file-edit +web1 +\w+ ~\/app\.conf; \.\/check/);
});

Deno.test("an undo shows each change once, in reverse", async () => {
  await using fleet = await startProtected(1);
  const { hosts, context } = fleet;
  hosts[0].write("app.conf", "-- keep\nworkers=2\npassword=hunter2hunter2\n");
  hosts[0].write("bare", "b");
  hosts[0].write("binary", "\0");
  const command =
    "sed -i s/=2$/=8/ app.conf; chmod 600 app.conf; echo >new; echo c >>bare; echo >>binary";
  const edit = () => exec({ vps: "web1", command }, context);
  await fleet.oncall.approve((await fleet.ask(edit())).id);
  const { call_id } = await edit();
  const { text } = await fleet.ask(undo({ call_id }, context));
  match(text, /Undo the exec of .*\n\| sed -i/);
  match(
    text,
    /^- mode -rw------- .*\n\+ mode -rw-r.*\n@ -1,3 \+1,3\n\| -- keep\n- workers=8\n\+ workers=2\n/m,
  );
  match(text, /5 steps[^]*NOT SHOWN in full: the old content of 1 path[^]*Put back [^]*Remove /);
  match(text, /^- bc\n\+ b\n@ no line break/m);
  doesNotMatch(text, /hunter2|it then reads/);
});

import { shallowPaths } from "../../../lib/ops/changes/backups.ts";
import { deepEqual, equal, ok, throws } from "node:assert/strict";
import { MIB, utf8 } from "../../../lib/base/bytes.ts";
import { type ChangeFile, checkContract, risksLockout } from "../../../lib/ops/changes/contract.ts";
import { planWaves } from "../../../lib/ops/changes/waves.ts";
import { judgeCapacity, type Level, type Measurement } from "../../../lib/ops/health/capacity.ts";
import { parseProbe } from "../../../lib/ops/health/probe.ts";
import { trimPiece } from "../../../lib/ops/jobs/piece.ts";
import { changeFile } from "../../../schemas/change_file.ts";
import { fc } from "../../support/deps.ts";

const upload = (to: string) => ({ upload: { from: "app.conf", to } });
const SOUND: ChangeFile = {
  intent: "Raise the worker count",
  hosts: { tags: ["web"] },
  files: ["/etc/app/app.conf"],
  steps: [upload("/etc/app/app.conf"), { exec: "systemctl reload app" }],
  verify: "curl -fsS http://localhost:8080/health",
  rollback: ["systemctl reload app"],
};
const link = { link: { path: "/srv/current", target: "two" } };
const running = (exec: string) => ({ steps: [{ exec }] });

Deno.test("the contract check names what is missing", () => {
  const table: [Partial<ChangeFile>, string][] = [
    [{}, ""],
    [{ verify: undefined }, "validation-gate-missing"],
    [{ verify: "curl -f x | head -1" }, "validation-gate-missing"],
    [{ verify: " " }, "validation-gate-missing"],
    [{ files: undefined }, ""],
    [{ files: undefined, ...running("rm /etc/a") }, "declared-files-missing undeclared-path"],
    [{ steps: [link, upload("/srv/current/a")] }, "undeclared-path"],
    [{ steps: [upload("/srv/two/a"), link] }, ""],
    [{ steps: [{ sync: { from: "a", to: "/srv/a" } }, { exec: "rm /srv/a/b" }] }, ""],
    [{ rollback: undefined }, "rollback-missing"],
    [{ rollback: [] }, ""],
    [{ rollback: undefined, steps: [upload("/etc/app/app.conf")] }, ""],
    [{ files: [], ...running("systemctl restart app") }, ""],
    [{ files: [], rollback: [], ...running("systemctl restart app") }, "rollback-missing"],
    [{ steps: [upload("/etc/app//app.conf")] }, ""],
    [{ steps: [upload("/tmp/app.conf")] }, ""],
    [running("sed -i s/2/8/ /etc/app/app.conf"), ""],
    [running("cp /etc/app/new.conf /etc/app/app.conf"), ""],
    [running("mv /tmp/new.conf /etc/app/app.conf"), "(undeclared-path)"],
    [running("ln -sfn /srv/two /etc/app/app.conf"), ""],
    [running("cp /tmp/app.conf /etc/app/"), ""],
    [running("cp /tmp/other.conf /etc/app/"), "undeclared-path"],
    [running("mkdir -p /etc/app"), "undeclared-path"],
    [running("cd /etc/app && echo x >> app.conf"), ""],
    [running("cat /etc/motd > /dev/null"), ""],
    [running("echo x | tee /etc/motd"), "undeclared-path"],
    [running("rm /etc/app/other.conf"), "undeclared-path"],
    [running("sed -i s/2/8/ /etc/app/*.conf"), "undeclared-path"],
    [{ files: ["/etc/*.conf"], ...running("sed -i 1d /etc/*.conf") }, "declared-files-missing"],
    [{ files: ["/etc/{a,b}"], ...running("./edit") }, "declared-files-missing"],
    [{ files: ["/srv/what?"], steps: [upload("/srv/what?")] }, ""],
    [{ files: ["/srv/app"], ...running("rm -r /srv/app") }, ""],
    [{ files: ["/srv/app"], ...running("chown -R app /srv") }, "undeclared-path"],
    [{ files: ["~/a"], ...running("echo x > a; echo y > $HOME/a") }, ""],
    [{ files: ["/srv/app/"], ...running("tar -xf a.tar -C /srv/app") }, ""],
    [
      { files: ["/srv/app"], ...running("touch /srv/app/maybe_a_link/a") },
      "undeclared-path",
    ],
    [running("echo x > /tmp/scratch"), "(undeclared-path)"],
  ];
  const codes = (fields: Partial<ChangeFile>) =>
    checkContract({ ...SOUND, ...fields })
      .map(({ code, blocking }) => blocking ? code : `(${code})`).join(" ");
  deepEqual(
    table.filter(([fields, expected]) => codes(fields) !== expected).map(([fields]) =>
      `${JSON.stringify(fields)}: ${codes(fields)}`
    ),
    [],
  );
});

Deno.test("what a folder holds is backed up unless the steps stay outside it", () => {
  const table: [string, boolean][] = [
    ["mkdir -p /srv/a && chown app /srv/a", true],
    ["ln -sfn v2 /srv/a", true],
    ["ln -s /etc/b /srv/a", false],
    ["chmod -R go= /srv/a", false],
    ["mkdir -p /srv/a; cp b /srv/a", false],
    ["./deploy", false],
  ];
  for (const [exec, expected] of table) {
    equal(shallowPaths({ ...SOUND, ...running(exec) }).has("/srv/a"), expected, exec);
  }
});

Deno.test("changes to SSH, the firewall, the network or sudo risk a lock-out", () => {
  const table: [Partial<ChangeFile>, boolean][] = [
    [{}, false],
    [{ files: ["/etc/ssh/sshd_config"] }, true],
    [{ files: ["/etc/sudoers.d/deploy"] }, true],
    [{ files: ["~/.ssh/authorized_keys"] }, true],
    [running("ufw deny 80"), true],
    [running("cat /etc/ssh/sshd_config"), false],
  ];
  for (const [fields, expected] of table) {
    equal(risksLockout({ ...SOUND, ...fields }), expected, JSON.stringify(fields));
  }
});

Deno.test("a declared path names one file or folder, and cannot climb", () => {
  const fits = (path: string) => changeFile.safeParse({ ...SOUND, files: [path] }).success;
  for (const path of ["/a", "~/a b", "/a/.b", "/a/..b", "/a//b", "/a/"]) ok(fits(path), path);
  for (const path of ["", "a", "/", "~", "~x/a", "~/", "/a/../b", "/a/.", "/a\nb", "/a\0"]) {
    ok(!fits(path), path);
  }
});

Deno.test("waves begin with one canary, and hold every host once, in order", async () => {
  deepEqual(planWaves([]), []);
  deepEqual(planWaves([1, 2, 3, 4, 5, 6, 7]), [[1], [2, 3, 4, 5, 6], [7]]);
  throws(() => planWaves([1], 0), RangeError);
  const fleets = fc.array(fc.nat(), { minLength: 1 });
  await fc.assert(
    fc.property(fleets, fc.integer({ min: 1, max: 9 }), (hosts, size) => {
      const [canary, ...rest] = planWaves(hosts, size);
      deepEqual([canary, rest.flat()], [hosts.slice(0, 1), hosts.slice(1)]);
      ok(rest.every(({ length }, at) => at === rest.length - 1 ? length <= size : length === size));
    }),
    { seed: 1 },
  );
});

Deno.test("capacity stops work only when little is left", () => {
  const table: [Measurement["resource"], number, number | undefined, Level][] = [
    ["memory", 84.9, 100 * MIB, "ok"],
    ["memory", 85, 100 * MIB, "warn"],
    ["memory", 96, 300 * MIB, "pause"],
    ["memory", 99, 20 * MIB, "block"],
    ["memory", 99, 4000 * MIB, "warn"],
    ["disk", 95, 1023 * MIB, "pause"],
    ["disk", 95, 1024 * MIB, "warn"],
    ["disk", 99, 500 * MIB, "pause"],
    ["disk", 100, 0, "block"],
    ["inodes", 96, 5000, "pause"],
    ["inodes", 100, 0, "block"],
    ["load", 1.9, undefined, "ok"],
    ["load", 2, undefined, "warn"],
    ["load", 25, undefined, "pause"],
    ["load", 50, undefined, "block"],
  ];
  for (const [resource, used, free, level] of table) {
    const both = judgeCapacity([{ resource, used, free }, { resource: "load", used: 0 }]);
    equal(both.level, level, `${resource} ${used}`);
  }
  deepEqual(judgeCapacity([]), { level: "ok", checks: [] });
});

Deno.test("the probe leaves out read-only images, repeats and what has no inodes", () => {
  const text = `/proc/meminfo:MemTotal:        1000 kB
/proc/meminfo:MemFree:          100 kB
/proc/meminfo:MemAvailable:     250 kB
/proc/stat:cpu0 1 2
/proc/stat:cpu1 1 2
/proc/loadavg:9.00 3.00 1.00 1/200 99
/proc/mounts:/dev/root / squashfs ro,relatime 0 0
disk
Filesystem 1024-blocks Used Available Capacity Mounted on
/dev/root 100 100 0 100% /
/dev/sdb 1000 900 -5 101% /my disk
/dev/sdb 1000 900 -5 101% /my disk
inodes
Filesystem Inodes IUsed IFree IUse% Mounted on
/dev/sdb 0 0 0 - /my disk
tmpfs 0 0 0 0% /tmp
`;
  deepEqual(parseProbe(text), [
    { resource: "memory", used: 75, free: 256_000 },
    { resource: "disk", mount: "/my disk", used: 100, free: 0 },
    { resource: "load", used: 1.5 },
  ]);
  deepEqual(parseProbe("disk\ninodes\n"), []);
});

Deno.test("pieces of a log never split a character, and add up to all of it", async () => {
  const logs = fc.array(fc.constantFrom("a", "\n", "é", "€", "😀")).map((chars) => chars.join(""));
  const counts = fc.option(fc.integer({ min: 1, max: 3 }), { nil: undefined });
  const strict = new TextDecoder("utf-8", { fatal: true });
  await fc.assert(
    fc.property(logs, fc.integer({ min: 4, max: 12 }), counts, (log, size, lines) => {
      const bytes = utf8(log);
      let read = "";
      for (let cursor = 0; cursor < bytes.length;) {
        const raw = bytes.subarray(cursor, cursor + size);
        const [, end] = trimPiece(raw, {
          lines,
          from_end: false,
          cut_before: false,
          cut_after: true,
        });
        ok(end > 0);
        read += strict.decode(raw.subarray(0, end));
        cursor += end;
      }
      equal(read, log);
      const last = bytes.subarray(-size);
      const range = trimPiece(last, { lines, from_end: true, cut_before: true, cut_after: false });
      const end = strict.decode(last.subarray(...range));
      ok(log.endsWith(end) && end.replace(/\n$/, "").split("\n").length <= (lines ?? Infinity));
    }),
    { seed: 1 },
  );
});

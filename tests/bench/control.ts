import { equal, match } from "node:assert/strict";
import { mustRun } from "../support/process.ts";
import type { Fleet } from "./fleet.ts";
import { compare } from "./measure.ts";

/** Three steps and a check on 64 hosts: a canary, then waves of 16. */
export async function change({ config, dir, names, store }: Fleet): Promise<void> {
  const { cli } = await store(64);
  const write = (name: string, value: unknown) =>
    Deno.writeTextFile(dir.join(name), JSON.stringify(value));
  const [stamp, verify] = ["echo 1 >~/stamp", "grep -q workers app.conf"];
  await write("change.yaml", {
    intent: "Raise the worker count",
    hosts: { tags: ["web"] },
    wave: 16,
    files: ["~/app.conf", "~/stamp"],
    steps: [{ upload: { from: "app.conf", to: "~/app.conf" } }, { exec: stamp }, { exec: "true" }],
    verify,
    rollback: [],
  });
  await write("playbook.yaml", [{
    hosts: "all",
    gather_facts: false,
    serial: [1, 16],
    vars: {
      ansible_python_interpreter: "/usr/bin/python3",
      ansible_pipelining: true,
      ansible_control_path_dir: dir.join("masters"),
      ansible_ssh_args: `-F ${config} -o ControlMaster=auto -o ControlPersist=10s`,
    },
    tasks: [
      { copy: { src: "app.conf", dest: "~/app.conf", backup: true } },
      { shell: stamp },
      { command: "true" },
      { command: verify },
    ],
  }]);
  await compare("A three-step change, 64 hosts", [
    { name: "ssh-cli", work: [...cli, "change", "apply", dir.join("change.yaml")] },
    {
      name: "`ansible-playbook`, pipelined",
      work: ["ansible-playbook", "-f", "16", "-i", `${names},`, dir.join("playbook.yaml")],
      once: true,
    },
  ], {
    rounds: 3,
    reset: () => write("app.conf", { workers: crypto.randomUUID() }),
    check: (stdout) => equal(stdout.match(/"state":"changed"|ok=4/g)?.length, 64),
  });
}

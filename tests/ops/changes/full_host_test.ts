import { equal } from "node:assert/strict";
import { changeApply, changeRollback } from "../../../lib/ops/changes/operations.ts";
import { CHANGE, startFleet, states } from "../../support/fleet.ts";
import { rootTest, startNamespace } from "../../support/namespace.ts";
import { startSshd } from "../../support/servers.ts";

/** A host with a small disk, whose folder `app` holds `old` and so many files with long names. */
async function smallHost(others: number) {
  await using stack = new AsyncDisposableStack();
  const namespace = stack.use(await startNamespace({ users: [{ name: "deploy" }] }));
  const { context } = stack.use(await startFleet(1, () => startSshd({ namespace })));
  const sh = async (script: string) =>
    (await namespace.run(["sh", "-ec", script], { cwd: namespace.home("deploy") })).stdout;
  await sh(`mkdir disk; mount -nt tmpfs -o size=4m tmpfs disk; mkdir disk/app disk/state
ln -s disk/state .ssh-cli-state; (cd disk/app; touch old $(seq -f %0200g ${others})); chown -R deploy disk
echo 'for name; do head -c 100k /dev/zero >disk/app/$name; done; cat /dev/zero >disk/filler' >fill; chmod +x fill`);
  return Object.assign(stack.move(), {
    sh,
    /** Applies a change that writes these files, and fails on the disk that it has filled. */
    async failAfterWriting(names: string) {
      const file = { ...CHANGE, files: ["~/disk/app"], steps: [{ exec: `./fill ${names}` }] };
      const failed = await changeApply({ file }, context);
      await sh("rm disk/filler");
      return failed;
    },
    apply: (exec: string) =>
      changeApply(
        { file: { ...CHANGE, files: ["~/disk/app"], steps: [{ exec }], verify: "cd ~" } },
        context,
      ),
    rollBack: async (change_id: string) => states(await changeRollback({ change_id }, context)),
    isBack: async () => await sh("ls disk/app | wc -l; cat disk/app/*") === `${others + 1}\n`,
    keptSizes: (name: string) =>
      sh(`stat -c %s disk/state/changes/*/0.displaced*/${name} | sort -n`),
  });
}

rootTest("a rollback on a full disk keeps the new files that it removes", async () => {
  await using host = await smallHost(1);
  equal(states(await host.failAfterWriting("new")), "rolled_back");
  equal(await host.isBack(), true);
  equal(await host.keptSizes("new"), "102400\n");
});

rootTest("a rollback with no room to keep a file keeps it when it is repeated", async () => {
  await using host = await smallHost(1);
  const failed = await host.failAfterWriting("old");
  equal(states(failed), "conflict");
  equal(await host.rollBack(failed.change_id), "rolled_back");
  equal(await host.isBack(), true);
  equal(await host.keptSizes("old"), "102400\n");
});

rootTest(
  "a rollback with no room for its seal can be repeated, and loses no later work",
  async () => {
    // The list of these names takes more than the room that a change holds back for its rollback.
    await using host = await smallHost(80);
    const failed = await host.failAfterWriting("old new");
    equal(states(failed), "conflict");
    await host.sh("rm disk/app/new; echo later >disk/app/new");
    equal(await host.rollBack(failed.change_id), "rolled_back");
    equal(await host.isBack(), true);
    equal(await host.keptSizes("old"), "102400\n");
    equal(await host.keptSizes("new"), "6\n102400\n");
  },
);

rootTest("what a verified change displaces never takes the room of its rollback", async () => {
  await using host = await smallHost(1);
  await host.sh(`cd disk/app; head -c 400k /dev/zero >b; chown deploy: b; cd ../..
echo 'rm disk/app/b; head -c 400k /dev/urandom >disk/app/a' >rewrite; chmod +x rewrite`);
  const { change_id } = await host.apply("./rewrite");
  await host.sh(
    "head -c $(($(df -k --output=avail disk | tail -1) - 120))k /dev/zero >disk/filler",
  );
  equal(await host.rollBack(change_id), "rolled_back");
  equal(await host.sh("test ! -e disk/app/a; wc -c <disk/app/b"), "409600\n");
});

import type { Context } from "../../lib/base/context.ts";
import { admit } from "../../lib/gate/gate.ts";
import type { Pass } from "../../lib/gate/pass.ts";
import { addHost } from "../../lib/ops/hosts/manage.ts";
import type { RemoteInput } from "../../lib/base/input.ts";
import { Targets } from "../../lib/hosts/targets.ts";
import type { Action } from "../../schemas/plan.ts";
import { startCli } from "./cli.ts";
import { faultOf } from "./faults.ts";

/** A store with `web1`, `web2` and the protected `db1`, which are decided on and never dialled. */
export async function startGate() {
  const cli = await startCli();
  const add = (name: string, port: number, ...tag: string[]) =>
    addHost({ name, host: "127.0.0.1", port, user: "ops", use_agent: true, tag }, cli.context);
  await add("web1", 1, "web");
  await add("web2", 2, "web");
  await add("db1", 3, "Prod");

  /** Takes an action through the gate, on `web1` unless `input` says otherwise. */
  async function open(
    what: string | Action,
    input: RemoteInput = {},
    more: Context = {},
  ): Promise<Pass> {
    const action: Action = typeof what === "string"
      ? { operation: "exec", effects: [{ kind: "command", command: what }] }
      : what;
    const where = input.hosts || input.all || input.tags ? input : { vps: "web1", ...input };
    return await admit(action, await Targets.resolve(where, { ...cli.context, ...more }), []);
  }
  const passes = async (...call: Parameters<typeof open>) => {
    await using pass = await open(...call);
    return pass;
  };
  return {
    ...cli,
    register: add,
    open,
    passes,
    /** Asserts that the gate refuses with this code. */
    refuses: (code: string, ...call: Parameters<typeof open>) => faultOf(code, passes(...call)),
    /** Asserts that the gate wants an approval, and gives the request's id. */
    asks: (...call: Parameters<typeof open>) => requestOf(passes(...call)),
  };
}

/** The id of the request that a call must file. */
export async function requestOf(call: Promise<unknown>): Promise<string> {
  return (await faultOf("approval_required", call)).details.request_id as string;
}

/** Runs `body` with the clock moved on. */
export async function later<T>(ms: number, body: () => Promise<T>): Promise<T> {
  const now = Date.now;
  Date.now = () => now() + ms;
  try {
    return await body();
  } finally {
    Date.now = now;
  }
}

import { approve } from "../../lib/ops/approvals/approve.ts";
import { type GrantInput, requestGrant } from "../../lib/ops/approvals/grant.ts";
import { addOperator } from "../../lib/ops/approvals/operators.ts";
import { showRequest } from "../../lib/ops/approvals/requests.ts";
import { signPayload } from "../../lib/ops/approvals/sign.ts";
import type { Context } from "../../lib/base/context.ts";
import { loadPolicy } from "../../lib/gate/policy/load.ts";
import { withOperators } from "../../lib/policy/operator_blocks.ts";
import { type KeyOptions, writeKey } from "./keys.ts";

/** What `startCli` gives, as far as it is needed here. */
interface Place {
  home: string;
  store: string;
  context: Context;
}

/** Enrols the first operator of a store, with a key in the home folder. */
export async function enrol({ home, context }: Place, options?: KeyOptions) {
  const key = await writeKey(`${home}/operator_key`, options);
  await addOperator({ name: "oncall", key: `${key.path}.pub` }, context);
  const sign = async (id: string, ttl?: string) => {
    const { payload } = showRequest({ id, ttl }, context);
    const signature = await signPayload({ payload, key: key.path, passphrase: key.passphrase });
    return await approve({ id, ttl, signature }, context);
  };
  return {
    key,
    /** Signs a request, after which the same call goes through once. */
    approve: sign,
    /** Makes and signs a grant. */
    grant: async (scope: GrantInput) => await sign((await requestGrant(scope, context)).id),
  };
}

/** Writes the store's policy, as a person with an editor would. Its operators stay. */
export async function writePolicy({ store, context }: Place, text: string): Promise<void> {
  const { operators } = await loadPolicy(context);
  await Deno.mkdir(store, { recursive: true, mode: 0o700 });
  const whole = operators.length > 0
    ? withOperators(text, operators, "the test's policy")
    : `${text}\n`;
  await Deno.writeTextFile(`${store}/policy.toml`, whole);
}

/** Lets every class through on every host, for tests that are not about the gate. */
export function allowAll(place: Place): Promise<void> {
  return writePolicy(place, '[[rules]]\nverdict = "allow"\nclass = "destructive"\n');
}

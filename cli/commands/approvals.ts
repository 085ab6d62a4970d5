import { KIB } from "../../lib/base/bytes.ts";
import * as z from "../../lib/deps/zod.ts";
import { Fault } from "../../lib/base/fault.ts";
import { headlineOf } from "../../lib/gate/approvals/headline.ts";
import { requireText } from "../../lib/store/files.ts";
import { localPath } from "../../lib/store/location.ts";
import type { RequestShown } from "../../schemas/approvals.ts";
import { CLASSES } from "../../schemas/classes.ts";
import { requestText, type Signing, signRequest } from "../approve_now.ts";
import { type Call, type Command, defineCommand, Raw } from "../command.ts";
import { flag, list, option, toggle } from "../flags.ts";
import { columnText, namesText, timeText } from "../render/cells.ts";
import type { Ui } from "../render/ui.ts";
import { FLEET } from "./remote_flags.ts";

const requests = () => import("../../lib/ops/approvals/requests.ts");
const signing = () => import("../../lib/ops/approvals/approve.ts");

const ID = flag(z.string(), "The id of a request or a grant", { value: "ID" });
const TTL = option("TIME", "End the approval sooner than its request expires. It is signed too");
const SIGNER = {
  key: option("FILE", "The operator's private key; by default the one that `operator init` made"),
  passphrase: option("SECRET", "That key's passphrase", { secret: true }),
};

const listing = defineCommand({
  name: "approvals list",
  summary: "List the requests and grants that wait or can be used",
  risk: "advisory",
  collects_answers: true,
  input: z.strictObject({ all: toggle("Also those that are spent, rejected or expired") }),
  output: ["approvals-list"],
  examples: [["approvals", "list"]],
  run: async (input, { context }) => (await requests()).listRequests(input, context),
  text: ({ requests }, ui) =>
    requests.length === 0 ? ui.t`No requests and no grants.` : ui.table(
      ["ID", "STATE", "USES", "UNTIL", "WHAT", "HOSTS", "DETAIL"],
      requests.map((request) => [
        [request.id, "cyan"],
        ui.translate(request.state),
        request.uses_left,
        timeText(request.expires_at),
        request.operation,
        namesText(request.hosts),
        columnText(headlineOf(request)),
      ]),
    ),
});

const show = defineCommand({
  name: "approvals show",
  summary: "Show a request or a grant",
  risk: "advisory",
  positionals: ["id"],
  input: z.strictObject({ id: ID, payload: toggle("Print only the bytes to sign"), ttl: TTL }),
  output: ["approval"],
  examples: [["approvals", "show", "3f9a1c07b2e4"], [
    "approvals",
    "show",
    "3f9a1c07b2e4",
    "--payload",
  ]],
  async run({ payload, ...input }, { context }) {
    const request = (await requests()).showRequest(input, context);
    return payload ? new Raw(request.payload) : request;
  },
  text: (request, ui) => `${requestText(request, ui)}\n${stateText(request, ui)}`,
});

const approve = defineCommand({
  name: "approve",
  summary: "Sign a request or a grant, as an operator",
  risk: "protected",
  positionals: ["id"],
  input: z.strictObject({
    id: ID,
    signature: option(
      "FILE",
      "What `ssh-keygen -Y sign` made of the payload; - for standard input",
    ),
    ...SIGNER,
    ttl: TTL,
  }),
  output: ["approval"],
  examples: [["approve", "3f9a1c07b2e4"], [
    "approve",
    "3f9a1c07b2e4",
    "--signature",
    "request.sig",
  ]],
  async run({ id, signature: file, ...signer }, call) {
    const { context, input } = call;
    const { ttl, passphrase } = signer;
    const { approve, signable } = await signing();
    if (file === undefined) {
      const request = signable({ id, ttl }, context);
      return await sign(request, { ...signer, key: await keyOf(signer, call) }, call);
    }
    if ((signer.key ?? passphrase) !== undefined) {
      throw new Fault("invalid_argument", "--signature excludes --key and --passphrase", {
        suggestion: "Give a signature, or a key to make one with.",
      });
    }
    const signature = file === "-"
      ? await input.text(16 * KIB)
      : requireText(localPath(file, context), 16 * KIB);
    return await approve({ id, ttl, signature }, context);
  },
  text: stateText,
});

const reject = defineCommand({
  name: "reject",
  summary: "Turn down a request, or revoke an approval or a grant",
  risk: "operational",
  positionals: ["id"],
  input: z.strictObject({ id: ID, reason: option("TEXT", "Why; the caller is told") }),
  output: ["approval"],
  examples: [["reject", "3f9a1c07b2e4", "--reason", "not during the sale"]],
  run: async (input, { context }) => await (await signing()).reject(input, context),
  text: stateText,
});

const grant = defineCommand({
  name: "grant",
  summary: "Sign an allowance for unattended work",
  risk: "protected",
  input: z.strictObject({
    all: FLEET.all,
    hosts: FLEET.hosts,
    tags: FLEET.tags,
    class: flag(z.enum(CLASSES).optional(), "The strictest class that it covers", {
      aliases: ["classes"],
    }),
    paths: list("PATH", "Cover only changes inside these server paths, and reads", {
      commas: true,
      aliases: ["path"],
    }),
    commands: list("COMMAND", "Cover only this command, whose words may be globs, and reads", {
      aliases: ["command"],
    }),
    plan: option("HASH", "Cover only the rollout whose plan has this hash", {
      aliases: ["plan-hash"],
    }),
    count: flag(z.int().min(1).max(10_000), "How many actions it covers"),
    ttl: option("TIME", "How long it lasts: 8h by default, 12h at most"),
    unsigned: toggle("Only file it, to be signed later as a request is"),
    ...SIGNER,
  }),
  output: ["approval"],
  examples: [
    ["grant", "--tags", "web", "--class", "write", "--count", "20"],
    ["grant", "--hosts", "db1", "--commands", "systemctl reload postgresql", "--count", "5"],
    [
      "grant",
      "--hosts",
      "db1",
      "--class",
      "destructive",
      "--paths",
      "/srv/dumps",
      "--count",
      "3",
      "--unsigned",
    ],
  ],
  async run({ unsigned, key: named, passphrase, ...scope }, call) {
    if (unsigned && (named ?? passphrase) !== undefined) {
      throw new Fault("invalid_argument", "--unsigned excludes --key and --passphrase", {
        suggestion: "Leave out one or the other.",
      });
    }
    const key = unsigned ? undefined : await keyOf({ key: named }, call);
    const { requestGrant } = await import("../../lib/ops/approvals/grant.ts");
    const request = await requestGrant(scope, call.context);
    if (key !== undefined) return await sign(request, { key, passphrase }, call);
    const { announceRequest } = await import("../../lib/gate/approvals/announce.ts");
    await announceRequest(request.id, call.context);
    return request;
  },
  text: stateText,
});

export const commands: Command[] = [listing, show, approve, reject, grant];

async function keyOf({ key }: { key?: string }, { context, input }: Call): Promise<string> {
  key ??= await (await import("../../lib/ops/approvals/sign.ts")).defaultKey(context);
  if (key !== undefined) return key;
  const { operators } = await (await import("../../lib/gate/policy/load.ts")).loadPolicy(context);
  if (operators.length === 0) {
    throw new Fault("not_found", "no operator is enrolled", {
      suggestion: input.interactive
        ? "A person enrols at a terminal, with `ssh-cli operator init NAME`."
        : "Ask the person who is responsible for these servers.",
    });
  }
  throw new Fault("invalid_argument", "it is not clear which operator's key should sign", {
    suggestion: "If you are an operator, name your key with --key. See `ssh-cli operator list`.",
  });
}

async function sign(request: RequestShown, signer: Signing, call: Call): Promise<RequestShown> {
  const signed = await signRequest(request, signer, call);
  if (signed) return signed;
  throw new Fault("not_attempted", `request ${request.id} was not signed`, {
    suggestion: `It still waits. \`ssh-cli reject ${request.id}\` turns it down.`,
  });
}

function stateText(request: RequestShown, ui: Ui): string {
  const { id, state, expires_at, uses_left, operator, rejection_reason: reason } = request;
  const until = timeText(expires_at);
  switch (state) {
    case "waiting":
      return ui.t`${id} waits for a signature until ${until}.`;
    case "approved":
      return ui
        .t`${id} is signed by ${operator}, and good until ${until}. Uses left: ${uses_left}.`;
    case "spent":
      return ui.t`${id} has been used.`;
    case "rejected":
      return reason ? ui.t`${id} is turned down: ${reason}` : ui.t`${id} is turned down.`;
    case "covered":
      return ui.t`${id} needs no signature, as a grant covers it.`;
    case "expired":
      return ui.t`${id} has expired.`;
  }
}

/** What the gate gives an action that may go on. */
import type { CallNotes } from "../../schemas/common.ts";
import type { Host } from "../../schemas/host.ts";
import type { Effect } from "../../schemas/plan.ts";
import type { Masker } from "../base/masking/masker.ts";
import type { AdmittedSession } from "./judged.ts";
import type { Classification } from "../classify/classification.ts";
import type { HostDetails } from "./journal/details.ts";
import type { HostOutcome } from "./outcome.ts";

/** Permission to run one action. Its intent is already durable. */
export interface Pass extends AsyncDisposable {
  /** The call's id in the journal. */
  id: string;
  /** Whether the action changes nothing, so that it is always safe to repeat. */
  read_only: boolean;
  notes: CallNotes;
  /** What all of the action can do. */
  classification: Classification;
  /** Outcomes, by host, of an earlier call with the same idempotency key. These do not run. */
  replayed: Map<string, HostOutcome>;
  /** Host keys of protected hosts, when meeting one would change the verdict. */
  guarded_keys: string[];
  /** A masker for one host's output. It hides nothing if the call may see secrets. */
  newMasker(): Masker;
  /** Throws when no further host may start. */
  check(): void;
  /** Throws `conflict` if a file on a host is no longer the one whose diff was signed. */
  checkFiles(session: AdmittedSession, host: Host, signal: AbortSignal): Promise<void>;
  /** Decides again, now that `targets.pins` shows a host to be a protected one. May throw. */
  reconsider(host: string): Promise<void>;
  /** Decides again for one host, on which no backup covers the action, so it does `more`. May throw. */
  escalate(
    session: AdmittedSession,
    host: Host,
    more: Effect[],
    signal: AbortSignal,
  ): Promise<void>;
  /** Whether the caller could read this file without asking anyone, and so may see its diff. */
  mayRead(path: string, host: Host): Promise<boolean>;
  /** Keeps masked output and diffs beside the journal, and gives their hash. */
  keep(details: HostDetails): Promise<string | undefined>;
  record(host: string, outcome: HostOutcome): void;
  /** Whether the outcomes so far have reached the journal. */
  isRecorded(): Promise<boolean>;
}

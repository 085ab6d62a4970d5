/**
 * Brazilian Portuguese. Help speaks in the third person ("Lista os hosts"), and advice in the
 * imperative ("Confira o caminho."). Command names, flags, placeholders, codes, classes, verdicts
 * and the names of fields stay as they are, and so do host, job, tag, hash, login and backup.
 *
 * board: quadro; budget: cota; change: mudança; enrol: inscrever; flag: opção; a task's gate:
 * critério; grant: concessão; halt: suspensão; handoff: repasse; journal: diário; jump host: host
 * de salto; keyring: chaveiro; park: adiar; passphrase: frase-senha; pin: fixar; registry:
 * cadastro; request: solicitação; rollback: reversão; rollout: implantação; seal: cifrar; staging:
 * homologação; store: armazenamento; unattended: sem supervisão; wave: onda.
 */
import { type Catalog, Translator } from "../translator.ts";
import { APPROVALS } from "./approvals.ts";
import { BOARD } from "./board.ts";
import { CHANGES } from "./changes.ts";
import { CLASSES } from "./classes.ts";
import { COMPOSED } from "./composed.ts";
import { CONNECTIONS } from "./connections.ts";
import { FILES } from "./files.ts";
import { FLAGS } from "./flags.ts";
import { HOSTS } from "./hosts.ts";
import { POLICY } from "./policy.ts";
import { RESULTS } from "./results.ts";
import { RULES } from "./rules.ts";
import { RUNNING } from "./running.ts";
import { STORE } from "./store.ts";
import { SUMMARIES } from "./summaries.ts";
import { TUNNELS } from "./tunnels.ts";
import { USAGE } from "./usage.ts";
import { WORDS } from "./words.ts";

/** What is looked up only by its exact template. */
export const LABELS: Catalog[] = [RESULTS, WORDS];

/** What reaches the translator as a finished sentence. */
export const MESSAGES: Catalog[] = [
  APPROVALS,
  BOARD,
  CHANGES,
  CLASSES,
  COMPOSED,
  CONNECTIONS,
  FILES,
  FLAGS,
  HOSTS,
  POLICY,
  RULES,
  RUNNING,
  STORE,
  SUMMARIES,
  TUNNELS,
  USAGE,
];

/** A translator into Brazilian Portuguese. */
export function portuguese(): Translator {
  return new Translator(Object.assign({}, ...LABELS), Object.assign({}, ...MESSAGES));
}

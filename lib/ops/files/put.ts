/** Puts new content in a remote file, unless the file has changed or the content proves bad. */
import type { Action } from "../../../schemas/plan.ts";
import { Fault } from "../../base/fault.ts";
import type { Masker } from "../../base/masking/masker.ts";
import { classify } from "../../classify/classify.ts";
import { proofProblem } from "../../classify/proof.ts";
import { type PlannedWrite, type Preview, undoable } from "../../gate/preview.ts";
import { RESTORE_PATHS } from "../../remote/backup.ts";
import { REPLACE_FILE } from "../../remote/replace.ts";
import { SUPERVISE } from "../../remote/supervise.ts";
import { TREE } from "../../remote/tree.ts";
import { type OnHost, scriptWithBackup } from "../undo/backup.ts";
import { reloads, sideEffectOf } from "../undo/coverage.ts";
import { elevationOf, fileAction, type FileTarget, fileVariable } from "./target.ts";

/** What `file write` and `file edit` share. */
export interface PutInput extends FileTarget {
  /** A command that checks the file once it is in place. If it fails, the old file is put back. */
  validate?: string;
  /** Gives the diff, and changes nothing. */
  preview?: boolean;
}

/** Makes two writers that quote the same hash take turns: by Linux's tool, BSD's, or else Perl. */
const LOCK = `if [ -r "$folder" ]; then exec 9<"$folder"; else exec 9</; fi
{ flock 9 || lockf -s 9 || perl -e 'open F, "<&=9"; flock F, 2'; } 2>/dev/null`;

/**
 * `commit_validated PROGRAM…` replaces the file and runs the program. The host itself puts the old
 * file back, so that a lost link cannot leave a bad one in place. It then prints what became of the
 * old file, the program's status, and the end of its output.
 */
const COMMIT_VALIDATED =
  `${TREE}${SUPERVISE}put_old_back() { (each_path restore; has restored 1) 2>/dev/null; }
commit_validated() {
  load
  has saved || fail cannot_write "cannot back up $file, so a failed validation could not be undone" "Free some space in the account's home."
  trap 'put_old_back; exit 1' HUP INT PIPE TERM
  commit_file
  supervise "$d/validation" "$@" 9<&- && return
  if put_old_back; then echo "restored $code"; else echo "kept $code"; fi
  printf %s "$output"
}
`;

/** What the script may take beyond the time of the validation. */
const RESTORE_MS = 30_000;

/** The action of a write or an edit. A preview only reads, and validates nothing. */
export function putAction(operation: "file-write" | "file-edit", input: PutInput): Action {
  if (input.preview) return fileAction("file-preview", input, "read");
  const action = fileAction(operation, input, "write");
  if (input.validate === undefined) return action;
  const problem = proofProblem(input.validate);
  if (problem) throw new Fault("invalid_argument", `--validate ${problem}`);
  return { ...action, effects: [...action.effects, { kind: "command", command: input.validate }] };
}

/** What a person is shown of a write or an edit. A preview writes nothing, and has no diff to sign. */
export function putPreview(
  { validate, preview }: PutInput,
  verb: string,
  write: PlannedWrite,
): Preview {
  if (preview) return {};
  const check = { title: "Run, and put the old file back if this fails", text: validate };
  return {
    steps: [{ title: `${verb} ${write.path}` }, ...validate === undefined ? [] : [check]],
    undo: undoable(gapOf(validate)),
    writes: [write],
  };
}

/** Replaces the file if it has the hash `expected`, or with none, if it does not exist. */
export async function putFile(
  on: OnHost,
  input: PutInput,
  content: Uint8Array,
  expected: string | undefined,
): Promise<void> {
  const { path, validate } = input;
  const { timeout_ms } = on.host;
  const commit = validate === undefined
    ? "commit_file"
    : `${COMMIT_VALIDATED}seconds=${Math.ceil(timeout_ms / 1000)}
commit_validated ${on.session.judged.invocation(validate, { errexit: true })}`;
  const script = `${validate === undefined ? REPLACE_FILE : RESTORE_PATHS}${fileVariable(input)}
stage_file "$file" ${content.length}
${LOCK}
${unchangedCheck(expected)}
back_up
${commit}`;
  const said = await scriptWithBackup(on, { paths: [{ path }], gap: gapOf(validate) }, script, {
    elevation: elevationOf(input),
    stdin: content,
    timeout_ms: timeout_ms + (validate === undefined ? 0 : RESTORE_MS),
  });
  if (said.length > 0) throw invalid(input, new TextDecoder().decode(said), on.session.masker);
}

function gapOf(validate: string | undefined): string | undefined {
  return validate === undefined ? undefined : sideEffectOf(classify(validate));
}

function unchangedCheck(expected: string | undefined): string {
  const reread = `"Read all of it with ssh-cli file read, and pass its sha256 to --if-match."`;
  return expected === undefined
    ? `[ ! -e "$target" ] || fail conflict "$file exists already" ${reread}`
    : `[ -e "$target" ] || fail file_not_found "file not found: $file" "To create it, leave out --if-match."
hash_file "$file" || fail operation_failed "cannot hash $file" "It must be readable, and the host needs sha256sum, shasum or openssl."
[ "$sum" = ${expected} ] || fail conflict "$file has changed since it was read" ${reread}`;
}

function invalid({ path, validate }: PutInput, said: string, masker: Masker): Fault {
  const [, fate, status, tail = ""] = said.match(/^(\w+) (\w*)\n(.*)$/s) ?? [];
  const restored = fate === "restored";
  const why = status === "timeout" ? "timed out" : `exited with ${status}`;
  const result = restored ? `${path} is as it was` : `${path} could not be put back`;
  // The host keeps only the end, whose first line may have lost the name of a secret.
  const lines = tail.length < 1000 ? tail : tail.slice(tail.indexOf("\n") + 1);
  const output = masker.text(lines, { broke_off: status === "timeout" });
  const reload = reloads(classify(validate!));
  const service = reload ? "; the service that it reloads may still run the rejected file" : "";
  return new Fault("validation_failed", `the validation ${why}, and ${result}${service}`, {
    suggestion: [
      !restored && "Run `ssh-cli undo` with this call's id.",
      reload && "If the validation got as far as its reload, repeat that reload.",
      restored && "Correct the change, and try again.",
    ].filter(Boolean).join(" "),
    details: { restored, output },
  });
}

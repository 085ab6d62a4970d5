/** The board as files in the workspace's `.ssh-cli/board/`. */
import { join } from "node:path";
import { question, task } from "../../../schemas/board_files.ts";
import { workspaceOrCwd } from "../../store/workspace.ts";
import type { Board, BoardContext, BoardEdit, BoardStore } from "./board.ts";
import { questionsProblem, tasksProblem } from "./check.ts";
import {
  formatHandoff,
  parseEvents,
  parseHandoff,
  parseTables,
  withEvent,
  withTable,
} from "./format.ts";
import { MIB, utf8 } from "../../base/bytes.ts";
import { Fault } from "../../base/fault.ts";
import { maskProse } from "../../base/masking/records.ts";
import { knownSecrets } from "../../gate/sealed.ts";
import { isSymlink, readText, statOf, writeAtomic } from "../../store/files.ts";
import { lock } from "../../store/lock.ts";

const MAX_FILE_BYTES = 16 * MIB;

const FILES = {
  tasks: "tasks.toml",
  questions: "questions.toml",
  events: "history.jsonl",
  handoff: "handoff.md",
} as const;

const GIT_FILES = {
  ".gitignore": "*.lock\n*.tmp\n",
  ".gitattributes": `${FILES.events} merge=union\n`,
};

const PROSE = ["title", "notes", "text", "reason", "value", "default"];

type Texts = Record<keyof Board, string>;

/** The caller's own board, else the workspace's. The first write makes a workspace, if need be. */
export function openBoard(context: BoardContext): BoardStore {
  const store = context.board ?? inFiles(context);
  return {
    read: () => store.read(),
    async update(decide) {
      const known = await knownSecrets(context);
      return await store.update((board) => withoutSecrets(decide(board), known));
    },
  };
}

/** A board is shared through version control, so what people and agents write on it is masked. */
function withoutSecrets(edit: BoardEdit, known: string[]): BoardEdit {
  const [[part, item]] = Object.entries(edit);
  const fields = Object.entries(item).map(([name, value]) => [
    name,
    PROSE.includes(name) && typeof value === "string" ? maskProse(value, known) : value,
  ]);
  return { [part]: Object.fromEntries(fields) } as BoardEdit;
}

function inFiles(context: BoardContext): BoardStore {
  const dir = join(workspaceOrCwd(context), ".ssh-cli", "board");
  return {
    read: () => Promise.try(() => parse(readTexts(dir), dir)),
    async update(decide) {
      refuseLinks(dir);
      // A refused first write must not turn this folder into a workspace.
      if (!statOf(dir)) decide(parse(readTexts(dir), dir));
      using _lock = await lock(join(dir, "board"), context);
      const texts = readTexts(dir);
      const [part, text] = edited(texts, decide(parse(texts, dir)));
      const board = parse({ ...texts, [part]: text }, dir);
      save(join(dir, FILES[part]), text);
      for (const [name, content] of Object.entries(GIT_FILES)) {
        if (!statOf(join(dir, name))) save(join(dir, name), content);
      }
      return board;
    },
  };
}

/** Readers take no lock, so each file is read before those that it refers to. */
function readTexts(dir: string): Texts {
  refuseLinks(dir);
  const read = (part: keyof Board) => readText(join(dir, FILES[part]), MAX_FILE_BYTES) ?? "";
  return {
    handoff: read("handoff"),
    events: read("events"),
    questions: read("questions"),
    tasks: read("tasks"),
  };
}

/** A board comes with a checkout, where a link could aim the handoff at a key or at the policy. */
function refuseLinks(dir: string): void {
  const names = ["..", "", "board.lock", ...Object.values(FILES), ...Object.keys(GIT_FILES)];
  const link = names.map((name) => join(dir, name))
    .find(isSymlink);
  if (link === undefined) return;
  throw new Fault("config", `${link} is a symbolic link, and the board follows none`, {
    suggestion: "Put the file or folder itself there.",
  });
}

function parse(texts: Texts, dir: string): Board {
  const path = (part: keyof Board) => join(dir, FILES[part]);
  const refuse = (part: keyof Board, problem?: string) => {
    if (!problem) return;
    throw new Fault("config", `${path(part)}: ${problem}`, { suggestion: "Fix that entry." });
  };
  const tasks = parseTables(texts.tasks, "task", task, path("tasks"));
  refuse("tasks", tasksProblem(tasks));
  const questions = parseTables(texts.questions, "question", question, path("questions"));
  refuse("questions", questionsProblem(questions, tasks));
  return {
    tasks,
    questions,
    events: parseEvents(texts.events, path("events")),
    handoff: parseHandoff(texts.handoff, path("handoff")),
  };
}

function edited(texts: Texts, edit: BoardEdit): [keyof Board, string] {
  if ("task" in edit) return ["tasks", withTable(texts.tasks, "task", edit.task)];
  if ("event" in edit) return ["events", withEvent(texts.events, edit.event)];
  if ("handoff" in edit) return ["handoff", formatHandoff(edit.handoff)];
  return ["questions", withTable(texts.questions, "question", edit.question)];
}

function save(path: string, text: string): void {
  const bytes = utf8(text);
  if (bytes.length > MAX_FILE_BYTES) {
    throw new Fault("domain_validation", `${path} would pass ${MAX_FILE_BYTES} bytes`, {
      suggestion: "Move the board's folder aside, and start a new board.",
    });
  }
  writeAtomic(path, bytes, { locked: true, mode: (statOf(path)?.mode ?? 0o644) & 0o777 });
}

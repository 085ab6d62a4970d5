import type { Catalog } from "../language.ts";

/** States and kinds, which reach `ui.translate` as the values of fields. */
export const WORDS: Catalog = {
  // Changes and jobs
  "plan": "plano",
  "verdict": "veredito",
  "timer": "temporizador",
  "canary": "canário",
  "note": "nota",
  "running": "em execução",
  "applied": "aplicada",
  "stopped": "parou",
  "finished": "terminou",
  "failed": "falhou",
  "unknown": "desconhecido",
  "unconfirmed": "sem confirmação",
  "verified": "verificado",
  "rolled_back": "revertido",
  "conflict": "conflito",
  "rollback_failed": "reversão falhou",
  "created": "criado",
  "changed": "alterado",
  "unchanged": "inalterado",
  // Undo
  "undone": "desfeito",
  "already_undone": "já desfeito",
  "nothing_changed": "nada mudou",
  "not_undoable": "não pode ser desfeito",
  // Commands
  "exited": "terminou",
  "signaled": "encerrado por sinal",
  "timed_out": "tempo esgotado",
  "cancelled": "cancelado",
  "not_started": "não iniciado",
  // Tasks and questions
  "open": "aberta",
  "started": "iniciada",
  "parked": "adiada",
  "done": "concluída",
  "invalid": "inválida",
  "answered": "respondida",
  "default": "presumida",
  "skipped": "pulada",
  // Requests
  "waiting": "em espera",
  "spent": "usada",
  "rejected": "rejeitada",
  "expired": "expirada",
  "covered": "coberta",
  // Files
  "file": "arquivo",
  "dir": "pasta",
  "symlink": "link simbólico",
  "other": "outro",
  "special": "arquivo especial",
  "unsafe_name": "nome inseguro",
  "not_utf8": "nome fora de UTF-8",
  "secret": "segredo",
  "guarded": "pasta protegida",
  // Set-up
  "updated": "atualizado",
  "removed": "removido",
  // Checks
  "warn": "aviso",
  "fail": "falha",
  "[Y/n]": "[S/n]",
  "[y/N]": "[s/N]",
};

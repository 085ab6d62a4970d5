/** What looks like a message to `sourceTemplates`, but is never translated. */

/** Files whose text is for shells or for developers. */
export const NOT_FOR_PEOPLE = /^(cli\/(locale\/pt_br|tasks|completions)|lib\/deps)\//;

/** Commands, protocols, signed payloads, prompts for models, and parts of composed sentences. */
export const NOT_MESSAGES = new Set([
  " via ",
  "this call",
  "[secret: {}]",
]);

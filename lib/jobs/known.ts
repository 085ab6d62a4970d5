import type { Job } from "../../schemas/jobs.ts";
import type { Context } from "../context.ts";
import { readJobs } from "../store/jobs.ts";

/** The jobs started from this store, oldest first, as last seen. Dials nothing. */
export function knownJobs(context: Context = {}): Job[] {
  return readJobs(context).map(({ job }) => job);
}

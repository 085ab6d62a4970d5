import { ACCOUNTS } from "./accounts.ts";
import { ARCHIVES } from "./archives.ts";
import { BACKUPS } from "./backups.ts";
import { CERTIFICATES } from "./certificates.ts";
import { CLOUD } from "./cloud.ts";
import { CONTAINERS } from "./containers.ts";
import { DATABASES } from "./databases.ts";
import { DISKS } from "./disks.ts";
import { FILES } from "./files.ts";
import { GIT } from "./git.ts";
import { KUBERNETES } from "./kubernetes.ts";
import { LANGUAGES } from "./languages.ts";
import { NETWORK } from "./network.ts";
import { PACKAGES } from "./packages.ts";
import type { ProgramRules } from "./rule.ts";
import { SERVERS } from "./servers.ts";
import { SERVICES } from "./services.ts";
import { SHELLS } from "./shells.ts";
import { SYSTEM } from "./system.ts";
import { TEXT } from "./text.ts";

/** The families that come with the system, and so are never found among a package's own tools. */
export const BASE_SYSTEM: ProgramRules[] = [FILES, SHELLS, SYSTEM, TEXT];

/** All that is known about programs, family by family. */
export const FAMILIES: ProgramRules[] = [
  ACCOUNTS,
  ARCHIVES,
  BACKUPS,
  CERTIFICATES,
  CLOUD,
  CONTAINERS,
  DATABASES,
  DISKS,
  FILES,
  GIT,
  KUBERNETES,
  LANGUAGES,
  NETWORK,
  PACKAGES,
  SERVERS,
  SERVICES,
  SHELLS,
  SYSTEM,
  TEXT,
];

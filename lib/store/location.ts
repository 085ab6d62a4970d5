import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import type { Context } from "../base/context.ts";
import { Fault } from "../base/fault.ts";
import { ifExists, isSymlink, statOf } from "./files.ts";

/** Where a store is. */
export interface StoreLocation {
  dir: string;
  /** The path of `config.toml`. */
  config: string;
}

/** Finds the store: `config_dir`, else the platform's configuration folder. */
export function locateStore(context: Context): StoreLocation {
  // Files have no owner or mode there, so neither the store nor a system policy could be kept safe.
  if (Deno.build.os === "windows") throw new Fault("config", "on Windows, run ssh-cli inside WSL");
  const given = context.config_dir;
  if (given === "") throw new Fault("invalid_argument", "the configuration folder is empty");
  const path = given === undefined ? defaultStore() : localPath(given, context);
  return path.endsWith(".toml") && !statOf(path)?.isDirectory
    ? { dir: dirname(path), config: path }
    : { dir: path, config: join(path, "config.toml") };
}

/** The path of a file or folder in the store. */
export function inStore(context: Context, ...parts: string[]): string {
  return join(locateStore(context).dir, ...parts);
}

/** Makes a path that the caller typed absolute, expanding a leading `~`. */
export function localPath(path: string, context: Context): string {
  if (path.includes("\0")) throw new Fault("invalid_argument", "a path cannot hold a NUL byte");
  const expanded = /^~(?:[/\\]|$)/.test(path) ? join(homeDir(), path.slice(1)) : path;
  // Left to find the working folder itself, `resolve` would load `node:process`, which is slow.
  return isAbsolute(expanded)
    ? resolve(expanded)
    : resolve(Deno.cwd(), context.cwd ?? "", expanded);
}

/** Where an absolute path really leads, even when its last parts do not exist yet. */
export function realPath(path: string): string {
  const real = ifExists(() => Deno.realPathSync(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const parent = mayRead(dirname(path)) ? realPath(dirname(path)) : dirname(path);
  return isSymlink(path)
    ? realPath(resolve(parent, Deno.readLinkSync(path)))
    : join(parent, basename(path));
}

/** The caller's home folder. */
export function homeDir(): string {
  const home = Deno.env.get("HOME");
  if (home) return home;
  throw new Fault("config", "the home folder is unknown", {
    suggestion: "Set HOME, or pass --config-dir.",
  });
}

/** A folder and every folder above it, nearest first. */
export function ancestors(dir: string): string[] {
  return dirname(dir) === dir ? [dir] : [dir, ...ancestors(dirname(dir))];
}

/** Whether a folder exists and lies inside this process's Deno permissions. */
export function isVisibleFolder(path: string): boolean {
  return mayRead(path) && statOf(path)?.isDirectory === true;
}

/** Whether a path lies inside this process's Deno permissions. */
export function mayRead(path: string): boolean {
  return Deno.permissions.querySync({ name: "read", path }).state === "granted";
}

function defaultStore(): string {
  if (Deno.build.os === "darwin") return join(homeDir(), "Library/Application Support/ssh-cli");
  const xdg = Deno.env.get("XDG_CONFIG_HOME");
  return join(xdg?.startsWith("/") ? xdg : join(homeDir(), ".config"), "ssh-cli");
}

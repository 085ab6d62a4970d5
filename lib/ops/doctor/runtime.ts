import type { Runtime } from "../../../schemas/doctor.ts";
import { visibleVariable } from "../../store/environment.ts";
import { statOf } from "../../store/files.ts";
import { mayRead } from "../../store/location.ts";

/** Describes the machine, as far as this process is allowed to look. */
export function runtimeFacts(): Runtime {
  const { os, arch } = Deno.build;
  return {
    os: os === "darwin" ? "macos" : os,
    arch,
    is_wsl: anySet("WSL_DISTRO_NAME", "WSL_INTEROP"),
    is_container: anySet("container", "KUBERNETES_SERVICE_HOST") ||
      ["/.dockerenv", "/run/.containerenv"].some(isVisible),
    is_ci: anySet("CI", "GITHUB_ACTIONS", "GITLAB_CI", "JENKINS_URL", "BUILDKITE", "TF_BUILD"),
    is_termux: anySet("TERMUX_VERSION"),
    sandbox: anySet("FLATPAK_ID") ? "flatpak" : anySet("SNAP") ? "snap" : null,
  };
}

function anySet(...variables: string[]): boolean {
  return variables.some((variable) => !/^(0|false|)$/i.test(visibleVariable(variable) ?? ""));
}

function isVisible(path: string): boolean {
  return mayRead(path) && statOf(path) !== undefined;
}

/** Where `~` may be on a server. A verdict comes before any host is asked, so it has to guess. */

/** The accounts whose home is not named after them. */
const KNOWN = new Map([
  ["postgres", ["/var/lib/postgresql", "/var/lib/pgsql"]],
  ["www-data", ["/var/www"]],
]);

/** Where the accounts of services usually have their homes. */
const SERVICE_FOLDERS = ["/var/lib", "/srv", "/opt"];

/** The homes that these logins, and the account that sudo becomes `as`, may have. */
export function possibleHomes(logins: string[], as?: string): string[] {
  const homesOf = (account: string, folders: string[]) =>
    account === "root" ? ["/root"] : [
      `/home/${account}`,
      ...KNOWN.get(account) ?? folders.map((folder) => `${folder}/${account}`),
    ];
  const own = [...new Set(logins)].flatMap((login) => homesOf(login, []));
  return [...new Set([...own, ...as === undefined ? [] : homesOf(as, SERVICE_FOLDERS)])];
}

/** The Markdown files that `rules init` writes, by name. */
export const STARTER_RULES: Record<string, string> = {
  "database-files.md": `---
description: The files of database servers
paths:
  - /var/lib/{postgresql,pgsql,mysql,mongodb,redis}/**
  - /etc/{postgresql,mysql,redis}/**
ops: [write]
effect: ack
---
- Never edit, move or delete a file in a data directory, even to free space. Write-ahead logs and binary logs are data: have the server purge them.
- A copy of the files of a running server is not a backup. Use its dump or backup tool.
- Check whether a setting needs a restart or only a reload. Restart replicas before the primary.
`,
  "databases.md": `---
description: Changes through a database client
commands: [psql, mysql, mariadb, mongosh, redis-cli, sqlite3, pg_restore]
ops: [write]
effect: ack
---
- Confirm the database's name, and whether this host is the primary or a replica.
- Before an UPDATE or a DELETE, count the rows with the same WHERE. Work in a transaction, and in batches when there are many.
- Know when the last backup was taken before you remove data.
- Keep passwords off the command line.
`,
  "migrations.md": `---
description: Schema migrations
paths: ["**/migrations/**", "**/db/migrate/**", "**/alembic/versions/**"]
---
- Never edit a migration that has run anywhere. Add a new one.
- The running release must work with the new schema: add first, and remove in a later release.
- Set a lock timeout, and build the indexes of large tables without blocking writes.
- Run migrations from one host, after a backup.
`,
  "nginx.md": `---
description: The configuration of nginx
paths: ["/etc/nginx/**"]
ops: [write]
---
- Run \`nginx -t\` after each edit, and reload only when it passes.
- Reload rather than restart: a reload keeps connections, and keeps the old configuration if the new one is bad.
- Leave no backup copy in \`sites-enabled/\`, where every file is loaded.
- Change one host first, and request a real page from it before the next.
`,
  "services.md": `---
description: Stopping and restarting services
commands: ["systemctl {stop,restart,disable,mask,kill}"]
---
- Prefer \`systemctl reload\` where the unit has one.
- Restart a fleet a few hosts at a time.
- Afterwards check \`systemctl is-active UNIT\` and \`journalctl -u UNIT -n 50 --no-pager\`. A restart can succeed although the service dies a moment later.
`,
  "ssh.md": `---
description: What decides who can log in
paths: ["/etc/ssh/**", "~/.ssh/authorized_keys"]
ops: [write]
effect: ack
---
- A mistake here locks everyone out. Use \`ssh-cli change apply\`, which restores the files unless a fresh login works.
- Run \`sshd -t\` before a reload. The first value of a setting wins, so look in \`sshd_config.d/\` too.
- Prove that a new key logs in before you remove the old one.
`,
  "systemd.md": `---
description: systemd units
paths:
  - /{etc,lib,usr/lib}/systemd/**
  - ~/.config/systemd/**
ops: [write]
---
- Put changes in a drop-in, \`/etc/systemd/system/UNIT.d/NAME.conf\`. Upgrades overwrite the units under \`/lib\` and \`/usr/lib\`.
- To replace \`ExecStart\` in a drop-in, clear it first with an empty \`ExecStart=\`.
- Run \`systemd-analyze verify\` on the unit, then \`systemctl daemon-reload\`.
- Every user can read a unit's \`Environment=\`. Keep secrets in an \`EnvironmentFile\` with mode 0600.
`,
};

import type { ProgramRules } from "./rule.ts";

/** Interpreters, and the tools of each language. */
export const LANGUAGES: ProgramRules = {
  "python pypy": {
    flags: "-uBEIOsSq -WX= -c=code -m=command",
    operands: "script?",
    stdin: "code",
    forms: {
      "-V $ !-c|-m": { class: "read", flags: "-V" },
      "-m": {
        class: "read",
        unknown: "!-m=pip|-m=json.tool|-m=venv|-m=twine|-m=compileall|-m=py_compile",
      },
      "-c": { operands: "text..." },
    },
    examples: [
      "read: python3 -V",
      "read: python3 -m pip list",
      "unknown: python3 -c 'print(1)'",
      "opaque: python3 /tmp/a.py",
      "destructive: python3 -c 'import shutil; shutil.rmtree(\"/srv\")'",
    ],
  },
  "json.tool": {
    class: "read",
    flags: "--sort-keys --indent=",
    operands: "read write",
    examples: ["read: python3 -m json.tool a.json"],
  },
  "venv virtualenv compileall py_compile": {
    class: "write",
    operands: "write*",
    examples: ["write: python3 -m venv /opt/app/venv"],
  },
  "node nodejs bun deno tsx ts-node": {
    flags: "-e|--eval=code -p|--print=code -r|--require=",
    operands: "script?",
    stdin: "code",
    forms: {
      "-v|-V $ !-e|-p|-r": { class: "read", flags: "-vV" },
      "run|eval": { opaque: "eval", operands: "script" },
    },
    examples: [
      "read: node -v",
      "unknown: node server.js",
      "opaque: node -e 'require(\"child_process\")'",
    ],
  },
  "perl ruby lua Rscript": {
    flags: "-lnpaw0 -F=? -i=? -IMr= -e|-E=code",
    operands: "script?",
    stdin: "code",
    forms: {
      "-v|-V $ !-e": { class: "read", flags: "-vV" },
      "-i -e": { operands: "write..." },
      "-e": { operands: "read..." },
    },
    examples: [
      "read: perl -v",
      "protected: perl -pi -e s/a/b/ /etc/sudoers",
      "protected: perl -ne print /etc/shadow",
    ],
  },
  "php": {
    flags: "-d= -r=code -f=script",
    operands: "script?",
    stdin: "code",
    forms: { "-v|-m|-i|--ini|-l !-r|-f|-d": { class: "read", flags: "-vmil --ini" } },
    examples: ["read: php -m", "destructive: php artisan migrate:fresh"],
  },
  "java": {
    style: "words",
    flags: "-jar=script -cp|-classpath=",
    read: "-version $",
    examples: ["read: java -version", "opaque: java -jar /tmp/a.jar"],
  },
  "jps jstat jstack": {
    class: "read",
    style: "words",
    flags: "-l -gc -gcutil",
    examples: ["read: jps -l"],
  },
  "pip pipx uv poetry conda pipenv": {
    flags: "+ -voqfleu -n=",
    read: `list|show|freeze|check|inspect|debug, -V $, index versions, pip
      list|show|freeze, env list|info, cache dir|info|list`,
    write: `install|uninstall|download|wheel|sync|add|remove|lock|update|upgrade|venv|build|create,
      pip install|sync|uninstall, cache purge|clean`,
    protected: "publish|upload, config list|get|debug",
    forms: { "run": { operands: "command" } },
    examples: [
      "read: pip list --outdated",
      "write: pip install -r requirements.txt",
      "protected: poetry publish",
    ],
  },
  "npm pnpm yarn": {
    runs: "package.json",
    flags: "+ -galsr --prefix=cwd --omit= --production --prod",
    read: `-v $, ls|list|ll|outdated|view|info|why|explain|root|prefix|ping|whoami, audit
      $, config get registry|prefix|cache`,
    write: `install|i|ci|add|update|upgrade|uninstall|remove|rm|prune|dedupe|rebuild|pack|link,
      audit fix, cache clean|verify, config set, --fix|--frozen-lockfile|--immutable`,
    opaque: "dlx",
    protected: `publish|deprecate|dist-tag|owner|token|login|adduser|access, npm publish,
      config get *auth*|*token*`,
    destructive: "unpublish, run *:drop|*:reset|*:wipe",
    forms: { "exec": { operands: "command" } },
    examples: [
      "read: npm ls --depth=0",
      "write: npm ci",
      "unknown: npm run build",
      "protected: npm publish",
    ],
  },
  "npx bunx uvx": {
    flags: "-p|--package= -c|--call=shell -y|--yes",
    opaque: "-y|-p, *@*|*:*",
    operands: "command",
    examples: ["unknown: npx eslint", "opaque: npx -y some-tool@latest"],
  },
  "gem bundle composer cargo go dotnet rustup corepack": {
    flags: "+ -ladiDo",
    read: `-v|-V $, version|list|show|info|outdated|tree|check-platform-reqs|licenses,
      --info|--list-sdks|--list-runtimes $, env $ !-w|-u, env go* !-w|-u`,
    write:
      `install|uninstall|update|build|require|add|remove|fetch|get|mod|clean|package|restore|dump-autoload`,
    protected: "** push|publish|deploy|yank|owner|login",
    opaque: "run *@*",
    forms: { "exec": { operands: "command" } },
    examples: [
      "read: gem list",
      "write: composer install",
      "protected: cargo publish",
      "destructive: bundle exec rails db:drop",
    ],
  },
  "mvn gradle mvnw gradlew sbt mix": {
    read: "-v|-V $",
    write: "install|build|clean|package|compile|assemble|deps.get",
    protected: "** *publish*|deploy|deploy:*|release:perform|jib",
    examples: ["read: mvn -v", "write: mvn clean package", "protected: mix hex.publish"],
  },
  "nvm pyenv rbenv asdf fnm": {
    read: "ls|list|current|version|versions|which",
    write: "install|uninstall|use|global|local|alias|rehash",
    forms: { "exec": { operands: "command" } },
    examples: ["read: pyenv versions", "write: nvm install 22"],
  },
  "jcmd": {
    read: "$, * vm.flags|vm.uptime|vm.version|gc.heap_info|thread.print $",
    examples: ["read: jcmd 812 VM.flags"],
  },
  "semantic-release goreleaser dput release-it": {
    class: "protected",
    read: "check",
    examples: ["protected: goreleaser release"],
  },
  "twine": { class: "protected", read: "check", examples: ["protected: twine upload dist/a.whl"] },
  "make just": {
    runs: "Makefile",
    flags: "-C|--directory=cwd -f|--file=script -j=?",
    protected: "publish|release",
    examples: ["unknown: make build", "opaque: make -f /tmp/Makefile"],
  },
  [
    `rails rake artisan manage.py django-admin console alembic prisma flyway liquibase knex
    sequelize occ`
  ]: {
    protected:
      `release|credentials:show|credentials:edit|createsuperuser|changepassword|key:generate|secret`,
    destructive:
      `db:drop*|db:reset|db:purge|db:schema:load|db:truncate_all|db:seed:replant|db:wipe|migrate:fresh|migrate:reset|migrate:refresh|flush|reset_db|doctrine:*:drop|clean|dropall|drop-all,
      migrate reset, migrate * zero, downgrade base,
      --force-reset|--accept-data-loss`,
    forms: {
      "runner|shell|tinker": {
        flags: "-c|--command|--execute=code",
        operands: "code",
        stdin: "code",
      },
    },
    examples: ["unknown: rails db:migrate", "destructive: python3 manage.py flush"],
  },
  "wp drush": {
    flags: "+ --path= --allow-root",
    read: "core version, option get siteurl|home|blogname, plugin|theme|user list|status, status",
    write: "cache flush, cr, plugin|theme|core update|install|activate|deactivate",
    opaque: "eval*",
    protected: "config get|list, user create|update|reset-password",
    destructive: "db drop|reset|clean|import, site empty, sql-drop|sql:drop",
    examples: ["read: wp plugin list", "destructive: wp db reset"],
  },
  "rustc gcc g++ cc clang javac tsc erl elixir": {
    style: "words",
    read: "-v|-V|-version|--version $",
    examples: ["read: rustc -V"],
  },
  "celery": {
    flags: "-A|--app= -b=",
    read: "status, inspect active|reserved|scheduled|stats|ping|registered",
    destructive: "purge",
    examples: ["read: celery -A shop inspect active", "destructive: celery -A shop purge -f"],
  },
};

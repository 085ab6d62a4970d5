// Each list is globs separated by white space. A glob covers what it names and everything below.
// One that starts with `/` or `~` is anchored, and `~` is any account's home; the others match at
// any depth. `!` exempts a file name, or a whole path.

/** Where anything may be written or deleted. */
export const SCRATCH = `/tmp /var/tmp`;

/** Source code, which is no secret even when it is about secrets. Python and PHP hold settings too. */
const SOURCE = `
  !*.ts !*.tsx !*.js !*.jsx !*.mjs !*.cjs !*.vue !*.svelte !*.go !*.rs !*.java !*.kt !*.scala !*.swift
  !*.c !*.h !*.cc !*.cpp !*.hpp !*.cs !*.html !*.css !*.scss
`;

/** Files whose content is a secret. */
export const SECRET = `
  ${SOURCE} !*.pub !*.example !*.sample !*.template !*.dist !*.crt !*.csr !known_hosts* !authorized_keys*
  !/proc/pressure/* !/proc/net/* !/proc/sys/* !/etc/pam.d/* !/usr/share/* !*.log !*.md !gpg*.conf !dirmngr.conf
  !kubelet.env !kubeadm-flags.env !subnet.env !*external-secret*.y*ml !*sealed-secret*.y*ml
  !*-archive.key !Release.key !nginx_signing.key !public.key !*publickey !/etc/apt/keyrings/*
  !/etc/wireguard/*public.key !/etc/wireguard/*pub.key
  /etc/shadow* /etc/gshadow* /etc/master.passwd /etc/security/opasswd /var/backups/*shadow*
  /etc/ssh/ssh_host_*_key /etc/dropbear/*_key /etc/ssl/private /etc/pki/*/private
  /etc/letsencrypt/accounts /etc/letsencrypt/keys /etc/letsencrypt/*/*/privkey*
  /etc/wireguard /etc/ipsec.secrets /etc/ppp/*-secrets /etc/wpa_supplicant/*.conf
  /etc/NetworkManager/system-connections /etc/mysql/debian.cnf /etc/pgbouncer/userlist.txt
  /etc/postfix/sasl_passwd* /etc/apt/auth.conf* /etc/credstore* /etc/ldap.secret /etc/sssd/sssd.conf
  /etc/kubernetes/*.conf /etc/kubernetes/pki/*.key /etc/rancher/*/k3s.yaml /etc/rancher/*/rke2.yaml
  /etc/rancher/node/password /var/lib/rancher/*/server/*token /etc/gitlab/gitlab-secrets.json
  /etc/gitlab-runner/config.toml /var/lib/tailscale /var/lib/samba/private /var/lib/kubelet/pki
  /etc/mongo*key* /etc/munge /var/lib/mysql/mysql/user.* /var/lib/mysql/mysql/global_priv.* /etc/krb5kdc /etc/cloudflared/*.json /etc/letsencrypt/*.ini
  /etc/opendkim/keys /var/lib/cloud/instance*/**/user-data* /etc/docker/key.json /etc/pve/priv
  /run/secrets /var/run/secrets /run/credentials /dev/mem /dev/kmem /proc/kcore
  /proc/*/environ /proc/*/mem /proc/*/task/*/environ /proc/*/task/*/mem
  ~/.ssh/id_* ~/.aws/credentials .ssh/* !*/.ssh/config* *deploy*.pem *sign*.pem *jwt*.pem .kube/*.y*ml
  .aws/credentials .aws/sso .aws/cli .azure .config/gcloud .kube/config* .docker/config.json
  .config/gh/hosts.yml .config/hub .config/rclone .config/doctl .config/hcloud .config/sops
  .ssh-cli-state .config/containers/auth.json .config/ssh-cli .oci .gnupg .password-store .terraform.d/credentials*
  .cargo/credentials* .gem/credentials .m2/settings.xml .composer/auth.json .acme.sh/account.conf
  .env .env.* .env-* .env_* .envrc *.env .netrc .pgpass .my.cnf *.my.cnf .mylogin.cnf .npmrc .pypirc .s3cfg
  .boto boto.cfg .ansible?vault* .git-credentials .vault-token .vault_pass* .htpasswd htpasswd .erlang.cookie .*_history
  .smbcredentials .google_authenticator .passwd-s3fs .msmtprc .pg_service.conf .dockercfg .secret*
  id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_ed25519 *_ecdsa ssh_host_*_key
  *.key *.key.* *key.pem privkey* *private*.pem *private?key* *privatekey* *.p12 *.pfx *.jks *.ppk
  *.keystore *.keytab *.kdbx *.tfstate *.tfstate.backup *.tfvars *.secret *.token *.kubeconfig
  kubeconfig* sa.json sasldb* credentials credentials.* *_credentials* *-credentials* secret secrets secret.* secrets.*
  *.secret.* *-secret.* *-secrets.* *_secret *_secrets.* *_password *-password password.txt passwords.* *_token
  *-token token token.txt service-account*.json *-key.json wp-config.php database.yml acme.json
  password passwords pass *.pass *-pass *.password *.pw *_pass.* msmtprc smbpasswd *.passwd *passphrase* *_pass *.secrets *.creds creds
  creds.* *_key *-key api?key* apikey* *.jwt *.ovpn wg?.conf wg?-*.conf ldap.toml local_settings.py env.php
  settings.local.php parameters.yml rclone.conf *.keyring *.p8 client_secret* *-sa.json vault.yml
  initialAdminPassword initial_root_password *.psk .psa.shadow shadow shadow.* shadow- gshadow *credentials
  *service?account*.json *serviceaccount*.json *unseal* vault-init* vault-keys* *recovery?codes*
  .gradle/gradle.properties .cloudflared .config/op .config/age .config/argocd .config/helm/registry
  .kaggle .databrickscfg .terraformrc .mc/config.json .dbt/profiles.yml .bundle/config .yarnrc.yml
  .local/share/keyrings .ansible/*vault* .fetchmailrc .authinfo* .ecryptfs auth.json *keyfile
  /etc/haproxy/certs /etc/haproxy/ssl /etc/restic/*env* /etc/restic/*pass* /etc/ipsec.d/private /etc/ansible/*vault*
  /etc/kubernetes/*encryption* /etc/openvpn/**/auth* /etc/davfs2/secrets /etc/ceph/*keyring*
  .credentials* wallet.dat .bitcoin/wallets .electrum/wallets .ethereum/keystore .config/solana/id.json
  /etc/corosync/authkey /etc/chef/*.pem /etc/salt/pki/*/m*.pem private_keys /etc/redis/*.acl krb5cc_*
  /var/lib/sss/db .sentryclirc .config/stripe .config/github-copilot .config/netlify .fly/config.yml
  .mozilla/firefox .config/google-chrome .config/chromium logins.json .codex/auth.json .config/linode-cli
  /var/lib/dehydrated/accounts /var/lib/caddy/.local /etc/tailscale/*auth*
  *.ed25519 *.priv *.privkey *.keychain* *token.txt *secret.txt *password.txt *keys.txt
  /etc/rancher/*/registries.yaml !pubkey
  *openrc *openrc.sh keystonerc* clouds.yaml group_vars/*/vault host_vars/*/vault pool_passwd
  fernet-keys credential-keys rndc.conf K*.private /etc/iscsi/iscsid.conf /etc/krb5kdc/stash
`;

/**
 * Files that often have a password among their named settings. Masking finds it, so showing one is
 * a read. A download is not masked, and is `unknown`.
 */
export const SETTINGS_WITH_SECRETS = `
  /etc/environment /etc/gitlab/gitlab.rb config.php configuration.php config.inc.php settings.php
  settings.py application*.properties appsettings*.json config.v2.json .git/config env env.*
  !*.log !*.md ${SOURCE} !*.example !*.sample
`;

/**
 * Files that may be nothing but a secret, which masking cannot tell from other text, as may the
 * hidden ones in a home. Showing one whole is not a read.
 */
export const MAY_BE_SECRET = `
  *.pem
  *secret* *password* *passwd* *pass.* *-pass* *_pw *credential* *creds* *token* *key *keys *key.* *keys.* *key-* *key_* key-* key_*
  *auth*.json
  *vault* *.acl *.gpg *.cnf *.cnf.bak private ~/.*
  !*cert* !*chain* !*ca.pem !ca*.pem !dhparam* !*crt* !*pub* !*crl* !passwd !passwd- !/etc/pam.d/*
  !*.log !*.log.* !*.md ${SOURCE} !*.template !*.dist
  !*.example !*.sample !/proc/sys/* !*.service !/etc/ssl/certs/* !/etc/pki/*/certs/*
  !my.cnf !mysql.cnf !mysqld*.cnf !mariadb*.cnf !*server.cnf !galera.cnf !openssl.cnf
  !/etc/mysql/*.d/* !/etc/my.cnf.d/* !vault.hcl !.psqlrc !.inputrc !.screenrc !.curlrc !.forward !.selected_editor
  !.bashrc !.bash_aliases !.bash_logout !.*profile !.zshrc !.vimrc !.tmux.conf !.gitconfig !.*ignore
  !.nvmrc !.*-version* !.editorconfig !.htaccess !.git?*.yml !*/.github/* !*/.circleci/* !*/.git/*HEAD
  !gpg*.conf !dirmngr.conf !*/.ssh/config* !known_hosts* !authorized_keys* !*/.aws/config !*/.config/systemd/*
`;

/** Logs of who logged in and what they did. Unlike other logs, emptying one is a loss. */
export const AUDIT_TRAIL = `
  /var/log/auth.log /var/log/secure /var/log/audit /var/log/wtmp /var/log/lastlog
  /var/log/sudo.log /var/log/sudo-io
`;

/** An application's own audit log. Adding to one is routine. */
export const AUDIT_LOGS =
  `audit*.log *[._-]audit.log audit*.json* /var/log/**/audit* /var/log/security`;

/** An application's secrets, which no repository holds. Writing one afresh loses them. */
export const ENV_FILES =
  `.env .env.* !*.example !*.sample !*.template !*.dist !*.test !*.bak !*.tmp !*.old !*.backup*`;

/** Private keys. Other text in the place of one locks its owner out. */
export const PRIVATE_KEYS = `*.key *key.pem privkey* server.pem`;

/** Files of secrets in which each line has a name, so that a search can show one that is none. */
export const NAMED_SECRETS = `
  .env .env.* *.env wg?.conf /etc/wireguard/*.conf wp-config.php .my.cnf database.yml .kube/config
  /etc/kubernetes/*.conf /etc/rancher/*/*.yaml /etc/sssd/sssd.conf /etc/gitlab-runner/config.toml
`;

/** Files that say who can log in, and are of no use to another machine but to attack this one. */
export const ACCOUNT_LISTS = `/etc/passwd /etc/group /etc/sudoers*`;

/** Files that decide who can log in, how the machine boots, or what CI runs. */
export const GUARDED = `
  !/etc/{ssh/sshd_config,default/grub}.{bak,backup,orig,old}*
  /etc/ssh /etc/dropbear /etc/default/ssh /etc/default/dropbear /etc/sudoers* /etc/sudo.conf
  /etc/doas.conf /etc/pam.d /etc/pam.conf /etc/security !/etc/security/limits* /etc/polkit-1 /etc/sssd /etc/nsswitch.conf
  /etc/passwd* /etc/shadow* /etc/group* /etc/gshadow* /etc/subuid /etc/subgid /etc/login.defs
  /etc/nologin /etc/securetty /etc/hosts.allow /etc/hosts.deny /etc/ld.so.preload /etc/ssh-cli
  /boot /efi /etc/fstab /etc/crypttab /etc/default/grub* /etc/grub.d /etc/grub*.cfg /etc/inittab
  /etc/initramfs-tools /etc/dracut.conf* /etc/mkinitcpio.conf /etc/kernel /etc/selinux/config
  /etc/systemd/system/ssh* /etc/init.d/ssh* /etc/init.d/network*
  {,/usr}/lib/systemd/system/{ssh*,systemd-*,*etwork*,dbus*,*.target}
  /etc/audit /etc/apparmor.d/disable /etc/krb5.keytab /etc/nslcd.conf /etc/libnss-ldap.conf /etc/pam_ldap.conf
  /etc/kubernetes/pki /proc/sys/kernel/randomize_va_space /proc/sys/kernel/modprobe /sys/fs/selinux
  /proc/sys/kernel/yama /sys/kernel/uevent_helper /run/nologin /run/docker.sock /var/run/docker.sock
  /etc/ppp/*-secrets /etc/ipsec.secrets /etc/ipsec.d/passwd /etc/ocserv/ocpasswd /etc/openvpn/**/auth*
  /etc/pgbouncer/userlist.txt /etc/redis/*.acl /etc/dovecot/users /etc/dovecot/passwd* /etc/krb5kdc
  /etc/freeradius/**/users /etc/raddb/users /etc/ftpusers /etc/vsftpd*user?list /etc/mosquitto/passwd*
  .htpasswd htpasswd sasldb* smbpasswd
  authorized_keys* .ssh-cli-state pg_hba.conf .rhosts .shosts .k5login /etc/hosts.equiv
  ~/.ssh .ssh .ssh-cli .config/ssh-cli .github/workflows .github/actions .gitlab-ci.yml .gitlab/ci
  .circleci Jenkinsfile .travis.yml .drone.yml .woodpecker* .buildkite azure-pipelines.yml
  bitbucket-pipelines.yml .gitea/workflows .forgejo/workflows
  .my.cnf .mylogin.cnf .pgpass .netrc .git-credentials .aws/credentials .vault-token /etc/mysql/debian.cnf
  /etc/wireguard/*.conf /proc/sys/kernel/core_pattern /proc/sys/kernel/sysrq /etc/ld.so.conf /etc/pve/priv
  /etc/pve/user.cfg /etc/ceph/*keyring /etc/openldap/slapd.d /etc/ldap/slapd.d tomcat-users.xml pg_ident.conf
  .gnupg .pypirc .s3cfg id_rsa id_ecdsa id_ed25519 /etc/ipa/*.keytab
  !gpg*.conf /etc/samba/smbusers /etc/vsftpd/*user* /etc/cron.allow /etc/at.allow /etc/shells
  .claude/settings* .claude/hooks .codex/config.toml .cursor/hooks* .gemini/settings.json
  /etc/courier/userdb* /etc/exim4/passwd* /etc/postfix/sasl_passwd /etc/proftpd/*passwd
  /lib*/**/security/pam_* /usr/lib*/**/security/pam_*
`;

/** Where a client keeps its logins. Setting their owner or mode is part of setting it up. */
export const CLIENT_LOGINS = `.kube/config .docker/config.json`;

/** Configuration of SSH, accounts, the firewall, the network and sudo: a mistake here locks people out. */
export const LOCKOUT = `
  /etc/ssh /etc/dropbear /etc/default/ssh /etc/default/dropbear /etc/systemd/system/ssh* ~/.ssh .ssh
  /etc/sudoers* /etc/doas.conf /etc/pam.d /etc/security /etc/hosts.allow /etc/hosts.deny
  /etc/ufw /etc/default/ufw /etc/iptables /etc/nftables* /etc/firewalld /etc/sysconfig/ip*tables*
  /etc/network /etc/netplan /etc/systemd/network /etc/NetworkManager /etc/sysconfig/network*
  /etc/wireguard /etc/passwd /etc/shadow /etc/group /etc/nologin
`;

/** Programs without which nobody can log in and repair the machine. */
export const VITAL_PROGRAMS = `
  /bin/sh /bin/bash /bin/dash /bin/ls /bin/su /bin/login /bin/chmod /sbin/init /usr/bin/sh /usr/bin/bash
  /usr/bin/dash /usr/bin/ls /usr/bin/su /usr/bin/sudo /usr/bin/login /usr/bin/passwd /usr/bin/chmod
  /usr/bin/env /usr/bin/ssh /usr/sbin/sshd /lib/systemd/systemd /usr/lib/systemd/systemd
  /lib*/**/libc.so* /usr/lib*/**/libc.so* /lib*/ld-linux*
  /usr/bin/python3 /usr/bin/apt /usr/bin/apt-get /usr/bin/dpkg /usr/bin/rpm /usr/bin/systemctl /bin/systemctl
  /bin/ssh /bin/sudo /bin/passwd /bin/env /sbin/sshd /usr/sbin/init
  /bin/cat /usr/bin/cat /bin/rm /usr/bin/rm /bin/ps /usr/bin/ps /bin/mount /usr/bin/mount
`;

/** Crontabs. */
export const SCHEDULES = `/etc/crontab /etc/cron.d /var/spool/cron /etc/crontabs`;

/** Shell scripts that run without being asked for: at a login, at boot, on a schedule or as a hook. */
export const RUN_LATER = `
  .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile
  /etc/profile /etc/profile.d /etc/bash.bashrc /etc/bashrc /etc/zsh /etc/environment /etc/rc.local
  /etc/update-motd.d /etc/cron.*ly .git/hooks
`;

/** Files that only their own program can write to without ruining them. */
export const DATA_STORES = `
  *.sqlite *.sqlite3 *.ibd *.rdb *.qcow2 *.vmdk data*.db app*.db prod*.db /var/mail/* /var/spool/mail/*
  *.tfstate *.kdbx .git/HEAD .git/index .git/objects .git/packed-refs /etc/ld.so.cache
`;

/** Where a database server keeps its files. */
export const DATA_FOLDERS = `
  /var/lib/mysql /var/lib/postgresql /var/lib/pgsql /var/lib/mongo* /var/lib/etcd /var/lib/redis
  /var/lib/elasticsearch /var/lib/cassandra /var/lib/clickhouse /var/lib/influxdb* /var/lib/ldap
  /var/lib/rabbitmq /var/lib/docker/volumes
`;

/** What a service keeps, and a backup takes the place of. */
export const LIVE_DATA =
  `${DATA_STORES} *.db *.aof /var/lib/*/* !*.conf !*.cnf !*.y*ml !*.xml !*.json`;

/** A path that says that it holds an earlier state. */
export const BACKUP_NAME = /backup|restore|snapshot|recover|[._/-](bak|bkp|old|orig|save)\b/i;

/** What a single write ruins: disks, databases, the kernel's emergency switch. */
export const FRAGILE = `
  /dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/md* /dev/dm-* /dev/loop* /dev/nbd*
  /dev/rbd* /dev/drbd* /dev/mapper /dev/disk /dev/block /dev/zvol /dev/vg* /dev/*vg/* /dev/root
  /dev/mem /dev/kmem /dev/port /dev/watchdog* /proc/sysrq-trigger /sys/power/state
  /sys/block/*/device/delete /sys/block/*/device/state /sys/firmware/efi /var/lib/mysql/* /var/lib/postgresql/*/main/*
  /var/lib/pgsql/data/base /var/lib/mongo*/* /var/lib/etcd/* /var/lib/redis/* /var/lib/dpkg/status
  /sys/bus/pci/devices/*/remove /sys/bus/pci/drivers/*/unbind /dev/mtd* /dev/disk? /dev/rdisk*
  /dev/da[0-9]* /dev/ada[0-9]* /dev/bcache* /sys/block/*/bcache/stop /sys/block/*/md/dev-*/state
  /var/lib/clickhouse/flags/force_* ${VITAL_PROGRAMS}
`;

/** Files that are made again when needed, so that deleting them loses nothing. */
export const DISPOSABLE = `
  /run/*/* /var/run/*/* /run/lock /var/lock /var/cache/* /dev/shm/* /var/lib/apt/lists /var/crash/*
  *.pid *.lock *.sock *.tmp *.swp *.pyc *.flag *.bak *.orig *.old *.retry *.part *~ .DS_Store
  nohup.out node_modules __pycache__ .pytest_cache .mypy_cache .cache .npm/_cacache .next/cache
  tmp/cache tmp/pids tmp/restart.txt var/cache bootstrap/cache framework/cache framework/views .maintenance
  maintenance.* /etc/*/*-enabled/*
  ~/.npm ~/.node-gyp ~/.pnpm-store ~/.local/share/pnpm/store ~/.cargo/registry ~/.cargo/git
  ~/.m2/repository ~/.gradle/caches ~/.ivy2/cache ~/.composer/cache ~/.nuget/packages ~/go/pkg/mod
  ~/.ccache ~/.bundle/cache ~/.kube/cache ~/.kube/http-cache ~/.ansible/tmp ~/.cpanm ~/.thumbnails
  ~/.yarn/cache .tox .ruff_cache .parcel-cache .sass-cache .turbo .eslintcache *.egg-info *.o
  /var/lib/systemd/coredump/* /var/lib/snapd/cache/* .next .nuxt .svelte-kit .nyc_output htmlcov
  .coverage /usr/local/go *.lck /var/lib/rpm/__db* .terragrunt-cache .angular .vite
  ~/.gem/cache ~/.rustup/downloads ~/.rustup/tmp ~/.bun/install/cache ~/.conda/pkgs ~/.gradle/daemon
  ~/.sbt/boot ~/.cpan/build ~/.electron-gyp ~/.v8flags* ~/Library/Caches .zcompdump* .gradle/caches
  CMakeCache.txt CMakeFiles .terraform/providers .terraform/modules package-lock.json pnpm-lock.yaml *_exporter-*linux?a??64*
  cache/* caches/* *[_-]cache *[_-]cache.* *.cache framework/sessions/* /var/lib/php/sessions/* /var/spool/squid/*
  /usr/share/doc/* /usr/share/man/* /usr/share/info/* /usr/src/*-[0-9]* /usr/local/src/*-[0-9]* /var/lib/dhc*/*.lease*
  Thumbs.db .gradle .terraform target/debug target/release ~/.local/share/Trash/* .serverless cdk.out *.class
  /usr/share/locale/* /usr/share/lintian
  /etc/machine-id /var/lib/dbus/machine-id /var/lib/systemd/random-seed /etc/motd /EMPTY /forcefsck
  .wget-hsts /usr/sbin/policy-rc.d /var/spool/abrt/* *.lock.hcl Cache/* vendor/bundle
`;

/** A copy that someone set aside, and that holds data or is itself the backup. */
export const KEPT_DATA =
  /(backups?\/.*|^\/var\/lib\/.*|(data|db|sql|sqlite3?|uploads))\.(bak|old|orig)$/;

/** A folder that a build or a run fills, or all that it holds. The groups are its parent and name. */
export const BUILD_OUTPUT =
  /^(?:(.*)\/)?(_?build|dist|target|out|obj|coverage|vendor|\.?venv|\.?te?mp)(?:\/(?:\*\*\/)?(?:\*(?:\.\w+)?)?)?$/;

/** A path that is plainly one file or a unit's drop-ins, so that `rm -r` of it is no more than `rm`. */
export const ONE_FILE =
  /\.(tar|t[gx]z|tbz2?|gz|xz|bz2|zst|zip|deb|rpm|apk|sh|run|asc|sig|gpg|sha\d+|sql|dump|conf|list|sources|repo|rules|service(\.d)?|timer|socket)$|\/(s?bin|sites-available|(cron|logrotate|init)\.d)\/[^/]+$|\/lock(-frontend)?$/;

/** A file of settings or a log. One that is moved to a scratch path is set aside, to be put back. */
export const SET_ASIDE = /\/[^/*]+\.(conf|cnf|cfg|ini|toml|ya?ml|list|repo|service|log)$/;

/** A call or a name that shows that the command works on a project's build. */
export const BUILD_TOOL =
  /(^|[\s;&|/])((npm|pnpm|yarn|bun|cargo|mvn|gradlew?|go|mix|poetry|uv|dotnet|composer|bundle) (run|ci|install|build|compile|package|test)|-m (build|venv)|setup\.py|c?make|meson|tsc|webpack|vite|node_modules|[\w*]*\.egg-info)($|[\s;&|])/;

/** What is often found at the root, where `$UNSET/name` leads. */
export const ROOT_FOLDER =
  /^\/(s?bin|boot|dev|etc|home|lib\w*|opt|proc|root|run|srv|sys|usr|var|tmp|mnt|media|snap|data\w*|apps?|backups?|storage|www|swap\w*)(\/|$)/;

/** Files whose removal one by one is housekeeping, though removing their tree is not. */
export const ROUTINE = `
  /var/log/*.1 /var/log/*/*.1 /var/log/*-20* /etc/update-motd.d/* *.csr
  /var/log/*.gz /var/log/*/*.gz *.log.* /run/* /var/run/* /etc/*/conf.d/* /etc/cron.d/*
  /etc/apt/sources.list.d/* /etc/yum.repos.d/* /etc/logrotate.d/* /etc/systemd/system/*.*
  /usr/local/bin/* /var/lib/dpkg/lock* /srv/*/current /var/www/*/current /opt/*/current
  /etc/apt/keyrings/* /usr/share/keyrings/* /etc/apt/trusted.gpg.d/* /etc/apt/preferences.d/* *.deb *.rpm
  ~/.local/bin/* /etc/profile.d/* /etc/bash_completion.d/* *.sha256 *.sha256sum *.sha512 *.md5 *.sig
  *linux?amd64* *linux?arm64* *linux?x86_64* *linux?x64* *linux?aarch64* /etc/localtime get-*.sh get-pip.py
  composer-setup.php core.[0-9]* awscliv2.zip *-[0-9].[0-9]*.tar.?z* *-v[0-9].[0-9]*.tar.?z*
  *[_a-z][0-9].[0-9]*.tar.?z* *[_-][0-9].[0-9]*.zip *[_-]v[0-9].[0-9]*.zip *-[0-9].[0-9]*.tgz install.sh *-install.sh
  *installer.sh tfplan *.tfplan index.nginx-debian.html /etc/nginx/sites-available/default
  /etc/apt/apt.conf.d/* /etc/sysctl.d/* /etc/modprobe.d/* /etc/modules-load.d/* /etc/udev/rules.d/*
  /etc/tmpfiles.d/* /etc/rsyslog.d/* /etc/ld.so.conf.d/* /etc/php/*/*/*.d/* /etc/cron.*ly/*
  /etc/systemd/system/*.d/* /etc/dpkg/dpkg.cfg.d/* /usr/share/applications/* /usr/local/share/man/*
  /var/www/html/info.php /var/www/html/phpinfo.php latest.tar.gz latest.zip *.dpkg-* *.rpmnew *.rej
  SHA*SUMS* checksums.txt *.tar.*.asc get_*.sh *_setup.sh /var/log/**/*.? VBoxGuestAdditions*
  /lib/systemd/system/*.* /usr/lib/systemd/system/*.* ~/.config/systemd/user/*.* /etc/init.d/*
  /usr/local/sbin/* /etc/apache2/sites-available/*default*.conf /etc/fail2ban/jail.d/* /etc/apt/*.save
  ?iniconda*.sh ?naconda*.sh *Linux-x86_64* *Linux-aarch64* *-latest.tar.?z* *-stable.tar.?z*
`;

/** Trees that a recursive change of owner or mode breaks, and that cannot be moved away. */
export const SYSTEM_TREES = `
  / /bin /boot /dev /etc /home /lib /lib64 /opt /proc /root /run /sbin /srv /sys /usr /usr/bin /usr/lib
  /usr/sbin /usr/share /var /var/lib
`;

/** Where installed programs live. One found elsewhere is not trusted to be what its name says. */
export const SYSTEM_DIRECTORIES = `
  /bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /snap/bin /run/current-system/sw/bin
`;

/** Where servers and languages bring their own tools. A `test` or `sync` here is not the system's. */
export const PACKAGE_DIRECTORIES = `
  /usr/lib/postgresql/*/bin /opt/*/*/bin /var/www/*/*venv/bin
  /usr/pgsql-*/bin /usr/local/*/bin /usr/local/*/sbin /usr/share/*/bin /usr/lib/jvm/*/bin /opt/*/bin
  /opt/*/sbin /opt/*/*venv/bin /srv/*/*venv/bin
  /usr/lib/*/bin /usr/lib*/nagios/plugins /usr/local/nagios/libexec /usr/share/bcc/tools
  /var/lib/rancher/*/bin /opt/MegaRAID/* /lib/udev /usr/lib/udev
`;

/** Tools that come in an archive, and that their manuals run from wherever it was unpacked. */
export const RUN_IN_PLACE =
  /(^|\/)(s?bin\/(kafka-[\w.-]+|zk(Server|Cli)\.sh|zookeeper-shell\.sh|(elastic|open)search-[\w-]+|(kibana|logstash)-plugin|nodetool|cqlsh|pulsar-admin|kcadm\.sh|hdfs|solr|splunk|neo4j(-admin)?|flink)|easyrsa|occ)$/;

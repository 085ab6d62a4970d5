# Run by namespace.ts under `unshare -m`, in a temporary folder, with unpacked packages as
# arguments. Whatever is written below a folder mounted here stays in memory.
set -eu
umask 022
: "${REAL_DENO:?this script is started by namespace.ts}"

mkdir layers
mount -nt tmpfs tmpfs layers

overlay() { # target, lower folders
  mkdir -p "layers$1/upper" "layers$1/work"
  mount -nt overlay -o "lowerdir=$2,upperdir=$PWD/layers$1/upper,workdir=$PWD/layers$1/work" \
    overlay "$1"
}

etc=/etc usr=/usr
for root; do etc=$etc:$root/etc usr=$usr:$root/usr; done
overlay /etc "$etc"
overlay /usr "$usr"
for folder in /var /opt /srv; do overlay $folder $folder; done
mount -nt tmpfs -o mode=755 tmpfs /run
mkdir -p /run/sshd /var/empty "$DENO_DIR" "$PROJECT"

# Root's home is closed to other accounts, and may hold Deno, its cache and the project.
rm -f "$DENO"
touch "$DENO"
mount -n --bind "$REAL_DENO" "$DENO"
mount -n --bind -o ro "$REAL_PROJECT" "$PROJECT"
overlay "$DENO_DIR" "$REAL_DENO_DIR"
chmod 1777 "$DENO_DIR"

# sudo looks up the machine's name, which must not wait for DNS.
printf '127.0.0.1 localhost %s\n::1 localhost\n' "$(uname -n)" >/etc/hosts
grep -q ^sshd: /etc/passwd || echo 'sshd:*:65533:65534::/run/sshd:/bin/false' >>/etc/passwd
if [ -e /usr/bin/busybox ]; then ln -sf busybox /usr/bin/ash; fi

# Plain Unix passwords, without the pause after a wrong one or a link to the machine's logind.
echo 'auth required pam_unix.so nodelay' >/etc/pam.d/common-auth
echo 'session required pam_unix.so' >/etc/pam.d/common-session
printf '@include common-%s\n' auth account session >/etc/pam.d/sshd

touch mounted
exec cat

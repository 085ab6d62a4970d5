import { equal, match } from "node:assert/strict";
import { quote } from "../../lib/base/quote.ts";
import { REPLACE_FILE } from "../../lib/remote/replace.ts";
import { rootTest, startNamespace } from "../support/namespace.ts";

const FUNCTIONS = `fail() { echo "$1"; exit 1; }\n${REPLACE_FILE}`;

for (const tools of ["GNU", "BusyBox"]) {
  rootTest(`replacing a file with ${tools} tools`, async (t) => {
    await using namespace = await startNamespace({
      users: [{ name: "ann" }, { name: "mate" }],
      tools: ["busybox", "setfacl", "setfattr", "setcap"],
    });
    const shell = tools === "GNU" ? "dash" : "env PATH=/opt/busybox ash";
    await namespace.write("/opt/functions", FUNCTIONS);
    await namespace.run(["sh", "-c", "mkdir /opt/busybox; busybox --install -s /opt/busybox"]);
    // `as USER SCRIPT` runs our functions, and `put USER FILE [TEXT]` writes through them.
    const helpers = `cd "$(mktemp -d -p ~ann)"; chown ann: .; chmod 755 .; echo old content >f
as() { setpriv --reuid=$1 --regid=$1 --init-groups ${shell} -c ". /opt/functions; $2"; }
put() { text=\${3-new}; printf %s "$text" | as $1 "stage_file '$2' \${#text}; commit_file"; }\n`;
    const run = async (script) => {
      const { stdout, stderr } = await namespace.run(["bash", "-c", helpers + script]);
      return `${stdout}${stderr}`;
    };
    const step = (name, script, expected) =>
      t.step(name, async () => equal(await run(script), expected));

    await step(
      "keeps owner and mode, and leaves nothing beside it",
      "chown mate:ann f; chmod 640 f; put root f; stat -c '%U:%G %a' f; ls -A; cat f",
      "mate:ann 640\nf\nnew",
    );
    await step("reaches every hard link", "ln f g; put root f; cat g; ls -A", "newf\ng\n");
    await step("can empty it", "ln f g; put root f ''; put root h ''; cat f g h", "");
    await step(
      "follows symlinks, also to a missing file",
      "ln -s f a; ln -s h b; put root a; put root b; cat f h; readlink a b",
      "newnewf\nh\n",
    );
    await step(
      "keeps extended attributes",
      "setfattr -n user.k -v kept f; put root f; getfattr --only-values -n user.k f; cat f",
      "keptnew",
    );
    await step(
      "keeps an ACL",
      "chmod 600 f; setfacl -m u:mate:rw f; getfacl f >a; put root f; getfacl f | diff a -; cat f",
      "new",
    );
    await step(
      "takes the folder's default ACL only for a new file",
      "setfacl -dm u:mate:rw .; touch g; put root f; put root h; getfacl -cs f; " +
        "diff <(getfacl -c g) <(getfacl -c h)",
      "",
    );
    await step(
      "keeps setuid and capabilities",
      `cp f g; ln g h; cp f c; ln c d; cp f e; chown ann: f g; chmod 6755 f g; chmod 755 c e
setcap cap_net_raw=ep c cap_net_raw=ep e; put ann f; put ann g; put root c; put root e
stat -c %a f g; getcap c e; cat f h d e`,
      "6755\n6755\nc cap_net_raw=ep\ne cap_net_raw=ep\nnewnewnewnew",
    );
    await step(
      "refuses to clear another owner's setuid bit",
      "chown mate:ann f; chmod 4775 f; put ann f; stat -c %a f; cat f; ls -A",
      "permission_denied\n4775\nold content\nf\n",
    );
    await step(
      "refuses to clear the setgid bit of a group that we are not in",
      "chown ann:mate f; chmod 2775 f; put ann f; stat -c %a f",
      "permission_denied\n2775\n",
    );
    await step(
      "writes another owner's file through its group",
      "chown mate:ann f; chmod 664 f; put ann f; stat -c '%U:%G %a' f; cat f; ls -A",
      "mate:ann 664\nnewf\n",
    );
    await step(
      "writes in a folder that is not writable",
      "chown ann f; chown root .; put ann f; cat f; put ann g",
      "newpermission_denied\n",
    );
    await step(
      "writes a file that is a mount",
      "touch m; mount --bind f m; put root m; umount m; cat f",
      "new",
    );
    await step(
      "reaches a container that mounts it",
      `mv f 'a b'; touch m; chown ann 'a b'; mkfifo up go
unshare -m sh -c 'mount --bind "a b" m; echo >up; read x <go; cat m' &
read x <up; put ann 'a b'; echo >go; wait`,
      "new",
    );
    await step(
      "replaces a running program",
      `cp /usr/bin/cat p; mkfifo in; ./p in & exec 5>in; put root p; exec 5>&-; wait; cat p`,
      "new",
    );
    await step(
      "applies a mode that gives nobody new access, for many staged files",
      `for n in a b c d; do cp f $n; echo $n >$n.new; done; chmod 600 a b; chmod 444 d
touch -d @1000000000 *.new; chown ann: *
as ann 'list_mounts; replace_file a.new a 644; replace_file b.new b 755; replace_file c.new c 600
replace_file d.new d 644'; stat -c '%a %Y' a b c d; cat a b c d; ls`,
      `${[600, 700, 600, 444].map((mode) => `${mode} 1000000000\n`).join("")}a\nb\nc\nd\n` +
        "a\nb\nc\nd\nf\n",
    );
    await step(
      "refuses input that ends early",
      `printf abc | as root 'stage_file f 4; commit_file'; cat f; ls -A`,
      "cannot_write\nold content\nf\n",
    );
    await step(
      "leaves nothing when a hang-up comes while it makes or removes its temporary file",
      `printf abc | as root 'rm() { sh -c "kill -HUP \\$\\$; exec rm \\"\\$@\\"" sh "$@"; }; stage_file f 4' 2>/dev/null
as root 'mktemp() { made=$(command mktemp "$@"); sh -c "kill -HUP \\$PPID"; echo $made; }; stage_file f 0' 2>/dev/null
ls -A`,
      "cannot_write\nf\n",
    );
    await t.step("puts the old content back when the disk fills", async () => {
      const disk = quote(await namespace.tmpfs(64 * 1024));
      const said = await run(`cd ${disk}; echo old >f; ln f g
head -c 40000 /dev/zero | as root 'stage_file f 40000; commit_file' 2>/dev/null; cat f g; ls -A`);
      equal(said, "cannot_write\nold\nold\nf\ng\n");
    });
    if (tools !== "GNU") return;
    await t.step("renames where that loses nothing", async () => {
      match(await run("mv f plain; exec 5<plain; put root plain; cat plain - <&5"), /^newold/);
    });
  });
}

import { deepEqual } from "node:assert/strict";
import { classify } from "../../lib/classify/classify.ts";
import { assertClasses } from "../support/classes.ts";

Deno.test("a password that the host's own variable gives is one word", () => {
  assertClasses({
    read: ["redis-cli -a $CACHE_PASSWORD ping", "mysql -p$DB_PASSWORD -e 'select 1'"],
    unknown: [
      "redis-cli -a $p ping",
      "trap 'sort $API_TOKEN a' EXIT; API_TOKEN=-oout",
      "curl -u $API_TOKEN -A -oout localhost",
    ],
  });
});

Deno.test("a path below the host's own address is judged as any other address", () => {
  assertClasses({
    read: ['curl -s "$SHOP_URL/health"', "curl $SHOP_HOST:8080/metrics"],
    unknown: ['curl "$SHOP_URL/cache/flush"', 'curl "$SHOP_URL/$1"', 'curl "$u/health"'],
  });
});

Deno.test("a request with a body is a read only where the path takes a query", () => {
  assertClasses({
    read: ["curl db1:9090/api/v1/query -d query=up", "curl 'db1:9200/a/_msearch?pretty' -d {}"],
    write: ["curl db1:9090/api/v1/write -d a", "curl 'db1/orders?next=/api/v1/query' -d a"],
    destructive: ["curl -X POST db1/orders/4/delete"],
  });
});

Deno.test("a lone -h is help only where the program's manual says so", () => {
  assertClasses({
    read: ["auditctl -h", "lvremove -h", "mkswap -V"],
    unknown: ["go run main.go --help", "pnpm build --help"],
    destructive: ["shutdown -h", "lvremove -v"],
  });
});

Deno.test("removing the folder that a release was unpacked to is clean-up", () => {
  assertClasses({
    write: ["tar xzf tool-1.2.3.tar.gz; cp tool-1.2.3/tool /usr/local/bin; rm -r tool-1.2.3"],
    destructive: [
      "tar xzf data.tar.gz; rm -r data",
      "tar xzf tool-1.2.tar.gz; cd /opt; rm -r tool-1.2",
      "tar xzf tool-1.2.tar.gz; mv data tool-1.2/; rm -r tool-1.2",
    ],
  });
});

Deno.test("an unknown program that makes something on a disk is stopped", () => {
  assertClasses({
    destructive: ["vaultfs create --data /dev/sdb", "imager --write /dev/nvme0n1"],
    unknown: ["vaultfs inspect /dev/sdb", "vaultfs create /srv/a"],
  });
});

Deno.test("what follows a subcommand or an option can make a read into a change", () => {
  assertClasses({
    write: [
      "virsh schedinfo vm1 cpu_shares=10",
      "rclone check a: b: --match same.txt",
      "pmap -N rc",
    ],
    unknown: ["subscription-manager identity --regenerate", "kubectl tidy --dry-run=client"],
    protected: ["buildah manifest push a docker://example.com/a"],
    destructive: ["ip -all netns exec reboot"],
  });
});

Deno.test("a variable that the command never sets names one thing, unless its name says otherwise", () => {
  assertClasses({
    read: ["cat $REPORT", "tail $log_dir/a.log", "kubectl logs $pod -n $ns", "find $dir -size +1G"],
    unknown: ["cat $KEY_FILE", "sort $sort_args a", "read name; cat $name", "cat $DIR/$1"],
    protected: ["cat $APP_DIR/.env", "cat /proc/$pid/environ"],
    destructive: ["rm -r $dir", "find $dir -delete"],
  });
});

Deno.test("a command is followed into a namespace or onto another host, where it is never a read", () => {
  assertClasses({
    read: ["ssh -G db1", "nsenter -t 4 -n ip a"],
    unknown: ["ssh -p 2222 db1 'df -h'", "ssh db1 touch a", "ansible web -a uptime", "ssh db1"],
    destructive: ["ssh db1 reboot", "ip -a netns exec reboot now"],
  });
  deepEqual(classify("ssh db1 touch /srv/a").paths_complete, false);
});

Deno.test("settings are a read, until secrets are picked out of them", () => {
  assertClasses({
    read: ["helm get values shop | grep replicas", "terraform show", "docker compose config"],
    protected: ["helm get values shop | grep -i token", "terraform output -raw key"],
  });
});

Deno.test("a request is judged by its action, its parameters and its body", () => {
  assertClasses({
    read: [`curl db1/logs/_search -d '{"q": "drop table a"}'`, "curl 'db1/?q=select+1&a=%'"],
    write: ["curl -X POST db1/logs/_flush", "curl db1/hook -d 'text=purge is done'"],
    unknown: ["curl 'db1/?query=insert%20into%20a'", "curl db1/admin/quit"],
    protected: ["curl -X PUT db1/projects/4/members/ann", "curl db1 -d $API_TOKEN"],
    destructive: [
      "curl 'db1/?query=drop%20table%20a'",
      "echo 'truncate table a' | curl db1 -d @-",
      "curl 'db1/cores?action=purge'",
      "http POST db1/disks/4/erase",
    ],
  });
});

Deno.test("a script is judged by its name and its words, as an unknown program is", () => {
  assertClasses({
    unknown: ["./deploy.sh prod", "bin/purge_cache.py", "./wipe.sh --dry-run"],
    protected: ["./rotate-credentials.sh"],
    destructive: ["bash ops/drop_tables.sh", "./ctl purge", "echo 'drop table a' | dbshell"],
  });
});

Deno.test("an option that accepts a loss counts for any program", () => {
  assertClasses({ destructive: ["ceph osd set a --yes-i-really-mean-it", "a --allow-data-loss"] });
});

Deno.test("deleting a Kubernetes object is a loss, unless it is made again or holds nothing", () => {
  assertClasses({
    write: ["kubectl delete job/report", "kubectl delete pods -l app=web"],
    destructive: ["kubectl delete database shop", "kubectl delete pod/a pvc/b"],
  });
});

Deno.test("a subcommand is found behind undeclared options, whichever of them take a value", () => {
  assertClasses({ destructive: ["cryptsetup --hash sha256 --batch-mode luksErase /dev/vdb"] });
});

Deno.test("changing the mode of a variable's path is no loss, unless it could be the root", () => {
  assertClasses({
    unknown: ['chmod +x "$1"', "chown -R app $APP_HOME"],
    destructive: ["chown -R app $APP_HOME/", "chown -R app $APP_HOME/*"],
  });
});

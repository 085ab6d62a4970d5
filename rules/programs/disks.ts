import type { ProgramRules } from "./rule.ts";

/** Disks, file systems and volume managers. */
export const DISKS: ProgramRules = {
  "lsblk findmnt dumpe2fs xfs_info e2freefrag filefrag quota repquota showmount": {
    class: "read",
    flags: `* -o|--output|--options= -tO= --target= --source= --verify --nodeps --df --real`,
    examples: ["read: lsblk -f"],
  },
  "blkid": {
    class: "read",
    flags: "+ -ilpk -ostLU=",
    write: "-g|-w",
    prints: "names",
    examples: ["read: blkid -s UUID -o value /dev/sda1"],
  },
  "pvs vgs lvs pvdisplay vgdisplay lvdisplay lvmdiskscan pvscan vgscan lvscan": {
    class: "read",
    flags: "+ -vmcCs -o|--options= -OS= --segments --maps --reportformat= -a",
    write: "--cache|--mknodes",
    examples: ["read: lvs -o +devices", "write: pvscan --cache"],
  },
  "e2label": { class: "write", read: "* $", examples: ["read: e2label /dev/sda1"] },
  [
    `mkfs mkfs.* mke2fs mkdosfs mkntfs blkdiscard pvremove vgremove lvremove lvreduce vgreduce
    cfdisk`
  ]: {
    class: "destructive",
    examples: ["destructive: mkfs.ext4 /dev/sdb1", "destructive: lvremove vg0/data"],
  },
  "mkswap": {
    class: "write",
    operands: "write",
    examples: ["write: mkswap /swapfile", "destructive: mkswap /dev/sdb1"],
  },
  "wipefs": {
    class: "read",
    destructive: "-a|-o|--all|--offset",
    examples: ["read: wipefs /dev/sdb", "destructive: wipefs -a /dev/sdb"],
  },
  "sfdisk": {
    class: "destructive",
    read: "-l|-d|-J|--list|--dump|--json",
    destructive: "--delete|--part-*",
    examples: ["read: sfdisk -d /dev/sda"],
  },
  "fdisk gdisk sgdisk": {
    class: "destructive",
    read: "-l|--list|-p|--print",
    destructive: "-Z|-z|-o|-n|-d|--zap*|--delete|--clear",
    examples: ["read: fdisk -l", "destructive: sgdisk -Z /dev/sdb"],
  },
  "parted": {
    class: "destructive",
    flags: "-sm --script",
    read: `-l|--list $, * print $, * print free|all $, * unit * print $, * unit * print
      free $`,
    examples: ["read: parted -s /dev/sda print", "destructive: parted /dev/sda rm 1"],
  },
  [
    `pvcreate vgcreate vgextend lvcreate lvextend pvresize pvmove lvchange vgchange lvrename
    lvconvert growpart xfs_growfs partprobe fstrim`
  ]: {
    class: "write",
    destructive: "-f|--force|--merge, -a=n",
    flags: "-a=",
    examples: ["write: lvextend -r -L +10G vg0/data"],
  },
  "lvresize": {
    class: "destructive",
    flags: "-L|--size= -l|--extents=",
    write: "-L=+*|-l=+*",
    examples: ["write: lvresize -L +1G vg0/data", "destructive: lvresize -L 1G vg0/data"],
  },
  "resize2fs": {
    class: "write",
    destructive: "* *, -M",
    examples: ["write: resize2fs /dev/vg0/data"],
  },
  "fsck fsck.* e2fsck xfs_repair": {
    class: "destructive",
    flags: "-fv",
    read: "-n|-N",
    examples: ["read: fsck -n /dev/sdb1", "destructive: xfs_repair -L /dev/sdb1"],
  },
  "tune2fs": { class: "write", read: "-l", examples: ["read: tune2fs -l /dev/sda1"] },
  "badblocks": {
    class: "read",
    flags: "-sv",
    destructive: "-w",
    examples: ["destructive: badblocks -w /dev/sdb"],
  },
  "mount": {
    class: "write",
    flags: "-t|--types= -o|--options= -lv",
    read: "$ !-a|--all|-o",
    destructive: "-o=*remount*ro*|-o=ro*remount* /",
    operands: "list write",
    examples: [
      "read: mount -t ext4",
      "write: mount /dev/vdb /data",
      "protected: mount --bind /tmp/x /etc/ssh",
    ],
  },
  "umount swapoff": {
    class: "write",
    destructive: "/|/usr|/var|/boot",
    examples: ["write: umount /mnt/backup"],
  },
  "swapon losetup exportfs": {
    class: "write",
    flags: "--bytes --noheadings -v",
    read: "$ !-a|-r|-u|-D|-d|-f|--all, -s|--show|--summary|-l|--list $ !-f",
    examples: ["read: swapon --show", "write: swapon /swapfile"],
  },
  "blockdev": {
    class: "write",
    read: "--getsize64|--getsz|--getro|--getra|--getss|--getbsz|--report",
    examples: ["read: blockdev --getsize64 /dev/sda"],
  },
  "smartctl": {
    class: "read",
    flags: "-aAHixcj -dl= --all --health --info --scan --attributes",
    write: "-t|-s|-X|--test, -l=sct*?0*|-l=*reset*",
    unknown: "-l=scterc?*|-l=scttempint*",
    examples: ["read: smartctl -a /dev/sda"],
  },
  "hdparm": {
    read: "-I|-i|-t|-T|-C",
    destructive: "--security-*|--trim-*|--write-sector|--make-bad-sector",
    examples: ["read: hdparm -I /dev/sda"],
  },
  "nvme": {
    flags: "-H -o=",
    read: "list*|smart-log|error-log|fw-log|self-test-log|id-*",
    destructive: "format|sanitize|delete-ns|write*",
    examples: ["read: nvme smart-log /dev/nvme0", "destructive: nvme format /dev/nvme0n1"],
  },
  "mdadm": {
    class: "write",
    flags: "-v --scan --brief",
    read: "-D|-E|-Q|--detail|--examine|--query",
    destructive: "-C|-S|-f|-r|--create|--stop|--zero-superblock|--fail|--remove",
    examples: ["read: mdadm --detail /dev/md0", "destructive: mdadm --zero-superblock /dev/sdb1"],
  },
  "cryptsetup": {
    class: "write",
    flags: "-qv -d|--key-file=list --type=",
    read: "status|luksdump|isluks|luksuuid",
    protected: "luksaddkey|lukschangekey|luksheaderbackup, --dump-*-key",
    destructive: "luksformat|*erase|lukskillslot|luksremovekey|reencrypt|luksheaderrestore",
    examples: ["read: cryptsetup status data", "destructive: cryptsetup luksFormat /dev/sdb"],
  },
  "dmsetup multipath": {
    read: "ls|info|status|deps, -l $",
    destructive: "remove*|wipe_table, -F",
    examples: ["read: dmsetup ls"],
  },
  "zfs zpool": {
    class: "write",
    flags: "+ -HprvxgLPilyqwDe -T= -otsSd=",
    read: "list|get|status|iostat|history|diff|holds|userspace|version",
    unknown: "events|send|program",
    destructive: `destroy|rollback|labelclear|remove|detach|offline|export, receive|recv -F,
      create|add ** /dev/*|sd?|mirror|raidz*`,
    dry: "destroy -n",
    examples: [
      "read: zpool status",
      "write: zfs create tank/a",
      "destructive: zfs rollback tank/a@b",
    ],
  },
  "btrfs": {
    class: "write",
    flags: "+ -hHTsdgbkmpatuqrcoRve",
    read: `f* show|df|usage|du, sub* list|show, dev* stats|usage !-z, scrub|balance
      status, qgroup show`,
    destructive: "sub*|dev* del*|remove, check --repair",
    examples: ["read: btrfs filesystem df /", "destructive: btrfs subvolume delete /data/a"],
  },
  "ceph rbd rados": {
    flags: "+ -l -f= -p=",
    read: `-s $, status|health|df|versions|ls|info|du|lspools, osd|mon|pg|fs|mgr
      tree|df|stat|status|dump|ls|perf, osd pool ls|stats|get`,
    write: "health mute|unmute, osd set|unset|in|out|reweight",
    unknown: "ls * *",
    protected: "auth|config-key",
    destructive: "rmpool, ** rm|delete|purge|destroy",
    examples: ["read: ceph -s", "destructive: ceph osd pool delete a a"],
  },
  "xfs_quota": {
    flags: "-x -c=",
    read: `-c=report*|-c=state*|-c=df*|-c=free*
      !-c=*limit*|-c=*-f*|-c=off*|-c=disable*|-c=remove*|-c=project*|-c=timer*|-c=enable*|-c=restore*`,
    examples: ["read: xfs_quota -x -c 'report -h' /home"],
  },
  "gluster drbdadm storcli storcli64 perccli perccli64 ssacli": {
    read: "status|dstate|cstate|role, volume|peer|pool status|info|list, /* show, ctrl ** show",
    unknown: "** *file=*, volume * * *",
    destructive: "** del|delete|erase|create-md|wipe-md|invalidate*|remove-brick|init",
    examples: ["read: gluster volume status", "destructive: storcli /c0/v0 del force"],
  },
  "iscsiadm": {
    flags: "-m|--mode= -P=",
    read: "-m=session|-m=node|-m=iface $ !-P",
    destructive: "-u|-U|--logout*",
    examples: ["read: iscsiadm -m session"],
  },
  "flashrom tpm2_clear mtd_debug nwipe scrub": {
    class: "destructive",
    examples: ["destructive: nwipe /dev/sdb"],
  },
};

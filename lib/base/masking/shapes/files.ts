/** Files and logs that give a password a place, and no name. */
import { looksChosen, looksStrong } from "../values.ts";
import { re, type Shape, WORD } from "./shape.ts";

const HOST = re`(?:[a-z*][\w.*-]{0,99}|\d+\.[\d.]{5,12})`;

export const FILES: Shape[] = [
  // .pgpass
  {
    hints: [":5432:", ":5433:", ":5434:", ":5435:", ":6432:", ":6543:", ":*:", "pgpass"],
    pattern: re`(?:^|pgpass:)${HOST}:(?:[56]\d{3}|\*):[a-zA-Z*][\w*-]*:[\w.@*-]+:(\S+)$`,
    flags: "m",
  },
  // .netrc
  {
    hints: ["login"],
    also: ["password"],
    pattern:
      re`\blogin\s{1,20}\S{1,100}\s{1,20}password[ \t]+(\S+)(?=[ \t]*$| +(?:machine|account))`,
    flags: "m",
  },
  // ipsec.secrets, chap-secrets, and Dovecot's users
  { hints: [": psk", ": eap", ": xauth"], pattern: re`: (?:PSK|EAP|XAUTH) +"([^"\n]+)"` },
  {
    hints: [" *", "\t*"],
    pattern: re`^\S+[ \t]+(?:\*|l2tpd|pptpd)[ \t]+${WORD}[ \t]+\*$`,
    flags: "m",
  },
  { hints: ["{plain}"], pattern: re`\{PLAIN\}([^\s:]+)` },
  { hints: ["password is generated"], pattern: re`password is generated for \S+: (\S+)` },
  // NUT's upsmon.conf, and ProFTPD's database
  { hints: ["monitor "], pattern: re`\bMONITOR \S{1,100} \d+ \S+ ${WORD}` },
  { hints: ["sqlconnectinfo"], pattern: re`\bSQLConnectInfo[ \t]+\S+ \S+ ${WORD}` },
  // HAProxy's statistics page, and Postfix's sasl_passwd
  { hints: ["stats auth"], pattern: re`\bstats auth +[^\s:]{1,60}:(\S+)` },
  {
    hints: ["smtp", "mail", "relay", ":587", ":465", ":25 "],
    also: ["] ", "]\t", ":587", ":465", ":25"],
    pattern:
      re`[a-z]\.[a-z]{2,12}(?:\]|\]?:(?:25|465|587))[ \t]{1,40}[\w.@+-]{1,100}:([^\s/]\S{0,200})$`,
    flags: "m",
  },
  // snmpd.conf
  { hints: ["community"], pattern: re`\b(?:r[ow]|snmp-server |trap)community6?[ \t]+([^\s=]\S*)` },
  { hints: ["com2sec"], pattern: re`\bcom2sec6?[ \t]+\S+[ \t]+\S+[ \t]+(\S+)` },
  {
    hints: ["createuser ", "snmp-server user "],
    pattern:
      re` (?:sha|md5|aes(?: \d{3})?|des)[\d-]* (?<=(?:createUser|-server user) .{1,200})${WORD}`,
    flags: "i",
  },
  // The keys of routers, time servers, clusters and OpenWrt
  {
    hints: ["md5 ", "sha1 "],
    pattern: re`(?:^|key )\d{1,5} (?:md5|sha1) (\S+)$`,
    flags: "im",
  },
  {
    hints: ["tacacs", "radius", "isakmp"],
    pattern: re`\b(?:(?:tacacs|radius)-server(?: \S{1,60}){0,8}|isakmp) key (?:\d )?${WORD}`,
  },
  { hints: ["option key"], pattern: re`\boption key ${WORD}`, test: looksChosen },
  // Redis's ACLs, Kafka's JAAS file, and the macros of Nagios
  {
    hints: [" on "],
    also: [" >", " #"],
    pattern: re` [>#](?<=\b(?:user|SETUSER) \S{1,60} on\b.{0,200})(\S+)`,
  },
  { hints: ["user_"], also: ['="'], pattern: re`\buser_\w{1,60}="([^"\n]+)"`, test: looksChosen },
  { hints: ["$user"], pattern: re`\$USER\d+\$=(\S+)`, test: looksChosen },
  // USER:PASSWORD as the value of a setting such as `basic_auth`
  {
    hints: ["_auth", ".auth", "-auth"],
    pattern: re`\w[_.-]auth"?(?: ?= ?|: )["']?[\w.-]{1,60}:(?![\d/]+(?:["'\s]|$)|/)([^\s"',]+)`,
    flags: "i",
  },
  // cloud-init's list, and a here-document for chpasswd
  {
    hints: ["chpasswd"],
    pattern: re`:(?<=chpasswd\b[^]{1,300}\n *[a-z][\w-]{0,30}:)([^\s:]+)$`,
    flags: "m",
  },
  // A line of nothing but an account and its password, as rsync and PgBouncer keep them
  {
    hints: [":"],
    pattern: re`^[a-z][\w.-]{1,30}:([\w!@#%^*+-]{8,64})$`,
    flags: "m",
    test: (text, before) => looksStrong(text) && !/id|sha|hash|sum|name|version|tag/.test(before),
  },
  { hints: ['" "'], pattern: re`^"[\w.-]{1,60}" "([^\s"]+)"$`, flags: "m", test: looksChosen },
  // What a script types into ftp, and into the prompt that it expects
  {
    hints: ["ftp"],
    also: ["user ", "quote pass "],
    pattern: re`(?:^[ \t]{0,20}user \S{1,100}|\bquote (?:PASS|pass)) ${WORD}$`,
    flags: "m",
  },
  {
    hints: ["send"],
    also: ["assword", "assphrase"],
    pattern: re`ass(?:word|phrase)[^\n"]{0,40}"[\s{;]{1,40}send (?:-- )?"([^"\n]{1,200}?)\\[rn]"`,
  },
];

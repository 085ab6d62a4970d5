/**
 * Shell functions for `$d/log`, a file of one-line facts from which a later script goes on.
 *
 * `load` reads it, `note WORD…` adds a fact, and `has WORD…` looks for one. `$state` is the last
 * fact that begins with `state`, and `fact WORD N` sets `$fact` to what follows `WORD N =`.
 */
export const LOG = `nl='
'
load() {
  log=$nl; state=
  [ -f "$d/log" ] || return 0
  while read -r line; do remember "$line"; done <"$d/log"
}
remember() { log=$log$1$nl; case $1 in "state "*) state=\${1#* }; esac; }
has() { case $log in *"$nl$*$nl"*) ;; *) return 1; esac; }
note() { remember "$*"; echo "$*" >>"$d/log"; }
fact() {
  fact=; set -f; IFS=$nl
  for line in $log; do case $line in "$1 $2 ="*) fact=\${line#*=}; esac; done
  set +f; unset IFS
}
log=
`;

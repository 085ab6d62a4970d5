/**
 * The shell that keeps a job's output on its host, and reads it. The output is in `log`, and then
 * in files named `log.OFFSET`, of which the last two are kept.
 */
import { MIB } from "../../base/bytes.ts";

/** A file is full at this size. One more run of `dd` may add 16 MiB. */
export const LOG_FILE_BYTES = 128 * MIB;

/**
 * `find_logs` sets `$newest` and `$oldest` to offsets, and `$lost`. `log_at OFFSET` sets `$file` and
 * `$size`. BusyBox's `wc` and `tail` would read the whole log, and the latter miscounts past 4 GiB;
 * `ls` and `dd` do not.
 */
const FIND = `find_logs() {
  newest=0; oldest=; [ ! -f "$d/log" ] || oldest=0
  for file in "$d"/log.*; do
    [ -f "$file" ] || continue
    [ "\${file##*.}" -lt $newest ] || newest=\${file##*.}
    [ "\${file##*.}" -gt "\${oldest:-$newest}" ] || oldest=\${file##*.}
  done
  oldest=\${oldest:-0}; lost=0; [ ! -s "$d/lost" ] || read -r lost <"$d/lost"
}
log_at() {
  file=$d/log.$1; [ $1 != 0 ] || file=$d/log
  size=$(unset BLOCK_SIZE LS_BLOCK_SIZE; ls -ln "$file" 2>/dev/null | { read -r _ _ _ _ size _; echo "\${size:-0}"; })
}
`;

/**
 * `keep_output` stores its input until that ends, and then fills in `drained`. `dd` passes on each
 * read at once. It outlives a TERM, to take the job's last words, and on a full disk it drops what
 * does not fit, so that the job never waits or dies for its log. `lost` counts those bytes. The read
 * that first fails to fit has no known size and counts as one; `tee` measures the ones after it.
 */
export const KEEP_OUTPUT = `${FIND}keep_output() {
  trap '' HUP INT TERM; find_logs; log_at $newest; missed=0
  while [ -d "$d" ]; do
    if [ $size -ge ${LOG_FILE_BYTES} ]; then
      full=$file
      for file in "$d/log" "$d"/log.*; do [ "$file" = "$full" ] || rm -f "$file"; done
      newest=$((newest + size)); file=$d/log.$newest; size=0
    fi
    before=$size
    if [ $missed = 0 ]; then
      dd bs=65536 count=256 >>"$file" || missed=1; log_at $newest
    else
      taken=$(dd bs=65536 count=16 | tee -a "$file" | wc -c); log_at $newest
      missed=$((size < before ? 0 : taken + before - size))
    fi
    if [ $missed != 0 ]; then lost=$((lost + missed)); echo $lost 1<>"$d/lost"
    elif [ $size = $before ]; then break
    fi
  done
  echo 1 1<>"$d/drained"; exec cat >/dev/null
}
await_output() {
  for _ in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do
    read -r drained <"$d/drained"; [ ! "$drained" ] || return 0
    sleep 0.1 || sleep 1
  done
}
`;

/**
 * `read_output FROM MARGIN MOST` prints the output's size, the offset that is left of FROM, the
 * length of the margin before it and the count of lost bytes, and then up to MOST bytes. A negative
 * FROM counts from the end.
 */
export const READ_OUTPUT = `${FIND}read_output() {
  find_logs; log_at $newest; end=$((newest + size)); from=$(($1 < 0 ? end + $1 : $1))
  [ $from -ge $oldest ] && [ $from -le $end ] || from=$oldest
  margin=$((from - oldest < $2 ? from - oldest : $2))
  echo $end $from $margin $lost; from=$((from - margin))
  { [ $from -ge $newest ] || read_file $oldest $((from - oldest)) $3 &&
    read_file $newest $((from > newest ? from - newest : 0)) $3; } 2>/dev/null | head -c $3
}
read_file() {
  log_at $1
  { dd bs=4096 skip=$(($2 / 4096)) count=$(($3 / 4096 + 2)) | tail -c +$(($2 % 4096 + 1)); } <"$file"
}
`;

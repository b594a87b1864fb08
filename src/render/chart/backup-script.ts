// The script that the backup CronJob runs around the toolbox's `backup-utility`. docs/backups.md describes what it
// leaves in the bucket.
import { STORAGE } from '../../backends';
import { BUCKET_PARTS } from '../../chart/buckets';
import { bash } from '../../model/bash';
import { IRREPLACEABLE } from '../secrets/irreplaceable';

/** The variables through which the script, and what it works with, reach the toolbox's pods. */
export const VARIABLES = {
  script: 'BACKUP_JOB',
  arguments: 'BACKUP_JOB_ARGS',
  recipient: 'BACKUP_RECIPIENT',
  hostKey: (file: string): string => `BACKUP_${file.replace('.', '_').toUpperCase()}`,
} as const;

/** What the toolbox prints for a bucket that it cannot list. It then goes on, and exits 0. */
export const BUCKET_PASSED_OVER = 'Skipping backup of';

export const COMPLETE = 'The backup is complete';

const PREAMBLE = bash`
#!/bin/bash
# Runs GitLab's backup-utility, checks the archive, marks it as complete and prunes older ones.
#   --maximum-backups N   keep that many complete backups of this database
#   --require a,b         the buckets without which a backup is incomplete
#   --list                only list the complete backups
#   --keys ID             only print the encrypted keys of a backup
#   --last-run            only print how the last run ended
# Other arguments, and those in ${VARIABLES.arguments}, go to backup-utility.
set -euo pipefail
shopt -s inherit_errexit

rails=\${CONFIG_DIRECTORY%/config}
scratch=$rails/tmp
version=$(< "$rails/VERSION")
bucket=$BACKUP_BUCKET_NAME
folder=$bucket/gitlab-fleet
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

action=back_up keep='' required='' skipped='' wanted='' options=()
read -r -d '' -a extra <<< "\${${VARIABLES.arguments}-}" || true
set -- "$@" "\${extra[@]}"
while (($#)); do
  case $1 in
    --maximum-backups) keep=$2; shift ;;
    --require) required=$2; shift ;;
    --list) action=list_backups ;;
    --keys) action=print_keys wanted=$2; shift ;;
    --last-run) action=print_last_run ;;
    --skip) skipped+=\${skipped:+,}$2; options+=("$1" "$2"); shift ;;
    *) options+=("$1") ;;
  esac
  shift
done
# With this, backup-utility would prune every archive that it finds.
unset MAXIMUM_BACKUPS

# The value of one of backup-utility's options, or else $2.
option() {
  local index value=\${2-}
  for index in "\${!options[@]}"; do [[ \${options[index]} != "$1" ]] || value=\${options[index + 1]}; done
  echo "$value"
}

# Takes names and values in turn.
json() {
  ruby -rjson -e 'puts JSON.pretty_generate(ARGV.each_slice(2).to_h { |name, value|
    [name, value.b.match?(/\A(0|[1-9]\d{0,14})\z/) ? value.to_i : value.dup.force_encoding("UTF-8").scrub] })' "$@"
}

field() { ruby -rjson -e 'puts JSON.parse(File.read(ARGV[0])).fetch(ARGV[1])' "$@"; }

now() { date -u +%FT%TZ; }

# The last lines of a file, without colours or signed URLs.
gist() { tail -n 2 "$1" | sed -E 's/\x1b\[[0-9;]*m//g; s/(https?:[^ ?]*)\?[^ ]*/\1/g' | cut -c -300 | paste -sd ' '; }

# size BUCKET, list FOLDER/, get OBJECT FILE, put FILE OBJECT or remove OBJECT.
store() {
  local call
  call=$(option --backend "$BACKUP_BACKEND")_$1
  case $1 in
    size | list) "$call" "\${@:2}" 2> "$work/error" ;;
    *) "$call" "\${@:2}" > "$work/error" 2>&1 ;;
  esac || { cat "$work/error" >&2; return 1; }
}
`;

const RESULT = bash`
# The Job is deleted to free its volume, so the bucket keeps how it ended.
record() {
  json result "$1" reason "$2" id "$id" version "$version" startedAt "$started" > "$work/record"
  # A bucket with a retention lock lets nothing be overwritten, and must still get its backups.
  store put "$work/record" "$folder/last-run.json" || echo 'The result cannot be recorded in the bucket.' >&2
}

fail() { reason=$*; exit 1; }

finish() {
  if (($1 != 0)); then
    echo "The backup failed: $reason" >&2
    record failed "$reason"
  fi
  rm -rf "$work" "$scratch/read-back.tar"
}
`;

const PREPARE = bash`
# A database is known by GitLab's own UUID, which an empty GitLab draws anew, and by the OID of that table, which a
# restore changes. A failover, a major upgrade and a recovery to a point in time change neither.
identify() {
  SQL="SELECT coalesce(uuid, created_at::text), 'application_settings'::regclass::oid,
      (SELECT count(*) FROM users),
      (SELECT count(*) FROM project_statistics WHERE commit_count > 0),
      (SELECT coalesce(sum(repository_size), 0)::bigint FROM project_statistics)
    FROM application_settings ORDER BY id DESC LIMIT 1" ANSWER=$work/answer gitlab-rails runner \
    'File.write(ENV["ANSWER"], ApplicationRecord.connection.select_rows(ENV["SQL"]).fetch(0).join("|") + "\n")' ||
    return
  local uuid table
  IFS='|' read -r uuid table users projects repository_bytes < "$work/answer"
  installation=$(sha256sum <<< "$uuid" | cut -c -16)
  database=$installation-$table
}

holds_repositories() { [[ $skipped != *repositories* && " \${options[*]} " != *' --repositories-server-side '* ]]; }

is_required() { [[ ,$required, == *,$1,* && $skipped != *$1* ]]; }

# A bucket is on the volume three times: as its copy, packed, and in the archive. The repositories are there twice.
measure() {
  local part name bytes needed=0 room
  for part in ${BUCKET_PARTS.join(' ')}; do
    name=\${part^^}_BUCKET_NAME
    [[ -n \${!name-} && $skipped != *$part* ]] || continue
    if bytes=$(store size "\${!name}"); then
      needed=$((needed + 3 * bytes))
    elif is_required "$part"; then
      flaws+=("the $part bucket \${!name} cannot be read ($(gist "$work/error"))")
    fi
  done
  if holds_repositories; then needed=$((needed + 2 * repository_bytes)); fi
  # What an earlier run has left on a lasting volume is replaced.
  room=$(($(df -B1 --output=avail "$scratch" | tail -n 1) + $({ du -sB1 "$scratch" 2> /dev/null || true; } | cut -f 1)))
  ((needed <= room)) || fail "the scratch volume has $((room >> 20))Mi, and the backup needs up to $((needed >> 20))Mi." \
    "Set backup.storage.size to $(((needed * 5 / 4 >> 30) + 1))Gi"
}

# Makes the two files that "gitlab-fleet plan restore" reads, in memory, and encrypts them.
encrypt_keys() (
  plain=$(mktemp -d -p /dev/shm) || exit
  trap 'rm -rf "$plain"' EXIT
  cp "$CONFIG_DIRECTORY/secrets.yml" "$plain" &&
    ruby -rjson -e 'keys = ARGV.to_h { |file| [file, [ENV["BACKUP_#{file.tr(".", "_").upcase}"].to_s].pack("m0")] }
      keys.reject! { |_, key| key.empty? }
      abort "their Secret has no SSH host key" if keys.keys.grep(/_key$/).empty?
      puts keys.to_json' ${IRREPLACEABLE.hostKeysSecret.keys.join(' ')} > "$plain/host-keys.json" &&
    tar -c -C "$plain" --mode 600 secrets.yml host-keys.json |
    openssl cms -encrypt -binary -aes-256-cbc -outform PEM -out "$work/keys" <(echo "$${VARIABLES.recipient}")
)

# Tells whether some Rails keys fit a backup, and gives nothing of them away.
fingerprint_keys() {
  ruby -ryaml -rdigest -e 'puts Digest::SHA256.hexdigest(
    Array(YAML.load_file(ARGV[0]).dig("production", "db_key_base")).fetch(-1).to_s)' "$CONFIG_DIRECTORY/secrets.yml"
}
`;

const ARCHIVE = bash`
make_archive() {
  local line part
  touch "$work/noted"
  backup-utility "\${options[@]}" -t "$id" 2>&1 | while IFS= read -r line || [[ -n $line ]]; do
    printf '%s\n' "$line"
    [[ ! \${line,,} =~ skipping\ backup|error|fail|no\ space ]] || printf '%s\n' "$line" >> "$work/noted"
  done || {
    ! grep -q 'No space left' "$work/noted" || fail 'the scratch volume ran full. Double backup.storage.size'
    fail "backup-utility failed. $(gist "$work/noted")"
  }
  for part in \${required//,/ }; do
    if grep -q "${BUCKET_PASSED_OVER} $part " "$work/noted" && [[ \${flaws[*]} != *"the $part bucket"* ]]; then
      flaws+=("the $part bucket was left out")
    fi
  done
}

# Judges what the bucket holds, which is what a restore would get.
read_back() {
  local file=$scratch/read-back.tar
  store get "$bucket/$archive" "$file" || fail "$archive cannot be read back ($(gist "$work/error"))"
  # tar overlooks a cut between two files, so the empty blocks that end an archive are looked for too.
  if ! tar -tf "$file" > "$work/entries" || [[ -n $(tail -c 1024 "$file" | tr -d '\0' | base64) ]]; then
    fail "$archive is damaged"
  fi
  size=$(stat -c %s "$file")
  checksum=$(sha256sum < "$file" | cut -c -64)
  repositories=$(grep -c 'repositories/.*\.bundle$' "$work/entries" || true)
  [[ $skipped == *db* ]] || grep -q 'db/.*database\.sql' "$work/entries" || flaws+=('it has no dump of the database')
  # A database outside the cluster outlives Gitaly's volumes.
  if holds_repositories && ((projects > 0 && repositories == 0)); then
    flaws+=("Gitaly gave no repository, though $projects projects have commits")
  fi
}

# The marker comes last, so whatever it names is there.
mark() {
  local name=\${database}_$id keys=''
  if [[ -n \${${VARIABLES.recipient}-} ]]; then
    keys=$name.keys.pem
    store put "$work/keys" "$folder/$keys" || fail "the keys cannot be uploaded ($(gist "$work/error"))"
  fi
  json format 1 id "$id" archive "$archive" version "$version" startedAt "$started" finishedAt "$(now)" \
    size "$size" sha256 "$checksum" database "$database" installation "$installation" \
    users "$users" projects "$projects" repositories "$repositories" skipped "$skipped" \
    railsKeys "$fingerprint" keys "$keys" > "$work/marker"
  store put "$work/marker" "$folder/$name.json" || fail "the marker cannot be uploaded ($(gist "$work/error"))"
}
`;

const PRUNE = bash`
list_bucket() {
  store list "$bucket/" > "$work/archives"
  # Some tools fail to list a folder that has nothing in it.
  if grep -qxF "\${folder#*/}" "$work/archives"; then store list "$folder/"; fi > "$work/folder"
  sed -n 's/^\([0-9a-f]*-[0-9]*_.*\)\.json$/\1/p' "$work/folder" | LC_ALL=C sort -r > "$work/marked"
}

has_archive() { grep -qxF "\${1#*_}_gitlab_backup.tar" "$work/archives"; }

# Whether this backup lacks over a tenth of an older one's repositories, and deleted projects do not explain it.
has_lost_repositories() {
  local had=$1 of_projects=$2
  ((repositories * 10 < had * 9 && repositories * of_projects * 10 < had * projects * 9))
}

# The marker goes last, so the next run finishes what this one could not.
prune() {
  local name names had of_projects kept=1
  list_bucket
  mapfile -t names < "$work/marked"
  for name in "\${names[@]}"; do
    [[ $name == "$database"_* ]] || continue
    older=\${name#*_}
    ((\${older%%_*} < \${id%%_*})) || continue
    if ((kept < keep)); then
      if has_archive "$name"; then kept=$((kept + 1)); fi
      continue
    fi
    if has_archive "$name"; then
      store get "$folder/$name.json" "$work/older"
      had=$(field "$work/older" repositories)
      of_projects=$(field "$work/older" projects)
      if has_lost_repositories "$had" "$of_projects"; then
        echo "Keeping $older: it has $had repositories, and this backup only $repositories."
        continue
      fi
      echo "Deleting $older"
      store remove "$bucket/\${older}_gitlab_backup.tar"
    fi
    if grep -qxF "$name.keys.pem" "$work/folder"; then store remove "$folder/$name.keys.pem"; fi
    store remove "$folder/$name.json"
  done
}
`;

const ACTIONS = bash`
back_up() {
  started=$(now) id=$(date +%s_%Y_%m_%d)_$version flaws=() reason='a command of the job failed'
  archive=\${id}_gitlab_backup.tar
  trap 'finish $?' EXIT
  [[ $keep =~ ^([1-9][0-9]*)?$ ]] || fail "--maximum-backups is $keep, and must be 1 or more"
  record started ''
  projects=0 repository_bytes=0
  identify || flaws+=('GitLab did not tell which database it has')
  fingerprint=$(fingerprint_keys) || fingerprint=''
  if [[ -n \${${VARIABLES.recipient}-} ]] && ! encrypt_keys 2> "$work/error"; then
    flaws+=("the keys cannot be encrypted ($(gist "$work/error"))")
  fi
  unset "\${!BACKUP_SSH_HOST_@}"
  measure
  # Even with a flaw, the archive may be the only copy of today's repositories.
  make_archive
  read_back
  ((\${#flaws[@]} == 0)) || fail "$(printf '%s; ' "\${flaws[@]}")so $archive is incomplete, and nothing was pruned"
  mark
  reason='the backup is complete, but older ones could not be pruned'
  [[ -z $keep ]] || prune
  record complete ''
  echo "${COMPLETE}: $id"
}

list_backups() {
  local name names shown=''
  list_bucket
  mapfile -t names < "$work/marked"
  for name in "\${names[@]}"; do
    has_archive "$name" || continue
    if [[ $shown != "\${name%%_*}" ]]; then
      shown=\${name%%_*}
      store get "$folder/$name.json" "$work/newest"
      echo "Database $shown, last with $(field "$work/newest" users) users and $(field "$work/newest" repositories) repositories:"
    fi
    echo "  \${name#*_}"
  done
}

print_keys() {
  local name
  list_bucket
  name=$(grep -F -m 1 "_$wanted.keys.pem" "$work/folder") || { echo "The backup $wanted carries no keys." >&2; exit 1; }
  store get "$folder/$name" "$work/keys"
  cat "$work/keys"
}

print_last_run() {
  store get "$folder/last-run.json" "$work/record"
  printf '{"deployed": "%s", "run": %s}\n' "$version" "$(< "$work/record")"
}

"$action"
`;

/** With the functions of the store that the toolbox calls `backend`, or of every store if that is not known. */
export const backupScript = (backend: string | undefined): string =>
  [
    PREAMBLE,
    ...STORAGE.filter(({ toolboxBackend }) => backend === undefined || toolboxBackend === backend).map(
      ({ backupFunctions }) => backupFunctions,
    ),
    RESULT,
    PREPARE,
    ARCHIVE,
    PRUNE,
    ACTIONS,
  ].join('\n');

export const isBackupScript = (text: unknown): boolean =>
  [undefined, ...STORAGE.map(({ toolboxBackend }) => toolboxBackend)].some(
    (backend) => text === backupScript(backend),
  );

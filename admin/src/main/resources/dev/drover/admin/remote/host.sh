# shellcheck shell=bash
# What start-cluster and stop-cluster do on a worker's host. This text reaches `bash -s` on standard
# input, followed by one line that calls these functions, and then by any data that they read. So
# nothing depends on the login shell, and no secret appears in a list of processes.

answer() { # name, value
  printf '\ndrover-answer %s %s\n' "$1" "$2"
}

fail() {
  printf '\ndrover: %s\n' "$*"
  exit 1
}

# Sets $data. Each host has a folder of its own, since home folders are often shared.
locate() { # the host's name, the text of drover-env.sh, the installation on the JobTracker's host
  local host=$1
  echo # Ends any line that a login script has begun.
  export DROVER_HOME=$3 DROVER_CONF_DIR=$3/conf
  set -a
  eval "$2" </dev/null
  set +a
  data=${DROVER_DATA_DIR:-$HOME/.drover}
  [[ $data == /* ]] || data=$PWD/$data
  data+=/hosts/${host//:/-}
  export DROVER_DATA_DIR=$data DROVER_CONF_DIR=$data/conf
}

fingerprint() { # bin, lib
  local folder
  for folder in "$1" "$2"; do
    (cd "$folder" 2>/dev/null && find -L . -type f -exec cksum {} + | LC_ALL=C sort)
  done | cksum | tr ' ' -
}

answer_fingerprint() { # bin, lib
  answer fingerprint "$(fingerprint "$1" "$2")"
}

# Finds an installation that equals the JobTracker's, and an address at which it answers.
inspect() { # fingerprint, kilobytes, port, addresses
  local wanted=$1 size=$2 port=$3 home address free
  shift 3
  if ! (umask 077 && mkdir -p "$data") || [[ ! -w $data ]]; then
    fail "Cannot write to $data. Set DROVER_DATA_DIR in conf/drover-env.sh to a folder that $(id -un) can write."
  fi
  answer data "$data"
  for address in "$@"; do
    # The address that this connection came from is the likeliest, so it goes first.
    [[ $address != "${SSH_CONNECTION%% *}" ]] || set -- "$address" "$@"
  done
  for address in "$@" ""; do
    [[ -n $address ]] ||
      fail "Cannot reach the JobTracker on port $port of: $(printf '%s\n' "$@" | sort -u | xargs). Open that port, or set drover.jobtracker.address."
    # shellcheck disable=SC2016 # The inner shell expands these.
    timeout 5 bash -c ': <>"/dev/tcp/$0/$1"' "$address" "$port" </dev/null 2>/dev/null && break
  done
  answer address "$address"
  for home in "$DROVER_HOME" "$data/installations/$wanted"; do
    if [[ -x $home/bin/drover && $(fingerprint "$home/bin" "$home/lib") == "$wanted" ]]; then
      answer home "$home"
      return
    fi
  done
  free=$(df -Pk "$data" | { read -r _ && read -r _ _ _ available _ && echo "$available"; })
  ((free > size)) ||
    fail "The disk of $data has $((free / 1024)) MB free, and Drover itself needs $((size / 1024)). Free some space, or set DROVER_DATA_DIR in conf/drover-env.sh."
}

# Replaces a folder with the tar archive on standard input.
unpack() { # folder
  if ! { rm -rf "$1.part" && mkdir -p "$1.part" && tar -xof - -C "$1.part" &&
    chmod -R u+w "$1.part" && rm -rf "$1" && mv "$1.part" "$1"; }; then
    chmod -R u+w "$1.part" 2>/dev/null && rm -rf "$1.part"
    fail "Cannot unpack into $1. Check the free space there, and that tar is installed."
  fi
}

receive() { # fingerprint
  unpack "$data/installations/$1"
  answer home "$data/installations/$1"
}

# The settings come as a tar archive on standard input.
start_worker() { # installation, the JobTracker's address, credential, the start of a fresh start's reply
  local home=$1 reply old
  unpack "$data/conf"
  printf '\nDROVER_DATA_DIR=%q\n' "$data" >>"$data/conf/drover-env.sh"
  [[ -e $data/home ]] || ln -sfn "$home" "$data/home"
  reply=$(printf '%s' "$3" | "$home/bin/drover" tasktracker --detach --credential - --jobtracker "$2") ||
    exit
  answer reply "${reply##*$'\n'}"
  if [[ $reply == *"$4"* ]]; then
    ln -sfn "$home" "$data/home"
    for old in "$data"/installations/*; do
      [[ $old == "$home" ]] || rm -rf "$old"
    done
  fi
}

stop_worker() {
  # Without a pid file no worker has started, and Java may well be missing.
  [[ ! -e $data/run/tasktracker-1.pid ]] || "$data/home/bin/drover" stop-cluster </dev/null
}

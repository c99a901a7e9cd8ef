#!/usr/bin/env bash
# Rewrites bin/jvm/*.classes, from which the class-data archives are made, by running typical
# commands and noting what each kind of JVM loads. Run it on Java 17, in a built checkout, after a
# library changes or start-up has become slower. A stale list costs time and nothing else.
set -euo pipefail

if (($# != 2)); then
  echo "usage: $0 HADOOP_EXAMPLES_JAR hdfs://HOST:PORT/NEW_FOLDER" >&2
  exit 2
fi
examples=$1
hdfs=$2
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
drover=$work/bin/drover
export DROVER_CONF_DIR=$work/conf DROVER_DATA_DIR=$work/data DROVER_ARCHIVE_DIR=none
trap '"$drover" stop-cluster >/dev/null; rm -rf "$work"' EXIT

quietly() {
  "$drover" "$@" >"$work/output" 2>&1 || {
    cat "$work/output" >&2
    return 1
  }
}

configure() { # the network
  cat >"$work/conf/drover-site.xml" <<XML
<configuration>
  <property><name>drover.cluster.network</name><value>$1</value></property>
  <property><name>drover.jobtracker.port</name><value>0</value></property>
  <property><name>drover.web.port</name><value>0</value></property>
</configuration>
XML
}

cp -r "$checkout/bin" "$work"
ln -s "$checkout/target/lib" "$work/lib"
mkdir "$work/conf"
configure loopback
for kind in driver child daemon; do
  echo "\"-XX:DumpLoadedClassList=$work/$kind-%p.list\"" >>"$work/bin/jvm/$kind.args"
done

text=$checkout/examples/data/text
quietly jar "$checkout/examples/target/wordcount.jar" "$text" "$work/embedded"
quietly start-cluster --workers 2
quietly fs -mkdir "$hdfs"
quietly fs -put "$text" "$hdfs/text"
quietly jar "$examples" wordcount -Dmapreduce.job.reduces=2 "$hdfs/text" "$hdfs/counts"
quietly jar "$examples" grep "$text" "$hdfs/matches" 'a[a-z]+'
quietly jar "$examples" teragen 20000 "$hdfs/rows"
quietly jar "$examples" terasort -Dmapreduce.job.reduces=2 "$hdfs/rows" "$hdfs/sorted"
quietly streaming -input "$hdfs/text" -output "$hdfs/streamed" -mapper cat -reducer uniq
quietly job list
job=$(grep -o -m 1 'job_[0-9_]*' "$work/output")
quietly job status --json "$job"
quietly job logs "$job"
quietly cluster status
site=$(grep -o -m 1 'http://[0-9.:]*' "$work/output")
for page in "" jobs workers "jobs/$job"{,/tasks,/counters,/configuration} "attempts/attempt_${job#job_}_m_000000_0"; do
  curl --fail --silent --show-error --output "$work/output" "$site/$page" \
    --header @<(echo "Authorization: Bearer $(<"$work/data/credentials/web.token")")
done
quietly fs -ls "$hdfs"
quietly fs -rm -r -skipTrash "$hdfs"
quietly stop-cluster
configure tls
quietly start-cluster --workers 2
quietly jar "$examples" wordcount -Dmapreduce.job.reduces=2 "$text" "$work/encrypted"
quietly stop-cluster

# Classes of job jars, generated classes and a line cut short by a kill cannot be archived, and a
# lambda would keep picocli's interfaces out, as their class files are old.
for kind in driver child daemon; do
  for list in "$work/$kind"-*.list; do head -n -1 "$list"; done |
    grep -v -E '^#| source: |Proxy[0-9]|\$\$|^jdk/internal/reflect/Generated|^jdk/jfr/' |
    grep -v -E 'hadoop/(examples|streaming)/|dev/drover/examples/|^@lambda-proxy.*picocli' |
    sed -E 's/ id: [0-9]+$//' | LC_ALL=C sort -u -r >"$checkout/bin/jvm/$kind.classes"
done
wc -l "$checkout"/bin/jvm/*.classes

# shellcheck shell=bash
# Read by every Drover command and daemon, on every host. Variables set here are exported.

# Java 17 or later. By default, the java on the PATH.
# JAVA_HOME=/usr/lib/jvm/java-17-openjdk-amd64

# All state: the journal, credentials, scratch files, logs and pid files. Choose a local disk.
# DROVER_DATA_DIR=$HOME/.drover

# Where core-site.xml and hdfs-site.xml are, if not in this folder.
# HADOOP_CONF_DIR=/etc/hadoop/conf

# A credential from `drover credentials issue`, for a cluster on another machine.
# DROVER_CREDENTIAL=$HOME/cluster.credential

# Options for ssh when the cluster starts and stops.
# DROVER_SSH_OPTS="-p 2222 -i $HOME/.ssh/cluster"

# JVM options. Those of tasks are job settings: mapreduce.map.java.opts and its kin.
# DROVER_JOBTRACKER_OPTS=-Xmx4g
# DROVER_TASKTRACKER_OPTS=-Xmx1g
# DROVER_CLIENT_OPTS=-Xmx2g

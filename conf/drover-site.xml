<?xml version="1.0" encoding="UTF-8"?>
<!--
  Drover's settings, and defaults for jobs, in the form of Hadoop's site files. None is required.
  docs/settings.md lists them all, and `bin/drover doctor` checks this file.
  To use an example below, move it out of its comment. Daemons read this file when they start.
-->
<configuration>

  <!-- Makes paths without a scheme mean HDFS. A core-site.xml in this folder works too.
  <property>
    <name>fs.defaultFS</name>
    <value>hdfs://namenode.example.com:8020</value>
  </property>
  -->

  <!-- Scratch folders for map output, one on each fast disk.
  <property>
    <name>mapreduce.cluster.local.dir</name>
    <value>/disk1/drover,/disk2/drover</value>
  </property>
  -->

  <!-- What each worker offers to tasks, if its machine has other work as well.
  <property>
    <name>drover.tasktracker.cores</name>
    <value>8</value>
  </property>
  <property>
    <name>drover.tasktracker.memory.mb</name>
    <value>16384</value>
  </property>
  -->

  <!-- A fixed port for the shuffle, if a firewall stands between the workers.
  <property>
    <name>drover.tasktracker.shuffle.port</name>
    <value>8027</value>
  </property>
  -->

  <!-- Weights and limits of queues. A job picks its queue with mapreduce.job.queuename.
  <property>
    <name>drover.jobtracker.queues</name>
    <value>etl:weight=3, adhoc:max-cores=40</value>
  </property>
  -->

</configuration>

<?xml version="1.0"?>
<!-- Hadoop's local runner at its best: all cores, a large sort buffer and short waits. -->
<configuration>
  <property><name>mapreduce.local.map.tasks.maximum</name><value>${comparison.cores}</value></property>
  <property><name>mapreduce.local.reduce.tasks.maximum</name><value>${comparison.cores}</value></property>
  <property><name>mapreduce.task.io.sort.mb</name><value>512</value></property>
  <property><name>mapreduce.client.completion.pollinterval</name><value>100</value></property>
  <property><name>mapreduce.client.progressmonitor.pollinterval</name><value>100</value></property>
  <property><name>io.file.buffer.size</name><value>131072</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name><value>5</value></property>
  <property><name>dfs.client.block.write.locateFollowingBlock.retries</name><value>12</value></property>
</configuration>

<?xml version="1.0" encoding="UTF-8"?>
<!-- What bin/drover lays over Hadoop's defaults before a driver starts. hdfs-site.xml and
     drover-site.xml come after it. The delays are those of DroverDefaults, which reach a job's
     configuration too late for the HDFS client that the driver itself opens. -->
<configuration>
  <property>
    <name>mapreduce.framework.name</name>
    <value>drover</value>
  </property>
  <property>
    <name>dfs.client.block.write.locateFollowingBlock.initial.delay.ms</name>
    <value>2</value>
    <source>mapred-default.xml</source>
  </property>
  <property>
    <name>dfs.client.block.write.locateFollowingBlock.retries</name>
    <value>13</value>
    <source>mapred-default.xml</source>
  </property>
</configuration>

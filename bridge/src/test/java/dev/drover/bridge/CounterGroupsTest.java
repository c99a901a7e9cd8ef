package dev.drover.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.bridge.counters.CounterGroups;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormatCounter;
import org.junit.jupiter.api.Test;

class CounterGroupsTest {
  @Test
  void everyKindOfCounterKeepsItsValueAndDisplayName() {
    Counters sent = new Counters();
    sent.findCounter(TaskCounter.MAP_INPUT_RECORDS).setValue(1);
    sent.findCounter("hdfs", FileSystemCounter.BYTES_READ).setValue(2);
    sent.findCounter(FileInputFormatCounter.BYTES_READ).setValue(3);
    sent.getGroup("own").addCounter("name", "A name", -4);
    sent.getGroup("own").setDisplayName("A group");

    assertThat(CounterGroups.toCounters(CounterGroups.toMessages(sent)))
        .hasToString(sent.toString());
  }
}

package dev.drover.client.submission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.Priority;
import dev.drover.protocol.message.Property;
import org.apache.hadoop.io.ArrayWritable;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobSpecsTest {
  private final JobConf conf = new JobConf();

  @Test
  void defaultsLeaveReuseAndSlowStartToTheCluster() {
    JobSpec.Builder spec = JobSpecs.of(conf);
    assertThat(spec.getMap().getMemoryMb()).isEqualTo(1024);
    assertThat(spec.getMap().getJvmOptionsList()).isEmpty();
    assertThat(spec.getMap().getEnvironmentList()).isEmpty();
    assertThat(spec.getTasksPerJvm()).isZero();
    assertThat(spec.hasReduceSlowstart()).isFalse();
  }

  @Test
  void readsTheKeysOfHadoopOne() {
    conf.set("mapred.child.java.opts", "-Xmx1600m");
    conf.set("mapred.job.reuse.jvm.num.tasks", "-1");
    conf.set("mapred.job.priority", " very_high ");
    conf.set("mapred.reduce.max.attempts", "2");
    JobSpec.Builder spec = JobSpecs.of(conf);
    assertThat(spec.getReduce().getMemoryMb()).isEqualTo(2000);
    assertThat(spec.getReduce().getMaxAttempts()).isEqualTo(2);
    assertThat(spec.getTasksPerJvm()).isEqualTo(-1);
    assertThat(spec.getPriority()).isEqualTo(Priority.PRIORITY_VERY_HIGH);
  }

  @Test
  void theHeapRatioSizesAHeapThatTheJobLeavesOpen() {
    conf.set("mapreduce.job.heap.memory-mb.ratio", "0.5");
    conf.set("mapreduce.reduce.java.opts", "-Xmx100m");
    JobSpec.Builder spec = JobSpecs.of(conf);
    assertThat(spec.getMap().getJvmOptionsList()).containsExactly("-Xmx512m");
    assertThat(spec.getReduce().getJvmOptionsList()).containsExactly("-Xmx100m");
  }

  @Test
  void splitsJvmOptionsAsAShellDoes() {
    conf.set("mapreduce.map.java.opts", "\n -Da=\"b c\"\t'-Dd=\\e'  -Df=g\\ h -Di=\"\\\"\" ");
    assertThat(JobSpecs.of(conf).getMap().getJvmOptionsList())
        .containsExactly("-Da=b c", "-Dd=\\e", "-Df=g h", "-Di=\"");
  }

  @Test
  void aSidesOwnEnvironmentReplacesTheSharedOne() {
    conf.set("mapred.child.env", "SHARED=1");
    conf.set("mapreduce.map.env", "A=x=y, PATH={{PATH}}:/opt");
    conf.set("mapreduce.map.env.LIST", "1,2");
    JobSpec.Builder spec = JobSpecs.of(conf);
    assertThat(spec.getMap().getEnvironmentList())
        .extracting(Property::getName, Property::getValue)
        .containsExactly(tuple("A", "x=y"), tuple("PATH", "$PATH:/opt"), tuple("LIST", "1,2"));
    assertThat(spec.getReduce().getEnvironmentList())
        .extracting(Property::getName)
        .containsExactly("SHARED");
  }

  @Test
  void warnsOfAKeyThatHashesByIdentity() {
    conf.setNumReduceTasks(2);
    assertThat(KeyHashing.warning(conf)).isEmpty();
    conf.setMapOutputKeyClass(ArrayWritable.class);
    assertThat(KeyHashing.warning(conf))
        .get()
        .asString()
        .contains("ArrayWritable does not override hashCode()");
    conf.setPartitionerClass(KeyFieldBasedPartitioner.class);
    assertThat(KeyHashing.warning(conf)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "mapreduce.job.encrypted-intermediate-data, TRUE, encrypted-intermediate-data",
    "mapreduce.job.map.output.collector.class, my.Collector, collector.class=my.Collector",
    "mapreduce.job.reduce.shuffle.consumer.plugin.class, my.Shuffle, plugin.class=my.Shuffle",
    "mapreduce.reduce.env, YARN_CONTAINER_RUNTIME_TYPE=docker, YARN_CONTAINER_RUNTIME_TYPE",
    "mapreduce.task.timeout, 10min, mapreduce.task.timeout is '10min'",
    "mapreduce.job.priority, soon, not a priority",
    "mapreduce.map.java.opts, -Da=\"b, unclosed quote"
  })
  void refusesByName(String key, String value, String message) {
    conf.set(key, value);
    assertThatThrownBy(() -> JobSpecs.of(conf))
        .isInstanceOf(UserException.class)
        .hasMessageContaining(message);
  }
}

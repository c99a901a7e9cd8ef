package dev.drover.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DroverClusterIT {
  @TempDir Path folder;

  /** Is in no jar, and uses a library that only the test's class path has. */
  static final class LineMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      assertThat(ProcessHandle.current().pid())
          .isNotEqualTo(context.getConfiguration().getLong("test.pid", 0));
      context.write(line, new LongWritable(1));
    }
  }

  @Test
  void runsTheTestsOwnClassesInForkedTasksAndLeavesNothing() throws Exception {
    Path input = Files.writeString(folder.resolve("in"), "b\na\nb\n");
    Path output = folder.resolve("out");
    List<ProcessHandle> processes;
    Path data;
    try (DroverCluster cluster = DroverCluster.start(Map.of("drover.tasktracker.cores", "1"))) {
      Job job = cluster.newJob();
      job.getConfiguration().setLong("test.pid", ProcessHandle.current().pid());
      job.setMapperClass(LineMapper.class);
      job.setReducerClass(LongSumReducer.class);
      job.setOutputKeyClass(Text.class);
      job.setOutputValueClass(LongWritable.class);
      FileInputFormat.setInputPaths(job, input.toString());
      FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(output.toUri()));

      assertThat(job.waitForCompletion(false)).as(job.getStatus().getFailureInfo()).isTrue();
      assertThat(job.getCluster().getClusterStatus().getMapSlotCapacity()).isEqualTo(1);
      processes = ProcessHandle.current().descendants().toList();
      data = Path.of(job.getConfiguration().get("drover.data.dir"));
    }
    assertThat(output.resolve("part-r-00000")).hasContent("a\t1\nb\t2\n");
    assertThat(processes).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    assertThat(data).doesNotExist();
  }

  @Test
  void leavesNoFilesWhenItsDaemonsAreKilled() throws IOException {
    Path data;
    try (DroverCluster cluster =
        DroverCluster.start(Map.of("drover.tasktracker.children.prestarted", "0"))) {
      data = Path.of(cluster.configuration().get("drover.data.dir"));
      Files.createDirectories(data.resolve("logs"));
      ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
    }

    assertThat(data).doesNotExist();
  }

  @Test
  void namesAMalformedSetting() {
    assertThatIOException()
        .isThrownBy(() -> DroverCluster.start(Map.of("drover.tasktracker.cores", "many")))
        .withMessageContaining("drover.tasktracker.cores");
  }
}

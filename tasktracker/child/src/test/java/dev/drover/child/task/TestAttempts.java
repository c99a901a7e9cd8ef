package dev.drover.child.task;

import dev.drover.child.collect.MapOutputCollector;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.AttemptStatus;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputSource;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.TaskKind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.OutputFormat;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;

/** Makes the attempts of one job in this JVM, with their files in a temporary folder. */
public final class TestAttempts implements Closeable {
  private static final JobConf DEFAULTS = new JobConf();

  public final JobConf conf = new JobConf(DEFAULTS);
  private final Path folder = Files.createTempDirectory("drover-attempts");
  private final int maps;

  public TestAttempts(Class<?> keyType, Class<?> valueType, int maps, int reduces)
      throws IOException {
    this.maps = maps;
    conf.setMapOutputKeyClass(keyType);
    conf.setMapOutputValueClass(valueType);
    conf.setNumReduceTasks(reduces);
    conf.setUseNewMapper(true);
    conf.setUseNewReducer(true);
  }

  public Attempt map(int index) {
    return attempt(TaskKind.MAP, index, new NullOutputFormat<>());
  }

  /** Runs a map whose output is the given records. */
  public Attempt collect(int index, List<? extends Map.Entry<?, ?>> records) throws Exception {
    Attempt attempt = map(index);
    MapOutputCollector collector = new MapOutputCollector(attempt);
    for (Map.Entry<?, ?> record : records) {
      collector.write(record.getKey(), record.getValue());
    }
    collector.close(attempt.context());
    return attempt;
  }

  /** Returns a reducer that knows where every map's output is. */
  public Attempt reduce(int partition) {
    Attempt attempt = attempt(TaskKind.REDUCE, partition, new NullOutputFormat<>());
    for (int map = 0; map < maps; map++) {
      attempt.mapOutputs().update(List.of(localSource(map, 0)));
    }
    return attempt;
  }

  public MapOutputSource localSource(int map, int attempt) {
    return MapOutputSource.newBuilder()
        .setLocation(MapOutputLocation.newBuilder().setMap(map).setAttempt(attempt))
        .setLocalFile(outputFile(map).toString())
        .build();
  }

  public Path outputFile(int map) {
    return folder.resolve("output-" + map);
  }

  public Attempt attempt(TaskKind kind, int task, OutputFormat<?, ?> format) {
    JobDescriptor.Builder job =
        JobDescriptor.newBuilder().setSpec(JobSpec.newBuilder().setMaps(maps));
    RunTask order =
        RunTask.newBuilder()
            .setId(AttemptId.newBuilder().setJobId("job_1_0001").setKind(kind).setTask(task))
            .setJob(LocalJob.newBuilder().setJob(job))
            .addScratchFolders(folder.resolve("scratch-" + kind + task).toString())
            .setMapOutputFile(outputFile(task).toString())
            .build();
    TaskReporter reporter = new TaskReporter(0, () -> {});
    var context =
        new TaskAttemptContextImpl(
            conf, new TaskAttemptID("1", 1, TaskType.MAP, task, 0), reporter);
    return new Attempt(
        order,
        conf,
        context,
        new NullOutputFormat<>().getOutputCommitter(context),
        format,
        reporter,
        new MapOutputDirectory());
  }

  public static AttemptStatus status(Attempt attempt) {
    AttemptStatus.Builder status = AttemptStatus.newBuilder();
    attempt.reporter().describe(status);
    return status.build();
  }

  @Override
  public void close() {
    FileUtil.fullyDelete(folder.toFile());
  }
}

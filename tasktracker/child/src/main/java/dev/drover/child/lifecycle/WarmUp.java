package dev.drover.child.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import dev.drover.child.environment.Workplace;
import dev.drover.protocol.message.AttemptId;
import dev.drover.protocol.message.ChildStatus;
import dev.drover.protocol.message.Failure;
import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.JobDescriptor;
import dev.drover.protocol.message.JobSpec;
import dev.drover.protocol.message.LocalJob;
import dev.drover.protocol.message.MapOutputLocation;
import dev.drover.protocol.message.MapOutputSource;
import dev.drover.protocol.message.Property;
import dev.drover.protocol.message.RunTask;
import dev.drover.protocol.message.Split;
import dev.drover.protocol.message.TaskKind;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/**
 * Has an idle new JVM load and initialize what tasks need, by running the attempts of a job of a
 * few words. It goes in steps, most needed first, so that it can stop when an order arrives.
 */
final class WarmUp {
  private interface Step {
    void take() throws IOException, InterruptedException;
  }

  private static final String JOB_ID = "job_warmup_0001";
  private static final String INPUT = "to be or\nnot to be\n";

  private final Workplace workplace;
  private final Deque<Step> steps = new ArrayDeque<>();

  /** In the working folder, which is emptied after each step. */
  private final Path folder = Path.of("warm-up").toAbsolutePath();

  private byte[] mapOutput = {};
  private Failure failure = Failure.getDefaultInstance();

  WarmUp(Workplace workplace) {
    this.workplace = workplace;
    for (TaskKind kind :
        List.of(TaskKind.JOB_SETUP, TaskKind.MAP, TaskKind.REDUCE, TaskKind.JOB_COMMIT)) {
      steps.add(() -> run(kind));
    }
    steps.add(() -> workplace.forget(JOB_ID));
    for (Runnable part : HdfsWarmUp.steps()) {
      steps.add(part::run);
    }
  }

  boolean hasSteps() {
    return !steps.isEmpty();
  }

  void takeStep() throws InterruptedException {
    try {
      steps.remove().take();
    } catch (IOException e) {
      // Such as a full disk. The first real task meets it too, and reports it.
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8)
          .println("Cannot warm up: " + e);
      steps.clear();
      workplace.clearUp();
    }
  }

  private void run(TaskKind kind) throws IOException, InterruptedException {
    Files.createDirectories(folder.resolve("out/_temporary/1"));
    Path mapOutputFile = folder.resolve("map.out");
    Signals signals = new Signals();
    signals.grantCommit();
    if (kind == TaskKind.REDUCE) {
      signals
          .mapOutputs()
          .update(
              List.of(
                  MapOutputSource.newBuilder()
                      .setLocation(MapOutputLocation.getDefaultInstance())
                      .setLocalFile(Files.write(mapOutputFile, mapOutput).toString())
                      .build()));
    }
    RunTask order =
        RunTask.newBuilder()
            .setId(AttemptId.newBuilder().setJobId(JOB_ID).setKind(kind))
            .setJob(job())
            .setSplit(split())
            .setLogFolder(folder.toString())
            .addScratchFolders(folder.resolve("scratch").toString())
            .setMapOutputFile(mapOutputFile.toString())
            .build();
    if (!new Supervisor(order, signals, workplace, this::hear).run()) {
      throw new IOException(kind + ": " + failure.getSummary());
    }
    if (kind == TaskKind.MAP) {
      mapOutput = Files.readAllBytes(mapOutputFile);
    }
    workplace.clearUp();
  }

  /** Goes by way of bytes, which warms the code that writes and reads messages. */
  private void hear(ChildStatus status) throws IOException {
    failure = ChildStatus.parseFrom(status.toByteArray()).getStatus().getFailure();
  }

  private LocalJob job() throws IOException {
    JobConfiguration.Builder conf = JobConfiguration.newBuilder();
    Map.of(
            "mapred.mapper.new-api",
            "true",
            "mapred.reducer.new-api",
            "true",
            MRJobConfig.MAP_CLASS_ATTR,
            TokenCounterMapper.class.getName(),
            MRJobConfig.COMBINE_CLASS_ATTR,
            IntSumReducer.class.getName(),
            MRJobConfig.REDUCE_CLASS_ATTR,
            IntSumReducer.class.getName(),
            MRJobConfig.OUTPUT_KEY_CLASS,
            Text.class.getName(),
            MRJobConfig.OUTPUT_VALUE_CLASS,
            IntWritable.class.getName(),
            FileOutputFormat.OUTDIR,
            folder.resolve("out").toString())
        .forEach(
            (name, value) ->
                conf.addProperties(Property.newBuilder().setName(name).setValue(value)));
    JobSpec.Builder spec =
        JobSpec.newBuilder().setJobId(JOB_ID).setMaps(1).setReduces(1).setHadoopUser("drover");
    return LocalJob.newBuilder()
        .setJob(JobDescriptor.newBuilder().setSpec(spec))
        .setConfigurationFile(
            Files.write(folder.resolve("conf"), conf.build().toByteArray()).toString())
        .setSharedFolder(folder.toString())
        .build();
  }

  private Split split() throws IOException {
    Path input = Files.writeString(folder.resolve("in"), INPUT);
    DataOutputBuffer out = new DataOutputBuffer();
    Text.writeString(out, FileSplit.class.getName());
    new FileSplit(new org.apache.hadoop.fs.Path(input.toUri()), 0, INPUT.length(), null).write(out);
    return Split.newBuilder()
        .setSerialized(ByteString.copyFrom(out.getData(), 0, out.getLength()))
        .build();
  }
}

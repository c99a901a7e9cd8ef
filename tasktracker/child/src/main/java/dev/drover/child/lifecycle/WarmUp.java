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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/**
 * Has an idle new JVM load what tasks need, by running the attempts of a job of a few words, and
 * then compile it, by running more. It goes in short steps, most needed first, so that it can stop
 * when an order arrives.
 */
final class WarmUp {
  private interface Step {
    void take() throws IOException, InterruptedException;
  }

  private static final String JOB_ID = "job_warmup_0001";

  /** Enough for the JVM to compile even the methods that a task calls only once. */
  private static final int PRACTICE_MAPS = 96;

  private static final int MAPS_PER_REDUCE = 4;
  private static final int PRACTICE_WORDS = 10_000;
  private static final int WORDS_PER_LINE = 10;

  private final Workplace workplace;

  /** In the working folder, which is emptied after each step. */
  private final Path folder = Path.of("warm-up").toAbsolutePath();

  private String input = "to be or\nnot to be\n";
  private int maps = 1;
  private byte[] mapOutput = {};
  private Failure failure = Failure.getDefaultInstance();

  WarmUp(Workplace workplace) {
    this.workplace = workplace;
  }

  /** Takes a few hundred milliseconds. Returns whether all went well, and nothing was ordered. */
  boolean load(BooleanSupplier idle) throws InterruptedException {
    List<Step> steps = new ArrayList<>();
    for (TaskKind kind :
        List.of(TaskKind.JOB_SETUP, TaskKind.MAP, TaskKind.REDUCE, TaskKind.JOB_COMMIT)) {
      steps.add(() -> run(kind));
    }
    for (Runnable part : HdfsWarmUp.steps()) {
      steps.add(part::run);
    }
    return take(steps, idle);
  }

  /** Takes a few seconds. */
  void practise(BooleanSupplier idle) throws InterruptedException {
    input = practiceText();
    maps = MAPS_PER_REDUCE;
    List<Step> steps = new ArrayList<>();
    for (int map = 1; map <= PRACTICE_MAPS; map++) {
      steps.add(() -> run(TaskKind.MAP));
      if (map % maps == 0) {
        steps.add(() -> run(TaskKind.REDUCE));
      }
    }
    take(steps, idle);
  }

  /** Short words are common and long ones rare, as in prose. */
  private static String practiceText() {
    SplittableRandom random = new SplittableRandom(1);
    StringBuilder text = new StringBuilder();
    for (int word = 1; word <= PRACTICE_WORDS; word++) {
      long number = random.nextLong() >>> (random.nextInt(8) == 0 ? 1 : random.nextInt(40, 64));
      text.append(Long.toString(number, Character.MAX_RADIX));
      text.append(word % WORDS_PER_LINE == 0 ? '\n' : ' ');
    }
    return text.toString();
  }

  private boolean take(List<Step> steps, BooleanSupplier idle) throws InterruptedException {
    try {
      for (Step step : steps) {
        if (!idle.getAsBoolean()) {
          break;
        }
        step.take();
      }
      workplace.forget(JOB_ID);
      return idle.getAsBoolean();
    } catch (IOException e) {
      // Such as a full disk. The first real task meets it too, and reports it.
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8)
          .println("Cannot warm up: " + e);
      workplace.clearUp();
      return false;
    }
  }

  private void run(TaskKind kind) throws IOException, InterruptedException {
    Files.createDirectories(folder.resolve("out/_temporary/1"));
    Path mapOutputFile = folder.resolve("map.out");
    Signals signals = new Signals();
    signals.grantCommit();
    if (kind == TaskKind.REDUCE) {
      Files.write(mapOutputFile, mapOutput);
      List<MapOutputSource> sources = new ArrayList<>();
      for (int map = 0; map < maps; map++) {
        sources.add(
            MapOutputSource.newBuilder()
                .setLocation(MapOutputLocation.newBuilder().setMap(map))
                .setLocalFile(mapOutputFile.toString())
                .build());
      }
      signals.mapOutputs().update(sources);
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
        JobSpec.newBuilder().setJobId(JOB_ID).setMaps(maps).setReduces(1).setHadoopUser("drover");
    return LocalJob.newBuilder()
        .setJob(JobDescriptor.newBuilder().setSpec(spec))
        .setConfigurationFile(
            Files.write(folder.resolve("conf"), conf.build().toByteArray()).toString())
        .setSharedFolder(folder.toString())
        .build();
  }

  private Split split() throws IOException {
    Path file = Files.writeString(folder.resolve("in"), input);
    DataOutputBuffer out = new DataOutputBuffer();
    Text.writeString(out, FileSplit.class.getName());
    new FileSplit(new org.apache.hadoop.fs.Path(file.toUri()), 0, input.length(), null).write(out);
    return Split.newBuilder()
        .setSerialized(ByteString.copyFrom(out.getData(), 0, out.getLength()))
        .build();
  }
}

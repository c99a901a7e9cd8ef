package dev.drover.product.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.harness.JobOutput;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Directs one {@link ScriptedSort} from outside. Points are named as in m3_0: see {@link Step}. */
final class Scenario {
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("drover.test.patience", 120));

  private static final Pattern ATTEMPT = Pattern.compile("([mr])(\\d+)_(\\d+)");

  final Job job;
  private final Path stage;
  private final int maps;

  /** Speculation is off, so that each test knows its attempts' numbers. */
  Scenario(TestCluster cluster, Path folder, int maps, int reduces) throws IOException {
    this.maps = maps;
    stage = Files.createTempDirectory(folder, "stage");
    Files.createDirectory(stage.resolve("reached"));
    job = cluster.newJob(ScriptedSort.class, Step.class);
    job.setInputFormatClass(ScriptedSort.Input.class);
    job.setMapperClass(ScriptedSort.Generate.class);
    job.setMapOutputKeyClass(LongWritable.class);
    job.setMapOutputValueClass(BytesWritable.class);
    job.setPartitionerClass(ScriptedSort.ByRange.class);
    job.setReducerClass(ScriptedSort.Summarise.class);
    job.setOutputFormatClass(ScriptedSort.Output.class);
    job.setNumReduceTasks(reduces);
    job.setSpeculativeExecution(false);
    FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(output().toString()));
    job.getConfiguration().set(Step.STAGE, stage.toString());
    job.getConfiguration().setInt(ScriptedSort.MAPS, maps);
  }

  static void eventually(String what, Callable<Boolean> condition) {
    await(what)
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(20))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .until(condition);
  }

  Scenario set(String key, Object value) {
    job.getConfiguration().set(key, value.toString());
    return this;
  }

  /** The same memory for maps and reducers. */
  Scenario memoryMb(int megabytes) {
    return set("mapreduce.map.memory.mb", megabytes).set("mapreduce.reduce.memory.mb", megabytes);
  }

  Scenario reducersWaitForAllMaps() {
    return set("mapreduce.job.reduce.slowstart.completedmaps", 1);
  }

  Scenario at(String point, Step... steps) {
    return set(
        "scripted." + point, String.join(",", Arrays.stream(steps).map(Step::name).toList()));
  }

  Scenario submit() throws Exception {
    job.submit();
    return this;
  }

  /** Lets go of what holds at a point, named as it was in {@link #at}. */
  void release(String point) throws IOException {
    Files.write(stage.resolve("released-" + point), new byte[0]);
  }

  SortedSet<String> reached() {
    return new TreeSet<>(List.of(stage.resolve("reached").toFile().list()));
  }

  void awaitPoint(String point) {
    eventually(point + " is reached", () -> reached().contains(point));
  }

  /** Waits until the JobTracker has recorded the success of an attempt. */
  void awaitSuccessOf(String point) {
    String id = attempt(point).toString();
    eventually(
        point + " succeeds",
        () ->
            Arrays.stream(job.getTaskCompletionEvents(0, 1000))
                .filter(event -> event.getStatus() == TaskCompletionEvent.Status.SUCCEEDED)
                .anyMatch(event -> event.getTaskAttemptId().toString().equals(id)));
  }

  ProcessHandle jvmOf(String point) throws IOException {
    return ProcessHandle.of(jvmPidOf(point)).orElseThrow();
  }

  long jvmPidOf(String point) throws IOException {
    return pid(point, 0);
  }

  ProcessHandle workerOf(String point) throws IOException {
    return ProcessHandle.of(workerPidOf(point)).orElseThrow();
  }

  long workerPidOf(String point) throws IOException {
    return pid(point, 1);
  }

  /** Those that {@link Step#SPAWN} started and that have not been reaped. */
  List<ProcessHandle> subprocesses(int expected) throws IOException {
    Path pids = stage.resolve("pids");
    eventually(
        "subprocesses start",
        () -> Files.exists(pids) && Files.readAllLines(pids).size() == expected);
    return Files.readAllLines(pids).stream()
        .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
        .toList();
  }

  TaskAttemptID attempt(String point) {
    Matcher parts = ATTEMPT.matcher(point);
    assertThat(parts.matches()).isTrue();
    TaskType type = parts.group(1).equals("m") ? TaskType.MAP : TaskType.REDUCE;
    return new TaskAttemptID(
        new TaskID(job.getJobID(), type, Integer.parseInt(parts.group(2))),
        Integer.parseInt(parts.group(3)));
  }

  String diagnosticsOf(String point) throws Exception {
    return String.join("\n", job.getTaskDiagnostics(attempt(point)));
  }

  void expectRightOutput() throws Exception {
    expectOutputOfAttempt(0);
  }

  /** For maps whose records depend on the number of their attempt. */
  void expectOutputOfAttempt(int attempt) throws Exception {
    awaitEnd();
    assertThat(job.isSuccessful()).as(job.getStatus().getFailureInfo()).isTrue();
    boolean ordered = job.getConfiguration().getBoolean(ScriptedSort.ORDER_MATTERS, false);
    Map<Long, long[]> groups = new TreeMap<>();
    for (int map = 0; map < maps; map++) {
      ScriptedSort.generate(
          job.getConfiguration(),
          map,
          attempt,
          (key, value) -> {
            long[] group = groups.computeIfAbsent(key, absent -> new long[2]);
            group[0]++;
            group[1] = ScriptedSort.fold(group[1], value, ordered);
          });
    }
    assertThat(JobOutput.lines(output()))
        .isEqualTo(
            groups.entrySet().stream()
                .map(line -> line.getKey() + "\t" + line.getValue()[0] + "\t" + line.getValue()[1])
                .toList());
    assertThat(output().resolve("_SUCCESS")).exists();
    assertThat(output().resolve("_temporary")).doesNotExist();
    assertThat(job.getCounters().findCounter("scripted", "maps").getValue())
        .as("the count of winning attempts")
        .isEqualTo(maps);
  }

  /** Checks that nothing is visible in the output, and returns why the job failed. */
  String expectFailure() throws Exception {
    String why = expectFailureLeavingOutput();
    if (Files.exists(output())) {
      assertThat(JobOutput.files(output())).isEmpty();
    }
    return why;
  }

  String expectFailureLeavingOutput() throws Exception {
    awaitEnd();
    assertThat(job.isSuccessful()).isFalse();
    assertThat(output().resolve("_SUCCESS")).doesNotExist();
    return job.getStatus().getFailureInfo();
  }

  private void awaitEnd() {
    eventually("the job ends", job::isComplete);
  }

  private Path output() {
    return stage.resolve("output");
  }

  private long pid(String point, int field) throws IOException {
    awaitPoint(point);
    return Long.parseLong(
        Files.readString(stage.resolve("reached/" + point)).split(" ", -1)[field]);
  }
}

package dev.drover.compatibility.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.sun.net.httpserver.HttpServer;
import dev.drover.compatibility.JobFixture;
import dev.drover.harness.JobJar;
import dev.drover.harness.JobOutput;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Committers, tolerated failures, notification and dependent jobs. */
class JobLifeCycleIT extends JobFixture {
  private static final String DIARY = "committer.diary";

  @Test
  void callsACustomCommitterInOrder() throws Exception {
    input("good\n");

    assertThat(output(run(this::keepDiary))).containsExactly("0\tgood");

    assertThat(Files.readAllLines(folder.resolve("diary")))
        .startsWith("setupJob")
        .containsSubsequence("setupTask MAP", "commitTask REDUCE")
        .containsSubsequence("setupTask REDUCE", "commitTask REDUCE")
        .endsWith("commitJob")
        .hasSize(5);
  }

  @Test
  void abortsTaskAndJobThroughACustomCommitter() throws Exception {
    input("bad\n");
    Job job = newJob(this::keepDiary);

    assertThat(job.waitForCompletion(false)).isFalse();

    assertThat(Files.readAllLines(folder.resolve("diary")))
        .containsSubsequence("setupJob", "setupTask MAP", "abortTask MAP")
        .endsWith("abortJob FAILED")
        .doesNotContain("commitJob");
    assertThat(outputFiles(job)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"25, true", "24, false"})
  void toleratesFailedMapsUpToAPercentage(int percent, boolean succeeds) throws Exception {
    input("a\n", "bad\n", "b\n", "c\n");
    Job job = newJob(JobLifeCycleIT::failOnBadLines);
    jobConf(job).setMaxMapTaskFailuresPercent(percent);

    assertThat(job.waitForCompletion(false)).isEqualTo(succeeds);

    assertThat(output(job)).hasSize(succeeds ? 3 : 0);
    assertThat(job.getCounters().findCounter(JobCounter.NUM_FAILED_MAPS).getValue()).isOne();
  }

  @Test
  void toleratesFailedReducersUpToAPercentage() throws Exception {
    // Offsets 0 and 5 go to different reducers.
    input("good\nbad\n");

    Job done =
        run(
            job -> {
              job.setReducerClass(FussyReducer.class);
              job.setNumReduceTasks(2);
              job.setMaxReduceAttempts(1);
              jobConf(job).setMaxReduceTaskFailuresPercent(50);
            });

    assertThat(outputFiles(done)).containsOnly(entry("part-r-00000", "0\tgood\n"));
  }

  @Test
  void notifiesTheEndOfAJob() throws Exception {
    BlockingQueue<String> calls = new LinkedBlockingQueue<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/ended",
        exchange -> {
          calls.add(exchange.getRequestURI().getQuery());
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
    try {
      input("good\n");
      String url =
          "http://127.0.0.1:"
              + server.getAddress().getPort()
              + "/ended?job=$jobId&status=$jobStatus";

      Job done = run(job -> jobConf(job).setJobEndNotificationURI(url));

      assertThat(calls.poll(1, TimeUnit.MINUTES))
          .isEqualTo("job=" + done.getJobID() + "&status=SUCCEEDED");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void jobControlRunsDependentJobsInOrder() throws Exception {
    TestCluster.shared()
        .drover("jar", JobJar.of(Pipeline.class), input("x\n"), folder.resolve("step"))
        .requireSuccess();

    assertThat(JobOutput.lines(folder.resolve("step3"))).containsExactly("0\t0\t0\tx");
  }

  private void keepDiary(Job job) {
    failOnBadLines(job);
    job.setOutputFormatClass(DiaryFormat.class);
    job.setSpeculativeExecution(false);
    jobConf(job).set(DIARY, folder.resolve("diary").toString());
  }

  private static void failOnBadLines(Job job) {
    job.setMapperClass(FussyMapper.class);
    job.setMaxMapAttempts(1);
  }

  static final class FussyMapper extends Mapper<LongWritable, Text, LongWritable, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      if (line.toString().equals("bad")) {
        throw new IOException("a bad line");
      }
      context.write(offset, line);
    }
  }

  static final class FussyReducer extends Reducer<LongWritable, Text, LongWritable, Text> {
    @Override
    protected void reduce(LongWritable offset, Iterable<Text> lines, Context context)
        throws IOException, InterruptedException {
      super.reduce(offset, lines, context);
      if (offset.get() > 0) {
        throw new IOException("a bad partition");
      }
    }
  }

  static final class DiaryFormat extends TextOutputFormat<Object, Object> {
    @Override
    public synchronized OutputCommitter getOutputCommitter(TaskAttemptContext context)
        throws IOException {
      return new DiaryCommitter(context);
    }
  }

  static final class DiaryCommitter extends FileOutputCommitter {
    private final Path diary;

    DiaryCommitter(TaskAttemptContext context) throws IOException {
      super(FileOutputFormat.getOutputPath(context), context);
      diary = Path.of(context.getConfiguration().get(DIARY));
    }

    @Override
    public void setupJob(JobContext context) throws IOException {
      note("setupJob");
      super.setupJob(context);
    }

    @Override
    public void setupTask(TaskAttemptContext context) throws IOException {
      note("setupTask " + context.getTaskAttemptID().getTaskType());
    }

    @Override
    public void commitTask(TaskAttemptContext context) throws IOException {
      note("commitTask " + context.getTaskAttemptID().getTaskType());
      super.commitTask(context);
    }

    @Override
    public void abortTask(TaskAttemptContext context) throws IOException {
      note("abortTask " + context.getTaskAttemptID().getTaskType());
      super.abortTask(context);
    }

    @Override
    public void commitJob(JobContext context) throws IOException {
      note("commitJob");
      super.commitJob(context);
    }

    @Override
    public void abortJob(JobContext context, JobStatus.State state) throws IOException {
      note("abortJob " + state);
      super.abortJob(context, state);
    }

    private void note(String call) throws IOException {
      Files.write(diary, List.of(call), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  /** Three identity jobs, each reading the one before. */
  public static final class Pipeline {
    public static void main(String[] arguments) throws Exception {
      JobControl control = new JobControl("pipeline");
      List<ControlledJob> before = List.of();
      String input = arguments[0];
      for (int step = 1; step <= 3; step++) {
        Job job = Job.getInstance();
        FileInputFormat.setInputPaths(job, input);
        input = arguments[1] + step;
        job.getConfiguration().set(FileOutputFormat.OUTDIR, input);
        before = List.of(new ControlledJob(job, before));
        control.addJobCollection(before);
      }
      Thread runner = new Thread(control);
      runner.start();
      while (!control.allFinished()) {
        runner.join(10);
      }
      control.stop();
      System.exit(control.getFailedJobList().size());
    }

    private Pipeline() {}
  }
}

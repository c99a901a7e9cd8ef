package dev.drover.product.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.concurrent.locks.LockSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.jobcontrol.ControlledJob;
import org.apache.hadoop.mapreduce.lib.jobcontrol.JobControl;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** A driver whose first argument says what to do, with a mapper that obeys its input lines. */
public final class ScriptedDriver extends Configured implements Tool {
  static final int FAILURE_EXIT_CODE = 7;

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new ScriptedDriver(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    switch (arguments[0]) {
      case "chain" -> {
        return chain(arguments[1], arguments[2]);
      }
      case "leave" -> {
        job(getConf(), arguments[1], arguments[2]).submit();
        return 0;
      }
      case "describe" -> {
        System.out.println(new JobClient(new JobConf(getConf())).getFs().getUri());
        System.out.println(
            JobSubmissionFiles.getStagingDir(new Cluster(getConf()), getConf())
                .toUri()
                .getScheme());
        File resource = new File(ScriptedDriver.class.getResource("/note.txt").toURI());
        System.out.println(Files.readString(resource.toPath()));
        return 0;
      }
      default -> {
        Job job = job(getConf(), arguments[1], arguments[2]);
        return job.waitForCompletion(true) ? 0 : FAILURE_EXIT_CODE;
      }
    }
  }

  static Job job(Configuration conf, String input, String output) throws IOException {
    Job job = Job.getInstance(conf, conf.get("test.name", "scripted"));
    job.setJarByClass(ScriptedDriver.class);
    job.setMapperClass(ObedientMapper.class);
    job.setNumReduceTasks(0);
    FileInputFormat.addInputPath(job, new Path(input));
    FileOutputFormat.setOutputPath(job, new Path(output));
    return job;
  }

  /** The last job depends on one that cannot be submitted. */
  private int chain(String input, String output) throws Exception {
    String[] inputs = {input, output + "0", input + "-missing", input};
    JobControl control = new JobControl("chain");
    ControlledJob previous = null;
    for (int i = 0; i < inputs.length; i++) {
      ControlledJob next = new ControlledJob(job(getConf(), inputs[i], output + i), null);
      if (previous != null) {
        next.addDependingJob(previous);
      }
      control.addJob(next);
      previous = next;
    }
    Thread runner = new Thread(control);
    runner.start();
    while (!control.allFinished()) {
      LockSupport.parkNanos(1_000_000);
    }
    control.stop();
    runner.join();
    System.out.printf(
        "%d succeeded, %d failed, %s%n",
        control.getSuccessfulJobList().size(),
        control.getFailedJobList().size(),
        control.getThreadState());
    return 0;
  }

  static final class ObedientMapper extends Mapper<LongWritable, Text, Text, Text> {
    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String[] words = line.toString().split(" ", 2);
      String answer = "";
      switch (words[0]) {
        case "throw" -> throw new IOException("wrapper", new IllegalStateException(words[1]));
        case "read" -> answer = Files.readString(new File(words[1]).toPath());
        case "open" -> {
          Path cached = new Path(context.getCacheFiles()[0].toString().split("#", 2)[0]);
          try (InputStream in = FileSystem.get(context.getConfiguration()).open(cached)) {
            answer = new String(in.readAllBytes(), UTF_8);
          }
        }
        case "await" -> {
          System.out.println("waiting for the gate");
          while (!new File(words[1]).exists()) {
            LockSupport.parkNanos(10_000_000);
          }
          System.out.println("through the gate");
        }
        default -> context.getCounter("lines", "plain").increment(1);
      }
      context.write(line, new Text(answer));
    }
  }
}

package dev.drover.examples;

import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** A driver that runs one job from {@code [generic options] INPUT... OUTPUT}. */
public abstract class InputOutputTool extends Configured implements Tool {
  /** Builds the job from {@link #getConf()}, but for its jar and its paths. */
  protected abstract Job createJob() throws IOException;

  @Override
  public final int run(String[] paths)
      throws IOException, InterruptedException, ClassNotFoundException {
    if (paths.length < 2) {
      System.err.println(
          "Usage: " + getClass().getSimpleName() + " [generic options] INPUT... OUTPUT");
      ToolRunner.printGenericCommandUsage(System.err);
      return 2;
    }
    Job job = createJob();
    job.setJarByClass(getClass());
    for (int i = 0; i < paths.length - 1; i++) {
      FileInputFormat.addInputPath(job, new Path(paths[i]));
    }
    FileOutputFormat.setOutputPath(job, new Path(paths[paths.length - 1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }
}

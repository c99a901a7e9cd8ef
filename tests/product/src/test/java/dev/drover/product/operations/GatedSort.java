package dev.drover.product.operations;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/**
 * Sorts lines by key. Each machine finishes one map, then leaves HOST.waiting in the folder that
 * the setting "gate" names, and holds its next map until a file named "open" appears there.
 */
public final class GatedSort extends Configured implements Tool {
  public static final class GatedMapper extends Mapper<Text, Text, Text, Text> {
    @Override
    protected void setup(Context context) throws IOException, InterruptedException {
      String gate = context.getConfiguration().get("gate");
      String host = InetAddress.getLocalHost().getHostName();
      if (!new File(gate, host + ".first").createNewFile()) {
        new File(gate, host + ".waiting").createNewFile();
        while (!new File(gate, "open").exists()) {
          context.progress();
          Thread.sleep(50);
        }
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new GatedSort(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    Job job = Job.getInstance(getConf(), "gated sort");
    job.setJarByClass(GatedSort.class);
    job.setInputFormatClass(KeyValueTextInputFormat.class);
    job.setMapperClass(GatedMapper.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    job.setNumReduceTasks(3);
    job.setSpeculativeExecution(false);
    job.getConfiguration().setFloat("mapreduce.job.reduce.slowstart.completedmaps", 1);
    FileInputFormat.addInputPath(job, new Path(arguments[0]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
    return job.waitForCompletion(true) ? 0 : 1;
  }
}

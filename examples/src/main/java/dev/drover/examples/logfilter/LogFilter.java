package dev.drover.examples.logfilter;

import dev.drover.examples.InputOutputTool;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.util.ToolRunner;

/**
 * A map-only job: keeps the lines in which the regular expression {@code logfilter.pattern} is
 * found. By default those are warnings and errors.
 */
public final class LogFilter extends InputOutputTool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new LogFilter(), arguments));
  }

  @Override
  protected Job createJob() throws IOException {
    // A mistyped pattern fails here, before any task runs.
    pattern(getConf());
    Job job = Job.getInstance(getConf(), "log filter");
    job.setMapperClass(FilterMapper.class);
    job.setNumReduceTasks(0);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    return job;
  }

  private static Pattern pattern(Configuration configuration) {
    return Pattern.compile(configuration.get("logfilter.pattern", "\\b(WARN|ERROR)\\b"));
  }

  public static final class FilterMapper extends Mapper<LongWritable, Text, Text, NullWritable> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      Matcher matcher = pattern(context.getConfiguration()).matcher("");
      while (context.nextKeyValue()) {
        Text line = context.getCurrentValue();
        if (matcher.reset(line.toString()).find()) {
          context.write(line, NullWritable.get());
        }
      }
    }
  }
}

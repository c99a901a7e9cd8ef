package dev.drover.examples.namesort;

import dev.drover.examples.InputOutputTool;
import java.io.IOException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.ToolRunner;

/**
 * Sorts names, one to a line, into two files: A to N, and O to Z. Letter case and accents do not
 * affect the order.
 */
public final class NameSort extends InputOutputTool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new NameSort(), arguments));
  }

  @Override
  protected Job createJob() throws IOException {
    Job job = Job.getInstance(getConf(), "name sort");
    job.setMapperClass(SortKeyMapper.class);
    job.setPartitionerClass(RangePartitioner.class);
    job.setReducerClass(NameReducer.class);
    job.setNumReduceTasks(2);
    job.setMapOutputValueClass(Text.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(NullWritable.class);
    return job;
  }

  public static final class SortKeyMapper extends Mapper<LongWritable, Text, Text, Text> {
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}");

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      String name = line.toString().strip();
      if (name.isEmpty()) {
        return;
      }
      String letters =
          ACCENTS.matcher(Normalizer.normalize(name, Normalizer.Form.NFD)).replaceAll("");
      // The spelling breaks ties, since MapReduce leaves the order of equal keys open.
      context.write(new Text(letters.toUpperCase(Locale.ROOT) + '\t' + name), new Text(name));
    }
  }

  public static final class RangePartitioner extends Partitioner<Text, Text> {
    @Override
    public int getPartition(Text sortKey, Text name, int partitions) {
      return sortKey.charAt(0) <= 'N' ? 0 : 1;
    }
  }

  public static final class NameReducer extends Reducer<Text, Text, Text, NullWritable> {
    @Override
    protected void reduce(Text sortKey, Iterable<Text> names, Context context)
        throws IOException, InterruptedException {
      for (Text name : names) {
        context.write(name, NullWritable.get());
      }
    }
  }
}

package dev.drover.benchmarks.jobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.SequenceFileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.SequenceFileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Ordinary Hadoop jobs of many shapes: {@code [generic options] JOB IN OUT}. */
public final class BreadthJobs extends Configured implements Tool {
  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new BreadthJobs(), arguments));
  }

  @Override
  public int run(String[] arguments) throws Exception {
    Job job = Job.getInstance(getConf(), arguments[0]);
    job.setJarByClass(BreadthJobs.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(Text.class);
    FileInputFormat.addInputPath(job, new Path(arguments[1]));
    FileOutputFormat.setOutputPath(job, new Path(arguments[2]));
    switch (arguments[0]) {
      case "old-api" -> {
        return OldApiWordCount.run(job.getConfiguration());
      }
      case "sort-lines" -> job.setInputFormatClass(KeyValueTextInputFormat.class);
      case "composite-key" -> CompositeKeySort.configure(job);
      case "avro-keys" -> AvroKeySum.configure(job);
      case "count-lines" -> {
        job.setMapperClass(LineCounter.class);
        job.setCombinerClass(LongSumReducer.class);
        job.setReducerClass(LongSumReducer.class);
        job.setOutputValueClass(LongWritable.class);
      }
      case "sort-sequence-files" -> {
        job.setInputFormatClass(SequenceFileInputFormat.class);
        job.setOutputFormatClass(SequenceFileOutputFormat.class);
      }
      default -> throw new IllegalArgumentException("There is no job named " + arguments[0]);
    }
    return job.waitForCompletion(true) ? 0 : 1;
  }

  static final class LineCounter extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final LongWritable one = new LongWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(line, one);
    }
  }
}

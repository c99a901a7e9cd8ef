package dev.drover.examples.maxtemperature;

import dev.drover.examples.InputOutputTool;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.ToolRunner;

/** Finds each year's highest temperature, in tenths of a degree, in NCDC weather records. */
public final class MaxTemperature extends InputOutputTool {
  /** Lines that gave no temperature. */
  public enum Skipped {
    MALFORMED,
    MISSING,
    POOR_QUALITY
  }

  public static void main(String[] arguments) throws Exception {
    System.exit(ToolRunner.run(new MaxTemperature(), arguments));
  }

  @Override
  protected Job createJob() throws IOException {
    Job job = Job.getInstance(getConf(), "max temperature");
    job.setMapperClass(ReadingMapper.class);
    job.setCombinerClass(MaxReducer.class);
    job.setReducerClass(MaxReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
    return job;
  }

  public static final class ReadingMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
    /** The fixed-width fields: the year from column 15, temperature and quality from column 87. */
    private static final Pattern RECORD =
        Pattern.compile(".{15}(?<year>\\d{4}).{68}(?<temperature>[+-]\\d{4})(?<quality>.)");

    private static final int MISSING_TEMPERATURE = 9999;
    private static final String ACCEPTED_QUALITIES = "01459";

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      Matcher record = RECORD.matcher(line.toString().strip());
      if (!record.lookingAt()) {
        context.getCounter(Skipped.MALFORMED).increment(1);
        return;
      }
      int temperature = Integer.parseInt(record.group("temperature"));
      if (temperature == MISSING_TEMPERATURE) {
        context.getCounter(Skipped.MISSING).increment(1);
      } else if (!ACCEPTED_QUALITIES.contains(record.group("quality"))) {
        context.getCounter(Skipped.POOR_QUALITY).increment(1);
      } else {
        context.write(new Text(record.group("year")), new IntWritable(temperature));
      }
    }
  }

  public static final class MaxReducer extends Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    protected void reduce(Text year, Iterable<IntWritable> temperatures, Context context)
        throws IOException, InterruptedException {
      int highest = Integer.MIN_VALUE;
      for (IntWritable temperature : temperatures) {
        highest = Math.max(highest, temperature.get());
      }
      context.write(year, new IntWritable(highest));
    }
  }
}

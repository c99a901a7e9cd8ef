import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.net.URI;
import java.util.Iterator;
import org.apache.commons.logging.LogFactory;
import org.apache.hadoop.filecache.DistributedCache;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.RunningJob;
import org.apache.hadoop.mapred.Task;

/** Counts lines by length, but for the line in a cache file, with the habits of Hadoop 1. */
public class LineLengths {
  enum Lines {
    IGNORED
  }

  public static void main(String[] arguments) throws Exception {
    JobConf job = new JobConf(LineLengths.class);
    job.set("mapred.reduce.tasks", "2");
    job.set("mapred.textoutputformat.separator", "=");
    job.setMapperClass(Measure.class);
    job.setCombinerClass(Sum.class);
    job.setReducerClass(Sum.class);
    job.setOutputKeyClass(IntWritable.class);
    job.setOutputValueClass(IntWritable.class);
    DistributedCache.addCacheFile(new URI(arguments[0]), job);
    DistributedCache.createSymlink(job);
    FileInputFormat.setInputPaths(job, arguments[1]);
    FileOutputFormat.setOutputPath(job, new Path(arguments[2]));
    RunningJob done = JobClient.runJob(job);
    System.out.println("read " + done.getCounters().getCounter(Task.Counter.MAP_INPUT_RECORDS));
    System.out.println("ignored " + done.getCounters().getCounter(Lines.IGNORED));
  }

  public static class Measure extends MapReduceBase
      implements Mapper<LongWritable, Text, IntWritable, IntWritable> {
    private String ignored;

    @Override
    public void configure(JobConf job) {
      LogFactory.getLog(Measure.class).info("Reading " + job.get("map.input.file"));
      try (BufferedReader reader =
          new BufferedReader(
              new FileReader(DistributedCache.getLocalCacheFiles(job)[0].toUri().getPath()))) {
        ignored = reader.readLine();
      } catch (IOException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void map(
        LongWritable offset,
        Text line,
        OutputCollector<IntWritable, IntWritable> output,
        Reporter reporter)
        throws IOException {
      if (line.toString().equals(ignored)) {
        reporter.incrCounter(Lines.IGNORED, 1);
      } else {
        output.collect(new IntWritable(line.getLength()), new IntWritable(1));
      }
    }
  }

  public static class Sum extends MapReduceBase
      implements Reducer<IntWritable, IntWritable, IntWritable, IntWritable> {
    @Override
    public void reduce(
        IntWritable length,
        Iterator<IntWritable> counts,
        OutputCollector<IntWritable, IntWritable> output,
        Reporter reporter)
        throws IOException {
      int sum = 0;
      while (counts.hasNext()) {
        sum += counts.next().get();
      }
      output.collect(length, new IntWritable(sum));
    }
  }
}

package dev.drover.benchmarks.jobs;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.mapred.JobClient;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.lib.LongSumReducer;
import org.apache.hadoop.mapred.lib.TokenCountMapper;

/** Word count from the library classes of {@code org.apache.hadoop.mapred}. */
final class OldApiWordCount {
  private OldApiWordCount() {}

  static int run(Configuration common) throws IOException {
    JobConf conf = new JobConf(common);
    conf.setMapperClass(TokenCountMapper.class);
    conf.setCombinerClass(LongSumReducer.class);
    conf.setReducerClass(LongSumReducer.class);
    conf.setOutputValueClass(LongWritable.class);
    return JobClient.runJob(conf).isSuccessful() ? 0 : 1;
  }
}

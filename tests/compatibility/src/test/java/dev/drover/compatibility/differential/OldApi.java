package dev.drover.compatibility.differential;

import static org.apache.hadoop.mapreduce.lib.input.FileInputFormat.SPLIT_MAXSIZE;

import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Partitioner;
import org.apache.hadoop.mapred.Reducer;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.TextInputFormat;

/** {@link Records} in the API of {@code org.apache.hadoop.mapred}. */
final class OldApi {
  private OldApi() {}

  /** Splits by size as the new API does, since the local runner overrides a number of maps. */
  static final class SizedInput extends TextInputFormat {
    private long splitSize;

    @Override
    public void configure(JobConf configuration) {
      super.configure(configuration);
      splitSize = configuration.getLong(SPLIT_MAXSIZE, 0);
    }

    @Override
    protected long computeSplitSize(long goalSize, long minSize, long blockSize) {
      return splitSize;
    }
  }

  abstract static class Stage extends MapReduceBase {
    Records records;

    @Override
    public void configure(JobConf configuration) {
      records = new Records(configuration);
    }
  }

  static final class Mapping extends Stage implements Mapper<LongWritable, Text, Object, Object> {
    @Override
    public void map(
        LongWritable offset, Text line, OutputCollector<Object, Object> output, Reporter reporter)
        throws IOException {
      records.map(offset, line, output::collect);
    }
  }

  abstract static class GroupStage extends Stage
      implements Reducer<Object, BytesWritable, Object, Object> {
    abstract void take(Object key, Iterator<BytesWritable> values, Records.Sink<IOException> sink)
        throws IOException;

    @Override
    public void reduce(
        Object key,
        Iterator<BytesWritable> values,
        OutputCollector<Object, Object> output,
        Reporter reporter)
        throws IOException {
      take(key, values, output::collect);
    }
  }

  static final class Combining extends GroupStage {
    @Override
    void take(Object key, Iterator<BytesWritable> values, Records.Sink<IOException> sink)
        throws IOException {
      sink.accept(key, Records.combine(values));
    }
  }

  static final class Reducing extends GroupStage {
    @Override
    void take(Object key, Iterator<BytesWritable> values, Records.Sink<IOException> sink)
        throws IOException {
      records.reduce(key, values, sink);
    }
  }

  static final class Partitioning extends Stage implements Partitioner<Object, BytesWritable> {
    @Override
    public int getPartition(Object key, BytesWritable value, int partitions) {
      return records.partition(key, value, partitions);
    }
  }
}

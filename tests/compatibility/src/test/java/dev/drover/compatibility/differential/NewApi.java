package dev.drover.compatibility.differential;

import java.io.IOException;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Partitioner;
import org.apache.hadoop.mapreduce.Reducer;

/** {@link Records} in the API of {@code org.apache.hadoop.mapreduce}. */
final class NewApi {
  private NewApi() {}

  static final class Mapping extends Mapper<LongWritable, Text, Object, Object> {
    private Records records;

    @Override
    protected void setup(Context context) {
      records = new Records(context.getConfiguration());
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context)
        throws IOException, InterruptedException {
      records.map(offset, line, context::write);
    }
  }

  static final class Combining extends Reducer<Object, BytesWritable, Object, Object> {
    @Override
    protected void reduce(Object key, Iterable<BytesWritable> values, Context context)
        throws IOException, InterruptedException {
      context.write(key, Records.combine(values.iterator()));
    }
  }

  static final class Reducing extends Reducer<Object, BytesWritable, Object, Object> {
    private Records records;

    @Override
    protected void setup(Context context) {
      records = new Records(context.getConfiguration());
    }

    @Override
    protected void reduce(Object key, Iterable<BytesWritable> values, Context context)
        throws IOException, InterruptedException {
      records.reduce(key, values.iterator(), context::write);
    }
  }

  static final class Partitioning extends Partitioner<Object, BytesWritable>
      implements Configurable {
    private Configuration configuration;
    private Records records;

    @Override
    public void setConf(Configuration configuration) {
      this.configuration = configuration;
      records = new Records(configuration);
    }

    @Override
    public Configuration getConf() {
      return configuration;
    }

    @Override
    public int getPartition(Object key, BytesWritable value, int partitions) {
      return records.partition(key, value, partitions);
    }
  }
}

package dev.drover.benchmarks.jobs;

import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.mapred.AvroKey;
import org.apache.avro.mapreduce.AvroJob;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.reduce.LongSumReducer;

/** Sums pairs under an Avro record as the key. */
final class AvroKeySum {
  private AvroKeySum() {}

  static void configure(Job job) {
    job.setMapperClass(PairMapper.class);
    job.setReducerClass(LongSumReducer.class);
    job.setMapOutputValueClass(LongWritable.class);
    AvroJob.setMapOutputKeySchema(job, schema());
  }

  private static Schema schema() {
    return SchemaBuilder.record("Key")
        .fields()
        .requiredString("name")
        .requiredInt("bucket")
        .endRecord();
  }

  static final class PairMapper
      extends Mapper<LongWritable, Text, AvroKey<GenericRecord>, LongWritable> {
    private final GenericRecord record = new GenericData.Record(schema());
    private final AvroKey<GenericRecord> key = new AvroKey<>(record);
    private final LongWritable amount = new LongWritable();

    @Override
    protected void map(LongWritable offset, Text value, Context context)
        throws IOException, InterruptedException {
      String line = value.toString();
      int space = line.indexOf(' ');
      amount.set(Long.parseLong(line.substring(space + 1)));
      record.put(0, line.substring(0, space));
      record.put(1, (int) (amount.get() % 3));
      context.write(key, amount);
    }
  }
}

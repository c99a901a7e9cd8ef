package dev.drover.compatibility.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import dev.drover.compatibility.Libraries;
import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.mapred.AvroKey;
import org.apache.avro.mapred.AvroValue;
import org.apache.avro.mapreduce.AvroJob;
import org.apache.avro.mapreduce.AvroKeyInputFormat;
import org.apache.avro.mapreduce.AvroKeyOutputFormat;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;

class AvroIT extends JobFixture {
  @Test
  void writesAndReadsFilesAndSortsByAvroKeys() throws Exception {
    input("b 1\na 2\nb 10\n", "a 2\nb 1\n");
    Job written =
        run(
            job -> {
              shipAvro(job);
              job.setMapperClass(Parse.class);
              job.setNumReduceTasks(0);
              job.setOutputFormatClass(AvroKeyOutputFormat.class);
              AvroJob.setOutputKeySchema(job, Parse.SCORE);
            });

    Job counted =
        runLikeHadoop(
            job -> {
              shipAvro(job);
              FileInputFormat.setInputPaths(job, FileOutputFormat.getOutputPath(written));
              job.setInputFormatClass(AvroKeyInputFormat.class);
              job.setMapperClass(One.class);
              AvroJob.setMapOutputKeySchema(job, Parse.SCORE);
              AvroJob.setMapOutputValueSchema(job, Schema.create(Schema.Type.INT));
              job.setReducerClass(Count.class);
            });

    assertThat(output(counted)).containsExactly("a 2\t2", "b 10\t1", "b 1\t2");
  }

  private static void shipAvro(Job job) {
    jobConf(job).set("tmpjars", Libraries.asOption(Libraries.named("avro-mapred")));
  }

  static final class Parse extends Mapper<Object, Text, AvroKey<GenericRecord>, NullWritable> {
    static final Schema SCORE =
        SchemaBuilder.record("Score")
            .fields()
            .requiredString("name")
            .name("points")
            .orderDescending()
            .type()
            .intType()
            .noDefault()
            .endRecord();

    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      StringTokenizer fields = new StringTokenizer(line.toString());
      GenericRecord score =
          new GenericRecordBuilder(SCORE)
              .set("name", fields.nextToken())
              .set("points", Integer.valueOf(fields.nextToken()))
              .build();
      context.write(new AvroKey<>(score), NullWritable.get());
    }
  }

  static final class One
      extends Mapper<
          AvroKey<GenericRecord>, NullWritable, AvroKey<GenericRecord>, AvroValue<Integer>> {
    @Override
    protected void map(AvroKey<GenericRecord> score, NullWritable nothing, Context context)
        throws IOException, InterruptedException {
      context.write(score, new AvroValue<>(1));
    }
  }

  static final class Count
      extends Reducer<AvroKey<GenericRecord>, AvroValue<Integer>, String, Integer> {
    @Override
    protected void reduce(
        AvroKey<GenericRecord> score, Iterable<AvroValue<Integer>> ones, Context context)
        throws IOException, InterruptedException {
      int count = 0;
      for (AvroValue<Integer> one : ones) {
        count += one.datum();
      }
      context.write(score.datum().get("name") + " " + score.datum().get("points"), count);
    }
  }
}

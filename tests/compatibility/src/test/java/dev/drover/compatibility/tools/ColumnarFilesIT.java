package dev.drover.compatibility.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import dev.drover.compatibility.Libraries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.orc.OrcConf;
import org.apache.orc.TypeDescription;
import org.apache.orc.mapred.OrcStruct;
import org.apache.orc.mapreduce.OrcInputFormat;
import org.apache.orc.mapreduce.OrcOutputFormat;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetOutputFormat;
import org.apache.parquet.hadoop.example.ExampleInputFormat;
import org.apache.parquet.hadoop.example.ExampleOutputFormat;
import org.apache.parquet.hadoop.example.GroupWriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;

/** One job writes words to columnar files, and a second counts them. */
class ColumnarFilesIT extends JobFixture {
  private static final String ORC_SCHEMA = "struct<word:string>";

  @Test
  void writesAndReadsParquet() throws Exception {
    assertThat(
            writeAndCount(
                Libraries.named("parquet-", "commons-pool", "aircompressor", "jts-core"),
                job -> {
                  job.setMapperClass(ToParquet.class);
                  job.setOutputFormatClass(ExampleOutputFormat.class);
                  ExampleOutputFormat.setSchema(
                      job,
                      MessageTypeParser.parseMessageType(
                          "message row { required binary word (UTF8); }"));
                  ParquetOutputFormat.setCompression(job, CompressionCodecName.SNAPPY);
                },
                job -> {
                  job.setInputFormatClass(ExampleInputFormat.class);
                  job.setMapperClass(FromParquet.class);
                }))
        .containsExactly("a\t1", "b\t3");
  }

  @Test
  void writesAndReadsOrc() throws Exception {
    assertThat(
            writeAndCount(
                Libraries.named(
                    "orc-",
                    "hive-storage-api",
                    "protobuf-java",
                    "aircompressor",
                    "threeten-extra",
                    "zstd-jni",
                    "jts-core",
                    "kryo"),
                job -> {
                  job.setMapperClass(ToOrc.class);
                  job.setOutputFormatClass(OrcOutputFormat.class);
                  OrcConf.MAPRED_OUTPUT_SCHEMA.setString(jobConf(job), ORC_SCHEMA);
                },
                job -> {
                  job.setInputFormatClass(OrcInputFormat.class);
                  job.setMapperClass(FromOrc.class);
                }))
        .containsExactly("a\t1", "b\t3");
  }

  private List<String> writeAndCount(List<Path> libraries, JobSetup write, JobSetup read)
      throws Exception {
    input("b\na\nb\n", "b\n");
    Job written =
        run(
            job -> {
              jobConf(job).set("tmpjars", Libraries.asOption(libraries));
              job.setNumReduceTasks(0);
              write.apply(job);
            });
    return output(
        runLikeHadoop(
            job -> {
              jobConf(job).set("tmpjars", Libraries.asOption(libraries));
              FileInputFormat.setInputPaths(job, FileOutputFormat.getOutputPath(written));
              job.setReducerClass(IntSumReducer.class);
              job.setOutputKeyClass(Text.class);
              job.setOutputValueClass(IntWritable.class);
              read.apply(job);
            }));
  }

  static final class ToParquet extends Mapper<Object, Text, Void, Group> {
    @Override
    protected void map(Object offset, Text word, Context context)
        throws IOException, InterruptedException {
      Group row = new SimpleGroup(GroupWriteSupport.getSchema(context.getConfiguration()));
      context.write(null, row.append("word", word.toString()));
    }
  }

  static final class FromParquet extends Mapper<Void, Group, Text, IntWritable> {
    @Override
    protected void map(Void nothing, Group row, Context context)
        throws IOException, InterruptedException {
      context.write(new Text(row.getString("word", 0)), new IntWritable(1));
    }
  }

  static final class ToOrc extends Mapper<Object, Text, NullWritable, OrcStruct> {
    @Override
    protected void map(Object offset, Text word, Context context)
        throws IOException, InterruptedException {
      OrcStruct row = new OrcStruct(TypeDescription.fromString(ORC_SCHEMA));
      row.setFieldValue("word", word);
      context.write(NullWritable.get(), row);
    }
  }

  static final class FromOrc extends Mapper<NullWritable, OrcStruct, Text, IntWritable> {
    @Override
    protected void map(NullWritable nothing, OrcStruct row, Context context)
        throws IOException, InterruptedException {
      context.write((Text) row.getFieldValue("word"), new IntWritable(1));
    }
  }
}

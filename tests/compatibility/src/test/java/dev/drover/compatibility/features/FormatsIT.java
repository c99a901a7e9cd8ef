package dev.drover.compatibility.features;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.drover.compatibility.JobFixture;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.hadoop.io.compress.DeflateCodec;
import org.apache.hadoop.io.compress.GzipCodec;
import org.apache.hadoop.io.compress.Lz4Codec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.LazyOutputFormat;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.ReflectionUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs, outputs and codecs behave as on Hadoop. */
class FormatsIT extends JobFixture {
  static void countWords(Job job) {
    job.setMapperClass(TokenCounterMapper.class);
    job.setReducerClass(IntSumReducer.class);
    job.setOutputKeyClass(Text.class);
    job.setOutputValueClass(IntWritable.class);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        DefaultCodec.class,
        DeflateCodec.class,
        GzipCodec.class,
        BZip2Codec.class,
        Lz4Codec.class,
        SnappyCodec.class
      })
  void compressesInputMapOutputAndOutput(Class<? extends CompressionCodec> codecClass)
      throws Exception {
    CompressionCodec codec = ReflectionUtils.newInstance(codecClass, new Configuration());
    Path file = input().resolve("words" + codec.getDefaultExtension());
    try (OutputStream out = codec.createOutputStream(Files.newOutputStream(file))) {
      out.write("b a b\n".repeat(5_000).getBytes(UTF_8));
    }

    Job done =
        runLikeHadoop(
            job -> {
              countWords(job);
              jobConf(job).setMapOutputCompressorClass(codecClass);
              FileOutputFormat.setOutputCompressorClass(job, codecClass);
            });

    byte[] part =
        outputFiles(done).get("part-r-00000" + codec.getDefaultExtension()).getBytes(ISO_8859_1);
    assertThat(codec.createInputStream(new ByteArrayInputStream(part)))
        .hasContent("a\t5000\nb\t10000\n");
    Counters counters = done.getCounters();
    assertThat(counters.findCounter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES).getValue())
        .isBetween(1L, counters.findCounter(TaskCounter.MAP_OUTPUT_BYTES).getValue() / 2);
  }

  @Test
  void givesEachInputItsOwnFormatAndMapper() throws Exception {
    Path input = input("a b\n", "a\t40\n");

    Job done =
        runLikeHadoop(
            job -> {
              countWords(job);
              MultipleInputs.addInputPath(
                  job,
                  hadoopPath(input.resolve("0.txt")),
                  TextInputFormat.class,
                  TokenCounterMapper.class);
              MultipleInputs.addInputPath(
                  job,
                  hadoopPath(input.resolve("1.txt")),
                  KeyValueTextInputFormat.class,
                  CountParser.class);
            });

    assertThat(output(done)).containsExactly("a\t41", "b\t1");
  }

  @Test
  void commitsNamedOutputsOfMapsThatAlsoFeedReducers() throws Exception {
    input("kept\n# noted\n");

    Job done =
        runLikeHadoop(
            job -> {
              job.setMapperClass(CommentSeparator.class);
              MultipleOutputs.addNamedOutput(
                  job, "comments", TextOutputFormat.class, LongWritable.class, Text.class);
            });

    assertThat(outputFiles(done))
        .containsOnly(
            entry("part-r-00000", "0\tkept\n"), entry("notes/comments-m-00000", "5\t# noted\n"));
  }

  @Test
  void lazyOutputLeavesNoEmptyFiles() throws Exception {
    input("alone\n");

    Job done =
        runLikeHadoop(
            job -> {
              countWords(job);
              job.setNumReduceTasks(3);
              LazyOutputFormat.setOutputFormatClass(job, TextOutputFormat.class);
            });

    assertThat(outputFiles(done).values()).containsExactly("alone\t1\n");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void runsAJobWithoutSplits(int reducers) throws Exception {
    Job done = run(job -> job.setNumReduceTasks(reducers));

    assertThat(outputFiles(done))
        .hasSize(reducers)
        .allSatisfy((name, content) -> assertThat(content).isEmpty());
    assertThat(Path.of(FileOutputFormat.getOutputPath(done).toUri()).resolve("_SUCCESS")).exists();
  }

  static final class CountParser extends Mapper<Text, Text, Text, IntWritable> {
    @Override
    protected void map(Text word, Text count, Context context)
        throws IOException, InterruptedException {
      context.write(word, new IntWritable(Integer.parseInt(count.toString())));
    }
  }

  static final class CommentSeparator extends Mapper<LongWritable, Text, LongWritable, Text> {
    @Override
    public void run(Context context) throws IOException, InterruptedException {
      MultipleOutputs<LongWritable, Text> outputs = new MultipleOutputs<>(context);
      while (context.nextKeyValue()) {
        if (context.getCurrentValue().charAt(0) == '#') {
          outputs.write(
              "comments", context.getCurrentKey(), context.getCurrentValue(), "notes/comments");
        } else {
          context.write(context.getCurrentKey(), context.getCurrentValue());
        }
      }
      outputs.close();
    }
  }
}

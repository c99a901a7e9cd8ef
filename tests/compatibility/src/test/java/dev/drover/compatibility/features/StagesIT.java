package dev.drover.compatibility.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import java.io.IOException;
import java.util.Iterator;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.MapRunnable;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.RecordReader;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.lib.LongSumReducer;
import org.apache.hadoop.mapred.lib.MultithreadedMapRunner;
import org.apache.hadoop.mapred.lib.TokenCountMapper;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.MarkableIterator;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.chain.ChainMapper;
import org.apache.hadoop.mapreduce.lib.chain.ChainReducer;
import org.apache.hadoop.mapreduce.lib.map.InverseMapper;
import org.apache.hadoop.mapreduce.lib.map.MultithreadedMapper;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Mappers and reducers that take over their loop, their threads or their iterator. */
class StagesIT extends JobFixture {
  private static final String WORDS =
      IntStream.range(0, 3_000)
          .mapToObj(i -> ("w" + i % 97 + " all ").repeat(10) + "\n")
          .collect(Collectors.joining());

  @Test
  void chainsMappersAroundAReducer() throws Exception {
    input("a A b\n");

    Job done =
        runLikeHadoop(
            job -> {
              Configuration none = new Configuration(false);
              ChainMapper.addMapper(
                  job,
                  UpperCase.class,
                  LongWritable.class,
                  Text.class,
                  LongWritable.class,
                  Text.class,
                  none);
              ChainMapper.addMapper(
                  job,
                  TokenCounterMapper.class,
                  LongWritable.class,
                  Text.class,
                  Text.class,
                  IntWritable.class,
                  none);
              ChainReducer.setReducer(
                  job,
                  IntSumReducer.class,
                  Text.class,
                  IntWritable.class,
                  Text.class,
                  IntWritable.class,
                  none);
              ChainReducer.addMapper(
                  job,
                  InverseMapper.class,
                  Text.class,
                  IntWritable.class,
                  IntWritable.class,
                  Text.class,
                  none);
            });

    assertThat(output(done)).containsExactly("2\tA", "1\tB");
  }

  @Test
  void collectsFromTheThreadsOfTheNewApi() throws Exception {
    input(WORDS);

    Job done =
        runLikeHadoop(
            job -> {
              FormatsIT.countWords(job);
              job.setMapperClass(MultithreadedMapper.class);
              MultithreadedMapper.setMapperClass(job, TokenCounterMapper.class);
            });

    assertThat(output(done)).contains("all\t30000");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void collectsFromTheUnlockedThreadsOfTheOldApi(boolean combines) throws Exception {
    input(WORDS);

    Job done =
        runLikeHadoop(
            job -> {
              JobConf configuration = jobConf(job);
              configuration.setMapRunnerClass(MultithreadedMapRunner.class);
              configuration.setMapperClass(TokenCountMapper.class);
              if (combines) {
                configuration.setCombinerClass(LongSumReducer.class);
              }
              configuration.setReducerClass(LongSumReducer.class);
              configuration.setOutputKeyClass(Text.class);
              configuration.setOutputValueClass(LongWritable.class);
            });

    assertThat(output(done)).contains("all\t30000");
  }

  @Test
  void runsAMapRunnableThatKnowsItsSplitAndStopsEarly() throws Exception {
    input("first\nsecond\n");

    Job done =
        runLikeHadoop(
            job -> {
              jobConf(job).setUseNewMapper(false);
              jobConf(job).setMapRunnerClass(FirstLineOnly.class);

              job.setNumReduceTasks(0);
            });

    assertThat(output(done)).singleElement().asString().endsWith("/in/0.txt:0+13\tfirst");
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 10_000_000})
  void marksAndResetsValuesInMemoryAndOnDisk(int bufferBytes) throws Exception {
    input(WORDS);

    Job done =
        runLikeHadoop(
            job -> {
              FormatsIT.countWords(job);
              job.setReducerClass(TwoPasses.class);
              jobConf(job).setInt(MRJobConfig.REDUCE_MARKRESET_BUFFER_SIZE, bufferBytes);
            });

    assertThat(output(done)).contains("all\t60000");
  }

  static final class UpperCase extends Mapper<Object, Text, Object, Text> {
    @Override
    protected void map(Object offset, Text line, Context context)
        throws IOException, InterruptedException {
      context.write(offset, new Text(line.toString().toUpperCase(Locale.ROOT)));
    }
  }

  static final class FirstLineOnly extends MapReduceBase
      implements MapRunnable<LongWritable, Text, String, Text> {
    private String split;

    @Override
    public void configure(JobConf configuration) {
      split =
          "%s:%s+%s"
              .formatted(
                  configuration.get("map.input.file"),
                  configuration.get("map.input.start"),
                  configuration.get("map.input.length"));
    }

    @Override
    public void run(
        RecordReader<LongWritable, Text> reader,
        OutputCollector<String, Text> output,
        Reporter reporter)
        throws IOException {
      Text line = reader.createValue();
      reader.next(reader.createKey(), line);
      output.collect(split, line);
    }
  }

  static final class TwoPasses extends Reducer<Text, IntWritable, Text, IntWritable> {
    @Override
    protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
        throws IOException, InterruptedException {
      MarkableIterator<IntWritable> values = new MarkableIterator<>(counts.iterator());
      values.mark();
      int first = sum(values);
      values.reset();
      context.write(word, new IntWritable(first + sum(values)));
    }

    private static int sum(Iterator<IntWritable> values) {
      int sum = 0;
      while (values.hasNext()) {
        sum += values.next().get();
      }
      return sum;
    }
  }
}

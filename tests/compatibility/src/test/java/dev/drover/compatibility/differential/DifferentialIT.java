package dev.drover.compatibility.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random jobs give Hadoop's output and record counters. To replay a seed or to try others, run the
 * slow test with {@code -Ddifferential.first=SEED -Ddifferential.count=N}.
 */
class DifferentialIT extends JobFixture {
  private static final int QUICK_SEEDS = KeyType.values().length;

  private boolean valuesExceedBuffer;

  static Stream<RandomJob> firstJobs() {
    return LongStream.range(0, QUICK_SEEDS).mapToObj(RandomJob::of);
  }

  static Stream<RandomJob> furtherJobs() {
    long first = Long.getLong("differential.first", QUICK_SEEDS);
    return LongStream.range(first, first + Long.getLong("differential.count", 64))
        .mapToObj(RandomJob::of);
  }

  @Override
  protected List<Class<?>> jobClasses() {
    return List.of(Records.class, KeyType.class, Comparators.class, NewApi.class, OldApi.class);
  }

  @ParameterizedTest
  @MethodSource("firstJobs")
  void equalsHadoopForEachKeyType(RandomJob randomJob) throws Exception {
    compare(randomJob);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("furtherJobs")
  void equalsHadoopForFurtherSeeds(RandomJob randomJob) throws Exception {
    compare(randomJob);
  }

  @Override
  protected Map<TaskCounter, Long> recordCounters(Job job) throws IOException {
    Map<TaskCounter, Long> counters = super.recordCounters(job);
    if (valuesExceedBuffer) {
      // Hadoop miscounts the bytes of a record that is larger than its sort buffer.
      counters.remove(TaskCounter.MAP_OUTPUT_BYTES);
    }
    return counters;
  }

  private void compare(RandomJob randomJob) throws Exception {
    String[] inputs = randomJob.inputs();
    input(inputs);
    valuesExceedBuffer = randomJob.largeValues() && randomJob.tinyBuffers();
    try {
      assertThat(output(runLikeHadoop(job -> randomJob.configure(job, inputs[0].length()))))
          .isNotEmpty();
    } catch (AssertionError difference) {
      throw new AssertionError(randomJob.toString(), difference);
    }
  }
}

package dev.drover.compatibility.features;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.compatibility.JobFixture;
import java.nio.file.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusedSettingsIT extends JobFixture {
  @ParameterizedTest
  @CsvSource({
    "mapreduce.job.encrypted-intermediate-data, true",
    "mapreduce.job.map.output.collector.class, com.example.Collector",
    "mapreduce.job.reduce.shuffle.consumer.plugin.class, com.example.Shuffle",
    "mapreduce.map.env, YARN_CONTAINER_RUNTIME_TYPE=docker",
  })
  void areNamedAtSubmission(String key, String value) throws Exception {
    input("line\n");
    Job job = newJob(refused -> jobConf(refused).set(key, value));

    assertThatThrownBy(job::submit)
        .hasMessageContaining(value.contains("=") ? value : key + "=" + value);

    assertThat(Path.of(FileOutputFormat.getOutputPath(job).toUri())).doesNotExist();
  }
}

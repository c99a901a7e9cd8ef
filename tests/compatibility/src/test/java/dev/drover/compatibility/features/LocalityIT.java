package dev.drover.compatibility.features;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import dev.drover.harness.TestHdfs;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Maps are counted by how near they ran to their data. */
class LocalityIT extends JobFixture {
  private static final String HOSTS = "split.hosts";

  @Test
  void mapsBesideTheirHdfsBlocksAreDataLocal() throws Exception {
    Object input = TestHdfs.shared().upload(input("a\n", "b\n", "c\n"));

    Job done = run(job -> FileInputFormat.setInputPaths(job, input.toString()));

    assertThat(localRackAndOther(done)).containsExactly(3L, 0L, 0L);
  }

  @ParameterizedTest
  @CsvSource({"another-host.invalid, 1, 0", "'', 0, 1"})
  void otherMapsAreRackLocalIfTheirSplitNamesAHost(String hosts, long rackLocal, long other)
      throws Exception {
    input("a\n");

    Job done =
        run(
            job -> {
              job.setInputFormatClass(PlacedInput.class);
              jobConf(job).set(HOSTS, hosts);
            });

    assertThat(localRackAndOther(done)).containsExactly(0L, rackLocal, other);
  }

  private static List<Long> localRackAndOther(Job job) throws IOException {
    Counters counters = job.getCounters();
    return Stream.of(
            JobCounter.DATA_LOCAL_MAPS, JobCounter.RACK_LOCAL_MAPS, JobCounter.OTHER_LOCAL_MAPS)
        .map(name -> counters.findCounter(name).getValue())
        .toList();
  }

  static final class PlacedInput extends TextInputFormat {
    @Override
    public List<InputSplit> getSplits(JobContext context) throws IOException {
      FileStatus file = listStatus(context).get(0);
      return List.of(
          new FileSplit(
              file.getPath(),
              0,
              file.getLen(),
              context.getConfiguration().getTrimmedStrings(HOSTS)));
    }
  }
}

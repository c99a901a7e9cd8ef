package dev.drover.compatibility.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import dev.drover.compatibility.Libraries;
import dev.drover.harness.CommandResult;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Product;
import dev.drover.harness.TestCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.mapred.lib.KeyFieldBasedComparator;
import org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.junit.jupiter.api.Test;

class StreamingIT extends JobFixture {
  private static Job finished(CommandResult result) throws Exception {
    return new Cluster(TestCluster.shared().configuration())
        .getJob(JobID.forName(result.jobIds().get(0)));
  }

  @Test
  void runsPythonWithCombinerKeyFieldsCountersAndStatus() throws Exception {
    Path script =
        Files.copy(Libraries.built("test-classes/streaming/sales.py"), folder.resolve("sales.py"));
    Path input = input("east 9 1\ntown 2 5\neast 10 2\neast 9 3\n", "town 11 7\neast 10 4\n");

    CommandResult result =
        TestCluster.shared()
            .drover(
                "streaming",
                List.of("-files", script),
                "-Dmapreduce.map.output.key.field.separator=.",
                "-Dmapreduce.partition.keypartitioner.options=-k1,1",
                "-Dmapreduce.job.output.key.comparator.class="
                    + KeyFieldBasedComparator.class.getName(),
                "-Dmapreduce.partition.keycomparator.options=-k1,1 -k2,2nr",
                List.of("-input", input, "-output", folder.resolve("out")),
                List.of("-mapper", "sales.py split", "-combiner", "sales.py sum"),
                List.of("-reducer", "python3 sales.py sum", "-numReduceTasks", 2),
                List.of("-partitioner", KeyFieldBasedPartitioner.class.getName()))
            .requireSuccess();

    assertThat(JobOutput.files(folder.resolve("out")).values())
        .containsExactlyInAnyOrder("east.10\t6\neast.9\t4\n", "town.11\t7\ntown.2\t5\n");
    Job job = finished(result);
    assertThat(job.getCounters().findCounter("Sales", "Lines").getValue()).isEqualTo(6);
    assertThat(job.getCounters().findCounter(TaskCounter.COMBINE_OUTPUT_RECORDS).getValue())
        .isPositive();
    assertThat(job.getTaskReports(TaskType.MAP))
        .extracting(TaskReport::getState)
        .anyMatch(state -> state.contains("all lines split"));
  }

  @Test
  void runsTheStreamingJarWithTheConfigurationInTheEnvironment() throws Exception {
    TestCluster.shared()
        .drover(
            "jar",
            Product.streamingJar(),
            "-Dmapreduce.job.maps=1",
            List.of(
                "-input", input("line\n"), "-output", folder.resolve("out"), "-numReduceTasks", 0),
            List.of(
                "-cmdenv",
                "GREETING=hello",
                "-mapper",
                "sh -c 'cat; printenv GREETING mapreduce_map_input_file'"))
        .requireSuccess();

    assertThat(JobOutput.lines(folder.resolve("out")))
        .containsExactly("line\t", "hello\t", "file:" + folder.resolve("in/0.txt") + "\t");
  }
}

package dev.drover.compatibility.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import dev.drover.harness.Command;
import dev.drover.harness.CommandResult;
import dev.drover.harness.JobJar;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Product;
import dev.drover.harness.SiteFile;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Under {@code bin/drover}, only a driver or a command line can choose Hadoop's local runner. */
class FrameworkSelectionIT extends JobFixture {
  @ParameterizedTest
  @ValueSource(strings = {"yarn", "classic", "local"})
  void aSiteFileCannotSendTheJobElsewhere(String framework) throws Exception {
    Path hadoopConf = Files.createDirectory(folder.resolve("conf"));
    SiteFile.write(
        hadoopConf.resolve("mapred-site.xml"),
        Map.of(MRConfig.FRAMEWORK_NAME, framework, MRJobConfig.NUM_REDUCES, "2"));

    String jobId = run(wordCount().environment("HADOOP_CONF_DIR", hadoopConf));

    assertThat(JobOutput.files(folder.resolve("out"))).as("the site file was read").hasSize(2);
    assertThat(new Cluster(TestCluster.shared().configuration()).getJob(JobID.forName(jobId)))
        .isNotNull();
  }

  @Test
  void theCommandLineCanAskForTheLocalRunner() throws Exception {
    assertThat(run(wordCount("-Dmapreduce.framework.name=local", "-Dhadoop.tmp.dir=" + folder)))
        .startsWith("job_local");
  }

  @Test
  void theDriverCanAskForTheLocalRunner() throws Exception {
    Path jar = JobJar.of(LocalDriver.class);

    CommandResult result =
        TestCluster.shared().drover("jar", jar, input("a\n"), folder.resolve("out"));

    assertThat(result.requireSuccess().jobIds()).singleElement().asString().startsWith("job_local");
    assertThat(JobOutput.lines(folder.resolve("out"))).containsExactly("0\ta");
  }

  private Command wordCount(String... options) throws IOException {
    return TestCluster.shared()
        .script(
            "drover",
            "jar",
            Product.exampleJar("wordcount"),
            List.of(options),
            input("a a\n"),
            folder.resolve("out"));
  }

  private String run(Command wordCount) throws IOException {
    CommandResult result = wordCount.run().requireSuccess();
    assertThat(JobOutput.lines(folder.resolve("out"))).containsExactly("a\t2");
    return result.jobIds().get(0);
  }

  public static final class LocalDriver {
    public static void main(String[] arguments) throws Exception {
      Job job = Job.getInstance();
      job.getConfiguration().set(MRConfig.FRAMEWORK_NAME, MRConfig.LOCAL_FRAMEWORK_NAME);
      job.getConfiguration().set("hadoop.tmp.dir", arguments[1] + ".scratch");
      FileInputFormat.setInputPaths(job, arguments[0]);
      job.getConfiguration().set(FileOutputFormat.OUTDIR, arguments[1]);
      System.exit(job.waitForCompletion(true) ? 0 : 1);
    }

    private LocalDriver() {}
  }
}

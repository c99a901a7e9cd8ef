package dev.drover.compatibility.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.JobFixture;
import dev.drover.harness.CommandResult;
import dev.drover.harness.JobJar;
import dev.drover.harness.JobOutput;
import dev.drover.harness.TestCluster;
import dev.drover.harness.TestHdfs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.tools.DistCp;
import org.junit.jupiter.api.Test;

class DistCpIT extends JobFixture {
  @Test
  void copiesATreeBetweenHdfsFolders() throws Exception {
    Path tree = input("small\n", "large\n".repeat(200_000), "");
    Files.writeString(Files.createDirectory(tree.resolve("deeper")).resolve("leaf"), "leaf\n");
    TestHdfs hdfs = TestHdfs.shared();
    String copy = hdfs.newFolder() + "/copy";

    CommandResult result =
        TestCluster.shared()
            .drover(
                "jar",
                JobJar.locationOf(DistCp.class),
                "-fs",
                hdfs.uri(),
                "-m",
                2,
                hdfs.upload(tree),
                copy);

    assertThat(result.requireSuccess().text())
        .contains("Bytes Copied=1200011")
        .doesNotContain("job_local");
    assertThat(JobOutput.files(copy)).hasSize(4).isEqualTo(JobOutput.files(tree));
  }
}

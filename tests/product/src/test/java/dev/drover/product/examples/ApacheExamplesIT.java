package dev.drover.product.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.CommandResult;
import dev.drover.harness.HadoopOracle;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Product;
import dev.drover.harness.SiteFile;
import dev.drover.harness.TestCluster;
import dev.drover.harness.TestHdfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apache's examples jar gives Hadoop's output, byte for byte, on either storage. */
class ApacheExamplesIT {
  private static final String SEVERAL_TASKS =
      "-Dmapreduce.job.reduces=3 -Dmapreduce.input.fileinputformat.split.maxsize=400000";

  /** Each ends with its output folder. Folders are relative to the placeholder's value. */
  private static final List<String> PROGRAMS =
      List.of(
          "wordcount " + SEVERAL_TASKS + " @/in/words @/counts",
          "grep @/in/words @/matches \\bw1\\d\\b",
          "secondarysort " + SEVERAL_TASKS + " @/in/pairs @/pairs",
          // The local runner allows no other number of maps.
          "teragen -Dmapreduce.job.maps=1 10000 @/rows",
          "terasort " + SEVERAL_TASKS + " @/rows @/sorted",
          "teravalidate @/sorted @/report");

  @TempDir static Path hadoop;
  @TempDir Path folder;

  @BeforeAll
  static void runOnHadoop() throws IOException {
    writeInputs(hadoop);
    for (String program : PROGRAMS) {
      HadoopOracle.jar(hadoop, Product.apacheExamplesJar(), words(program, hadoop))
          .run()
          .requireSuccess();
    }
    assertThat(JobOutput.lines(hadoop.resolve("report")))
        .singleElement()
        .asString()
        .startsWith("checksum");
  }

  @Test
  void localFilesWithOneWorker() throws IOException {
    compare(1, false);
  }

  @Test
  void hdfsWithThreeWorkers() throws IOException {
    compare(3, true);
  }

  @Test
  @Tag("slow")
  void localFilesWithThreeWorkers() throws IOException {
    compare(3, false);
  }

  @Test
  @Tag("slow")
  void hdfsWithOneWorker() throws IOException {
    compare(1, true);
  }

  private void compare(int workers, boolean onHdfs) throws IOException {
    writeInputs(folder);
    Object root = onHdfs ? TestHdfs.shared().upload(folder) : folder;
    try (TestCluster cluster = TestCluster.builder().workers(workers).start()) {
      if (onHdfs) {
        SiteFile.write(
            cluster.confDir().resolve("core-site.xml"),
            Map.of("fs.defaultFS", TestHdfs.shared().uri().toString()));
      }
      for (String program : PROGRAMS) {
        CommandResult result =
            cluster
                .drover("jar", Product.apacheExamplesJar(), words(program, root))
                .requireSuccess();
        assertThat(result.jobIds()).isNotEmpty().noneMatch(id -> id.startsWith("job_local"));
      }
    }
    for (String output : List.of("/counts", "/pairs", "/rows", "/sorted", "/report")) {
      assertThat(JobOutput.files(root + output))
          .as(output)
          .isNotEmpty()
          .isEqualTo(JobOutput.files(hadoop + output));
    }
    // Grep's keys are counts, and the order of equal keys is open.
    List<String> matches = JobOutput.lines(root + "/matches");
    assertThat(matches)
        .hasSize(10)
        .containsExactlyInAnyOrderElementsOf(JobOutput.lines(hadoop + "/matches"));
    assertThat(matches)
        .map(line -> -Long.parseLong(line.substring(0, line.indexOf('\t'))))
        .isSorted();
  }

  private static List<String> words(String program, Object root) {
    return Arrays.stream(program.split(" "))
        .map(word -> word.replace("@", root.toString()))
        .toList();
  }

  private static void writeInputs(Path root) throws IOException {
    Random random = new Random(1);
    Path in = Files.createDirectory(root.resolve("in"));
    Files.write(
        in.resolve("words"),
        Stream.generate(() -> "w" + random.nextInt(100) + " é" + random.nextInt(20_000))
            .limit(80_000)
            .toList());
    Files.write(
        in.resolve("pairs"),
        Stream.generate(() -> (random.nextInt(200) - 100) + " " + random.nextInt())
            .limit(50_000)
            .toList());
  }
}

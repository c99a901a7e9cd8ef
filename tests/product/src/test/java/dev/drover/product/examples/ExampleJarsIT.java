package dev.drover.product.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.drover.harness.CommandResult;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Product;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drover's example jars, on their sample inputs. */
class ExampleJarsIT {
  @TempDir Path folder;

  private CommandResult submit(String example, Path input, String... options) {
    return TestCluster.shared()
        .drover(
            "job",
            "submit",
            Product.exampleJar(example),
            List.of(options),
            input,
            folder.resolve("out"))
        .requireSuccess();
  }

  private List<String> output() throws IOException {
    return JobOutput.lines(folder.resolve("out"));
  }

  @Test
  void countsWords() throws IOException {
    submit("wordcount", Product.exampleData("text"));

    assertThat(output()).isSorted().contains("drover\t2", "herd\t3", "the\t13", "wait\t1");
  }

  @Test
  void findsYearlyMaximaAndCountsWhatItSkips() throws IOException {
    CommandResult result = submit("maxtemperature", Product.exampleData("weather"));

    assertThat(output()).containsExactly("2021\t289", "2022\t334");
    assertThat(result.text()).contains("MISSING=2", "POOR_QUALITY=2", "Combine output records=2");
  }

  @Test
  void sortsNamesIntoTwoRanges() throws IOException {
    submit("namesort", Product.exampleData("names"));

    assertThat(Files.readAllLines(folder.resolve("out/part-r-00000")))
        .containsExactly(
            "Ada", "Amir", "Bruno", "Chidi", "Émile", "Hana", "Kofi", "Mei", "Nadia", "Nadia",
            "Nuno");
    assertThat(Files.readAllLines(folder.resolve("out/part-r-00001")))
        .containsExactly(
            "Olga", "Ömer", "oscar", "Priya", "Sven", "Tomás", "Ximena", "Yusuf", "zoe");
  }

  @Test
  void filtersLogsWithoutReducersAndTakesGenericOptions() throws IOException {
    submit("logfilter", Product.exampleData("logs"), "-D", "logfilter.pattern=ERROR|down to");

    assertThat(JobOutput.files(folder.resolve("out")))
        .containsExactly(
            entry(
                "part-m-00000", "2024-03-01 09:11:45 ERROR order 1002 failed: payment timed out\n"),
            entry("part-m-00001", "2024-03-01 09:11:41 WARN  item 77 is down to 1 piece\n"));
  }
}

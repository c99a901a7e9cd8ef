package dev.drover.compatibility.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Command;
import dev.drover.harness.CommandResult;
import dev.drover.harness.HadoopOracle;
import dev.drover.harness.JobJar;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Product;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BinaryComparable;
import org.apache.hadoop.io.SequenceFile;
import org.hsqldb.server.Server;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The programs of Apache's examples jar, run by {@code bin/drover jar}. The product tests cover
 * wordcount, grep, secondarysort and the three of TeraSort.
 */
@Tag("slow")
class ApacheProgramsIT {
  @TempDir Path onDrover;
  @TempDir Path onHadoop;

  @BeforeEach
  void writeInputs() throws IOException {
    for (Path folder : List.of(onDrover, onHadoop)) {
      Path in = Files.createDirectory(folder.resolve("in"));
      Files.writeString(in.resolve("left"), "ant\tsmall\nbee\tbusy and small\nwasp\tangry\n");
      Files.writeString(in.resolve("right"), "bee\thoney\ncow\tmilk\nwasp\tnothing at all\n");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "wordmean in out",
        "wordmedian in out",
        "wordstandarddeviation in out",
        "multifilewc in out",
        "aggregatewordcount in out 1 textinputformat",
        "aggregatewordhist in out 1 textinputformat",
        "join -r 1 -inFormat org.apache.hadoop.mapreduce.lib.input.KeyValueTextInputFormat"
            + " -outFormat org.apache.hadoop.mapreduce.lib.output.TextOutputFormat"
            + " -outKey org.apache.hadoop.io.Text -joinOp outer in/left in/right out",
      })
  void writesWhatHadoopWrites(String commandLine) throws IOException {
    List<String> words = List.of(commandLine.split(" "));
    HadoopOracle.jar(onHadoop, Product.apacheExamplesJar(), words).run().requireSuccess();

    example(words);

    assertThat(JobOutput.lines(onDrover.resolve("out"))).isNotEmpty();
    assertThat(JobOutput.files(onDrover.resolve("out")))
        .isEqualTo(JobOutput.files(onHadoop.resolve("out")));
  }

  @Test
  void findsHadoopsPentominoSolutionsInAnyOrder() throws IOException {
    List<Object> words =
        List.of(
            "pentomino",
            "-Dmapreduce.job.maps=2",
            "-Dmapreduce.pentomino.class=org.apache.hadoop.examples.dancing.Pentomino",
            "out",
            "-width",
            20,
            "-height",
            3,
            "-depth",
            1);
    HadoopOracle.jar(onHadoop, Product.apacheExamplesJar(), words).run().requireSuccess();

    example(words);

    assertThat(JobOutput.lines(onDrover.resolve("out")))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(JobOutput.lines(onHadoop.resolve("out")));
  }

  @Test
  void estimatesPi() {
    assertThat(example("pi", 2, 1000).out()).contains("Estimated value of Pi is 3.144");
  }

  @Test
  void computesHexadecimalDigitsOfPi() throws IOException {
    example("bbp", 1, 16, 2, "work");

    assertThat(Files.readString(onDrover.resolve("work/pi.txt")))
        .contains("Pi = 0x3.", "243F6A8885");
  }

  @Test
  void computesBitsOfPiInSeveralJobsAtOnce() throws IOException {
    Files.createDirectory(onDrover.resolve("local"));

    // Pi's hexadecimal digits from the 251st.
    assertThat(
            example(
                    "distbbp",
                    "-Dpi.job.separation.seconds=0",
                    1000,
                    8,
                    1,
                    "x",
                    1,
                    "remote",
                    "local")
                .out())
        .contains("574E69A458");
  }

  @ParameterizedTest
  @CsvSource({"randomwriter, BytesWritable", "randomtextwriter, Text"})
  void sortsRandomRecords(String writer, String writable) throws IOException {
    String type = "org.apache.hadoop.io." + writable;
    example(
        writer,
        "-Dmapreduce." + writer + ".totalbytes=2000000",
        "-Dmapreduce." + writer + ".bytespermap=1000000",
        "random");

    example("sort", "-r", 1, "-outKey", type, "-outValue", type, "random", "sorted");

    List<BinaryComparable> unsorted = keys("random/part-m-00000", "random/part-m-00001");
    assertThat(unsorted).hasSizeGreaterThan(100);
    assertThat(keys("sorted/part-r-00000")).isEqualTo(unsorted.stream().sorted().toList());
  }

  @Test
  void countsRowsOfADatabase() {
    Server database = new Server();
    database.setAddress("127.0.0.1");
    database.setPort(TestCluster.freePort());
    database.setDatabaseName(0, "views");
    database.setDatabasePath(0, "mem:views");
    database.start();
    try {
      Path driver = JobJar.locationOf(Server.class);
      String url = "jdbc:hsqldb:hsql://127.0.0.1:" + database.getPort() + "/views";

      // The program checks the table of counts against the table of accesses.
      CommandResult result =
          command("dbcount", "-libjars", driver, "org.hsqldb.jdbc.JDBCDriver", url)
              .environment("HADOOP_CLASSPATH", driver)
              .run();

      assertThat(result.requireSuccess().text()).containsPattern("Reduce output records=[1-9]");
    } finally {
      database.shutdown();
    }
  }

  @Test
  void solvesASudokuWithoutAJob() throws IOException {
    Files.writeString(onDrover.resolve("puzzle"), "1 ? 3 4\n3 4 ? 2\n? 1 4 3\n4 3 2 ?\n");

    assertThat(command("sudoku", "puzzle").run().requireSuccess().out())
        .contains("1 2 3 4", "Found 1 solutions");
  }

  private Command command(Object... words) {
    return TestCluster.shared()
        .script("drover", "jar", Product.apacheExamplesJar(), List.of(words))
        .in(onDrover);
  }

  private CommandResult example(Object... words) {
    CommandResult result = command(words).run().requireSuccess();
    assertThat(result.jobIds()).isNotEmpty().noneMatch(id -> id.startsWith("job_local"));
    return result;
  }

  private List<BinaryComparable> keys(String... files) throws IOException {
    List<BinaryComparable> keys = new ArrayList<>();
    for (String file : files) {
      var path = new org.apache.hadoop.fs.Path(onDrover.resolve(file).toUri());
      try (var reader =
          new SequenceFile.Reader(new Configuration(), SequenceFile.Reader.file(path))) {
        for (Object key = reader.next((Object) null);
            key != null;
            key = reader.next((Object) null)) {
          keys.add((BinaryComparable) key);
        }
      }
    }
    return keys;
  }
}

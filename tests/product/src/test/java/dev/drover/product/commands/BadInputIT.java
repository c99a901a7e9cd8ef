package dev.drover.product.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.CommandResult;
import dev.drover.harness.JobJar;
import dev.drover.harness.Product;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each mistake gets one message that names it, a non-zero exit, and no change on disk. */
class BadInputIT {
  private static final Path WORD_COUNT = Product.exampleJar("wordcount");
  private static final Path TEXT = Product.exampleData("text");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jar nothing.jar                | nothing.jar does not exist
          job submit                     | Name the job's jar
          jar -libjars a.jar b.jar       | Unknown option -libjars
          job status job_1_0001          | job_1_0001
          job kill 17                    | '17' is not a job id
          job priority job_1_0001 urgent | VERY_HIGH
          """)
  void badCommand(String command, String message) {
    assertRefused(TestCluster.shared().drover((Object[]) command.split(" ")), message);
  }

  @Test
  void misspeltCommand() {
    CommandResult result = TestCluster.shared().drover("job", "lisst");
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("lisst", "job list", "drover job --help");
  }

  @Test
  void damagedJarOrMissingClass() throws IOException {
    TestCluster cluster = TestCluster.shared();
    Path damaged = Files.writeString(folder.resolve("damaged.jar"), "text");
    Path bare = new JobJar().classes(ScriptedDriver.class).write(folder.resolve("bare.jar"));
    assertRefused(cluster.drover("jar", damaged), "not a readable jar");
    assertRefused(cluster.drover("jar", bare), "names no main class");
    assertRefused(
        cluster.drover("jar", bare, "org.example.Absent"), "org.example.Absent is not in");
  }

  @Test
  void missingInput() throws IOException {
    Path input = folder.resolve("absent");
    assertRefused(wordCount(TestCluster.shared(), input), "does not exist: file:" + input);
    assertThat(files()).isEmpty();
  }

  @Test
  void existingOutput() throws IOException {
    Path kept =
        Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("a"), "mine");
    assertRefused(wordCount(TestCluster.shared(), TEXT), "out already exists");
    assertThat(files()).containsExactly(kept.getParent(), kept);
    assertThat(kept).hasContent("mine");
  }

  /** Apache's examples print the stack trace of whatever they catch. */
  @Test
  void existingOutputUnderADriverThatPrintsTraces() {
    assertRefused(
        TestCluster.shared().drover("jar", Product.apacheExamplesJar(), "wordcount", TEXT, folder),
        "already exists");
  }

  @ParameterizedTest
  @CsvSource({
    "mapreduce.job.encrypted-intermediate-data, true",
    "mapreduce.map.memory.mb, 2GB",
    "drover.jobtracker.address, nowhere"
  })
  void refusedSetting(String key, String value) throws IOException {
    assertRefused(wordCount(TestCluster.shared(), "-D" + key + "=" + value, TEXT), key);
    assertThat(files()).isEmpty();
  }

  @Test
  void jobTrackerDown() throws IOException {
    String address = "127.0.0.1:" + TestCluster.freePort();
    assertRefused(
        wordCount(TestCluster.shared(), "-Ddrover.jobtracker.address=" + address, TEXT),
        "Cannot reach the JobTracker at " + address);
    assertThat(files()).isEmpty();
  }

  @Test
  void jobTrackerSilent() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "-Ddrover.jobtracker.address=127.0.0.1:" + silent.getLocalPort();
      assertRefused(
          wordCount(TestCluster.shared(), address, "-Ddrover.client.call.timeout.ms=200", TEXT),
          "it does not answer");
    }
  }

  @Test
  void noCluster() {
    try (TestCluster none = TestCluster.builder().prepare()) {
      assertRefused(none.drover("job", "list"), "start-cluster.sh");
      assertRefused(
          none.drover("job", "submit", "--detach", WORD_COUNT), "--detach needs a cluster");
    }
  }

  @Test
  void malformedSettingsFiles() throws IOException {
    try (TestCluster none = TestCluster.builder().prepare()) {
      Files.writeString(none.confDir().resolve("drover-site.xml"), "<configuration>\n<property>");
      assertRefused(wordCount(none, TEXT), "drover-site.xml");
      assertRefused(none.drover("job", "list"), "drover-site.xml");
      Files.writeString(none.confDir().resolve("drover-env.sh"), "if then");
      CommandResult result = none.drover("--version");
      assertThat(result.exitCode()).isNotZero();
      assertThat(result.err()).contains("drover-env.sh is not valid bash");
    }
    assertThat(files()).isEmpty();
  }

  @Test
  void wrongJava() throws IOException {
    Path java = Files.createDirectory(folder.resolve("bin")).resolve("java");
    assertRefused(versionWithJavaHome(), "has no bin/java");
    assertThat(Files.writeString(java, "#!/bin/sh\necho started\n").toFile().setExecutable(true))
        .isTrue();
    Files.writeString(folder.resolve("release"), "JAVA_VERSION=\"1.8.0_402\"\n");
    assertRefused(versionWithJavaHome(), "is Java 8, and Drover needs Java 17");
  }

  private CommandResult versionWithJavaHome() {
    return TestCluster.shared()
        .script("drover", "--version")
        .environment("JAVA_HOME", folder)
        .run();
  }

  private CommandResult wordCount(TestCluster cluster, Object... optionsAndInput) {
    return cluster.drover(
        Stream.of(
                List.of("jar", WORD_COUNT),
                List.of(optionsAndInput),
                List.of(folder.resolve("out")))
            .flatMap(List::stream)
            .toArray());
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> walk = Files.walk(folder)) {
      return walk.skip(1).toList();
    }
  }

  private static void assertRefused(CommandResult result, String message) {
    assertThat(result.exitCode()).as(result.toString()).isNotZero();
    assertThat(result.out()).isEmpty();
    assertThat(result.err().lines()).singleElement().asString().contains(message);
  }
}

package dev.drover.compatibility.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.compatibility.Libraries;
import dev.drover.harness.Command;
import dev.drover.harness.CommandResult;
import dev.drover.harness.Product;
import dev.drover.harness.RunningCommand;
import dev.drover.harness.SiteFile;
import dev.drover.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Hadoop's own tests, from its jobclient tests jar, with their jobs on Drover. To run some only,
 * give a regular expression as {@code -Dhadoop.tests}. Their output is in {@code
 * target/hadoop-tests.log}.
 */
@Tag("slow")
class HadoopSuiteIT {
  private static TestCluster cluster;

  @TempDir Path folder;

  /**
   * These jobs' classes are in Hadoop's own packages, so each job needs a JVM of its own. The
   * cluster is shaped to start few of those, and cheaply.
   */
  @BeforeAll
  static void startCluster() {
    cluster =
        TestCluster.builder()
            .set("drover.tasktracker.children.prestarted", 0)
            .set("drover.tasktracker.children.jvm.options", "-XX:TieredStopAtLevel=1")
            .start();
  }

  @AfterAll
  static void stopCluster() {
    cluster.close();
  }

  @Test
  void coversAtLeast35Classes() {
    assertThat(HadoopTests.classesToRun()).doesNotHaveDuplicates().hasSizeGreaterThanOrEqualTo(35);
  }

  @TestFactory
  Stream<DynamicTest> passOnDrover() throws IOException {
    List<String> classes =
        HadoopTests.classesToRun().stream()
            .filter(Pattern.compile(System.getProperty("hadoop.tests", "")).asPredicate())
            .toList();
    Path services = Files.createDirectories(site().resolve("META-INF/services"));
    Files.writeString(
        services.resolve(ClientProtocolProvider.class.getName()), AlwaysDrover.class.getName());

    Files.writeString(Libraries.built("hadoop-tests.log"), run(classes).text());

    return classes.stream()
        .map(
            name ->
                DynamicTest.dynamicTest(name, () -> assertThat(problems(name)).as(name).isEmpty()));
  }

  @Test
  void theGuardCatchesAJobOnTheLocalRunner() throws IOException {
    String namesTheLocalRunner = "org.apache.hadoop.mapred.TestOldCombinerGrouping";

    run(List.of(namesTheLocalRunner));

    assertThat(problems(namesTheLocalRunner))
        .contains("A job ran on Hadoop's local runner.", "No job ran on Drover.");
  }

  private CommandResult run(List<String> classes) throws IOException {

    Map<String, String> settings = new HashMap<>(cluster.clientSettings());
    // Many tests set no job jar, and some assert inside their tasks.
    settings.put(
        "tmpjars",
        Libraries.asOption(
            Libraries.named(
                "hadoop-mapreduce-client-jobclient",
                "junit-jupiter-api",
                "junit-platform-commons",
                "opentest4j",
                "assertj-core")));
    String testData = "-Dtest.build.data=" + folder.resolve("data");
    settings.put("mapred.child.java.opts", testData);
    settings.put(MRJobConfig.JVM_NUMTASKS_TORUN, "-1");
    SiteFile.write(site().resolve("mapred-site.xml"), settings);
    SiteFile.write(
        site().resolve("core-site.xml"),
        Map.of("hadoop.tmp.dir", folder.resolve("tmp").toString()));
    List<Path> classPath =
        new ArrayList<>(List.of(site(), Product.lib().resolve("drover-patches.jar")));
    classPath.addAll(Libraries.all());
    Command command =
        cluster.command(
            Product.java(),
            "@" + Product.home().resolve("bin/jvm/hadoop.args"),
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            testData,
            List.of("-cp", Libraries.asClassPath(classPath), SuiteRunner.class.getName()),
            classes);
    try (RunningCommand running = command.in(folder).start()) {
      return running.await(Duration.ofMinutes(20));
    }
  }

  private Path site() throws IOException {
    return Files.createDirectories(folder.resolve("site"));
  }

  private String problems(String className) throws IOException {
    return Files.readString(folder.resolve(className + ".problems"));
  }
}

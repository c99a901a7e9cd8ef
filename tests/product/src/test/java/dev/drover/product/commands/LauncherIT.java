package dev.drover.product.commands;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code bin/drover} itself: its environment, its archives and the embedded cluster. */
class LauncherIT {
  private static final String FROM_ARCHIVE = "DriverMain source: shared objects file";

  @TempDir Path folder;

  @Test
  void withNoClusterAJobRunsOnAnEmbeddedOneThatLeavesNothing() throws IOException {
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    try (TestCluster none = TestCluster.builder().prepare()) {
      SiteFile.write(
          none.confDir().resolve("mapred-site.xml"), Map.of("mapreduce.framework.name", "local"));
      CommandResult run =
          none.script(
                  "drover",
                  "job",
                  "submit",
                  Product.exampleJar("wordcount"),
                  Product.exampleData("text"),
                  folder.resolve("out"))
              .environment("DROVER_CLIENT_OPTS", "-Djava.io.tmpdir=" + temporary)
              .run()
              .requireSuccess();

      assertThat(run.err()).contains("succeeded").doesNotContain("job_local");
      assertThat(JobOutput.lines(folder.resolve("out"))).isNotEmpty();
      assertThat(none.processes()).isEmpty();
      assertThat(temporary).isEmptyDirectory();
    }
  }

  @Test
  void anEmbeddedClusterFinishesAJobThatItsDriverLeftEvenWithoutALocale() throws IOException {
    Path input = Files.writeString(folder.resolve("in"), "one\n");
    try (TestCluster none = TestCluster.builder().prepare()) {
      // Bash makes the name, since this JVM may itself have no locale.
      String script =
          "unset LANG LC_ALL LC_CTYPE; exec \"$0\" jar \"$1\" -Dtest.name=$'caf\\303\\251' leave"
              + " \"$2\" \"$3\"";
      CommandResult run =
          none.command(
                  "bash",
                  "-c",
                  script,
                  Product.home().resolve("bin/drover"),
                  JobJar.of(ScriptedDriver.class),
                  input,
                  folder.resolve("out"))
              .run()
              .requireSuccess();

      assertThat(run.err()).contains("(caf\u00e9)", "Waiting for job_", "succeeded");
      assertThat(folder.resolve("out/_SUCCESS")).exists();
    }
  }

  @Test
  void readsAnEnvironmentFileAsWindowsSavesIt() throws IOException {
    try (TestCluster none = TestCluster.builder().prepare()) {
      Files.writeString(
          none.confDir().resolve("drover-env.sh"),
          "\uFEFF# Options\r\n\r\nDROVER_CLIENT_OPTS=\"-XX:+UseParallelGC -Xlog:gc\" \r\n");
      assertThat(none.drover("--version").requireSuccess().out())
          .contains("Using Parallel")
          .containsPattern("Drover \\d+\\.\\d+");
    }
  }

  @Test
  void bashCompletesCommandsAndOptions() {
    String script =
        """
        source <("$0" completion)
        complete_words() { COMP_WORDS=("$@") COMP_LINE="$*" COMP_CWORD=$(($# - 1)); _complete_drover; echo "${COMPREPLY[*]}"; }
        complete_words drover job ex
        complete_words drover job logs --fa
        """;
    Path drover = Product.home().resolve("bin/drover");
    assertThat(TestCluster.shared().command("bash", "-c", script, drover).run().out().lines())
        .containsExactly("explain", "--failed");
  }

  @Test
  void helpNamesEveryCommand() {
    assertThat(TestCluster.shared().drover("--help").requireSuccess().out())
        .contains("jar", "job", "cluster", "streaming", "fs", "doctor", "completion");
    assertThat(TestCluster.shared().drover("job", "submit", "--help").requireSuccess().out())
        .contains("--detach");
  }

  @Test
  @Tag("slow")
  void archivesSurviveRacesAppendedClassPathsAndChangedJars() throws IOException {
    Path home = Files.createDirectory(folder.resolve("an installation"));
    FileUtils.copyDirectory(Product.home().resolve("bin").toFile(), home.resolve("bin").toFile());
    Files.delete(home.resolve("bin/jvm/child.classes"));
    Files.delete(home.resolve("bin/jvm/daemon.classes"));
    Path lib = Files.createDirectory(home.resolve("lib"));
    for (String name : List.of("hadoop", "daemon", "drover-client.jar")) {
      Files.createSymbolicLink(lib.resolve(name), Product.lib().resolve(name));
    }
    Path patches = lib.resolve("drover-patches.jar");
    Files.copy(Product.lib().resolve("drover-patches.jar"), patches);
    Path link = Files.createSymbolicLink(folder.resolve("drover"), home.resolve("bin/drover"));

    Stream.of(1, 2)
        .map(unused -> drover(link, "prepare").start())
        .toList()
        .forEach(build -> build.await().requireSuccess());
    assertThat(loadedClasses(link)).contains(FROM_ARCHIVE);

    Files.setLastModifiedTime(patches, FileTime.fromMillis(0));
    assertThat(loadedClasses(link)).doesNotContain(FROM_ARCHIVE);
    drover(link, "prepare").run().requireSuccess();
    assertThat(loadedClasses(link)).contains(FROM_ARCHIVE);
  }

  private String loadedClasses(Path launcher) {
    CommandResult result =
        drover(launcher, "--version")
            .environment("HADOOP_CLASSPATH", Product.exampleJar("wordcount") + ":" + folder)
            .environment("DROVER_CLIENT_OPTS", "-Xlog:class+load")
            .run()
            .requireSuccess();
    assertThat(result.err()).isEmpty();
    return result.out();
  }

  private Command drover(Path launcher, String argument) {
    return Command.of("bash", launcher, argument)
        .environment("DROVER_ARCHIVE_DIR", folder.resolve("class archives"))
        .environment("DROVER_DATA_DIR", folder.resolve("data"));
  }
}

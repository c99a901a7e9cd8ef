package dev.drover.product.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Command;
import dev.drover.harness.CommandResult;
import dev.drover.harness.JobOutput;
import dev.drover.harness.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The tarball of the last commit, unpacked read-only, as an ordinary account uses it. The variables
 * JAVA_17_HOME and JAVA_25_HOME name the runtimes.
 */
@Tag("slow")
class ReleaseIT {
  private static final String SOFTWARE = "shared software";

  private static Datacenter datacenter;
  private static Machine machine;

  @BeforeAll
  static void buildFromACloneAndUnpack(@TempDir Path root) throws IOException {
    Path clone = root.resolve("clone");
    Command.of("git", "clone", "--quiet", Product.home(), clone).run().requireSuccess();
    Command.of("mvn", "-B", "-q", "package", "-Dmaven.test.skip", "-pl", "distribution", "-am")
        .in(clone)
        .run()
        .requireSuccess();
    datacenter = new Datacenter(root, List.of("laptop"));
    machine = datacenter.machine("laptop");
    Path software = Files.createDirectory(datacenter.shared().resolve(SOFTWARE));
    Command.of("tar", "-xzf", Tarball.in(clone), "-C", software).run().requireSuccess();
    Command.of("rm", "-r", clone).run().requireSuccess();
    Command.of("chmod", "-R", "a-w", software).run().requireSuccess();
    machine.write("text", "to be or\nnot to be\n");
    String installed = Machine.SHARED + "/" + SOFTWARE + "/" + Tarball.folder();
    machine.run("ln", "-s", installed, "release").requireSuccess();
    for (String script : List.of("drover", "start-cluster.sh", "stop-cluster.sh")) {
      machine.run("ln", "-s", installed + "/bin/" + script, script).requireSuccess();
    }
  }

  @AfterAll
  static void removeTheMachine() {
    datacenter.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void runsWordCountEmbeddedAndOnAClusterWithoutWarnings(int version) throws IOException {
    String javaHome = System.getenv("JAVA_" + version + "_HOME");
    assertThat(javaHome).as("the variable JAVA_%d_HOME", version).isNotNull();
    assertThat(Path.of(javaHome, "release")).content().contains("JAVA_VERSION=\"" + version);
    String data = "data " + version;
    List<String> variables = List.of("JAVA_HOME=" + javaHome, "DROVER_DATA_DIR=" + data);
    List<String> count =
        List.of("./drover", "job", "submit", "release/examples/target/wordcount.jar", "text");

    List<CommandResult> results =
        List.of(
            machine.run(variables, count, "embedded" + version),
            machine.run(variables, "./start-cluster.sh"),
            machine.run(variables, count, "clustered" + version),
            machine.run(variables, "./stop-cluster.sh"));

    for (CommandResult result : results) {
      assertThat(result.requireSuccess().text()).doesNotContainIgnoringCase("warn");
    }
    for (String output : List.of("embedded", "clustered")) {
      assertThat(JobOutput.lines(machine.home().resolve(output + version)))
          .containsExactly("be\t2", "not\t1", "or\t1", "to\t2");
    }
    try (Stream<Path> logs = Files.walk(machine.home().resolve(data + "/logs"))) {
      assertThat(logs.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(log -> assertThat(log).content().doesNotContainIgnoringCase("warn"));
    }
    assertThat(machine.programs()).isEmpty();
  }

  @Test
  void holdsTheManualTheUnitsAndTheNotices() throws IOException {
    Path release = datacenter.shared().resolve(SOFTWARE).resolve(Tarball.folder());

    assertThat(
            List.of(
                "README.md",
                "NOTICE",
                "docs/installing.md",
                "conf/drover-site.xml",
                "systemd/drover-jobtracker.service",
                "systemd/drover-tasktracker.service"))
        .allSatisfy(file -> assertThat(release.resolve(file)).isNotEmptyFile());
    assertThat(release.resolve("examples/data/text")).isNotEmptyDirectory();
  }
}

package dev.drover.jobtracker.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.jobtracker.core.Core;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Shows that the simulation can fail: it runs on copies of the core, each with one bug put in. */
@Tag("slow")
class PlantedBugsTest {
  private static final Path SOURCES = Path.of("src/main/java/dev/drover/jobtracker/core");
  private static final int SEEDS = 1000;

  record Bug(String name, String file, String right, String wrong, String symptom) {
    @Override
    public String toString() {
      return name;
    }
  }

  static List<Bug> bugs() {
    return List.of(
        new Bug(
            "a reply does not wait for the journal",
            "Heartbeats.java",
            "cluster.journal.whenDurable(() -> call.accept(response));",
            "call.accept(response);",
            "launched twice|ran before job set-up|capacity was exceeded|cannot be repeated|hangs"),
        new Bug(
            "a grant leaves the rivals free to commit",
            "Attempts.java",
            "if (rival != attempt) {",
            "if (rival == null) {",
            "commit at once|cannot be repeated"),
        new Bug(
            "reducers never give way to maps",
            "Watchdog.java",
            "makeWayForMaps(job);",
            "",
            "the cluster hangs"),
        new Bug(
            "a broken job commit is tried again",
            "Outcomes.java",
            "&& !attempt.job.committer.getJobCommitRepeatable()",
            "&& false",
            "cannot be repeated"),
        new Bug(
            "a finished job stays in the shares",
            "Ledger.java",
            "cluster.shares.remove(job.share);",
            "job.share.setWants(false);",
            "state outlived its job"));
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void isCaughtWithinTheUsualSeeds(Bug bug, @TempDir Path classes) throws Exception {
    plant(bug, classes);
    try (URLClassLoader loader = loaderPreferring(classes)) {
      Method run = loader.loadClass(Simulation.class.getName()).getMethod("run", long.class);
      assertThatThrownBy(
              () -> {
                for (long seed = 0; seed < SEEDS; seed++) {
                  run.invoke(null, seed);
                }
              })
          .rootCause()
          .isInstanceOf(AssertionError.class)
          .message()
          .containsPattern(bug.symptom);
    }
  }

  private static void plant(Bug bug, Path classes) throws IOException {
    String anySpacing =
        Stream.of(bug.right.split(" ")).map(Pattern::quote).collect(Collectors.joining("\\s+"));
    Matcher place =
        Pattern.compile(anySpacing).matcher(Files.readString(SOURCES.resolve(bug.file)));
    assertThat(place.results()).as("the place for the bug in " + bug.file).hasSize(1);
    Path source = Files.writeString(classes.resolve(bug.file), place.replaceFirst(bug.wrong));
    String classPath = System.getProperty("java.class.path");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    classPath,
                    "-d",
                    classes.toString(),
                    source.toString()))
        .isZero();
  }

  /** Loads the core and the simulation afresh, and from the given folder first. */
  private static URLClassLoader loaderPreferring(Path classes) throws IOException {
    ClassLoader libraries =
        new ClassLoader(PlantedBugsTest.class.getClassLoader()) {
          @Override
          protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("dev.drover.jobtracker.")) {
              throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
          }
        };
    return new URLClassLoader(
        new URL[] {classes.toUri().toURL(), home(Core.class), home(Simulation.class)}, libraries);
  }

  private static URL home(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }
}

package dev.drover.harness;

import java.nio.file.Path;
import java.util.Objects;
import org.apache.hadoop.examples.ExampleDriver;
import org.apache.hadoop.streaming.StreamJob;
import org.jspecify.annotations.Nullable;

/** The files of the built checkout under test, and Apache's jars that tests run on it. */
public final class Product {
  private static @Nullable String archives;

  private Product() {}

  public static Path home() {
    return Path.of(
        Objects.requireNonNull(
            System.getProperty("drover.test.home"), "Set drover.test.home to the checkout."));
  }

  public static Path lib() {
    return home().resolve("target/lib");
  }

  public static Path exampleJar(String name) {
    return home().resolve("examples/target/" + name + ".jar");
  }

  public static Path exampleData(String folder) {
    return home().resolve("examples/data").resolve(folder);
  }

  public static Path apacheExamplesJar() {
    return JobJar.locationOf(ExampleDriver.class);
  }

  public static Path streamingJar() {
    return JobJar.locationOf(StreamJob.class);
  }

  /**
   * The class-data archives that all test clusters share, brought up to date on first use. For a
   * short run, DROVER_ARCHIVE_DIR=none saves the making of them.
   */
  public static synchronized String archives() {
    if (archives == null) {
      String folder =
          System.getenv()
              .getOrDefault("DROVER_ARCHIVE_DIR", home().resolve("target/archives").toString());
      Command.of(home().resolve("bin/drover"), "prepare")
          .environment("DROVER_ARCHIVE_DIR", folder)
          .run()
          .requireSuccess();
      archives = folder;
    }
    return archives;
  }

  /** The launcher of the JVM that runs the tests. */
  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }
}

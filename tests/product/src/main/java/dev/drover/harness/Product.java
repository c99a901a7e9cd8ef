package dev.drover.harness;

import java.nio.file.Path;
import java.util.Objects;
import org.apache.hadoop.examples.ExampleDriver;
import org.apache.hadoop.streaming.StreamJob;

/** The files of the built checkout under test, and Apache's jars that tests run on it. */
public final class Product {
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

  /** The launcher of the JVM that runs the tests. */
  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }
}

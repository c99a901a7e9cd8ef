package dev.drover.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.harness.Product;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Finds the jars of this JVM's class path, to ship them with jobs. */
public final class Libraries {
  private Libraries() {}

  /** The jars whose names start with the given prefixes. Every prefix must match. */
  public static List<Path> named(String... prefixes) {
    List<Path> found = new ArrayList<>();
    for (String prefix : prefixes) {
      List<Path> matching =
          all().stream().filter(jar -> jar.getFileName().toString().startsWith(prefix)).toList();
      assertThat(matching).as("jars named %s*", prefix).isNotEmpty();
      found.addAll(matching);
    }
    return found;
  }

  public static List<Path> all() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .toList();
  }

  /** A file that the build of this module has put in its target folder. */
  public static Path built(String name) {
    return Product.home().resolve("tests/compatibility/target").resolve(name);
  }

  /** As the value of {@code -libjars} or of its setting, {@code tmpjars}. */
  public static String asOption(List<Path> jars) {
    return jars.stream().map(jar -> jar.toUri().toString()).collect(Collectors.joining(","));
  }

  public static String asClassPath(List<Path> entries) {
    return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }
}

package dev.drover.compatibility.suite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The list of Hadoop's job-running tests, read from {@code hadoop-tests.txt}. */
final class HadoopTests {
  private static final String PACKAGE = "org.apache.hadoop.";
  private static final Pattern ENTRY =
      Pattern.compile("(?:run (?<run>\\S+)|skip (?<skip>\\S+): \\S.*)");
  private static final List<String> LINES = read();

  private HadoopTests() {}

  static List<String> classesToRun() {
    return names("run");
  }

  static boolean excludes(String className, String methodName) {
    return names("skip").contains(className + "#" + methodName);
  }

  private static List<String> names(String group) {
    List<String> names = new ArrayList<>();
    for (String line : LINES) {
      Matcher entry = ENTRY.matcher(line);
      if (!entry.matches()) {
        throw new IllegalStateException("Expected 'run NAME' or 'skip NAME: REASON', not: " + line);
      }
      if (entry.group(group) != null) {
        names.add(PACKAGE + entry.group(group));
      }
    }
    return names;
  }

  private static List<String> read() {
    try (InputStream in = HadoopTests.class.getResourceAsStream("/hadoop-tests.txt")) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

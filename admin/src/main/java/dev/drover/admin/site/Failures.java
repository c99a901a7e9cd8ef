package dev.drover.admin.site;

import java.util.List;
import java.util.stream.Collectors;

/** How Drover's commands print a failure, and how one finds it in another's output. */
public final class Failures {
  private static final String PREFIX = "drover: ";
  private static final int LINES_OF_CRASH = 12;

  private Failures() {}

  public static void print(Exception failure) {
    System.err.println(PREFIX + failure.getMessage());
  }

  /** The message that the command printed; or else the fallback, then whatever it did print. */
  public static String reasonIn(String output, String fallback) {
    List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
    List<String> message = lines.stream().dropWhile(line -> !line.startsWith(PREFIX)).toList();
    return message.isEmpty()
        ? fallback + indented(lines)
        : message.get(0).substring(PREFIX.length()) + indented(message.subList(1, message.size()));
  }

  private static String indented(List<String> lines) {
    return lines.stream()
        .limit(LINES_OF_CRASH)
        .map(line -> "\n    " + line)
        .collect(Collectors.joining());
  }
}

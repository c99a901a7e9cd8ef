package dev.drover.admin.site;

import dev.drover.protocol.command.RootCommand;
import java.util.List;
import java.util.stream.Collectors;

/** Finds in the output of one of Drover's commands why it failed. */
public final class Failures {
  private static final int LINES_OF_CRASH = 12;

  private Failures() {}

  /** The message that the command printed; or else the fallback, then whatever it did print. */
  public static String reasonIn(String output, String fallback) {
    List<String> lines = output.lines().filter(line -> !line.isBlank()).toList();
    List<String> message =
        lines.stream().dropWhile(line -> !line.startsWith(RootCommand.FAILURE_PREFIX)).toList();
    return message.isEmpty()
        ? fallback + indented(lines)
        : message.get(0).substring(RootCommand.FAILURE_PREFIX.length())
            + indented(message.subList(1, message.size()));
  }

  private static String indented(List<String> lines) {
    return lines.stream()
        .limit(LINES_OF_CRASH)
        .map(line -> "\n    " + line)
        .collect(Collectors.joining());
  }
}

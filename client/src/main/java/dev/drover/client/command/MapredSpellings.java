package dev.drover.client.command;

import java.util.ArrayList;
import java.util.List;

/** Lets {@code drover job} be typed as {@code mapred job} is. */
final class MapredSpellings {
  private MapredSpellings() {}

  static List<String> translate(List<String> words) {
    if (words.size() < 2 || !words.get(0).equals("job")) {
      return words;
    }
    List<String> rest = new ArrayList<>(words.subList(2, words.size()));
    String spelling = words.get(1);
    List<String> command =
        switch (spelling) {
          case "-list" -> List.of("list", rest.remove("all") ? "--all" : "--active");
          case "-status", "-kill", "-logs" -> List.of(spelling.substring(1));
          case "-events" -> List.of("attempts");
          case "-counter" -> List.of("counters");
          case "-set-priority" -> List.of("priority");
          case "-kill-task" -> List.of("kill");
          case "-fail-task" -> List.of("kill", "--fail");
          default -> List.of(spelling);
        };
    List<String> translated = new ArrayList<>(List.of("job"));
    translated.addAll(command);
    translated.addAll(rest);
    return translated;
  }
}

package dev.drover.admin.site;

import dev.drover.protocol.settings.AllSettings;
import dev.drover.protocol.settings.Setting;
import dev.drover.protocol.settings.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Finds keys that look like Drover's but are not. Hadoop's keys share the file, and pass. */
public final class Misspellings {
  private static final String PREFIX = "drover";

  private Misspellings() {}

  /** One sentence or two for each such key. */
  public static List<String> in(Settings settings) {
    List<String> known = AllSettings.LIST.stream().map(Setting::key).toList();
    List<String> warnings = new ArrayList<>();
    for (String key : new TreeSet<>(settings.values().keySet())) {
      int prefixDistance = distance(key.split("\\.", 2)[0], PREFIX);
      if (prefixDistance <= 2 && !known.contains(key)) {
        Optional<String> meant = nearest(key, known);
        // A job's own key may well start with "driver" or "broker".
        if (prefixDistance == 0 || meant.isPresent()) {
          warnings.add(
              key
                  + " is not a setting, and has no effect. "
                  + meant
                      .map(name -> "Did you mean " + name + "?")
                      .orElse("See docs/settings.md."));
        }
      }
    }
    return warnings;
  }

  private static Optional<String> nearest(String key, List<String> known) {
    return known.stream()
        .min(Comparator.comparingInt(candidate -> distance(key, candidate)))
        .filter(nearest -> distance(key, nearest) <= nearest.length() / 3);
  }

  /** Levenshtein's, in any letter case. */
  private static int distance(String written, String wanted) {
    String text = written.toLowerCase(Locale.ROOT);
    int[] row = new int[wanted.length() + 1];
    for (int column = 0; column < row.length; column++) {
      row[column] = column;
    }
    for (int index = 0; index < text.length(); index++) {
      int diagonal = row[0]++;
      for (int column = 1; column < row.length; column++) {
        int replaced = diagonal + (text.charAt(index) == wanted.charAt(column - 1) ? 0 : 1);
        diagonal = row[column];
        row[column] = Math.min(replaced, Math.min(diagonal, row[column - 1]) + 1);
      }
    }
    return row[wanted.length()];
  }
}

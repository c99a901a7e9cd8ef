package dev.drover.jobtracker.web.page;

import java.util.Locale;

/** Turns the names of constants into words. */
final class Words {
  private Words() {}

  /** From VERY_HIGH, "Very high". */
  static String capitalized(String constant) {
    String words = constant.replace('_', ' ').toLowerCase(Locale.ROOT);
    return words.isEmpty()
        ? ""
        : words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
  }

  static boolean contains(String text, String search) {
    return text.toLowerCase(Locale.ROOT).contains(search.toLowerCase(Locale.ROOT));
  }
}

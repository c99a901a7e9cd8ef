package dev.drover.protocol.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/**
 * One key of {@code drover-site.xml}. Each is a constant of a {@code *Settings} class in this
 * package, from which the manual's settings page is checked.
 *
 * @param expected what a valid value looks like, to complete "expected ..."
 * @param parser throws {@link IllegalArgumentException} for an invalid value
 */
public record Setting<T>(
    String key,
    String defaultText,
    String description,
    String expected,
    Function<String, T> parser) {

  public static Setting<String> text(String key, String defaultText, String description) {
    return new Setting<>(key, defaultText, description, "text", Function.identity());
  }

  public static Setting<List<String>> list(String key, String defaultText, String description) {
    return new Setting<>(
        key,
        defaultText,
        description,
        "a list separated by commas",
        value ->
            Arrays.stream(value.split(",")).map(String::strip).filter(s -> !s.isEmpty()).toList());
  }

  public static Setting<String> choice(String key, List<String> choices, String description) {
    return new Setting<>(
        key,
        choices.get(0),
        description,
        "one of " + String.join(", ", choices),
        value -> oneOf(value, choices));
  }

  public static Setting<Integer> integer(
      String key, int defaultValue, int minimum, int maximum, String description) {
    return new Setting<>(
        key,
        Integer.toString(defaultValue),
        description,
        "a whole number from " + minimum + " to " + maximum,
        value -> (int) within(value, minimum, maximum));
  }

  public static Setting<Duration> millis(String key, long defaultValue, String description) {
    return new Setting<>(
        key,
        Long.toString(defaultValue),
        description,
        "a number of milliseconds",
        value -> Duration.ofMillis(within(value, 0, Long.MAX_VALUE)));
  }

  private static String oneOf(String value, List<String> choices) {
    String lowerCase = value.toLowerCase(Locale.ROOT);
    if (!choices.contains(lowerCase)) {
      throw new IllegalArgumentException(value);
    }
    return lowerCase;
  }

  private static long within(String value, long minimum, long maximum) {
    long number = Long.parseLong(value);
    if (number < minimum || number > maximum) {
      throw new IllegalArgumentException(value);
    }
    return number;
  }
}

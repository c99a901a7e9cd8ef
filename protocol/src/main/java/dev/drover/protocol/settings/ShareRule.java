package dev.drover.protocol.settings;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * A queue's or a user's claim on the cluster.
 *
 * @param maxCores 0 for no limit
 */
public record ShareRule(double weight, int maxCores) {
  public static final ShareRule ORDINARY = new ShareRule(1, 0);

  static final String FORM = "entries such as etl:weight=3:max-cores=40, separated by commas";

  public ShareRule {
    if (!(weight >= 0.001 && weight <= 1_000_000) || maxCores < 0) {
      throw new IllegalArgumentException("weight " + weight + ", max-cores " + maxCores);
    }
  }

  static Map<String, ShareRule> parseAll(String text) {
    Map<String, ShareRule> rules = new LinkedHashMap<>();
    for (String entry : text.split("[,\\n]", -1)) {
      if (!entry.isBlank()) {
        String[] parts = entry.strip().split("\\s*:\\s*", -1);
        if (!parts[0].matches("[^=\\s]+") || rules.put(parts[0], parseOptions(parts)) != null) {
          throw new IllegalArgumentException(entry);
        }
      }
    }
    return rules;
  }

  private static ShareRule parseOptions(String[] parts) {
    ShareRule rule = ORDINARY;
    for (int i = 1; i < parts.length; i++) {
      String[] option = parts[i].toLowerCase(Locale.ROOT).split("\\s*=\\s*", 2);
      rule =
          switch (option.length == 2 ? option[0] : "") {
            case "weight" -> new ShareRule(Double.parseDouble(option[1]), rule.maxCores);
            case "max-cores" -> new ShareRule(rule.weight, Integer.parseInt(option[1]));
            default -> throw new IllegalArgumentException(parts[i]);
          };
    }
    return rule;
  }
}

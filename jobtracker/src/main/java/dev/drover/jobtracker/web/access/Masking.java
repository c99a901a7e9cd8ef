package dev.drover.jobtracker.web.access;

import dev.drover.protocol.message.JobConfiguration;
import dev.drover.protocol.message.Property;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Keeps secrets off pages and out of the API. */
public final class Masking {
  static final String MASK = "******";

  private static final String SENSITIVE_KEYS = "hadoop.security.sensitive-config-keys";
  private static final String SECRET_WORD =
      "(?:secret|passw(?:or)?d|passphrase|pwd|token|credentials?"
          + "|(?:access|account|api|encryption|private|secret|session)[._-]?key)";

  /** Applies whatever the job's list says, as a job that sets the list replaces Hadoop's. */
  private static final Pattern SECRET_NAME =
      Pattern.compile(
          SECRET_WORD + "$|keystore.pass$|^fs\\.azure\\.account\\.key|" + SENSITIVE_KEYS,
          Pattern.CASE_INSENSITIVE);

  /** As in JDBC addresses, JVM options and lists of environment variables. */
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(" + SECRET_WORD + "=)(?:\"[^\"]*+\"|'[^']*+'|[^\\s,;&]++)", Pattern.CASE_INSENSITIVE);

  /** Stops at quotes and backslashes, so that it may be applied to JSON. */
  private static final Pattern URL_PASSWORD =
      Pattern.compile("(://[^\\s/:\"\\\\]*+:)[^\\s/\"\\\\]+@");

  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}$ ]++)}");

  private Masking() {}

  /** Hides the password in each {@code scheme://user:password@host}. */
  public static String urls(String text) {
    return text.contains("://") ? URL_PASSWORD.matcher(text).replaceAll("$1" + MASK + "@") : text;
  }

  /** Without secrets; the job's own settings first, then the defaults, each by name. */
  static JobConfiguration configuration(JobConfiguration configuration) {
    Set<String> secret = secretNames(configuration);
    JobConfiguration.Builder masked = JobConfiguration.newBuilder();
    configuration.getPropertiesList().stream()
        .sorted(Comparator.comparing(Property::getFromDefault).thenComparing(Property::getName))
        .forEach(
            property -> {
              String value =
                  secret.contains(property.getName())
                      ? MASK
                      : ASSIGNMENT.matcher(urls(property.getValue())).replaceAll("$1" + MASK);
              masked.addProperties(property.toBuilder().setValue(value));
            });
    return masked.build();
  }

  /** Those that look secret, and those from which their values take a ${variable}. */
  private static Set<String> secretNames(JobConfiguration configuration) {
    Map<String, String> values = new HashMap<>();
    configuration.getPropertiesList().forEach(one -> values.put(one.getName(), one.getValue()));
    List<Pattern> patterns = new ArrayList<>(List.of(SECRET_NAME));
    for (String expression : values.getOrDefault(SENSITIVE_KEYS, "").split("[,\n]", -1)) {
      if (!expression.isBlank()) {
        patterns.add(compile(expression.strip()));
      }
    }
    Deque<String> pending = new ArrayDeque<>();
    values.keySet().stream()
        .filter(name -> patterns.stream().anyMatch(pattern -> pattern.matcher(name).find()))
        .forEach(pending::add);
    Set<String> secret = new HashSet<>();
    while (!pending.isEmpty()) {
      String name = pending.remove();
      if (secret.add(name)) {
        VARIABLE
            .matcher(values.getOrDefault(name, ""))
            .results()
            .forEach(variable -> pending.add(variable.group(1)));
      }
    }
    return secret;
  }

  private static Pattern compile(String expression) {
    try {
      return Pattern.compile(expression);
    } catch (PatternSyntaxException e) {
      // What it was meant to cover is unknown, so cover everything.
      return Pattern.compile("");
    }
  }
}

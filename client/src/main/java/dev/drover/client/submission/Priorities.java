package dev.drover.client.submission;

import dev.drover.protocol.UserException;
import dev.drover.protocol.message.Priority;
import java.util.Locale;
import org.apache.hadoop.mapreduce.JobPriority;

/** Priorities as Hadoop spells them. */
public final class Priorities {
  private static final String PREFIX = "PRIORITY_";

  private Priorities() {}

  /** Takes a name, or a number from 1 (VERY_LOW) to 5 (VERY_HIGH); 0 is the default. */
  public static Priority parse(String text) {
    String name = text.strip().toUpperCase(Locale.ROOT).replace('-', '_');
    return switch (name) {
      case "VERY_LOW", "1" -> Priority.PRIORITY_VERY_LOW;
      case "LOW", "2" -> Priority.PRIORITY_LOW;
      case "NORMAL", "3", "DEFAULT", "UNDEFINED_PRIORITY", "0", "" -> Priority.PRIORITY_NORMAL;
      case "HIGH", "4" -> Priority.PRIORITY_HIGH;
      case "VERY_HIGH", "5" -> Priority.PRIORITY_VERY_HIGH;
      default -> {
        if (name.matches("[1-9]\\d*")) {
          yield Priority.PRIORITY_VERY_HIGH;
        }
        throw new UserException(
            "'" + text + "' is not a priority. Use VERY_LOW, LOW, NORMAL, HIGH or VERY_HIGH.");
      }
    };
  }

  public static JobPriority toHadoop(Priority priority) {
    return JobPriority.valueOf(priority.name().substring(PREFIX.length()));
  }
}

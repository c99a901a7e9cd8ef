package dev.drover.protocol.naming;

import java.util.List;
import java.util.Locale;

/** Quantities as people read them, the same in every locale. */
public final class Units {
  private static final List<String> SIZES = List.of("KB", "MB", "GB", "TB", "PB", "EB");

  private Units() {}

  /** Such as {@code 1,234}. */
  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** Such as {@code 1 map} or {@code 1,234 maps}. */
  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** In powers of 1,024, as Hadoop's settings are. */
  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
    return decimal(bytes / Math.pow(1024, power)) + " " + SIZES.get(power - 1);
  }

  public static String duration(long millis) {
    long seconds = millis / 1000;
    if (seconds < 1) {
      return Math.max(0, millis) + " ms";
    }
    if (seconds < 60) {
      return decimal(millis / 1000.0) + " s";
    }
    if (seconds < 3600) {
      return twoUnits(seconds, "min", "s");
    }
    return twoUnits(seconds / 60, "h", "min");
  }

  /** Rounded down, so that only what is complete reads 100%. */
  public static String percent(double fraction) {
    return (int) (fraction * 100 + 1e-4) + "%";
  }

  /** With one decimal place if it is below ten and not whole. */
  public static String decimal(double number) {
    long tenths = Math.round(number * 10);
    return tenths < 100 && tenths % 10 != 0
        ? tenths / 10 + "." + tenths % 10
        : count(Math.round(number));
  }

  private static String twoUnits(long sixtieths, String large, String small) {
    long rest = sixtieths % 60;
    return sixtieths / 60 + " " + large + (rest == 0 ? "" : " " + rest + " " + small);
  }
}

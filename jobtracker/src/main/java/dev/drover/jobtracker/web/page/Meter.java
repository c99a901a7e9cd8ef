package dev.drover.jobtracker.web.page;

import dev.drover.protocol.naming.Units;

/** A part of a whole, as a bar and in words. */
record Meter(String label, String part, String whole, double fraction) {
  static Meter count(String label, long part, long whole) {
    return new Meter(label, Units.count(part), Units.count(whole), share(part, whole));
  }

  static Meter bytes(String label, long part, long whole) {
    return new Meter(label, Units.bytes(part), Units.bytes(whole), share(part, whole));
  }

  private static double share(long part, long whole) {
    return (double) part / Math.max(1, whole);
  }
}

package dev.drover.jobtracker.core;

import dev.drover.protocol.naming.Units;

/** Phrases that several messages share. */
final class Words {
  private Words() {}

  static String size(int cores, long memoryMb) {
    return memoryMb + " MB and " + Units.count(cores, "core");
  }
}

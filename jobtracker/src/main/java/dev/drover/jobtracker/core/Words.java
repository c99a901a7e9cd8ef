package dev.drover.jobtracker.core;

/** Phrases that several messages share. */
final class Words {
  private Words() {}

  static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  static String size(int cores, long memoryMb) {
    return memoryMb + " MB and " + count(cores, "core");
  }
}

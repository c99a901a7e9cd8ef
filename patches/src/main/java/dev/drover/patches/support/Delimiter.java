package dev.drover.patches.support;

/** Finds a record delimiter in bytes that arrive in pieces, by the Knuth-Morris-Pratt method. */
public final class Delimiter {
  private final byte[] bytes;

  /** For each length of a match, the longest shorter match that ends at the same place. */
  private final int[] fallback;

  public Delimiter(byte[] bytes) {
    this.bytes = bytes;
    this.fallback = new int[bytes.length + 1];
    for (int length = 2; length <= bytes.length; length++) {
      fallback[length] = advance(fallback[length - 1], bytes[length - 1]);
    }
  }

  /**
   * Given how many of the delimiter's bytes end the text so far, returns that for one more byte.
   */
  public int advance(int matched, byte next) {
    int length = matched == bytes.length ? fallback[matched] : matched;
    while (length > 0 && bytes[length] != next) {
      length = fallback[length];
    }
    return bytes[length] == next ? length + 1 : 0;
  }

  byte[] bytes() {
    return bytes;
  }
}
